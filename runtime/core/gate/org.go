package gate

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/store"
)

// tagSuffix turns the path of a rule file into the path of its tag.
const tagSuffix = ".hmac"

// Org is the organisation rules in force. The zero value means that none are configured.
type Org struct {
	Status *record.OrgRuleStatus
	Rules  record.OrgRules
	// attested is set when these rules verified and are not yet on record.
	attested *record.OrgRuleTrust
}

func (o Org) unavailable() bool {
	return o.Status != nil && o.Status.Status == vocab.OrgRuleStateUnavailable
}

func (o Org) maxTargets() int {
	if o.Rules.MaxTargetPaths == nil {
		return policy.TargetPaths
	}
	return min(*o.Rules.MaxTargetPaths, policy.TargetPaths)
}

// A sourceError says why a file cannot be used, with a code for wrappers.
type sourceError struct{ code, detail string }

func (e *sourceError) Error() string { return e.detail }

// LoadOrg reads the rules that the settings name. It cannot fail: rules that cannot be
// trusted come back as unavailable, which denies every request.
func LoadOrg(home store.Reader, s *record.Settings) Org {
	if s.OrgRuleSource == "" {
		return Org{}
	}
	status := &record.OrgRuleStatus{
		Status: vocab.OrgRuleStateUnavailable, SignatureState: vocab.AttestationStateNotRequired,
	}
	org := Org{Status: status}
	explain := func(e *sourceError) {
		status.ReasonCode, status.Detail = "org_source_"+e.code, record.Summary.Clean(e.detail)
	}
	source, failure := readBounded(s.OrgRuleSource, os.Lstat)
	if failure != nil {
		if s.AttestationKeyPath != "" {
			status.SignatureState = vocab.AttestationStateUnverifiable
		}
		explain(failure)
		return org
	}
	trust := record.OrgRuleTrust{Source: codec.Digest(s.OrgRuleSource), Revision: codec.Digest(source)}
	var known *record.OrgRuleTrust
	if s.AttestationKeyPath != "" {
		status.SignatureState, failure = attestation(s, source)
		// An unreadable record retains nothing, which is the safe side.
		if last, err := registry.OrgRuleTrust.Get(home, ""); err == nil && last.Source == trust.Source {
			known = last
		}
	}
	if failure != nil {
		explain(failure)
		status.RejectedRevision = trust.Revision
		if known != nil {
			status.Status, status.Revision = vocab.OrgRuleStateRetained, known.Revision
			org.Rules = known.Rules
		}
		return org
	}
	if failure := parseRules(s.OrgRuleSource, source, &trust.Rules); failure != nil {
		explain(failure)
		return org
	}
	status.Status, status.Revision = vocab.OrgRuleStateActivated, trust.Revision
	org.Rules = trust.Rules
	if limit := org.Rules.MaxTargetPaths; limit != nil && *limit > policy.TargetPaths {
		status.ReasonCode = "org_widening_ignored"
	}
	if s.AttestationKeyPath != "" && (known == nil || known.Revision != trust.Revision) {
		org.attested = &trust
	}
	return org
}

// Remember keeps newly attested rules, to fall back on when a later file does not verify.
func (o Org) Remember(w store.Writer) error {
	if o.attested == nil {
		return nil
	}
	_, _, err := registry.OrgRuleTrust.Upsert(w, "", store.Guard{}, func(trust *record.OrgRuleTrust, _ bool) error {
		*trust = *o.attested
		return nil
	})
	return err
}

func parseRules(path string, source []byte, into *record.OrgRules) *sourceError {
	text, err := codec.Text(source)
	if err == nil {
		err = codec.Decode([]byte(text), into)
	}
	if err != nil {
		return &sourceError{"malformed", fmt.Sprintf("%s: %v", path, err)}
	}
	return nil
}

