package spec

import "strings"

limits: {
	ReportedTests: {doc: "How many tests of one run are kept by name. Those beyond it are only counted.", value: 100_000}
	TestNameBytes: {doc: "How much of a test's name is kept, in bytes.", value: 400}
	OutputLineBytes: {doc: "How much of one line of a runner's output is read, in bytes.", value: 64 * 1024}
	HeldOutputBytes: {doc: "How much output of a Go test is held back in case it passes, in bytes.", value: 256 * 1024}
	ReportPieceBytes: {doc: "The largest tag or text of a JUnit report, and the largest result of one file in Jest's, in bytes.", value: 4 * 1024 * 1024}
	ReportFileBytes: {doc: "The largest report of a test runner that is read, in bytes.", value: 64 * 1024 * 1024}
}

// A line that a test runner prints. Colours are taken out before it is compared.
#OutputSign: {
	format!: enum.TestFormat
	means!:  enum.OutputMeaning
	// Text that the line holds, of three bytes or more. The pattern is compiled only when one of these is seen.
	cues!: [...string]
	// The groups `suite` and `name` name a test. In totals, a group that is named as a count word holds that count;
	// without such groups, each number counts for the word next to it.
	pattern!: string
}

let pytestTest = #"(?P<suite>\S+\.py(::\w+)*)::(?P<name>\w+(\[.*?\])?)"#
let pytestWords = {passed: "PASSED|XPASS", failed: "FAILED|ERROR", skipped: "SKIPPED|XFAIL"}
let pytestCount = #"\d+ (passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)"#
let scriptFile = #"\S+\.[cm]?[jt]sx?"#

