package markdown

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// heading is the whole answer, since a notification shows little else.
func (p page) heading() string {
	first := p.failures[0]
	heading := []string{icon(first)}
	if p.digest != nil {
		heading = append(heading, phrases.Answer(p.digest, p.failures))
	}
	if len(p.failures) == 1 {
		lead, _ := splitSummary(first.Lead)
		heading = append(heading, phrases.Join(". ", first.Whose(), p.reason(first, lead)))
	}
	return phrases.Join(" ", heading...)
}

// splitSummary keeps a long heading to the first cause. The rest is what the run's summary adds about other tests.
func splitSummary(r *report.Report) (lead, rest string) {
	const shortHeading = 120
	own := phrases.FirstCause(r).Summary
	if rest, ok := strings.CutPrefix(r.Summary, own+" "); ok && len(r.Summary) > shortHeading {
		return own, rest
	}
	return r.Summary, ""
}

func icon(f phrases.Failure) string {
	switch r := f.Lead; {
	case f.Verdict == report.VerdictThisChange:
		return "❌"
	case r.Category != report.None:
	case phrases.Unfinished(r):
		return "⏳"
	case !phrases.Doubtful(r):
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
		if at := phrases.FirstCause(f.Lead).Location; at != nil && p.jobs > 0 {
			reason = phrases.Join(" · ", reason, sourceLink(*at))
		}
		cause := phrases.Join("<br>", phrases.Join(" · ", verdict, p.jobList(f)), reason)
		rows = append(rows, "| "+cell(cause)+" |")
	}
	return strings.Join(rows, "\n")
}

// reason is the cause's summary, with what a reader must know to weigh it.
func (p page) reason(f phrases.Failure, sentence string) string {
	if p.summary == 0 {
		return ""
	}
	notes := []string{phrases.Confidence(f.Lead)}
	if p.jobs > 0 {
		issues := phrases.Each(f.Runs, func(r *report.Report) string { return knownIssue(phrases.FirstCause(r)) })
		notes = append(notes, phrases.List(issues, 2))
	}
	return phrases.Join(" ", summary(sentence, p.summary), phrases.Around("(", phrases.Join(", ", notes...), ")"))
}

func summary(sentence string, limit int) string {
	return proseWithin(strings.TrimSuffix(sentence, "."), limit)
}

var issueKey = regexp.MustCompile(`\b[A-Z][A-Z0-9]*-\d+$`)

func knownIssue(f report.Finding) string {
	if !phrases.IsWebAddress(f.KnownIssue) {
		return phrases.Around("known issue ", code(f.KnownIssue), "")
	}
	if key := issueKey.FindString(f.KnownIssue); key != "" {
		return "known issue " + link(code(key), f.KnownIssue)
	}
	return link("known issue", f.KnownIssue)
}

func (p page) jobList(f phrases.Failure) string {
	if p.jobs == 0 {
		return ""
	}
	return phrases.List(phrases.Each(f.Runs, func(r *report.Report) string {
		return phrases.Join(" ", link(code(phrases.JobName(r.Job)), r.Job.URL), phrases.JobNote(r))
	}), p.jobs)
}

func (p page) retests() string {
	if p.jobs == 0 {
		return ""
	}
	now, ifRed := phrases.Retests(p.failures)
	return phrases.Join("\n\n",
		phrases.Around("Worth a retest now: ", strings.Join(phrases.Each(now, wholeCode), ", "), ""),
		phrases.Around("Worth a retest if it ends red: ", strings.Join(phrases.Each(ifRed, wholeCode), ", "), ""))
}

// maxOtherChecks is how many of other systems' red checks are named.
const maxOtherChecks = 30

// otherChecks names and links the red checks that have no run to read.
func otherChecks(p *report.Pull, most int) string {
	if most == 0 {
		return ""
	}
	links := phrases.Each(p.OtherFailed, func(name string) string { return link(code(phrases.ContextName(name)), p.Links[name]) })
	return phrases.Around(english.Count(len(p.OtherFailed), "red check")+" with no run to read: ", phrases.List(links, most), ".")
}

// caveats says what the comment could not take into account.
func caveats(d *report.Digest, mostChecks int) string {
	if d == nil {
		return ""
	}
	runs := phrases.Each(d.Unreadable, func(gap report.Gap) string {
		return phrases.Join(" ", link(code(path.Base(path.Dir(gap.Path))), gap.Path), phrases.Around("(", code(gap.Reason), ")"))
	})
	unread := phrases.Around(english.Count(d.Unread, "run")+" could not be read: ", phrases.List(runs, 2), ".")
	sentences := []string{unread, otherChecks(d.Pull, min(mostChecks, maxOtherChecks))}
	sentences = append(sentences, phrases.Each(phrases.Caveats(d.Pull), prose)...)
	return phrases.Join(" ", sentences...)
}

// nothingRed is the whole comment, in one line, when no job has failed.
func nothingRed(d *report.Digest) string {
	icon, status := phrases.PullStatus(d)
	line := icon + " " + status + " on " + prose(phrases.Commit(d.Pull.Commit))
	if d.Pull.Merged {
		line += " after the merge"
	}
	counts := phrases.NotFailed(d)
	if retested := d.Pull.Retested; len(retested) > 0 && d.Passed > 0 {
		counts[0] += fmt.Sprintf(" (%d on a retest, after %s)", len(retested), link("failing", retested[0]))
	}
	return phrases.Join(" ", phrases.Join(": ", line, strings.Join(counts, ", "))+".", caveats(d, maxOtherChecks))
}
