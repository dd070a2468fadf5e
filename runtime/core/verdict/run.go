package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/workspace"
	"omh/runtime/host/shell"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/env"
	"omh/runtime/kit/proc"
)

// ErrNoChecks means that a project declares no checks, and omh detects no tests in it.
var ErrNoChecks = errors.New("there is no " + ChecksFile + ", and no test command was found")

// hiddenChecks is the [ErrNoChecks] of a project whose manifest cannot be read.
type hiddenChecks struct{ cause error }

func (h hiddenChecks) Is(target error) bool { return target == ErrNoChecks }

func (h hiddenChecks) Error() string {
	return h.cause.Error() + "; omh cannot see that project's tests until the file is mended"
}

// A Request says what [Run] and [Prove] run, and how.
type Request struct {
	// Dir lies in the working tree.
	Dir  string
	Base Base

	// Command is one command to run in Dir, in place of the checks.
	Command []string
	// Checks stand in for those that the project declares. They are placed in Dir.
	Checks []record.DeclaredCheck
	// Only names the checks to run. Without it, all run.
	Only []string
	// Needed leaves out what has passed on the present files.
	Needed bool

	// Timeout replaces that of each check.
	Timeout time.Duration
	// Stdin is read by Command. Stdout and Stderr get the output of what runs in the working tree. All may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Progress is told of each step, if it is set.
	Progress func(line string)
	// Prepare may change each command before it runs, to confine it for example. root is that of the working tree, or
	// of the scratch copy. done, which may be nil, is called when the command has ended.
	Prepare func(root string, c *Command) (done func(), err error)
	// Unsaved keeps the results out of the omh home. [Store] can record them later.
	Unsaved bool
}

// A session is one [Run] or [Prove].
type session struct {
	*evidence
	Request
	// w is nil when nothing is to be stored.
	w   *env.Writer
	run record.VerifyRun
	// chosen are the checks that the request asks for.
	chosen []check
	// ran holds the checks that this session ran in the working tree, and endings how each ended, by id.
	ran     []check
	endings map[string]ending
	// scratch is made when it is first needed, and scratchErr says why it could not be.
	scratch    *workspace.Copy
	scratchErr error
	// sound holds how the present files passed in the copy, by folder and command.
	sound map[string]ending
}

// Run runs a project's checks and records the results. If they pass and the tests differ from the base, it runs the
// earlier tests on the present code too. A check that fails is a result and not an error.
func Run(w *env.Writer, request Request) (*record.VerifyRun, error) {
	s, err := newSession(w, request)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if _, err := s.verify(); err != nil {
		return nil, err
	}
	if s.Unsaved {
		s.run.Byproducts = s.now.Byproducts()
	}
	return &s.run, nil
}

// newSession reads all that can be refused, so that nothing is found wrong only after a long run.
func newSession(w *env.Writer, request Request) (*session, error) {
	place, err := workspace.Locate(w.Abs(request.Dir))
	if err != nil {
		return nil, err
	}
	if len(request.Command) == 0 && isBare(place) {
		return nil, errBare(place)
	}
	checks, err := checksAt(place)
	if err != nil && len(request.Checks) == 0 {
		return nil, err
	}
	e, err := loadWith(&w.Reader, place, checks)
	if err != nil {
		return nil, err
	}
	if len(request.Checks) > 0 {
		e.required = Checks{Dir: place.Dir, List: request.Checks, ignore: checks.ignore}.placed(place)
		e.given = true
	}
	if err := checkBase(&w.Reader, place, request.Base); err != nil {
		return nil, err
	}
	s := &session{evidence: e, Request: request, w: w, endings: map[string]ending{}, sound: map[string]ending{}}
	// Before the files are read, which takes long in a large folder outside git.
	if s.chosen, err = s.chooseChecks(); err != nil {
		return nil, err
	}
	now, err := place.Read(&w.Reader)
	if err != nil {
		return nil, err
	}
	now.ExpectOutput(w.Stdout)
	now.ExpectOutput(w.Stderr)
	if err := e.at(now).checkPaths(); err != nil && len(request.Command) == 0 {
		return nil, err
	}
	if request.Unsaved {
		s.w = nil
	}
	return s, nil
}

func (s *session) close() {
	if s.scratch != nil {
		s.scratch.Remove()
	}
}

func (s *session) say(format string, args ...any) {
	if s.Progress != nil {
		s.Progress(codec.OneLine(fmt.Sprintf(format, args...)))
	}
}

// verify runs the checks and the comparisons, and leaves the verdict in s.run.
// It returns the review behind that verdict, or nil if the checks do not pass.
func (s *session) verify() (*review, error) {
	if err := s.runChecks(s.chosen); err != nil {
		return nil, err
	}
	status, passing := s.stateOfChecks()
	allPass := status.State == vocab.VerifyStateVerified
	chosenPass := s.run.OK && len(s.Only) > 0 && s.now.InGit() && len(passing) > 0
	s.run.Status = *status
	if !allPass && !chosenPass {
		return nil, nil //nolint:nilnil // There is no review.
	}
	rv, err := s.review(s.Base, s.asRun(passing))
	if err != nil {
		return nil, err
	}
	now, err := s.compareAll(rv, allPass)
	switch {
	case err != nil:
		return nil, err
	case now.Fingerprint != s.now.Fingerprint, !allPass:
		if status, rv, err = s.at(now).judge(s.Base); err != nil {
			return nil, err
		}
	default:
		rv.conclude(status)
	}
	s.run.Status = *status
	return rv, nil
}

