package coding

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/handoff"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

// utc lets a time be given in any zone.
func utc(given string) codec.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, strings.Replace(given, " ", "T", 1)); err == nil {
			return codec.At(t)
		}
	}
	return codec.Time(given)
}

func buildSnapshot(r *env.Reader, in record.SnapshotInput) (*record.CapabilitySnapshot, error) {
	if _, err := handoff.Named(in.Executor); err != nil {
		return nil, err
	}
	text, err := r.ReadText(in.CapabilitiesJSON)
	if err != nil {
		return nil, err
	}
	s := &record.CapabilitySnapshot{Executor: in.Executor, RecordedAt: cmp.Or(utc(in.RecordedAt), r.Stamp())}
	if err = codec.Parse([]byte(text), &s.Capabilities); err == nil {
		for name, c := range s.Capabilities {
			c.ObservedAt = utc(string(c.ObservedAt))
			s.Capabilities[name] = c
		}
		err = cmp.Or(codec.Scrub(s), handoff.CheckSnapshot(s, in.Executor))
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w; correct it and try again", in.CapabilitiesJSON, err)
	}
	return s, nil
}

func shown(s *record.CapabilitySnapshot, path string) *record.SnapshotResult {
	result := &record.SnapshotResult{Snapshot: *s, SnapshotPath: path}
	for _, name := range slices.Sorted(maps.Keys(s.Capabilities)) {
		result.Findings = append(result.Findings, name+": "+s.Capabilities[name].Status.Meaning())
	}
	return result
}

// CodingCapabilitySnapshotPrepare implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotPrepare(r *env.Reader, args *op.CodingCapabilitySnapshotPrepareArgs) (*record.SnapshotResult, error) {
	s, err := buildSnapshot(r, args.SnapshotInput)
	if err != nil {
		return nil, err
	}
	return shown(s, ""), nil
}

// CodingCapabilitySnapshotRecord implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotRecord(w *env.Writer, args *op.CodingCapabilitySnapshotRecordArgs) (*record.SnapshotResult, error) {
	s, err := buildSnapshot(&w.Reader, args.SnapshotInput)
	if err != nil {
		return nil, err
	}
	path, _, err := readSnapshot(&w.Reader, args.Executor, args.Path)
	if _, missing := os.Lstat(path); args.Path != "" && err != nil && !errors.Is(missing, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s exists and is not a snapshot of %s; choose another --path", path, args.Executor)
	}
	data, err := codec.Encode(s)
	if err == nil {
		err = store.WriteFile(path, data, 0o600)
	}
	return shown(s, path), err
}

func readSnapshot(r *env.Reader, executor vocab.Executor, named string) (path string, s *record.CapabilitySnapshot, err error) {
	if named != "" {
		path, s = r.Abs(named), &record.CapabilitySnapshot{}
		err = r.ReadJSON(path, s)
	} else if path, err = registry.CapabilitySnapshots.Path(r.Home, string(executor)); err == nil {
		s, err = registry.CapabilitySnapshots.Get(r.Home, string(executor))
	}
	if errors.Is(err, store.ErrNotFound) {
		err = fmt.Errorf("%s has no capability snapshot; record one with `omh coding capability-snapshot record`", executor)
	} else if err == nil {
		err = handoff.CheckSnapshot(s, executor)
	}
	return path, s, err
}

// CodingCapabilitySnapshotInspect implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotInspect(r *env.Reader, args *op.CodingCapabilitySnapshotInspectArgs) (*record.SnapshotResult, error) {
	path, s, err := readSnapshot(r, args.Executor, args.Path)
	if err != nil {
		return nil, err
	}
	return shown(s, path), nil
}

// CodingCapabilitySnapshotValidate implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotValidate(r *env.Reader, args *op.CodingCapabilitySnapshotValidateArgs) (*record.SnapshotValidation, error) {
	path, _, err := readSnapshot(r, args.Executor, args.Path)
	result := &record.SnapshotValidation{Valid: err == nil, SnapshotPath: path}
	if err != nil {
		result.Errors = []string{err.Error()}
	}
	return result, env.Verdict(result.Valid)
}
