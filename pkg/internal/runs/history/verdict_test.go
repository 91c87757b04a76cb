package history

import (
	"fmt"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

const (
	ourPR = 42
	green = ""
)

// job makes the runs of one job, each an hour after the one before.
type job struct {
	runs []RunRecord
	// branches has the base branch of a run, by its id, where that is not the usual one.
	branches map[string]string
}

type edit = func(*RunRecord)

// add makes a run that failed its test step with that signature, on a PR or (0) on the branch.
func (j *job) add(pull int, signature string, edits ...edit) *job {
	id := len(j.runs) + 1
	run := RunRecord{Report: &report.Report{Category: report.None, Job: report.Job{
		Name: "e2e", ID: strconv.Itoa(id), Type: "postsubmit", Result: report.ResultSuccess,
		URL:    fmt.Sprint("https://prow.example.com/", id),
		Commit: fmt.Sprint("merge", id), Started: time.Date(2026, 3, 1, id, 0, 0, 0, time.UTC),
	}}}
	if pull > 0 {
		run.Job.Type, run.Job.Pull = "presubmit", pull
		run.Job.Author, run.Job.Commit = fmt.Sprint("author-", pull), fmt.Sprint("head", pull)
		run.Pulls = []prow.Pull{{Number: pull, Author: run.Job.Author}}
	}
	if signature != green {
		run.Job.Result, run.Job.FailedStep, run.Job.Stage = report.ResultFailure, "test", report.StageTest
		run.Category, run.Signature = report.TestFailure, signature
		run.Findings = []report.Finding{cause(signature)}
	}
	for _, edit := range edits {
		edit(&run)
	}
	j.runs = append(j.runs, run)
	return j
}

func cause(signature string) report.Finding {
	return report.Finding{
		Role: report.Cause, Category: report.TestFailure, Subject: "test/" + signature, Signature: signature,
		Advice: "Read the test's output. Retest once.", Retest: report.RetestUnknown,
	}
}

// others adds runs, each on a PR of its own.
func (j *job) others(n int, signature string, edits ...edit) *job {
	for range n {
		j.add(100+len(j.runs), signature, edits...)
	}
	return j
}

func (j *job) repeat(n, pull int, signature string, edits ...edit) *job {
	for range n {
		j.add(pull, signature, edits...)
	}
	return j
}

// evidence takes the last run for the subject.
func (j *job) evidence() Evidence {
	last := len(j.runs) - 1
	evidence := Evidence{Subject: j.runs[last], Changed: []string{"pkg/sync/sync.go", "pkg/sync/sync_test.go"}}
	evidence.Others = filter(j.runs[:last], func(run RunRecord) bool { return run.relationTo(evidence.Subject) == independent })
	evidence.Own = filter(j.runs[:last], func(run RunRecord) bool { return run.relationTo(evidence.Subject) == own })
	evidence.Newest = evidence.Others[max(0, len(evidence.Others)-newestKept):]
	return evidence
}

func by(author string) edit {
	return func(r *RunRecord) { r.Job.Author, r.Pulls[0].Author = author, author }
}
func at(commit string) edit { return func(r *RunRecord) { r.Job.Commit = commit } }
func also(signature string) edit {
	return func(r *RunRecord) { r.Findings = append(r.Findings, cause(signature)) }
}
func says(text string) edit {
	return func(r *RunRecord) { r.Findings[0].Evidence = []report.Evidence{{Text: text}} }
}
func in(job string) edit               { return func(r *RunRecord) { r.Job.Name = job } }
func unsure(r *RunRecord)              { r.Confidence = report.ConfidenceLow }
func retest(answer report.Retest) edit { return func(r *RunRecord) { r.Findings[0].Retest = answer } }
func generic(r *RunRecord)             { r.Findings[0].Generic = true }
func periodic(r *RunRecord)            { r.Job.Type = "periodic" }

func batchOf(numbers ...int) edit {
	return func(r *RunRecord) {
		r.Job.Type, r.Job.Pull, r.Job.Author, r.Pulls = "batch", 0, "", nil
		for _, number := range numbers {
			r.Pulls = append(r.Pulls, prow.Pull{Number: number, Author: fmt.Sprint("author-", number)})
		}
	}
}

func failing(category report.Category, stage report.Stage, step string) edit {
	return func(r *RunRecord) {
		r.Category, r.Findings[0].Category, r.Job.Stage, r.Job.FailedStep = category, category, stage, step
	}
}

func TestVerdicts(t *testing.T) {
	const elsewhere, thisChange, unknown = report.VerdictElsewhere, report.VerdictThisChange, report.VerdictUnknown
	build, install := failing(report.BuildFailure, report.StageBuild, ""), failing(report.InstallFailure, report.StageInstall, "install")
	lease, compile := failing(report.CIInfrastructure, report.StageSetup, ""), says("/src/widget/pkg/sync/sync.go:9:2: undefined: x")
	passedInstall := func(r *RunRecord) { r.Timeline = []report.Span{{Kind: "step", Name: "install", State: "passed"}} }
	cloud, registry := failing(report.CloudProvider, report.StageInstall, "install"), failing(report.ImagePull, report.StageTest, "test")
	script := failing(report.ScriptFailure, report.StageTest, "test")
	later, passing := retest(report.RetestLater), retest(report.RetestYes)
	quiet := func() *job { return new(job).others(12, green) }

	for name, test := range map[string]struct {
		job     *job
		verdict report.Verdict
		retest  report.Retest
		reason  string
	}{
		"a flake": {new(job).others(2, "a").others(8, green).add(ourPR, "a"), elsewhere, report.RetestYes,
			"The same failure in 2 of 10 runs on other PRs (2 PRs, first seen 1 Mar 01:00, last 1 Mar 02:00 UTC). " +
				"The newest 3 other runs passed."},
		"an outage": {
			quiet().others(3, "a").repeat(3, ourPR, "a"), elsewhere, report.RetestLater, "The newest 3 other runs failed this way.",
		},
		"an outage begins": {
			quiet().others(2, "a").add(ourPR, "a"), elsewhere, report.RetestLater, "1 passed and 2 failed this way",
		},
		"one PR, retested": {
			quiet().repeat(5, 7, "a").add(ourPR, "a"), unknown, report.RetestUnknown, "One other PR is too few",
		},
		"one PR and its batch": {
			quiet().add(7, "a").add(8, "a", batchOf(7, 8)).add(ourPR, "a"), unknown, report.RetestUnknown, "One other PR",
		},
		"batches with this PR": {
			quiet().add(7, "a", batchOf(7, ourPR)).add(8, "a", batchOf(8, ourPR)).add(ourPR, "a"), unknown, report.RetestUnknown, "0 of 12",
		},
		"the author's stack": {
			new(job).others(3, "a", by("Author-42")).add(ourPR, "a"), unknown, report.RetestUnknown, "Found 0 finished runs on other PRs.",
		},
		"no authors": {
			quiet().others(3, "a", by("")).add(ourPR, "a"), unknown, report.RetestUnknown, "do not name their authors",
		},
		"a flake made worse": {
			new(job).others(2, "a").others(12, green).repeat(3, ourPR, "a"), unknown, report.RetestNo, "may have made a flake worse",
		},
		"a flake hides a bug": {
			quiet().others(4, "a").add(ourPR, "a", also("b")), unknown, report.RetestUnknown,
			"One occurrence may be a rare flake. This run's other failure is known",
		},
		"two flakes": {
			quiet().others(2, "b").others(2, "a").add(ourPR, "a", also("b")), elsewhere, report.RetestLater, "2 of 16",
		},
		"a bare timeout": {
			quiet().others(5, "a", generic).repeat(3, ourPR, "a", generic), unknown, report.RetestNo, "5 runs failed similarly",
		},
		"a timeout only here": {
			quiet().repeat(2, ourPR, "a", generic), thisChange, report.RetestNo, "2 of 2 runs on this commit",
		},
		"one sighting": {
			quiet().add(ourPR, "a"), unknown, report.RetestUnknown,
			"The same failure in 0 of 12 runs on other PRs. One occurrence may be a rare flake.",
		},
		"repeats": {
			quiet().repeat(3, ourPR, "a"), thisChange, report.RetestNo, "It occurred in 3 of 3 runs on this commit.",
		},
		"comes and goes": {
			quiet().add(ourPR, green).repeat(2, ourPR, "a"), unknown, report.RetestYes, "also passed on this commit",
		},
		"the commit before": {
			quiet().add(ourPR, green, at("0123456789")).add(ourPR, "a"), unknown, report.RetestUnknown, "One occurrence",
		},
		"an older green commit": {
			quiet().add(ourPR, green, at("x")).add(ourPR, "b", at("y")).add(ourPR, "a"), unknown, report.RetestUnknown, "One occurrence",
		},
		"names a changed file": {
			quiet().add(ourPR, "a", says("sync_test.go:12: got 1")), thisChange, report.RetestNo, "names `pkg/sync/sync_test.go`",
		},
		"nine runs": {
			new(job).others(9, green).repeat(3, ourPR, "a"), unknown, report.RetestNo, "too few to tell. It occurred in 3 of 3",
		},
		"others died earlier": {
			new(job).others(12, "b", install).repeat(3, ourPR, "a"), unknown, report.RetestNo, "0 of 12 runs on other PRs got this far.",
		},
		"others died in the step": {
			new(job).others(12, "b", install).repeat(3, ourPR, "a", install), unknown, report.RetestNo, "got this far",
		},
		"others got further": {
			new(job).others(12, "b", passedInstall).repeat(2, ourPR, "a", install), thisChange, report.RetestNo, "0 of 12",
		},
		"others failed other tests": {new(job).others(12, "b").repeat(2, ourPR, "a"), thisChange, report.RetestNo, "0 of 12"},
		"others built":              {new(job).others(12, "b").repeat(2, ourPR, "a", build), thisChange, report.RetestNo, "0 of 12"},
		"compile error": {
			new(job).add(ourPR, "a", build, compile), thisChange, report.RetestNo, "The error is in `pkg/sync/sync.go`",
		},
		"in a dependency": {
			new(job).add(ourPR, "a", build, says("vendor/x/pkg/sync/sync.go:9: no")), unknown, report.RetestUnknown, "nothing to compare",
		},
		"a broken base": {quiet().others(2, "a", build).add(ourPR, "a", build), elsewhere, report.RetestLater, "2 of 14"},
		"base or change": {
			quiet().others(2, "a", build).add(ourPR, "a", build, compile), unknown, report.RetestUnknown, "But the error is in",
		},
		"a common mistake": {
			new(job).others(3, "a", build).others(5, green).add(ourPR, "a", build), unknown, report.RetestUnknown, "the same mistake",
		},
		"a verify script": {
			quiet().others(2, "a", script).others(2, green).add(ourPR, "a", script, in("verify-deps")), unknown, report.RetestUnknown,
			"same mistake",
		},
		"a script, twice": {
			quiet().others(2, "a", script).others(2, green).repeat(2, ourPR, "a", script), unknown, report.RetestNo, "same mistake",
		},
		"a flaky script": {
			quiet().others(2, "a", script).others(2, green).add(ourPR, "a", script), elsewhere, report.RetestYes, "2 of 16",
		},
		"merge conflict": {
			new(job).others(5, "a").add(ourPR, "a", failing(report.MergeConflict, report.StageClone, "")), thisChange, report.RetestNo,
			"does not merge",
		},
		"no lease": {
			quiet().repeat(3, ourPR, "a", lease), unknown, report.RetestUnknown, "before the job tested the change",
		},
		"a quota, at first sight": {
			quiet().add(ourPR, green, at("x")).add(ourPR, "a", cloud, later), unknown, report.RetestLater, "is in the environment",
		},
		"a registry, retested": {quiet().repeat(3, ourPR, "a", registry), unknown, report.RetestNo, "is in the environment"},
		"a download, retested": {quiet().repeat(2, ourPR, "a", passing), unknown, report.RetestLater, "is in the environment"},
		"a download for a changed file": {
			quiet().add(ourPR, "a", build, compile, passing), unknown, report.RetestYes, "is in the environment",
		},
		"a quota that others fit in": {
			quiet().add(ourPR, "a", cloud, later).others(1, green).add(ourPR, "a", cloud, later), thisChange, report.RetestNo,
			"Other runs passed in between.",
		},
		"an image in a changed file": {quiet().add(ourPR, "a", registry, compile), thisChange, report.RetestNo, "which this PR changes"},
		"a guess that others share":  {quiet().others(3, "a").add(ourPR, "a", unsure), unknown, report.RetestUnknown, "too uncertain"},
		"a guess that repeats":       {quiet().repeat(2, ourPR, "a", unsure, build, compile), unknown, report.RetestNo, "too uncertain"},
		"witnesses that guess": {
			quiet().others(3, "a", unsure).repeat(2, ourPR, "a"), unknown, report.RetestNo, "3 runs failed similarly",
		},
		"others' guesses differ": {new(job).others(12, "b", unsure).repeat(2, ourPR, "a"), unknown, report.RetestNo, "got this far"},
		"red before this merge": {
			new(job).add(0, green).add(0, "a").add(0, "a"), elsewhere, report.RetestYes, "1 of 2 earlier runs",
		},
		"red since this merge":        {new(job).repeat(10, 0, green).add(0, "a"), unknown, report.RetestUnknown, "One occurrence"},
		"this merge does not compile": {new(job).repeat(10, 0, green).add(0, "a", build, compile), thisChange, report.RetestNo, "is in"},
		"a caller does not compile": {
			quiet().add(ourPR, "a", build, says("pkg/b/b.go:9: no")), thisChange, report.RetestNo, "does not come and go",
		},
		"lint in another language": {
			quiet().add(ourPR, "a", build, says("hack/b.sh:9: no")), unknown, report.RetestUnknown, "One occurrence",
		},
		"witnesses of a month ago": {
			new(job).others(3, "a", daysAgo(30)).add(ourPR, "a"), unknown, report.RetestUnknown, "over a week ago",
		},
		"a postsubmit's rerun": {new(job).repeat(2, 0, "a", at("x")), unknown, report.RetestNo, "2 of 2 runs on this commit"},
		"a periodic, again": {
			new(job).repeat(2, 0, "a", periodic, at("x")), elsewhere, report.RetestLater, "1 of 1 earlier run",
		},
		"a periodic, new": {
			new(job).repeat(12, 0, green, periodic).add(0, "a", periodic), unknown, report.RetestUnknown, "So it is new.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := Judge(test.job.evidence())
			assert.Equal(t, test.verdict, got.History.Verdict, got.History.Reason)
			assert.Equal(t, test.retest, got.Retest)
			assert.Contains(t, got.History.Reason, test.reason)

			reversed := test.job.evidence()
			slices.Reverse(reversed.Own)
			reversed.Others, reversed.Newest = newestFirst(reversed.Others), newestFirst(reversed.Newest)
			assert.Equal(t, got, Judge(reversed), "the order of the runs does not matter")
		})
	}
}

