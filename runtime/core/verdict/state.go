package verdict

import (
	"fmt"
	"slices"
	"strings"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
)

// stateOfChecks says what the results show, before the tests are compared with the base.
// For a verified state it also returns the checks that passed.
func (e *evidence) stateOfChecks() (*record.VerifyStatus, []check) {
	history := e.history()
	q := question{
		fingerprint: e.now.Fingerprint,
		place:       e.now.Place,
		dir:         e.now.Rel(e.now.Dir),
		required:    e.required,
	}
	status, behind := q.answer(history)
	passing := e.required
	switch {
	case len(e.required) > 0:
	case status.State == vocab.VerifyStateVerified:
		passing = e.checksOf(behind)
	case status.State == vocab.VerifyStatePartial && !status.NoTests:
		// No single run covers a tree that holds several projects. Those that omh detects do together.
		detected := q
		checks := detectChecks(e.now.Place)
		detected.required = checks.placed(e.now.Place)
		together, _ := detected.answer(history)
		if checks.Dir == e.now.Root && together.State == vocab.VerifyStateVerified {
			status, passing, q = together, detected.required, detected
			status.Declared, status.Reason = nil, "every detected check passed"
		}
	}
	status.Root = workspace.Text(e.now.Root)
	if last := e.lastPassOfMissing(status, history); last != nil {
		status.State, status.Freshness = vocab.VerifyStateStale, vocab.FreshnessStale
		e.explainStale(status, *last)
		status.NextAction = "Run `omh verify run --needed`."
	} else if status.State == vocab.VerifyStateStale {
		last := status.Commands[len(status.Commands)-1]
		if len(e.required) == 0 {
			status.NextAction = "Run " + q.rerun(last) + "."
		}
		e.explainStale(status, last)
	}
	e.admitDoubt(status, q)
	return status, passing
}

// checksOf returns the checks of which results are runs, in a project that declares none.
func (e *evidence) checksOf(results []record.CommandResult) (checks []check) {
	for _, r := range results {
		words, err := shell.Split(r.Command)
		if err != nil || len(words) == 0 {
			words = []string{r.Command}
		}
		if strings.Contains(words[0], "=") {
			words = slices.Insert(words, 0, "env")
		}
		one := Checks{Dir: e.now.Abs(r.Directory), List: []record.DeclaredCheck{{Name: r.Command, Command: words}}}
		c := one.placed(e.now.Place)[0]
		c.id = r.CommandIDs[0]
		checks = append(checks, c)
	}
	return checks
}

// A question is a version of a tree, and what it takes to verify it.
type question struct {
	fingerprint string
	place       workspace.Place
	dir         string // where it is asked, from the root
	required    []check
}

// answer decides the state, and returns the results that decide it. The history holds only what no later result
// has settled.
func (q question) answer(history []record.CommandResult) (s *record.VerifyStatus, behind []record.CommandResult) {
	current := onTree(history, q.fingerprint)
	s = &record.VerifyStatus{
		State:       vocab.VerifyStatePartial,
		Fingerprint: q.fingerprint,
		Freshness:   vocab.FreshnessFresh,
		Commands:    current,
		NextAction:  q.runAdvice(),
	}
	var passes []record.CommandResult
	for _, c := range q.required {
		s.Declared = append(s.Declared, c.Name)
		if pass := lastMatch(current, c.isMetBy); pass != nil {
			passes = append(passes, *pass)
		} else {
			s.Missing = append(s.Missing, c.Name)
		}
	}
	failures := filter(current, func(r record.CommandResult) bool { return !passed(r) && !r.NoTests })
	if len(q.required) > 0 && len(s.Missing) == 0 {
		failures = filter(failures, q.outranksChecks)
	}
	wholeRun := lastMatch(current, q.isWholeTestRun)

	switch {
	case len(history) == 0:
		s.State, s.Freshness = vocab.VerifyStateNone, vocab.FreshnessUnknown
		s.Reason = "no command is on record here"
	case len(current) == 0:
		s.State, s.Freshness = vocab.VerifyStateStale, vocab.FreshnessStale
		s.Commands = onTree(history, history[len(history)-1].Fingerprint)
	case len(failures) > 0:
		behind = failures
		q.fail(s, failures)
	case len(s.Missing) > 0 && untested(current) == "":
		s.Reason = "not every declared check has passed: " + strings.Join(s.Missing, ", ")
		q.explainNarrowing(s, current)
	case len(s.Missing) > 0:
		sayUntested(s, current)
	case untested(passes) != "":
		sayUntested(s, passes)
	case len(q.required) > 0:
		behind = passes
		verify(s, "every declared check passed")
	case wholeRun != nil:
		behind = []record.CommandResult{*wholeRun}
		verify(s, "`"+wholeRun.Command+"` passed")
	case untested(current) != "":
		sayUntested(s, current)
	default:
		s.Reason = "what passed is not a whole run of a recognised test command"
	}
	if len(behind) > 0 {
		s.Basis, s.Tests = weakestBasis(behind), sumOfTests(behind)
	}
	if s.State == vocab.VerifyStateVerified && s.Tests != nil {
		s.Reason += " (" + describeCounts(s.Tests) + ")"
	}
	return s, behind
}

