package markdown

import (
	"fmt"
	"path"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

const maxInCell = 6

// fold holds what was ruled out or could not be read, so that it is out of the way and not lost.
func (p page) fold() string {
	var rows []string
	for i, c := range p.causes {
		follow, aside, gaps := c.leftovers()
		if follow+aside+gaps != "" {
			rows = append(rows, fmt.Sprintf("| %d | %s | %s | %s |", i+1, cell(follow), cell(aside), cell(gaps)))
		}
	}
	var blocks []string
	if len(rows) > 0 {
		blocks = append(blocks, "| Cause | Consequences | Set aside | Not read |\n|---|---|---|---|\n"+strings.Join(rows, "\n"))
	}
	if d := p.digest; d != nil {
		var running, overridden []string
		for _, job := range d.Unfinished {
			running = append(running, jobName(job))
		}
		for _, context := range d.Pull.Overridden {
			overridden = append(overridden, jobName(report.Job{Context: context}))
		}
		blocks = append(blocks, labelled("Could not be read", unreadable(d)),
			wording.Join(" ", labelled("Still running", running), labelled("Overridden", overridden)))
	}
	content := wording.Join("\n\n", blocks...)
	if content == "" {
		return ""
	}
	return "<details><summary>Consequences, what was set aside, what could not be read</summary>\n\n" + content + "\n\n</details>"
}

func (c cause) leftovers() (consequences, setAside, notRead string) {
	var follow, aside, gaps []string
	for _, r := range c.Runs {
		for _, f := range r.Findings {
			switch subject := code(f.Subject); f.Role {
			case report.Consequence:
				follow = append(follow, subject)
			case report.Recovered:
				aside = append(aside, wording.Join(" ", subject, "recovered"))
			case report.Noise:
				aside = append(aside, subject)
			}
		}
		for _, gap := range r.Gaps {
			gaps = append(gaps, wording.Join(": ", code(path.Base(gap.Path)), code(gap.Reason)))
		}
	}
	return some(distinct(follow), maxInCell), some(distinct(aside), maxInCell), some(distinct(gaps), maxInCell)
}

// unreadable names each run by its job, and says why.
func unreadable(d *report.Digest) []string {
	var runs []string
	for _, gap := range d.Unreadable {
		runs = append(runs, wording.Join(": ", link(code(path.Base(path.Dir(gap.Path))), gap.Path), code(gap.Reason)))
	}
	return runs
}

func labelled(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return label + ": " + some(items, 20) + "."
}
