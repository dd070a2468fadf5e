package testrun

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/match"
)

// A goEvent is a line of `go test -json`. See `go doc cmd/test2json`.
type goEvent struct{ Action, Package, Test, Output string }

func parseGoEvent(line string) (event goEvent, ok bool) {
	if !strings.HasPrefix(line, `{"`) || !strings.Contains(line, `"Action":"`) {
		return event, false
	}
	err := json.Unmarshal([]byte(line), &event, jsontext.AllowInvalidUTF8(true))
	return event, err == nil && (event.Package != "" || strings.HasPrefix(event.Action, "build-"))
}

// goOutcome reads the word with which Go ends a test, in an event or in a line such as "--- PASS: TestA".
func goOutcome(word string) vocab.TestOutcome {
	switch strings.ToLower(word) {
	case "pass":
		return vocab.TestOutcomePassed
	case "fail":
		return vocab.TestOutcomeFailed
	case "skip":
		return vocab.TestOutcomeSkipped
	default:
		return ""
	}
}

// A goReader reads `go test`, as text or as JSON.
type goReader struct {
	results *results
	// packages have not ended yet. Text names a package only at its end, so its tests wait under the name "".
	packages map[string]*goPackage
}

type goPackage struct {
	ended   []Test
	running map[string]bool
	// saidFail is true when the test program printed its own FAIL, whatever status its TestMain then exited with.
	saidFail bool
}

func (g *goReader) pending(name string) *goPackage {
	if g.packages == nil || len(g.packages) > policy.ReportedTests {
		g.finish()
		g.packages = map[string]*goPackage{}
	}
	if g.packages[name] == nil {
		g.packages[name] = &goPackage{running: map[string]bool{}}
	}
	return g.packages[name]
}

func (g *goReader) addTest(pkg, name string, outcome vocab.TestOutcome) {
	p := g.pending(pkg)
	delete(p.running, name)
	p.ended = append(p.ended, Test{Name: clipName(name), Outcome: outcome})
	if len(p.ended) >= policy.ReportedTests {
		g.record(pkg, p.ended)
		p.ended = nil
	}
}

func (g *goReader) readEvent(e goEvent) {
	outcome := goOutcome(e.Action)
	switch {
	case e.Action == "run" && len(g.pending(e.Package).running) < policy.ReportedTests:
		g.pending(e.Package).running[e.Test] = true
	case e.Test != "" && outcome != "":
		g.addTest(e.Package, e.Test, outcome)
	case outcome != "":
		g.endPackage(e.Package, e.Package, outcome == vocab.TestOutcomeFailed)
	case e.Test == "":
		line := strings.TrimSuffix(e.Output, "\n")
		g.results.readSigns(line)
		if isBrokenPackage(line) {
			g.addBroken(e.Package)
		}
	}
}

func isBrokenPackage(line string) bool {
	return strings.HasPrefix(line, "FAIL\t") && strings.HasSuffix(line, " failed]")
}

func (g *goReader) addBroken(pkg string) {
	// Go reports a path that does not exist as a package that failed, under the name that it was given.
	if !g.results.misused {
		g.results.of(vocab.TestFormatGo).addBroken(pkg)
	}
}

func (g *goReader) read(line string) {
	if rest, ok := strings.CutPrefix(strings.TrimLeft(line, " "), "--- "); ok {
		if match := pattern(`^(PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$`).FindStringSubmatch(rest); match != nil {
			g.addTest("", match[2], goOutcome(match[1]))
		}
		return
	}
	if line == "FAIL" {
		g.pending("").saidFail = len(g.pending("").ended) > 0
		return
	}
	if !strings.Contains(line, "\t") {
		return
	}
	// With -cover, a package without tests can leave its line unfinished before that of the next.
	match := pattern(`(?:^|\t)(ok  |FAIL|\?   )\t(\S+)(?:\t\[no test files\]|\t\(cached\)|\t[\d.]+s| \[\w+ failed\])`).
		FindStringSubmatch(line)
	switch {
	case match == nil && pattern(`^\t\S+\t+coverage: 0\.0%`).MatchString(line):
		g.results.of(vocab.TestFormatGo).known = true
	case match == nil:
	case isBrokenPackage(line):
		g.addBroken(match[2])
	default:
		g.endTextPackage(match[2], match[1], strings.HasSuffix(line, "[no tests to run]"))
	}
}

func (g *goReader) endTextPackage(name, word string, ranNone bool) {
	p := g.pending("")
	failed := word == "FAIL" || p.saidFail
	if !failed {
		// A package that passed has no failed test, so a test printed these lines.
		p.ended = slices.DeleteFunc(p.ended, hasFailed)
	}
	isVerbose := slices.ContainsFunc(p.ended, func(t Test) bool { return !hasFailed(t) })
	if !isVerbose && !ranNone && word != "?   " {
		g.results.uncountedPass = g.results.uncountedPass || !failed
		g.results.cut = g.results.cut || failed // its other tests are not shown
	}
	g.endPackage("", name, failed)
}

