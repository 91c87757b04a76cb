package markdown

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/runs/digest"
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
			Count: 12, Led: 2, Owner: "Gears", FirstSeen: clock(9, 2), LastSeen: clock(9, 20),
			Evidence: []report.Evidence{
				line("manager.log", 731, denial), line("manager.log", 740, denial), line("events.json", 52, `"reason": "FailedCreate"`),
			},
		},
		report.Finding{
			Role: report.Consequence, Subject: "test/TestMesh", CausedBy: "webhook/gears.acme.example",
			Evidence: []report.Evidence{line("build-log.txt", 904, "--- FAIL: TestMesh (300.01s)")},
		},
		report.Finding{Role: report.Consequence, Subject: "test/TestSpin", CausedBy: "webhook/gears.acme.example"},
		report.Finding{Role: report.Recovered, Subject: "operator/console"})
	r.History = &report.History{
		Verdict: report.VerdictThisChange, Reason: "It failed twice on this commit and in 0 of 18 comparable runs on other PRs.",
	}
	return r
}

func overQuota(test string) *report.Report {
	r := failed(test, "ipi-install-install", report.Finding{
		Role: report.Cause, Category: report.CloudProvider, Subject: "quota/CPUS", Summary: "The GCP project is out of quota `CPUS`.",
		Advice: "Tell the owners of the cloud account.", Retest: report.RetestLater, KnownIssue: "https://issues.example.com/CI-7",
		KnownIssueNote: "More quota has been asked for.",
		Evidence:       []report.Evidence{line("install.log", 288, "Quota 'CPUS' exceeded. Limit: 600.0 in region us-east1")},
	})
	r.History = &report.History{
		Verdict: report.VerdictElsewhere, Reason: "The same failure is in 6 of 20 runs on other PRs, since 06:15 UTC.",
		Comparable: 20, SamePulls: 5, NewestSame: 3,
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
		report.Finding{
			Role: report.Cause, Category: report.ImagePull, Summary: "Pod `gears/oiler` cannot pull its image.",
			Evidence: []report.Evidence{line("pods.json", 77, "ErrImagePull")},
		})
	r.History = &report.History{Verdict: report.VerdictUnknown, Reason: "Only 3 other runs got as far, which is too few to tell."}
	r.Gaps = []report.Gap{{Path: "artifacts/e2e/nodes.json", Reason: "the file is cut short"}}
	return r
}

func pullOf(runs ...*report.Report) *report.Digest {
	b := digest.ForPull(report.Pull{
		Org: "acme", Repo: "gears", Number: 58, URL: "https://github.com/acme/gears/pull/58", Commit: "7c1d90e55aa",
	})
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
	postsubmit.History.SamePulls = 0
	merged := pullOf(postsubmit)
	merged.Pull.Merged = true
	assertGolden(t, "after-merge", Comment(merged, Options{}))

	assertGolden(t, "unit-test", Comment(pullOf(rendertest.FailedTest(), passed("lint")), Options{}))
	assertGolden(t, "unit-test-and-quota", Comment(pullOf(rendertest.FailedTest(), overQuota("e2e-gcp")), Options{}))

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
	type digest = report.Digest
	for want, edit := range map[string]func(*digest){
		"✅ Every job passed on `7c1d90e`: 2 passed.":                    func(*digest) {},
		"⏳ No job has reported yet on `7c1d90e`.":                       func(d *digest) { d.Passed = 0 },
		"⏳ No failures so far on `7c1d90e`: 2 passed, 1 running.":       func(d *digest) { d.Running = 1 },
		"⏳ No failures so far on `7c1d90e`: 2 passed, 2 running.":       func(d *digest) { d.Pull.OtherRunning = []string{"a", "b"} },
		"⏳ No failures so far on `7c1d90e`: 2 passed, 1 not started.":   func(d *digest) { d.Pull.NotStarted = []string{"a"} },
		"☑️ No failures are left on `7c1d90e`: 2 passed, 1 overridden.": func(d *digest) { d.Pull.Overridden = []string{"a"} },
		"☑️ No failures are left on `7c1d90e`: 2 passed, 1 skipped.":    func(d *digest) { d.Pull.OtherSkipped = []string{"a"} },
		"✅ Every job passed on `7c1d90e`: 2 passed (1 on a retest, after [failing](https://prow.example.com/1)).": func(d *digest) {
			d.Pull.Retested = []string{"https://prow.example.com/1"}
		},
		"⚠️ Not everything is green on `7c1d90e`: 2 passed. 1 red check with no run to read: `lint`.": func(d *digest) {
			d.Pull.OtherFailed = []string{"ci/prow/lint"}
		},
		"⚠️ Not everything is green on `7c1d90e`: 2 passed, 1 aborted.":          func(d *digest) { d.Pull.Aborted = []string{"a"} },
		"⚠️ Not everything is green on `7c1d90e`: 2 passed, 1 red and left out.": func(d *digest) { d.Pull.Ignored = []string{"a"} },
		"⚠️ Not every result is known on `7c1d90e`: 2 passed. GitHub's check runs could not be read.": func(d *digest) {
			d.Pull.ChecksUnread = true
		},
		"⚠️ Not every result is known on `7c1d90e`: 2 passed. 1 run could not be read: `e2e` (`forbidden`).": func(d *digest) {
			d.Unread, d.Unreadable = 1, []report.Gap{{Path: "gs://ci/logs/e2e/1", Reason: "forbidden"}}
		},
	} {
		d := pullOf(passed("unit"), passed("e2e"))
		edit(d)
		assert.Equal(t, Marker+"\n"+want+"\n", Comment(d, Options{}))
	}
	assert.Equal(t, Marker+"\n### ✅ The job passed\n", rendered(t, passed("unit"), Options{}))
}

