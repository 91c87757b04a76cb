package markdown

import (
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/digest"
	"github.com/whyred/whyred/pkg/internal/render/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func assertGolden(t *testing.T, name, got string) {
	t.Helper()
	rendertest.Golden(t, name+".md", got, *update)
}

func clock(hour, minute int) time.Time { return time.Date(2026, 5, 12, hour, minute, 0, 0, time.UTC) }

func runPage(pull int, test string) string {
	return fmt.Sprintf("https://prow.example.com/view/gs/ci/pr-logs/pull/acme_gears/%d/pull-gears-%s/7001", pull, test)
}

func passed(test string) *report.Report {
	return &report.Report{Category: report.None, Summary: "The job passed.", Job: report.Job{
		Name: "pull-gears-" + test, Context: "ci/prow/" + test, RerunCommand: "/test " + test, Pull: 58,
		URL: runPage(58, test), Result: report.ResultSuccess, Started: clock(8, 0), Finished: clock(9, 41),
	}}
}

func running(test string) *report.Report {
	r := passed(test)
	r.Job.Result, r.Job.Finished = report.ResultPending, time.Time{}
	return r
}

func failed(test, step string, findings ...report.Finding) *report.Report {
	r, first := passed(test), findings[0]
	r.Job.Result, r.Job.FailedStep, r.Findings = report.ResultFailure, step, findings
	r.Category, r.Summary, r.Signature, r.Advice, r.Retest = first.Category, first.Summary, first.Subject, first.Advice, first.Retest
	return r
}

func line(file string, number int, text string) report.Evidence {
	return report.Evidence{Path: "artifacts/e2e/" + file, Line: number, Text: text, URL: "https://files.example.com/7001/" + file}
}

func denied(test string) *report.Report {
	denial := `admission webhook "gears.acme.example" denied the request: spec.teeth must be even`
	r := failed(test, "gears-e2e",
		report.Finding{
			Role: report.Cause, Category: report.AdmissionRejection, Subject: "webhook/gears.acme.example",
			Summary: "Webhook `gears.acme.example` denied a request: `spec.teeth must be even`.",
			Advice:  "Change the object, or the webhook's rule.", Retest: report.RetestNo,
			Count: 12, FirstSeen: clock(9, 2), LastSeen: clock(9, 20),
			Evidence: []report.Evidence{line("manager.log", 731, denial), line("manager.log", 740, denial), line("events.json", 52, `"reason": "FailedCreate"`)},
		},
		report.Finding{Role: report.Consequence, Subject: "test/TestMesh", Evidence: []report.Evidence{line("build-log.txt", 904, "--- FAIL: TestMesh (300.01s)")}},
		report.Finding{Role: report.Consequence, Subject: "test/TestSpin"},
		report.Finding{Role: report.Recovered, Subject: "operator/console"})
	r.History = &report.History{Verdict: report.VerdictThisChange, Reason: "It failed twice on this commit and in 0 of 18 comparable runs on other PRs."}
	return r
}

func overQuota(test string) *report.Report {
	r := failed(test, "ipi-install-install", report.Finding{
		Role: report.Cause, Category: report.CloudProvider, Subject: "quota/CPUS", Summary: "The GCP project is out of quota `CPUS`.",
		Advice: "Tell the owners of the cloud account.", Retest: report.RetestLater, KnownIssue: "https://issues.example.com/CI-7",
		Evidence: []report.Evidence{line("install.log", 288, "Quota 'CPUS' exceeded. Limit: 600.0 in region us-east1")},
	})
	r.History = &report.History{
		Verdict: report.VerdictElsewhere, Reason: "The same failure is in 6 of 20 runs on other PRs, since 06:15 UTC.",
		Examples: []string{runPage(51, test), runPage(55, test)}, URL: "https://prow.example.com/job-history/" + test,
	}
	return r
}

func degraded(test string) *report.Report {
	r := failed(test, "wait-for-operators",
		report.Finding{
			Role: report.Cause, Category: report.DegradedOperators, Subject: "operator/etcd", Owner: "etcd",
			Summary: "Operator `etcd` ended degraded: `EtcdMembers_UnhealthyMembers`.", Advice: "Read the log of the unhealthy member.",
			Retest: report.RetestUnknown, Evidence: []report.Evidence{line("clusteroperators.json", 410, "2 of 3 members are available")},
		},
		report.Finding{Role: report.Cause, Category: report.ImagePull, Summary: "Pod `gears/oiler` cannot pull its image.", Evidence: []report.Evidence{line("pods.json", 77, "ErrImagePull")}})
	r.History = &report.History{Verdict: report.VerdictUnknown, Reason: "Only 3 other runs got as far, which is too few to tell."}
	r.Gaps = []report.Gap{{Path: "artifacts/e2e/nodes.json", Reason: "the file is cut short"}}
	return r
}

func pullOf(runs ...*report.Report) *report.Digest {
	b := digest.ForPull(report.Pull{Org: "acme", Repo: "gears", Number: 58, URL: "https://github.com/acme/gears/pull/58", Commit: "7c1d90e55aa"})
	for _, r := range runs {
		b.Add(r)
	}
	return b.Digest()
}

func rendered(t require.TestingT, r *report.Report, opts Options) string {
	var out strings.Builder
	require.NoError(t, Report(&out, r, opts))
	return out.String()
}

