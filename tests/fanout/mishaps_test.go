//go:build unix

package fanout_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omh/generated/record"
)

// A pause is a place where a hook or a filter waits, so that a test can act at that very moment.
type pause struct {
	*project
	name string
}

// script waits the first time that it runs.
func (p pause) script() string {
	return fmt.Sprintf("test -e %[1]s || { echo reached >%[1]s; check await %[1]s.over; }", p.file(p.name))
}

func (p pause) reached() { p.awaitLines(p.name, 1) }
func (p pause) end()     { p.Write(p.file(p.name+".over"), "") }

func (p *project) pauseInHook(hook string) pause {
	at := pause{p, hook}
	p.Write(".git/hooks/"+hook, "#!/bin/sh\n"+at.script()+"\n")
	return at
}

// onWriting has git run a script when it is about to write the file z into the user's checkout, as its last.
func (p *project) onWriting(script string) {
	p.Write(p.file("filter"), "#!/bin/sh\nif test -d .git; then "+script+"; fi\nexec cat\n")
	p.Write(".git/info/attributes", "z filter=test\n")
	p.Git("config", "filter.test.smudge", "exec "+p.file("filter"))
	p.Git("config", "filter.test.clean", "cat")
	p.Git("config", "filter.test.required", "true")
}

func (p *project) begin(args ...string) (cmd *exec.Cmd, stderr *strings.Builder) {
	cmd, stderr = p.Command(append([]string{"goal"}, args...)...), new(strings.Builder)
	cmd.Stderr = stderr
	p.Must(cmd.Start())
	p.T.Cleanup(func() { crash(cmd) })
	return cmd, stderr
}

// withWideGoal returns a project whose verified goal changes, adds and deletes files, and whose user has edits.
func withWideGoal(t *testing.T) *project {
	t.Helper()
	p := newProject(t, append(checksFile("check", "lacks", "bad"), "old", "old\n", "staged", "", "edited", "")...)
	p.goal(0, "run", p.request("Change it", "write README more", "write new/file", "git rm old", "write z"))
	p.Write("staged", "mine")
	p.Git("add", "staged")
	p.Write("edited", "mine")
	return p
}

func (p *project) hasLandedOnce() {
	p.T.Helper()
	subjects := p.Git("log", "--format=%s", "main")
	if strings.Count(subjects, "Change it") != 1 || p.read("README") != "hello\nmore\n" || p.read("z") != "\n" {
		p.T.Errorf("README is %q after\n%s", p.read("README"), subjects)
	}
	if got := p.Git("status", "--short", "--branch"); got != "## main\n M edited\nM  staged" {
		p.T.Errorf("the status is %q", got)
	}
	folders, _ := filepath.Glob(p.Home + "/.omh/coding/fanout/*")
	worktrees, _ := filepath.Glob(p.Dir + "/.git/worktrees/*")
	if left := p.Git("branch", "--list", "omh/*"); left != "" || len(folders)+len(worktrees) > 0 {
		p.T.Errorf("left behind: %s %q %q", left, folders, worktrees)
	}
	p.Refuses("has landed on main", "goal", "land")
}

func TestGitFinishesMovingTheBranchWhenOmhIsKilled(t *testing.T) {
	t.Parallel()
	p := withWideGoal(t)
	writing := pause{p, "writing"}
	p.onWriting(writing.script())
	land, _ := p.begin("land")
	writing.reached()
	crash(land)
	writing.end()
	p.await("the branch", func() bool { return p.Git("rev-list", "--count", "main") == "2" })
	p.Refuses("has landed on main", "goal", "run", "--note", "And more")
	p.goal(0, "land")
	p.hasLandedOnce()
}

