package verdict

import (
	"testing"

	"omh/generated/record"
	"omh/generated/vocab"
)

func TestARunThatFoundNoTestIsToldByItsOutput(t *testing.T) {
	const noGoTests = "?   \tapp/cmd\t[no test files]\n"
	for none, outputs := range map[bool][]string{
		true: {
			noGoTests, "ok  \tapp\t0.002s [no tests to run]\n", "\tapp\t\tcoverage: 0.0% of statements\n", "---\r\nRan 0 tests in 0.000s\r\n\r\nOK\r\n",
			"\x1b[33m3 skipped\x1b[0m in 0.01s\n", "running 0 tests\n\ntest result: ok. 0 passed; 0 failed; 0 ignored\n", "1..0\n# tests 0\n# pass 0\n",
			"  0 passing (1ms)\n", "No tests found, exiting with code 0\n", "[INFO] No tests to run.\n", "> Task :test NO-SOURCE\n", "0 examples, 0 failures\n",
			"No tests were found!!!\n", "make: Nothing to be done for 'test'.\n", "make: `test' is up to date.\n",
		},
		false: {
			"", "all good\n", noGoTests + "ok  \tapp\t(cached)\n", noGoTests + "ok  \tapp\t0.1s\tcoverage: 80.0% of statements\n", noGoTests + "ok  \tapp\t0.1s\tcoverage: [no statements]\n",
			"2 passed, 3 skipped in 0.01s\n",
			`{"Output":"?   \tapp/cmd\t[no test files]\n"}` + "\n" + `{"Output":"--- PASS: TestA (0.00s)\n"}`, "running 1 test\n\nrunning 0 tests\n",
			"[INFO] No tests to run.\n[INFO] Tests run: 4, Failures: 0\n", "> Task :a:test NO-SOURCE\n> Task :b:test\n", "make[1]: Nothing to be done for 'test'.\n",
		},
	} {
		for _, output := range outputs {
			result := record.CommandResult{Outcome: vocab.CommandOutcomePassed, Kind: vocab.CommandKindTest, Whole: true}
			if readOutput(&result, output); result.NoTests != none || result.Whole == none {
				t.Errorf("%q: %+v", output, result)
			}
		}
	}
}
