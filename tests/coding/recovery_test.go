//go:build unix

package coding

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each case is what a user had not committed when risky work was dispatched.
// A case may move to another folder, which it prints.
var uncommitted = map[string]string{
	"nothing":             `true`,
	"staged, then edited": `echo staged > a.txt; git add a.txt; echo later > a.txt`,
	"untracked": `mkdir 'new dir'; printf '\0\1\2' > 'new dir/é.bin'; : > empty
		ln -s a.txt link; echo ` + secret + ` > notes`,
	"deleted and renamed": `rm a.txt; git mv b.txt c.txt; chmod -x src/cart.py`,
	"file became folder":  `rm a.txt; mkdir a.txt; echo in > a.txt/in`,
	"strict settings": `git config apply.whitespace error; git config diff.noprefix true
		printf 'x \r\ny\t' > a.txt`,
	"nested repositories": `git init -q bare; git init -q full; git -C full commit -q --allow-empty -m x
		echo mine > a.txt`,
	"converted line ends": `git config core.autocrlf true`,
	"overlooked file":     `git update-index --skip-worktree b.txt; echo local > b.txt; echo mine > a.txt`,
	"linked worktree":     `git worktree add -q -b side "../it's here"; cd "../it's here"; echo mine > a.txt; pwd`,
}

func TestTheWayBackRestoresUncommittedWork(t *testing.T) {
	for name, edits := range uncommitted {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t)
			p.shell(`echo one > a.txt; echo two > b.txt; git add -A; git commit -q -m start`)
			gitDir := filepath.Join(p.Dir, ".git")
			if moved := p.shell(edits); moved != "" {
				p.Dir = moved
			}
			const status = `git --no-optional-locks status --porcelain; git ls-files --stage; git rev-parse HEAD`
			wasState, wasFiles := p.shell(status), p.files(p.Dir, ".git")
			wasGit := p.files(gitDir, "")

			run := p.startWith(broad)
			p.OK("coding", "lifecycle", "dispatch", "--run", run)
			if !maps.Equal(wasGit, p.files(gitDir, "omh-recovery")) {
				t.Error("the dispatch changed the git directory")
			}
			kept := p.files(p.Store().Root, "")
			if strings.Contains(strings.Join(slices.Collect(maps.Values(kept)), ""), secret) {
				t.Error("a file's content reached the omh home")
			}
			p.shell(`rm -rf a.txt 'new dir'; echo theirs > src/cart.py; git commit -q -a -m executor`)
			p.shell(`echo more > left.txt`)
			p.shell(p.report(run).Recovery.WayBack)
			state, files := p.shell(status), p.files(p.Dir, ".git")
			if state != wasState || !maps.Equal(files, wasFiles) {
				t.Errorf("got\n%s\n%q\nwant\n%s\n%q", state, files, wasState, wasFiles)
			}
			if p.shell(`git show 'stash^3:left.txt'`) != "more" {
				t.Error("the executor's work was discarded")
			}
		})
	}
}

// Each case is what an executor did, in a project with ignored files, a home and a file of credentials.
var mischief = map[string]string{
	"rewrote .gitignore":     `echo node_modules > .gitignore; mkdir node_modules; echo x > node_modules/x.js`,
	"committed everything":   `: > .gitignore; git add -A; git commit -q -m all`,
	"staged everything":      `git add -A --force; echo theirs > a.txt`,
	"emptied the index":      `git rm -q -r -f --cached .; git gc -q --prune=now`,
	"removed the index":      `rm .git/index b.txt`,
	"ignored the user's own": `echo notes.txt >> .gitignore; echo theirs > notes.txt`,
	"hid files of its own":   `mkdir gen; echo out > gen/.gitignore; echo x > gen/out`,
	"linked a folder away":   `mv src ../elsewhere; ln -s ../elsewhere src`,
	"made a file a folder":   `rm a.txt; mkdir -p a.txt/in; echo x > a.txt/in/x`,
	"left a merge open": `git commit -q -a -m mine; git switch -q -c side HEAD~; echo x > a.txt; git commit -q -a -m x
		git merge - >/dev/null || true`,
}

