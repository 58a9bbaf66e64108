VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null || echo dev)

GOLANGCI_LINT_VERSION := v2.12.2
GOLANGCI_LINT := .tools/golangci-lint-$(GOLANGCI_LINT_VERSION)/golangci-lint
MARKDOWNLINT := .tools/node_modules/.bin/markdownlint-cli2
GIT_CLIFF := .tools/node_modules/.bin/git-cliff
GITHUB_SCHEMA := .tools/node_modules/@octokit/graphql-schema/schema.graphql

# Once `make schema` has fetched GitHub's schema, the fake GitHub checks every query against it.
export RELNOTES_TEST_GITHUB_SCHEMA = $(abspath $(wildcard $(GITHUB_SCHEMA)))

.PHONY: build demo schema test race lint lint-markdown fuzz docs bench dist clean

build:
	CGO_ENABLED=0 go build -ldflags '-X main.version=$(VERSION)' -o bin/relnotes ./cmd/relnotes

demo: build
	@scripts/demo bin/relnotes

# Needs Node.js.
schema: $(GITHUB_SCHEMA)

test:
	go test -timeout 30m ./...

# Otherwise each of the scenarios' commands would sleep for a second as it exits.
race:
	GORACE=atexit_sleep_ms=0 go test -race -timeout 60m ./...

lint: $(GOLANGCI_LINT)
	go build ./...
	go vet -tags manpages ./...
	$(GOLANGCI_LINT) run ./...

# Needs Node.js. Checks the docs, and what each built-in layout prints.
lint-markdown: $(MARKDOWNLINT)
	$(MARKDOWNLINT) '*.md' 'docs/**/*.md' 'testdata/layouts/*.md'

# make fuzz FUZZTIME=3m
FUZZTIME ?= 30s
fuzz:
	@for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x $$package || exit 1; \
		done; \
	done

docs:
	go test ./cmd/relnotes -run '^TestReference$$' -update

# Needs Node.js. docs/contributing/benchmarks.md lists the flags that BENCH may hold.
bench: build $(GIT_CLIFF)
	go run ./internal/testing/bench -relnotes bin/relnotes -peers .tools/node_modules $(BENCH)

dist:
	scripts/dist $(VERSION)

clean:
	rm -rf bin dist .tools

$(GOLANGCI_LINT):
	GOBIN=$(abspath $(dir $@)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT_VERSION)

$(MARKDOWNLINT):
	npm install --silent --prefix .tools markdownlint-cli2@0.22.1

$(GIT_CLIFF):
	npm install --silent --prefix .tools git-cliff@2.14.2

$(GITHUB_SCHEMA):
	npm install --silent --prefix .tools @octokit/graphql-schema@16.0.0
