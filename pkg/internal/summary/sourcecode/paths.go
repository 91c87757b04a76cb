package sourcecode

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// resolver turns the paths of one failure into the repository's. A directory is "." for
// the root, and "" when it is not known.
type resolver struct {
	Checkout
	Failure
	// root is the clone's absolute path, where only the failure itself reveals it.
	root string
	// packageDir holds the Go package that failed.
	packageDir string
	// workDir is what relative paths start from.
	workDir string
}

func (c Checkout) newResolver(f Failure) *resolver {
	r := &resolver{Checkout: c, Failure: f}
	r.packageDir = r.importDir(f.Package)
	r.findRoot()
	// An import path cannot tell a major version from a directory, and a real path can.
	for _, dir := range r.testDirs() {
		if dir, ok := r.absolute(dir); ok {
			r.packageDir = dir
			break
		}
	}
	r.workDir = r.directory(f.Directory)
	if f.IsList && len(f.Positions) > 0 && r.packageDir != "" {
		// The compiler names the package, and prints its files relative to where it ran.
		printed := path.Clean(f.Positions[0].File)
		if dir, ok := cutPathSuffix(path.Join(r.packageDir, path.Base(printed)), printed); ok {
			r.workDir = dir
		}
	}
	return r
}

// directory resolves one that make entered. With none, commands run at the root.
func (r *resolver) directory(entered string) string {
	switch {
	case !r.RanInClone:
		return ""
	case entered != "":
		dir, _ := r.absolute(entered)
		return dir
	case r.RanElsewhere:
		return ""
	}
	return "."
}

// testDirs are the absolute paths printed for the failed test's own directory. No other package can hold its _test.go files.
func (r *resolver) testDirs() (dirs []string) {
	if r.Test == "" {
		return nil
	}
	for _, p := range r.Positions {
		if path.IsAbs(p.File) && isGoTestFile(p.File) {
			dirs = append(dirs, path.Dir(p.File))
		}
	}
	if path.IsAbs(r.TestInfo.Dir) {
		return append([]string{r.TestInfo.Dir}, dirs...)
	}
	return dirs
}

// findRoot finds a clone outside GOPATH, such as /workspace, from a directory whose package is known.
func (r *resolver) findRoot() {
	try := func(absolute, dir string) {
		if root, ok := cutPathSuffix(absolute, dir); ok && r.root == "" && dir != "" && path.IsAbs(root) && !isForeign(absolute) {
			r.root = root
		}
	}
	for _, dir := range r.testDirs() {
		try(dir, r.packageDir)
	}
	for _, p := range r.Positions {
		try(path.Dir(p.File), r.importDir(functionPackage(p.Function)))
	}
}

// functionPackage is the import path in a frame's "example.com/shop/cart.(*Cart).Add".
func functionPackage(function string) string {
	function, _, _ = strings.Cut(function, "[") // type parameters hold paths too
	dir, last := path.Split(function)
	name, _, _ := strings.Cut(last, ".")
	return dir + strings.TrimSuffix(name, "_test")
}

// file resolves a position. It reports false for a dependency's, the runtime's, and any that is in doubt.
func (r *resolver) file(p message.Position) (string, bool) {
	printed := path.Clean(p.File)
	file, ok := "", false
	switch {
	case isForeign(printed):
	case path.IsAbs(printed):
		file, ok = r.absolute(printed)
	case isGoTestFile(printed) && !r.IsList && printed == path.Base(printed):
		// The testing package prints base names. Only a _test.go file is sure to be in the test's package.
		file, ok = path.Join(r.packageDir, printed), r.packageDir != ""
	case r.IsList || isRelativeToWorkDir(p.File):
		file, ok = r.relative(printed, p.Line)
	default:
		// A build with -trimpath prints import paths.
		if dir := r.importDir(path.Dir(printed)); dir != "" && path.Ext(printed) == ".go" {
			file, ok = path.Join(dir, path.Base(printed)), true
		}
	}
	return file, ok && isRepositoryPath(file) && file != "."
}