let signs = {
	pytest: [
		{
			means: "totals", cues: [" passed", " failed", " skipped", " deselected", " xfailed", " xpassed", " error"]
			pattern: #"^(=+ )?(\#(pytestCount)(, \d+ [a-z ]+)* in [\d.]+ ?s(econds)?( \([\d:]+\))?( =+)?|\d+ passed)$"#
		},
		{
			means: "refused", cues: ["no tests ran", " deselected"]
			pattern: #"^(=+ )?(no tests ran|\d+ deselected)(, \d+ warnings?)? in [\d.]+s"#
		},
		{means: "empty", cues: [" collected"], pattern: #"^(=+ )?(no|[\d/]+) tests? collected.* in [\d.]+s"#},
		for outcome, words in pytestWords for form in [
			#"^(\[gw\d+\] \[ *\d+%\] )?(\#(words)) \#(pytestTest)( - .*)?$"#,
			#"^\#(pytestTest) (\#(words))\b"#,
		] {means: outcome, cues: [".py::"], pattern: form},
		{means: "broken", cues: ["ERROR "], pattern: #"^ERROR (?P<name>[^\s:]+\.py)( - .*)?$"#},
		{means: "broken", cues: ["conftest"], pattern: #"^ImportError while loading conftest '.*?(?P<name>conftest\.py)'"#},
		{
			means: "started", cues: ["session starts", for digit in strings.Split("0123456789", "") {digit + "%]"}]
			pattern: #"^=+ test session starts|^[.sxXFE]+ +\[ *\d+%\]$"#
		},
		{means: "misused", cues: ["ERROR: "], pattern: "^ERROR: (file or directory not found|not found|usage|Wrong expression)"},
	]
	jest: [
		{means: "totals", cues: ["Tests:"], pattern: #"^Tests: +(\d+ \w+, )*\d+ total$"#},
		{means: "misused", cues: ["Unrecognized CLI"], pattern: "^● Unrecognized CLI Parameter"},
	]
	vitest: [
		{means: "totals", cues: [" Tests "], pattern: #"^ +Tests  (no tests|\d+ [a-z ]+( \| \d+ [a-z ]+)* \(\d+\))$"#},
		for outcome, mark in {passed: "✓", failed: "(×|FAIL )", skipped: "[↓□]"} {
			means: outcome, cues: [" > "]
			pattern: #"^ \#(mark) (\|\S+\| )?(?P<suite>\#(scriptFile)) > (?P<name>.*?)( \d+ms)?$"#
		},
		{means: "broken", cues: [" FAIL "], pattern: #"^ FAIL  (\|\S+\| )?(?P<name>\#(scriptFile)) \[ "#},
		{means: "started", cues: [" RUN "], pattern: #"^ RUN  v\d"#},
		{means: "misused", cues: ["CACError"], pattern: "^CACError: Unknown option"},
	]
	node: [
		{means: "started", cues: ["--test-reporter"], pattern: #"^(> )?node .*--test-reporter[= ]dot\b"#},
		{means: "misused", cues: ["Could not find", "bad option"], pattern: #"^Could not find '|^\S*node\S*: bad option"#},
	]
	cargo: [
		{means: "totals", cues: ["test result: "], pattern: #"^test result: (ok|FAILED)\. \d+ passed"#},
		{means: "totals", cues: ["Summary ["], pattern: #"^ +Summary \[.*\] [\d/]+ tests? run: "#}, // nextest
		for outcome, word in {passed: "ok", failed: "FAILED", skipped: "ignored"} {
			means: outcome, cues: [" ... "]
			pattern: #"^test (?P<name>.+?)( \(line \d+\))?( - (should panic|compile|compile fail))? \.\.\. \#(word)\b"#
		},
		{means: "failed", cues: [" --- FAILED"], pattern: #"^(?P<name>\S+) --- FAILED$"#},
		{means: "failed", cues: ["FAIL ["], pattern: #"^ +FAIL \[.*?\] .* (?P<name>\S+)$"#}, // nextest
		{means: "refused", cues: ["no tests to run"], pattern: "^error: no tests to run$"},  // nextest
		{means: "broken", cues: ["could not compile"], pattern: "^error: could not compile `(?P<name>[^`]+)`"},
		{
			means: "misused", cues: ["error: "]
			pattern: "^error: (no such command|no \\w+ target named|unexpected argument|package ID spec|could not find `Cargo)"
		},
	]
	go: [{
		means: "misused", cues: ["stat ", "no Go files", "is not in std", "flag provided", "pattern "]
		pattern: strings.Join([
			#"^stat \S+: (directory not found|no such file)"#, #"^pattern \S+: (lstat|directory prefix)"#,
			"^no Go files in ", #"^package \S+ is not in std"#, "^flag provided but not defined",
		], "|")
	}]
	other: [
		for cue, form in {
			" passing":      #"^ *\d+ passing( \(\w+\))?$"#                                                 // Mocha
			" pending":      #"^  \d+ pending$"#                                                            // Mocha
			" failing":      #"^  \d+ failing$"#                                                            // Mocha
			" example":      #"^\d+ examples?, \d+ failures?"#                                              // RSpec
			" assertions, ": #"^\d+ (runs|tests), \d+ assertions, \d+ failures"#                            // Minitest
			" failure":      #"^(\d+ (doctests?|propert\w+), )*\d+ tests?, \d+ failures?"#                  // ExUnit
			"Tests run: ":   #"^(\[\w+\] )?Tests run: \d+, Failures: \d+(, \w+: \d+)*$"#                    // Maven
			" completed, ":  #"^\d+ tests? completed, \d+ failed"#                                          // Gradle
			"- Failed:":     #"^(Passed|Failed|Skipped)! +- Failed: +\d+, Passed: +\d+, Skipped: +\d+"#     // .NET
			"Assertions: ":  #"^Tests: \d+, Assertions: \d+"#                                               // PHPUnit
			"OK (":          #"^OK \(\d+ tests?, \d+ assertions?\)"#                                        // PHPUnit
			" assertions)":  #"^ *Tests: +\d+ \w+(, \d+ \w+)* \(\d+ assertions\)"#                          // Pest
			" | ":           #"^(ok|FAILED) \| \d+ passed"#                                                 // Deno
			"% tests":       #"^\d+% tests passed(, (?P<failed>\d+) tests? failed)? out of (?P<total>\d+)"# // CTest
		} {means: "totals", cues: [cue], pattern: form},
		{means: "totals", cues: ["# P", "# S", "# F", "# E"], pattern: #"^# (PASS|SKIP|FAIL|ERROR): +\d+$"#}, // Automake
		{means: "totals", cues: [" pass", " fail", " skip"], pattern: #"^ \d+ (pass|fail|skip)$"#},           // Bun
		{means: "failed", cues: ["rspec ./"], pattern: #"^rspec \./(?P<suite>[^\s:\[]+)\S* # (?P<name>.+)"#},
		{means: "failed", cues: ["#test_"], pattern: #"^(?P<suite>[A-Z][\w:]*)#(?P<name>test_.+?)( \[.*\])?:$"#},
		{means: "failed", cues: [" FAILED"], pattern: #"^(?P<suite>\S+) > (?P<name>.+) FAILED$"#},
		{means: "failed", cues: ["***"], pattern: #"^ *[\d/]+ Test +#\d+: (?P<name>\S+) \.* *\*\*\*(Failed|Exc|Timeout)"#},
		{means: "failed", cues: [") test "], pattern: #"^ +\d+\) test (?P<name>.+) \((?P<suite>[A-Z][\w.]*)\)$"#}, // ExUnit
		{means: "failed", cues: [" ... FAILED ("], pattern: #"^(?P<name>\S.*) \.\.\. FAILED \(\w+\)$"#},           // Deno
		{means: "failed", cues: ["(fail) "], pattern: #"^\(fail\) (?P<name>.+?)( \[[\d.]+m?s\])?$"#},              // Bun
		{
			means:   "failed", cues: ["<<< "] // Maven
			pattern: #"^\[ERROR\] (?P<name>\S+) +(-- )?Time elapsed: .*<<< (FAILURE|ERROR)!$"#
		},
		{means: "refused", cues: [" matched 0 tests"], pattern: #"^error: regex ".*" matched 0 tests"#}, // Bun
		{means: "misused", cues: ["Cannot open file"], pattern: #"^Cannot open file ".*"\.$"#},          // PHPUnit
		// Swift prints totals for each suite and again for all, so they only say whether any test ran.
		{means: "empty", cues: ["Executed 0"], pattern: #"^\s*Executed 0 tests"#},
		{means: "passed", cues: ["' passed"], pattern: "^Test Case '(?P<name>.+)' passed"},
		{means: "failed", cues: ["' failed"], pattern: "^Test Case '(?P<name>.+)' failed"},
		{means: "passed", cues: [" passed after"], pattern: #"^\S+ +Test (?P<name>\S+\)|".*") passed after"#},
		{means: "refused", cues: ["exiting with code 1"], pattern: "^No test(s| files) found, exiting with code 1"},
		{
			means: "empty", cues: ["No test", "no tests", "Tests are skipped"]
			pattern: #"^(\[\w+\] )?(No tests? (files |were )?(found|to run|executed|is available|matches)"# +
				"|There are no tests to run|Tests are skipped)"
		},
		{means: "empty", cues: [":test "], pattern: ":test (NO-SOURCE|SKIPPED)$"},
		{means: "passed", cues: [":test"], pattern: #"^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$"#},
		{
			means: "empty", cues: ["make"]
			pattern: #"^g?make(: Nothing to be done for .(tests?|check)'|(\[\d+\])?: .(tests?|check)' is up to date)"#
		},
		{means: "misused", cues: ["No module named"], pattern: #"^\S*python\S*: No module named \w+$"#},
		{means: "misused", cues: ["No rule"], pattern: #"^g?make: \*\*\* No rule to make target .[\w-]+'\.  Stop"#},
		{means: "misused", cues: ["issing script"], pattern: "^npm (ERR!|error) [Mm]issing script"},
		{means: "misused", cues: ["ERR_PNPM_NO_SCRIPT"], pattern: #"^\W*ERR_PNPM_NO_SCRIPT"#},
		{
			means: "misused", cues: ["error: ", "error Command"]
			pattern: #"^error(: Failed to spawn|: [Jj]ustfile does not contain| Command ".*" not found)"#
		},
		{means: "cut", cues: ["OUTPUT TRUNCATED"], pattern: #"^\.\.\. \[OUTPUT TRUNCATED"#},
	]
}

tables: OutputSigns: {
	doc: "The lines of test runners that can be read one by one. Every row that matches counts."
	row: "OutputSign"
	rows: [for name, rows in signs for row in rows {row, format: name}]
}

// A word that stands beside a number in a runner's totals.
#CountWord: {
	word!: string
	// Absent for the number of all tests.
	outcome?: enum.TestOutcome
}

tables: CountWords: {
	doc: "The words that are counted in a line of totals, in small letters."
	row: "CountWord"
	key: "word"
	rows: [
		for name, words in {
			passed:  "pass passed passing xpassed"
			failed:  "fail failed failing failure failures error errors cancelled"
			skipped: "skip skips skipped pending todo ignored xfailed excluded incomplete omissions"
		} for w in strings.Fields(words) {word: w, outcome: name},
		for w in strings.Fields("total test tests doctest doctests example examples run runs") {word: w},
	]
}

wordlists: ReportFiles: {
	doc: "Where runners and build tools leave JUnit XML, from the folder of a check. A * matches within a name."
	words: [
		for below in ["", "*/"] for place in [
			"target/surefire-reports/TEST-*.xml", "target/failsafe-reports/TEST-*.xml", "target/test-reports/*.xml",
			"build/test-results/*/TEST-*.xml",
		] {below + place},
		"junit*.xml", "*.junit.xml", "report.xml", "results.xml", "test-report*.xml", "test-results*.xml", "rspec*.xml",
		"test-results/*.xml", "test-reports/*.xml", "reports/*.xml", "test/reports/*.xml", "TestResults/*.xml",
		"build/junit*.xml", "build/logs/junit*.xml",
	]
}

wordlists: GoOwnOutputOptions: {
	doc: "Options with which `go test` is not asked for JSON: its output has another purpose, or they must come first."
	words: ["json", "C", "c", "n", "h", "help", "list", "bench", "fuzz"]
}

wordlists: Hindrances: {
	doc: "What tests print, in small letters, when the machine and not the code has made them fail."
	words: ["address already in use", "eaddrinuse", "no space left on device", "enospc"]
}