// explainNarrowing is for a check that passed with a variable such as GOFLAGS=-short, which nobody may have typed.
func (q question) explainNarrowing(s *record.VerifyStatus, current []record.CommandResult) {
	for _, c := range q.required {
		for _, r := range current {
			variable, isCheck := strings.CutSuffix(r.Command, " "+c.invocation.Line)
			variable = strings.Trim(variable, "'")
			if isCheck && passed(r) && slices.Contains(s.Missing, c.Name) && testrun.NarrowsARunner(variable) {
				name, _, _ := strings.Cut(variable, "=")
				s.Reason += "; it ran with " + variable + ", which may leave tests out"
				s.NextAction = "Unset " + name + ", and run `omh verify run`. If it is meant, declare it in the check."
				return
			}
		}
	}
}

func verify(s *record.VerifyStatus, reason string) {
	s.State = vocab.VerifyStateVerified
	s.Reason, s.NextAction = reason, ""
}

func (q question) fail(s *record.VerifyStatus, failures []record.CommandResult) {
	first := failures[0]
	s.State = vocab.VerifyStateFailed
	s.Reason = "`" + first.Command + "`" + andMore(len(failures)-1) + " did not pass"
	if len(failures) == 1 && first.ExitCode != nil && *first.ExitCode == 0 {
		s.Reason = "`" + first.Command + "` exited with status 0, but reported a failure"
	}
	for _, failure := range failures {
		for _, name := range failure.FailedTests {
			if !slices.Contains(s.FailedTests, name) {
				s.FailedTests = append(s.FailedTests, name)
			}
		}
	}
	if len(s.FailedTests) > 0 {
		s.Reason += ": " + firstFew(s.FailedTests)
	}
	s.NextAction = "Fix the cause, then run " + q.rerun(first) + "."
}

func sayUntested(s *record.VerifyStatus, passes []record.CommandResult) {
	s.NoTests = true
	s.Reason = untested(passes)
	s.NextAction = "Add a test, or correct the command so that it finds the tests and prints their summary."
}

// untested says why some passes show nothing, when one of them ran no test and no other made up for it.
func untested(passes []record.CommandResult) (reason string) {
	empty := lastMatch(passes, func(r record.CommandResult) bool { return r.NoTests })
	ranTests := func(r record.CommandResult) bool {
		return !r.NoTests && (r.Kind == vocab.CommandKindTest || r.Tests != nil)
	}
	if empty == nil || slices.ContainsFunc(passes, ranTests) {
		return ""
	}
	if empty.Silent {
		return "`" + empty.Command + "` printed no totals, so it may be that it ran no test"
	}
	return "`" + empty.Command + "` ran no test"
}

// outranksChecks reports whether a failure stands although every declared check has passed. That takes a test that
// failed, or a whole run of a runner. Any other failure may be a mistyped command.
func (q question) outranksChecks(r record.CommandResult) bool {
	return q.declares(r) || r.Whole || len(r.FailedTests) > 0
}

func sumOfTests(results []record.CommandResult) (sum *record.TestCounts) {
	for _, r := range results {
		if r.Tests == nil {
			continue
		}
		if sum == nil {
			sum = &record.TestCounts{}
		}
		sum.Passed += r.Tests.Passed
		sum.Failed += r.Tests.Failed
		sum.Skipped += r.Tests.Skipped
	}
	return sum
}

func describeCounts(tests *record.TestCounts) string {
	text := count(tests.Passed, "test")
	if tests.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", tests.Skipped)
	}
	return text
}

// lastPassOfMissing is for a tree in which some checks hold only because their own files are unchanged.
// It returns the latest pass of a check whose files did change, or nil in any other state.
func (e *evidence) lastPassOfMissing(s *record.VerifyStatus, history []record.CommandResult) *record.CommandResult {
	ranOnThisVersion := len(onTree(e.stored.Results, e.now.Fingerprint)) > 0
	if s.State != vocab.VerifyStatePartial || ranOnThisVersion {
		return nil
	}
	for _, c := range e.required {
		if last := lastMatch(history, c.isMetBy); last != nil && slices.Contains(s.Missing, c.Name) {
			return last
		}
	}
	return nil
}