func TestGolden(t *testing.T) {
	optional := overQuota("e2e-gcp-serial")
	optional.Job.Optional = true
	assertGolden(t, "five-jobs", Comment(pullOf(degraded("e2e-metal"), optional, overQuota("e2e-gcp"),
		denied("e2e-aws"), denied("e2e-azure"), passed("unit"), passed("lint"), running("e2e-vsphere")), Options{}))

	postsubmit := overQuota("e2e-gcp")
	postsubmit.Job.Pull, postsubmit.History.Examples, postsubmit.History.Reason = 0, nil, "The same failure is in 2 of 20 earlier runs."
	postsubmit.History.LastGreen = &report.Run{URL: "https://prow.example.com/1", Commit: "1111111111"}
	postsubmit.History.FirstRed = &report.Run{URL: "https://prow.example.com/2", Commit: "2222222222"}
	merged := pullOf(postsubmit)
	merged.Pull.Merged = true
	assertGolden(t, "after-merge", Comment(merged, Options{}))

	assertGolden(t, "one-run", rendered(t, denied("e2e-aws"), Options{}))

	file := degraded("")
	file.Job, file.History = report.Job{}, nil
	assertGolden(t, "lone-file", rendered(t, file, Options{}))

	private := denied("e2e-aws")
	private.Job.Private = true
	assertGolden(t, "private", Comment(pullOf(private), Options{}))
	assert.Equal(t, Comment(pullOf(denied("e2e-aws")), Options{}), Comment(pullOf(private), Options{QuotePrivate: true}))
}

func TestNothingRedIsOneLine(t *testing.T) {
	retested := pullOf(passed("unit"), passed("e2e"))
	retested.Pull.Retested = []string{"https://prow.example.com/1"}
	overridden := pullOf(passed("unit"))
	overridden.Pull.Overridden = []string{"ci/prow/e2e"}
	unread := pullOf(passed("unit"))
	unread.Unread, unread.Unreadable = 1, []report.Gap{{Path: "gs://ci/logs/e2e/1", Reason: "forbidden"}}
	for want, d := range map[string]*report.Digest{
		"✅ All 2 jobs passed on `7c1d90e`, 1 of them after a retest ([earlier failure](https://prow.example.com/1)).": retested,
		"✅ The one job passed on `7c1d90e`.":                                                             pullOf(passed("unit")),
		"⏳ No failures so far on `7c1d90e`: 1 passed, 1 running.":                                        pullOf(passed("unit"), running("e2e")),
		"⏳ No job has reported on `7c1d90e` yet.":                                                        pullOf(),
		"☑️ No failures are left on `7c1d90e`: 1 passed, 1 overridden.":                                  overridden,
		"⚠️ Not every result on `7c1d90e` is known: 1 passed, 1 could not be read (`e2e`: `forbidden`).": unread,
	} {
		assert.Equal(t, Marker+"\n"+want+"\n", Comment(d, Options{}))
	}
	assert.Equal(t, Marker+"\n### ✅ The job passed\n", rendered(t, passed("unit"), Options{}))
}

func TestJobsWhoseHistoriesDisagreeNeverClearThePR(t *testing.T) {
	for other, want := range map[report.Verdict]string{
		report.VerdictElsewhere:  "⚠️ 2 jobs failed. Also failing on other PRs",
		report.VerdictUnknown:    "⚠️ 2 jobs failed. Not known",
		report.VerdictThisChange: "⚠️ 2 jobs failed. Not known",
	} {
		second := overQuota("b")
		second.History.Verdict = other
		assert.Contains(t, Comment(pullOf(overQuota("a"), second), Options{}), want, other)
	}
}

func TestElsewhereDoesNotCoverASecondCause(t *testing.T) {
	r := degraded("e2e")
	r.History.Verdict = report.VerdictElsewhere
	assert.Contains(t, Comment(pullOf(r), Options{}), "may still be this change:\n- `image-pull`")
}

func TestSizeLimitShedsDetailAndNeverACause(t *testing.T) {
	for causes, keeps := range map[int]string{20: "<details>", 70: "**Next:**", 150: "e2e-149", 500: "cause-499", 1000: "1000. "} {
		var runs []*report.Report
		for i := range causes {
			r := denied(fmt.Sprint("e2e-", i))
			r.Signature, r.Summary = fmt.Sprint(i), fmt.Sprintf("`cause-%d` said `%s`", i, strings.Repeat("long ", 900))
			runs = append(runs, r)
		}
		body := Comment(pullOf(runs...), Options{})
		assert.LessOrEqual(t, len(body), 65536, causes)
		assert.Contains(t, body, keeps, causes)
		assert.Equal(t, causes, strings.Count(body, "Likely this PR"), "every cause keeps its verdict")
	}
}

func TestEveryCategoryCanBeToldWithoutExcerpts(t *testing.T) {
	for _, category := range report.Categories() {
		assert.NotEmpty(t, inGeneral(category), category)
	}
}

func TestAHeadingKeepsTheNamesAndTheEndOfALongSummary(t *testing.T) {
	r := denied("e2e")
	r.Summary = "Webhook `gears.acme.example` denied: `the gear " + strings.Repeat("is described at length, ", 30) + "spec.teeth must be even`."
	heading := strings.Split(rendered(t, r, Options{}), "\n")[1]
	assert.Less(t, len(heading), 340)
	assert.Regexp(t, "`gears.acme.example` denied: `the gear .* … .* spec.teeth must be even`$", heading)
}

func TestAConsequenceThatRepeatsTheCausesLineIsNotQuoted(t *testing.T) {
	r := denied("e2e")
	r.Findings[1].Evidence = r.Findings[0].Evidence
	assert.Equal(t, 1, strings.Count(rendered(t, r, Options{}), "denied the request"))
}

func TestAFileThatWasReadInPartGetsNoTick(t *testing.T) {
	r := &report.Report{Category: report.None, Summary: "No failure shows.", Gaps: []report.Gap{{Path: "pods.json", Reason: "cut short"}}}
	assert.Contains(t, rendered(t, r, Options{}), "### ⚠️ ")
}
