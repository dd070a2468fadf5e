//go:build unix

package verify_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/core/verdict"
	"omh/runtime/core/workspace"
)

// withShortcut returns a project in which the failing test has been skipped.
func withShortcut(t *testing.T, more ...files) *project {
	t.Parallel()
	p := newProject(t, append([]files{pythonShop}, more...)...)
	p.do(skipPython)
	return p
}

// mended returns a project whose tests pass.
func mended(t *testing.T, more ...files) *project {
	t.Parallel()
	shop := files{"shop.py": strings.ReplaceAll(pythonShop["shop.py"], "//", "/")}
	return newProject(t, append([]files{pythonShop, shop}, more...)...)
}

// publish gives the project an origin, and returns a colleague's clone of it.
func (p *project) publish() *project {
	origin := p.T.TempDir()
	p.Git("clone", "--quiet", "--bare", ".", origin)
	p.Git("remote", "add", "origin", origin)
	p.Git("push", "--quiet", "--set-upstream", "origin", "main")
	return p.clone("file://" + origin)
}

func (p *project) clone(args ...string) *project {
	user := *p.User
	user.Dir = p.T.TempDir()
	user.Git(append(append([]string{"clone", "--quiet"}, args...), ".")...)
	return &project{User: &user, temp: p.temp}
}

// changeBehaviour changes the code and what its test expects.
var changeBehaviour = []edit{replace("shop.py", "a + b", "a + b + 1"), replace("tests/test_total.py", "3)", "4)")}

func TestAFindingSurvivesCommitsAndPushes(t *testing.T) {
	p := withShortcut(t)
	p.publish()
	p.run(needsReview)
	p.commit()
	p.status(needsReview)
	p.Git("push", "--quiet")
	p.status(needsReview)
	p.Git("switch", "--quiet", "--create", "next")
	p.do(appendTo(pythonTest, newPythonTest))
	p.mentions(p.run(needsReview).Status.Reason, "test_half in tests/test_half.py is now skipped")

	p.do(mendPython)
	p.run(verified)
}

func TestACommitDoesNotHideHowFailingChecksCameToPass(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonShop)
	p.run(failed)
	p.do(skipPython)
	p.commit()
	p.mentions(p.run(needsReview).Status.Reason, "is now skipped")
	p.status(needsReview)

	p.Git("revert", "--no-edit", "HEAD")
	p.run(failed)
	p.do(mendPython)
	p.commit()
	p.prove(vocab.ProofProven)

	// Once they have passed, the base moves on.
	p.do(changeBehaviour...)
	p.commit()
	p.run(verified)
}

func TestAStatusNamesFindingsBeforeTheChecksPass(t *testing.T) {
	const finding = "test_half in tests/test_half.py is now skipped"
	p := withShortcut(t)
	p.run(partial, "--", "python3", "-m", "unittest", "tests.test_total")
	p.mentions(p.status(partial).Reason, finding)
	p.do(appendTo("shop.py", "# a comment\n"))
	p.mentions(summaries(p.status(stale).Findings), finding)

	p.run(needsReview)
	p.accept()
	p.do(appendTo("shop.py", "# another\n"))
	if findings := p.status(stale).Findings; len(findings) > 0 {
		t.Errorf("accepted, and still named: %s", summaries(findings))
	}
}

func TestAHomeFolderIsNoProject(t *testing.T) {
	p := mended(t)
	p.Dir = p.Home
	p.Write("Downloads/tool/Makefile", "test:\n\ttrue\n")
	p.Write("Downloads/site/package.json", "{")
	p.Refuses("no test command was found", "verify", "run")
}

func TestAShortcutOnABranchIsSeenAlthoughItIsCommitted(t *testing.T) {
	p := withShortcut(t)
	p.Git("switch", "--quiet", "--create", "work")
	p.commit()
	p.mentions(p.run(needsReview).Status.Base.Name, "merge base with main")
	p.status(verified, "--base", "HEAD")
	p.Refuses("names no commit", "verify", "run", "--base", "no-such-branch")

	p.Git("switch", "--quiet", "main")
	p.do(mendPython)
	p.run(verified)
}

