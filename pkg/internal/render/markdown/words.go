package markdown

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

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
