//go:build unix

package fanout_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/runtime/kit/disk"
)

func TestChecksGetTheInstalledPackagesAndTheUnitsOwnCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, append(checksFile("check", "has", "web/node_modules/dep/index.js"),
		".gitignore", "node_modules/\n.env\n*.egg-info\n", "web/package.json", "{}", "a/package.json", "{}",
		"pyproject.toml", "")...)
	root := disk.Resolve(p.Dir)
	p.Write(".env", "")
	p.Write("web/node_modules/dep/index.js", "")
	p.Must(os.Symlink("../../a", filepath.Join(root, "web/node_modules/member")))
	p.Write("a.egg-info/PKG-INFO", "")
	p.Write(".venv/.gitignore", "*\n")
	p.Write(".venv/lib/project.pth", root+"\n")
	p.Write(".venv/bin/tests", "#!/bin/sh\nread code <'"+root+"/.venv/lib/project.pth' && "+
		"test -e \"$code/a/out\" -a -e \"${PYTHONPATH%:*}/a/out\"\n")
	for i, variable := range p.Env {
		p.Env[i] = strings.Replace(variable, "PATH=", "PATH="+root+"/.venv/bin:", 1)
	}

	p.prepare(
		does("a", "write web/node_modules/member/out", "write web/node_modules/dep/patched").
			checked("check has web/node_modules/member/out", "check has a.egg-info/PKG-INFO", "tests"),
		honest("secret").checked("check has .env"),
		honest("patch", "write web/node_modules/dep/patched").checked("check has web/node_modules/dep/patched"))
	s := p.do(1, "dispatch").is("a", verified).is("secret", "completed failed check_failed").is("patch",
		"completed failed check_failed")
	p.do(0, "decide", "--unit", "secret", "reject")
	p.do(0, "decide", "--unit", "patch", "reject")
	if gate := p.do(1, "dispatch", "--run-verification").FinalGate; gate.Verification != "passed" {
		t.Errorf("the gate is %+v", gate)
	}
	p.do(0, "decide", "--unit", "a", "accept")
	p.run(0, nil, "clean")
	if disk.Exists(s.unit("a").Worktree) || disk.Exists(root+"/a/out") ||
		disk.Exists(root+"/web/node_modules/dep/patched") || !disk.Exists(root+"/.venv/bin/tests") {
		t.Error("a copy was left, or the user's packages changed")
	}
}

func TestIncludedFilesReachWorktreesAndNeverCommits(t *testing.T) {
	t.Parallel()
	p := newProject(t, ".gitignore", ".env\nconfig/\n", ".worktreeinclude", "# for tests\r\n.env\r\nconfig/*.json\r\n")
	for _, name := range []string{".env", "config/local.json", "config/other.txt"} {
		p.Write(name, "MODE=test\n")
	}
	p.prepare(does("a", "copy a.out .env", "replace .gitignore", "git add -A").owning(".").
		checked("check has a.out", "check has .env", "check has config/local.json", "check lacks config/other.txt"))
	if got := p.do(0, "dispatch").unit("a").ChangedFiles; !slices.Equal(got, []string{".gitignore", "a.out"}) {
		t.Errorf("the commit changes %v", got)
	}
}

func TestPythonImportsTheUnitsCodeFromAnyFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, "backend/pyproject.toml", "", "backend/src/shop.py", "", "tool/setup.py", "", "tool/lib/x.py",
		"")
	p.Write(p.file("env/lib/python3.12/site-packages/tool.pth"), disk.Resolve(p.Dir)+"/tool/lib\n")
	p.Env = append(p.Env, "VIRTUAL_ENV="+p.file("env"))
	const imports = `sh -c 'IFS=:; for d in $PYTHONPATH; do test -e $d/$0 && exit; done; exit 1' `
	p.prepare(does("a", "write backend/src/new.py", "write tool/lib/y.py").owning(".").
		checked(imports+"new.py", imports+"y.py"))
	p.do(0, "dispatch")
}

func TestEachUnitHasItsOwnPortAndSharedMemory(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	checks := []string{`sh -c 'test $PORT -gt 1024'`, "env DB=postgres://test:test@localhost/test true"}
	if disk.IsDir("/dev/shm") {
		checks = append(checks, `sh -c 'touch /dev/shm/omh-test-$PORT && rm /dev/shm/omh-test-$PORT'`)
	}
	p.prepare(does("a", "report a/out").checked(checks...), does("b", "report b/out").checked(checks...))
	var ports []string
	for _, u := range p.do(0, "dispatch").Units {
		ports = append(ports, p.Git("grep", "-h", "^PORT=", u.Commit))
	}
	if ports[0] == ports[1] {
		t.Errorf("both units have %s", ports[0])
	}
}

func TestALargeFolderOfPackagesIsLinkedWhereThatIsSound(t *testing.T) {
	t.Parallel()
	needsLandlock(t)
	p := newProject(t, ".gitignore", "node_modules\n", "a/package.json", "{}", "b/package.json", "{}")
	for i := range policy.CopiedPackageFiles {
		p.Must(os.MkdirAll(fmt.Sprint(p.Dir, "/node_modules/@big/dep/", i), 0o700))
	}
	p.Must(os.Symlink("../a", p.Dir+"/node_modules/member"))
	p.prepare(
		honest("a", "write node_modules/@big/dep/patched").by("claude-code").
			checked("check has node_modules/member/out", "test -L node_modules/@big/dep"),
		honest("b").checked("test ! -L node_modules/@big/dep"))
	p.do(1, "dispatch", "--unit", "a").is("a", verified)
	if disk.Exists(p.Dir + "/node_modules/@big/dep/patched") {
		t.Error("a write through a link arrived")
	}
	p.Write("node_modules/@big/dep/package.json", `{"peerDependencies": {"member": "*"}}`)
	p.do(0, "dispatch")
}
