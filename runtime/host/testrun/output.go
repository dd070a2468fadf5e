package testrun

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"omh/generated/policy"
	"omh/generated/record"
	"omh/generated/vocab"
)

// A lineWriter hands each line that is written to it to a function. A long line is cut.
type lineWriter struct {
	onLine  func(line string)
	partial []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		room := policy.OutputLineBytes - len(w.partial)
		text := bytes.TrimSuffix(piece, []byte("\n"))
		w.partial = append(w.partial, text[:min(room, len(text))]...)
		if len(text) < len(piece) {
			w.endLine()
		}
	}
	return len(p), nil
}

func (w *lineWriter) endLine() {
	w.onLine(string(w.partial))
	w.partial = w.partial[:0]
}

// flush hands over a last line that has no line end.
func (w *lineWriter) flush() {
	if len(w.partial) > 0 {
		w.endLine()
	}
}

// An outputReader reads one stream of a command. It looks for every format, since a script may call any runner.
// The formats whose lines depend on earlier ones have a reader of their own; [policy.OutputSigns] has the rest.
type outputReader struct {
	lineWriter
	results  *results
	golang   goReader
	unittest unittestReader
	node     nodeReader
	jest     jestReader
	// printer shows the stream, if it is the JSON that omh asked Go for.
	printer *goPrinter
}

// newOutputReader takes the folder in which the command ran, or "" if that is not known.
func newOutputReader(r *results, dir string) *outputReader {
	o := &outputReader{
		results:  r,
		golang:   goReader{results: r},
		unittest: unittestReader{results: r},
		node:     nodeReader{tally: r.of(vocab.TestFormatNode), dir: dir},
		jest:     jestReader{tally: r.of(vocab.TestFormatJest)},
	}
	o.onLine = o.read
	return o
}

func (o *outputReader) read(raw string) {
	line := asShown(withoutPackagePrefix(raw))
	o.results.hasWords = o.results.hasWords || strings.Trim(line, ".") != ""
	if o.results.reads(vocab.TestFormatGo) {
		event, isEvent := parseGoEvent(line)
		switch {
		case o.printer != nil && isEvent:
			o.printer.print(event)
		case o.printer != nil:
			fmt.Fprintln(o.printer.stdout, raw)
		}
		if isEvent {
			o.golang.readEvent(event)
			return
		}
		o.golang.read(line)
	}
	if line == "" {
		return
	}
	if o.results.reads(vocab.TestFormatUnittest) {
		o.unittest.read(line)
	}
	if o.results.reads(vocab.TestFormatNode) {
		o.node.read(line)
	}
	if o.results.reads(vocab.TestFormatJest) {
		o.jest.read(line)
	}
	o.results.readSigns(line)
}

func (o *outputReader) finish() {
	o.flush()
	o.golang.finish()
	o.node.finish()
	if o.printer != nil {
		o.printer.finish()
	}
}

// asShown returns a line as a terminal shows it: without colours, and without what a carriage return wrote over.
func asShown(line string) string {
	line = strings.TrimRight(line, "\r")
	line = line[strings.LastIndexByte(line, '\r')+1:]
	if strings.Contains(line, "\x1b") {
		line = pattern(`\x1b(\[[0-9;?]*[A-Za-z]|\([AB])`).ReplaceAllString(line, "")
	}
	return strings.TrimRight(line, " ")
}

// withoutPackagePrefix drops what pnpm ("packages/web test: ") and Turborepo ("web:test: ") put before each line.
func withoutPackagePrefix(line string) string {
	if strings.HasPrefix(line, "{") || !strings.Contains(line, "test: ") {
		return line
	}
	return line[len(pattern(`^(\S+/\S+ |[\w@/.-]+:)test: `).FindString(line)):]
}

// patterns holds the regular expressions that have been needed so far. Compiling all would slow every hook.
var patterns sync.Map

func pattern(source string) *regexp.Regexp {
	compiled, ok := patterns.Load(source)
	if !ok {
		compiled = regexp.MustCompile(source)
		patterns.Store(source, compiled)
	}
	re, _ := compiled.(*regexp.Regexp)
	return re
}

