package verdict

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/registry"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// Status says what the recorded commands show about the working tree around dir. It runs no check.
func Status(r *env.Reader, dir string) (*record.VerifyStatus, error) {
	place, err := workspace.Locate(r.Abs(dir))
	if err != nil {
		return nil, err
	}
	checks, err := checksAt(place)
	if err != nil {
		return nil, err
	}
	history, err := registry.VerificationResults.GetOrDefault(r.Home, place.Key())
	if err != nil {
		return nil, err
	}
	now := &workspace.Version{Place: place}
	if len(history.Results) > 0 {
		if now, err = place.Read(r); err != nil {
			return nil, err
		}
	}

	q := question{fingerprint: now.Fingerprint, inGit: place.InGit(), watches: now.Watches, root: workspace.Text(place.Root), dir: place.Rel(place.Dir)}
	for _, c := range checks.List {
		in := testrun.Recognise(c.Command)
		in.Dir = checks.Dir
		need := requirement{name: c.Name, id: commandID(place, in), dir: workspace.Text(place.Rel(in.Dir))}
		if in.IsPlainTest() {
			need.runner = in.RunnerName()
		}
		q.required = append(q.required, need)
	}
	status := q.answer(history.Results)
	status.Root = q.root
	if status.State == vocab.VerifyStateStale {
		explainStale(status, now, r)
		if len(checks.List) == 0 && status.NextAction == q.runAdvice() {
			status.NextAction = "Run " + q.rerun(status.Commands[len(status.Commands)-1]) + "."
		}
	}
	q.admitDoubt(status)
	return status, nil
}

// A question is a tree, and what it takes to verify it.
type question struct {
	fingerprint string
	inGit       bool
	watches     func(dir string) bool
	root        string
	dir         string // where it is asked, from the root
	required    []requirement
}

// A requirement is a declared check.
type requirement struct {
	name, id, dir string
	// runner is set for a plain test command, for which any whole run of that runner will do.
	runner string
}

func (need requirement) metBy(r record.CommandResult) bool {
	return passed(r) && (r.CommandIDs[0] == need.id || r.Directory == need.dir && covers(r, need.runner))
}

const noTestAdvice = "Add a test, or correct the command so that it finds them."

// answer decides the state. The history holds only what no later result has settled.
func (q question) answer(history []record.CommandResult) *record.VerifyStatus {
	current := onTree(history, q.fingerprint)
	failures := slices.DeleteFunc(slices.Clone(current), passed)
	s := &record.VerifyStatus{Fingerprint: q.fingerprint, Freshness: vocab.FreshnessFresh, Commands: current, NextAction: q.runAdvice()}
	var declaredPasses []record.CommandResult
	for _, need := range q.required {
		s.Declared = append(s.Declared, need.name)
		if i := slices.IndexFunc(current, need.metBy); i >= 0 {
			declaredPasses = append(declaredPasses, current[i])
		} else {
			s.Missing = append(s.Missing, need.name)
		}
	}
	wholeRuns := slices.DeleteFunc(slices.Clone(current), func(r record.CommandResult) bool { return !q.isWholeTestRun(r) })

	switch {
	case len(history) == 0:
		s.State, s.Freshness, s.Reason = vocab.VerifyStateNone, vocab.FreshnessUnknown, "no command is on record here"
	case len(current) == 0:
		s.State, s.Freshness = vocab.VerifyStateStale, vocab.FreshnessStale
		s.Commands = onTree(history, history[len(history)-1].Fingerprint)
	case len(failures) > 0:
		s.State, s.Reason = vocab.VerifyStateFailed, commandNames(failures)+" did not pass"
		s.Basis, s.NextAction = weakestBasis(failures), "Fix the cause, then run "+q.rerun(failures[0])+"."
	case len(s.Missing) > 0:
		s.State, s.Reason = vocab.VerifyStatePartial, "not every declared check has passed: "+strings.Join(s.Missing, ", ")
	case Untested(declaredPasses) != "":
		s.State, s.Reason, s.NextAction = vocab.VerifyStatePartial, Untested(declaredPasses), noTestAdvice
	case len(q.required) > 0:
		s.State, s.Reason, s.NextAction = vocab.VerifyStateVerified, "every declared check passed", ""
		s.Basis = weakestBasis(declaredPasses)
	case len(wholeRuns) > 0:
		latest := wholeRuns[len(wholeRuns)-1:]
		s.State, s.Reason, s.NextAction = vocab.VerifyStateVerified, commandNames(latest)+" passed", ""
		s.Basis = weakestBasis(latest)
	case Untested(current) != "":
		s.State, s.Reason, s.NextAction = vocab.VerifyStatePartial, Untested(current), noTestAdvice
	default:
		s.State, s.Reason = vocab.VerifyStatePartial, "what passed is not a whole run of a recognised test command"
	}
	return s
}

