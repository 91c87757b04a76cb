package sourcecode_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/summary/sourcecode"
	"github.com/whyred/whyred/pkg/report"
)

const (
	module = "github.com/acme/shop"
	clone  = "/home/prow/go/src/" + module
	commit = "4f9c2ab"
)

var shop = sourcecode.Checkout{Job: report.Job{Org: "acme", Repo: "shop", Commit: commit}}

func at(files ...string) (positions []message.Position) {
	for _, file := range files {
		file, function, _ := strings.Cut(file, " in ")
		positions = append(positions, message.Position{File: file, Line: 7, Function: function})
	}
	return positions
}

func goTest(pkg string, files ...string) sourcecode.Failure {
	return sourcecode.Failure{
		Test: "TestAdd", TestInfo: observation.TestInfo{Runner: observation.GoTest},
		Package: pkg, Positions: at(files...), RanInClone: true,
	}
}

func lint(directory string, files ...string) sourcecode.Failure {
	return sourcecode.Failure{IsList: true, RanInClone: true, Directory: directory, Positions: at(files...)}
}

func describe(c sourcecode.Checkout, f sourcecode.Failure) (cause report.Finding) {
	c.Describe(&cause, f)
	return cause
}

func pathOf(cause report.Finding) string {
	if cause.Location == nil {
		return ""
	}
	return cause.Location.Path
}

func TestLocation(t *testing.T) {
	compiled := lint("", "v1/types.go")
	compiled.Package = module + "/api/v1"
	for name, c := range map[string]struct {
		failure sourcecode.Failure
		want    string
	}{
		"base name and package":     {goTest(module+"/cart", "cart_test.go"), "cart/cart_test.go"},
		"root package":              {goTest(module, "shop_test.go"), "shop_test.go"},
		"major version":             {goTest(module+"/v3/cart", "cart_test.go"), "cart/cart_test.go"},
		"directory like a version":  {goTest(module+"/v3/cart", clone+"/v3/cart/cart_test.go"), "v3/cart/cart_test.go"},
		"API version":               {goTest(module+"/v1", "types_test.go"), "v1/types_test.go"},
		"vanity path":               {goTest("sigs.example.io/shop/cart", "cart_test.go"), "cart/cart_test.go"},
		"fork":                      {goTest("github.com/upstream/shop/cart", "cart_test.go"), "cart/cart_test.go"},
		"another repository's test": {goTest("github.com/acme/tools/cart", "cart_test.go"), ""},
		"no package":                {goTest("", "cart_test.go"), ""},
		"a helper of any package":   {goTest(module+"/cart", "controller.go"), ""},
		"first frame of ours": {goTest(module+"/cart", "/usr/local/go/src/runtime/panic.go", "/go/pkg/mod/example.com/shop@v1.2.0/a.go",
			clone+"/vendor/example.com/b/b.go", clone+"/price/price.go", clone+"/cart/cart_test.go"), "price/price.go"},
		"only dependencies":       {goTest(module+"/cart", "/usr/local/go/src/testing/testing.go", "/go/src/github.com/other/shop/a.go"), ""},
		"clone found by the test": {goTest(module+"/cart", "/workspace/price/price.go", "/workspace/cart/cart_test.go"), "price/price.go"},
		"clone found by a frame":  {goTest("", "/opt/src/price/price.go in "+module+"/price.(*List).Get"), "price/price.go"},
		"trimpath":                {goTest(module+"/cart", "runtime/panic.go", module+"/price/price.go"), "price/price.go"},
		"unknown directory":       {goTest("", "/workspace/price/price.go"), ""},
		"linter":                  {lint("", "./cart/cart.go"), "cart/cart.go"},
		"linter under make -C":    {lint(clone+"/api", "v1/types.go"), "api/v1/types.go"},
		"make went elsewhere":     {lint("/tmp/build", "src/main.c"), ""},
		"compiler in a submodule": {compiled, "api/v1/types.go"},
		"outside the clone":       {lint("", "../tools/a.go"), ""},
		"cut short":               {lint("", "pkg/…/a.go"), ""},
		"in a pod":                {sourcecode.Failure{Positions: at("app/main.py")}, ""},
	} {
		assert.Equal(t, c.want, pathOf(describe(shop, c.failure)), name)
	}
}

