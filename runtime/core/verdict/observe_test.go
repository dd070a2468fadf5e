//go:build unix

package verdict

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omh/generated/vocab"
	"omh/runtime/host/git/gittest"
	"omh/runtime/host/shell"
	"omh/runtime/kit/env"
	"omh/runtime/kit/store"
)

func TestWhatAZeroExitShows(t *testing.T) {
	project := gittest.New(t)
	project.Write("my dir/file", "")
	project.Write("sub/"+ChecksFile, `{"checks": [{"name": "own", "command": ["./run", "a b"]}]}`)

	for line, want := range map[string]string{
		"go test ./...":                               ".: go test ./...",
		"CGO_ENABLED=0 go test './...' 2>&1":          ".: CGO_ENABLED=0 go test ./...",
		"cd sub && go test ./...":                     "sub: go test ./...",
		`cd my\ dir; time pytest > out.log`:           "my dir: pytest",
		"cd ~/sub\npytest # all":                      "sub: pytest",
		"(cd sub && pytest) && make lint":             "sub: pytest, .: make lint",
		"source .venv/bin/activate && pytest":         ".: pytest",
		"export PKG=a; make test":                     ".: PKG=a make test",
		"git diff | cat; pytest && echo ok":           ".: pytest",
		"pytest && git status --short":                ".: pytest",
		"pytest $ARGS":                                ".: pytest '$ARGS'",
		`cd sub && ./run "a b"`:                       "sub: ./run 'a b'",
		"pytest && ruff check --fix":                  ".: ruff check --fix",
		"pytest && sed -i s/a/b/ x.py && make lint":   ".: make lint",
		"cat > x.py <<'EOF'\npytest\nEOF\nmake check": ".: make check",
	} {
		cues, _, _ := Cues(project.Dir)
		if !slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(line, cue) }) {
			t.Errorf("%s holds no cue", line)
		}
		var got []string
		for _, in := range Classify(ShellLine{Text: line, Dir: project.Dir, Home: project.Dir}).Passed {
			dir, _ := filepath.Rel(project.Dir, in.Dir)
			got = append(got, dir+": "+in.Line)
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: %q, want %q", line, got, want)
		}
	}

	for _, line := range []string{
		"pytest | tail", "pytest 2>&1 | tee log", "pytest || true", "true || pytest", "pytest &",
		"pytest & wait", "pytest; echo $?", "pytest\ntrue", "! pytest",
		"(pytest; true)", "echo $(pytest)", "echo pytest", "if pytest; then :; fi",
		"for i in 1; do pytest; done", "bash -c 'pytest | tail'",
		"exit 0; pytest", "trap 'exit 0' EXIT; pytest", "pytest() { :; }; pytest", "test -f done && exit 0; pytest",
		"cd $DIR && pytest", "cd missing; pytest", "cd - && pytest", "cd && pytest",
		"false && cd sub; pytest", "pushd sub; pytest", "if true; then cd sub; fi; pytest",
		"pytest && echo x >> a.py", "pytest && git checkout .", "pytest && echo $(touch a.py)",
		`./run "a b"`, "pytest 'unclosed",
		strings.Repeat("(", 10_000), "pytest " + strings.Repeat("a", 1<<20),
	} {
		if got := Classify(ShellLine{Text: line, Dir: project.Dir}).Passed; len(got) > 0 {
			t.Errorf("%.60s: %s counts as passed", line, got[0].Line)
		}
	}

	if got := Classify(ShellLine{Text: "pytest"}).Passed; len(got) > 0 {
		t.Errorf("with no known folder: %+v", got)
	}
	if got := Classify(ShellLine{Text: shell.Join([]string{"cd", project.Dir}) + " && pytest"}).Passed; len(got) != 1 {
		t.Errorf("after a cd to an absolute path: %+v", got)
	}
}