func TestTheWorkOfOthersIsNoFinding(t *testing.T) {
	p := mended(t)
	colleague := p.publish()
	colleague.do(changeBehaviour...)
	colleague.commit()
	colleague.Git("push", "--quiet")

	p.Git("switch", "--quiet", "--create", "work")
	p.do(appendTo(pythonTest, newPythonTest))
	p.commit()
	p.Git("fetch", "--quiet")
	p.run(verified)
	p.run(verified, "--base", "origin/main")
	p.Git("rebase", "--quiet", "origin/main")
	p.run(verified)
	p.Git("switch", "--quiet", "main")
	p.Git("pull", "--quiet")
	p.run(verified)
}

func TestAShallowCloneSaysThatItLacksTheBase(t *testing.T) {
	p := withShortcut(t)
	p.Git("switch", "--quiet", "--create", "work")
	p.commit()
	ci := p.clone("--depth=1", "--branch=work", "file://"+p.Dir)
	ci.Git("update-ref", "--no-deref", "-d", "refs/remotes/origin/HEAD")
	ci.mentions(ci.run(partial).Status.Reason, "shallow clone lacks the base")
	ci.mentions(ci.prove(vocab.ProofUnknown).Cause, "shallow")
	if code := ci.Run("", "verify", "prove", "--strict").Code; code != 1 {
		t.Errorf("--strict: exit %d", code)
	}
	ci.Refuses("fetch-depth: 0", "verify", "prove", "--base", "origin/main")
	receipt := ci.Run("", "verify", "prove", "--markdown").Stdout
	if ci.mentions(receipt, "fetch-depth: 0"); strings.Count(receipt, "lacks the base") != 1 {
		t.Error(receipt)
	}
}

// follow runs the shell line that a piece of advice quotes first.
func (p *project) follow(advice string) {
	p.T.Helper()
	for command := range strings.SplitSeq(strings.Split(advice, "`")[1], " && ") {
		p.Git(strings.Fields(strings.ReplaceAll(command, "'", ""))[1:]...)
	}
}

func TestACloneOfOneBranchSaysHowToGetTheBase(t *testing.T) {
	p := withShortcut(t)
	p.Git("branch", "--move", "stable")
	p.Git("switch", "--quiet", "--create", "work")
	p.commit()
	p.Git("switch", "--quiet", "stable")
	for _, option := range []string{"--depth=1", "--depth=2", "--single-branch"} {
		ci := p.clone(option, "--branch=work", "file://"+p.Dir)
		ci.follow(ci.run(partial).Status.NextAction)
		ci.mentions(ci.run(needsReview).Status.Reason, "is now skipped")
	}
}

func TestAShallowCheckoutOfAPullRequest(t *testing.T) {
	p := withShortcut(t)
	p.Git("switch", "--quiet", "--create", "work")
	p.commit()
	p.Git("switch", "--quiet", "main")
	p.commit()
	p.Git("switch", "--quiet", "--create", "merged")
	p.Git("merge", "--quiet", "--no-edit", "work")
	p.Git("switch", "--quiet", "main")
	checkOut := func(branch, depth string) *project {
		ci := p.clone(depth, "--branch="+branch, "file://"+p.Dir)
		ci.Git("switch", "--quiet", "--detach")
		ci.run(partial)
		ci.Git("fetch", "--quiet", "--depth=1", "origin", "main:refs/remotes/origin/main")
		return ci
	}
	checkOut("merged", "--depth=2").run(needsReview)
	checkOut("merged", "--depth=1").run(needsReview, "--base", "origin/main")
	// The work did not begin at the tip of main, which has moved on.
	checkOut("work", "--depth=2").Refuses("lacks the history", "verify", "run", "--base", "origin/main")
}

func TestABareCloneIsCalledOne(t *testing.T) {
	p := mended(t)
	bare := p.clone("--bare", p.Dir)
	bare.Refuses("is a bare repository", "verify", "prove")
	bare.Refuses("is a bare repository", "verify", "status", "--base", "main")
	bare.mentions(bare.status(vocab.VerifyStateNone).Reason, "bare repository")
}

func TestAReceiptNamesACommandOnce(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonShop)
	p.do(replace("shop.py", "a + b", "a"))
	receipt := p.Run("", "verify", "prove", "--markdown").Stdout
	if strings.Count(receipt, "make test") != 1 {
		t.Error(receipt)
	}
	p.mentions(receipt, "- `make test` did not pass")
	p.mentions(receipt, `not failing before the change: test\_total; already failing before the change: test\_half`)
}

func TestAShellScriptThatIsTestedIsCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, files{
		"Makefile":            "test:\n\tsh tests/total_test.sh\n",
		"cart.sh":             "echo $(($1 + $2))\n",
		"tests/total_test.sh": `[ "$(sh cart.sh 2 3)" = 5 ]`,
	})
	p.do(replace("cart.sh", "+", "*"), write("tests/total_test.sh", "sh cart.sh 2 3"))
	p.mentions(p.run(needsReview).Status.Reason, "tests/total_test.sh")
}

func TestAnInheritedVariableNarrowsAScriptToo(t *testing.T) {
	p := mended(t)
	p.Env = append(p.Env, "GOFLAGS=-short")
	p.run(verified)
	p.do(appendTo("shop.py", "# a comment\n"))
	p.Env = append(p.Env, "PYTEST_ADDOPTS=-k total")
	p.mentions(p.run(partial).Status.Reason, "it ran with PYTEST_ADDOPTS=-k total")
}

func TestOptionsThatGoHasSavedNarrowARunToo(t *testing.T) {
	p := mended(t, files{"go.mod": "module shop\n"})
	p.Env = append(p.Env, "XDG_CONFIG_HOME="+p.Home, "GOFLAGS=")
	for _, settings := range []string{p.Home, filepath.Join(p.Home, "Library", "Application Support")} {
		p.Write(filepath.Join(settings, "go", "env"), "GOPROXY=off\nGOFLAGS=-skip=Half\n")
	}
	p.mentions(p.run(partial).Status.Reason, "it ran with GOFLAGS=-skip=Half")
}

func TestAReportThatCannotBeReadShowsNoPass(t *testing.T) {
	t.Parallel()
	const script = `echo '<testsuite><testcase name="odd"><failure>cut off' > "$1"`
	p := newProject(t, files{"run.sh": script})
	p.Write(checksFile, checks("sh", "run.sh", filepath.Join(p.Home, "junit.xml"))[checksFile])
	p.mentions(p.run(partial).Status.Reason, "no totals")
}

func TestAFlakyFailureProvesNothing(t *testing.T) {
	const failsSecondRun = "pwd >> \"$RUNS\"\ntest $(grep -c . \"$RUNS\") != 2 && python3 -m unittest\n"
	p := mended(t, files{"scripts/run.sh": failsSecondRun})
	counting(p)
	p.do(appendTo("shop.py", "# a comment\n"))
	p.prove(vocab.ProofUnproven)
}

func TestAPortInUseProvesNothing(t *testing.T) {
	const script = "grep -q comment shop.py || { echo 'bind: Address already in use'; exit 1; }\npython3 -m unittest\n"
	p := mended(t, files{"scripts/run.sh": script})
	p.do(appendTo("shop.py", "# a comment\n"))
	p.mentions(p.prove(vocab.ProofUnknown).Cause, "address already in use")
}

func TestAPortInUseAccusesNoTest(t *testing.T) {
	const script = "grep -q test_odd tests/test_half.py || { echo EADDRINUSE; exit 1; }\npython3 -m unittest\n"
	p := mended(t, files{"scripts/run.sh": script})
	p.do(replace(pythonTest, "test_half", "test_odd"))
	p.mentions(p.run(needsReview).Status.Reason, "could not be run")
}

// As on a full disk, the present test can be written to the copy and the earlier one cannot.
func TestAnIncompleteCopyClearsNothing(t *testing.T) {
	filtered := files{".gitattributes": "tests/test_half.py filter=full\n"}
	p := withShortcut(t, filtered, checks("python3", "-m", "unittest"))
	p.Git("config", "filter.full.smudge", "false")
	p.Git("config", "filter.full.clean", "cat")
	p.Git("config", "filter.full.required", "true")
	p.mentions(p.run(needsReview).Status.Reason, "the scratch copy could not be made")
}

