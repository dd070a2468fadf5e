package testrun

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/disk"
	"omh/runtime/kit/proc"
)

// A Capture reads the tests of one run of a command. Run Argv with Env, Stdout and Stderr, and then call Finish.
// The two writers must not be written at the same time.
type Capture struct {
	// Argv is the command, with the arguments that ask its runner for a report. They do not change what runs.
	Argv, Env      []string
	Stdout, Stderr io.Writer

	in      Invocation
	results *results
	readers []*outputReader
	printer *goPrinter
	// asked reads the report that the runner writes to scratch. Both are nil if it is not asked for one.
	asked   reportFormat
	scratch *proc.Scratch
	// reportStamps holds the JUnit files that were in the project before the run.
	reportStamps map[string]string
}

// Watch prepares to read the tests of a command that will run in dir. Its output is passed on to stdout and stderr,
// which may be nil, in the form that a person would see without omh. A nil env stands for omh's own.
func Watch(argv, env []string, dir string, stdout, stderr io.Writer) (*Capture, error) {
	c := &Capture{Argv: argv, Env: env, in: Recognise(argv)}
	c.in.Dir = dir
	c.results = c.in.newResults()
	c.readers = []*outputReader{newOutputReader(c.results, dir), newOutputReader(c.results, dir)}
	stdout, stderr = cmp.Or(stdout, io.Discard), cmp.Or(stderr, io.Discard)
	if c.in.IsTest() && c.in.Runner.Format == vocab.TestFormatGo && !c.in.hasOption(env, policy.GoOwnOutputOptions...) {
		// JSON implies -v. Given as well, -v would let what a test prints pass for a result.
		args := slices.Clone(argv[c.in.runnerEnd:])
		if i := slices.Index(args, "-v"); i >= 0 && !slices.Contains(args[:i], "-args") {
			args = slices.Delete(args, i, i+1)
		}
		c.Argv = slices.Concat(argv[:c.in.runnerEnd], []string{"-json"}, args)
		c.printer = newGoPrinter(stdout, stderr, c.in.hasOption(env, "v", "test.v"))
		c.readers[0].printer, stdout = c.printer, io.Discard
	}
	c.Stdout, c.Stderr = passOn{c.readers[0], stdout}, passOn{c.readers[1], stderr}
	if err := c.askForReport(); err != nil {
		return nil, err
	}
	c.reportStamps = c.reportFiles()
	return c, nil
}

// passOn reads all of a stream, even after the one who is shown it has gone.
type passOn struct{ reader, shown io.Writer }

func (p passOn) Write(data []byte) (int, error) {
	_, _ = p.shown.Write(data)
	return p.reader.Write(data)
}

// hasOption reports whether the runner is given an option, named without its dashes, as an argument or in its variable.
func (in Invocation) hasOption(env []string, names ...string) bool {
	words := slices.Clone(in.Args)
	if env == nil {
		env = os.Environ()
	}
	for _, variable := range slices.Concat(env, in.words) {
		if value, ok := strings.CutPrefix(variable, in.Runner.OptionsVariable+"="); ok {
			words = append(words, strings.Fields(value)...)
		}
	}
	return slices.ContainsFunc(words, func(word string) bool {
		name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
		return isOption(word) && slices.Contains(names, name)
	})
}

// settingsMention reports whether a settings file of the runner, in its folder or above, holds a word.
func (in Invocation) settingsMention(word string) bool {
	for dir := in.Dir; ; dir = filepath.Dir(dir) {
		if anyFileMatches(dir, in.Runner.SettingsFiles, word) {
			return true
		}
		if dir == filepath.Dir(dir) || disk.Taken(filepath.Join(dir, ".git")) {
			return false
		}
	}
}

func (c *Capture) reportPath() string { return filepath.Join(c.scratch.Dir, "report") }