// explainStale names the files that have changed since a result.
func (e *evidence) explainStale(s *record.VerifyStatus, last record.CommandResult) {
	if passed(last) && len(last.Disturbed) > 0 {
		s.Changed = last.Disturbed
		s.Reason = "files changed while `" + last.Command + "` ran"
		s.NextAction = "Run it again. If the command itself rewrites these files, have git ignore them."
		return
	}
	scope := e.scopeOf(last)
	changes := filter(e.now.Changes(e.r.Home, last.Fingerprint), func(c git.Change) bool { return scope.holds(c.Path) })
	changed := len(changes)
	what := count(changed, "file") + " have"
	switch changed {
	case 0:
		what = "the tree has"
	case 1:
		what = "1 file has"
	}
	if changed > 0 {
		s.Changed, s.ChangedCount = workspace.Describe(changes), &changed
	}
	s.Reason = what + " changed since `" + last.Command + "` ran"
}

// admitDoubt keeps a status from vouching for files whose changes omh may not see.
func (e *evidence) admitDoubt(s *record.VerifyStatus, q question) {
	verified := s.State == vocab.VerifyStateVerified
	ranInIgnoredFolder := func(r record.CommandResult) bool { return q.counts(r) && !e.now.Watches(r.Directory) }
	switch {
	case isBare(e.now.Place):
		s.Reason += "; this is a bare repository, with no files to check"
		s.Freshness, s.NextAction = vocab.FreshnessUnknown, bareAdvice
		if verified {
			s.State, s.Basis = vocab.VerifyStatePartial, ""
		}
		return
	case !e.now.InGit() && s.State == vocab.VerifyStateStale:
		s.Reason += "; outside git, the freshness of the rest is unknown"
	case !e.now.InGit():
		s.Reason += "; outside git, freshness is unknown"
	case verified && slices.ContainsFunc(s.Commands, ranInIgnoredFolder):
		s.Reason += "; git ignores that folder, so freshness is unknown"
	default:
		return
	}
	s.Freshness = vocab.FreshnessUnknown
	if verified {
		s.State, s.Basis = vocab.VerifyStatePartial, ""
		s.NextAction = "Run `git init` in the project, and then the checks again."
	}
}

// counts reports whether a result is one of those that can verify the tree.
func (q question) counts(r record.CommandResult) bool {
	return q.declares(r) || len(q.required) == 0 && q.isWholeTestRun(r)
}

func (q question) declares(r record.CommandResult) bool {
	return slices.ContainsFunc(q.required, func(c check) bool { return r.CommandIDs[0] == c.id })
}

// isWholeTestRun accepts the run of a project in a subfolder only when asked from inside that project.
func (q question) isWholeTestRun(r record.CommandResult) bool {
	return passed(r) && r.Whole && r.Kind == vocab.CommandKindTest && within(q.dir, r.Project)
}

func (q question) runAdvice() string {
	if len(q.required) > 0 {
		return "Run `omh verify run`."
	}
	return "Run `omh verify run`. If it does not find all the tests, declare them with `omh verify init`."
}

// rerun says how to measure a result again.
func (q question) rerun(r record.CommandResult) string {
	command := r.Command
	program, _, _ := strings.Cut(command, " ")
	isChain := len(r.CommandIDs) > 1 || strings.HasSuffix(command, sharedBlame)
	wasExpanded := r.Basis != vocab.BasisMeasured && strings.ContainsAny(command, "$*?[{")
	switch {
	case q.declares(r):
		return "`omh verify run`"
	case isChain, wasExpanded, strings.Contains(command, codec.Redacted):
		command = "<command>" // the record does not hold the words that ran
	case strings.Contains(program, "="):
		command = "env " + command
	}
	where := ""
	if r.Directory != q.dir {
		where = " in " + workspace.Text(q.place.Abs(r.Directory))
	}
	return "`omh verify run -- " + command + "`" + where
}

func weakestBasis(results []record.CommandResult) vocab.Basis {
	if slices.ContainsFunc(results, func(r record.CommandResult) bool { return r.Basis != vocab.BasisMeasured }) {
		return vocab.BasisHostObserved
	}
	return vocab.BasisMeasured
}

func onTree(history []record.CommandResult, fingerprint string) []record.CommandResult {
	return filter(history, func(r record.CommandResult) bool { return r.Fingerprint == fingerprint })
}

func filter[T any](list []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func lastMatch[T any](list []T, matches func(T) bool) *T {
	for i, item := range slices.Backward(list) {
		if matches(item) {
			return &list[i]
		}
	}
	return nil
}