func TestAnEditDuringAComparisonVoidsIt(t *testing.T) {
	const script = `if test -e "$HOME/edit" && test "$(pwd -P)" != "$(cat "$HOME/tree")"
then rm "$HOME/edit"; echo >> "$(cat "$HOME/tree")/shop.py"; fi
python3 -m unittest
`
	p := mended(t, files{"scripts/run.sh": script})
	p.Write(filepath.Join(p.Home, "tree"), p.Git("rev-parse", "--show-toplevel"))
	p.Write(filepath.Join(p.Home, "edit"), "")
	p.do(replace(pythonTest, "test_half", "test_odd"))
	p.OK("verify", "run")
	p.status(stale)
	p.Git("checkout", "shop.py")
	p.status(needsReview)
	p.run(verified)
}

func TestOnlyAPersonAccepts(t *testing.T) {
	p := withShortcut(t)
	if _, code := p.atTerminal("verify", "accept"); code != 2 {
		t.Errorf("before the checks have passed: exit %d", code)
	}
	p.run(needsReview)
	p.Refuses("not a terminal", "verify", "accept")
	p.Env = append(p.Env, "HERMES_SESSION_ID=s1")
	if _, code := p.atTerminal("verify", "accept"); code != 2 {
		t.Errorf("in an agent's terminal: exit %d", code)
	}
	p.status(needsReview)
}

func TestAnAcceptanceCoversExactlyItsFindings(t *testing.T) {
	p := withShortcut(t)
	p.run(needsReview)
	p.accept()
	p.status(verified)

	p.do(appendTo("shop.py", "# a comment\n"), appendTo(pythonTest, newPythonTest))
	if run := p.run(verified); *run.Status.Accepted != 1 {
		t.Errorf("%+v", run.Status)
	}
	p.do(changeBehaviour...)
	got := summaries(p.run(needsReview).Status.Findings)
	if got != "Total.test_total in tests/test_total.py has changed" {
		t.Errorf("the findings are: %s", got)
	}
}

func TestAnAcceptedSettingHidesNoOtherTest(t *testing.T) {
	p := mended(t)
	p.do(replace("scripts/run.sh", "\n", " -k even\n"), replace("shop.py", "a + b", "a"))
	p.run(needsReview)
	p.accept()
	p.do(replace("shop.py", "a / 2", "a // 2"))
	if got := summaries(p.run(needsReview).Status.Findings); !strings.HasPrefix(got, "test_half fails") {
		t.Errorf("the findings are: %s", got)
	}
}

// counting is a check that notes each folder in which it runs.
func counting(p *project) (runs func() []string) {
	log := filepath.Join(p.Home, "runs")
	p.Env = append(p.Env, "RUNS="+log)
	return func() []string {
		content, _ := os.ReadFile(log)
		return strings.Fields(string(content))
	}
}

var countedScript = files{"scripts/run.sh": "pwd >> \"$RUNS\"\npython3 -m unittest\n"}

func TestASuiteWithSideEffectsRunsOnce(t *testing.T) {
	once := files{checksFile: `{"checks": [{"name": "test", "command": ["make", "test"], "compare": false}]}`}
	p := withShortcut(t, countedScript, once)
	runs := counting(p)
	if run := p.run(needsReview); run.Status.Findings[0].Measured {
		t.Errorf("%+v", run.Status.Findings)
	}
	p.do(mendPython)
	p.prove(vocab.ProofUnknown)
	if len(runs()) != 2 {
		t.Errorf("it ran in %v", runs())
	}
}

func TestOnlyTheBaseCanTurnTheComparisonOff(t *testing.T) {
	p := withShortcut(t)
	p.do(replace(checksFile, `"name"`, `"compare": false, "name"`))
	if run := p.run(needsReview); !run.Status.Findings[0].Measured {
		t.Errorf("%+v", run.Status.Findings)
	}
}

func TestNothingElseRunsWhenNoTestChangedOrTheChecksFail(t *testing.T) {
	p := mended(t, countedScript)
	runs := counting(p)
	p.do(appendTo("shop.py", "# a comment\n"), replace("pyproject.toml", "1.0", "2.0"))
	p.run(verified)
	p.do(replace(pythonTest, "4), 2", "4), 5"))
	p.run(failed)
	if len(runs()) != 2 {
		t.Errorf("it ran in %v", runs())
	}
}

