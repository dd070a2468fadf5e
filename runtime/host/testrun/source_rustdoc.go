package testrun

import (
	"fmt"
	"slices"
	"strings"
)

// docTestSuffix ends the name of an example in a Rust doc comment, which `cargo test` runs.
const docTestSuffix = " (doc test)"

// A docTest is a fenced block of Rust in a doc comment.
type docTest struct {
	// item is the name of what it documents.
	item string
	// lines are the opening fence and the code, without the comment's marks.
	lines []string
}

func (d docTest) body() string { return strings.Join(strings.Fields(strings.Join(d.lines, " ")), " ") }

func (d docTest) skipMarks() int { return countMatches(`ignore|no_run`, d.lines[0]) }

func rustDocTests(source string) []docTest {
	var tests []docTest
	var block []string
	unnamed := 0 // the first test that still waits for its item
	for line := range strings.Lines(source) {
		line = strings.TrimSpace(line)
		isDoc := strings.HasPrefix(line, "///") || strings.HasPrefix(line, "//!")
		if !isDoc {
			block = nil
			if unnamed < len(tests) && line != "" && !strings.HasPrefix(line, "#") {
				nameDocTests(tests[unnamed:], line)
				unnamed = len(tests)
			}
			continue
		}
		text := strings.TrimPrefix(line[3:], " ")
		isFence := strings.HasPrefix(strings.TrimSpace(text), "```")
		switch {
		case isFence && block != nil:
			if isRustFence(block[0]) {
				tests = append(tests, docTest{item: "module", lines: block})
			}
			if strings.HasPrefix(line, "//!") {
				unnamed = len(tests)
			}
			block = nil
		case isFence || block != nil:
			block = append(block, text)
		}
	}
	return tests
}

func nameDocTests(tests []docTest, itemLine string) {
	match := pattern(`\b(?:fn|struct|enum|trait|type|mod|macro_rules!) +(\w+)`).FindStringSubmatch(itemLine)
	for i := range tests {
		if match != nil {
			tests[i].item = match[1]
		}
	}
}

func isRustFence(fence string) bool {
	return fits(fence, "^\\s*`+[ ,]*((rust|should_panic|no_run|ignore|compile_fail|edition\\d+|E\\d+)[ ,]*)*$", "")
}

// missingDocTests returns Rust code that holds the doc tests of other which own lacks. A doc test is compiled as a
// program of its own, so it means the same on a stand-in for its item.
func missingDocTests(own, other string) string {
	present := map[string]bool{}
	for _, test := range rustDocTests(own) {
		present[test.body()] = true
	}
	var code strings.Builder
	for i, test := range slices.DeleteFunc(rustDocTests(other), func(d docTest) bool { return present[d.body()] }) {
		closingFence := pattern("`+").FindString(test.lines[0])
		comment := strings.Join(test.lines, "\n/// ") + "\n/// " + closingFence
		fmt.Fprintf(&code, "\n#[cfg(doctest)]\nmod doc_test_%d {\n/// %s\nfn %s() {}\n}\n", i, comment, test.item)
	}
	return code.String()
}
