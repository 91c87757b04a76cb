package history

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// fileLink is the connection between a failure and the PR's files. The zero value means none.
type fileLink struct {
	// file is the changed file, and sentence explains the connection.
	file, sentence string
	// exact is true when the failure is certainly in that file.
	exact bool
}

// linkTo returns the strongest connection between a failure and the files that a PR changes.
func (f failure) linkTo(changed []string) fileLink {
	if len(changed) == 0 {
		return fileLink{}
	}
	file, exact := f.changedLocation(changed), true
	if file == "" {
		file, exact = f.changedMention(changed)
	}
	switch {
	case exact:
		return fileLink{file: file, exact: true, sentence: fmt.Sprintf("The error is in %s, which this PR changes.", code(file))}
	case file != "" && f.Location == nil: // with a location, the name is known to mean another file
		return fileLink{file: file, sentence: fmt.Sprintf("The error names %s, which this PR changes.", code(file))}
	}
	if at := slices.IndexFunc(changed, f.isInTestsPackage); at >= 0 {
		return fileLink{file: changed[at], sentence: fmt.Sprintf("This PR changes %s, in the test's package.", code(changed[at]))}
	}
	return fileLink{}
}

func (f failure) changedLocation(changed []string) string {
	if f.Location != nil && slices.Contains(changed, f.Location.Path) {
		return f.Location.Path
	}
	for _, location := range f.OtherLocations {
		if slices.Contains(changed, location.Path) {
			return location.Path
		}
	}
	return ""
}

// mentionPattern finds a file with an extension, and the line number after it, if any.
var mentionPattern = search.MustCompile(`([\w@+./-]*\w\.[A-Za-z]\w*)([:(]\[?(?:line )?\d+)?`)

// changedMention returns a changed file that the failure's text names. It is exact
// when the whole path is named, and not only its end, as `go test` prints it.
func (f failure) changedMention(changed []string) (file string, exact bool) {
	text := f.text()
	for _, match := range mentionPattern.FindAll(text) {
		named, hasLine := strings.TrimPrefix(text[match[2]:match[3]], "./"), match[4] >= 0
		// The end of a dependency's path may equal one of the repository's own.
		dependency := strings.Contains(named, "@") || strings.Contains(named, "vendor/") || strings.Contains(named, "node_modules/")
		for _, candidate := range changed {
			switch {
			case named == candidate, !dependency && strings.Contains(candidate, "/") && strings.HasSuffix(named, "/"+candidate):
				return candidate, true
			case file == "" && hasLine && strings.HasSuffix(candidate, "/"+named):
				file = candidate
			}
		}
	}
	return file, false
}

// sourceFile returns the file that a compiler or linter rejected, or "".
func (f failure) sourceFile() string {
	if file, isFile := strings.CutPrefix(f.Subject, "file/"); isFile && isSource(file) {
		return file
	}
	if f.Location != nil && f.Location.Line > 0 {
		return f.Location.Path
	}
	text := f.text()
	for _, match := range mentionPattern.FindAll(text) {
		// "registry.example.com:5000" is not a file.
		if named := text[match[2]:match[3]]; match[4] >= 0 && strings.Contains(named, "/") && !strings.HasPrefix(named, "//") {
			return named
		}
	}
	return ""
}

func (f failure) text() string {
	lines := append([]string{f.Summary}, f.Message...)
	for _, evidence := range f.Evidence {
		lines = append(lines, evidence.Text)
	}
	return strings.Join(lines, "\n")
}

// isInTestsPackage is true for a source file in the package of the failed test.
func (f failure) isInTestsPackage(file string) bool {
	dir := path.Dir(file)
	switch {
	case f.test == nil || !isSource(file):
		return false
	case f.Package != "":
		return dir == f.Package
	case strings.Contains(f.test.Package, "/"): // a Go import path
		return strings.HasSuffix(f.test.Package, "/"+dir)
	}
	// A Java class, whose package is a directory below src/main. Tests of one package do not affect each other.
	inPackage := path.Dir(strings.ReplaceAll(f.test.Package, ".", "/"))
	return inPackage != "." && !strings.Contains("/"+dir, "/src/test/") && strings.HasSuffix("/"+dir, "/"+inPackage)
}

// isSource is false for the documents and settings that are kept next to a package's code.
func isSource(file string) bool {
	return !slices.Contains([]string{"", ".md", ".txt", ".adoc", ".rst", ".yaml", ".yml", ".png", ".svg"}, path.Ext(file))
}
