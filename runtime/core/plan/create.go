package plan

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

const (
	stampLayout = "2006-01-02T150405Z"
	slugLength  = 40
)

// Folder returns where a Hermes home keeps its plans.
func Folder(hermesHome string) string { return filepath.Join(hermesHome, "plans") }

// contextPath names a plan's note: plans/<time>-<slug>-<id>.md has context/<time>-<slug>-context-<id>.md.
func contextPath(plan, taskDigest string) string {
	id := fmt.Sprintf("-%.6s", taskDigest)
	name := strings.Replace(filepath.Base(plan), id, "-context"+id, 1)
	return filepath.Join(filepath.Dir(filepath.Dir(plan)), "context", name)
}

// Create saves an outline as a new file, with a context note if it is blocked, and adds them to p.
func Create(w *env.Writer, p *record.HermesPlan) error {
	dir, draft := Folder(w.HermesHome), &p.Plan
	unlock, err := store.Lock(filepath.Join(dir, "new"))
	if err != nil {
		return err
	}
	defer unlock()
	taskDigest := codec.Digest(draft.TaskStatement)
	name := w.Now.UTC().Format(stampLayout) + "-" + slug(draft.TaskStatement) + "-" + taskDigest[:6]
	path := disk.Unused(filepath.Join(dir, name), ".md")
	var note string
	if draft.Status == vocab.PlanStatusBlocked {
		note = renderContext(draft, path)
	}
	text := renderFile(p, taskDigest, note)
	if len(text) > policy.PlanBytes {
		return ErrTooLong()
	}
	if err := w.Store.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	p.Artifact = &record.PlanArtifact{
		Kind: vocab.PlanFileKindHermesPlan, Path: path, Status: draft.Status, SHA256: codec.Digest(text),
	}
	if note != "" {
		p.Artifact.ContextPath = contextPath(path, taskDigest)
		if err := w.Store.WriteFile(p.Artifact.ContextPath, []byte(note), 0o600); err != nil {
			return err
		}
	}
	p.WrapperContract.PlanArtifact = p.Artifact
	return nil
}

// ErrTooLong returns the refusal of a request that does not fit in a plan.
func ErrTooLong() error {
	return fmt.Errorf(
		"the request is too long for a plan of at most %d KiB; put its logs or data in a file, and name that",
		policy.PlanBytes>>10)
}

func renderFile(p *record.HermesPlan, taskDigest, note string) string {
	body := render(&p.Plan)
	front := fmt.Sprintf("schema_version: %s\nstatus: %s\nsource: %s\n", schemaVersion, p.Plan.Status, p.Source)
	front += fmt.Sprintf("task_statement_sha256: %q\nscaffold_body_sha256: %q\n", taskDigest, bodyDigest(body))
	if note != "" {
		front += fmt.Sprintf("context_sha256: %q\n", codec.Digest(note))
	}
	return fence + front + "review_gate:\n  architect: not_observed\n  critic: not_observed\n" + fence + "\n" + body
}

// slug returns the first words of a redacted request. Words with digits are left out, since a
// file name travels further than a file and redaction knows only some shapes of secret.
func slug(task string) string {
	var name string
	for word := range strings.FieldsFuncSeq(strings.ToLower(task), isNotInWord) {
		if strings.ContainsFunc(word, unicode.IsDigit) {
			continue
		}
		if len(name)+len(word) > slugLength {
			break
		}
		name += "-" + word
	}
	return cmp.Or(strings.TrimPrefix(name, "-"), "plan")
}
