package markdown

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

const (
	maxLines = 3 // of a cause's evidence
	maxNames = 3 // in a list
)

// fold renders the collapsed evidence for one row of the table.
func (p page) fold(f phrases.Failure) string {
	title := htmlCode(phrases.JobName(f.Lead.Job))
	if more := len(f.Runs) - 1; more > 0 {
		title += fmt.Sprintf(" and %d more", more)
	}
	cause := phrases.FirstCause(f.Lead)
	var places string
	if len(cause.OtherLocations) > 0 { // the row has the first
		places = sourceLinks(phrases.Locations(cause))
	}
	return details("Evidence for "+title, p.wholeSummary(f), original(cause), places, runIt(cause),
		phrases.Around("", where(f), "."), p.evidence(f), otherCauses(f, "**Also failed:**\n"), minorFindings(f))
}

// onlyCause renders the evidence, not collapsed, when there is one cause. The heading already gives the reason.
func (p page) onlyCause(f phrases.Failure) string {
	cause := phrases.FirstCause(f.Lead)
	others, title := otherCauses(f, ""), "What else the run shows"
	if others != "" {
		title = "What else failed"
	}
	_, more := splitSummary(f.Lead)
	if whole := p.wholeSummary(f); whole != "" {
		more = whole
	} else {
		more = prose(more)
	}
	var action string
	if f.Lead.Job.Pull != 0 {
		action = "**" + f.Action() + "**"
	}
	retest := p.retests()
	if retest == "" && action == "" && f.Lead.Retest != report.RetestUnknown {
		retest = "**Retest:** " + f.RetestHelps()
	}
	return phrases.Join("\n\n", phrases.Join(" · ", action, p.jobList(f), sourceLinks(phrases.Locations(cause)), where(f)),
		original(cause), runIt(cause), retest, more, p.evidence(f), details(title, others, minorFindings(f)))
}

// original is the failure as it was written.
func original(cause report.Finding) string { return messageBlock(phrases.Message(cause)) }

func runIt(cause report.Finding) string {
	return phrases.Around("Run it yourself:\n\n", commandBlock(phrases.Reproduce(cause)), "")
}

func sourceLink(l report.Location) string { return link(code(phrases.ShortFileAndLine(l)), l.URL) }

// sourceLinks gives whole paths where two files have one name.
func sourceLinks(locations []report.Location) string {
	return strings.Join(phrases.Each(locations, func(l report.Location) string {
		sameName := func(other report.Location) bool {
			return other.Path != l.Path && path.Base(other.Path) == path.Base(l.Path)
		}
		if slices.ContainsFunc(locations, sameName) {
			return link(code(phrases.FileAndLine(l)), l.URL)
		}
		return sourceLink(l)
	}), ", ")
}

// where names the category and the steps, unless the summary already makes them clear.
func where(f phrases.Failure) string {
	steps := phrases.Each(f.Runs, func(r *report.Report) string { return code(r.Job.FailedStep) })
	if len(steps) == 1 && strings.Contains(f.Lead.Summary, steps[0]) {
		steps = nil
	}
	switch f.Lead.Category {
	case report.TestFailure, report.BuildFailure, report.ScriptFailure, report.Unknown:
		return phrases.Around("In step ", phrases.List(steps, maxNames), "")
	default:
		return phrases.Join(" in step ", code(string(f.Lead.Category)), phrases.List(steps, maxNames))
	}
}

// wholeSummary is "" unless the overview had to cut it.
func (p page) wholeSummary(f phrases.Failure) string {
	if summary(f.Lead.Summary, p.summary) == summary(f.Lead.Summary, maxProse) {
		return ""
	}
	return prose(f.Lead.Summary)
}

func details(title string, blocks ...string) string {
	return phrases.Around("<details><summary>"+title+"</summary>\n\n", phrases.Join("\n\n", blocks...), "\n\n</details>")
}

func (p page) evidence(f phrases.Failure) string {
	var withheld string
	if slices.ContainsFunc(f.Runs, func(r *report.Report) bool { return p.withheld[r] }) {
		withheld = "Nothing is quoted from a private bucket without `--quote-private`. The job's page has the logs."
	}
	cause := phrases.FirstCause(f.Lead)
	from, quotes := evidenceLines(f)
	return phrases.Join("\n\n", phrases.Join(" ", history(f), from), quotes, withheld,
		phrases.Join(" ", prose(f.Lead.Advice), owner(cause)), knownIssues(f.Lead))
}

// knownIssues adds to the link in the overview: its note, and the issues of other findings.
func knownIssues(r *report.Report) string {
	others := phrases.Each(phrases.OtherKnownIssues(r), func(f report.Finding) string {
		return phrases.Join(": ", cmp.Or(prose(phrases.Subject(f)), "Another cause")+" is a "+knownIssue(f), prose(f.KnownIssueNote))
	})
	note := phrases.Around("On the known issue: ", prose(phrases.FirstCause(r).KnownIssueNote), "")
	return phrases.Join("\n\n", note, findingBullets(others, maxNames))
}

func owner(f report.Finding) string { return phrases.Around("Owner: ", prose(f.Owner), ".") }

