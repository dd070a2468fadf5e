package coding

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"omh/generated/op"
	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/capabilities"
	"omh/runtime/core/handoff"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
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
	if err := parseCapabilities(text, s); err != nil {
		return nil, fmt.Errorf("%s cannot be used: %w; correct it and try again", in.CapabilitiesJSON, err)
	}
	return s, nil
}

func parseCapabilities(text string, into *record.CapabilitySnapshot) error {
	if err := codec.Parse([]byte(text), &into.Capabilities); err != nil {
		return err
	}
	for name, c := range into.Capabilities {
		c.ObservedAt = utc(string(c.ObservedAt))
		into.Capabilities[name] = c
	}
	if err := codec.Scrub(into); err != nil {
		return err
	}
	return capabilities.Check(into, into.Executor)
}

func showSnapshot(s *record.CapabilitySnapshot, path string) *record.SnapshotResult {
	result := &record.SnapshotResult{Snapshot: *s, SnapshotPath: path}
	for _, name := range slices.Sorted(maps.Keys(s.Capabilities)) {
		result.Findings = append(result.Findings, name+": "+s.Capabilities[name].Status.Meaning())
	}
	return result
}

// readSnapshot reads the file that the caller named, or else the executor's own snapshot.
func readSnapshot(r *env.Reader, executor vocab.Executor, named string) (string, *record.CapabilitySnapshot, error) {
	path, err := registry.CapabilitySnapshots.Path(r.Home, string(executor))
	if err != nil {
		return "", nil, err
	}
	s := &record.CapabilitySnapshot{}
	if named != "" {
		path = r.Abs(named)
		err = r.ReadJSON(path, s)
	} else {
		s, err = registry.CapabilitySnapshots.Get(r.Home, string(executor))
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		const next = "`omh coding executor-readiness` or `omh coding capability-snapshot record` makes one"
		return path, nil, fmt.Errorf("%s has no capability snapshot; %s", executor, next)
	case err != nil:
		return path, nil, err
	}
	return path, s, capabilities.Check(s, executor)
}

// CodingCapabilitySnapshotPrepare implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotPrepare(
	r *env.Reader, args *op.CodingCapabilitySnapshotPrepareArgs,
) (*record.SnapshotResult, error) {
	s, err := buildSnapshot(r, args.SnapshotInput)
	if err != nil {
		return nil, err
	}
	return showSnapshot(s, ""), nil
}

// CodingCapabilitySnapshotRecord implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotRecord(
	w *env.Writer, args *op.CodingCapabilitySnapshotRecordArgs,
) (*record.SnapshotResult, error) {
	s, err := buildSnapshot(&w.Reader, args.SnapshotInput)
	if err != nil {
		return nil, err
	}
	path, _, err := readSnapshot(&w.Reader, args.Executor, args.Path)
	if args.Path != "" && err != nil && disk.Taken(path) {
		return nil, fmt.Errorf("%s exists and is not a snapshot of %s; choose another --path", path, args.Executor)
	}
	data, err := codec.Encode(s)
	if err != nil {
		return nil, err
	}
	return showSnapshot(s, path), store.WriteFile(path, data, 0o600)
}

// CodingCapabilitySnapshotInspect implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotInspect(
	r *env.Reader, args *op.CodingCapabilitySnapshotInspectArgs,
) (*record.SnapshotResult, error) {
	path, s, err := readSnapshot(r, args.Executor, args.Path)
	if err != nil {
		return nil, err
	}
	return showSnapshot(s, path), nil
}

// CodingCapabilitySnapshotValidate implements op.CodingHandler.
func (Area) CodingCapabilitySnapshotValidate(
	r *env.Reader, args *op.CodingCapabilitySnapshotValidateArgs,
) (*record.SnapshotValidation, error) {
	path, _, err := readSnapshot(r, args.Executor, args.Path)
	result := &record.SnapshotValidation{Valid: err == nil, SnapshotPath: path}
	if err != nil {
		result.Errors = []string{err.Error()}
	}
	return result, env.Verdict(result.Valid)
}