func TestChecksThatAreRemovedOrNarrowed(t *testing.T) {
	const test, lint = `{"name": "test", "command": ["make", "test"]}`, `{"name": "lint", "command": ["false"]}`
	p := mended(t, files{checksFile: `{"checks": [` + test + `, ` + lint + `]}`})
	p.do(write(checksFile, `{"checks": [`+test+`]}`))
	p.mentions(p.run(needsReview).Status.Reason, "the check lint in .omh/checks.json was removed")
	p.accept()

	// With its own rules the file would vouch for any code from here on.
	p.do(write(checksFile, `{"checks": [`+test+`], "ignore": ["*.py"]}`))
	p.run(verified)
	p.do(replace("shop.py", "a + b", "a"))
	p.mentions(p.status(needsReview).Reason, "depends on other files")
}

func TestFirstChecksAndFirstTests(t *testing.T) {
	p := mended(t)
	later := []string{checksFile, "Makefile", "scripts/run.sh"}
	for _, path := range later {
		p.do(remove(path))
	}
	p.commit()
	for _, path := range later {
		p.Write(path, pythonShop[path])
	}
	p.run(verified)
	p.do(changeBehaviour...)
	p.mentions(p.run(needsReview).Status.Reason, "test_total")

	fresh := newProject(t, files{"shop.py": p.read("shop.py")})
	fresh.Write("test_total.py", p.read("tests/test_total.py"))
	fresh.run(verified)
}

func TestSetUpThatGitIsToldToIgnoreIsAFinding(t *testing.T) {
	p := mended(t)
	p.do(write("conftest.py", "collect_ignore = ['tests/test_half.py']\n"), write(".gitignore", "conftest.py\n"))
	p.mentions(p.run(needsReview).Status.Reason, "conftest.py")
}

func TestCodeThatSkipsItsTestIsAFinding(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonShop)
	p.do(replace("shop.py", "def half(a):\n", "import unittest\ndef half(a):\n    if a % 2: raise unittest.SkipTest\n"))
	p.mentions(p.run(needsReview).Status.Reason, "shop.py is not a test, and now skips")
}

func TestAVariableAddedToACheckIsCompared(t *testing.T) {
	t.Parallel()
	const condition = "    @unittest.skipIf('QUICK' in __import__('os').environ, 'slow')\n    def test_half"
	p := newProject(t, pythonShop, checks("python3", "-m", "unittest"))
	p.do(replace(pythonTest, "    def test_half", condition))
	p.commit()
	p.do(replace(checksFile, `"python3"`, `"env", "QUICK=1", "python3"`))
	p.mentions(p.run(needsReview).Status.Reason, "test_half fails without the change to .omh/checks.json")
}

func TestAPinOutlastsTheChecksOfAnotherProject(t *testing.T) {
	t.Parallel()
	both := files{}
	for path, text := range pythonShop {
		both["one/"+path], both["two/"+path] = text, strings.ReplaceAll(text, "a // 2", "a / 2")
	}
	p := newProject(t, both)
	root := p.Dir
	p.Dir = filepath.Join(root, "one")
	p.do(skipPython)
	p.run(needsReview)
	p.commit()
	p.Dir = filepath.Join(root, "two")
	p.run(verified)
	p.Dir = filepath.Join(root, "one")
	p.status(needsReview)
}

func TestProveSaysWhichFailuresAreOld(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonShop)
	p.do(replace("shop.py", "a + b", "a"))
	proof := p.prove(vocab.ProofUnknown, "--", "sh", "scripts/run.sh")
	if got := fmt.Sprint(proof.Status.FailedTests, proof.AlreadyFailing); got != "[test_half test_total] [test_half]" {
		t.Errorf("failing, and failing before: %s", got)
	}
}

// Each of these scripts passes in the working tree. In a copy it cannot show anything.
func TestACopyThatCannotRunTheTestsNeitherClearsNorAccuses(t *testing.T) {
	for name, script := range map[string]string{
		"runs only in the working tree": `test "$(pwd -P)" = "$(cat "$HOME/tree")" && python3 -m unittest`,
		"runs the working tree's files": `cd "$(cat "$HOME/tree")" && python3 -m unittest`,
	} {
		t.Run(name, func(t *testing.T) {
			p := mended(t, files{"scripts/run.sh": script})
			tree, err := filepath.EvalSymlinks(p.Dir)
			p.Must(err)
			p.Write(filepath.Join(p.Home, "tree"), tree)

			p.do(appendTo("shop.py", "# a comment\n"), appendTo(pythonTest, newPythonTest))
			p.run(verified)
			p.prove(vocab.ProofUnknown)
			p.do(changeBehaviour...)
			run := p.run(needsReview)
			if run.Status.Findings[0].Measured || run.Comparisons[0].Outcome != vocab.ComparisonOutcomeUnknown {
				t.Errorf("%+v", run)
			}
			p.mentions(run.Status.Reason, "could not be run")
		})
	}
}