// history gives the counts and example runs behind the verdict, so that a reader can
// check it. Where the jobs' histories disagree it gives each side.
func history(f phrases.Failure) string {
	return strings.Join(phrases.Each(f.ByVerdict, func(r *report.Report) string {
		var job string
		if len(f.Runs) > 1 {
			job = phrases.Around("In ", code(phrases.JobName(r.Job)), ":")
		}
		return phrases.Join(" ", job, prose(r.History.Reason), historyLinks(r.History))
	}), "\n\n")
}

var pullOfRun = regexp.MustCompile(`/pr-logs/pull/(?:[^/]+/)?(\d{1,9})/[^/]+/\d+/?$`)

func historyLinks(h *report.History) string {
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
			phrases.Join(" on ", link("the last green run", h.LastGreen.URL), prose(phrases.Commit(h.LastGreen.Commit))),
			phrases.Join(" on ", link("the first red one", h.FirstRed.URL), prose(phrases.Commit(h.FirstRed.Commit))))
	}
	if h.Comparable > 0 && phrases.IsWebAddress(h.URL) {
		links = append(links, link("the job's history", h.URL))
	}
	return phrases.Around("See ", strings.Join(links, ", "), ".")
}

// evidenceLines returns a sentence that links to the lines already shown, and a
// list of the cause's other lines and of the tests that failed because of it.
func evidenceLines(f phrases.Failure) (from, list string) {
	cause := phrases.FirstCause(f.Lead)
	var places, quotes []string
	evidence := phrases.Evidence(cause)
	for i, e := range evidence[:min(len(evidence), maxLines)] {
		length, count := maxQuote, ""
		if i == 0 {
			length = maxCauseLine
			if cause.Count > 1 {
				count = "(" + prose(phrases.Occurrences(cause)) + ")"
			}
		}
		if phrases.Repeats(cause, e) {
			places = append(places, phrases.Join(" ", place(e), count))
		} else {
			quotes = append(quotes, phrases.Join(" ", place(e), wholeCode(phrases.Cut(oneLine(e.Text), length)), count))
		}
	}
	tests, _ := phrases.Consequences(f.Lead)
	return phrases.Around("From ", strings.Join(places[:min(1, len(places))], ""), "."), bullets(append(quotes, prose(tests)))
}

// place is a link whose text has the line's number, which not every viewer can jump to.
func place(e report.Evidence) string {
	file := report.Evidence{Path: phrases.Cut(path.Base(cmp.Or(e.Member, e.Path)), 80), Line: e.Line}
	return link(code(phrases.Place(file)), e.URL)
}

func bullets(items []string) string {
	return strings.Join(phrases.Each(items, func(item string) string { return phrases.Around("- ", item, "") }), "\n")
}

func findingBullets(items []string, most int) string {
	shown := min(len(items), most)
	return bullets(append(items[:shown:shown], phrases.MoreFindings(len(items)-shown)))
}

// otherCauses names what else failed in these runs for a reason of its own. The
// verdict is about the first cause only, so these must not hide behind it.
func otherCauses(f phrases.Failure, label string) string {
	var causes []report.Finding
	for _, r := range f.Runs {
		own := r.Causes()
		causes = append(causes, own[min(1, len(own)):]...)
	}
	seen := map[string]bool{}
	items := phrases.Each(causes, func(cause report.Finding) string {
		key := cmp.Or(cause.Signature, cause.Summary)
		if seen[key] {
			return ""
		}
		seen[key] = true
		at := strings.Join(phrases.Each(cause.Evidence[:min(1, len(cause.Evidence))], place), "")
		if cause.Location != nil {
			at = sourceLinks(phrases.Locations(cause))
		}
		return phrases.Join(" ", summary(cause.Summary, maxSummary)+phrases.Around(" (", at, ")")+".",
			phrases.Around("", phrases.Led(cause), "."), owner(cause))
	})
	if f.Verdict == report.VerdictElsewhere {
		label = "**Also failed,** and may still be this change:\n"
	}
	most := maxNames
	if f.Lead.Category == report.BuildFailure {
		most = len(items) // a linter's findings must all be fixed
	}
	return phrases.Around(label, findingBullets(items, most), "")
}

// minorFindings lists the consequences, what was ruled out, and what could not be read.
func minorFindings(f phrases.Failure) string {
	subjects := func(label string, findings []report.Finding) string {
		names := phrases.Each(findings, func(f report.Finding) string { return prose(phrases.Subject(f)) })
		return phrases.Around(label, phrases.ListFindings(names, maxNames), ".")
	}
	_, consequences := phrases.Consequences(f.Lead)
	return phrases.Join(" ", subjects("Consequences: ", consequences), subjects("Recovered: ", phrases.WithRole(f.Lead, report.Recovered)),
		subjects("Set aside: ", phrases.WithRole(f.Lead, report.Noise)), notRead(f.Runs))
}

func notRead(runs []*report.Report) string {
	var gaps []report.Gap
	for _, r := range runs {
		gaps = append(gaps, r.Gaps...)
	}
	return phrases.Around("Not read: ", phrases.List(phrases.Each(gaps, func(gap report.Gap) string {
		return phrases.Join(" ", code(path.Base(gap.Path)), phrases.Around("(", code(gap.Reason), ")"))
	}), maxNames), ".")
}
