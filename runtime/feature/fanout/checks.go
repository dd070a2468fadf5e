package fanout

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/verdict"
	"omh/runtime/kit/view"
)

// A checkJob asks for the verdict on a commit.
type checkJob struct {
	// subject is what progress calls the work, and checkout names the folder for it.
	subject, checkout string
	// worktree is where the work can be edited, if it is one unit's.
	worktree string
	// base is the commit with which the tests are compared.
	base string
	// checks are those that the work itself declares or shows, if none are given.
	checks []record.DeclaredCheck
	// quiet keeps the output of a failure from the person.
	quiet bool
}

// runChecks takes the verdict on work.Commit, with every command in a sandbox, and fills it in.
// If a check failed, it returns what the checks printed.
func (d *dispatch) runChecks(job checkJob, work *record.MeasuredWork) (string, error) {
	dir, err := d.checkOut(job.checkout, work.Commit)
	if err != nil {
		return "", err
	}
	var output excerpt
	boxes := map[string]*unitSandbox{} // The verdict also runs tests in a copy of its own.
	defer func() {
		for _, box := range boxes {
			box.close()
		}
	}()
	confine := func(root string, c *verdict.Command) (done func(), err error) {
		box := boxes[root]
		if box == nil {
			if box, err = d.newSandbox(job.checkout, root, nil); err != nil {
				return nil, err
			}
			boxes[root] = box
		}
		work.CheckConfinement = cmp.Or(work.CheckConfinement, box.receipt)
		c.Wrapper = box.launcher
		c.Env = box.env
		c.Grace = policy.FanoutStopGrace
		c.Timeout = min(cmp.Or(c.Timeout, d.timeout), d.timeout)
		return nil, nil
	}
	request := verdict.Request{
		Dir:      dir,
		Base:     verdict.Base{Revision: job.base},
		Checks:   job.checks,
		Stdout:   &output,
		Stderr:   &output,
		Progress: func(line string) { d.progress(job.subject, line) },
		Prepare:  confine,
	}
	run, err := verdict.Run(d.writer(), request)
	if err == nil && onlyGeneratedFiles(run) {
		d.progress(job.subject, "The checks generated source files, so they run once more with these in place.")
		run, err = verdict.Run(d.writer(), request)
	}
	switch {
	case errors.Is(err, verdict.ErrNoChecks):
		work.Reason = vocab.UnitReasonNoChecks
		return "", nil
	case errors.Is(err, verdict.ErrNotStarted):
		run = &record.VerifyRun{NotStarted: []string{err.Error()}}
	case err != nil:
		return "", err
	}
	applyVerdict(work, run)
	if err := d.requirePackages(job, output.String(), work); err != nil {
		return "", err
	}
	if work.Verification != vocab.UnitVerificationFailed {
		return "", nil
	}
	if !job.quiet {
		d.showFailure(job.subject, work.Detail, output.String())
	}
	return output.String(), nil
}

func (d *dispatch) showFailure(subject, detail, output string) {
	end := strings.ToValidUTF8(output[max(0, len(output)-policy.FanoutOutputBytes):], "")
	d.say(about(subject, detail+" The end of its output:\n"+end))
}

// onlyGeneratedFiles reports whether checks passed, and count for nothing only because files appeared
// meanwhile. In a user's checkout that happens once. In a fresh one it would happen every time.
func onlyGeneratedFiles(run *record.VerifyRun) bool {
	var changes []record.ChangedFile
	for _, result := range run.Results {
		if result.Outcome != vocab.CommandOutcomePassed {
			return false
		}
		changes = append(changes, result.Disturbed...)
	}
	wasThere := func(file record.ChangedFile) bool { return file.Change != string(vocab.FileChangeAdded) }
	return len(changes) > 0 && !slices.ContainsFunc(changes, wasThere)
}

func applyVerdict(work *record.MeasuredWork, run *record.VerifyRun) {
	work.Checks = run.Results
	work.Findings = run.Status.Findings
	reason, detail := failureOf(run)
	switch {
	case reason != "":
		work.Verification = vocab.UnitVerificationFailed
		setReason(work, reason, detail)
	case len(work.Findings) > 0:
		work.Verification = vocab.UnitVerificationNeedsReview
		setReason(work, vocab.UnitReasonNeedsReview, view.Some(summariesOf(work.Findings))+".")
	case run.Status.State == vocab.VerifyStateVerified:
		work.Verification = vocab.UnitVerificationPassed
	default:
		setReason(work, vocab.UnitReasonNoChecks, run.Status.Reason+".")
	}
}

func failureOf(run *record.VerifyRun) (vocab.UnitReason, string) {
	for _, result := range run.Results {
		switch failed := result.FailedTests; {
		case result.Outcome == vocab.CommandOutcomeTimedOut:
			return vocab.UnitReasonCheckFailed, fmt.Sprintf("`%s` timed out.", result.Command)
		case len(failed) > 0:
			return vocab.UnitReasonCheckFailed, fmt.Sprintf("`%s` failed: %s.",
				result.Command, view.Some(failed))
		case result.Outcome != vocab.CommandOutcomePassed:
			return vocab.UnitReasonCheckFailed, fmt.Sprintf("`%s` failed.", result.Command)
		case len(result.Disturbed) > 0:
			detail := fmt.Sprintf("`%s` changed %s.", result.Command, result.Disturbed[0].Path)
			return vocab.UnitReasonCheckChangedFiles, detail
		}
	}
	if len(run.NotStarted) > 0 {
		return vocab.UnitReasonCheckFailed, run.NotStarted[0] + "."
	}
	return "", ""
}

func summariesOf(findings []record.Finding) (summaries []string) {
	for _, finding := range findings {
		summaries = append(summaries, finding.Summary)
	}
	return summaries
}

// allAmong reports whether each of some findings is one of the known ones.
func allAmong(findings, known []record.Finding) bool {
	return !slices.ContainsFunc(findings, func(finding record.Finding) bool {
		return !slices.ContainsFunc(known, func(k record.Finding) bool { return k.ID == finding.ID })
	})
}

// An excerpt keeps the start and the end of what is written to it. Compilers
// name the cause first, and test runners sum up last.
type excerpt struct {
	sync.Mutex
	start, end []byte
	cut        bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	const half = policy.GoalFeedbackBytes / 2
	e.Lock()
	defer e.Unlock()
	room := min(half-len(e.start), len(p))
	e.start = append(e.start, p[:room]...)
	e.end = append(e.end, p[room:]...)
	if len(e.end) > half {
		e.end = e.end[len(e.end)-half:]
		e.cut = true
	}
	return len(p), nil
}

func (e *excerpt) String() string {
	gap := ""
	if e.cut {
		gap = "\n[...]\n"
	}
	return strings.ToValidUTF8(string(e.start)+gap+string(e.end), "")
}