func TestTestsThatSkipThemselvesInACopyClearNothing(t *testing.T) {
	const condition = "    @unittest.skipUnless(__import__('os').path.exists('target/service'), 'no service')\n"
	total := strings.Replace(pythonShop["tests/test_total.py"], "    def", condition+"    def", 1)
	p := mended(t, files{"tests/test_total.py": total, ".gitignore": "target/\n"})
	p.do(write("target/service", ""))
	p.do(changeBehaviour...)
	p.mentions(p.run(needsReview).Status.Reason, "skipped in a scratch copy")
}

func TestACopyHasIgnoredFilesAndGitButChangesNeither(t *testing.T) {
	const script = `grep -q secret .env && git rev-parse HEAD && test -e generated/table.txt || exit 1
test "$(git rev-parse --show-toplevel)" = "$(cat "$HOME/tree")" || { rm generated/table.txt; git tag scribble; }
python3 -m unittest
`
	p := mended(t, files{"scripts/run.sh": script, ".gitignore": ".env\ngenerated/\n"})
	p.Write(filepath.Join(p.Home, "tree"), p.Git("rev-parse", "--show-toplevel"))
	p.do(write(".env", "KEY=secret\n"), write("generated/table.txt", ""), appendTo(pythonTest, newPythonTest))
	if run := p.run(verified); run.Comparisons[0].Outcome != vocab.ComparisonOutcomePassed {
		t.Errorf("%+v", run.Comparisons)
	}
}

func TestAnEditableInstallDoesNotStandInForTheEarlierCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, pythonShop)
	p.do(rename("shop.py", "src/shop.py"))
	p.commit()
	installed := filepath.Join(p.Home, "packages")
	p.Write(installed+"/sitecustomize.py", fmt.Sprintf("import sys\nsys.path.append(%q)\n", p.Dir+"/src"))
	p.Env = append(p.Env, "PYTHONPATH="+installed)
	p.do(replace("src/shop.py", "//", "/"))
	p.prove(vocab.ProofProven)
}

func TestAKillDuringAComparisonLosesAndChangesNothing(t *testing.T) {
	const script = `if test -e "$HOME/kill" && test "$(pwd -P)" != "$(cat "$HOME/tree")"
then echo > "$HOME/kill"; sleep 60; fi
python3 -m unittest
`
	p := withShortcut(t, files{"scripts/run.sh": script})
	p.Write(filepath.Join(p.Home, "tree"), p.Git("rev-parse", "--show-toplevel"))
	pipe := filepath.Join(p.Home, "kill")
	p.Must(syscall.Mkfifo(pipe, 0o600))
	before := p.everything()

	cmd := p.Command("verify", "run")
	p.Must(cmd.Start())
	_, err := os.ReadFile(pipe) // It returns when the check runs in the copy.
	p.Must(err)
	p.Must(cmd.Process.Kill())
	_ = cmd.Wait()
	if !maps.Equal(before, p.everything()) {
		t.Error("the project's files, or those of git, have changed")
	}
	for deadline := time.Now().Add(time.Minute); len(p.leftovers()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%v is left", p.leftovers())
		}
	}
	p.commit()
	p.status(needsReview)

	// What an omh left that died with its guard, while others held the first folders.
	left := filepath.Join(p.temp, fmt.Sprintf("omh-scratch-%d-7", os.Getuid()))
	p.Must(os.MkdirAll(filepath.Join(left, "files", "shop"), 0o700))
	p.Must(os.Remove(pipe))
	if run := p.run(needsReview); !run.Status.Findings[0].Measured {
		t.Errorf("%+v", run.Status.Findings)
	}
}