// admitDoubt keeps a status from vouching for files whose changes omh may not see.
func (q question) admitDoubt(s *record.VerifyStatus) {
	verified := s.State == vocab.VerifyStateVerified
	ignored := func(r record.CommandResult) bool { return q.counts(r) && !q.watches(r.Directory) }
	switch {
	case !q.inGit && s.State == vocab.VerifyStateStale:
		s.Reason += "; outside git, the freshness of the rest is unknown"
	case !q.inGit:
		s.Reason += "; outside git, freshness is unknown"
	case verified && slices.ContainsFunc(s.Commands, ignored):
		s.Reason += "; git ignores that folder, so freshness is unknown"
	default:
		return
	}
	if s.Freshness = vocab.FreshnessUnknown; verified {
		s.State, s.Basis, s.NextAction = vocab.VerifyStatePartial, "", "Run `git init` in the project, and then the checks again."
	}
}

// counts reports whether a result is one of those that can verify the tree.
func (q question) counts(r record.CommandResult) bool {
	return q.declares(r) || len(q.required) == 0 && q.isWholeTestRun(r)
}

func (q question) declares(r record.CommandResult) bool {
	return slices.ContainsFunc(q.required, func(need requirement) bool { return r.CommandIDs[0] == need.id })
}

func onTree(history []record.CommandResult, fingerprint string) []record.CommandResult {
	return slices.DeleteFunc(slices.Clone(history), func(r record.CommandResult) bool { return r.Fingerprint != fingerprint })
}

// isWholeTestRun accepts the run of a project in a subfolder only when asked from inside that project.
func (q question) isWholeTestRun(r record.CommandResult) bool {
	return passed(r) && r.Whole && r.Kind == vocab.CommandKindTest && within(q.dir, r.Project)
}

func (q question) runAdvice() string {
	if len(q.required) > 0 {
		return "Run `omh verify run`."
	}
	return "Run `omh verify run -- <all the tests>`, or `omh verify init`."
}

// rerun says how to measure a result again.
func (q question) rerun(r record.CommandResult) string {
	command, where := r.Command, ""
	program, _, _ := strings.Cut(command, " ")
	switch {
	case q.declares(r):
		return "`omh verify run`"
	case len(r.CommandIDs) > 1, strings.HasSuffix(command, sharedBlame), strings.Contains(command, codec.Redacted),
		r.Basis != vocab.BasisMeasured && strings.ContainsAny(command, "$*?[{"):
		command = "<command>" // the record does not hold the words that ran
	case strings.Contains(program, "="):
		command = "env " + command
	}
	if r.Directory != q.dir {
		where = " in " + filepath.Join(q.root, r.Directory)
	}
	return "`omh verify run -- " + command + "`" + where
}

func weakestBasis(results []record.CommandResult) vocab.Basis {
	if slices.ContainsFunc(results, func(r record.CommandResult) bool { return r.Basis != vocab.BasisMeasured }) {
		return vocab.BasisHostObserved
	}
	return vocab.BasisMeasured
}

func commandNames(results []record.CommandResult) string {
	name := "`" + results[0].Command + "`"
	if len(results) > 1 {
		name += fmt.Sprintf(" and %d more", len(results)-1)
	}
	return name
}

func explainStale(s *record.VerifyStatus, now *workspace.Version, r *env.Reader) {
	last := s.Commands[len(s.Commands)-1]
	if passed(last) && len(last.Disturbed) > 0 {
		s.Changed, s.Reason = last.Disturbed, "files changed while `"+last.Command+"` ran"
		s.NextAction = "Run it again. If the command itself rewrites these files, have git ignore them."
		return
	}
	changes := now.Changes(r.Home, last.Fingerprint)
	what := "the tree has"
	if count := len(changes); count > 0 {
		s.Changed, s.ChangedCount, what = workspace.Describe(changes), &count, fmt.Sprintf("%d files have", count)
		if count == 1 {
			what = "1 file has"
		}
	}
	s.Reason = what + " changed since `" + last.Command + "` ran"
}
