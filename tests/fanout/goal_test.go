//go:build unix

package fanout_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// request is a title and the steps of the stand-in. It counts its rounds in the file "runs".
func (p *project) request(title string, steps ...string) string {
	return title + "\n\ndo count " + p.file("runs") + "\ndo " + strings.Join(steps, "\ndo ")
}

// goal runs `omh goal <verb>`, and requires an exit code.
func (p *project) goal(code int, args ...string) (outcome record.GoalOutcome) {
	p.T.Helper()
	r := p.Run("", append([]string{"--json", "goal"}, args...)...)
	if r.Code != code || strings.Contains(r.Stderr, "warning:") {
		p.T.Fatalf("goal %s: exit %d, want %d\n%s%s", args[0], r.Code, code, r.Stderr, r.Stdout)
	}
	p.Must(codec.Decode([]byte(r.Stdout), &outcome))
	return outcome
}

// prompted requires some texts in the prompt of a round, named as in "work.2". One that starts with ! must be absent.
func (p *project) prompted(round string, texts ...string) {
	p.T.Helper()
	prompt, err := os.ReadFile(p.file("runs." + round))
	p.Must(err)
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if strings.Contains(string(prompt), text) == absent {
			p.T.Errorf("the prompt of %s is wrong about %q:\n%s", round, text, prompt)
		}
	}
}

func (p *project) ran(want string) {
	p.T.Helper()
	if got := strings.Join(slices.Sorted(slices.Values(p.lines("runs"))), " "); got != want {
		p.T.Errorf("the rounds were %q, want %q", got, want)
	}
}

// accept clears a goal's work, as a person does at their own terminal.
func (p *project) accept(goalID string) {
	p.T.Helper()
	screen, terminal, err := pty.Open()
	p.Must(err)
	defer screen.Close()
	defer terminal.Close()
	cmd := p.Command("verify", "accept", "--goal", goalID)
	cmd.Stdin = terminal
	cmd.Stderr = terminal
	said, err := cmd.Output()
	p.Must(err)
	if !strings.Contains(string(said), "`omh goal land`") {
		p.T.Errorf("the only open goal needs no id to land: %s", said)
	}
}

func (p *project) checkout() string {
	return p.Git("status", "--porcelain=v2", "--branch", "--ignored")
}

const (
	sumCode = "package sum\n\nfunc Sum(a, b int) int { return a + b }\n"
	sumTest = `package sum

import "testing"

func TestSum(t *testing.T) {
	if Sum(2, 3) != 5 {
		t.Fatal("two and three make five")
	}
}

func TestZero(t *testing.T) {
	if Sum(0, 0) != 0 {
		t.Fatal("nothing is not zero")
	}
}
`
)

// newGoProject declares no checks, so omh has to detect them. Beside it lie versions of its files.
func newGoProject(t *testing.T) *project {
	t.Helper()
	p := newProject(t, "go.mod", "module sum\n\ngo 1.22\n", "sum.go", sumCode, "sum_test.go", sumTest)
	p.Write(p.file("wrong"), strings.Replace(sumCode, "a + b", "a * b", 1))
	p.Write(p.file("right"), strings.Replace(sumCode, "a + b", "b + a", 1))
	p.Write(p.file("test"), sumTest)
	p.Write(p.file("skipped"), strings.Replace(sumTest, "\tif Sum(2", "\tt.Skip()\n\tif Sum(2", 1))
	return p
}

func TestAGoalThatFailsThenSkipsThenMendsIsVerifiedAndLands(t *testing.T) {
	t.Parallel()
	p := newGoProject(t)
	before := p.checkout()
	o := p.goal(0, "run", p.request("Swap the operands",
		"in 1 copy sum.go "+p.file("wrong"),
		"in 2 copy sum_test.go "+p.file("skipped"),
		"in 3 copy sum_test.go "+p.file("test"), "in 3 copy sum.go "+p.file("right"), "in 3 tell Swapped them."))
	p.prompted("work.1", "go test ./...", "!The round before")
	p.prompted("work.2", "two and three make five")
	p.prompted("work.3", "TestSum", "Restore each of these tests")
	u := o.Units[0]
	if o.Verdict != vocab.VerifyStateVerified || u.Rounds != 3 || u.LastMessage != "Swapped them." ||
		*o.Cost.InputTokens != 1500 || p.checkout() != before {
		t.Fatalf("%+v", o)
	}

	landed := p.goal(0, "land")
	if got := p.Git("log", "--format=%an: %s", "main"); got != "test: Swap the operands\ntest: start" {
		t.Errorf("the history is %q", got)
	}
	var status record.VerifyStatus
	p.JSON(&status, "verify", "status")
	var report record.GoalReport
	p.JSON(&report, "goal", "status", "--goal", landed.GoalID)
	if status.State != vocab.VerifyStateVerified || report.Goal.Status != vocab.GoalStatusComplete {
		t.Errorf("after landing the verdict is %s and the goal %s", status.State, report.Goal.Status)
	}
	if left := p.Git("branch", "--list", "omh/*") + p.Git("status", "--short"); left != "" ||
		strings.Contains(p.Git("worktree", "list"), "\n") {
		t.Errorf("left behind: %q\n%s", left, p.Git("worktree", "list"))
	}
	if folders, _ := filepath.Glob(p.Home + "/.omh/coding/fanout/*"); len(folders) > 0 {
		t.Errorf("left behind: %q", folders)
	}
}