func hasFailed(t Test) bool { return t.Outcome == vocab.TestOutcomeFailed }

func (g *goReader) endPackage(key, name string, failed bool) {
	p := g.pending(key)
	delete(g.packages, key)
	// A test that never ended has crashed its program, or hung until the timeout.
	for _, test := range slices.Sorted(maps.Keys(p.running)) {
		if failed {
			p.ended = append(p.ended, Test{Name: test, Outcome: vocab.TestOutcomeFailed})
		}
	}
	g.record(name, p.ended)
	g.results.uncountedFailure = g.results.uncountedFailure || failed && !g.results.misused
}

// record adds the tests of a package. A test with subtests counts through them, unless it alone failed.
func (g *goReader) record(pkg string, tests []Test) {
	hasFailedChild := map[string]bool{}
	for _, test := range tests {
		for i, c := range test.Name {
			if c == '/' {
				hasFailedChild[test.Name[:i]] = hasFailedChild[test.Name[:i]] || hasFailed(test)
			}
		}
	}
	t := g.results.of(vocab.TestFormatGo)
	t.known = true
	for _, test := range tests {
		childFailed, isParent := hasFailedChild[test.Name]
		if !isParent || hasFailed(test) && !childFailed {
			test.Suite = pkg
			t.add(test)
		}
	}
}

// finish records the tests of packages whose end was not seen.
func (g *goReader) finish() {
	for _, name := range slices.Sorted(maps.Keys(g.packages)) {
		if tests := g.packages[name].ended; len(tests) > 0 {
			g.record(name, tests)
		}
	}
	g.packages = nil
}

// A goPrinter turns the events of `go test -json` into the text that the command prints without that flag.
type goPrinter struct {
	stdout, stderr io.Writer
	verbose        bool
	// held is the output of each test, and of each package, that is shown only if it fails.
	held map[goTestKey]*strings.Builder
}

type goTestKey struct{ pkg, test string }

func newGoPrinter(stdout, stderr io.Writer, verbose bool) *goPrinter {
	return &goPrinter{stdout: stdout, stderr: stderr, verbose: verbose, held: map[goTestKey]*strings.Builder{}}
}

func (p *goPrinter) print(e goEvent) {
	key := goTestKey{e.Package, e.Test}
	switch {
	case e.Action == "build-output":
		fmt.Fprint(p.stderr, e.Output)
	case p.verbose:
		fmt.Fprint(p.stdout, e.Output)
	case e.Action == "fail":
		p.release(key)
	case e.Action == "pass" || e.Action == "skip":
		delete(p.held, key)
	case e.Test == "":
		p.printOfPackage(key, e.Output)
	case strings.HasPrefix(e.Output, "--- FAIL: "):
		// Without -v, Go names a failed test before its output.
		output := p.take(key)
		p.hold(key, strings.Repeat("    ", strings.Count(e.Test, "/"))+e.Output+output)
	case !strings.HasPrefix(e.Output, "=== "):
		p.hold(key, e.Output)
	}
}

func (p *goPrinter) printOfPackage(key goTestKey, output string) {
	switch {
	case strings.HasPrefix(output, "FAIL"):
		p.releaseAll(func(held goTestKey) bool { return held.pkg == key.pkg })
		fmt.Fprint(p.stdout, output)
	case match.AnyWildcard([]string{"ok  \t*", "?   \t*", "\t" + key.pkg + "*"}, output):
		fmt.Fprint(p.stdout, output)
	default:
		p.hold(key, output)
	}
}

func (p *goPrinter) hold(key goTestKey, output string) {
	if output == "" {
		return
	}
	if p.held[key] == nil {
		p.held[key] = &strings.Builder{}
	}
	p.held[key].WriteString(output)
	if p.held[key].Len() > policy.HeldOutputBytes {
		fmt.Fprint(p.stdout, p.take(key))
	}
}

func (p *goPrinter) take(key goTestKey) string {
	held := p.held[key]
	if held == nil {
		return ""
	}
	delete(p.held, key)
	return held.String()
}

// release shows the output of a failed test. That of a subtest waits for its parent, which fails too.
func (p *goPrinter) release(key goTestKey) {
	if top, _, isSubtest := strings.Cut(key.test, "/"); isSubtest {
		p.hold(goTestKey{key.pkg, top}, p.take(key))
		return
	}
	fmt.Fprint(p.stdout, p.take(key))
}

func (p *goPrinter) releaseAll(wanted func(goTestKey) bool) {
	byName := func(a, b goTestKey) int { return strings.Compare(a.pkg+" "+a.test, b.pkg+" "+b.test) }
	for _, key := range slices.SortedFunc(maps.Keys(p.held), byName) {
		if wanted(key) {
			fmt.Fprint(p.stdout, p.take(key))
		}
	}
}

// finish shows what the tests that were still running had printed.
func (p *goPrinter) finish() { p.releaseAll(func(goTestKey) bool { return true }) }
