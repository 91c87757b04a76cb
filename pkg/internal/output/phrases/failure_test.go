package phrases_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

func run(name string, retest report.Retest, history report.History) *report.Report {
	return &report.Report{
		Job:      report.Job{Name: name, Pull: 58, RerunCommand: "/test " + name},
		Category: report.TestFailure, Retest: retest, History: &history,
	}
}

func TestVerdictAndAdviceAgree(t *testing.T) {
	const own, elsewhere, unknown = report.VerdictThisChange, report.VerdictElsewhere, report.VerdictUnknown
	for _, c := range []struct {
		retest               report.Retest
		history              report.History
		whose, action, helps string
	}{
		{report.RetestNo, report.History{Verdict: own}, "Likely this PR", "Fix it", "Will not help."},
		{report.RetestYes, report.History{Verdict: own}, "Not known", "Retest", "Can help."},
		{report.RetestLater, report.History{Verdict: own}, "Not known", "Retest later", "Can help later, once other runs pass."},
		{report.RetestYes, report.History{Verdict: elsewhere}, "Also failing elsewhere", "Retest", "Can help: recent runs pass."},
		{report.RetestYes, report.History{Verdict: elsewhere, NewestSame: 1, SamePulls: 2},
			"Also on 2+ other PRs", "Retest", "Can help: other runs hit this only on and off."},
		{report.RetestLater, report.History{Verdict: elsewhere, NewestSame: 3},
			"Also failing elsewhere", "Wait: still failing", "Not yet: other runs are still failing this way."},
		{report.RetestNo, report.History{Verdict: unknown, CommitSame: 2},
			"Not known", "Retest won't help", "Will not help: the failure has repeated on this commit."},
		{report.RetestUnknown, report.History{Verdict: unknown}, "Not known", "Retest once", "One retest shows whether it repeats."},
	} {
		r := run("e2e", c.retest, c.history)
		f := phrases.NewFailure(r)
		assert.Equal(t, []string{c.whose, c.action, c.helps}, []string{f.WhoseBriefly(), f.Action(), f.RetestHelps()})
	}
}

func TestJobsOfOneCauseAreRetestedOnTheirOwnHistoryUnlessThePRIsAtFault(t *testing.T) {
	for _, c := range []struct {
		verdict report.Verdict
		action  string
		want    []string
	}{
		{report.VerdictUnknown, "Retest 1 of these", []string{"/test b"}},
		{report.VerdictThisChange, "Fix it", nil},
	} {
		f := phrases.NewFailure(run("a", report.RetestNo, report.History{Verdict: c.verdict}),
			run("b", report.RetestUnknown, report.History{Verdict: report.VerdictUnknown}))
		now, _ := phrases.Retests([]phrases.Failure{f})
		assert.Equal(t, c.want, now)
		assert.Equal(t, c.action, f.Action())
	}
}

func TestFailedTestsAreCountedFromTheCauseAndNotFromTheList(t *testing.T) {
	for _, c := range []struct {
		subject           string
		led, listed, rest int
		want              string
	}{
		{"node/a", 2, 2, 0, "It led to 2 failed tests: `T0`, `T1`"},
		{"node/a", 412, 100, 0, "It led to 412 failed tests, among them `T0`, `T1`, `T2`, `T3`"},
		{"test/First", 1, 0, 0, "1 more test failed with it"},
		{"node/a", 0, 2, 2, ""}, // a stored report has no count
	} {
		r := &report.Report{Findings: []report.Finding{{Role: report.Cause, Subject: c.subject, Led: c.led}}}
		for i := range c.listed {
			r.Findings = append(r.Findings, report.Finding{Role: report.Consequence, Subject: fmt.Sprint("test/T", i), CausedBy: c.subject})
		}
		tests, rest := phrases.Consequences(r)
		assert.Equal(t, c.want, tests)
		assert.Len(t, rest, c.rest)
	}
}

func TestJobsThatDisagreeDoNotSendTheAuthorToLookInThePR(t *testing.T) {
	f := phrases.NewFailure(run("a", report.RetestNo, report.History{Verdict: report.VerdictThisChange}),
		run("b", report.RetestLater, report.History{Verdict: report.VerdictElsewhere}))
	assert.Equal(t, []string{"Not known", "Will not help."}, []string{f.WhoseBriefly(), f.RetestHelps()})
}

func TestWhatTheAuthorMustActOnComesFirst(t *testing.T) {
	optional := run("optional", report.RetestNo, report.History{})
	optional.Job.Optional = true
	d := &report.Digest{}
	for _, r := range []*report.Report{
		optional, run("flaky", report.RetestYes, report.History{}), run("stuck", report.RetestNo, report.History{}),
		run("own", report.RetestUnknown, report.History{Verdict: report.VerdictThisChange}),
	} {
		d.Groups = append(d.Groups, report.Group{Examples: []*report.Report{r}})
	}
	names := phrases.Each(phrases.Failures(d), func(f phrases.Failure) string { return f.Lead.Job.Name })
	assert.Equal(t, []string{"own", "stuck", "flaky", "optional"}, names)
}

func TestARowSaysHowOftenTheTestFailsElsewhere(t *testing.T) {
	for want, c := range map[string]struct {
		verdict report.Verdict
		retest  report.Retest
	}{
		"Flaky: failed in 6 of 15 runs on other PRs":     {report.VerdictElsewhere, report.RetestYes},
		"Also failed in 6 of 15 runs on other PRs":       {report.VerdictElsewhere, report.RetestLater},
		"Not known: failed in 6 of 15 runs on other PRs": {report.VerdictUnknown, report.RetestUnknown},
	} {
		r := &report.Report{
			Job: report.Job{Pull: 1}, Retest: c.retest, Findings: []report.Finding{{Subject: "test/TestLease"}},
			History: &report.History{Verdict: c.verdict, Tests: []report.TestHistory{{Name: "TestLease", Failed: 6, Runs: 15}}},
		}
		assert.Equal(t, want, phrases.NewFailure(r).WhoseBriefly())
	}
}
