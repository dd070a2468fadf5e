//go:build linux

package verify_test

import (
	"fmt"
	"slices"
	"testing"

	"golang.org/x/sys/unix"

	"omh/generated/record"
)

// inLargeTree returns two large folders: data/ holds 600 files, and other/ the rest.
func inLargeTree(size int) files {
	many := files{}
	for i := range size {
		if i < 600 {
			many[fmt.Sprintf("data/part%d/%d.txt", i%3, i)] = "1"
		} else {
			many[fmt.Sprintf("other/a%d/b%d/%d.txt", i/2000, i/50, i)] = "1"
		}
	}
	return many
}

// Without data/ the earlier tests would pass, so a copy that lacked it would clear their findings.
func TestALargeTreeIsCopiedAsFarAsTheTestsReadIt(t *testing.T) {
	// Each run notes whether it has the real other/, in a way that the system does not count as reading.
	const test = `import os, unittest
print(not os.path.islink("other/a0"), file=open(os.environ["RUNS"], "a"))
class Data(unittest.TestCase):
    def test_data(self):
        self.assertFalse(%s)
`
	t.Parallel()
	p := newProject(t, inLargeTree(5100), checks("python3", "-m", "unittest"))
	runs := counting(p)
	for _, reading := range []string{
		`any("0.txt" in names for _, _, names in os.walk("data"))`,
		`os.path.exists("data/part0/0.txt")`,
	} {
		p.Write("test_data.py", fmt.Sprintf(test, reading))
		p.commit()
		p.Write("test_data.py", fmt.Sprintf(test, "False"))
		var run record.VerifyRun
		if p.ask(&run, "run", "--base", "HEAD"); run.Status.State != needsReview || !run.Status.Findings[0].Measured {
			t.Errorf("%s: %+v", reading, run.Status)
		}
	}
	if !slices.Contains(runs(), "False") && notesReading(p) {
		t.Errorf("other/ was always copied: %v", runs())
	}
}

// notesReading reports whether the temporary folder is on a file system where omh can tell what a test has read.
func notesReading(p *project) bool {
	var system unix.Statfs_t
	p.Must(unix.Statfs(p.temp, &system))
	return system.Flags&(unix.ST_NOATIME|unix.ST_NODIRATIME) == 0
}

// BenchmarkLargeTree times `omh verify run` and `prove` after a change to one test, among 100,000 files.
func BenchmarkLargeTree(b *testing.B) {
	const test = "package calc\n\nimport \"testing\"\n\n" +
		"func TestHalf(t *testing.T) {\n\tif Half(4) != 2 {\n\t\tt.Fail()\n\t}\n}\n"
	p := newProject(b, inLargeTree(100_000), checks("go", "test", "./calc"), files{
		"go.mod":            "module large\n\ngo 1.21\n",
		"calc/calc.go":      "package calc\n\nfunc Half(n int) int { return n / 2 }\n",
		"calc/calc_test.go": test,
	})
	p.do(replace("calc/calc.go", "n / 2", "(n + 1) / 2"), replace("calc/calc_test.go", "Half(4)", "Half(3)"))
	for _, verb := range []string{"run", "prove"} {
		b.Run(verb, func(b *testing.B) {
			for b.Loop() {
				p.do(appendTo("calc/calc.go", "// edited\n"))
				p.mentions(p.Run("", "verify", verb).Stdout, "verified: ")
			}
		})
	}
}
