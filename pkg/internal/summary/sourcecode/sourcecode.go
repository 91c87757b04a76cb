// Package sourcecode finds a failure's file and line in the repository under test,
// and a command that reproduces it. Where either is uncertain it gives none.
package sourcecode

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

// Checkout is the clone that a job ran in. It is empty for a lone log.
type Checkout struct {
	Job report.Job
	// Alias is Prow's path_alias: the clone's directory below GOPATH/src, and usually its Go module.
	Alias string
	// Command is that of the job's container.
	Command []string
	// RanElsewhere is true when the job's working directory was another repository.
	RanElsewhere bool
}

// Failure is what a cause's output says about its origin. All its text comes from artifacts.
type Failure struct {
	// Positions are as they were printed, the likeliest first.
	Positions []message.Position
	// IsList is true when each position is an error of its own, as a compiler's are.
	IsList bool
	// RanInClone is false for the output of a program that ran somewhere else, such as in a pod.
	RanInClone bool
	// Directory is the one that make said it had entered, if any.
	Directory string
	// Package is the Go package that failed.
	Package string

	Test     string
	TestInfo observation.TestInfo
	IsRace   bool
	// Tags are the build tags of the last "go test" that the log echoed.
	Tags string

	// Target is the make target that failed, and TargetDirectory where that make ran.
	Target, TargetDirectory string
}

// maxLocations bounds the links for one cause.
const maxLocations = 10

// Describe fills in a cause's location, package and command.
func (c Checkout) Describe(cause *report.Finding, f Failure) {
	r := c.newResolver(f)
	if f.IsList && len(f.Positions) == 0 {
		f.Positions = namedFiles(cause.Message)
	}
	var locations []report.Location
	for _, position := range f.Positions {
		file, ok := r.file(position)
		if !ok {
			continue
		}
		location := locate(c.Job, file, position.Line)
		if !slices.Contains(locations, location) {
			locations = append(locations, location)
		}
		if !f.IsList || len(locations) == maxLocations {
			break
		}
	}
	if len(locations) > 0 {
		cause.Location = &locations[0]
	}
	if len(locations) > 1 {
		cause.OtherLocations = locations[1:]
	}
	if f.Test != "" {
		cause.Package = r.packageDir
	}
	cause.Reproduce = r.command()
}

// namedFiles finds the files in a verify script's free-form message. Only an absolute path is
// certain to be a file. A shell script is skipped: it is what the message says to run.
func namedFiles(lines []string) (positions []message.Position) {
	for word := range strings.FieldsSeq(strings.Join(lines, " ")) {
		file := strings.Trim(word, `"'.,:;()`)
		if extension := path.Ext(file); path.IsAbs(file) && extension != "" && extension != ".sh" {
			positions = append(positions, message.Position{File: file})
		}
	}
	return positions
}

var (
	gitHubName = search.MustCompile(`^[\w-]+/[\w.-]+$`)
	commitID   = search.MustCompile(`^[0-9a-f]{7,64}$`)
)

// locate links a file at the commit under test. A batch tests a merge that GitHub does not have.
func locate(job report.Job, file string, line int) report.Location {
	location := report.Location{Path: file, Line: max(line, 0)}
	name := job.Org + "/" + job.Repo
	if !gitHubName.MatchString(name) || !commitID.MatchString(job.Commit) || job.Type == "batch" {
		return location
	}
	page := job.RepoURL
	if page == "" {
		page = "https://github.com/" + name
	}
	location.URL = page + (&url.URL{Path: path.Join("/blob", job.Commit, file)}).EscapedPath()
	if line > 0 {
		// GitHub shows these files rendered, without their lines.
		if slices.Contains([]string{".md", ".adoc", ".rst"}, strings.ToLower(path.Ext(file))) {
			location.URL += "?plain=1"
		}
		location.URL += fmt.Sprint("#L", line)
	}
	return location
}
