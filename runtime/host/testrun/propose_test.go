package testrun

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omh/generated/policy"
	"omh/runtime/host/shell"
)

type files = map[string]string

func checkProposals(t *testing.T, cases map[string]files) {
	t.Helper()
	for want, project := range cases {
		var got []string
		for _, c := range Propose(writeFiles(t, project)) {
			got = append(got, strings.TrimSuffix(c.Name+"@"+c.Dir, "@")+"="+shell.Join(c.Command))
		}
		want, _, _ = strings.Cut(want, " #")
		if strings.Join(got, ", ") != want {
			t.Errorf("%q:\n got %s\nwant %s", project, strings.Join(got, ", "), want)
		}
	}
}

func scripts(members string) string { return `{"scripts": {` + members + `}}` }

func TestProposalsForOneProject(t *testing.T) {
	const unittest, goChecks = "import unittest\n", "test=go test ./..., lint=go vet ./..."
	checkProposals(t, map[string]files{
		goChecks:                             {"go.mod": "", "Makefile": "test := 1\n"},
		goChecks + " # check only lints":     {"go.mod": "", "Makefile": "check:\n\tstaticcheck ./...\n"},
		"test=make check, lint=go vet ./...": {"go.mod": "", "Makefile": "all:\r\ncheck:\r\n"},
		"test=pnpm test, lint=pnpm run lint": {
			"package.json": scripts(`"test": "vitest", "lint": "eslint ."`), "pnpm-lock.yaml": "",
		},
		"test=npm test -- --watchAll=false": {"package.json": scripts(`"test": "react-scripts test"`)},
		"test=npm run test:unit":            {"package.json": "\ufeff" + scripts(`"test:unit": "vitest"`)},
		"":                                  {"package.json": scripts(`"lint": "x", "test": "echo no test specified"`)},

		"test=uv run pytest":     {"pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": ""},
		"test=pytest":            {"requirements/dev.txt": "pytest==8\n"},
		"test=python3 -m pytest": {"tests/test_a.py": "import unittest.mock\ndef test_a(): pass\n"},
		"test=python3 -m unittest": {
			"tests/test_a.py": unittest, "tests/__init__.py": "", "pyproject.toml": "# not pytest\n",
		},
		"test=python3 -m unittest discover -s tests":  {"tests/test_a.py": unittest},
		"test=env PYTHONPATH=src pytest":              {"pytest.ini": "", "src/shop/__init__.py": ""},
		"test=env PYTHONPATH=src python3 -m unittest": {"test_a.py": unittest, "src/shop/__init__.py": ""},
		"test=poetry run python manage.py test":       {"manage.py": "DJANGO_SETTINGS_MODULE", "poetry.lock": ""},

		"test=cargo test --workspace, test-node=npm test": {
			"Cargo.toml": "", "package.json": scripts(`"test": "jest"`),
		},
		"test=bundle exec rake test": {"Gemfile": "", "Rakefile": "Minitest::TestTask.create"},
		"test=composer test":         {"composer.json": scripts(`"test": ["@php artisan test"]`)},
		"test=vendor/bin/phpunit":    {"composer.json": "{}", "phpunit.xml.dist": ""},
		"test=dotnet test Shop.sln":  {"Shop.sln": "", "Shop.Tests/a.csproj": "xunit"},
		"test=sh -c 'cmake -S . -B build && cmake --build build && ctest --test-dir build --output-on-failure'": {
			"CMakeLists.txt": "include(CTest)", "lib/CMakeLists.txt": "enable_testing()",
		},
	})
}

func TestProposalsForSubprojects(t *testing.T) {
	jest := scripts(`"test": "jest"`)
	checkProposals(t, map[string]files{
		"test=go test ./..., lint=go vet ./..., test-api@api=go test ./...": {
			"go.mod": "", "api/go.mod": "", "api/v1/a_test.go": "", "tools/go.mod": "",
			"examples/a/go.mod": "", "examples/a/a_test.go": "",
		},
		"test-a-b-c-d-e@a/b/c/d/e=go test ./...": {
			"go.work": "go 1.22\nuse (\n\t./a/b/c/d/e // deep\n)\n", "a/b/c/d/e/go.mod": "", "a/b/c/d/e/a_test.go": "",
		},
		"test=npm test, test-backend@backend=uv run pytest": {
			"package.json": scripts(`"test": "npm test -w frontend"`), "frontend/package.json": jest,
			"uv.lock": "", "backend/pyproject.toml": `dev = ["pytest"]`,
		},
		"test-apps-web@apps/web=yarn test": {
			"package.json": "{}", "yarn.lock": "", "apps/web/package.json": jest, "node_modules/a/package.json": jest,
			"clone/.git": "", "clone/package.json": jest,
		},
		"test=npm test": {"package.json": scripts(`"test": "turbo run test"`), "packages/a/package.json": jest},
		"test=make test, test-my-web@My Web=npm test": {
			"Makefile":       "PARTS = api\ntest:\n\tfor p in $(PARTS); do make -C $$p; done\n",
			"api/pytest.ini": "", "My Web/package.json": jest,
		},
		"test=cargo test --workspace": {"Cargo.toml": "[workspace]\n", "crates/a/Cargo.toml": ""},
	})
}