// isRelativeToWorkDir is true for the languages whose tracebacks print such paths. Java's print base names.
func isRelativeToWorkDir(file string) bool {
	return slices.Contains([]string{".py", ".rs", ".sh"}, path.Ext(file)) && strings.Contains(file, "/")
}

func (r *resolver) relative(printed string, line int) (string, bool) {
	switch {
	case r.workDir == "":
		return "", false
	case r.workDir == "." || strings.HasPrefix(printed, r.workDir+"/"):
		return printed, true
	case line == 0:
		return "", false // git's diffs start from the root, and gofmt's from where it ran
	}
	return path.Join(r.workDir, printed), true
}

// absolute resolves a path on the job's machine. Prow and ci-operator both clone to GOPATH/src.
func (r *resolver) absolute(name string) (string, bool) {
	if isForeign(name) {
		return "", false
	}
	_, below, _ := strings.Cut(name, "/go/src/")
	if rest, ok := r.cutRepository(below, false); ok {
		return rest, true
	}
	if r.root == "" {
		return "", false
	}
	return cutPathPrefix(name, r.root)
}

var majorVersion = search.MustCompile(`^v(?:[2-9]|[1-9]\d+)$`)

// importDir returns the directory of one of the repository's Go packages.
func (r *resolver) importDir(importPath string) string {
	dir, ok := r.cutRepository(importPath, true)
	if !ok || !isRepositoryPath(dir) {
		return ""
	}
	if first, _, _ := strings.Cut(dir, "/"); majorVersion.MatchString(first) {
		dir, _ = cutPathPrefix(dir, first)
	}
	return dir
}

// cutRepository returns what follows the repository's name in a path such as
// "sigs.k8s.io/kind/pkg/log". A fork keeps its upstream's import path, but is cloned under its own name.
func (r *resolver) cutRepository(name string, mayBeFork bool) (string, bool) {
	if rest, ok := cutPathPrefix(name, r.Alias); ok && r.Alias != "" {
		return rest, true
	}
	parts := strings.Split(name, "/")
	after := func(i int) (string, bool) { return path.Join(append([]string{"."}, parts[i+1:]...)...), true }
	isRepo := func(i int) bool { return i < len(parts) && r.Job.Repo != "" && strings.EqualFold(parts[i], r.Job.Repo) }
	switch {
	case !strings.Contains(parts[0], "."):
	case parts[0] != "github.com" && isRepo(1):
		return after(1)
	case isRepo(2) && (mayBeFork || strings.EqualFold(parts[1], r.Job.Org)):
		return after(2)
	case r.isLoneLog() && parts[0] == "github.com" && len(parts) > 2:
		return after(2) // with only a log, assume that this is the repository under test
	}
	return "", false
}

// isLoneLog is false for a job that names no repository, whose tests come from an image.
func (c Checkout) isLoneLog() bool {
	return c.Job.Repo == "" && c.Job.Name == "" && c.Job.FailedStep == ""
}

// foreignDirs hold dependencies, and what a build makes. Neither is the repository's own source.
var foreignDirs = []string{"vendor", "node_modules", "site-packages", "dist-packages", ".venv", ".tox", ".cargo", "_output", "_tmp", ".git"}

func isForeign(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.Contains(foreignDirs, part) || strings.Contains(part, "@v") // the module cache's
	})
}

// isRepositoryPath also refuses a path that was cut short or redacted.
func isRepositoryPath(name string) bool {
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-+@/", r)
	}
	return fs.ValidPath(name) && !strings.ContainsFunc(name, odd) && !isForeign(name)
}

func isGoTestFile(name string) bool { return strings.HasSuffix(name, "_test.go") }

// cutPathPrefix returns name relative to dir.
func cutPathPrefix(name, dir string) (string, bool) {
	if name == dir {
		return ".", true
	}
	rest, ok := strings.CutPrefix(name, dir+"/")
	if !ok {
		return "", false
	}
	return rest, true
}

// cutPathSuffix returns the directory to which rest is relative, if name ends in it.
func cutPathSuffix(name, rest string) (string, bool) {
	switch rest {
	case name:
		return ".", true
	case ".":
		return name, true
	}
	return strings.CutSuffix(name, "/"+rest)
}
