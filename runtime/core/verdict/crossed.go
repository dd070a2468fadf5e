package verdict

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"omh/generated/policy"
	"omh/runtime/core/workspace"
	"omh/runtime/host/git"
	"omh/runtime/host/testrun"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/proc"
)

// A crossed run is a check that runs in the scratch copy, on a mix of the present and the earlier files.
// Its result is believed only after the copy has shown itself sound: a failure, after the present files pass there;
// and a pass, after the check has been seen to fail when the copy's own files are spoilt.

// An unusableCopy is the error of a crossed run that shows nothing. Its text follows "as".
type unusableCopy string

func (cause unusableCopy) Error() string { return string(cause) }

// cross makes the scratch copy hold a mix, and runs a check there with these words.
func (s *session) cross(mix workspace.Mix, c check, argv []string) (ending, error) {
	err := s.holdInCopy(mix, c)
	if err == nil && slices.Equal(argv, c.Command) && s.lastDuration(c) > worthRepeating {
		err = s.scratch.Complete()
	}
	for missed := false; err == nil; {
		ended, runErr := s.runInCopy(c, argv)
		if runErr != nil {
			return ended, runErr
		}
		if missed, err = s.scratch.FillMissed(); !missed {
			return ended, nil
		}
	}
	if s.r.Context.Err() != nil {
		return ending{}, ErrCancelled
	}
	return ending{}, unusableCopy("the scratch copy could not be made: " + err.Error())
}

// worthRepeating is how long a whole check may take if it is to be tried before a large tree has been copied in full.
const worthRepeating = 10 * time.Second

func (s *session) runInCopy(c check, argv []string) (ending, error) {
	var output hindranceFinder
	command := Command{Command: proc.Command{
		Stdout:  &output,
		Stderr:  &output,
		Dir:     filepath.Join(s.scratch.Root, c.folder),
		Timeout: s.crossedTimeout(c),
	}}
	for _, word := range argv {
		command.Argv = append(command.Argv, s.scratch.Relocate(word))
	}
	done, err := s.prepare(s.scratch.Root, &command)
	if err != nil {
		return ending{}, err
	}
	defer done()
	if command.Env == nil {
		command.Env = proc.Environ()
	}
	command.Env = s.scratch.Environ(command.Env)
	ran, err := execute(s.r.Context, command)
	if errors.Is(err, ErrNotStarted) {
		return ending{exitCode: exitNotFound, judgement: testrun.Misused}, nil
	}
	ran.hindrance = output.found
	return ran.ending, err
}

// A hindranceFinder looks for [policy.Hindrances] in what is written to it.
type hindranceFinder struct {
	found string
	// tail is the end of the last write, in which a phrase may have begun.
	tail []byte
}

func (f *hindranceFinder) Write(data []byte) (int, error) {
	const longestPhrase = 64
	text := bytes.ToLower(append(f.tail, data...))
	for _, phrase := range policy.Hindrances {
		if f.found == "" && bytes.Contains(text, []byte(phrase)) {
			f.found = phrase
		}
	}
	f.tail = newest(text, longestPhrase)
	return len(data), nil
}

func (s *session) holdInCopy(mix workspace.Mix, c check) error {
	if s.scratch == nil && s.scratchErr == nil {
		s.scratch, s.scratchErr = s.now.Copy(s.r)
	}
	if s.scratchErr != nil {
		return s.scratchErr
	}
	return cmp.Or(s.scratch.Reach(c.folder+"/"), s.scratch.Hold(mix))
}

// narrow returns the words with which a check runs, in a mix, only the tests of some changed files. It returns false
// if the check must run whole, and no words if the mix has none of these tests.
func (s *session) narrow(mix workspace.Mix, c check, changes []change) (argv []string, ok bool) {
	var paths, files []string
	for _, changed := range changes {
		file, err := filepath.Rel(c.folder, changed.path)
		if err != nil {
			return nil, false
		}
		paths, files = append(paths, changed.path), append(files, filepath.ToSlash(file))
	}
	if s.holdInCopy(mix, c) != nil || s.scratch.Reach(paths...) != nil {
		return nil, false // The whole run then says what is wrong with the copy.
	}
	return testrun.Narrow(c.Command, filepath.Join(s.scratch.Root, c.folder), files)
}

