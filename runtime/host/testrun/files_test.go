package testrun

import (
	"strings"
	"testing"
)

func TestRoleOf(t *testing.T) {
	for want, files := range map[Role]string{
		RoleTest: `a_test.go api/tests/test_a.py app/tests.py src/a.spec.tsx test/parse.js __tests__/a.js tests/odd.rs
			src/test/java/ShopTest.java spec/shop_spec.rb Shop.Tests/CartTests.cs`,
		RoleSupport: `testdata/a_test.go testdata/Makefile tests/data/a.toml conftest.py tests/helpers.py
			src/__snapshots__/a.test.js.snap internal/testutil/db.go spec/support/db.rb jest.setup.js out.golden`,
		RoleSettings: "Makefile api/pytest.ini jest.config.ts .mocharc.yml scripts/run-tests.sh phpunit.xml.dist",
		RoleMixed:    "package.json api/pyproject.toml Cargo.toml src/lib.rs vite.config.ts",
		RoleCode:     "shop.go contest.py latest.js src/testing.go spec/openapi.yaml README.md attest/a.py go.mod",
	} {
		for file := range strings.FieldsSeq(files) {
			if got := RoleOf(file); got != want {
				t.Errorf("%s: %s, want %s", file, got, want)
			}
		}
	}
}

func TestOnlyTheJudgingPartsOfAFileAreCrossed(t *testing.T) {
	const same = "the code itself"
	for _, c := range []struct{ file, code, tests, want string }{
		{"package.json", `{"v": "2", "scripts": {"test": "jest", "docs": "b"}}`, `{"scripts": {"test": "jest"}}`, same},
		{"package.json", `{"scripts": {"test": "jest", "test:e2e": "b"}}`, `{"scripts": {"test": "jest"}}`, same},
		{
			"package.json", `{"version": "2", "jest": {}, "scripts": {"test": "npm run all", "all": "jest a"}}`,
			`{"version": "1", "scripts": {"test": "npm run all", "all": "jest"}}`,
			`{ "scripts": { "all": "jest", "test": "npm run all" }, "version": "2" }`,
		},
		{"package.json", `{"a"`, `{}`, `{}`},
		{"pyproject.toml", "[project]\r\nv = 2\r\n[tool.pytest]\r\na = 1\r\n", "[tool.pytest]\n# why\na = 1\n", same},
		{
			"pyproject.toml", "[tool.pytest.ini_options]\naddopts = [\n['-k'],\n]\n[project]\nv = 2\n",
			"[project]\nv = 1\n", "[project] v = 2",
		},
		{"setup.cfg", "[a]\nv = 2\n", "[tool:pytest]\naddopts =\n  -x\n", "[a] v = 2 [tool:pytest] addopts = -x"},
		{"Cargo.toml", "[package]\nv = 2\n[lib]\ntest = false\n", "[package]\nv = 1\n", "[package] v = 2 [lib]"},
		{"Cargo.toml", "[lib]\na = 2\n[b]\n", "[lib]\ndoctest = false\n", "[lib] doctest = false a = 2 [b]"},
		{"src/lib.rs", strings.Replace(rustSource, "n / 2", "n", 1), rustSource, same},
		{
			"src/lib.rs", "fn a() {2}\n#[test] fn b() {2}\nfn c() {}", "fn a() {1}\n#[test] fn b() {1}",
			"fn a() {2} #[test] fn b() {1} fn c() {}",
		},
		{
			"src/lib.rs", "fn a() {2}", "/// ```\n/// a()\n/// ```\nfn a() {1}",
			"fn a() {2} #[cfg(doctest)] mod doc_test_0 { /// ``` /// a() /// ``` fn a() {} }",
		},
		{"vite.config.ts", "x({base: 2, test: {exclude: [1]}})", "x({base: 1})", "x({base: 2, test: {}})"},
		{"vite.config.ts", "x({base: 2, test: {}})", "x({base: 1, test: {}})", same},
	} {
		got := string(WithTestsOf(c.file, []byte(c.code), []byte(c.tests)))
		if c.want == same && got != c.code || c.want != same && strings.Join(strings.Fields(got), " ") != c.want {
			t.Errorf("%s, %q: got %q, want %q", c.file, c.code, got, c.want)
		}
	}
}

