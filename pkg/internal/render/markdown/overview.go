package markdown

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/english"
	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

// heading is the whole answer, since a notification shows little else.
func (p page) heading() string {
	first := p.failures[0]
	heading := []string{icon(first)}
	if p.digest != nil {
		heading = append(heading, wording.Answer(p.digest, p.failures))
	}
	if len(p.failures) == 1 {
		lead, _ := splitSummary(first.Lead)
		heading = append(heading, wording.Join(". ", first.Whose(), p.reason(first, lead)))
	}
	return wording.Join(" ", heading...)
}

// splitSummary keeps a long heading to the first cause. The rest is what the run's summary adds about other tests.
func splitSummary(r *report.Report) (lead, rest string) {
	const shortHeading = 120
	own := wording.FirstCause(r).Summary
	if rest, ok := strings.CutPrefix(r.Summary, own+" "); ok && len(r.Summary) > shortHeading {
		return own, rest
	}
	return r.Summary, ""
}

func icon(f wording.Failure) string {
	switch r := f.Lead; {
	case f.Verdict == report.VerdictThisChange:
		return "❌"
	case r.Category != report.None:
	case wording.Unfinished(r):
		return "⏳"
	case !wording.Doubtful(r):
		return "✅"
	}
	return "⚠️"
}

// table has one column. GitHub never breaks a word in a table, so on a phone a name such as
// "TestCreateClusterPrivateWithRouteKAS" would push any other column off the screen.
func (p page) table() string {
	icons := map[report.Verdict]string{report.VerdictThisChange: "❌", report.VerdictElsewhere: "🌐"}
	rows := []string{"| Is it this PR? What next? |", "|:--|"}
	for _, f := range p.failures {
		verdict := cmp.Or(icons[f.Verdict], "❔") + " **" + f.WhoseBriefly() + "** → **" + f.Action() + "**"
		reason := p.reason(f, f.Lead.Summary)
		if at := wording.FirstCause(f.Lead).Location; at != nil && p.jobs > 0 {
			reason = wording.Join(" · ", reason, sourceLink(*at))
		}
		cause := wording.Join("<br>", wording.Join(" · ", verdict, p.jobList(f)), reason)
		rows = append(rows, "| "+cell(cause)+" |")
	}
	return strings.Join(rows, "\n")
}

// reason is the cause's summary, with what a reader must know to weigh it.
func (p page) reason(f wording.Failure, sentence string) string {
	if p.summary == 0 {
		return ""
	}
	notes := []string{wording.Confidence(f.Lead)}
	if p.jobs > 0 {
		notes = append(notes, wording.List(wording.Each(f.Runs, func(r *report.Report) string { return knownIssue(wording.FirstCause(r)) }), 2))
	}
	return wording.Join(" ", summary(sentence, p.summary), wording.Around("(", wording.Join(", ", notes...), ")"))
}

func summary(sentence string, limit int) string {
	return proseWithin(strings.TrimSuffix(sentence, "."), limit)
}

var issueKey = regexp.MustCompile(`\b[A-Z][A-Z0-9]*-\d+$`)

func knownIssue(f report.Finding) string {
	if !wording.IsWebAddress(f.KnownIssue) {
		return wording.Around("known issue ", code(f.KnownIssue), "")
	}
	if key := issueKey.FindString(f.KnownIssue); key != "" {
		return "known issue " + link(code(key), f.KnownIssue)
	}
	return link("known issue", f.KnownIssue)
}

func (p page) jobList(f wording.Failure) string {
	if p.jobs == 0 {
		return ""
	}
	return wording.List(wording.Each(f.Runs, func(r *report.Report) string {
		return wording.Join(" ", link(code(wording.JobName(r.Job)), r.Job.URL), wording.JobNote(r))
	}), p.jobs)
}

func (p page) retests() string {
	if p.jobs == 0 {
		return ""
	}
	now, ifRed := wording.Retests(p.failures)
	return wording.Join("\n\n",
		wording.Around("Worth a retest now: ", strings.Join(wording.Each(now, wholeCode), ", "), ""),
		wording.Around("Worth a retest if it ends red: ", strings.Join(wording.Each(ifRed, wholeCode), ", "), ""))
}

// maxOtherChecks is how many of other systems' red checks are named.
const maxOtherChecks = 30

// otherChecks names and links the red checks that have no run to read.
func otherChecks(p *report.Pull, most int) string {
	if most == 0 {
		return ""
	}
	links := wording.Each(p.OtherFailed, func(name string) string { return link(code(wording.ContextName(name)), p.Links[name]) })
	return wording.Around(english.Count(len(p.OtherFailed), "red check")+" with no run to read: ", wording.List(links, most), ".")
}

// caveats says what the comment could not take into account.
func caveats(d *report.Digest, mostChecks int) string {
	if d == nil {
		return ""
	}
	runs := wording.Each(d.Unreadable, func(gap report.Gap) string {
		return wording.Join(" ", link(code(path.Base(path.Dir(gap.Path))), gap.Path), wording.Around("(", code(gap.Reason), ")"))
	})
	unread := wording.Around(english.Count(d.Unread, "run")+" could not be read: ", wording.List(runs, 2), ".")
	return wording.Join(" ", append([]string{unread, otherChecks(d.Pull, min(mostChecks, maxOtherChecks))}, wording.Each(wording.Caveats(d.Pull), prose)...)...)
}

// nothingRed is the one line that replaces the comment.
func nothingRed(d *report.Digest) string {
	icon, standing := wording.Standing(d)
	line := icon + " " + standing + " on " + prose(wording.Commit(d.Pull.Commit))
	if d.Pull.Merged {
		line += " after the merge"
	}
	counts := wording.NotFailed(d)
	if retested := d.Pull.Retested; len(retested) > 0 && d.Passed > 0 {
		counts[0] += fmt.Sprintf(" (%d on a retest, after %s)", len(retested), link("failing", retested[0]))
	}
	return wording.Join(" ", wording.Join(": ", line, strings.Join(counts, ", "))+".", caveats(d, maxOtherChecks))
}
