package markdown

import (
	"fmt"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// scope is what the runs tested, which decides how a verdict is worded.
type scope int

const (
	openPull scope = iota
	mergedPull
	noPull
)

func (s scope) change() string {
	if s == noPull {
		return "this change"
	}
	return "this PR"
}

func (s scope) elsewhere() string {
	if s == openPull {
		return "on other PRs"
	}
	return "without " + s.change()
}

func (s scope) verdict(v report.Verdict) string {
	switch v {
	case report.VerdictThisChange:
		return "Likely " + s.change()
	case report.VerdictElsewhere:
		return "Also failing " + s.elsewhere()
	case report.VerdictUnknown:
		return "Not known if it is " + s.change()
	}
	return ""
}

// heading is the whole answer, since a notification shows little else.
func (p page) heading(level detail) string {
	first := p.causes[0]
	icon := "⚠️ "
	if first.Verdict == report.VerdictThisChange {
		icon = "❌ "
	}
	if p.digest == nil {
		switch {
		case first.Lead.Category != report.None, wording.Doubtful(first.Lead):
		case first.Lead.Job.Result == report.ResultPending:
			icon = "⏳ "
		default:
			icon = "✅ "
		}
		return icon + first.title(level, p.scope)
	}
	failed := icon + wording.Count(p.digest.Failed, "job") + " failed" + afterMerge(p.digest)
	if len(p.causes) == 1 {
		return wording.Join(". ", failed, first.title(level, p.scope))
	}
	return wording.Join(" ", fmt.Sprintf("%s, for %d causes.", failed, len(p.causes)), p.blame())
}

func (p page) blame() string {
	verdicts := map[report.Verdict]int{}
	for _, c := range p.causes {
		verdicts[c.Verdict]++
	}
	share := func(n int) string {
		switch {
		case n == 1:
			return "One cause is"
		case n < len(p.causes):
			return fmt.Sprint(n, " causes are")
		case n == 2:
			return "Both are"
		}
		return "All are"
	}
	switch own, elsewhere := verdicts[report.VerdictThisChange], verdicts[report.VerdictElsewhere]; {
	case own > 0:
		return share(own) + " likely this PR."
	case elsewhere > 0:
		return share(elsewhere) + " also seen " + p.scope.elsewhere() + "."
	case verdicts[report.VerdictUnknown] > 0:
		return "Whether this PR is at fault is not known."
	}
	return ""
}

// tally makes a stale comment obvious. It uses no clock, so that an unchanged
// pull request gives an unchanged body.
func (p page) tally() string {
	d := p.digest
	if d == nil {
		return ""
	}
	failed := fmt.Sprint(d.Failed, " failed")
	if !d.Pull.Merged {
		required := 0
		for _, c := range p.causes {
			required += c.Required()
		}
		failed += fmt.Sprintf(" (%d required)", required)
	}
	newest := ""
	if !d.Newest.IsZero() {
		newest = d.Newest.UTC().Format("newest result 15:04 UTC, 2 January")
	}
	return wording.Join(" · ", "Commit "+shortCommit(d.Pull.Commit), failed, strings.Join(wording.NotFailed(d), " · "), newest)
}

func afterMerge(d *report.Digest) string {
	if d.Pull.Merged {
		return " after the merge"
	}
	return ""
}

// nothingRed is the one line that replaces the comment. It is green only when
// every job is known to have passed.
func nothingRed(d *report.Digest) string {
	on := "on " + shortCommit(d.Pull.Commit) + afterMerge(d)
	counts := strings.Join(wording.NotFailed(d), ", ")
	switch {
	case d.Unread > 0:
		return fmt.Sprintf("⚠️ Not every result %s is known: %s (%s).", on, counts, some(unreadable(d), 2))
	case d.Running > 0:
		return fmt.Sprintf("⏳ No failures so far %s: %s.", on, counts)
	case len(d.Pull.Overridden) > 0:
		return fmt.Sprintf("☑️ No failures are left %s: %s.", on, counts)
	case d.Passed == 0:
		return fmt.Sprintf("⏳ No job has reported %s yet.", on)
	}
	line, retested := fmt.Sprintf("✅ All %d jobs passed %s", d.Passed, on), fmt.Sprint(len(d.Pull.Retested), " of them ")
	if d.Passed == 1 {
		line, retested = "✅ The one job passed "+on, ""
	}
	if len(d.Pull.Retested) > 0 {
		line += fmt.Sprintf(", %safter a retest (%s)", retested, link("earlier failure", d.Pull.Retested[0]))
	}
	return line + "."
}
