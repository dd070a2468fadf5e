package testrun

import (
	"strings"
	"testing"

	"omh/runtime/host/git/gittest"
)

func TestPropose(t *testing.T) {
	const scripts = `{"scripts": {"test": "vitest", "lint": "eslint ."}}`
	for want, files := range map[string]map[string]string{
		"test=go test ./... lint=go vet ./...":           {"go.mod": "", "Makefile": "test := 1\n"},
		"test=make check lint=go vet ./...":              {"go.mod": "", "Makefile": "all:\r\ncheck:\r\n"},
		"test=pnpm test lint=pnpm run lint":              {"package.json": scripts, "pnpm-lock.yaml": ""},
		"test=uv run pytest":                             {"pyproject.toml": "[tool.pytest.ini_options]", "uv.lock": ""},
		"test=python3 -m pytest":                         {"tests/test_a.py": "import unittest.mock\ndef test_a(): pass\n"},
		"test=python3 -m unittest":                       {"tests/test_a.py": "import unittest\n", "tests/__init__.py": ""},
		"test=python3 -m unittest discover -s tests":     {"tests/test_a.py": "import unittest\n"},
		"test=python3 manage.py test":                    {"manage.py": "os.environ.setdefault('DJANGO_SETTINGS_MODULE', 'shop.settings')"},
		"test=pytest":                                    {"pytest.ini": ""},
		"test=cargo test --workspace test-node=npm test": {"Cargo.toml": "", "package.json": `{"scripts": {"test": "jest"}}`},
		"": {"package.json": `{"scripts": {"lint": "x", "test": "echo \"Error: no test specified\" && exit 1"}}`},
	} {
		project := gittest.At(t, t.TempDir())
		for name, content := range files {
			project.Write(name, content)
		}
		var got []string
		for _, c := range Propose(project.Dir) {
			got = append(got, c.Name+"="+strings.Join(c.Command, " "))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", files, got, want)
		}
	}
}