func unfolded(body string) string {
	return regexp.MustCompile(`(?s)<details>.*?</details>|<!--.*?-->|<br>`).ReplaceAllString(body, " ")
}

func TestWhatCouldNotBeUsedStandsOutsideTheFolds(t *testing.T) {
	for _, d := range []*report.Digest{pullOf(denied("a")), pullOf(denied("a"), degraded("b"))} {
		d.Pull.RulesError, d.Pull.Remembered, d.Pull.OtherFailed = "line 2: no such field", []string{"ci/prow/a"}, []string{"lint"}
		d.Pull.NotStarted = []string{"ci/prow/c"}
		for _, want := range []string{
			"`.whyred.yaml` was not used: `line 2: no such field`", "diagnosis stands: `a`", "no run to read: `lint`", "1 not started",
		} {
			assert.Contains(t, unfolded(Comment(d, Options{})), want)
		}
	}
}

func TestSixCausesTakeAtMost300WordsAndLoseNothing(t *testing.T) {
	for words, shortened := range map[string]bool{"the operator stopped ": false, "it is up to us ": true, "a ": true} {
		var runs []*report.Report
		for i := range 6 {
			r := overQuota(fmt.Sprint("e2e-", i))
			r.Signature, r.Retest, r.Job.Optional = fmt.Sprint(i), report.RetestYes, shortened
			r.Summary = fmt.Sprintf("Step `%d` stopped: `%.217s!`.", i, strings.Repeat(words, 120))
			if !shortened {
				r.Findings[0].KnownIssue, r.History = "", nil
			}
			require.Len(t, r.Summary, 239)
			runs = append(runs, r)
		}
		body := Comment(pullOf(runs...), Options{})
		assert.LessOrEqual(t, len(regexp.MustCompile(`\S*\w\S*`).FindAllString(unfolded(body), -1)), 300, words)
		assert.Equal(t, shortened, strings.Contains(unfolded(body), "…"), words)
		for _, r := range runs {
			assert.Equal(t, 1, strings.Count(body, strings.TrimSuffix(r.Summary, ".")), "whole, and once")
		}
	}
}

func TestOneCommandRetestsAllThatIsWorthIt(t *testing.T) {
	runs := []*report.Report{denied("own"), overQuota("outage")}
	var want []string
	for i := range 30 {
		want = append(want, fmt.Sprintf("e2e-flaky-%02d", i))
		runs = append(runs, degraded(want[i]))
	}
	custom := degraded("custom")
	custom.Job.RerunCommand = "/run-custom"
	assert.Contains(t, Comment(pullOf(append(runs, custom)...), Options{}),
		"\nWorth a retest now: `/test "+strings.Join(want, " ")+"`, `/run-custom`\n")
}

func TestAnUnfinishedRunIsNotCalledAFailedJob(t *testing.T) {
	unfinished := degraded("slow")
	unfinished.Job.Result = report.ResultPending
	alone := Comment(pullOf(unfinished), Options{})
	assert.Contains(t, alone, "### ⚠️ A step failed in 1 unfinished job. ")
	assert.Contains(t, alone, "Worth a retest if it ends red: `/test slow`")
	assert.NotRegexp(t, `required|job failed|retest now`, alone)
	assert.Contains(t, Comment(pullOf(unfinished, denied("e2e")), Options{}), "1 job failed, and a step in 1 unfinished job, for 2 causes.")
}

func TestLowConfidenceShowsAndNeitherBlamesNorClears(t *testing.T) {
	own, other := denied("a"), overQuota("b")
	own.Confidence, other.Confidence, other.Job.Private = report.ConfidenceLow, report.ConfidenceLow, true
	table := unfolded(Comment(pullOf(own, other), Options{}))
	assert.Equal(t, 2, strings.Count(table, "(low confidence"))
	assert.Equal(t, 2, strings.Count(table, "**Not known**"))
	assert.Regexp(t, `### ⚠️ Not known .* \(low confidence\)\n`, rendered(t, own, Options{}))
}

func TestEveryKnownIssueIsLinked(t *testing.T) {
	r := denied("e2e")
	r.Findings[2].KnownIssue, r.Findings[2].KnownIssueNote = "https://github.com/acme/gears/issues/9", "It is flaky."
	assert.Contains(t, rendered(t, r, Options{}), "- `test/TestSpin` is a [known issue](https://github.com/acme/gears/issues/9): It is flaky.")
}

