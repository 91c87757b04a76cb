package diagnose

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/report"
)

// Cause is a root cause of the job's failure.
type Cause struct {
	*Finding
	// Chain leads from the job to the root. Its first link's cause is what failed.
	Chain []*Link
	// HasRivals is true when another root cause is equally likely.
	HasRivals bool
}

// causes lists the root of the job's best link, those that are as good, and those of the failed tests.
func (r *Result) causes(offered map[*Finding][]*Link) (causes []Cause) {
	listed := map[*Finding]bool{}
	add := func(rivals bool, chain ...*Link) {
		last := chain[len(chain)-1]
		for link := r.Links[last.Cause]; link != nil; link = r.Links[link.Cause] {
			chain = append(chain, link)
		}
		if !listed[last.root] {
			listed[last.root] = true
			causes = append(causes, Cause{last.root, chain, rivals})
		}
	}
	failures := offered[r.job]
	for i, failure := range failures {
		// A failure's rivals are among its own links. If nothing failed, they are among the job's links.
		links, chain := offered[failure.Cause], []*Link{failure}
		if !failure.Cause.isStop() {
			links, chain = failures, nil
		}
		if i > 0 && (!failure.Cause.isTest() || failures[0].root.Category == report.Aborted) {
			continue
		}
		rivals := keep(links, func(link *Link) bool { return isRival(links[0], link) })
		add(len(rivals) > 0, failure)
		for _, rival := range rivals {
			add(true, append(slices.Clip(chain), rival)...)
		}
	}
	return causes
}

// isRival is true for a different root cause that is as strongly linked and as specific as the best one.
func isRival(best, other *Link) bool {
	asSpecific := other.root.specificity == best.root.specificity && other.root.specificity > catchAll
	return other.root != best.root && other.rank() == best.rank() && asSpecific
}

// Root is the root cause of a finding, which may be the finding itself.
func (r *Result) Root(f *Finding) *Finding {
	if link := r.Links[f]; link != nil {
		return link.root
	}
	return f
}

// Parts returns a finding, with the findings that are its evidence or its duplicates.
func (r *Result) Parts(whole *Finding) []*Finding {
	parts := []*Finding{whole}
	for i := 0; i < len(parts); i++ {
		parts = append(parts, r.parts[parts[i]]...)
	}
	return parts
}

// LastLogError is the likeliest reason in the log that was read for a finding, or nil.
func (r *Result) LastLogError(f *Finding) *errorline.Candidate {
	// The headline, the evidence and the signature each ask, and ranking a log is costly.
	if line, known := r.logErrors[f.Subject]; known {
		return line
	}
	var lines []errorline.Candidate
	for _, file := range r.files {
		if file.Explains == f.Subject {
			lines = append(lines, errorline.Rank(file.File, "", nil)...)
		}
	}
	slices.SortStableFunc(lines, errorline.Compare)
	r.logErrors[f.Subject] = firstError(lines)
	return r.logErrors[f.Subject]
}

// Victims returns the broken operators that have this root.
func (r *Result) Victims(root *Finding) []*Finding {
	return keep(r.Findings, func(f *Finding) bool { return f != root && f.isBrokenOperator() && r.Root(f) == root })
}

// Category is the finding's own, except that a lost node that degrades operators counts as degraded-operators.
func (r *Result) Category(f *Finding) report.Category {
	if f.is(observation.Node) && len(r.Victims(f)) > 0 {
		return report.DegradedOperators
	}
	return f.Category
}

// RunnerUp is another error that comes close to being an unmatched failure's reason, or nil.
func (r *Result) RunnerUp(f *Finding) *errorline.Candidate {
	const margin = 35
	return r.otherError(f, margin)
}

// otherError is a clear error in the same file that differs from the failure's line, and scores within the margin of it.
func (r *Result) otherError(f *Finding, margin int) *errorline.Candidate {
	line := f.line
	if line == nil {
		return nil
	}
	for i, other := range r.Output {
		if other.Score <= line.Score-margin {
			break
		}
		continues := other.At.Seq >= line.At.Seq && strings.Contains(line.Message, other.Text)
		if other.IsClear && other.File == line.File && !continues && message.Parse(other.Message).Key() != message.Parse(line.Message).Key() {
			return &r.Output[i]
		}
	}
	return nil
}
