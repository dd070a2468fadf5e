//go:build unix

package fanout_test

import (
	"strings"
	"testing"

	"omh/generated/vocab"
	"omh/runtime/kit/disk"
)

const (
	nodeList   = `{"dependencies": {"old": "^1.0.0"}}`
	nodeOld    = "node_modules/old/package.json"
	pythonOld  = ".venv/lib/python3.12/site-packages/old-1.0.dist-info/METADATA"
	pythonNew  = ".venv/lib/python3.12/site-packages/New_Thing-2.1.dist-info/METADATA"
	ignoreRule = "node_modules\n.venv\n"
)

// withPackages returns a project in which version 1.0 of the package "old" is installed, for Node and for Python.
func withPackages(t *testing.T, check ...string) *project {
	p := newProject(t, append(checksFile(check...), ".gitignore", ignoreRule, "package.json", nodeList)...)
	p.Write(nodeOld, `{"version": "1.0.0"}`)
	p.Write(pythonOld, "")
	p.Write(".venv/bin/pip", "")
	return p
}

func TestWorkThatNeedsAPackageWaitsForItsInstallation(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		// The work writes text to list. Its check needs one file, and the user's installation writes another.
		list, text, needs, step, installs, version string
	}{
		"a new Node package": {
			list: "package.json", text: `{"dependencies": {"old": "^1.0.0"}, "devDependencies": {"new": "2.x"}}`,
			needs: "node_modules/new", step: "`npm install --no-save new@2.x`",
			installs: "node_modules/new/package.json", version: "2.1.0",
		},
		"an upgrade that passes with the earlier version": {
			list: "package.json", text: `{"dependencies": {"old": "^2.0.0"}}`,
			needs: "README", step: "old@^2.0.0", installs: nodeOld, version: "2.3.0",
		},
		"an upgrade in the lock file": {
			list: "package-lock.json", text: `{"packages": {"node_modules/old": {"version": "1.0.5"}}}`,
			needs: "README", step: "old@1.0.5", installs: nodeOld, version: "1.0.5",
		},
		"pyproject.toml": {
			list: "pyproject.toml", text: `project.dependencies = ["new-thing[fast]>=2,<3"]`,
			needs: pythonNew, step: "`.venv/bin/pip install 'new-thing[fast]>=2,<3'`", installs: pythonNew,
		},
		"requirements.txt": {
			list: "tests/requirements.txt", text: "new.thing==2.1  # for speed",
			needs: pythonNew, step: "new.thing==2.1", installs: pythonNew,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPackages(t, "check", "has", c.needs)
			p.Write(p.file("list"), c.text)
			// The executor installs the package in its worktree, which counts for nothing.
			o := p.goal(1, "run", p.request("Use it", "write tests/notes", "copy "+c.list+" "+p.file("list"),
				"write "+c.installs))
			if o.Units[0].Reason != vocab.UnitReasonNeedsPackages || !strings.Contains(o.NextAction, c.step) {
				t.Fatalf("%+v", o)
			}
			p.goal(1, "run")
			p.Write(c.installs, `{"version": "`+c.version+`"}`)
			p.goal(0, "run")
			p.goal(0, "land")
			p.ran("work")
		})
	}
}

func TestAFailureThatNoInstallationMendsGoesBackToTheExecutor(t *testing.T) {
	t.Parallel()
	p := withPackages(t, "check", "lacks", "bad")
	o := p.goal(0, "run", p.request("Change it", "in 1 write bad", "in 2 git rm -f bad",
		`replace package.json {"version": "2.0.0", "dependencies": {"old": ">=0.9 <2"}}`,
		"replace requirements.txt old~=1.0"))
	if o.Units[0].Rounds != 2 {
		t.Errorf("%+v", o)
	}
}

func TestTheExecutorGetsAPackageThatTheUserHasInstalled(t *testing.T) {
	t.Parallel()
	p := withPackages(t, "check", "has", "found")
	request := p.request("Use it", `replace package.json {"dependencies": {"new": "*"}}`,
		"copy found node_modules/new/package.json")
	worktree := p.goal(1, "run", request).Units[0].Worktree
	p.Write("node_modules/new/package.json", `{"version": "1.0.0"}`)
	p.goal(0, "run")
	if !disk.Exists(worktree + "/found") {
		t.Error("the second round did not see the package")
	}
}

func TestPackagesThatOmhCannotSeeAreKnownByWhatTheCheckPrints(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ change, check, step string }{
		{"requirements.txt PyYAML", "echo No module named yaml; exit 1", "`pip install PyYAML`"},
		{"Gemfile gem 'rake'", "echo 'Run bundle install'; exit 7", "adds to Gemfile"},
		{"go.mod require example.com/a v1.0.0", "echo missing go.sum entry; exit 1", "`go mod tidy` in /"},
		{"new", "jest", "`npm install`"},
	} {
		p := newProject(t, append(checksFile("sh", "-c", c.check), "package.json", nodeList)...)
		if o := p.goal(1, "run", p.request("Use it", "write "+c.change)); !strings.Contains(o.NextAction, c.step) {
			t.Errorf("after %s: %+v", c.change, o)
		}
		p.ran("work")
	}
}

func TestADispatchChecksAUnitAgainOnceItsPackageIsInstalled(t *testing.T) {
	t.Parallel()
	p := withPackages(t, "true")
	p.prepare(does("a", "count "+p.file("runs"), `replace package.json {"dependencies": {"old": "2"}}`).
		owning(".").checked("check has README"))
	p.do(1, "dispatch").is("a", "completed unverified needs_packages")
	p.Write(nodeOld, `{"version": "2.0.0"}`)
	p.do(0, "dispatch").is("a", verified)
	p.ran("a")
}
