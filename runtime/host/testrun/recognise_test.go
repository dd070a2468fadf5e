package testrun

import (
	"strings"
	"testing"
)

func TestRecognise(t *testing.T) {
	for want, lines := range map[string][]string{
		"whole test": {
			"go test ./...", "go test -race -count=1 -timeout 5m ./...", "FOO=1 go test ./...",
			"GOFLAGS=-mod=mod go test ./...", "pytest", "pytest -q -n auto --tb=short -ra",
			".venv/bin/python3.12 -m pytest", "uv run python -m pytest", "python -m unittest discover", "make test",
			"make -j 4 test", "make -j test", "make -j4 check", "CI=1 make test", "env CI=1 timeout 60 npm test",
			"npm.cmd run test", "npx vitest run", "cargo test --workspace", "./mvnw -q clean verify",
			"./gradlew test", "python3 manage.py test", "uv run --frozen pytest -p no:cacheprovider", "npm t",
			"pytest --cov app -vx", "uv run --extra dev --with=pytest-cov -- pytest",
			"timeout -k 5 60 nice -n 5 go test ./...", "env -u CI time -p make lint test", "conda run -n dev pytest",
			"cargo +nightly test --features a", "pnpm -r test", "pnpm vitest run", "RAILS_ENV=test bin/rails test",
			"mvn -T 1C install", "dotnet test --logger trx",
		},
		"narrow test": {
			"go test", "go test ./pkg/...", "go test -run X ./...", "go test -short ./...", "go test -count=0 ./...",
			"go test -count 0 ./...", "go test -list . ./...", "go test -n ./...", "GOFLAGS=-run=X go test ./...",
			"go -C sub test ./...", "go test -tags ./...", "pytest tests/test_a.py", "pytest -k a",
			"pytest --collect-only", "pytest --lf", "pytest --version", "pytest --cov app tests/unit",
			"pytest tests tests/../x", "PYTEST_ADDOPTS=--lf pytest", "make -n test", "make -i test",
			"make -C sub test", "make test PKG=a", "PKG=a make test", "npm test -- a.test.js",
			"npm test --if-present", "cargo test --no-run", "cargo test --all-targets", "pytest -p no:unittest",
			"pytest -pno:python", "pytest -p chooser", "cargo test parser", "mvn test -DskipTests",
			"./gradlew build -x test",
		},
		"whole lint":  {"go vet ./...", "ruff check .", "make lint", "cargo clippy -- -D warnings"},
		"narrow lint": {"ruff check --fix"},
		"whole build": {"go build ./...", "npm run build"},
		"unrecognised": {
			"true", "echo go test ./...", "go run test", "make", "npm install test", "sh -c pytest", "python -m",
			"env -C sub pytest", "command -v pytest", "uv run --directory sub pytest", "timeout -k", "A=1",
		},
	} {
		for _, line := range lines {
			got, in := "unrecognised", Recognise(strings.Fields(line))
			if in.Runner != nil {
				got = map[bool]string{true: "whole ", false: "narrow "}[in.Unnarrowed] + string(in.Runner.Kind)
			}
			if got != want {
				t.Errorf("%s: %s, want %s", line, got, want)
			}
		}
	}
}

func TestIdentityKeepsWhatChangesTheRun(t *testing.T) {
	for line, want := range map[string]string{
		"CI=1 time make test":  "make test",
		"PKG=a make test":      "PKG=a make test",
		"FOO=1 go test ./...":  "go test ./...",
		"uv run pytest":        "uv run pytest",
		"env SLOW=0 ./test.sh": "SLOW=0 ./test.sh",
	} {
		if got := Recognise(strings.Fields(line)).Identity; got != want {
			t.Errorf("%s: %q, want %q", line, got, want)
		}
	}
}
