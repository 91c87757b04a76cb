// Package markdown renders whyred's results as GitHub Markdown in which the text
// of artifacts can mention nobody, run no Prow command and become no markup.
package markdown

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// Marker is the first line of whyred's comment.
const Marker = "<!-- whyred -->"

// maxBytes stays under GitHub's 65,536 characters however they are counted.
const maxBytes = 65000

// Options are the choices that a rendering leaves open.
type Options struct {
	// QuotePrivate allows text from runs that were read with credentials.
	QuotePrivate bool
}

// detail says how much of each cause is shown.
type detail struct {
	fold     bool
	evidence int  // lines for a cause
	sections bool // false gives each cause one line
	jobs     int  // named for a cause
	summary  int  // characters
}

// details runs from the whole comment to the least that still names every cause.
func details() []detail {
	return []detail{
		{fold: true, evidence: 4, sections: true, jobs: math.MaxInt, summary: maxProse},
		{evidence: 4, sections: true, jobs: math.MaxInt, summary: maxProse},
		{evidence: 1, sections: true, jobs: math.MaxInt, summary: maxProse},
		{sections: true, jobs: math.MaxInt, summary: maxProse},
		{jobs: 3, summary: 200},
		{summary: 120},
		{summary: 40},
		{},
	}
}

// Comment returns the comment for a digest whose Pull is set.
func Comment(d *report.Digest, opts Options) string {
	if d.Failed == 0 {
		return Marker + "\n" + nothingRed(d) + "\n"
	}
	p := page{digest: d, scope: openPull}
	if d.Pull.Merged {
		p.scope = mergedPull
	}
	for _, group := range d.Groups {
		p.causes = append(p.causes, newCause(group.Examples, opts))
	}
	slices.SortStableFunc(p.causes, func(a, b cause) int { return wording.AuthorsFirst(a.Failure, b.Failure) })
	return p.fit()
}

// Report writes one run's diagnosis in the shape of the comment.
func Report(w io.Writer, r *report.Report, opts Options) error {
	p := page{causes: []cause{newCause([]*report.Report{r}, opts)}, scope: noPull}
	if r.Job.Pull != 0 {
		p.scope = openPull
	}
	_, err := io.WriteString(w, p.fit())
	return err
}

// page is a rendering of a pull request or, when digest is nil, of one report.
type page struct {
	digest *report.Digest
	causes []cause
	scope  scope
}

func (p page) fit() string {
	var body string
	for _, level := range details() {
		if body = p.render(level); len(body) <= maxBytes {
			break
		}
	}
	return body
}

func (p page) render(level detail) string {
	blocks := []string{wording.Join("\n", Marker, "### "+p.heading(level), p.tally())}
	switch {
	case p.causes[0].Lead.Category == report.None:
	case !level.sections:
		blocks = append(blocks, p.list(level), "Details are left out to fit GitHub's limit.")
	default:
		for i, c := range p.causes {
			section := c.section(level, p.scope)
			if len(p.causes) > 1 {
				section = fmt.Sprintf("#### %d. %s\n%s", i+1, c.title(level, p.scope), section)
			}
			blocks = append(blocks, section)
		}
	}
	if level.fold {
		blocks = append(blocks, p.fold())
	}
	if p.digest != nil {
		blocks = append(blocks, "<sub>"+wording.Join(" ", "whyred edits this comment as jobs finish.", p.seeYourself())+"</sub>")
	}
	return wording.Join("\n\n", blocks...) + "\n"
}

func (p page) list(level detail) string {
	var lines []string
	for i, c := range p.causes {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, wording.Join(" · ", code(string(c.Lead.Category)), c.title(level, p.scope), c.jobs(level))))
	}
	return strings.Join(lines, "\n")
}

func (p page) seeYourself() string {
	if p.digest == nil || p.digest.Pull.URL == "" {
		return ""
	}
	return "To see this yourself: " + code("whyred pr "+p.digest.Pull.URL)
}