// risky returns a project with uncommitted work, and a run that was dispatched in it.
func risky(t *testing.T) (p project, run string) {
	p = newProject(t)
	p.shell(`printf 'local.db\ndata/\n' > .gitignore; echo one > a.txt; echo two > b.txt
		git add -A; git commit -q -m start
		echo rows > local.db; mkdir data .hermes; echo rows > data/dev.db; echo mine > notes.txt
		echo staged > a.txt; git add a.txt; printf 'later\r\n' > a.txt
		echo ` + secret + ` | tee .env.local > .hermes/state.db`)
	run = p.startWith(broad)
	p.OK("coding", "lifecycle", "dispatch", "--run", run)
	return p, run
}

const gitState = `git --no-optional-locks status --porcelain; git ls-files --stage; git rev-parse HEAD
	git show :a.txt; ls .git/MERGE_HEAD 2>&1 || true`

func TestTheWayBackIsExactWhateverTheExecutorDid(t *testing.T) {
	for name, script := range mischief {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, run := risky(t)
			p.shell(`echo 'later chats' >> .hermes/state.db; echo more >> data/dev.db`)
			wasState, wasFiles := p.shell(gitState), p.files(p.Dir, ".git")
			p.shell(script)
			p.shell(p.report(run).Recovery.WayBack)
			state, files := p.shell(gitState), p.files(p.Dir, ".git")
			if state != wasState || !maps.Equal(files, wasFiles) {
				t.Errorf("got\n%s\n%q\nwant\n%s\n%q", state, files, wasState, wasFiles)
			}
		})
	}
}

func TestAWayBackThatCannotFinishChangesNothing(t *testing.T) {
	p, run := risky(t)
	p.shell(`echo theirs > a.txt; rm b.txt notes.txt; git init -q notes.txt`)
	wasState, wasFiles := p.shell(gitState), p.files(p.Dir, "")
	said := p.shell(p.report(run).Recovery.WayBack + " 2>&1 || echo exit $?")
	if !strings.Contains(said, "in the way") || !strings.HasSuffix(said, "exit 2") {
		t.Errorf("it said %q", said)
	}
	if p.shell(gitState) != wasState || !maps.Equal(p.files(p.Dir, ""), wasFiles) {
		t.Error("it stopped half-way")
	}
}

func TestSavedEditsHoldNoCredentialsAndAreCollected(t *testing.T) {
	p, run := risky(t)
	saved := p.report(run).Recovery.SavedIn
	data, err := os.ReadFile(saved)
	if err != nil || strings.Contains(string(data), secret) || !strings.Contains(string(data), "mine") {
		t.Fatalf("the saved edits hold a credential, or lack the user's notes: %v", err)
	}
	collected := func() bool {
		later := *p.User
		later.Env = append(slices.Clone(p.Env), "OMH_NOW=2099-01-01T00:00:00Z")
		later.OK("gc", "--apply")
		_, err := os.Stat(filepath.Dir(saved))
		return err != nil
	}
	if collected() {
		t.Error("gc took the way back from work that an executor still has")
	}
	p.OK("coding", "lifecycle", "result", "--run", run, "--result", "completed")
	if !collected() {
		t.Error("gc left the saved edits")
	}
}

func TestEditsTooLargeToSaveStopADispatch(t *testing.T) {
	p := newProject(t)
	p.InitRepo()
	p.Write("dump.bin", "")
	p.Must(os.Truncate(filepath.Join(p.Dir, "dump.bin"), 101<<20))
	p.neverDispatches("commit or ignore", p.startWith(broad))
}

func (p project) shell(script string) string {
	p.T.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = p.Dir, slices.Concat(p.Env, []string{"PATH=" + os.Getenv("PATH")})
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		p.T.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// files returns the content of each file below a folder, less whatever has one name.
func (p project) files(dir, except string) map[string]string {
	found := map[string]string{}
	p.Must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains(strings.Split(path[len(dir)+1:], "/"), except) {
			return err
		}
		data, err := os.ReadFile(path)
		found[path] = string(data)
		return err
	}))
	return found
}

func TestAPurgeRemovesSavedEdits(t *testing.T) {
	p, run := risky(t)
	saved := p.report(run).Recovery.SavedIn
	p.OK("uninstall", "--purge")
	if _, err := os.Stat(saved); err == nil {
		t.Error("the saved edits outlive a purge")
	}
}