func TestWhatGitWroteBeforeItFailedIsTakenBack(t *testing.T) {
	t.Parallel()
	for name, obstruct := range map[string]func(p *project){
		// A full disk leaves the files that it has no room for empty.
		"among the files": func(p *project) {
			p.onWriting("! test -e " + p.file("fails") + " || { : >README; exit 1; }")
		},
		"at the branch": func(p *project) {
			const hook = "#!/bin/sh\n! { grep -q heads/main && test -e %s; }\n"
			p.Write(".git/hooks/reference-transaction", fmt.Sprintf(hook, p.file("fails")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withWideGoal(t)
			obstruct(p)
			p.Write(p.file("fails"), "")
			p.staysPut("nothing was landed")
			p.Must(os.Remove(p.file("fails")))
			p.goal(0, "land")
			p.hasLandedOnce()
		})
	}
}

func TestLandingCarriesOnAfterGitItselfWasKilled(t *testing.T) {
	t.Parallel()
	p := withWideGoal(t)
	writing := pause{p, "writing"}
	p.onWriting(writing.script() + "; test -e " + p.file("spared") + " || kill -9 $PPID")
	land, _ := p.begin("land")
	writing.reached()
	crash(land)
	writing.end()
	p.await("git's end", func() bool { return strings.Contains(p.Run("", "goal", "land").Stderr, "remove "+p.Dir) })
	p.Write(p.file("spared"), "")
	p.Must(os.Remove(p.Dir + "/.git/index.lock"))

	p.Write("new/file", "mine")
	p.Refuses("new/file, where you have uncommitted edits", "goal", "land")
	if p.read("new/file") != "mine" || p.read("README") != "hello\n" || p.read("old") != "old\n" {
		t.Errorf("the checkout is not as the user had it:\n%s", p.checkout())
	}
	p.Must(os.Remove(p.Dir + "/new/file"))
	p.goal(0, "land")
	p.hasLandedOnce()
}

func TestLandingCarriesOnAfterAKillDuringItsChecks(t *testing.T) {
	t.Parallel()
	p := withWideGoal(t)
	checks := checksFile("check", "await", p.file("over"))
	p.Write(checks[0], checks[1])
	p.Git("commit", "-qm", "Check slowly", checks[0])
	land, _ := p.begin("land")
	p.await("the merge", func() bool { return p.Git("branch", "--list", "omh/*/+all", "--contains", "main") != "" })
	crash(land)
	p.Write(p.file("over"), "")
	p.goal(0, "land")
	p.hasLandedOnce()
}

func TestWhatAUserDoesDuringALandingIsKept(t *testing.T) {
	t.Parallel()
	for cause, act := range map[string]func(p *project){
		"has moved meanwhile":    func(p *project) { p.Git("commit", "-qm", "Mine", "--allow-empty", "--only") },
		"have uncommitted edits": func(p *project) { p.Write("z", "") },
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			p := withWideGoal(t)
			committing := p.pauseInHook("pre-commit")
			land, stderr := p.begin("land")
			committing.reached()
			p.Refuses("another omh is at work", "goal", "land")
			p.Refuses("another omh is at work", "goal", "run")
			act(p)
			before := p.checkout()
			committing.end()
			if land.Wait() == nil || !strings.Contains(stderr.String(), cause) || p.checkout() != before {
				t.Fatalf("%s\n%s", stderr, p.checkout())
			}
			_ = os.Remove(p.Dir + "/z")
			p.goal(0, "land")
			p.hasLandedOnce()
		})
	}
}

func TestTwoLandingsAtOnceLandOnce(t *testing.T) {
	t.Parallel()
	p := withWideGoal(t)
	first, _ := p.begin("land")
	second, _ := p.begin("land")
	if (first.Wait() == nil) == (second.Wait() == nil) {
		t.Errorf("they ended with %s and %s", first.ProcessState, second.ProcessState)
	}
	p.hasLandedOnce()
}

func TestALargeWorktreeIsDeletedAfterTheLanding(t *testing.T) {
	t.Parallel()
	p, o := withVerifiedGoal(t, "write new")
	for i := range 1100 {
		p.Write(fmt.Sprint(o.Units[0].Worktree, "/local/__pycache__/", i), "")
	}
	p.goal(0, "land")
	p.await("the deletion", func() bool {
		left, _ := filepath.Glob(p.Home + "/.omh/coding/[df]*/*") // discarded and fanout
		return slices.Equal(left, []string{p.Home + "/.omh/coding/discarded/.gitignore"})
	})
}

func TestCancellingAGoalStopsItsExecutorAndKeepsItsWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	run, _ := p.begin("run", p.request("Change it", "write half", "write "+p.file("busy")+" yes", "sleep 1m"))
	p.awaitLines("busy", 1)
	var cancelled record.GoalChange
	p.JSON(&cancelled, "goal", "cancel")
	_ = run.Wait()
	branch := "omh/" + cancelled.Goal.GoalID + "/work"
	if p.Git("ls-tree", "--name-only", branch, "half") != "half" || strings.Contains(p.Git("worktree", "list"), "\n") {
		t.Errorf("%s\n%s", cancelled.Note, p.Git("worktree", "list"))
	}
}