func TestScriptsOfACheck(t *testing.T) {
	files := map[string]string{
		"Makefile": "RUN = sh ci/unit.sh\n.PHONY: test deploy\ntest: unit\n\tpython3 checkout.py\nunit:\n\t$(RUN)\n" +
			"deploy:\n\t./deploy.sh\n",
		"package.json": `{"scripts": {"test": "npm run unit", "unit": "node ci/test-all.js && jest -c unit.json"}}`,
		"ci/unit.sh":   ". ci/common.sh\npytest tests/test_a.py",
		"all":          "#!/bin/sh\nsh ci/common.sh",
		"outer.sh":     "sh deploy.sh && . options.sh && sh inner.sh",
		"options.sh":   "export GOFLAGS=-short",
		"inner.sh":     "sh go.sh",
		"go.sh":        "cd a && go test ./...",
	}
	const others = "ci/common.sh deploy.sh checkout.py ci/test-all.js unit.json tests/test_a.py"
	for name := range strings.FieldsSeq(others) {
		files[name] = "x"
	}
	read := func(path string) []byte {
		if text, ok := files[path]; ok {
			return []byte(text)
		}
		return nil
	}
	for command, want := range map[string]string{
		"make test":           "ci/unit.sh ci/common.sh",
		"npm test":            "unit.json ci/test-all.js",
		"env A=1 ./all":       "all ci/common.sh",
		"python3 checkout.py": "checkout.py",
		"go test ./...":       "",
		"sh outer.sh":         "outer.sh options.sh inner.sh go.sh",
	} {
		if got := strings.Join(Recognise(strings.Fields(command)).Scripts(read), " "); got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestNarrow(t *testing.T) {
	const whole, nothing = "whole", ""
	dir := writeFiles(t, map[string]string{
		"a_test.go": goSource, "cart/a_test.go": goSource, "tools/go.mod": "", "tools/a_test.go": goSource,
		"tests/test_a.py": pythonSource, "tests/test_base.py": pythonSource, "tests/test_b.py": "import test_base",
		"test/a.js": javaScriptSource, "test/helper.js": "exports.a = 1", "tests/odd.rs": rustSource,
		"package.json": `{"scripts": {"test": "node --test"}}`,
		"Makefile": ".PHONY: test\ntest:\n\t@go test -race ./...\n\ntests: build\n\tgo test ./...\n" +
			"check:\n\tgo generate\n\tgo test ./...\n",
	})
	for _, c := range []struct{ command, files, want string }{
		{"go test -short ./... -count=1", "cart/b_test.go a_test.go", "go test -short . ./cart -count=1"},
		{"go test ./...", "cart/testdata/a.json", "go test ./cart/..."},
		{"go test ./...", "gone/a_test.go tools/a_test.go", nothing},
		{"go test ./...", "testutil/db.go", whole},
		{"go test -run A ./cart/... ./tools", "cart/b_test.go a_test.go", "go test -run A ./cart"},
		{"go test -count=1 ./cart", "a_test.go", nothing},
		{"go test . ./cart", "a_test.go", whole},
		{"go test -o ./cart", "a_test.go", whole},
		{"uv run pytest -q tests", "tests/test_a.py tests/test_gone.py", "uv run pytest -q tests/test_a.py"},
		{"pytest", "tests/test_gone.py", nothing},
		{"pytest", "tests/test_base.py", whole},
		{"pytest", "tests/conftest.py", whole},
		{"pytest -m fast", "tests/test_a.py", whole},
		{"pytest --cov", "tests/test_a.py", whole},
		{
			"python3 -m unittest discover -s tests", "tests/test_a.py",
			"python3 -m unittest discover -s tests -k test_a.",
		},
		{"npx jest", "test/__snapshots__/a.js.snap", "npx jest --runTestsByPath test/a.js"},
		{"npm test", "test/a.js", "npm test -- test/a.js"},
		{"pnpm test", "test/a.js", "pnpm test test/a.js"},
		{"node --test", "test/helper.js", whole},
		{"cargo test -- --nocapture", "tests/odd.rs", "cargo test --test odd -- --nocapture"},
		{"make test", "cart/a_test.go", "go test -race ./cart"},
		{"make tests", "a_test.go", whole},
		{"make check", "a_test.go", whole},
	} {
		argv, ok := Narrow(strings.Fields(c.command), dir, strings.Fields(c.files))
		got := strings.Join(argv, " ")
		if !ok {
			got = whole
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.command, c.files, got, c.want)
		}
	}
}
