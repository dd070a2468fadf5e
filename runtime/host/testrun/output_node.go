package testrun

import (
	"path/filepath"
	"strconv"
	"strings"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/disk"
)

// nameSeparator stands between the names of a JavaScript test's groups and its own.
const nameSeparator = " > "

// maxNesting bounds how many groups around a test are followed.
const maxNesting = 32

// A group is a heading, such as a `describe` block, under which a runner indents its tests.
type group struct {
	name   string
	indent int
	// hasTests and hasFailure say what was reported inside it.
	hasTests, hasFailure bool
}

// groups are the open headings, outermost first.
type groups []group

// leave closes the groups at an indent or deeper, and returns the one at that indent, if any.
func (g *groups) leave(indent int) (closed group) {
	for len(*g) > 0 && (*g)[len(*g)-1].indent >= indent {
		closed = (*g)[len(*g)-1]
		*g = (*g)[:len(*g)-1]
	}
	if closed.indent != indent {
		return group{}
	}
	return closed
}

func (g *groups) enter(name string, indent int) {
	g.leave(indent)
	if len(*g) < maxNesting {
		*g = append(*g, group{name: clipName(name), indent: indent})
	}
}

// add notes a test in the open groups, and returns its full name.
func (g groups) add(name string, outcome vocab.TestOutcome) string {
	var full strings.Builder
	for i := range g {
		g[i].hasTests = true
		g[i].hasFailure = g[i].hasFailure || outcome == vocab.TestOutcomeFailed
		full.WriteString(g[i].name + nameSeparator)
	}
	return full.String() + name
}

func splitIndent(line string) (indent int, text string) {
	text = strings.TrimLeft(line, " ")
	return len(line) - len(text), text
}

// A nodeReader reads the `tap` and `spec` reporters of `node --test`, and TAP from other runners.
type nodeReader struct {
	tally *tally
	dir   string
	open  groups
	// inSummary is true while the failures are repeated, without their groups.
	inSummary bool
	// files counts the files that node counts as tests, although they hold none.
	files counts
}

func (n *nodeReader) read(line string) {
	indent, text := splitIndent(line)
	mark, rest, _ := strings.Cut(text, " ")
	switch mark {
	case "#", "ℹ":
		n.readComment(indent, rest)
	case "▶":
		// Before version 20.13, a group is closed by its heading with a duration.
		if pattern(`\([\d.]+ms\)$`).MatchString(rest) {
			n.open.leave(indent)
		} else {
			n.open.enter(rest, indent)
		}
	case "ok", "not":
		n.readTAP(indent, text)
	case "✔", "✖", "﹣", "⚠":
		n.readSpec(indent, mark, rest)
	}
}

func (n *nodeReader) readComment(indent int, text string) {
	if name, ok := strings.CutPrefix(text, "Subtest: "); ok {
		n.open.enter(unescapeTAP(name), indent)
		return
	}
	word, number, _ := strings.Cut(text, " ")
	count, err := strconv.ParseUint(strings.TrimSpace(number), 10, 31)
	row := policy.CountWordsRow(word)
	if err != nil || row == nil || indent > 0 {
		return
	}
	var c counts
	c.add(row.Outcome, int(count))
	n.tally.addTotals(c)
}