// crossedTimeout is shorter than the check's own, since tests that do not fit the code may hang.
func (s *session) crossedTimeout(c check) time.Duration {
	return min(max(policy.CrossedRunTimeout, 10*s.lastDuration(c)), cmp.Or(s.Timeout, c.timeout()))
}

// lastDuration is how long a check took in the working tree, or 0.
func (s *session) lastDuration(c check) time.Duration {
	if last := lastMatch(s.stored.Results, c.isRunOf); last != nil {
		return time.Duration(last.DurationMs) * time.Millisecond
	}
	return 0
}

// requireSoundCopy runs a check on the present files in the copy, where it must pass as it did in the working tree.
func (s *session) requireSoundCopy(c check, argv []string) (ending, error) {
	key := shortDigest(append([]string{c.folder}, argv...)...)
	if ended, known := s.sound[key]; known {
		return ended, nil
	}
	ended, err := s.cross(workspace.Mix{Files: s.now.Files}, c, argv)
	switch {
	case err != nil:
		return ended, err
	case ended.failed():
		return ended, unusableCopy("`" + c.invocation.Line + "` fails in a scratch copy of the present files too")
	case ended.judgement == testrun.NoTests:
		return ended, unusableCopy("`" + c.invocation.Line + "` runs no test in a scratch copy")
	}
	s.sound[key] = ended
	return ended, nil
}

// requireUnhindered refuses a failure that the machine may have caused. present is how the present files passed.
func requireUnhindered(ended, present ending) error {
	if ended.failed() && ended.hindrance != "" && ended.hindrance != present.hindrance {
		return unusableCopy("the tests fail in a scratch copy with " + codec.Quote(ended.hindrance))
	}
	return nil
}

// requireOwnFiles shows that a check in the copy reads the copy's files, and not those of the working tree, as it
// would through an editable install or a container. It spoils the files that picks selects, and expects the check to
// end otherwise than it did on the mix.
func (s *session) requireOwnFiles(mix workspace.Mix, c check, ended ending, picks func(path string) bool) error {
	spoilt := workspace.Mix{Files: mix.Files, Written: map[string][]byte{}}
	maps.Copy(spoilt.Written, mix.Written)
	picked := false
	for f := range mix.Files.All() {
		if !f.IsLink() && !s.scratch.Lacks(f.Path) && picks(f.Path) {
			spoilt.Written[f.Path] = []byte(") this is valid in no language (\n")
			picked = true
		}
	}
	if !picked {
		return nil
	}
	again, err := s.cross(spoilt, c, c.Command)
	if err == nil && again.isLike(ended) {
		return unusableCopy("`" + c.invocation.Line + "` in a scratch copy does not read the files of that copy")
	}
	return err
}

// withEarlierTests returns the present files with the changes put back as they were.
func withEarlierTests(now *workspace.Version, base git.Snapshot, changes []change) workspace.Mix {
	mix := workspace.Mix{Written: map[string][]byte{}}
	var whole []string
	for _, c := range changes {
		switch {
		case !c.needsRun():
		case c.holdsCode() && c.presentText != nil && (c.earlierText != nil || c.isAdded()):
			mix.Written[c.path] = testrun.WithTestsOf(c.path, c.presentText, c.earlierText)
		default:
			whole = append(whole, c.path)
		}
	}
	mix.Files = now.Files.Taking(base, whole)
	return mix
}

// withEarlierCode returns the files of the base with the changes made, and no others.
func withEarlierCode(now *workspace.Version, base git.Snapshot, changes []change) workspace.Mix {
	mix := workspace.Mix{Written: map[string][]byte{}}
	var whole []string
	for _, c := range changes {
		switch {
		case c.holdsCode() && c.earlierText != nil && c.presentText != nil:
			mix.Written[c.path] = testrun.WithTestsOf(c.path, c.earlierText, c.presentText)
		case !c.holdsCode():
			whole = append(whole, c.path)
		}
	}
	mix.Files = base.Taking(now.Files, whole)
	return mix
}