func TestAFileThatAVerifyScriptNames(t *testing.T) {
	cause := report.Finding{Message: []string{"Run " + clone + "/hack/update.sh: see /tmp/out.txt, '" + clone + "/docs/api.md' is stale."}}
	shop.Describe(&cause, lint(""))
	assert.Equal(t, "docs/api.md", pathOf(cause))
	assert.Empty(t, cause.OtherLocations)
}

func TestTheRepositoryIsGuessedOnlyForALoneLog(t *testing.T) {
	f := goTest("", module+"/test/e2e.go")
	assert.Equal(t, "test/e2e.go", pathOf(describe(sourcecode.Checkout{}, f)))
	assert.Empty(t, pathOf(describe(sourcecode.Checkout{Job: report.Job{Name: "nightly"}}, f)))
}

func TestAPathAliasNamesTheClone(t *testing.T) {
	aliased := shop
	aliased.Alias = "example.io/store"
	assert.Equal(t, "cart/cart_test.go", pathOf(describe(aliased, goTest("example.io/store/cart", "cart_test.go"))))
	assert.Equal(t, "a.go", pathOf(describe(aliased, goTest("", "/home/prow/go/src/example.io/store/a.go"))))
}

func TestLinks(t *testing.T) {
	const blob = "https://" + module + "/blob/" + commit
	f := lint("", "a.go", "a.go", "docs/größe.md", "go.mod")
	f.Positions[3].Line = 0
	cause := describe(shop, f)
	assert.Equal(t, &report.Location{Path: "a.go", Line: 7, URL: blob + "/a.go#L7"}, cause.Location)
	assert.Equal(t, []report.Location{
		{Path: "docs/größe.md", Line: 7, URL: blob + "/docs/gr%C3%B6%C3%9Fe.md?plain=1#L7"}, {Path: "go.mod", URL: blob + "/go.mod"},
	}, cause.OtherLocations)

	enterprise, batch := shop, shop
	enterprise.Job.RepoURL, batch.Job.Type = "https://git.example.com/acme/shop", "batch"
	assert.Equal(t, "https://git.example.com/acme/shop/blob/4f9c2ab/a.go#L7", describe(enterprise, f).Location.URL)
	assert.Empty(t, describe(batch, f).Location.URL)
	assert.Equal(t, &report.Location{Path: "a.go", Line: 7}, describe(sourcecode.Checkout{}, f).Location)
}

func TestTheCommandForATest(t *testing.T) {
	type failure = sourcecode.Failure
	runner := func(runner observation.Runner, name string) func(*failure) {
		return func(f *failure) { f.TestInfo.Runner, f.Test, f.TestInfo.NodeID = runner, name, name }
	}
	for want, edit := range map[string]func(*failure){
		`go test ./cart -run '^TestAdd$'`:                        func(f *failure) { f.Test = "TestAdd/seed_8812" },
		`go test ./cart`:                                         func(f *failure) { f.Test = "TestMain" },
		`go test ./cart -run '^TestSuite$/^TestAdd$'`:            func(f *failure) { f.Test = "TestSuite/TestAdd/empty" },
		`go test -race -tags=e2e ./cart -run '^TestAdd$'`:        func(f *failure) { f.IsRace, f.Tags = true, "e2e" },
		`go test ./cart -ginkgo.focus 'A\s+\(new\)\s+cart'\''s'`: runner(observation.Ginkgo, "A (new) cart's [slow, db]"),
		`openshift-tests run-test '[sig-cli] oc [Suite:all]'`:    runner(observation.OpenShiftTests, "[sig-cli] oc [Suite:all]"),
		`pytest 'tests/test_cart.py::test_adds[$(id)]'`:          runner(observation.Pytest, "tests/test_cart.py::test_adds[$(id)]"),
	} {
		f := goTest(module + "/cart")
		edit(&f)
		assert.Equal(t, want, describe(shop, f).Reproduce)
	}
	for name, edit := range map[string]func(*failure){
		"no test's name":  func(f *failure) { f.Test = "Test;reboot" },
		"hostile package": func(f *failure) { f.Package = module + "/$(id)" },
		"a monitor":       runner(observation.OpenShiftTests, "[sig-node] pods should not restart"),
		"an upgrade":      runner(observation.OpenShiftTests, "[sig-arch] Cluster should remain functional [Suite:upgrade]"),
		"a sentence":      runner(observation.OpenShiftTests, "test '[sig-cli] oc [Suite:all]' passed too seldom"),
		"an option":       runner(observation.Pytest, "-pevil.py::x"),
		"suite's set-up":  runner(observation.Ginkgo, "BeforeSuite"),
		"redacted":        runner(observation.Ginkgo, "logs in with [REDACTED] twice"),
		"kuttl":           runner(observation.Kuttl, "kuttl/harness/apps"),
		"in a pod":        func(f *failure) { f.RanInClone = false },
	} {
		f := goTest(module + "/cart")
		edit(&f)
		assert.Empty(t, describe(shop, f).Reproduce, name)
	}
	fromLoneLog := describe(sourcecode.Checkout{}, goTest("example.com/calc"))
	assert.Equal(t, `go test example.com/calc -run '^TestAdd$'`, fromLoneLog.Reproduce)
}

