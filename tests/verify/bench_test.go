//go:build unix

package verify_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// BenchmarkEditToVerdict times `omh verify run` after an edit, beside running the tests alone.
// The suite has twenty Go packages, and a test in each that takes a quarter of a second.
func BenchmarkEditToVerdict(b *testing.B) {
	const test = `package p

import (
	"testing"
	"time"
)

func TestValue(t *testing.T) {
	time.Sleep(250 * time.Millisecond)
	if Value() != 1 {
		t.Fail()
	}
}
`
	suite := files{"go.mod": "module suite\n\ngo 1.21\n"}
	for i := range 20 {
		suite[fmt.Sprintf("p%02d/value.go", i)] = "package p\n\nfunc Value() int { return 1 }\n"
		suite[fmt.Sprintf("p%02d/value_test.go", i)] = test
	}
	whole := []string{"go", "test", "-count=1", "./..."}
	comment := func(path string) edit { return appendTo(path, "// edited\n") }

	b.Run("no test changed", func(b *testing.B) {
		// An instant check, so that what omh adds is not lost in the noise of a suite.
		p := newProject(b, suite, files{"Makefile": "test:\n\t@true\n"}, checks("make", "test"))
		race(b, p, comment("p00/value.go"), []string{"make", "test"})
	})
	b.Run("one test file changed", func(b *testing.B) {
		p := newProject(b, suite, checks(whole...))
		p.do(replace("p00/value_test.go", "!= 1", "!= 1 || Value() < 0"))
		race(b, p, comment("p00/value_test.go"), whole)
	})
	b.Run("needed in a monorepo", func(b *testing.B) {
		var declared []string
		for i := range 20 {
			const check = `{"name": "NAME", "command": ["go", "test", "-count=1", "./NAME"], "paths": ["NAME"]}`
			declared = append(declared, strings.ReplaceAll(check, "NAME", fmt.Sprintf("p%02d", i)))
		}
		p := newProject(b, suite, files{checksFile: `{"checks": [` + strings.Join(declared, ",") + `]}`})
		race(b, p, comment("p00/value.go"), []string{"go", "test", "-count=1", "./p00"}, "--needed")
	})
}

// race makes an edit and runs a command alone, then makes another and runs omh, by turns.
func race(b *testing.B, p *project, change edit, alone []string, options ...string) {
	p.OK("verify", "run")
	timed := func(cmd *exec.Cmd) (time.Duration, string) {
		change(p)
		cmd.Dir, cmd.Env = p.Dir, p.Env
		began := time.Now()
		output, err := cmd.Output()
		took := time.Since(began)
		p.Must(err)
		return took, string(output)
	}
	var ours, theirs time.Duration
	for b.Loop() {
		took, _ := timed(exec.Command(alone[0], alone[1:]...))
		theirs += took
		took, output := timed(p.Command(append([]string{"verify", "run"}, options...)...))
		ours += took
		p.mentions(output, "verified: every declared check passed")
	}
	b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
	b.ReportMetric((ours-theirs).Seconds()*1000/float64(b.N), "added-ms")
	b.ReportMetric(float64(ours)/float64(theirs), "x-tests-alone")
}

// BenchmarkStatus times whole processes beside git status, on 20,000 files.
func BenchmarkStatus(b *testing.B) {
	u, project := inRepository(b)
	for i := range 20_000 {
		name := fmt.Sprintf("pkg/dir%03d/file%05d.go", i/50, i)
		project.Write(name, fmt.Sprint("package p // ", i%100))
		// Git rereads files that are as new as its index.
		project.Must(os.Chtimes(project.Path(name), time.Time{}, time.Now().Add(-time.Hour)))
	}
	project.Commit()
	u.OK("verify", "run", "--", "make", "test")
	for _, state := range []string{"verified", "stale"} {
		b.Run(state, func(b *testing.B) {
			var ours, theirs time.Duration
			for b.Loop() {
				git := exec.Command("git", "status")
				git.Dir = u.Dir
				began := time.Now()
				project.Must(git.Run())
				theirs += time.Since(began)

				began = time.Now()
				out, _ := u.Command("verify", "status").Output()
				ours += time.Since(began)
				if !strings.HasPrefix(string(out), state) {
					b.Fatalf("status: %s", out)
				}
			}
			b.ReportMetric(float64(ours.Nanoseconds())/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(theirs), "x-git-status")
		})
		project.Write("pkg/dir000/file00000.go", "package edited")
	}
}
