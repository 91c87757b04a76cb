package phrases

import (
	"fmt"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// WithRole returns the findings that played one role.
func WithRole(r *report.Report, role report.Role) []report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Role != role })
}

// FirstCause is empty when the report has none.
func FirstCause(r *report.Report) report.Finding {
	if causes := r.Causes(); len(causes) > 0 {
		return causes[0]
	}
	return report.Finding{}
}

// OtherKnownIssues returns, for each known issue but the first cause's, the first finding that has it.
func OtherKnownIssues(r *report.Report) []report.Finding {
	var known []report.Finding
	seen := map[string]bool{"": true, FirstCause(r).KnownIssue: true}
	for _, f := range r.Findings {
		if !seen[f.KnownIssue] {
			seen[f.KnownIssue] = true
			known = append(known, f)
		}
	}
	return known
}

// Occurrences says where, how often and when, as in "15 times, 14:02 to 14:19 UTC".
func Occurrences(f report.Finding) string {
	var times string
	if f.Count > 1 {
		times = english.Count(f.Count, "time")
	}
	return Join(", ", Around("", f.Cluster, " cluster"), times, Period(f.FirstSeen, f.LastSeen))
}

// Place is "path:line". A member of an archive follows the archive's path and "!".
func Place(e report.Evidence) string {
	place := Join("!", e.Path, e.Member)
	if e.Line > 0 {
		place += fmt.Sprint(":", e.Line)
	}
	return place
}

// DistinctLines leaves out evidence that only repeats an earlier line, as JUnit
// does a log's, with or without its prefix.
func DistinctLines(evidence []report.Evidence) []report.Evidence {
	var distinct []report.Evidence
	for _, e := range evidence {
		repeats := func(shown report.Evidence) bool {
			return strings.Contains(shown.Text, e.Text) || shown.Text != "" && strings.HasSuffix(e.Text, shown.Text)
		}
		if !slices.ContainsFunc(distinct, repeats) {
			distinct = append(distinct, e)
		}
	}
	return distinct
}

// nameLength is the most bytes of a name that a list shows.
const nameLength = 80

// Subject quotes a finding's subject for a list.
func Subject(f report.Finding) string { return Quote(Cut(f.Subject, nameLength)) }

// Led counts the failed tests that go with a cause. It is "" when none do.
func Led(cause report.Finding) string {
	switch _, isTest := testName(cause); {
	case cause.Led == 0:
		return ""
	case isTest:
		return english.Count(cause.Led, "more test") + " failed with it"
	}
	return "It led to " + english.Count(cause.Led, "failed test")
}

// Consequences counts the first cause's failed tests in a sentence that names a
// few, and returns the consequences which that sentence does not cover.
func Consequences(r *report.Report) (tests string, rest []report.Finding) {
	const named = 4
	cause := FirstCause(r)
	var names []string
	counted := map[string]bool{} // each cause's own sentence counts its tests
	for _, f := range r.Causes() {
		counted[f.Subject] = f.Led > 0
	}
	for _, f := range WithRole(r, report.Consequence) {
		switch name, isTest := testName(f); {
		case isTest && cause.Led > 0 && f.CausedBy == cause.Subject:
			names = append(names, Quote(Cut(name, nameLength)))
		case isTest && (counted[f.CausedBy] || f.CausedBy != cause.Subject && strings.HasPrefix(f.CausedBy, "test/")):
		case onlySaysItFailed(f):
		default:
			rest = append(rest, f)
		}
	}
	names = names[:min(len(names), named, cause.Led)]
	separator := ": "
	if len(names) < cause.Led {
		separator = ", among them "
	}
	return Join(separator, Led(cause), strings.Join(names, ", ")), rest
}

// onlySaysItFailed is true for an exit status, and for the package, make target or script that ended with the failure.
func onlySaysItFailed(f report.Finding) bool {
	kind, _, _ := strings.Cut(f.Subject, "/")
	return kind == "exit" || kind == "verify" || kind == "package" || f.Subject == "build/target"
}

func testName(f report.Finding) (string, bool) { return strings.CutPrefix(f.Subject, "test/") }
