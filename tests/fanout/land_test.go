//go:build unix

package fanout_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omh/generated/record"
	"omh/generated/vocab"
	"omh/runtime/kit/disk"
)

// withVerifiedGoal returns a project whose goal has done some steps. Its check fails on a file named bad.
func withVerifiedGoal(t *testing.T, steps ...string) (*project, record.GoalOutcome) {
	t.Helper()
	p := newProject(t, append(checksFile("check", "lacks", "bad"), ".gitignore", "local/\n")...)
	return p, p.goal(0, "run", p.request("Change it", steps...))
}

func (p *project) commit(name, text string) {
	p.Write(name, text)
	p.Git("add", name)
	p.Git("commit", "-qm", "Write "+name)
}

func (p *project) read(name string) string {
	data, _ := os.ReadFile(p.Dir + "/" + name)
	return string(data)
}

// staysPut requires that landing is refused, and changes nothing.
func (p *project) staysPut(cause string) {
	p.T.Helper()
	before := p.checkout()
	p.Refuses(cause, "goal", "land")
	if p.checkout() != before {
		p.T.Errorf("the checkout changed:\n%s", p.checkout())
	}
}

func TestLandingOnAMovedBranchTakesTheVerdictAgain(t *testing.T) {
	t.Parallel()
	p, _ := withVerifiedGoal(t, "write new", "as follow-up-1 git rm bad")
	p.commit("bad", "")
	if o := p.goal(1, "land"); o.Verdict != vocab.VerifyStateFailed || o.Landed || disk.Exists(p.Dir+"/new") {
		t.Fatalf("%+v", o)
	}
	p.goal(0, "run")
	p.commit("later", "")
	p.goal(0, "land")
	if got := p.Git("log", "--merges", "--oneline"); got != "" || !disk.Exists(p.Dir+"/later") {
		t.Errorf("the history is not a straight line with all the work: %s", got)
	}
	p.OK("verify", "status")
}

func TestAConflictIsNamedAndThenGoesToAnExecutor(t *testing.T) {
	t.Parallel()
	p, _ := withVerifiedGoal(t, "as work replace README ours", "in 1 write tried", "in 2 replace README both")
	p.commit("README", "theirs\n")
	p.staysPut("conflicts with main in README")
	p.goal(0, "run")
	p.prompted("follow-up-1.2", "Conflict markers are left in README")
	p.goal(0, "land")
	if got := p.read("README"); got != "both\n" || p.Git("rev-list", "--count", "main") != "3" {
		t.Errorf("README is %q after\n%s", got, p.Git("log", "--oneline"))
	}
}

func TestOnlyTheGoalsOwnChangesLandOnRewrittenHistory(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	p.commit("mistake", "")
	p.goal(0, "run", p.request("Change it", "write new"))
	p.Git("reset", "-q", "--hard", "HEAD~")
	p.commit("better", "")
	p.goal(0, "land")
	if got := p.Git("ls-files", "better", "mistake", "new"); got != "better\nnew" {
		t.Errorf("landed: %q", got)
	}
}

func TestLandingNeverOverwritesAnUncommittedEdit(t *testing.T) {
	t.Parallel()
	p, _ := withVerifiedGoal(t, "write README more", "write new", "write local/x", "git add -f local/x")
	for _, name := range []string{"README", "new", "local/x"} {
		p.Write(name, "mine")
		p.staysPut(name)
		if p.read(name) != "mine" {
			t.Fatalf("%s was overwritten", name)
		}
		p.Must(os.Remove(p.Dir + "/" + name))
		p.Git("checkout", "README")
	}
	p.Write("unrelated", "mine")
	p.Git("add", "unrelated")
	p.goal(0, "land")
	if got := p.Git("status", "--short"); got != "A  unrelated" {
		t.Errorf("the status is %q", got)
	}
}

func TestLandingUsesTheUsersHooksAndSigning(t *testing.T) {
	t.Parallel()
	p, _ := withVerifiedGoal(t, "write new untidy")
	p.Git("config", "core.hooksPath", "local/hooks") // No other checkout has this folder.
	p.Write("local/hooks/commit-msg", "#!/bin/sh\ngrep -q '^feat' \"$1\" || { echo say feat; exit 1; }\n")
	p.Write("local/hooks/pre-commit", "#!/bin/sh\n! grep -q untidy new || { echo tidy >new; exit 1; }\n")
	p.Write(p.file("gpg"), "#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo signature\n")
	p.Git("config", "gpg.program", p.file("gpg"))
	p.Git("config", "commit.gpgSign", "true")
	p.staysPut("say feat")
	p.goal(0, "land", "--message", "feat: a new file")
	if commit := p.Git("cat-file", "commit", "main"); !strings.Contains(commit, "gpgsig") || p.read("new") != "tidy\n" {
		t.Errorf("new is %q in\n%s", p.read("new"), commit)
	}
	p.OK("verify", "status")
}