func TestJobsWhoseHistoriesDisagreeNeverClearThePR(t *testing.T) {
	for other, want := range map[report.Verdict]string{
		report.VerdictElsewhere:  "⚠️ 2 jobs failed. Also on 5+ other PRs",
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
	assert.Contains(t, Comment(pullOf(r), Options{}), "may still be this change:\n- Pod `gears/oiler`")
}

func TestSizeLimitShedsDetailAndNeverACause(t *testing.T) {
	for causes, keeps := range map[int]string{
		20: "<code>e2e-9</code>", 70: "<code>e2e-0</code>", 110: "[`e2e-109`]", 500: "cause-499", 1000: "1000 causes",
	} {
		var runs []*report.Report
		for i := range causes {
			r := denied(fmt.Sprint("e2e-", i))
			r.Signature, r.Summary = fmt.Sprint(i), fmt.Sprintf("`cause-%d` said `%s`", i, strings.Repeat("long ", 60))
			runs = append(runs, r)
		}
		body := Comment(pullOf(runs...), Options{})
		assert.LessOrEqual(t, len(body), maxBytes, causes)
		assert.Contains(t, body, keeps, causes)
		assert.Equal(t, causes, strings.Count(body, "\n| ❌ **Likely this PR**"), "every cause keeps its row")
	}
}

func TestEveryCategoryHasAPublicSummary(t *testing.T) {
	for _, category := range report.Categories() {
		assert.NotEmpty(t, categorySummary(category), category)
	}
}

func TestTheHeadingCountsOtherSystemsChecksAndEachIsLinked(t *testing.T) {
	d := pullOf(denied("a"), degraded("b"))
	d.Pull.Links = map[string]string{}
	for i := range 20 {
		name := fmt.Sprint("build-", i)
		d.Pull.OtherFailed, d.Pull.Links[name] = append(d.Pull.OtherFailed, name), "https://builds.example.com/"+name
	}
	body := Comment(d, Options{})
	assert.Contains(t, body, "### ❌ 22 checks are red, 20 with no run to read. 2 jobs failed, for 2 causes. One is likely this PR.\n")
	for name, page := range d.Pull.Links {
		assert.Contains(t, body, "[`"+name+"`]("+page+")")
	}
}

func TestALineThatTheSummaryQuotesIsNotRepeated(t *testing.T) {
	line := line("build-log.txt", 9, "oc: command not found")
	body := rendered(t, failed("e2e", "deploy", report.Finding{
		Role: report.Cause, Category: report.ScriptFailure, Summary: "Step `deploy` stopped: `oc: command not found`.",
		Evidence: []report.Evidence{line},
	}), Options{})
	assert.Equal(t, 1, strings.Count(body, line.Text))
	assert.Equal(t, 1, strings.Count(body, "`deploy`"))
	assert.Contains(t, body, line.URL)
	assert.NotContains(t, body, "\n\n\n", "empty advice leaves no gap")
}

func TestAFileThatWasReadInPartGetsNoTick(t *testing.T) {
	r := &report.Report{Category: report.None, Summary: "No failure shows.", Gaps: []report.Gap{{Path: "pods.json", Reason: "cut short"}}}
	assert.Contains(t, rendered(t, r, Options{}), "### ⚠️ ")
}

func TestALineThatAnotherFileRepeatsIsQuotedOnceAndWhole(t *testing.T) {
	text := "error: " + strings.Repeat("/long/path", 15) + "/tests.gz does not exist in " + strings.Repeat("sha", 50)
	r := denied("e2e")
	r.Findings[0].Evidence = []report.Evidence{line("build-log.txt", 1, text), line("junit.xml", 2, "* "+text), line("junit.xml", 3, text[7:])}
	assert.Equal(t, 1, strings.Count(rendered(t, r, Options{}), "tests.gz"))
	assert.Contains(t, rendered(t, r, Options{}), text)
}

func TestALongHeadingLeavesTheOtherTestsToTheText(t *testing.T) {
	r := rendertest.FailedTest()
	more := "19 more tests failed, such as `TestTeeth/of_a_small_gear`, `TestTeeth/of_a_large_gear`."
	r.Summary += " " + more
	body := rendered(t, r, Options{})
	assert.Contains(t, body, "actual: 25`\n")
	assert.Contains(t, body, "\n"+more+"\n")
}

func TestWhatSaysOnlyThatItFailedIsLeftOut(t *testing.T) {
	r := rendertest.FailedTest()
	cause := &r.Findings[0]
	cause.Evidence = append(cause.Evidence, line("log", 8, "FAIL"), line("log", 9, "make: *** [Makefile:2: test] Error 1"))
	r.Findings = append(r.Findings, report.Finding{Role: report.Consequence, Subject: "verify/lint", CausedBy: cause.Subject})
	assert.Equal(t, rendered(t, rendertest.FailedTest(), Options{}), rendered(t, r, Options{}))
}
