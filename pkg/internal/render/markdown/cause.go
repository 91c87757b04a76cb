package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// cause is a section of the comment.
type cause struct {
	wording.Failure
	withheld bool
}

func newCause(runs []*report.Report, opts Options) cause {
	runs, withheld := slices.Clone(runs), false
	for i, r := range runs {
		if r.Job.Private && !opts.QuotePrivate {
			runs[i], withheld = withoutExcerpts(r), true
		}
	}
	return cause{wording.Weigh(runs), withheld}
}

func (c cause) title(level detail, s scope) string {
	if level.summary == 0 {
		return s.verdict(c.Verdict)
	}
	return wording.Join(": ", s.verdict(c.Verdict), summary(strings.TrimSuffix(c.Lead.Summary, "."), level))
}

func summary(sentence string, level detail) string {
	return proseWithin(wording.Brief(sentence, min(level.summary, wording.HeadingLength)), level.summary)
}

func (c cause) section(level detail, s scope) string {
	blocks := []string{
		wording.Join(" · ", c.jobs(level), c.where()),
		wording.Join("\n", c.why(s), c.evidence(level.evidence)),
		c.otherCauses(level),
	}
	if c.withheld {
		blocks = append(blocks, "Nothing is quoted from a private bucket without `--quote-private`. The job's page has the logs.")
	}
	return wording.Join("\n\n", append(blocks, c.next(s))...)
}

func (c cause) jobs(level detail) string {
	job := c.Lead.Job
	if level.jobs == 0 || job.Name == "" && job.Context == "" && job.URL == "" {
		return ""
	}
	// Only a presubmit can block a merge.
	blocks, required := job.Pull != 0, c.Required()
	mixed := blocks && required > 0 && required < len(c.Runs)
	var names []string
	for _, r := range c.Runs {
		name := jobLink(r.Job)
		if mixed {
			name += " (" + weight(r.Job) + ")"
		}
		names = append(names, name)
	}
	list := some(names, level.jobs)
	switch {
	case mixed || !blocks:
		return list
	case len(c.Runs) == 1:
		return list + " · " + weight(job)
	case len(c.Runs) == 2:
		return list + " · both " + weight(job)
	}
	return list + " · all " + weight(job)
}

func weight(job report.Job) string {
	if job.Optional {
		return "optional"
	}
	return "required"
}

func (c cause) where() string {
	var steps []string
	for _, r := range c.Runs {
		steps = append(steps, code(r.Job.FailedStep))
	}
	category := code(string(c.Lead.Category))
	switch steps = distinct(steps); len(steps) {
	case 0:
		return category
	case 1:
		return category + " in step " + steps[0]
	}
	return category + " in steps " + some(steps, 3)
}

// evidence quotes the cause, and gives the last line to a consequence if there is one.
func (c cause) evidence(limit int) string {
	causes := c.Lead.Causes()
	if len(causes) == 0 || limit == 0 {
		return ""
	}
	addsALine := func(f report.Finding) bool {
		return len(f.Evidence) > 0 && !slices.ContainsFunc(causes[0].Evidence, func(e report.Evidence) bool { return e.Text == f.Evidence[0].Text })
	}
	var last []string
	consequences := wording.WithRole(c.Lead, report.Consequence)
	if i := slices.IndexFunc(consequences, addsALine); i >= 0 && limit > 1 {
		line := quote(consequences[i].Evidence[0]) + ", a consequence"
		if more := len(consequences) - 1; more > 0 {
			line += fmt.Sprintf(" (one of %d)", more+1)
		}
		last = []string{line}
	}
	var lines []string
	quoted := map[string]bool{}
	for _, e := range causes[0].Evidence {
		if len(lines)+len(last) < limit && !quoted[code(e.Text)] {
			quoted[code(e.Text)] = true
			lines = append(lines, quote(e))
		}
	}
	if len(lines) > 0 {
		lines[0] += howOften(causes[0])
	}
	return strings.Join(append(lines, last...), "\n")
}

func quote(e report.Evidence) string { return "- " + wording.Join(" ", place(e), code(e.Text)) }

func howOften(f report.Finding) string {
	if f.Count < 2 {
		return ""
	}
	from, to := f.FirstSeen.UTC().Format("15:04"), f.LastSeen.UTC().Format("15:04")
	if f.FirstSeen.IsZero() || f.LastSeen.IsZero() || from == to {
		return fmt.Sprintf(" (%d times)", f.Count)
	}
	return fmt.Sprintf(" (%d times, %s to %s)", f.Count, from, to)
}

// otherCauses names what else failed in these runs for a reason of its own. The
// verdict is about the first cause only, so these must not hide behind it.
func (c cause) otherCauses(level detail) string {
	const shown = 3
	var lines []string
	seen := map[string]bool{}
	for _, r := range c.Runs {
		for i, f := range r.Causes() {
			if key := cmp.Or(f.Signature, f.Summary); i > 0 && !seen[key] {
				seen[key] = true
				line := "- " + wording.Join(" ", code(string(f.Category))+":", summary(f.Summary, level))
				if len(f.Evidence) > 0 && level.evidence > 0 {
					line += " " + place(f.Evidence[0])
				}
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		return ""
	}
	if len(lines) > shown+1 {
		lines = append(lines[:shown], fmt.Sprintf("- and %d more", len(lines)-shown))
	}
	if c.Verdict == report.VerdictElsewhere {
		return "**Also failed,** and may still be this change:\n" + strings.Join(lines, "\n")
	}
	return "**Also failed:**\n" + strings.Join(lines, "\n")
}