func unescapeTAP(name string) string { return strings.NewReplacer(`\#`, "#", `\\`, `\`).Replace(name) }

func (n *nodeReader) readTAP(indent int, text string) {
	match := pattern(`^(not )?ok \d+ (?:- )?(.*?)( # (?i:SKIP|TODO).*)?$`).FindStringSubmatch(text)
	if match != nil {
		n.inSummary = false
		n.add(indent, unescapeTAP(match[2]), outcomeOf(match[1] != "", match[3] != ""))
	}
}

func (n *nodeReader) readSpec(indent int, mark, text string) {
	if text == "failing tests:" {
		n.inSummary = true
		return
	}
	// Mocha uses the same mark, with whole milliseconds.
	match := pattern(`^(.*) \(\d+\.\d+ms\)( # .*)?$`).FindStringSubmatch(text)
	n.inSummary = n.inSummary && mark == "✖"
	if match != nil && !n.inSummary {
		n.add(indent, match[1], outcomeOf(mark == "✖", match[2] != "" || mark == "﹣"))
	}
}

func outcomeOf(failed, skipped bool) vocab.TestOutcome {
	switch {
	case skipped:
		return vocab.TestOutcomeSkipped
	case failed:
		return vocab.TestOutcomeFailed
	default:
		return vocab.TestOutcomePassed
	}
}

// add records a test. One with subtests counts through them, unless it alone failed.
func (n *nodeReader) add(indent int, name string, outcome vocab.TestOutcome) {
	own := n.open.leave(indent)
	if own.hasTests && (outcome != vocab.TestOutcomeFailed || own.hasFailure) {
		return
	}
	if indent == 0 && pattern(`^(\S+|/.*|[A-Z]:\\.*)\.[cm]?[jt]s$`).MatchString(name) {
		n.addFile(name, outcome)
		return
	}
	n.tally.add(Test{Name: n.open.add(name, outcome), Outcome: outcome})
}

// addFile records a file that reported no test. Node counts it as one, which is right only for a script that asserts.
func (n *nodeReader) addFile(path string, outcome vocab.TestOutcome) {
	source, readable := "", false
	if filepath.IsAbs(path) || n.dir != "" {
		source, readable = readText(absolute(n.dir, path)), disk.Exists(absolute(n.dir, path))
	}
	isScript := fits(source, `assert[\w.'")]*\(|throw |expect\(`, "node:test")
	name := relative(n.dir, path)
	switch {
	case outcome == vocab.TestOutcomeFailed && !isScript:
		n.tally.addBroken(name)
		n.files.failed++
	case outcome == vocab.TestOutcomePassed && readable && !isScript:
		n.tally.known = true
		n.files.passed++
	default:
		n.tally.add(Test{Name: name, Outcome: outcome})
	}
}

func (n *nodeReader) finish() {
	n.tally.totals.addAll(counts{passed: -n.files.passed, failed: -n.files.failed})
}

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// relative returns a path that a runner printed as seen from dir, so that it is the same in a copy of the project.
func relative(dir, path string) string {
	if dir != "" && filepath.IsAbs(path) {
		if inside, err := filepath.Rel(disk.Resolve(dir), disk.Resolve(path)); err == nil {
			path = inside
		}
	}
	return strings.TrimPrefix(filepath.ToSlash(path), "./")
}

// A jestReader reads the names in Jest's output. Its totals are read by the table of signs.
type jestReader struct {
	tally *tally
	// file is the test file whose results are being printed, and failed says whether it failed.
	file   string
	failed bool
	// listing is true until the list of its tests, which --verbose prints, has ended.
	listing bool
	open    groups
}

func (j *jestReader) read(line string) {
	indent, text := splitIndent(line)
	mark, rest, _ := strings.Cut(text, " ")
	switch {
	case indent <= 1 && (mark == "PASS" || mark == "FAIL"):
		// A project's name may stand before the file, and a duration after it.
		match := pattern(`^ ?(?:[^\s>]+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$`).FindStringSubmatch(rest)
		*j = jestReader{tally: j.tally}
		if match != nil {
			*j = jestReader{tally: j.tally, file: relative("", match[1]), failed: mark == "FAIL", listing: true}
		}
	case j.file == "":
	case indent == 0:
		j.listing = false
	case indent == 2 && mark == "●":
		j.listing = false
		j.readFailure(rest)
	case j.listing:
		j.readListed(indent, mark, rest)
	}
}

func (j *jestReader) readFailure(title string) {
	switch {
	case !j.failed || title == "Console":
	case title == "Test suite failed to run":
		j.tally.addBroken(j.file)
	default:
		name := strings.ReplaceAll(title, " › ", nameSeparator)
		j.tally.add(Test{Suite: j.file, Name: name, Outcome: vocab.TestOutcomeFailed})
	}
}

func (j *jestReader) readListed(indent int, mark, rest string) {
	var outcome vocab.TestOutcome
	switch mark {
	case "✓", "√":
		outcome = vocab.TestOutcomePassed
	case "✕", "×":
		outcome = vocab.TestOutcomeFailed
	case "○", "✎":
		outcome = vocab.TestOutcomeSkipped
		_, rest, _ = strings.Cut(rest, " ") // "skipped" or "todo"
	default:
		j.open.enter(strings.TrimSpace(mark+" "+rest), indent)
		return
	}
	j.open.leave(indent)
	name := pattern(` \([\d.]+ ?m?s\)$`).ReplaceAllString(rest, "")
	j.tally.add(Test{Suite: j.file, Name: j.open.add(name, outcome), Outcome: outcome})
}