func TestObservedLinesDecideTheStatus(t *testing.T) {
	project := gittest.New(t)
	project.Write("Makefile", "")
	project.Write("api/go.mod", "")
	project.Write("api/tools/go.mod", "")
	w := writerIn(t, project.Dir)

	for _, step := range []struct {
		line    string
		exit    int
		askFrom string
		want    vocab.VerifyState
	}{
		{"make test", 124, "", vocab.VerifyStateNone},
		{"make test", 127, "", vocab.VerifyStateNone},
		{"make test", -1, "", vocab.VerifyStateNone},
		{"make test | tail", 0, "", vocab.VerifyStateNone},
		{"cd api/tools && go test ./...", 0, "api/tools", vocab.VerifyStatePartial},
		{"cd api && go test ./...", 0, "", vocab.VerifyStatePartial},
		{"ls", 0, "api", vocab.VerifyStateVerified},
		{"make test", 0, "", vocab.VerifyStateVerified},
		{"make test", 2, "", vocab.VerifyStateFailed},
		{"make test || true", 0, "", vocab.VerifyStateFailed},
		{"CI=1 make test", 0, "", vocab.VerifyStateVerified},
		{"make lint && make test", 2, "", vocab.VerifyStateFailed},
		{"make test", 0, "", vocab.VerifyStateFailed},
		{"make lint", 0, "", vocab.VerifyStateVerified},
	} {
		observe(w, project, run{line: step.line, exit: step.exit})
		status, err := Status(&w.Reader, step.askFrom)
		project.Must(err)
		if status.State != step.want || status.Basis == vocab.BasisMeasured {
			t.Fatalf("after %+v: %s (%s), %s", step, status.State, status.Basis, status.Reason)
		}
	}
}

// Each case is a project, the lines that end in it one after another, and the state that they leave.
func TestEverydayRuns(t *testing.T) {
	const verified, partial, failed = vocab.VerifyStateVerified, vocab.VerifyStatePartial, vocab.VerifyStateFailed
	const (
		ranNoTest = "Ran 0 tests in 0.000s\n\nOK\n"
		noModule  = "/usr/bin/python3: No module named pytest"
		noTarget  = "make: *** No rule to make target 'check'.  Stop."
		noInput   = "make: *** No rule to make target 'a', needed by 'check'.  Stop."

		deselected = "1 passed, 2 deselected in 0.1s"
	)
	declared := func(words string) []string {
		return []string{ChecksFile, `{"checks": [{"name": "test", "command": [` + words + `]}]}`}
	}
	workspace := []string{"Cargo.toml", "[package]\n[workspace]\nmembers = ['a']\n"}
	for _, c := range []struct {
		files []string
		runs  []run
		want  vocab.VerifyState
	}{
		{[]string{"tests/test_a.py", ""}, []run{{"pytest tests/ -q", 0, ""}}, verified},
		{[]string{"tests/test_a.py", ""}, []run{{"python3 -m unittest discover -s ./tests", 0, ""}}, verified},
		{[]string{"tests/test_a.py", "", "app/test_b.py", ""}, []run{{"pytest tests", 0, ""}}, partial},
		{nil, []run{{"pytest", 0, deselected}}, partial},
		{declared(`"pytest"`), []run{{"pytest", 0, deselected}}, partial},
		{[]string{"pytest.ini", "[pytest]\naddopts = -m 'not slow'"}, []run{{"pytest", 0, deselected}}, verified},
		{[]string{"tests/conftest.py", "hook.pytest_deselected(slow)"}, []run{{"pytest", 0, deselected}}, verified},
		{nil, []run{{"make test", 0, deselected}}, verified},
		{workspace, []run{{"cargo test", 0, ""}}, partial},
		{workspace, []run{{"cargo test --workspace", 0, ""}}, verified},

		{nil, []run{{"go test -race ./...", 1, ""}, {"go test ./...", 0, ""}}, failed},
		{nil, []run{{"go test ./a", 1, ""}, {"go test -race ./...", 0, ""}}, verified},
		{nil, []run{{"mvn verify", 1, ""}, {"mvn test", 0, ""}}, failed},
		{nil, []run{{"make test lint", 2, ""}, {"make test", 0, ""}}, failed},
		{nil, []run{{"python -m unittest a", 1, ""}, {"python -m unittest", 0, ranNoTest}}, failed},

		{nil, []run{{"python3 -m pytest", 1, noModule}, {"make test", 0, ""}}, verified},
		{nil, []run{{"npm run lint", 1, `npm error Missing script: "lint"`}, {"npm test", 0, ""}}, verified},
		{nil, []run{{"make check", 2, noTarget}, {"make test", 0, ""}}, verified},
		{nil, []run{{"make check", 2, noInput}, {"make test", 0, ""}}, failed},

		{declared(`"pytest"`), []run{{"python -m pytest -q", 0, ""}}, verified},
		{declared(`"pytest"`), []run{{"pytest -k a", 0, ""}}, partial},
		{declared(`"pytest"`), []run{{"pytest", 0, "1 failed, 1 passed in 0.1s"}}, failed},
		{declared(`"make", "test"`), []run{{"make test", 0, ""}, {"pytest tset", 2, "usage"}}, verified},
		{declared(`"make", "test"`), []run{{"make test", 0, ""}, {"go test -race ./...", 1, ""}}, failed},
		{declared(`"pytest", "--cov-fail-under=90"`), []run{{"pytest", 0, ""}}, partial},
		{declared(`"go", "test", "-race", "./..."`), []run{{"go test ./...", 0, ""}}, partial},
		{declared(`"make", "test"`), []run{{"make test", 0, "make: 'test' is up to date."}}, partial},
	} {
		project := gittest.New(t)
		for file := range slices.Chunk(c.files, 2) {
			project.Write(file[0], file[1])
		}
		w := writerIn(t, project.Dir)
		for _, r := range c.runs {
			observe(w, project, r)
		}
		if status, err := Status(&w.Reader, ""); err != nil || status.State != c.want {
			t.Errorf("%v: %+v, %v", c, status, err)
		}
	}
}

