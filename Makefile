GO            ?= go
GOLANGCI_LINT ?= golangci-lint
VERSION       ?= $(shell git describe --tags --always --dirty 2>/dev/null)
PLATFORMS     ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64
FUZZTIME      ?= 30s

# The tag leaves gRPC out of the storage client. Everything also builds without it.
TAGS    := -tags=disable_grpc_modules
LDFLAGS := -ldflags='-s -w -X github.com/whyred/whyred/pkg/cli.release=$(VERSION)'

# Prow's config package imports encoding/json/jsontext, which Go 1.26 has only with this setting.
PROW_ENV := GOEXPERIMENT=jsonv2

.PHONY: build test e2e lint vet docs demo dist bench fuzz clean

build:
	$(GO) build $(TAGS) $(LDFLAGS) -o whyred ./cmd/whyred

test:
	$(GO) test $(TAGS) ./...

# whyred under Prow's own pod utilities, which take minutes to build the first time.
# Each is given its name as in Prow's images, since it puts that in its log lines.
e2e: build
	set -e; for name in initupload entrypoint sidecar checkconfig; do \
		$(PROW_ENV) $(GO) -C ci/e2e build $(TAGS) -ldflags="-X sigs.k8s.io/prow/pkg/version.Name=$$name" -o "$(CURDIR)/.cache/e2e/" sigs.k8s.io/prow/cmd/$$name; \
	done
	$(PROW_ENV) $(GO) -C ci/e2e build $(TAGS) -o "$(CURDIR)/.cache/e2e/" ./...
	PATH="$(CURDIR):$(CURDIR)/.cache/e2e:$$PATH" $(GO) test $(TAGS),e2e -count=1 ./pkg/internal/testutil/e2e

# The linter's default cache is shared by all clones and replays the paths of
# the first, which .golangci.yml's exclusions then miss.
lint:
	GOLANGCI_LINT_CACHE="$(CURDIR)/.cache/lint" $(GOLANGCI_LINT) run ./...
	cd ci/e2e && $(PROW_ENV) GOLANGCI_LINT_CACHE="$(CURDIR)/.cache/lint" $(GOLANGCI_LINT) run ./...

vet:
	$(GO) vet $(TAGS),e2e ./...
	$(PROW_ENV) $(GO) -C ci/e2e vet $(TAGS) ./...

docs: build
	./whyred rules list --output markdown > docs/rule-reference.md
	$(GO) test $(TAGS) ./pkg/internal/diagnose -run TestTheTablesInTheDocsAreCurrent -update

demo: build
	./whyred analyze fixtures/demo --junit out/junit_whyred.xml --html out/whyred-summary.html
	@./whyred analyze fixtures/demo --output markdown > out/comment.md
	@echo
	@echo "Wrote the comment to out/comment.md, the XML to out/junit_whyred.xml"
	@echo "and the page to out/whyred-summary.html."

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch $(GO) build -trimpath $(TAGS) $(LDFLAGS) -o dist/whyred-$$os-$$arch ./cmd/whyred; \
	done
	cd dist && $$(command -v sha256sum || echo shasum -a 256) whyred-* > SHA256SUMS

# One package at a time, so that they do not time each other.
bench:
	$(GO) test $(TAGS) -run '^$$' -bench . -benchtime 5x ./cmd/whyred
	$(GO) test $(TAGS) -p 1 -run '^$$' -bench . -benchmem ./pkg/...

# "go test -fuzz" takes one target at a time.
fuzz:
	@set -e; grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' pkg | while IFS=': ' read -r file _ target; do \
		echo "$$target in $${file%/*}"; \
		$(GO) test $(TAGS) -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) "./$${file%/*}"; \
	done

clean:
	rm -rf whyred dist out .cache