func TestTheCommandForAJob(t *testing.T) {
	for _, c := range []struct{ job, target, directory, want string }{
		{"", "lint", "", "make lint"},
		{"make|verify", "verify-gofmt", "", "make verify-gofmt"},
		{"", "lint", clone + "/api", "make -C ./api lint"},
		{"make|-f|ci.mk|lint|FAST=1", "lint", "", "make -f ci.mk lint FAST=1"},
		{"runner.sh|./hack/verify.sh|--all", "", "", "./hack/verify.sh --all"},
		{"/bin/bash|-c|go vet ./...\n", "", "", "go vet ./..."},
		{`bash|-c|test -z "$(gofmt -s -d .)"`, "", "", "gofmt -s -d ./cart/cart.go"},
		{"golangci-lint|run|-E|misspell", "", "", "golangci-lint run -E misspell"},
		{"make|-E|include|lint", "", "", ""},
		{"", "lint", "/tmp/other", ""},
		{"", "--eval=x", "", ""},
		{"", "$(id)", "", ""},
		{"make|deploy", "deploy", "", ""},
		{"ci-operator|--target=lint", "", "", ""},
		{"rm|-rf|cart", "", "", ""},
		{"bash|-c|make lint; rm -rf ~", "", "", ""},
		{"../other/run.sh", "", "", ""},
		{"make|-f|/tmp/x.mk", "", "", ""},
		{"make|lint|OUT=$(ARTIFACTS)", "", "", ""},
		{"./hack/e2e.sh|--password=hunter2hunter2", "", "", ""},
	} {
		checkout, f := shop, lint("", "cart/cart.go")
		f.Target, f.TargetDirectory = c.target, c.directory
		if c.job != "" {
			checkout.Command = strings.Split(c.job, "|")
		}
		assert.Equal(t, c.want, describe(checkout, f).Reproduce, c)
	}
}

func TestAJobThatRanInAnotherRepositoryGetsNoLocationOrCommand(t *testing.T) {
	checkout, f := shop, lint("", "cart/cart.go")
	checkout.RanElsewhere, checkout.Command, f.Target = true, []string{"make", "lint"}, "lint"
	assert.Equal(t, report.Finding{}, describe(checkout, f))
}

// A real shell splits the command, with a function in place of the program.
func FuzzASpecsNameReachesTheProgramAsOnePattern(f *testing.F) {
	for _, name := range []string{"a $(echo x) `echo y` 'z' \"q\"", "a; echo x", `a\'; echo x`, "a\necho x", "-x *"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		failure := goTest(module + "/cart")
		failure.TestInfo.Runner, failure.Test = observation.Ginkgo, name
		command := describe(shop, failure).Reproduce
		if command == "" || strings.Contains(name, "[") {
			return
		}
		sh := exec.Command("sh", "-c", `go() { printf '%s\n' "$@"; }; `+command)
		sh.Dir = t.TempDir()
		out, err := sh.Output()
		require.NoError(t, err)
		focus := strings.Join(strings.Fields(regexp.QuoteMeta(name)), `\s+`)
		assert.Equal(t, "test\n./cart\n-ginkgo.focus\n"+focus+"\n", string(out))
	})
}
