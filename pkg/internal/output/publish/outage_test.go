package publish

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func TestAnOutageErasesNoDiagnosis(t *testing.T) {
	for name, ending := range map[string]string{"of the run": "", "of the file with the cause": "/test/build-log.txt"} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t)
			f.failing("e2e", "boom").Finish(false)
			f.refresh()

			f.refuseFiles(ending)
			for passed := 1; passed <= 2; passed++ {
				f.Start(citest.Job{Test: fmt.Sprint("unit-", passed)}).Finish(true)
				outcome := f.refresh()
				assert.Equal(t, Edited, outcome.Action)
				assert.Equal(t, passed, outcome.Digest.Passed, "the news still gets through")
				assert.Equal(t, []string{"ci/prow/e2e"}, outcome.Digest.Pull.Remembered)
				assert.Contains(t, f.comment(), "boom")
			}

			f.failing("e2e", "another").Finish(false)
			f.refresh()
			assert.NotContains(t, f.comment(), "boom", "that was another run's")
		})
	}
}

func TestWhenTheEarlierDiagnosisStays(t *testing.T) {
	diagnosed := func(signature string, gaps ...report.Gap) *report.Report {
		cause := report.Finding{Role: report.Cause, Evidence: []report.Evidence{{Path: "events.json"}}}
		return &report.Report{Category: report.TestFailure, Signature: signature, Findings: []report.Finding{cause}, Gaps: gaps}
	}
	judged := func(verdict report.Verdict, unread int) *report.Report {
		r := diagnosed("old")
		r.History = &report.History{Verdict: verdict, Unread: unread}
		return r
	}
	outage := func(path string) report.Gap {
		return report.Gap{Path: path, Reason: "the bucket answered 503 Service Unavailable"}
	}
	whole, partial := diagnosis{Report: judged(report.VerdictElsewhere, 0)}, diagnosis{Report: diagnosed("old"), Partial: true}
	for name, tc := range map[string]struct {
		old   diagnosis
		now   *report.Report
		stays bool
	}{
		"new rules give another cause": {whole, diagnosed("new"), false},
		"a file is damaged for good": {whole, diagnosed("new", report.Gap{Path: "events.json", Reason: "damaged gzip data"}),
			false},
		"the outage changed nothing":             {whole, diagnosed("old", outage("pods.json")), false},
		"the outage hid the way to the cause":    {whole, diagnosed("new", outage("build-log.txt")), true},
		"both met an outage":                     {partial, diagnosed("new", outage("pods.json")), false},
		"both did, and this one hides the cause": {partial, diagnosed("new", outage("events.json")), true},
		"the other runs could not be read":       {whole, judged(report.VerdictUnknown, 9), true},
		"the other runs have changed":            {whole, judged(report.VerdictUnknown, 0), false},
	} {
		assert.Equal(t, tc.stays, runState{report: tc.now}.knowsLessThan(tc.old), name)
	}
}

func TestAnOutageLeavesACommentWithoutStateAlone(t *testing.T) {
	f := setUp(t)
	run := f.failing("e2e", "boom").Finish(false)
	released := f.GitHub.AddComment(citest.Pull, githubtest.Login, markdown.Marker+"\n[e2e]("+run.PageURL()+") said `boom`.")
	f.refuseFiles("")
	assert.Equal(t, Skipped, f.refresh().Action)
	assert.Equal(t, released.Body, f.comment())

	f.countBucketRequests()
	assert.Equal(t, Edited, f.refresh().Action)
}

