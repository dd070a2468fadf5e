//go:build unix

package fanout_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omh/runtime/kit/disk"
)

func TestChecksGetTheInstalledPackagesAndTheUnitsOwnCode(t *testing.T) {
	t.Parallel()
	p := newProject(t, append(checksFile("check", "has", "web/node_modules/dep/index.js"),
		".gitignore", "node_modules/\n.env\n*.egg-info\n", "web/package.json", "{}", "a/package.json", "{}", "pyproject.toml", "")...)
	root := disk.Resolve(p.Dir)
	p.Write(".env", "")
	p.Write("web/node_modules/dep/index.js", "")
	p.Must(os.Symlink("../../a", filepath.Join(root, "web/node_modules/member")))
	p.Write("a.egg-info/PKG-INFO", "")
	p.Write(".venv/.gitignore", "*\n")
	p.Write(".venv/lib/project.pth", root+"\n")
	p.Write(".venv/bin/tests", "#!/bin/sh\nread code <'"+root+"/.venv/lib/project.pth' && test -e \"$code/a/out\" -a -e \"${PYTHONPATH%:*}/a/out\"\n")
	for i, variable := range p.Env {
		p.Env[i] = strings.Replace(variable, "PATH=", "PATH="+root+"/.venv/bin:", 1)
	}

	p.prepare(
		does("a", "write web/node_modules/member/out", "write web/node_modules/dep/patched").checked("check has web/node_modules/member/out", "check has a.egg-info/PKG-INFO", "tests"),
		honest("secret").checked("check has .env"),
		honest("patch", "write web/node_modules/dep/patched").checked("check has web/node_modules/dep/patched"))
	s := p.do(1, "dispatch").is("a", verified).is("secret", "completed failed check_failed").is("patch", "completed failed check_failed")
	p.do(0, "decide", "--unit", "secret", "reject")
	p.do(0, "decide", "--unit", "patch", "reject")
	if gate := p.do(1, "dispatch", "--run-verification").FinalGate; gate.Verification != "passed" {
		t.Errorf("the gate is %+v", gate)
	}
	p.do(0, "decide", "--unit", "a", "accept")
	p.run(0, nil, "clean")
	if disk.Exists(s.unit("a").Worktree) || disk.Exists(root+"/a/out") || disk.Exists(root+"/web/node_modules/dep/patched") || !disk.Exists(root+"/.venv/bin/tests") {
		t.Error("a copy was left, or the user's packages changed")
	}
}