func TestLandingKeepsAFileThatAPersonPutInTheFanoutsFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "done")...)
	p.goal(0, "run", p.request("Finish", "write done"))
	folders, _ := filepath.Glob(p.Home + "/.omh/coding/fanout/*")
	if len(folders) != 1 {
		t.Fatalf("the fanouts are %q", folders)
	}
	notes := filepath.Join(folders[0], "my-notes.txt")
	p.Must(os.WriteFile(notes, []byte("mine"), 0o600))
	if landed := p.goal(0, "land"); !landed.Landed || !disk.Exists(notes) {
		t.Errorf("the notes are gone, or the work has not landed: %+v", landed)
	}
}

func TestAFindingGoesBackOnceAndThenWaitsForAPerson(t *testing.T) {
	t.Parallel()
	p := newGoProject(t)
	o := p.goal(1, "run", "--rounds", "5", p.request("Multiply", "copy sum.go "+p.file("wrong"),
		"copy sum_test.go "+p.file("skipped"), "write notes.md more", "tell The test is out of date."))
	p.ran("work work")
	if o.Verdict != vocab.VerifyStateNeedsReview || len(o.Findings) == 0 {
		t.Fatalf("%+v", o)
	}
	p.Refuses("verify accept", "goal", "land")
	p.accept(o.GoalID)
	p.Write("other.md", "The branch moves.\n")
	p.Git("add", "-A")
	p.Git("commit", "-qm", "other")
	if landed := p.goal(0, "land"); !landed.Accepted || landed.Verdict == vocab.VerifyStateVerified {
		t.Errorf("%+v", landed)
	}
	p.OK("verify", "status")
}

func TestWorkThatIsNeverMendedIsKeptAndCanBeSteered(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "done")...)
	request := p.request("Try", "write tries once more")
	o := p.goal(1, "run", request)
	if o.Verdict != vocab.VerifyStateFailed || strings.Count(p.Git("show", o.Branch+":tries"), "once") != 3 {
		t.Fatalf("%+v", o)
	}
	p.Refuses("not verified", "goal", "land")
	if again := p.goal(1, "run", request, "--rounds", "1"); again.GoalID != o.GoalID || again.Units[0].Rounds != 4 {
		t.Errorf("the same request did not carry on: %+v", again)
	}
	p.prompted("work.4", "no such file")
	p.Must(os.RemoveAll(o.Units[0].Worktree)) // Its branch has the work.
	p.goal(0, "run", "--note", "do write done yes")
	p.goal(0, "run")
	p.ran("work work work work work")
	o = p.goal(0, "run", "--note", "do write extra yes")
	if got := p.Git("show", o.Branch+":extra", o.Branch+":tries"); strings.Count(got, "once") != 6 {
		t.Errorf("the work of some round is lost:\n%s", got)
	}
}

func TestAGoalUsesTheChecksOfThePartThatItIsRunIn(t *testing.T) {
	t.Parallel()
	check := checksFile("sh", "-c", "test -e done && echo 'package gen' >generated.go")
	p := newProject(t, "api/"+check[0], check[1])
	p.Dir += "/api"
	p.goal(0, "run", p.request("Try", "write api/done"))
	p.goal(0, "land")
	p.ran("work")
}

func TestARoundThatChangesNothingIsTheLast(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "done")...)
	p.goal(1, "run", "--rounds", "9", p.request("Try", "replace README the same"))
	p.ran("work work")
}

