package sourcecode

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/internal/textutil/shell"
)

// command returns the narrowest command that reproduces the failure, or "".
func (r *resolver) command() string {
	if !r.RanInClone {
		return ""
	}
	job := r.jobCommand()
	// Options and variables change what a target does, and only the job's command has them.
	isOptionOrVariable := func(word string) bool { return word[0] == '-' || strings.Contains(word, "=") }
	if len(job) > 0 && job[0] == "make" && slices.ContainsFunc(job, isOptionOrVariable) {
		return cmp.Or(join(r.testCommand()), join(job))
	}
	return cmp.Or(join(r.testCommand()), join(r.makeCommand()), join(r.vetCommand()), join(job), join(r.gofmtCommand()))
}

// join quotes words for the shell. It returns "" if one cannot be quoted, or was cut short or redacted.
func join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		safe, ok := shell.Quote(word)
		if !ok || strings.Contains(word, "…") || strings.Contains(word, "REDACTED") {
			return ""
		}
		quoted[i] = safe
	}
	return strings.Join(quoted, " ")
}

func (r *resolver) testCommand() []string {
	switch r.TestInfo.Runner {
	case observation.GoTest:
		if r.Test == "TestMain" { // stands for a failure outside any test
			return r.goTest()
		}
		return r.goTest("-run", goTestPattern(r.Test))
	case observation.Ginkgo:
		return r.goTest("-ginkgo.focus", ginkgoFocus(r.Test))
	case observation.OpenShiftTests:
		if originTest.MatchString(r.Test) && !originDisruptive.MatchString(r.Test) {
			return []string{"openshift-tests", "run-test", r.Test}
		}
	case observation.Pytest:
		file, _, _ := strings.Cut(r.TestInfo.NodeID, "::")
		if r.workDir == "." && path.Ext(file) == ".py" && isRepositoryPath(file) && !strings.ContainsAny(file[:1], "-@") {
			return []string{"pytest", r.TestInfo.NodeID}
		}
	default:
	}
	return nil
}

var (
	// originTest matches a test's whole name. The other results of openshift-tests come from monitors, which watch a whole run.
	originTest = search.MustCompile(`^\[.*\[Suite:.*\]$`)
	// originDisruptive matches the tests that upgrade or break the cluster that they run on.
	originDisruptive = search.MustCompile(`\[(?:Suite:upgrade|Feature:ClusterUpgrade|Disruptive)\]`)
)

var importPath = search.MustCompile(`^[a-z0-9][a-z0-9-]*(?:\.[a-z0-9-]+)+(?:/\w[\w.-]*)*$`)

// goPackage names the failed package as an argument of the go command.
func (r *resolver) goPackage() string {
	switch {
	case r.packageDir == ".":
		return "."
	case r.packageDir != "" && isRepositoryPath(r.packageDir):
		return "./" + r.packageDir
	case r.isLoneLog() && importPath.MatchString(r.Package):
		return r.Package
	}
	return ""
}

func (r *resolver) goTest(selection ...string) []string {
	if slices.Contains(selection, "") || r.goPackage() == "" {
		return nil
	}
	words := []string{"go", "test"}
	if r.IsRace {
		words = append(words, "-race")
	}
	if r.Tags != "" {
		words = append(words, "-tags="+r.Tags)
	}
	return slices.Concat(words, []string{r.goPackage()}, selection)
}

var goTestName = search.MustCompile(`^(?:Test|Example|Fuzz)[\pL\pN_]*$`)

// goTestPattern runs the whole test, since a subtest may have a generated name or need
// those before it. The methods of a testify suite are tests in their own right.
func goTestPattern(name string) string {
	parts := strings.Split(name, "/")
	switch {
	case !goTestName.MatchString(parts[0]):
		return ""
	case len(parts) > 1 && goTestName.MatchString(parts[1]):
		return "^" + parts[0] + "$/^" + parts[1] + "$"
	}
	return "^" + parts[0] + "$"
}

var (
	// ginkgoLabels matches the end of a spec's name, where Ginkgo prints labels that it does not match a focus against.
	ginkgoLabels = search.MustCompile(`(?: ?\[[^\]]*\])+$`)
	// ginkgoSuiteNode matches a node such as BeforeSuite. A focus on it selects no spec, and so passes.
	ginkgoSuiteNode = search.MustCompile(`^\w+Suite$`)
)

