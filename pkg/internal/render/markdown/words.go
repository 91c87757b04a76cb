package markdown

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// counted returns "1 job" or "2 jobs".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// joined leaves out the parts that are empty.
func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// some lists the first few items and counts the rest.
func some(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// distinct drops empty and repeated items and keeps the order.
func distinct(items []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// jobName is the short name that the PR's list of checks shows.
func jobName(job report.Job) string {
	return cmp.Or(code(strings.TrimPrefix(job.Context, "ci/prow/")), code(job.Name), "the job")
}

func jobLink(job report.Job) string { return link(jobName(job), job.URL) }

func shortCommit(sha string) string { return code(sha[:min(len(sha), 7)]) }

// place is a link whose text has the line's number, which not every viewer can jump to.
func place(e report.Evidence) string {
	label := shorten(path.Base(cmp.Or(e.Member, e.Path)), 80)
	if e.Line > 0 {
		label += fmt.Sprint(":", e.Line)
	}
	return link(code(label), e.URL)
}
