package markdown

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// BugReport writes a digest's first group for an issue tracker. Unless opts allows
// quoting private runs, the caller must have built the digest from [Quotable] reports.
func BugReport(w io.Writer, d *report.Digest, opts Options) error {
	g := d.Groups[0]
	cause := phrases.GroupCause(g)
	facts := []string{
		phrases.Join(" in step ", code(string(g.Category)), code(g.Examples[0].Job.FailedStep)) +
			", with the signature " + code(g.Signature),
		phrases.Around("Note: ", prose(phrases.Doubts(g)), "."),
		phrases.Join(" ", "Trend: "+phrases.Trend(g)+".", phrases.Rate(g)),
		"Cost: " + phrases.Join(" and ", english.Count(g.Runs, "run"), phrases.Around("", phrases.Hours(g), " of CI")) + ".",
		phrases.Join(" ", phrases.GroupSeen(g), sweptSince(d)), onset(g.Onset), owner(cause),
	}
	evidence := phrases.Each(cause.Evidence, func(e report.Evidence) string { return phrases.Join(" ", place(e), wholeCode(e.Text)) })
	examples := phrases.Each(g.Examples, func(r *report.Report) string {
		return phrases.Join(", ", link(code(phrases.Join(" ", r.Job.Name, r.Job.ID)), r.Job.URL), phrases.Time(r.Job.Started))
	})
	_, err := fmt.Fprintln(w, phrases.Join("\n\n",
		"### "+prose(g.Summary), original(cause), sourceLinks(phrases.Locations(cause)), runIt(cause), bullets(facts), prose(cause.Advice),
		phrases.Around("#### Evidence\n\n", bullets(evidence), ""),
		"#### Jobs\n\n"+affectedJobs(g, d),
		phrases.Around("#### Example runs\n\n", bullets(examples), ""),
		"#### Known issue\n\n"+issueEntry(g, opts),
	))
	return err
}

// sweptSince says how far back the sweep went, so that "first seen" is not mistaken for the day the bug began.
func sweptSince(d *report.Digest) string {
	if len(d.Days) == 0 {
		return ""
	}
	return "The runs looked at go back to " + d.Days[0].Date + "."
}

func affectedJobs(g report.Group, d *report.Digest) string {
	results := map[string]report.JobResults{}
	for _, job := range d.Jobs {
		results[job.Name] = job
	}
	table := "| Job | Runs with this cause | Passed |\n|---|--:|--:|"
	for _, job := range g.Jobs[:min(len(g.Jobs), sweepJobs)] {
		table += sweepRow(cmp.Or(code(job.Name), "no name"), fmt.Sprint(job.Runs), phrases.PassRate(results[job.Name]))
	}
	if more := len(g.Jobs) - sweepJobs; more > 0 {
		table += sweepRow(fmt.Sprintf("and %d more", more), "", "")
	}
	return table
}

// issueEntry is safe in a fence, since no pattern holds a backtick or a line break.
func issueEntry(g report.Group, opts Options) string {
	if phrases.GroupCause(g).KnownIssue != "" {
		return "These runs are labelled already. " + groupIssue(g)
	}
	if slices.ContainsFunc(g.Examples, opts.withholds) {
		return "No entry is suggested, since it would quote a private bucket. `--quote-private` adds it and the evidence."
	}
	entry := phrases.KnownIssueFor(g)
	if entry.Test == "" && entry.Message == "" {
		return "These runs have no words in common that an entry of `known_issues` could match."
	}
	field := func(name, pattern string) string {
		return phrases.Around("    "+name+": '", strings.ReplaceAll(pattern, "'", "''"), "'")
	}
	return phrases.Join("\n",
		"To label these runs, put this issue's link in the entry below and add it to a rule file or `.whyred.yaml`.\n",
		"```yaml", "version: 1", "known_issues:", "  - link: https://issues.example.com/THIS-ISSUE",
		field("test", entry.Test), field("message", entry.Message), field("jobs", entry.Jobs), "```")
}
