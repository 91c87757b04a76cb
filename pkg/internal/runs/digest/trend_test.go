package digest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

// history returns a job's runs, an hour apart and one for each letter. The
// cause "bug" fails a test in the step "test".
//
//	.  passed                   X  has the bug
//	i  failed earlier           2  has the bug as its second cause
//	g  failed later             t  failed another test
//	s  crashed in that step     m  failed more tests than a report lists
//	?  is still going           O  has the bug, under an older release's signature
//	u  failed another test, and one of its files could not be read
func history(job, letters string) []*report.Report {
	var runs []*report.Report
	for at, letter := range letters {
		if letter == ' ' {
			continue
		}
		r := ran(at, map[rune]string{
			'X': "bug", 'O': "old", 'i': "install", 'g': "gather", 's': "crash", 't': "test", '2': "test", 'm': "test", 'u': "test",
		}[letter])
		r.Job.Name, r.Job.Org, r.Job.Repo, r.Job.Commit = job, "acme", "gears", fmt.Sprint("c", at)
		r.Job.FailedStep, r.Confidence = "test", report.ConfidenceHigh
		switch letter {
		case 'i':
			r.Category, r.Job.FailedStep = report.InstallFailure, "install"
		case 'g':
			r.Job.FailedStep, r.Timeline = "gather", []report.Span{{Kind: "step", Name: "test", State: "passed"}}
		case 's':
			r.Category = report.ScriptFailure
		case '2':
			r.Findings = append(r.Findings, report.Finding{Role: report.Cause, Signature: "bug"})
		case 'm':
			for range maxListedCauses {
				r.Findings = append(r.Findings, report.Finding{Role: report.Cause})
			}
		case 'u':
			r.Gaps = []report.Gap{{Path: "artifacts/junit.xml", Reason: "the bucket answered 503"}}
		case '?':
			r.Job.Result = report.ResultPending
		case 'O':
			r.Confidence = ""
		}
		runs = append(runs, r)
	}
	return runs
}

func groupOf(t *testing.T, signature string, runs []*report.Report) report.Group {
	t.Helper()
	groups := sweepOf(runs...).DigestOf(signature).Groups
	require.Len(t, groups, 1)
	return groups[0]
}

func TestTrend(t *testing.T) {
	green := func(n int) string { return strings.Repeat(".", n) }
	for want, histories := range map[report.Trend][]string{
		report.TrendStopped: {
			"XXXXXX....", green(60) + "XXXXXX....", "X.X.X.X" + green(18), "XX" + green(99), "X" + green(99),
			"XXXXXXgggg", "XXXXXXtttt", "XXXXXX.i.i.i.", "XXXXXX...|XXXX",
		},
		report.TrendNew: {
			green(7) + "XXX", green(13) + "XX", "...XXXXXXXXXXXX", green(99) + "X", green(45) + "X..X.", "ttttXXXXXX",
			"......XXX|......X.X",
		},
		report.TrendOngoing: {
			"X", "XXXXXX", "X.X.X.X...", "..X.......X...", green(11) + "X...", "XX" + green(98), green(30) + "X" + green(30),
			strings.Repeat("X", 50) + "..", "..XXXXXXXXXXXXXXXXXXXX", green(98) + "X", green(12) + "XX", "XXXXXX...",
			// These runs do not show that they are free of it.
			"XXXXXXiiiiii", "iiiiiiXXXXXX", "XXXXXXssssss", "XXXXXXmmmmmm", "XXXXXX??????", "XXXXXX......222", "XXXXXXuuuuuu",
			// Another job does not speak for the one that had it last, or first.
			"XXXXXX..........|      X", "      XXXXXX|..........X", "XXXXXX......|        2", "XXXXXX|............",
		},
	} {
		for _, jobs := range histories {
			var runs []*report.Report
			for i, letters := range strings.Split(jobs, "|") {
				runs = append(runs, history(fmt.Sprint("job", i), letters)...)
			}
			assert.Equal(t, want, groupOf(t, "bug", runs).Trend, jobs)
		}
	}
}

func TestWithoutStepsTheStageShowsHowFarARunGot(t *testing.T) {
	for stage, want := range map[report.Stage]report.Trend{
		report.StageCleanup: report.TrendStopped, report.StageTest: report.TrendOngoing, report.StageClone: report.TrendOngoing,
		"": report.TrendOngoing,
	} {
		runs := history("e2e", "XXXXXXssss")
		for i, r := range runs {
			r.Job.FailedStep, r.Job.Stage = "", report.StageTest
			if i >= 6 {
				r.Job.Stage = stage
			}
		}
		assert.Equal(t, want, groupOf(t, "bug", runs).Trend, stage)
	}
}

