export CGO_ENABLED = 0

PREFIX ?= $(HOME)/.local
PYTHON ?= python3

.PHONY: build generate demo install test test-all test-extras test-race test-hermes test-hosts lint bench dist

build: ## Build bin/omh
	go build -ldflags="-s -w" -o bin/omh ./cmd/omh

generate: ## Regenerate everything from spec/
	go generate ./...

demo: generate ## In a throw-away home, watch omh catch a weakened test
	@$(MAKE) --no-print-directory build
	@sh docs/demo.sh "$(CURDIR)/bin"

install: build ## Copy omh and omhgen to $(PREFIX)/bin
	go build -ldflags="-s -w" -o bin/omhgen ./cmd/omhgen
	install -d "$(PREFIX)/bin"
	install bin/omh bin/omhgen "$(PREFIX)/bin"

# The tests run bin/omh, which Go's test cache cannot see, so they always run.
test: build ## The tests that need only Go, git, make and Python 3
	go test -count=1 -timeout 30m ./...

test-all: test test-extras

test-extras: build ## The tests that need PyYAML, Chromium, Node.js and the real test runners
	for package in $$(find tests -name package.json -not -path '*/node_modules/*'); do \
		npm install --silent --no-package-lock --prefix "$$(dirname $$package)" || exit 1; \
	done
	PYTHON=$(PYTHON) go test -count=1 -timeout 30m -tags extras $(sort $(dir $(shell grep -rl --include='*_test.go' '^//go:build.*extras' .)))
	go test -count=1 -timeout 30m ./tests/mishaps -thorough

# The packages that are left out test the generator, and hardly run omh.
test-race: ## The runtime's own tests, and the scripts against an omh built with the race detector
	CGO_ENABLED=1 OMH_TEST_RACE=1 go test -count=1 -race -timeout 45m ./runtime/... \
		$$(go list ./tests/... | grep -vE '/(generator|imports|packs|records)$$')

test-hermes: build ## Drive a real Hermes: make test-hermes HERMES=<command>
	HERMES="$(HERMES)" go test -count=1 -tags hermes -timeout 20m ./tests/hermes

test-hosts: build ## Drive the real Claude Code and Codex: make test-hosts CLAUDE=<path> CODEX=<path>
	CLAUDE="$(CLAUDE)" CODEX="$(CODEX)" go test -count=1 -tags hosts -timeout 20m ./tests/hosts

# golangci-lint caches findings by content but with absolute paths, so a cache that another
# checkout filled reports that checkout's files, with none of their exemptions.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.tools/lint-cache
lint: ## Needs golangci-lint, cue, ruff and mypy
	go run ./cmd/omhgen check
	cue vet -c=false $$(find spec -name '*.cue')
	cue fmt --check --files spec
	go vet -tags executors,extras,hermes,hosts ./...
	golangci-lint run
	ruff check .
	mypy --strict plugin_bundle

bench: build ## Time every operation; with PEER=<path>, beside the Python oh-my-hermes
	go run ./tests/bench -peer "$(PEER)" $(BENCH)

dist: ## Build the archives and their checksums in dist/
	go run ./cmd/dist
