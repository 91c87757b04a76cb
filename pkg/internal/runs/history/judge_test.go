package history

import (
	"fmt"
	"hash/fnv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/report"
)

// tests replaces a run's causes with failed tests, each written "package/Name: message". Only the first ten are causes.
func tests(failures ...string) edit {
	return func(r *RunRecord) {
		r.Findings, r.FailedTests = nil, nil
		for i, failure := range failures {
			place, message, _ := strings.Cut(failure, ": ")
			pkg, name, _ := strings.Cut(place, "/")
			finding := cause(name + message)
			finding.Subject, finding.Summary = "test/"+name, "Test `"+name+"` failed."
			if i >= 10 {
				finding.Role, finding.Signature = report.Consequence, ""
			}
			r.Findings = append(r.Findings, finding)
			r.FailedTests = append(r.FailedTests, report.FailedTest{
				Name: name, Package: "example.com/widget/pkg/" + pkg, Signature: name + message, Generic: message == "",
			})
		}
	}
}

func prints(lines ...string) edit {
	return func(r *RunRecord) {
		for _, line := range lines {
			hash := fnv.New64()
			hash.Write([]byte(line))
			r.Errors = append(r.Errors, report.ErrorLine{Text: line, Key: hash.Sum64()})
		}
	}
}

func numbered(format string, count int) []string {
	failures := make([]string, count)
	for i := range failures {
		failures[i] = fmt.Sprintf(format, i)
	}
	return failures
}

// The PR changes pkg/sync in all of these.
func TestVerdictsByTest(t *testing.T) {
	const elsewhere, thisChange, unknown = report.VerdictElsewhere, report.VerdictThisChange, report.VerdictUnknown
	const flake, bug = "lease/Election: two leaders", "sync/Replicas: got 1"
	quiet := func() *job { return new(job).others(12, green) }
	flaky := func(failures ...string) *job { return quiet().others(3, "x", tests(failures...)) }
	moody := func(pkg string) *job {
		return flaky(pkg+"/Election: no leader").others(3, "x", tests(pkg+"/Election: lease held"))
	}
	known := func(r *RunRecord) {
		r.Findings[0].KnownIssue, r.Findings[0].Retest = "https://issues.example.com/1", report.RetestYes
	}
	ownNoise := func(r *RunRecord) { prints("error in run " + r.Job.ID)(r) }
	dozen := numbered("lease/Flake%d: late", 12)
	tooMany := numbered("lease/Flake%d: late", report.MaxFailedTests)

	for name, test := range map[string]struct {
		job          *job
		verdict      report.Verdict
		lead, reason string
	}{
		"in a changed package": {
			quiet().add(ourPR, "x", tests(bug)), thisChange, "Replicas", "changes `pkg/sync/sync.go`, in the test's package",
		},
		"in another package":     {quiet().add(ourPR, "x", tests(flake)), unknown, "Election", "One occurrence"},
		"few runs, and the diff": {new(job).others(5, green).add(ourPR, "x", tests(bug)), thisChange, "Replicas", "0 of 5"},
		"too few even so":        {new(job).others(4, green).add(ourPR, "x", tests(bug)), unknown, "Replicas", "too few"},
		"follows the PR": {
			quiet().add(ourPR, "x", tests(flake), at("x")).add(ourPR, "x", tests(flake)), thisChange, "Election",
			"2 runs in a row on this PR",
		},
		"skips a commit": {
			quiet().add(ourPR, "x", tests(flake), at("x")).add(ourPR, green, at("y")).add(ourPR, "x", tests(flake)), unknown, "Election",
			"One occurrence",
		},
		"passed on this commit beside another failure": {
			flaky(flake).add(ourPR, "x", tests(flake)).add(ourPR, "x", tests(bug)), unknown, "Replicas", "comes and goes",
		},
		"other words stop blame": {
			flaky("sync/Replicas: timed out").repeat(2, ourPR, "x", tests(bug)), unknown, "Replicas",
			"failed in 3 of 15 runs on other PRs, in 0 with",
		},
		"many wordings clear": {moody("lease").add(ourPR, "x", tests(flake)), elsewhere, "Election", "failed in 6 of 18"},
		"not in a changed package": {
			moody("sync").add(ourPR, "x", tests("sync/Election: two leaders")), unknown, "Election", "a new way",
		},
		"not when a wording repeats": {moody("lease").repeat(2, ourPR, "x", tests(flake)), unknown, "Election", "a new way"},
		"a namesake is no witness":   {flaky("raft/Election: two leaders").add(ourPR, "x", tests(flake)), unknown, "Election", "0 of 15"},
		"a test that says nothing":   {flaky("e2e/All").add(ourPR, "x", tests("e2e/All")), unknown, "All", "too vague"},
		"a silent test beside a flake": {
			flaky(flake, "e2e/All").add(ourPR, "x", tests(flake, "e2e/All")), unknown, "Election", "also failed for `All`",
		},
		"all known": {
			flaky(dozen...).add(ourPR, "x", tests(dozen...)), elsewhere, "Flake0", "11 other failures are known",
		},
		"a bug behind a flake":       {flaky(flake).add(ourPR, "x", tests(flake, bug)), thisChange, "Replicas", "other failure is known"},
		"a bug behind twelve flakes": {flaky(dozen...).add(ourPR, "x", tests(append(dozen, bug)...)), thisChange, "Replicas", "12 other"},
		"something new":              {flaky(flake).add(ourPR, "x", tests(flake, "raft/Vote: lost")), unknown, "Vote", "One occurrence"},
		"more than are listed":       {flaky(tooMany...).add(ourPR, "x", tests(tooMany...)), unknown, "Flake0", "more tests failed than"},
		"a known issue":              {quiet().repeat(2, ourPR, "x", tests(bug), known), unknown, "Replicas", "a known issue covers it"},
		"a bug behind a known issue": {quiet().add(ourPR, "x", tests(flake, bug), known), thisChange, "Replicas", "test's package"},
		"a new error": {
			flaky(flake).add(ourPR, "x", tests(flake), prints("ERROR: no start")), unknown, "Election", "also printed `ERROR: no start`",
		},
		"a known error": {
			quiet().others(2, "x", tests(flake), prints("ERROR: slow")).add(ourPR, "x", tests(flake), prints("ERROR: slow")), elsewhere,
			"Election", "",
		},
		"a job full of errors": {
			quiet().others(3, "x", tests(flake), ownNoise).add(ourPR, "x", tests(flake), ownNoise), elsewhere, "Election", "",
		},
		"an error that follows the PR there": {
			quiet().others(3, "x", tests(flake), ownNoise).repeat(2, ourPR, "x", tests(flake), prints("ERROR: no start")), unknown,
			"Election", "printed",
		},
	} {
		evidence := test.job.evidence()
		got := Judge(evidence).ApplyTo(evidence.Subject.Report)
		assert.Equal(t, test.verdict, got.History.Verdict, "%s: %s", name, got.History.Reason)
		assert.Contains(t, got.History.Reason, test.reason, name)
		assert.Equal(t, []string{"test/" + test.lead, test.lead}, []string{got.Causes()[0].Subject, got.History.Tests[0].Name}, name)
		assert.Len(t, got.Findings, len(evidence.Subject.Findings), name)
		if test.verdict == thisChange {
			assert.Equal(t, report.RetestNo, got.Retest, name)
		}
	}
}