// asRun gives checks the words with which this session ran them. A record holds them only without secrets.
func (s *session) asRun(checks []check) []check {
	checks = slices.Clone(checks)
	for i, c := range checks {
		if ran := lastMatch(s.ran, func(ran check) bool { return ran.id == c.id }); ran != nil {
			checks[i].Command = ran.Command
		}
	}
	return checks
}

// chooseChecks returns what the request asks to run.
func (s *session) chooseChecks() ([]check, error) {
	if len(s.Command) > 0 {
		given := record.DeclaredCheck{Name: shell.Join(s.Command), Command: s.Command}
		return Checks{Dir: s.now.Dir, List: []record.DeclaredCheck{given}}.placed(s.now.Place), nil
	}
	checks := s.required
	if len(checks) == 0 {
		// The tests that are found would leave out those of a project whose manifest cannot be read.
		if err := testrun.CheckManifests(s.now.Root); err != nil {
			return nil, hiddenChecks{err}
		}
		checks = detectChecks(s.now.Place).placed(s.now.Place)
	}
	if len(checks) == 0 {
		return nil, ErrNoChecks
	}
	var names []string
	for _, c := range checks {
		names = append(names, c.Name)
	}
	for _, name := range s.Only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("no check is named %s; the checks are %s", codec.Quote(name), codec.Join(names))
		}
	}
	return filter(checks, func(c check) bool { return len(s.Only) == 0 || slices.Contains(s.Only, c.Name) }), nil
}

// checkPaths refuses a declared check that depends on no file of the tree.
func (e *evidence) checkPaths() error {
	for _, c := range e.required {
		if len(c.Paths) > 0 && e.now.Fingerprint != "" && !e.now.Files.Any(c.scope.holds) {
			return fmt.Errorf("the paths of the check %s match no file; "+
				"in %s, give them from the folder that holds .omh", codec.Quote(c.Name), ChecksFile)
		}
	}
	return nil
}

// runChecks runs every check, so that one failure does not hide the next.
func (s *session) runChecks(checks []check) error {
	defer proc.SurviveBrokenPipe()() // or under `omh verify run | head` a failure would go unrecorded

	s.run.OK = true
	var notStarted []error
	for i, c := range checks {
		step := fmt.Sprintf("[%d/%d] %s", i+1, len(checks), c.invocation.Line)
		if c.folder != c.project {
			step += " in " + c.folder
		}
		hasPassed := func(r record.CommandResult) bool { return c.isMetBy(r) && !r.NoTests }
		if s.Needed && slices.ContainsFunc(s.current(), hasPassed) {
			s.say("%s has passed on these files", step)
			continue
		}
		if len(s.Command) == 0 {
			s.say("%s", step)
		}
		err := s.runCheck(c)
		if errors.Is(err, ErrNotStarted) {
			notStarted = append(notStarted, err)
			s.run.NotStarted = append(s.run.NotStarted, codec.Redact(workspace.Text(err.Error())))
			s.run.OK = false
		} else if err != nil {
			return err
		}
	}
	if len(s.run.Results) == 0 {
		return errors.Join(notStarted...)
	}
	return nil
}

func (s *session) runCheck(c check) error {
	command := Command{Command: proc.Command{
		Argv:    c.Command,
		Dir:     c.invocation.Dir,
		Timeout: cmp.Or(s.Timeout, c.timeout()),
		Stdout:  s.Stdout,
		Stderr:  s.Stderr,
	}}
	if len(s.Command) > 0 {
		command.Stdin = s.Stdin
	}
	done, err := s.prepare(s.now.Root, &command)
	if err != nil {
		return err
	}
	result, ended, err := s.measure(command)
	done()
	if err != nil {
		return err
	}
	s.ran = append(s.ran, c)
	s.endings[c.id] = ended
	s.run.OK = s.run.OK && passed(*result)

	if ended.judgement == testrun.Misused && len(s.Command) > 0 && !s.checks.declares(c.invocation) {
		s.say("`%s` names a path, target or option that does not exist, so it counts as no test run.", result.Command)
		result.Fingerprint, result.Inputs = "", ""
	} else if err := s.addResults(s.w, result); err != nil {
		return fmt.Errorf("`%s` %s, but that could not be recorded: %w", result.Command, result.Outcome, err)
	}
	s.run.Results = append(s.run.Results, *result)
	return nil
}

func (s *session) prepare(root string, command *Command) (done func(), err error) {
	if s.Prepare != nil {
		done, err = s.Prepare(root, command)
	}
	if done == nil {
		done = func() {}
	}
	return done, err
}