func TestACauseWithAnUndatedRunHasNotStopped(t *testing.T) {
	runs := history("e2e", "XXXXXX......")
	runs[0].Job = report.Job{Name: "e2e"}
	assert.Equal(t, report.TrendOngoing, groupOf(t, "bug", runs).Trend)
}

func TestANewSignatureForAnOldBugIsNoTrend(t *testing.T) {
	runs := history("e2e", "O.OO.OO.OO.O.O.O.O.X.X.X.X.X.X.X.X.X.X.X.X")
	assert.Equal(t, report.TrendOngoing, groupOf(t, "old", runs).Trend)
	assert.Equal(t, report.TrendOngoing, groupOf(t, "bug", runs).Trend)
	assert.Equal(t, report.TrendStopped, groupOf(t, "old", history("e2e", "OOOOOO..i..")).Trend)
}

func TestANewCauseHasItsOnsetAndAStoppedOneComesLast(t *testing.T) {
	runs := history("e2e", "iiiiiiii.....iXXXXXX2.")
	for _, r := range runs[13:14] {
		r.Signature = "another"
	}
	d := sweepOf(runs...).Digest()
	g := d.Groups[0]
	assert.Equal(t, []any{"bug", 6, 7, 13, 5, 1}, []any{g.Signature, g.Runs, g.Affected, g.Comparable, g.FreeBefore, g.FreeSince})
	assert.Equal(t, &report.Onset{
		Job:         "e2e",
		LastWithout: report.Run{ID: "12", URL: runs[12].Job.URL, Commit: "c12", Started: hour(12)},
		FirstWith:   report.Run{ID: "14", URL: runs[14].Job.URL, Commit: "c14", Started: hour(14)},
		CompareURL:  "https://github.com/acme/gears/compare/c12...c14",
	}, g.Onset)
	assert.Equal(t, []any{"install", report.TrendStopped}, []any{last(d.Groups).Signature, last(d.Groups).Trend})
}

func TestOnlyTwoCommitsOfABranchAreCompared(t *testing.T) {
	for name, change := range map[string]func(*report.Job){
		"heads of PRs": func(job *report.Job) { job.Pull = 7 },
		"batches":      func(job *report.Job) { job.Type = "batch" },
		"one commit":   func(job *report.Job) { job.Commit = "c0" },
		"no commit":    func(job *report.Job) { job.Commit = "" },
		"no repo":      func(job *report.Job) { job.Org, job.Repo = "", "" },
	} {
		runs := history("e2e", ".......XXX")
		for _, r := range runs {
			change(&r.Job)
		}
		assert.Empty(t, groupOf(t, "bug", runs).Onset.CompareURL, name)
	}
}

func TestACauseThatOnlyOnePullHasNamesIt(t *testing.T) {
	for pulls, want := range map[[3]int]string{{1, 7, 7}: "acme/gears#7", {7, 7, 8}: "", {7, 7, 0}: "", {0, 0, 7}: ""} {
		runs := history("e2e", ".X2")
		for i, r := range runs {
			r.Job.Pull = pulls[i]
		}
		assert.Equal(t, want, groupOf(t, "bug", runs).OnlyPull, pulls)
	}
}

// The figures that this logs are in docs/sweep.md.
func TestASteadyFlakeSeldomGetsATrend(t *testing.T) {
	const trials = 2000
	random := rand.New(rand.NewPCG(1, 2))
	// share deals 100 runs in which the cause may strike only the first few.
	share := func(rate float64, live int) map[report.Trend]float64 {
		shares := map[report.Trend]float64{}
		red, green := newRun(ran(0, "bug")), newRun(ran(0, ""))
		for done := 0; done < trials; {
			var runs []*run
			struck := false
			for at := range 100 {
				r := *green
				if at < live && random.Float64() < rate {
					r, struck = *red, true
				}
				r.started = hour(at)
				runs = append(runs, &r)
			}
			if struck {
				var g report.Group
				newSeries(runs, "bug").describe(&g)
				shares[g.Trend] += 1.0 / trials
				done++
			}
		}
		return shares
	}
	for _, rate := range []float64{0.02, 0.1, 0.5} {
		steady, fixed := share(rate, 100), share(rate, 50)
		t.Logf("rate %.2f: steady is stopped in %.3f and new in %.3f; fixed half way is stopped in %.3f",
			rate, steady[report.TrendStopped], steady[report.TrendNew], fixed[report.TrendStopped])
		const samplingError = 0.005
		assert.Less(t, steady[report.TrendStopped], significance+samplingError, rate)
		assert.Less(t, steady[report.TrendNew], significance+samplingError, rate)
		if rate == 0.5 {
			assert.Greater(t, fixed[report.TrendStopped], 0.99)
		}
	}
}