// askForReport adds the arguments that make the runner write a report. It leaves a runner alone that is told to write
// one of the same kind, as the project may need that file.
func (c *Capture) askForReport() error {
	in := c.in
	if !in.IsTest() {
		return nil
	}
	// The arguments go last, or before a "--", after which they would be read as files.
	at := len(c.Argv)
	if i := slices.Index(c.Argv[in.runnerEnd:], "--"); i >= 0 {
		at = in.runnerEnd + i
	}
	var before, after []string
	var option string
	switch format := in.Runner.Format; {
	case format == vocab.TestFormatPytest && !in.hasOption(c.Env, "junitxml", "junit-xml", "c", "config-file") &&
		!strings.Contains(in.Line, "junitxml") && !in.settingsMention("junit-?xml"):
		c.asked, option = readJUnit, "--junitxml="
	case format == vocab.TestFormatJest && !in.hasOption(c.Env, "json", "outputFile"):
		c.asked, option = readJestJSON, "--outputFile="
		before = []string{"--json"}
	case format == vocab.TestFormatVitest && !in.hasOption(c.Env, "outputFile", "outputFile.json", "c", "config") &&
		!slices.Contains(in.Args, "--reporter=json") && !in.settingsMention("reporters"):
		c.asked, option = readJestJSON, "--outputFile.json="
		before = []string{"--reporter=json"}
		if !in.hasOption(c.Env, "reporter") {
			before = append(before, "--reporter=default")
		}
	case format == vocab.TestFormatNode && in.hasOption(c.Env, "test-reporter"):
		// Its default output names every test. Reporters and destinations are paired in order, so ours go first.
		c.asked, option = readTAP, "--test-reporter-destination="
		at = in.runnerEnd - len(in.before) - 1
		before = []string{"--test-reporter=tap"}
		if !in.hasOption(c.Env, "test-reporter-destination") {
			after = []string{"--test-reporter-destination=stdout"}
		}
	default:
		return nil
	}
	scratch, err := proc.ClaimScratch(variableOf(c.Env, "TMPDIR"))
	if err != nil {
		return err
	}
	c.scratch = scratch
	c.Argv = slices.Concat(c.Argv[:at], before, []string{option + c.reportPath()}, after, c.Argv[at:])
	return nil
}

// variableOf returns the value of a variable in an environment, where the last one counts.
func variableOf(env []string, name string) string {
	for _, variable := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// reportFiles returns the stamp of each file in the project that may be a JUnit report.
func (c *Capture) reportFiles() map[string]string {
	if c.asked != nil || c.printer != nil || c.in.Runner != nil && !c.in.IsTest() {
		return nil
	}
	var paths []string
	for _, wanted := range policy.ReportFiles {
		paths = append(paths, glob(c.in.Dir, wanted)...)
	}
	for _, word := range c.Argv {
		if strings.HasSuffix(word, ".xml") {
			paths = append(paths, word[strings.LastIndexByte(word, '=')+1:])
		}
	}
	stamps := map[string]string{}
	for _, path := range paths {
		path = absolute(c.in.Dir, path)
		if info, err := os.Stat(path); err == nil {
			stamps[path] = disk.Stamp(info)
		}
	}
	return stamps
}

// Finish returns what the run reported.
func (c *Capture) Finish() Report {
	for _, reader := range c.readers {
		reader.finish()
	}
	if c.asked != nil {
		c.readAskedReport()
		c.scratch.Release()
	}
	someUnread := c.readProjectReports()
	report := c.results.report()
	if c.asked != nil || c.printer != nil || someUnread {
		report.unfinished = report.unfinished || !report.Known
	}
	return report
}

func (c *Capture) readAskedReport() {
	format := c.in.Runner.Format
	t := readReportFile(c.reportPath(), c.in.Dir, c.asked)
	if t == nil {
		return
	}
	// The report is the runner's own word. Whatever else looked like results was printed by its tests.
	c.results.tallies = nil
	c.results.uncountedPass, c.results.uncountedFailure = false, false
	c.results.replace(format, t)
}

// readProjectReports reads the JUnit files that the run wrote. They stand in for the totals of the one runner that
// was heard, or of one that omh does not know. With several runners it is not known whose they are. A file that is
// cut off or too large may hold a failure, so the passes in the others do not stand in then.
func (c *Capture) readProjectReports() (someUnread bool) {
	all := &tally{}
	stamps := c.reportFiles()
	for _, path := range slices.Sorted(maps.Keys(stamps)) {
		if stamps[path] == c.reportStamps[path] {
			continue
		}
		if t := readReportFile(path, c.in.Dir, readJUnit); t != nil {
			all.merge(t)
		} else if head, _ := disk.Head(path, 4096); bytes.Contains(head, []byte("<testsuite")) {
			someUnread = true
		}
	}
	var heard []vocab.TestFormat
	for format, t := range c.results.tallies {
		if format != vocab.TestFormatOther && (t.known || t.started) {
			heard = append(heard, format)
		}
	}
	format := vocab.TestFormatOther
	if len(heard) == 1 {
		format = heard[0]
	}
	// A report that tells of less than the output did covers only a part of the run.
	said, totals := c.results.of(format), c.results.totalsOf(format)
	tellsLess := all.totals.sum() < totals.sum() || all.totals.failed < max(totals.failed, said.named.failed)
	isEnough := !someUnread || all.totals.failed > 0
	if all.known && isEnough && len(heard) <= 1 && !tellsLess && len(all.broken) >= len(said.broken) {
		c.results.replace(format, all)
		c.results.uncountedPass = false
	}
	return someUnread
}