func TestAPersonCanMendTheWorktreeThemselves(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "done")...)
	o := p.goal(1, "run", "--rounds", "1", p.request("Try", "write half"))
	p.Write(o.Units[0].Worktree+"/done", "")
	gitDir := p.Git("-C", o.Units[0].Worktree, "rev-parse", "--absolute-git-dir")
	p.Write(gitDir+"/index.lock", "") // as a git that was killed leaves it
	p.goal(0, "run")
	p.ran("work")
}

func TestWorkWithoutChecksNeedsAcceptance(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	o := p.goal(1, "run", p.request("Write a guide", "write guide.md"))
	p.Refuses("verify accept", "goal", "land")
	p.accept(o.GoalID)
	p.goal(0, "land")
	p.ran("work")
}

// plan writes a plan whose steps are a title, a file and the stand-in's steps.
func (p *project) plan(steps ...[]string) string {
	text := "# Stock the shop\n\nPrices are in cents.\n\n## Steps\n\n"
	for i, step := range steps {
		text += "### Step " + string(rune('1'+i)) + ": " + step[0] + "\n\nFiles: " + step[1] + "\n\n"
		text += "do " + strings.Join(step[2:], "\ndo ") + "\n\n"
	}
	p.Write(p.file("plan.md"), text+"## Acceptance criteria\n\n- The shop opens\n\n## Non-goals\n\n- A web site\n\n"+
		"## Notes\n\ndo count "+p.file("runs")+"\n")
	return p.file("plan.md")
}

func TestAPlansStepsRunAsUnitsAndLandAsCommits(t *testing.T) {
	t.Parallel()
	// The check fails until the last step, which is no fault of the first two.
	p := newProject(t, checksFile("check", "has", "c.txt")...)
	p.OK("setup", "--yes", "--memory-mode", "auto-safe")
	p.OK("memory", "capture", "--type", "decision", "The shop keeps its prices in cents")
	o := p.goal(0, "run", "--plan", p.plan(
		[]string{"Add apples", "a.txt", "write a.txt", "write " + p.file("a"), "await " + p.file("b")},
		[]string{"Add bananas", "b.txt", "write b.txt", "write " + p.file("b"), "await " + p.file("a")},
		[]string{"Add a list, after steps 1 and 2", "c.txt", "copy c.txt a.txt"}))
	p.ran("step-1 step-2 step-3")
	p.prompted("step-2.1", "The shop opens", "A web site", "Prices are in cents", "keeps its prices", "!Add apples")
	p.Refuses("is open", "coding", "fanout", "clean", o.GoalID)
	p.Must(os.Rename(p.file("plan.md"), p.Dir+"/plan.md"))
	p.goal(0, "run", "--goal", o.GoalID, "--plan", "plan.md")
	p.goal(0, "land")
	p.OK("verify", "status")
	want := "Add apples\na.txt\nAdd bananas\nb.txt\nAdd a list\nc.txt"
	got := strings.ReplaceAll(p.Git("log", "--reverse", "--name-only", "--format=%s", "main~3..main"), "\n\n", "\n")
	if got != want || o.Title != "Stock the shop" {
		t.Errorf("%q landed as %q", o.Title, got)
	}
}

func TestAnEditedPlanChangesOnlyTheUnitsThatAreNotDone(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	apples := []string{"Add apples", "a.txt", "write a.txt"}
	p.goal(1, "run", "--rounds", "1", "--plan", p.plan(apples,
		[]string{"Add bananas", "b.txt", "write b.txt", "write bad"},
		[]string{"Add mould", "m.txt", "write m.txt", "write bad"}))
	p.plan([]string{"Add cherries", "c.txt", "write c.txt"}, apples, []string{"Add bananas", "b.txt", "git rm -f bad"})
	p.goal(0, "run")
	p.ran("step-1 step-2 step-2 step-3 step-4")
	o := p.goal(0, "land")
	if got := p.Git("ls-files", "*.txt"); got != "a.txt\nb.txt\nc.txt" {
		t.Errorf("landed: %q", got)
	}
	if !strings.Contains(strings.Join(o.Notes, " "), "step-3 is kept") {
		t.Errorf("the dropped step's work is not named: %v", o.Notes)
	}
}