func TestWhatAHookBreaksDoesNotLand(t *testing.T) {
	t.Parallel()
	p, _ := withVerifiedGoal(t, "write new")
	p.Write(".git/hooks/pre-commit", "#!/bin/sh\ntouch bad; git add bad\n")
	if o := p.goal(1, "land"); o.Verdict != vocab.VerifyStateFailed || disk.Exists(p.Dir+"/new") {
		t.Errorf("%+v", o)
	}
}

func TestChangedHookFilesLandOnlyOnceTheyAreAccepted(t *testing.T) {
	t.Parallel()
	for _, name := range []string{".husky/pre-commit", "lefthook.yml", "tools/lint.sh"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, o := withVerifiedGoal(t, "write "+name+" touch ran")
			p.Write(".git/hooks/pre-commit", "#!/bin/sh\ntest -e ./tools/lint.sh || true\n")
			p.staysPut(name)
			p.accept(o.GoalID)
			p.goal(0, "land")
		})
	}
}

func TestLandingKeepsAndNamesWhatIsNotSaved(t *testing.T) {
	t.Parallel()
	p, o := withVerifiedGoal(t, "write new", "write local/helper.py pass")
	landed := p.goal(0, "land")
	notes := strings.Join(landed.Notes, "\n")
	if !strings.Contains(notes, "local/helper.py") || !disk.Exists(o.Units[0].Worktree+"/local/helper.py") {
		t.Errorf("the notes are %q", notes)
	}
}

func TestACommitOfTheUsersOnTheGoalsBranchIsKept(t *testing.T) {
	t.Parallel()
	p, o := withVerifiedGoal(t, "write new")
	p.Git("switch", "-q", o.Branch)
	p.commit("mine", "")
	p.Git("switch", "-q", "main")
	p.staysPut("has changed since its verdict")
	p.goal(0, "run")
	p.goal(0, "land")
	if got := p.Git("ls-files", "mine", "new"); got != "mine\nnew" {
		t.Errorf("landed: %q", got)
	}
}

// BenchmarkAGoalOnManyFiles times all that omh adds to an executor and a check that take no time.
func BenchmarkAGoalOnManyFiles(b *testing.B) {
	for _, count := range []int{5000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			files := checksFile("check", "lacks", "bad")
			for i := range count {
				files = append(files, fmt.Sprintf("src/%d/%d.txt", i/100, i), fmt.Sprintln(i))
			}
			p := newProject(b, files...)
			var running, landing time.Duration
			for i := 0; b.Loop(); i++ {
				began := time.Now()
				p.goal(0, "run", p.request(fmt.Sprint("Change ", i), "write new"))
				ran := time.Now()
				p.goal(0, "land")
				running, landing = running+ran.Sub(began), landing+time.Since(ran)
				p.await("the deletion", func() bool {
					left, _ := filepath.Glob(p.Home + "/.omh/coding/discarded/omh-*")
					return len(left) == 0
				})
			}
			b.ReportMetric(running.Seconds()/float64(b.N), "run-s")
			b.ReportMetric(landing.Seconds()/float64(b.N), "land-s")
		})
	}
}

func TestAGoalThatWasLeftOpenIsNotInTheWayOfALanding(t *testing.T) {
	t.Parallel()
	p := newProject(t, checksFile("check", "lacks", "bad")...)
	p.goal(1, "run", "--rounds", "1", p.request("Break it", "write bad"))
	if next := p.goal(0, "run", p.request("Add one", "write one")).NextAction; strings.Contains(next, "--goal") {
		t.Errorf("the next step is %q", next)
	}
	if o := p.goal(0, "land"); o.Title != "Add one" {
		t.Errorf("%q has landed", o.Title)
	}
	p.goal(0, "run", p.request("Add two", "write two"))
	p.goal(0, "run", p.request("Add three", "write three"))
	if r := p.Run("", "goal", "land"); r.Code != 2 || !strings.Contains(r.Stderr, "choose one with --goal") {
		t.Errorf("with two goals that are ready: exit %d, %s", r.Code, r.Stderr)
	}
}