func TestANewFailureLeadsTheHeadline(t *testing.T) {
	const flake = "lease/Election: two leaders"
	evidence := new(job).others(12, green).others(2, "x", tests(flake)).add(ourPR, "x", tests(flake, "sync/Replicas: got 1")).evidence()
	got := Judge(evidence).ApplyTo(evidence.Subject.Report)
	assert.Equal(t, "Test `Replicas` failed. 1 more test failed.", got.Summary)
	assert.Equal(t, got.Findings[0].Signature, got.Signature)
	assert.Equal(t, []report.TestHistory{{Name: "Replicas", Runs: 14}, {Name: "Election", Failed: 2, Runs: 14}}, got.History.Tests)
	assert.Equal(t, "test/Election", evidence.Subject.Findings[0].Subject, "the report may be shared through a cache")
}

func TestAKnownIssueSetsTheAdviceAndNeverClears(t *testing.T) {
	for _, answer := range []report.Retest{report.RetestYes, report.RetestLater} {
		known := func(r *RunRecord) {
			r.Findings[0].KnownIssue, r.Findings[0].Retest = "https://issues.example.com/1", answer
		}
		got := Judge(new(job).others(12, green).repeat(3, ourPR, "a", known, says("pkg/sync/sync.go:3: no")).evidence())
		assert.Equal(t, []any{report.VerdictUnknown, answer}, []any{got.History.Verdict, got.Retest})
	}
}

func TestTiesToThePRsFiles(t *testing.T) {
	changed := []string{"README.md", "pkg/docs/NOTES.md", "pkg/sync/sync.go", "store/src/main/java/org/example/db/Store.java"}
	inPackage := func(pkg string) failure { return failure{test: &report.FailedTest{Package: pkg}} }
	located := func(file, summary string) failure {
		return failure{Finding: report.Finding{Location: &report.Location{Path: file, Line: 3}, Summary: summary}}
	}
	for name, test := range map[string]struct {
		failure failure
		file    string
	}{
		"its location":             {located("pkg/sync/sync.go", ""), changed[2]},
		"a linter's later finding": {failure{Finding: report.Finding{OtherLocations: []report.Location{{Path: changed[2]}}}}, changed[2]},
		"a file of the same name":  {located("pkg/other/sync.go", "sync.go:3: no"), ""},
		"a Go package":             {inPackage("example.com/widget/pkg/sync"), changed[2]},
		"a package below it":       {inPackage("example.com/widget/pkg/sync/queue"), ""},
		"only its documents":       {inPackage("example.com/widget/pkg/docs"), ""},
		"a Java package":           {inPackage("org.example.db.TestStore"), changed[3]},
		"another Java package":     {inPackage("org.example.TestStore"), ""},
		"a Java frame": {
			failure{Finding: report.Finding{Message: []string{"at org.example.db.Store.put(Store.java:40)"}}}, changed[3],
		},
	} {
		assert.Equal(t, test.file, test.failure.linkTo(changed).file, name)
	}
}