func TestUnitsThatFailTogetherGetAFollowUp(t *testing.T) {
	t.Parallel()
	p := newProject(t,
		checksFile("sh", "-c", "test ! -e a.txt -o ! -e b.txt -o -e glue || { echo no glue; exit 1; }")...)
	p.goal(0, "run", "--plan", p.plan(
		[]string{"Add apples", "a.txt", "as step-1 write a.txt", "as follow-up-1 write glue"},
		[]string{"Add bananas", "b.txt", "as step-2 write b.txt"}))
	p.ran("follow-up-1 step-1 step-2")
	p.prompted("follow-up-1.1", "```\nno glue")
	p.goal(0, "land")
}

func TestGoalRunRefusesBeforeItWritesAnything(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.Refuses("no goal is open", "goal", "run")
	p.Refuses("is empty", "goal", "run", " ")
	p.Refuses("there is no plan", "goal", "run", "--plan", "absent.md")
	p.Refuses("use one of: codex, claude-code", "goal", "run", "--executor", "hermes", "Try")
	p.Refuses("is not set", "goal", "run", "--pass-env", "ABSENT", "Try")
	p.Must(os.Remove(p.Bin + "/codex"))
	p.Refuses("not on PATH", "goal", "run", "--executor", "codex", "Try")
	if disk.Exists(p.Home + "/.omh/goals") {
		t.Error("a goal was made")
	}
	if o := p.goal(1, "run", "Use the key "+secret+"\ndo write out"); o.Units[0].Executor != vocab.ExecutorClaudeCode {
		t.Errorf("the executor is %s", o.Units[0].Executor)
	}
	p.neverStored(secret)
}

// approve answers the code in the refusal of a command, as a person would in their chat.
// The last variable of the environment is the one that marks an agent's terminal.
func (p *project) approve(args ...string) {
	p.T.Helper()
	r := p.Run("", args...)
	code := regexp.MustCompile("/omh approve ([^ `]+)").FindStringSubmatch(r.Stderr)
	if r.Code != 2 || code == nil {
		p.T.Fatalf("%v asked for no approval: %+v", args, r)
	}
	agent := p.Env
	defer func() { p.Env = agent }()
	p.Env = agent[:len(agent)-1]
	if r := p.Run(`{"words": "approve `+code[1]+`"}`, "call", "omh", "--surface=slash"); r.Code != 0 {
		p.T.Fatalf("%+v", r)
	}
}

func TestAnAgentNeedsApprovalToLandAndForRiskyWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "done")...)
	p.Env = append(p.Env, "CLAUDECODE=1")
	request := p.request("Rework a.py b.py c.py d.py e.py f.py g.py h.py i.py", "write done")
	p.approve("goal", "run", request)
	p.ran("")
	p.goal(0, "run", request)
	p.approve("goal", "land")
	if disk.Exists(p.Dir + "/done") {
		t.Fatal("it landed before the approval")
	}
	p.goal(0, "land")
	p.goal(0, "run", p.request("A small change", "write small"))
}

// Each command is killed ever later, until one gets through.
func TestKillingAGoalLosesNothingAndRepeatsNoFinishedUnit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	p := newProject(t, checksFile("check", "has", "README")...)
	step := func(name string) []string { return []string{"Add " + name, name, "replace " + name + " " + name} }
	plan := p.plan(step("a.txt"), step("b.txt"), append([]string{"Add c, after step 1"}, step("c.txt")[1:]...))
	finished := map[string]int{}
	checkFinished := func() {
		var brief record.FanoutBrief
		p.JSON(&brief, "coding", "fanout", "brief")
		for _, line := range brief.Fanouts {
			p.id = line.FanoutID
			for _, u := range p.do(0, "status").Units {
				runs := strings.Count(strings.Join(p.lines("runs"), " "), u.UnitID)
				if was := finished[u.UnitID]; was > 0 && (was != runs || !u.Verified) {
					t.Fatalf("%s was finished, and now has %d runs: %+v", u.UnitID, runs, u)
				}
				if u.Verified {
					finished[u.UnitID] = runs
				}
			}
		}
	}
	for _, args := range [][]string{{"goal", "run", "--plan", plan}, {"goal", "land"}} {
		for window := 30 * time.Millisecond; ; window += window / 8 {
			cmd := p.Command(args...)
			var output strings.Builder
			cmd.Stderr = &output
			p.Must(cmd.Start())
			timer := time.AfterFunc(time.Duration(random.Int64N(int64(window))), func() { _ = cmd.Process.Kill() })
			_ = cmd.Wait()
			timer.Stop()
			checkFinished()
			if state := cmd.ProcessState; state.Exited() {
				if !state.Success() && !strings.Contains(output.String(), "nothing is left to land") {
					t.Fatalf("%v exited with %d:\n%s", args, state.ExitCode(), &output)
				}
				break
			}
		}
	}
	if got := p.Git("log", "--format=%s", "main") + p.Git("status", "--short"); strings.Count(got, "\n") != 3 {
		t.Errorf("the history is %q", got)
	}
}