// Attest writes the tag that shows the rule file to be the one that the key's holder approved.
func Attest(w store.Writer, s *record.Settings) (*record.Attestation, error) {
	source, failure := readBounded(s.OrgRuleSource, os.Lstat)
	if failure == nil {
		failure = parseRules(s.OrgRuleSource, source, &record.OrgRules{})
	}
	var text string
	if failure == nil {
		text, failure = tag(s.AttestationKeyPath, source)
	}
	if failure != nil {
		return nil, fmt.Errorf("%w; mend that and attest again", failure)
	}
	tagPath := s.OrgRuleSource + tagSuffix
	if err := w.WriteFile(tagPath, []byte(text+"\n"), 0o644); err != nil {
		return nil, err
	}
	return &record.Attestation{TagPath: tagPath, Revision: codec.Digest(source)}, LoadOrg(w.Reader, s).Remember(w)
}

func attestation(s *record.Settings, source []byte) (vocab.AttestationState, *sourceError) {
	want, failure := tag(s.AttestationKeyPath, source)
	if failure != nil {
		return vocab.AttestationStateUnverifiable, failure
	}
	data, failure := readBounded(s.OrgRuleSource+tagSuffix, os.Stat)
	if failure != nil {
		return vocab.AttestationStateMissing, &sourceError{"attestation_missing", failure.detail}
	}
	text, err := codec.Text(data)
	if err != nil || !hmac.Equal([]byte(strings.ToLower(strings.TrimSpace(text))), []byte(want)) {
		detail := s.OrgRuleSource + " is not the file that was attested with this key"
		return vocab.AttestationStateInvalid, &sourceError{"attestation_invalid", detail}
	}
	return vocab.AttestationStateValid, nil
}

// tag returns the HMAC-SHA256 of source in hexadecimal. The line end that an editor adds is no part of the key.
func tag(keyPath string, source []byte) (string, *sourceError) {
	key, failure := readBounded(keyPath, os.Stat)
	key = bytes.TrimRight(key, "\r\n")
	if failure == nil && len(key) < policy.AttestationKeyBytes {
		detail := fmt.Sprintf("the key in %s is shorter than %d bytes", keyPath, policy.AttestationKeyBytes)
		failure = &sourceError{detail: detail}
	}
	if failure != nil {
		return "", &sourceError{"attestation_key_unreadable", failure.detail}
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(source)
	return hex.EncodeToString(mac.Sum(nil)), nil
}

// readBounded reads a small plain file, and gives up on a mount that does not answer.
func readBounded(path string, stat func(string) (fs.FileInfo, error)) ([]byte, *sourceError) {
	type result struct {
		data    []byte
		failure *sourceError
	}
	done := make(chan result, 1)
	go func() {
		data, failure := readPlain(path, stat)
		done <- result{data, failure}
	}()
	select {
	case r := <-done:
		return r.data, r.failure
	case <-time.After(policy.OrgRuleRead):
		return nil, &sourceError{"timed_out", path + " did not answer in time"}
	}
}

func readPlain(path string, stat func(string) (fs.FileInfo, error)) ([]byte, *sourceError) {
	switch info, err := stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, &sourceError{"missing", path + " does not exist"}
	case err != nil:
		return nil, &sourceError{"unreadable", err.Error()}
	case info.Mode()&fs.ModeSymlink != 0:
		return nil, &sourceError{"symlink", path + " is a symbolic link"}
	case !info.Mode().IsRegular():
		return nil, &sourceError{"not_a_file", path + " is not a plain file"}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, &sourceError{"unreadable", err.Error()}
	}
	defer file.Close()
	switch data, err := io.ReadAll(io.LimitReader(file, policy.OrgRuleBytes+1)); {
	case err != nil:
		return nil, &sourceError{"unreadable", err.Error()}
	case len(data) > policy.OrgRuleBytes:
		return nil, &sourceError{"oversized", fmt.Sprintf("%s is larger than %d bytes", path, policy.OrgRuleBytes)}
	default:
		return data, nil
	}
}