// ginkgoFocus allows any space between words, since the readers collapse a name's spaces and Ginkgo does not.
func ginkgoFocus(spec string) string {
	if ginkgoSuiteNode.MatchString(spec) {
		return ""
	}
	words := strings.Fields(regexp.QuoteMeta(ginkgoLabels.ReplaceAllString(spec, "")))
	return strings.Join(words, `\s+`)
}

// vetCommand also compiles a package's tests.
func (r *resolver) vetCommand() []string {
	if !r.IsList || r.goPackage() == "" {
		return nil
	}
	return []string{"go", "vet", r.goPackage()}
}

// gofmtCommand is for a job that calls gofmt from a script too involved to paste.
func (r *resolver) gofmtCommand() []string {
	if !r.IsList || len(r.Positions) == 0 || !strings.Contains(strings.Join(r.Command, " "), "gofmt ") {
		return nil
	}
	file, ok := r.file(r.Positions[0])
	if !ok || path.Ext(file) != ".go" {
		return nil
	}
	return []string{"gofmt", "-s", "-d", "./" + file}
}

var (
	makeTarget = search.MustCompile(`^\w[\w./-]*$`)
	// changesThings matches names of commands that would act on the reader's cluster, registry or machine.
	changesThings = search.MustCompile(`(?i)(?:^|[^a-z])(?:(?:un)?(?:deploy|install)|push|publish|release|promote|upload|destroy|delete|` +
		`clean(?:up)?|teardown|apply|(?:de)?provision|up|down)(?:[^a-z]|$)`)
)

func (r *resolver) makeCommand() []string {
	dir := r.directory(r.TargetDirectory)
	switch {
	case !makeTarget.MatchString(r.Target) || changesThings.MatchString(r.Target) || !isRepositoryPath(dir):
		return nil
	case dir == ".":
		return []string{"make", r.Target}
	}
	return []string{"make", "-C", "./" + dir, r.Target}
}

var (
	// wrappers are the entry points of Prow's common images, which set up the pod and run their arguments.
	wrappers  = []string{"runner.sh", "runner", "wrapper.sh", "entrypoint"}
	shells    = []string{"bash", "sh"}
	buildTool = search.MustCompile(`^(?:make|mage|pytest|tox|go (?:test|vet|build)|cargo (?:test|build|check|clippy)|` +
		`golangci-lint run|(?:npm|yarn) test)(?: |$)`)
	plainWord = search.MustCompile(`^[\w./:,=+-]+$`)
	// leavesClone matches a path outside the repository, and the options by which make or go run another program.
	leavesClone = search.MustCompile(`(?:^|=|^-\w)/|(?:^|[=/])\.\.(?:/|$)|^-+(?:E|eval|exec|toolexec|vettool)|^\.?SHELL`)
)

// jobCommand is the job's own, if that is one build tool or one of the repository's scripts, with plain arguments.
func (r *resolver) jobCommand() []string {
	words := r.Command
	for len(words) > 0 && slices.Contains(wrappers, path.Base(words[0])) {
		words = words[1:]
	}
	if len(words) == 3 && slices.Contains(shells, path.Base(words[0])) && words[1] == "-c" {
		words = strings.Split(strings.TrimSpace(words[2]), " ")
	}
	line := strings.Join(words, " ")
	unsafe := func(word string) bool {
		enablesLinter := words[0] == "golangci-lint" && word == "-E"
		return !plainWord.MatchString(word) || leavesClone.MatchString(word) && !enablesLinter
	}
	if len(words) == 0 || r.RanElsewhere {
		return nil
	}
	if slices.ContainsFunc(words, unsafe) || changesThings.MatchString(line) || redact.Text(line) != line {
		return nil
	}
	script := words[0]
	if slices.Contains(shells, script) && len(words) > 1 {
		script = words[1]
	}
	isScript := strings.Contains(script, "/") && !strings.Contains(script, "=")
	if isScript || buildTool.MatchString(line) {
		return words
	}
	return nil
}