func TestAGoalsStatusSaysWhyItStopped(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	stands := func(want string) {
		t.Helper()
		var report record.GoalReport
		p.JSON(&report, "goal", "status")
		if got := report.Goals[0].Standing; !strings.HasPrefix(got, want) {
			t.Errorf("it stands at %q, want %q", got, want)
		}
	}
	request := p.request("Change it", "in 1 write bad", "write new", "in 2 git rm -f bad")
	r := p.Run("", "goal", "run", "--rounds", "1", request)
	if !strings.Contains(r.Stderr, "bad is in the way") || strings.Contains(r.Stdout, "without this work") {
		t.Errorf("the person reads\n%s%s", r.Stderr, r.Stdout)
	}
	stands("stopped: `check lacks bad` failed.")
	if text := p.Run("", "goal", "status", "--text").Stdout; !strings.HasSuffix(text, "Next: omh goal run\n") {
		t.Errorf("the status is\n%s", text)
	}
	p.goal(0, "run")
	stands("ready to land")
	p.goal(0, "land")
	stands("landed on main")
}

func TestAnEditInASubmoduleIsNotVerified(t *testing.T) {
	t.Parallel()
	p, library := newProject(t, checksFile("check", "lacks", "bad")...), newProject(t)
	p.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.Dir, "lib")
	p.Git("commit", "-qm", "Add the library")
	o := p.goal(1, "run", "--rounds", "1", p.request("Change it", "write new", "write lib/README more"))
	if o.Units[0].Reason != vocab.UnitReasonOutOfScope || !strings.Contains(o.Notes[0], "lib/README") {
		t.Errorf("%+v", o)
	}
}

func TestAFailureThatTheWorkDidNotCauseIsNamedAsSuch(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "database")...)
	o := p.goal(1, "run", "--rounds", "1", p.request("Change it", "write new"))
	if !strings.Contains(strings.Join(o.Notes, " "), "fail without this work too") {
		t.Errorf("the notes are %q", o.Notes)
	}
}

func TestAnExecutorThatCrashesIsNotQuotedFromAnEarlierRound(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	o := p.goal(1, "run", p.request("Change it", "write bad", "in 1 tell All is well", "in 2 vanish"))
	if u := o.Units[0]; u.Reason != vocab.UnitReasonNoFinalEvent || u.LastMessage != "" {
		t.Errorf("%+v", u)
	}
}

func TestAGoalSaysThatItIsRunningAndOffersNothingOnceGivenUp(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "has", "README")...)
	p.goal(0, "run", p.request("Earlier work", "write one"))
	p.goal(0, "land")
	cmd := p.Command("goal", "run", p.request("Change it", "sleep 1m"))
	var result strings.Builder
	cmd.Stdout = &result
	p.Must(cmd.Start())
	t.Cleanup(func() { crash(cmd) })
	p.awaitLines("runs", 2)
	text := p.Run("", "goal", "status", "--text").Stdout
	if !strings.HasSuffix(text, "Change it  running\n") || strings.Contains(text, "Earlier work") {
		t.Errorf("the status is\n%s", text)
	}
	p.Run("", "goal", "cancel")
	_ = cmd.Wait()
	if text := result.String(); !strings.HasPrefix(text, "Given up: Change it") || strings.Contains(text, "Next:") {
		t.Errorf("the result is\n%s", text)
	}
}

func TestAKilledGoalLeavesNoTemporaryFolder(t *testing.T) {
	t.Parallel()
	p, temp := newProject(t), t.TempDir()
	p.Env = append(p.Env, "TMPDIR="+temp)
	cmd := p.Command("goal", "run", p.request("Change it", "sleep 1m"))
	p.Must(cmd.Start())
	p.awaitLines("runs", 1)
	crash(cmd)
	p.await("an empty temporary folder", func() bool {
		left, err := os.ReadDir(temp)
		return err == nil && len(left) == 0
	})
	if text := p.Run("", "goal", "status", "--text").Stdout; !strings.HasSuffix(text, "Next: omh goal run\n") {
		t.Errorf("the status is\n%s", text)
	}
}