func TestNoProposalRewritesFiles(t *testing.T) {
	const goChecks = "test=go test ./..., lint=go vet ./..."
	checkProposals(t, map[string]files{
		"test=npm test": {
			"package.json": scripts(`"test": "jest", "lint": "npm run style", "style": "eslint --fix ."`),
		},
		"test=npx jest": {"package.json": `{"scripts": {"pretest": "prettier -w .", "test": "jest"}, "jest": {}}`},
		"test=npx vitest run": {
			"package.json": `{"scripts": {"test": "vitest --watch"}, "devDependencies": {"vitest": "4"}}`,
		},
		goChecks: {
			"go.mod": "", "Makefile": "test: fmt\n\tgo test ./...\nfmt:\n\t$(GO) fmt ./...\n",
		},
		goChecks + " # in a script": {"go.mod": "", "Makefile": "lint:\n\t./style.sh\n", "style.sh": "gofmt -s -w ."},
		"test=pytest":               {"pytest.ini": "", "pyproject.toml": "[tool.ruff]\nfix = true\n"},
		"lint=make lint, test=pytest": {
			"pytest.ini": "",
			"Makefile":   "lint:\n\tblack --check . # not black .\n\t@echo run ruff --fix\nfmt:\n\tblack .\n",
		},
	})
}

func TestEveryHintIsWellFormed(t *testing.T) {
	var patterns []string
	for _, hint := range policy.CheckHints {
		if _, err := shell.Split(hint.Command); err != nil {
			t.Error(err)
		}
		patterns = append(patterns, hint.Matching, hint.Unless, hint.ScriptMatching, hint.ScriptUnless)
	}
	for _, row := range policy.UnfitCommands {
		patterns = append(patterns, row.Pattern, row.Unless)
	}
	for _, source := range patterns {
		if _, err := regexp.Compile(source); err != nil {
			t.Error(err)
		}
	}
}

func holding(project files) Files {
	names := slices.Collect(maps.Keys(project))
	return func(matches func(string) bool) bool { return slices.ContainsFunc(names, matches) }
}

func TestRunsThatLeaveOutTests(t *testing.T) {
	const pathMember = "[package]\n[dependencies]\nb = { path = 'b' }\n[workspace]\n"
	for _, c := range []struct {
		command string
		project files
		want    bool
	}{
		{"go test ./...", files{"api/go.mod": "", "api/a_test.go": ""}, true},
		{"go test ./...", files{
			"a_test.go": "", "tools/go.mod": "", "testdata/go.mod": "", "testdata/a_test.go": ""}, false,
		},
		{"cargo test", files{"Cargo.toml": pathMember}, true},
		{"cargo test --workspace", files{"Cargo.toml": pathMember}, false},
		{"cargo test", files{"Cargo.toml": "[workspace]\nmembers = ['a']\n[package]\n"}, true},
		{"cargo test", files{"Cargo.toml": "[workspace]\nmembers = ['a']\n"}, false},
		{"cargo test", files{"Cargo.toml": "[package]\n[lib]\npath = 'a.rs'\n[workspace]\n"}, false},
		{"npm test --workspaces", files{"package.json": scripts(`"test": "jest"`)}, true},
		{"pnpm -r test", files{"package.json": scripts(`"test": "jest"`)}, true},
		{"pnpm -r test", files{"package.json": scripts(`"test": "pnpm -r test"`)}, false},
		{"npm test --workspaces", files{"package.json": "{}"}, false},
		{"npm test --workspaces --include-workspace-root", files{"package.json": scripts(`"test": "jest"`)}, false},
		{"pytest tests", files{"tests/test_a.py": "", "app/test_b.py": ""}, true},
	} {
		in := Recognise(strings.Fields(c.command))
		in.Dir = writeFiles(t, c.project)
		if !in.Unnarrowed || in.LeavesOutTests(".", holding(c.project)) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestAWiderRunHasANameOfItsOwn(t *testing.T) {
	for wider, plain := range map[string]string{
		"mocha --recursive": "mocha", "hatch test --all": "hatch test", "cargo test --all-targets": "cargo test",
	} {
		if Recognise(strings.Fields(wider)).RunnerName() == Recognise(strings.Fields(plain)).RunnerName() {
			t.Errorf("a pass of %s would clear a failure of %s", plain, wider)
		}
	}
}

func BenchmarkPropose(b *testing.B) {
	for b.Loop() {
		if len(Propose("../../..")) == 0 {
			b.Fatal("omh's own tests were not found")
		}
	}
}