func TestTheStateOfAnEarlierReleaseStillOutlastsAnOutage(t *testing.T) {
	f := setUp(t)
	run := f.failing("e2e", "boom").Finish(false)
	stored, err := json.Marshal(f.reportOf(run))
	require.NoError(t, err)
	var deflated bytes.Buffer
	w, err := flate.NewWriter(&deflated, flate.BestCompression)
	require.NoError(t, err)
	fmt.Fprintf(w, `{"fingerprint":"0123456789abcdef","provisional":true,"rechecks":2,"runs":{"%s/%s":{"report":%s}},"complete":true}`,
		run.JobName(), run.ID(), stored)
	require.NoError(t, w.Close())
	f.GitHub.AddComment(citest.Pull, githubtest.Login,
		"<!-- whyred -->\nold\n\n<!-- whyred-state "+base64.StdEncoding.EncodeToString(deflated.Bytes())+" -->")

	f.refuseFiles("")
	assert.Equal(t, []Action{Edited, Unchanged}, []Action{f.update(), f.update()})
	assert.Regexp(t, `(?s)boom.*the earlier diagnosis stands`, f.comment())

	f.countBucketRequests()
	assert.Equal(t, Edited, f.update())
	assert.NotContains(t, f.comment(), "earlier diagnosis")
}

func TestAFileThatAnOutageHidIsReadInTheNextPass(t *testing.T) {
	f := setUp(t)
	f.failing("e2e", "boom").Finish(false)
	f.amend = func(r *report.Report) {
		r.Category, r.Summary = report.Unknown, "Its files do not say why."
		r.Gaps = []report.Gap{{Path: "build-log.txt", Reason: "the bucket answered 503 Service Unavailable"}}
	}
	assert.Equal(t, Created, f.update())
	_, err := f.pass.Unread(t.Context())
	require.ErrorContains(t, err, "a bucket was not available")

	f.amend = nil
	assert.Equal(t, Edited, f.update())
	assert.Contains(t, f.comment(), "It said `boom`")
}

func TestTheStateHoldsNothingOfAPrivateRunThatTheCommentMayNot(t *testing.T) {
	f := setUp(t)
	f.amend = func(r *report.Report) { r.Job.Private = true }
	f.failing("e2e", "boom").Finish(false)
	f.failing("e2e-too", "boom").Finish(false)
	hidden := func() string {
		decoded, err := json.Marshal(stateOf(f.comment()))
		require.NoError(t, err)
		return string(decoded)
	}
	f.publisher.Markdown.QuotePrivate = true
	f.refresh()
	require.Contains(t, hidden(), "boom")

	// Even what is only remembered follows the flag of the writer at hand.
	f.refuseFiles("")
	f.publisher.Markdown.QuotePrivate = false
	for range 2 {
		d := f.refresh().Digest
		assert.Equal(t, []int{2, 1}, []int{d.Failed, len(d.Groups)})
		assert.NotContains(t, f.comment()+hidden(), "boom")
		assert.NotContains(t, hidden(), "build-log.txt")
	}
}

func TestTheStateFitsHoweverManyRunsFailed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for runs, complete := range map[int]bool{6: true, 300: false} {
		s := state{Fingerprint: "0123", Runs: diagnoses{}}
		for i := range runs {
			r := rendertest.Hostile(fmt.Sprintf("%x%x%x", random.Uint64(), random.Uint64(), random.Uint64()))
			s.Runs[fmt.Sprint("job/", i)] = diagnosis{Report: r}
		}
		line := s.line(markdown.Options{})
		assert.LessOrEqual(t, len(line), maxStateBytes)
		kept := stateOf(line)
		assert.Equal(t, []any{"0123", complete, complete}, []any{kept.Fingerprint, kept.Complete, len(kept.Runs) == runs})
	}
}

func FuzzState(f *testing.F) {
	f.Add("-->\n/lgtm @someone <!-- test report -->")
	f.Fuzz(func(t *testing.T, hostile string) {
		line := state{Runs: diagnoses{hostile: {Report: rendertest.Hostile(hostile)}}}.line(markdown.Options{})
		assert.Regexp(t, `^\n<!-- whyred-state [A-Za-z0-9+/=]+ -->\n$`, line)
		assert.False(t, stateOf(statePrefix+"x"+hostile).Complete, "a damaged state is none")
	})
}