func TestWhereABranchTurnedRed(t *testing.T) {
	j := new(job).add(0, "b").add(0, green).add(0, "b").add(0, "a")
	got := Judge(j.evidence()).History
	assert.Equal(t, &report.Run{ID: "2", URL: "https://prow.example.com/2", Commit: "merge2", Started: j.runs[1].Job.Started},
		got.LastGreen)
	assert.Equal(t, "merge3", got.FirstRed.Commit)

	assert.Equal(t, "2", Judge(new(job).add(0, green).add(0, "a").evidence()).History.FirstRed.ID)
	assert.Nil(t, Judge(new(job).repeat(3, 0, "a").evidence()).History.LastGreen)
}

func TestUnreadRunsBlameNobody(t *testing.T) {
	evidence := new(job).others(12, green).repeat(3, ourPR, "a").evidence()
	evidence.Unread = 8
	got := Judge(evidence).History
	assert.Equal(t, report.VerdictUnknown, got.Verdict, "red runs take longest, so they are the ones that a deadline loses")
	assert.Contains(t, got.Reason, "8 more could not be read.")
}

func TestAdviceFollowsTheVerdict(t *testing.T) {
	evidence := new(job).others(2, "a").others(8, green).add(ourPR, "a").evidence()
	judged := Judge(evidence).ApplyTo(evidence.Subject.Report)
	assert.Equal(t, "For whoever owns it: Read the test's output.", judged.Advice)
	assert.Equal(t, []any{judged.Advice, report.RetestYes}, []any{judged.Findings[0].Advice, judged.Findings[0].Retest})
	assert.Equal(t, []string{"https://prow.example.com/2", "https://prow.example.com/1"}, judged.History.Examples)
	assert.Equal(t, cause("a"), evidence.Subject.Findings[0], "the report may be shared through a cache")

	assert.Equal(t, "Read the test's output.", Judge(new(job).others(12, green).repeat(2, ourPR, "a").evidence()).Advice)
}

func TestABlamedChangeIsNotToldToContactSomeoneElse(t *testing.T) {
	quota := func(r *RunRecord) {
		r.Findings[0].Category = report.CloudProvider
		r.Findings[0].Advice, r.Findings[0].Owner = "Tell the account's owners.", "the account's owners"
	}
	evidence := new(job).others(12, green).add(ourPR, "a", quota).others(1, green).add(ourPR, "a", quota).evidence()
	judged := Judge(evidence).ApplyTo(evidence.Subject.Report)
	assert.Equal(t, report.VerdictThisChange, judged.History.Verdict)
	assert.NotContains(t, judged.Advice+judged.Findings[0].Advice+judged.Findings[0].Owner, "owners")
}

func FuzzTieTo(f *testing.F) {
	f.Add("./pkg/a.go:1:2: bad. Retest `a. b`.", "pkg/a.go")
	f.Fuzz(func(t *testing.T, text, changed string) {
		file := failure{Finding: report.Finding{Summary: text}}.linkTo([]string{changed}).file
		require.Contains(t, []string{"", changed}, file)
		assert.NotContains(t, withoutRetestAdvice(text), "retest")
	})
}
