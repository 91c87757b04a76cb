// Package markdown renders whyred's results as GitHub Markdown in which the text
// of artifacts can mention nobody, run no Prow command and become no markup.
package markdown

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// Marker is the first line of whyred's comment.
const Marker = "<!-- whyred -->"

// maxBytes leaves room under GitHub's 65,536 characters for the hidden state that follows a comment.
const maxBytes = 56000

// maxSummary is above the length of any summary that whyred writes.
const maxSummary = 300

// Options control what a rendering may show.
type Options struct {
	// QuotePrivate allows text from runs that were read with credentials.
	QuotePrivate bool
}

// Comment returns the comment for a digest whose Pull is set.
func Comment(d *report.Digest, opts Options) string {
	if d.Failed == 0 {
		return Marker + "\n" + nothingRed(d) + "\n"
	}
	return newPage(d, phrases.Failures(d), opts).fit()
}

// Report writes one run's diagnosis in the shape of the comment.
func Report(w io.Writer, r *report.Report, opts Options) error {
	_, err := io.WriteString(w, newPage(nil, []phrases.Failure{phrases.NewFailure(r)}, opts).fit())
	return err
}

// page is a rendering of a pull request or, when digest is nil, of one report.
type page struct {
	digest   *report.Digest
	failures []phrases.Failure
	// withheld has the stripped copies that replace private runs.
	withheld map[*report.Report]bool
	detail
}

// detail says how much a page shows.
type detail struct {
	folds   int // causes whose evidence is shown
	jobs    int // jobs named for each cause
	summary int // characters of each summary
}

func newPage(d *report.Digest, failures []phrases.Failure, opts Options) page {
	p := page{digest: d, withheld: map[*report.Report]bool{}}
	p.detail = detail{folds: len(failures), jobs: math.MaxInt, summary: maxSummary}
	for _, f := range failures {
		runs := slices.Clone(f.Runs)
		for i, r := range runs {
			if opts.withholds(r) {
				runs[i] = withoutExcerpts(r)
				p.withheld[runs[i]] = true
			}
		}
		p.failures = append(p.failures, phrases.NewFailure(runs...))
	}
	return p
}

// fit renders a page that is quick to read and within GitHub's size limit. It drops the folded
// evidence, starting from the last cause, and then shortens the rows. It never drops a row.
func (p page) fit() string {
	const shortestSummary = 60
	for p.summary > shortestSummary && p.wordy() {
		p.summary -= 20
	}
	body := p.render()
	for len(body) > maxBytes && p.folds > 1 {
		p.folds = p.folds * 3 / 4
		body = p.render()
	}
	for _, less := range []detail{{folds: 1, jobs: 3, summary: p.summary}, {summary: 120}, {summary: 40}, {}} {
		if len(body) > maxBytes {
			p.detail = less
			body = p.render()
		}
	}
	return body
}

var word = regexp.MustCompile(`\S*\w\S*`)

// wordy is true when up to six causes take over 300 words outside the folds. More
// causes, or a long list of jobs, are skimmed anyway, so no reason is cut for them.
func (p page) wordy() bool {
	p.folds, p.jobs = 0, 1
	return len(p.failures) <= 6 && len(word.FindAllString(strings.ReplaceAll(p.render(), "<br>", " "), -1)) > 300
}

func (p page) render() string {
	blocks := []string{Marker + "\n### " + p.heading()}
	switch first := p.failures[0]; {
	case first.Lead.Category == report.None:
		blocks = append(blocks, notRead(first.Runs))
	case len(p.failures) > 1:
		blocks = append(blocks, p.table(), p.retests(), caveats(p.digest, p.jobs))
		for _, f := range p.failures[:p.folds] {
			blocks = append(blocks, p.fold(f))
		}
	case p.folds > 0:
		blocks = append(blocks, p.onlyCause(first), caveats(p.digest, p.jobs))
	}
	return phrases.Join("\n\n", append(blocks, p.footer())...) + "\n"
}

// footer makes a stale comment obvious. It uses no clock, so that an unchanged
// pull request gives an unchanged body.
func (p page) footer() string {
	d := p.digest
	if d == nil {
		return ""
	}
	facts := append([]string{"Commit " + prose(phrases.Commit(d.Pull.Commit))}, phrases.NotFailed(d)...)
	if !d.Newest.IsZero() {
		facts = append(facts, d.Newest.UTC().Format("newest result 15:04 UTC, 2 January"))
	}
	facts = append(facts, "see it yourself: "+code(fmt.Sprintf("whyred pr %s/%s#%d", d.Pull.Org, d.Pull.Repo, d.Pull.Number)))
	return "<sub>" + phrases.Join(" · ", facts...) + "</sub>"
}
