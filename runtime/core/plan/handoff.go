package plan

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/env"
)

// ForHandoff reads a plan that may go to an executor: one that is accepted and has not been edited since, or
// with allowDraft any that is neither blocked nor given up.
func ForHandoff(r *env.Reader, path string, allowDraft bool) (*File, error) {
	f, err := Load(r, path)
	switch {
	case err != nil:
		return nil, err
	case f.over():
		return nil, f.errOver()
	case f.Status == vocab.PlanStatusAccepted && f.header.Accepted == bodyDigest(f.Body):
	case allowDraft:
		f.Status = vocab.PlanStatusDraft
	case f.Status == vocab.PlanStatusAccepted:
		return nil, errors.New(
			"the plan has changed since it was accepted; read it, then run `omh hermes plan-accept` on it again")
	default:
		return nil, fmt.Errorf("the plan is %s, not accepted; run `omh hermes plan-accept` on it first", f.Status)
	}
	return f, f.requireTask()
}

// ForRun reads a plan that a person has told omh to carry out, which is acceptance enough. Any Markdown will
// do. A plan that omh outlined must have been filled in, and not given up.
func ForRun(r *env.Reader, path string) (*File, error) {
	f, err := read(r.Abs(path))
	switch {
	case err == nil:
		return f, f.requireWork()
	case !errors.Is(err, errForeign):
		return nil, unreadable(r, path, err)
	case strings.TrimSpace(f.Body) == "":
		return nil, unreadable(r, path, errors.New("it is empty"))
	}
	f.Status = vocab.PlanStatusDraft
	f.TaskStatement = cmp.Or(f.TaskStatement, f.Title)
	return f, nil
}

// ReadPack reads a context pack, and the plan that it stands for if it has one. That plan must still be
// accepted, and be the very file that the pack was written from.
func ReadPack(r *env.Reader, path string) (*record.ContextPack, *File, error) {
	pack := new(record.ContextPack)
	if err := r.ReadJSON(path, pack); err != nil || pack.Metadata == nil {
		return pack, nil, err
	}
	f, err := ForHandoff(r, pack.Metadata.PlanArtifactPath, false)
	if err == nil && f.SHA256 != pack.Metadata.PlanArtifactSHA256 {
		err = errors.New("the context pack is of an earlier version of its plan; " +
			"write it again with `omh hermes plan-accept --write-context-pack`")
	}
	return pack, f, err
}

// Limits returns the non-goals, each worded so that it cannot be read as something to do.
func (d *Document) Limits() (limits []string) {
	for _, point := range d.NonGoals {
		if !statesLimit(point) {
			point = "Not a goal: " + point
		}
		limits = append(limits, point)
	}
	return limits
}

// Followed returns what a handoff keeps of the plan. The limits come first, since a prompt may cut the list short.
func (f *File) Followed() *record.FollowedPlan {
	followed := &record.FollowedPlan{Path: f.Path, SHA256: f.SHA256, Status: f.Status, Points: f.Limits()}
	add := func(label string, points []string) {
		for _, point := range points {
			followed.Points = append(followed.Points, label+": "+point)
		}
	}
	add("Goal", f.Goals)
	add("Assumed", f.ClarifiedAssumptions)
	add("Step", f.Steps)
	add("Risk", f.Risks)
	return followed
}
