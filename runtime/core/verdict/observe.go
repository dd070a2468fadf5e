package verdict

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
)

// An Observation is a shell line that has just ended in Hermes' terminal on this machine.
// One that was denied, or went on in the background, is not an observation.
type Observation struct {
	Reading
	ExitCode int
	Duration time.Duration
	Output   string
	// Before is what [Anticipate] returned for it, if it was asked.
	Before map[string]string
}

// Exit statuses that say nothing about the code.
const (
	exitTimedOut      = 124
	exitNotExecutable = 126
	exitNotFound      = 127
	exitInterrupted   = 130
)

// Anticipate notes the trees on which a line's checks are about to run, and returns their fingerprints by key.
func Anticipate(w *env.Writer, reading Reading) (map[string]string, error) {
	fingerprints := map[string]string{}
	for _, t := range reading.byTree(reading.Passed) {
		now, err := t.Read(&w.Reader)
		if err != nil {
			return nil, err
		}
		if err := now.Keep(w); err != nil {
			return nil, err
		}
		if now.Fingerprint != "" {
			fingerprints[t.Key()] = now.Fingerprint
		}
	}
	return fingerprints, nil
}

// Observe records, as host_observed, what a line's exit status and output show about the checks in it.
// Most lines show nothing, and then it writes nothing and starts no process.
func Observe(w *env.Writer, o Observation) error {
	saysNothing := []int{exitTimedOut, exitNotExecutable, exitNotFound, exitInterrupted}
	if o.ExitCode < 0 || slices.Contains(saysNothing, o.ExitCode) {
		return nil
	}
	invocations := o.Suspects
	if o.ExitCode == 0 {
		invocations = o.Passed
	}
	if len(invocations) == 0 {
		return nil
	}
	report := o.Report(o.Output)
	if invocations[0].Judge(o.ExitCode, report) == testrun.Misused {
		return nil
	}
	isChain := o.ExitCode != 0 && (o.Shared || len(invocations) > 1)
	for _, t := range o.byTree(invocations) {
		e, disturbed, err := o.readTree(&w.Reader, t.project)
		if err != nil {
			return err
		}
		results := o.results(w, e.now, t.invocations, report)
		if isChain {
			results = []*record.CommandResult{joinSuspects(results, o.Shared)}
		}
		for _, result := range results {
			e.bind(result, o.Before[t.Key()], disturbed)
		}
		if err := e.addResults(w, results...); err != nil {
			return err
		}
	}
	return nil
}

// readTree returns the evidence of a tree as the line left it, and the files that changed while the line ran.
func (o Observation) readTree(r *env.Reader, p *project) (*evidence, []git.Change, error) {
	e, err := loadWith(r, p.Place, p.checks)
	if err != nil {
		return nil, nil, err
	}
	before := p.Recall(r.Home, o.Before[p.Key()])
	if before != nil && !o.Prepared {
		now, disturbed, err := before.ReadAgain(r)
		return e.at(now), disturbed, err
	}
	// What this line wrote may be work, so omh learns no by-product from it.
	now, err := p.Read(r)
	if err != nil || before == nil || now.Fingerprint == "" {
		return e.at(now), nil, err
	}
	return e.at(now), o.unexplained(now.Disturbed(before), p.Place, r.Now.Add(-o.Duration)), nil
}

// unexplained leaves out what a line has done before its check, as in `sed -i s/a/b/ app.py && pytest`: the files that
// it names, unless they were written after its first second. Any other file may have changed after the check had read
// it, however early: by the tests themselves, or by another agent.
func (o Observation) unexplained(changes []git.Change, place workspace.Place, began time.Time) []git.Change {
	separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n/\\'\"<>;&|()=,", r) }
	words := strings.FieldsFunc(o.Line.Text, separates)
	return filter(changes, func(c git.Change) bool {
		info, err := os.Lstat(place.Abs(c.Path))
		isLate := err == nil && o.Duration > 0 && info.ModTime().Sub(began) > time.Second
		return isLate || !slices.Contains(words, path.Base(c.Path))
	})
}

// results describes the commands of the line that ran in one tree. They share one output.
func (o Observation) results(
	w *env.Writer, now *workspace.Version, invocations []testrun.Invocation, report testrun.Report,
) (results []*record.CommandResult) {
	counted := false
	for _, in := range invocations {
		result := newResult(now, in.AsReported(report))
		ending{exitCode: o.ExitCode, report: report, judgement: in.Judge(o.ExitCode, report)}.fill(result)
		if counted || in.Runner != nil && !in.IsTest() {
			result.Tests = nil
		}
		counted = counted || result.Tests != nil
		result.Basis = vocab.BasisHostObserved
		result.DurationMs = max(0, int(o.Duration.Milliseconds()))
		result.OutputDigest = codec.Digest(o.Output)
		result.FinishedAt = w.Stamp()
		results = append(results, result)
	}
	return results
}

type treeInvocations struct {
	*project
	invocations []testrun.Invocation
}

// byTree groups some of the line's invocations: one line can visit several repositories.
func (r *Reading) byTree(invocations []testrun.Invocation) (trees []treeInvocations) {
	for _, in := range invocations {
		p := r.projectAt(in.Dir)
		i := slices.IndexFunc(trees, func(t treeInvocations) bool { return t.Root == p.Root })
		if i < 0 {
			i = len(trees)
			trees = append(trees, treeInvocations{project: p})
		}
		trees[i].invocations = append(trees[i].invocations, in)
	}
	return trees
}

// sharedBlame ends the command of a failure that an unrecognised command may have caused.
const sharedBlame = " (or a command chained with it)"

// joinSuspects makes one result of the commands of a failed line, which blames none of them alone.
func joinSuspects(suspects []*record.CommandResult, shared bool) *record.CommandResult {
	result := *suspects[0]
	for _, next := range suspects[1:] {
		result.Command += " && " + next.Command
		result.CommandIDs = append(result.CommandIDs, next.CommandIDs...)
		result.Runner, result.Kind = "", ""
		result.Project, result.Whole = "", false
		result.Tests = cmp.Or(result.Tests, next.Tests)
	}
	if shared {
		result.Command += sharedBlame
	}
	return &result
}