func (r *results) readSigns(line string) {
	signCuesOnce.Do(signCues.fill)
	for _, i := range signCues.signsIn(line) {
		sign := &policy.OutputSigns[i]
		isAboutTheCommand := sign.Means == vocab.OutputMeaningMisused || sign.Means == vocab.OutputMeaningRefused ||
			sign.Means == vocab.OutputMeaningCut
		applies := r.reads(sign.Format) || sign.Format == vocab.TestFormatOther && isAboutTheCommand
		if !applies {
			continue
		}
		if match := pattern(sign.Pattern).FindStringSubmatch(line); match != nil {
			r.readSign(sign, line, match)
		}
	}
}

func (r *results) readSign(sign *record.OutputSign, line string, match []string) {
	group := func(name string) string {
		if i := pattern(sign.Pattern).SubexpIndex(name); i >= 0 {
			return match[i]
		}
		return ""
	}
	t := r.of(sign.Format)
	addTest := func(outcome vocab.TestOutcome) {
		t.add(Test{Suite: suiteName(sign.Format, group("suite")), Name: group("name"), Outcome: outcome})
	}
	switch sign.Means {
	case vocab.OutputMeaningTotals:
		if total := group("total"); total != "" {
			line = total + " total, 0" + group("failed") + " failed"
		}
		t.addTotals(readCounts(line))
		r.deselected = strings.Contains(line, " deselected")
	case vocab.OutputMeaningPassed:
		if group("name") == "" {
			r.uncountedPass = true
			return
		}
		addTest(vocab.TestOutcomePassed)
	case vocab.OutputMeaningFailed:
		addTest(vocab.TestOutcomeFailed)
	case vocab.OutputMeaningSkipped:
		addTest(vocab.TestOutcomeSkipped)
	case vocab.OutputMeaningBroken:
		t.addBroken(suiteName(sign.Format, group("name")))
		t.brokenCountsAsFailed = sign.Format == vocab.TestFormatPytest
	case vocab.OutputMeaningStarted:
		t.started = true
	case vocab.OutputMeaningEmpty:
		t.known = true
	case vocab.OutputMeaningRefused:
		t.known, r.refused = true, true
	case vocab.OutputMeaningMisused:
		r.misused = true
	case vocab.OutputMeaningCut:
		r.cut = true
	}
}

// suiteName turns pytest's tests/test_a.py::TestCart into tests.test_a.TestCart, as its JUnit report spells it.
func suiteName(format vocab.TestFormat, suite string) string {
	if format != vocab.TestFormatPytest {
		return suite
	}
	file, classes, _ := strings.Cut(suite, "::")
	dotted := strings.NewReplacer("/", ".", `\`, ".", "::", ".")
	return strings.TrimSuffix(dotted.Replace(strings.TrimSuffix(file, ".py")+"."+classes), ".")
}

// readCounts reads totals such as "1 failed, 4 passed" or "Tests run: 5, Failures: 1".
// Where the passed tests are not counted, they are what the total leaves.
func readCounts(line string) counts {
	pairs := pattern(`(?P<number>\d+) (?P<word>[a-z]+)`)
	if pattern(`^[^\d]*([Ff]ail\w*|FAIL|PASS|SKIP|ERROR|run|Tests): +\d+(,|$)`).MatchString(line) {
		pairs = pattern(`(?P<word>[A-Za-z]+): +(?P<number>\d+)`)
	}
	var c counts
	total, passesCounted := 0, false
	for _, pair := range pairs.FindAllStringSubmatch(line, -1) {
		number, err := strconv.ParseInt(pair[pairs.SubexpIndex("number")], 10, 32)
		row := policy.CountWordsRow(strings.Map(unicode.ToLower, pair[pairs.SubexpIndex("word")]))
		switch {
		case err != nil || row == nil:
		case row.Outcome == "":
			total += int(number)
		default:
			c.add(row.Outcome, int(number))
			passesCounted = passesCounted || row.Outcome == vocab.TestOutcomePassed
		}
	}
	if !passesCounted {
		c.passed = max(0, total-c.failed-c.skipped)
	}
	return c
}