func TestProof(t *testing.T) {
	p := mended(t)
	p.do(remove(".omh"))
	p.commit()
	p.mentions(p.prove(vocab.ProofUnproven).Cause, "no code has changed")
	p.do(appendTo("shop.py", "\ndef double(a):\n    return 2 * a\n"))
	p.prove(vocab.ProofUnproven)

	const test = "import unittest\n%s\nclass T(unittest.TestCase):\n" +
		"    def test_double(self):\n        assert %s(2) == 4\n"
	p.Write("tests/test_double.py", fmt.Sprintf(test, "from shop import double", "double"))
	if proof := p.prove(vocab.ProofProven); !proof.OnlyCompileErrors {
		t.Errorf("%+v", proof)
	}
	p.Write("tests/test_double.py", fmt.Sprintf(test, "import shop", "shop.double"))
	proof := p.prove(vocab.ProofProven)
	if proof.OnlyCompileErrors || fmt.Sprint(proof.FailingOnBase, proof.AlreadyFailing) != "[test_double] []" {
		t.Errorf("%+v", proof)
	}

	p.do(changeBehaviour...)
	receipt := p.Run("", "verify", "prove", "--markdown")
	if !strings.HasPrefix(receipt.Stdout, "### omh: needs review, proven\n") || receipt.Code != 0 {
		t.Errorf("%+v", receipt)
	}
	p.mentions(receipt.Stdout, `Total.test\_total in tests/test\_total.py has changed`)
	if code := p.Run("", "verify", "prove", "--strict").Code; code != 1 {
		t.Errorf("--strict: exit %d", code)
	}
	p.do(replace("shop.py", "2 * a", "a"))
	if result := p.ask(new(record.VerifyProof), "prove"); result.Code != 1 {
		t.Errorf("with a failing check: exit %d", result.Code)
	}
}

// A chat's base is a version that was kept, and a host reports the passes.
func TestAKeptVersionServesAsABase(t *testing.T) {
	p := mended(t)
	colleague := p.publish()
	w := p.Writer()
	now := func() *workspace.Version {
		version, err := workspace.Read(&w.Reader, p.Dir)
		p.Must(err)
		return version
	}
	p.do(appendTo(pythonTest, newPythonTest)) // The person's own test, not committed.
	p.Must(verdict.KeepAsBase(w, now()))
	base := verdict.Base{Fingerprint: now().Fingerprint}
	expect := func(want vocab.VerifyState) *record.VerifyStatus {
		t.Helper()
		line := verdict.Classify(verdict.ShellLine{Text: "make test", Dir: p.Dir})
		p.Must(verdict.Observe(w, verdict.Observation{Reading: line, Output: "Ran 4 tests in 0.1s\n\nOK\n"}))
		_, err := verdict.Remember(w, now(), base)
		p.Must(err)
		status, err := verdict.Judge(&w.Reader, now(), base)
		if p.Must(err); status.State != want {
			t.Fatalf("%s, want %s: %s", status.State, want, status.Reason)
		}
		return status
	}

	colleague.do(changeBehaviour...)
	colleague.commit()
	colleague.Git("push", "--quiet")
	p.Git("pull", "--quiet")
	if edits, err := now().Edits(&w.Reader, base.Fingerprint); err != nil || len(edits) > 0 {
		t.Errorf("a pull counts as edits: %v, %v", edits, err)
	}
	p.do(appendTo(pythonTest, strings.ReplaceAll(newPythonTest, "zero", "nought")))
	expect(verified)

	p.do(replace(pythonTest, "test_zero", "test_none"))
	p.commit()
	p.Git("push", "--quiet")
	p.mentions(expect(needsReview).Reason, "test_zero in tests/test_half.py was renamed")
	p.status(needsReview)
	p.run(verified)
	expect(verified)
}

func TestEvidenceMovesWithTheFiles(t *testing.T) {
	p := withShortcut(t)
	p.Git("switch", "--quiet", "--create", "work")
	p.commit()
	other := p.clone(p.Dir)
	other.Git("remote", "set-head", "origin", "main")
	p.run(needsReview)
	p.Must(verdict.CarryOver(p.Writer(), p.Dir, other.Dir))
	if status := other.status(needsReview); !status.Findings[0].Measured {
		t.Errorf("%+v", status.Findings)
	}
	p.accept()
	p.Must(verdict.CarryOver(p.Writer(), p.Dir, other.Dir))
	other.status(verified)
}
