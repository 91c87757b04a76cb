package markdown

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// why gives the counts and witnesses behind the verdict, so that a reader can
// overrule it. Where the jobs' histories disagree it gives each side.
func (c cause) why(s scope) string {
	if len(c.Sides) == 0 {
		return ""
	}
	parts := []string{"**Why not known:**"}
	switch c.Verdict {
	case report.VerdictThisChange:
		parts[0] = "**Why " + s.change() + ":**"
	case report.VerdictElsewhere:
		parts[0] = "**Why elsewhere:**"
	}
	for _, r := range c.Sides {
		reason := prose(r.History.Reason)
		if len(c.Runs) > 1 {
			reason = strings.TrimSuffix(reason, ".") + " (counted for " + jobName(r.Job) + ")."
		}
		parts = append(parts, reason, witnesses(r.History))
	}
	return wording.Join(" ", parts...)
}

var pullOfRun = regexp.MustCompile(`/pr-logs/pull/(?:[^/]+/)?(\d{1,9})/[^/]+/\d+/?$`)

func witnesses(h *report.History) string {
	var links []string
	for i, page := range h.Examples[:min(len(h.Examples), 3)] {
		label := fmt.Sprint("run ", i+1)
		if match := pullOfRun.FindStringSubmatch(page); match != nil {
			label = "#" + match[1]
		}
		// A bare #409 would put a cross-reference on that PR.
		if linked := link(label, page); linked != label {
			links = append(links, linked)
		}
	}
	if h.LastGreen != nil && h.FirstRed != nil {
		links = append(links,
			wording.Join(" on ", link("the last green run", h.LastGreen.URL), shortCommit(h.LastGreen.Commit)),
			wording.Join(" on ", link("the first red one", h.FirstRed.URL), shortCommit(h.FirstRed.Commit)))
	}
	if len(links) == 0 {
		return ""
	}
	return "See " + strings.Join(links, ", ") + "."
}

// next ends a cause with what to do, and whether a retest can help.
func (c cause) next(s scope) string {
	parts := []string{prose(c.Lead.Advice), c.retest(s)}
	if causes := c.Lead.Causes(); len(causes) > 0 {
		if issue := causes[0].KnownIssue; issue != "" {
			parts = append(parts, "This is a "+link("known issue", issue)+".")
		}
		if owner := prose(causes[0].Owner); owner != "" {
			parts = append(parts, "Owner: "+owner+".")
		}
	}
	if text := wording.Join(" ", parts...); text != "" {
		return "**Next:** " + text
	}
	return ""
}

func (c cause) retest(s scope) string {
	var commands []string
	for _, r := range c.Runs {
		commands = append(commands, code(r.Job.RerunCommand))
	}
	command := ""
	if commands = distinct(commands); s == openPull && len(commands) > 0 {
		command = some(commands, 3)
	}
	advised := strings.Contains(strings.ToLower(c.Lead.Advice), "retest")
	switch retest := c.Lead.Retest; {
	case retest == report.RetestLater && command != "":
		return "Once " + link("the job passes again", jobHistory(c.Lead)) + ", comment " + command + "."
	case retest != report.RetestNo && command != "" && advised:
		return "To retest, comment " + command + "."
	case advised:
		return ""
	case retest == report.RetestNo:
		return "A retest will not help."
	case retest == report.RetestLater:
		return "A retest can help later, once other runs pass."
	case retest == report.RetestYes:
		return wording.Join(": comment ", "A retest can help", command) + "."
	}
	return wording.Join(": comment ", "One retest shows whether it repeats", command) + "."
}

func jobHistory(r *report.Report) string {
	if r.History == nil {
		return ""
	}
	return r.History.URL
}
