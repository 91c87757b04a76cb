package sourcecode

import (
	"path"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

// Refine uses a pull request's changed files to resolve the paths that the run alone could not: one
// from an unknown directory, or from a linter that ran in a subdirectory. It calls changed only for these.
func Refine(r *report.Report, changed func() []string) {
	for i := range r.Findings {
		if r.Findings[i].Role == report.Cause {
			refine(r.Job, &r.Findings[i], changed)
		}
	}
	for _, test := range r.FailedTests {
		if test.Unlisted != nil {
			refine(r.Job, test.Unlisted, changed)
		}
	}
}

func refine(job report.Job, cause *report.Finding, changed func() []string) {
	if len(cause.Message) == 0 {
		return
	}
	positions := message.Parse(strings.Join(cause.Message, "\n")).Positions
	if cause.Location == nil {
		cause.Location = amongChanged(job, positions, changed)
		return
	}
	move := func(l report.Location) report.Location {
		wasRelative := slices.ContainsFunc(positions, func(p message.Position) bool { return path.Clean(p.File) == l.Path })
		if !wasRelative || !strings.Contains(l.Path, "/") || slices.Contains(changed(), l.Path) {
			return l
		}
		if file, ok := only(changed(), func(file string) bool { return strings.HasSuffix(file, "/"+l.Path) }); ok {
			return locate(job, file, l.Line)
		}
		return l
	}
	// The report may share these with a cached one.
	cause.Location = new(move(*cause.Location))
	cause.OtherLocations = slices.Clone(cause.OtherLocations)
	for j, other := range cause.OtherLocations {
		cause.OtherLocations[j] = move(other)
	}
}

// libraryFrame matches the functions of Java's runtime and test libraries.
var libraryFrame = search.MustCompile(`^(?:java|javax|jdk|sun|kotlin|scala|junit|` +
	`org\.(?:junit|opentest4j|hamcrest|assertj|testng|mockito))\.`)

// amongChanged looks only at the first position that may be the repository's. A
// base name alone is not enough, since many packages have a "main.go".
func amongChanged(job report.Job, positions []message.Position, changed func() []string) *report.Location {
	for _, p := range positions {
		printed := path.Clean(p.File)
		isRuntime := path.Ext(printed) == ".go" && p.Function != "" && !strings.Contains(functionPackage(p.Function), ".")
		if isForeign(printed) || isRuntime || libraryFrame.MatchString(p.Function) {
			continue
		}
		if class, _, ok := strings.Cut(p.Function, "."+strings.TrimSuffix(printed, path.Ext(printed))); ok && path.Ext(printed) != ".go" {
			printed = path.Join(strings.ReplaceAll(class, ".", "/"), printed)
		}
		if !strings.Contains(printed, "/") {
			return nil
		}
		inUnknownDir := path.IsAbs(printed) && !strings.Contains(printed, "/go/src/")
		file, ok := only(changed(), func(file string) bool {
			return file == printed || strings.HasSuffix(file, "/"+printed) ||
				inUnknownDir && strings.Contains(file, "/") && strings.HasSuffix(printed, "/"+file)
		})
		if !ok || isForeign(file) {
			return nil
		}
		return new(locate(job, file, p.Line))
	}
	return nil
}

func only(files []string, fits func(string) bool) (string, bool) {
	first := slices.IndexFunc(files, fits)
	if first < 0 || slices.ContainsFunc(files[first+1:], fits) {
		return "", false
	}
	return files[first], true
}
