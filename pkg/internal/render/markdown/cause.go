package markdown

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// cause is the runs that failed in one way.
type cause struct {
	runs []*report.Report
	// lead is the run whose evidence and advice stand for all.
	lead *report.Report
	// verdict is empty when no run has a history.
	verdict  report.Verdict
	withheld bool
}

func newCause(runs []*report.Report, opts Options) cause {
	c := cause{runs: slices.Clone(runs)}
	for i, r := range c.runs {
		if r.Job.Private && !opts.QuotePrivate {
			c.runs[i], c.withheld = withoutExcerpts(r), true
		}
	}
	slices.SortStableFunc(c.runs, func(a, b *report.Report) int { return strings.Compare(a.Job.Name, b.Job.Name) })

	// One job's history clears the PR only if no other job's leaves a doubt.
	own, doubt, cleared := c.with(report.VerdictThisChange), c.with(report.VerdictUnknown), c.with(report.VerdictElsewhere)
	c.lead = cmp.Or(own, doubt, cleared, c.runs[0])
	c.verdict = verdictOf(c.lead)
	if own != nil && cleared != nil {
		c.verdict = report.VerdictUnknown
	}
	return c
}

func verdictOf(r *report.Report) report.Verdict {
	if r.History == nil {
		return ""
	}
	return r.History.Verdict
}

// with returns the first run that has the verdict, or nil.
func (c cause) with(verdict report.Verdict) *report.Report {
	if i := slices.IndexFunc(c.runs, func(r *report.Report) bool { return verdictOf(r) == verdict }); i >= 0 {
		return c.runs[i]
	}
	return nil
}

// authorsFirst puts first what the author must act on: the PR's own failures, then
// what blocks the merge.
func authorsFirst(causes []cause) {
	rank := func(c cause) int {
		switch {
		case c.verdict == report.VerdictThisChange:
			return 0
		case c.required() > 0:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(causes, func(a, b cause) int { return rank(a) - rank(b) })
}

func (c cause) required() int {
	n := 0
	for _, r := range c.runs {
		if !r.Job.Optional {
			n++
		}
	}
	return n
}

func (c cause) title(level detail, s scope) string {
	if level.summary == 0 {
		return s.verdict(c.verdict)
	}
	return wording.Join(": ", s.verdict(c.verdict), proseWithin(strings.TrimSuffix(c.lead.Summary, "."), level.summary))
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
	job := c.lead.Job
	if level.jobs == 0 || job.Name == "" && job.Context == "" && job.URL == "" {
		return ""
	}
	// Only a presubmit can block a merge.
	blocks, required := job.Pull != 0, c.required()
	mixed := blocks && required > 0 && required < len(c.runs)
	var names []string
	for _, r := range c.runs {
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
	case len(c.runs) == 1:
		return list + " · " + weight(job)
	case len(c.runs) == 2:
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
	for _, r := range c.runs {
		steps = append(steps, code(r.Job.FailedStep))
	}
	category := code(string(c.lead.Category))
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
	causes := c.lead.Causes()
	if len(causes) == 0 || limit == 0 {
		return ""
	}
	var last []string
	consequences := withRole(c.lead, report.Consequence)
	if i := slices.IndexFunc(consequences, func(f report.Finding) bool { return len(f.Evidence) > 0 }); i >= 0 && limit > 1 {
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
	for _, r := range c.runs {
		for i, f := range r.Causes() {
			if key := cmp.Or(f.Signature, f.Summary); i > 0 && !seen[key] {
				seen[key] = true
				line := "- " + wording.Join(" ", code(string(f.Category))+":", proseWithin(f.Summary, level.summary))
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
	if c.verdict == report.VerdictElsewhere {
		return "**Also failed,** and may still be this change:\n" + strings.Join(lines, "\n")
	}
	return "**Also failed:**\n" + strings.Join(lines, "\n")
}

func withRole(r *report.Report, role report.Role) []report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Role != role })
}