type run struct {
	line string
	exit int
	// output is that of a runner whose test passes, if it is empty and the exit status is 0.
	output string
}

func observe(w *env.Writer, project gittest.Tree, r run) {
	passes := map[string]string{
		"go test":    "ok  \tapp\t0.1s\n",
		"pytest":     "1 passed in 0.1s\n",
		"unittest":   "Ran 1 test in 0.1s\n\nOK\n",
		"cargo test": "test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.1s\n",
	}
	for runner, output := range passes {
		if r.output == "" && r.exit == 0 && strings.Contains(r.line, runner) {
			r.output = output
		}
	}
	line := ShellLine{Text: r.line, Dir: project.Dir}
	project.Must(Observe(w, Observation{Reading: Classify(line), ExitCode: r.exit, Output: r.output}))
}

func writerIn(t *testing.T, dir string) *env.Writer {
	home := store.Reader{Root: t.TempDir()}
	reader := env.Reader{Context: t.Context(), Now: time.Now(), Home: home, Dir: dir}
	return &env.Writer{Reader: reader, Store: store.Writer{Reader: home}}
}

func TestWhoseEditWasMadeDuringALine(t *testing.T) {
	const minute = time.Minute
	for _, c := range []struct {
		line string
		// The line takes a minute, and the file is written this long before its end.
		ago  time.Duration
		want vocab.VerifyState
	}{
		{"sed -i s/a/b/ app.go && make test", minute, vocab.VerifyStateVerified},
		{"gofmt -w . && make test", minute, vocab.VerifyStateStale},
		{"gofmt -w . && make test", minute / 2, vocab.VerifyStateStale},
		{"sed -i s/a/b/ app.go && make test", minute / 2, vocab.VerifyStateStale},
		{"mv ../old app.go && make test", time.Hour, vocab.VerifyStateVerified},
		{"npm ci && make test", time.Hour, vocab.VerifyStateStale},
	} {
		project := gittest.New(t)
		project.Write("app.go", "package app")
		w := writerIn(t, project.Dir)
		reading := Classify(ShellLine{Text: c.line, Dir: project.Dir})
		before, err := Anticipate(w, reading)
		project.Must(err)
		project.Write("app.go", "package edited")
		project.Must(os.Chtimes(project.Path("app.go"), time.Time{}, w.Now.Add(-c.ago)))
		project.Must(Observe(w, Observation{Reading: reading, Before: before, Duration: minute}))
		if status, err := Status(&w.Reader, ""); err != nil || status.State != c.want {
			t.Errorf("%+v: %+v, %v", c, status, err)
		}
	}
}

func TestATerminalInheritsTheVariablesOfItsHost(t *testing.T) {
	t.Setenv("PYTEST_ADDOPTS", "-k fast")
	dir := t.TempDir()
	for line, isWhole := range map[string]bool{
		"pytest":                         false,
		"PYTEST_ADDOPTS=-q pytest":       true,
		"env -u PYTEST_ADDOPTS pytest":   true,
		"unset PYTEST_ADDOPTS && pytest": true,
		"make test":                      true,
	} {
		if got := Classify(ShellLine{Text: line, Dir: dir}).Passed[0]; got.Unnarrowed != isWhole {
			t.Errorf("%s is read as %s", line, got.Line)
		}
	}
}
