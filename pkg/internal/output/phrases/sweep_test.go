package phrases

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/report"
)

func TestOverviewHasRoomForNewAndStoppedCauses(t *testing.T) {
	var d report.Digest
	trends := map[rune]report.Trend{'o': report.TrendOngoing, 'n': report.TrendNew, 's': report.TrendStopped}
	for i, letter := range "onoonnss" {
		d.Groups = append(d.Groups, report.Group{Signature: string('a' + rune(i)), Trend: trends[letter], Runs: 2})
	}
	shown, rest := Overview(&d, 3)
	assert.Equal(t, []string{"a", "b", "c", "e", "g"}, Each(shown, func(g report.Group) string { return g.Signature }))
	assert.Contains(t, LeftOut(&d, rest), "3 more causes cost another 6 runs")
}

func TestTheHeadlineCountsTrendsAsTheRowsNameThem(t *testing.T) {
	d := report.Digest{Runs: 9, Failed: 3,
		Groups: []report.Group{{Trend: report.TrendOngoing, Affected: 2}, {Trend: report.TrendOngoing, Affected: 1}}}
	assert.Equal(t, "3 of 9 runs failed, for 2 causes: 1 ongoing, 1 seen once", SweepHeadline(&d))
}

func TestRoundingNeverMisleads(t *testing.T) {
	assert.Equal(t, []string{"0%", "under 1%", "50%", "over 99%", "100%"},
		[]string{percent(0, 999), percent(1, 999), percent(500, 999), percent(998, 999), percent(999, 999)})
	assert.Equal(t, []string{"", "0.03 h", "7.6 h", "at least 7.5 h", "32 h", "at least 31 h"}, []string{
		Hours(report.Group{Untimed: 1}), Hours(report.Group{Hours: 0.03}),
		Hours(report.Group{Hours: 7.58}), Hours(report.Group{Hours: 7.58, Untimed: 1}),
		Hours(report.Group{Hours: 31.9}), Hours(report.Group{Hours: 31.9, Untimed: 1}),
	})
}

func TestKnownIssueFor(t *testing.T) {
	summaries := func(summaries ...string) (causes []report.Finding) {
		for _, summary := range summaries {
			causes = append(causes, report.Finding{Summary: summary})
		}
		return causes
	}
	for want, causes := range map[IssueFields][]report.Finding{
		{Message: `shop/web.*e2e image \(ipv6\) cannot be pulled from`}: summaries(
			"Pod `shop/web-76c5cbbd7c-xkqzp`: `e2e image (ipv6) cannot be pulled from 10.0.0.1`."),
		{Message: `no free address in the pool of zone.*today`}: summaries(
			"Failed: `no free address in the pool of zone east today`.", "Failed: `no free address in the pool of zone west today`."),
		{Message: `Operator.*dns.*ended degraded`}:          summaries("Operator `dns` ended degraded."),
		{Test: `\[sig-cli\] oc adm top`}:                    {{Subject: "test/[sig-cli] oc adm top"}},
		{Message: `Test.*TestMesh.*failed`}:                 {{Subject: "test/TestMesh", Summary: "Test `TestMesh` failed.", Led: 5}},
		{Message: `It timed out`, Jobs: `^(e2e-4\.22|un)$`}: {{Summary: "It timed out.", Generic: true}},
		{}: summaries("Yes.", "No."),
	} {
		g := report.Group{Jobs: []report.JobRuns{{Name: "e2e-4.22"}, {Name: "un"}}}
		for _, cause := range causes {
			cause.Role = report.Cause
			g.Examples = append(g.Examples, &report.Report{Findings: []report.Finding{cause}})
		}
		assert.Equal(t, want, KnownIssueFor(g))
	}
	assert.LessOrEqual(t, len(messagePattern([]string{strings.Repeat("long ", 500)})), longestPattern)
	assert.InDelta(t, 980, len(jobsPattern(slices.Repeat([]report.JobRuns{{Name: "periodic-e2e-4.22"}}, 300))), 20)
}
