package publish

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func ref() github.PullRef {
	return github.PullRef{Repo: github.Repo{Org: "acme", Name: "gears"}, Number: citest.Pull}
}

type fixture struct {
	*citest.World
	t         *testing.T
	publisher *Publisher
	// pass is the last one that update made, and later how far its clock is ahead.
	pass  *Pass
	later time.Duration

	mu       sync.Mutex
	analysed []string
	// amend, if set, changes each report.
	amend func(*report.Report)
}

func setUp(t *testing.T) *fixture {
	f := &fixture{World: citest.New(t), t: t}
	f.publisher = &Publisher{Bucket: f.Bucket, Private: f.Bucket.HasCredentials,
		Analyze: func(ctx context.Context, link string) (*report.Report, error) {
			f.mu.Lock()
			f.analysed = append(f.analysed, link)
			f.mu.Unlock()
			return f.analyze(ctx, link)
		}}
	f.signIn(github.Options{Token: githubtest.Token})
	return f
}

func (f *fixture) signIn(opts github.Options) {
	opts.Endpoint, opts.RetryWait = f.GitHub.URL, time.Millisecond
	client, err := github.New(opts)
	require.NoError(f.t, err)
	f.publisher.GitHub = client
}

// analyze takes the log of the step called "test" for the cause, which keeps these tests apart from the rules.
func (f *fixture) analyze(ctx context.Context, link string) (*report.Report, error) {
	run, err := prow.ParseRun(link)
	if err != nil {
		return nil, err
	}
	src := f.Bucket.Source(run.Bucket, run.Path)
	meta, err := prow.ReadMetadata(ctx, src)
	r := &report.Report{Job: meta.Job, Category: report.None}
	r.Job.Location = run.String()
	steps, _ := prow.ReadSteps(ctx, src)
	for _, step := range steps {
		if step.Name == "test" && step.Finished && !step.Passed {
			blame(ctx, r, src, step.Dir+"/build-log.txt")
		}
	}
	if r.Job.Result == report.ResultAborted {
		r.Category, r.Signature, r.Summary = report.Aborted, "aborted", "It was aborted."
	}
	if f.amend != nil {
		f.amend(r)
	}
	return r, err
}

func blame(ctx context.Context, r *report.Report, src artifact.Source, path string) {
	log, err := artifact.ReadAll(ctx, src, path)
	if err != nil {
		r.Category, r.Signature, r.Summary = report.Unknown, "unknown", "Its files do not say why."
		r.Gaps = []report.Gap{{Path: path, Reason: artifact.Reason(err)}}
		return
	}
	r.Category, r.Signature, r.Summary = report.TestFailure, string(log), "It said `"+string(log)+"`."
	r.Findings = []report.Finding{{
		Role: report.Cause, Category: r.Category, Summary: r.Summary, Evidence: []report.Evidence{{Path: path, Line: 1, Text: string(log)}},
	}}
}

// refuseFiles has the bucket refuse the names with that ending, and counts its requests.
func (f *fixture) refuseFiles(ending string) *atomic.Int32 {
	var requests atomic.Int32
	f.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if requests.Add(1); strings.HasSuffix(r.URL.Path, ending) {
			w.WriteHeader(http.StatusForbidden)
		} else {
			next.ServeHTTP(w, r)
		}
	})
	return &requests
}

func (f *fixture) countBucketRequests() *atomic.Int32 { return f.refuseFiles("no such ending") }

// refuseGitHub answers 403 to the paths with that ending.
func (f *fixture) refuseGitHub(ending string) {
	f.GitHub.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if strings.HasSuffix(r.URL.Path, ending) {
			githubtest.Fail(w, http.StatusForbidden, "Resource not accessible by integration")
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

// newPass starts as a new process would, f.later from now.
func (f *fixture) newPass() *Pass {
	f.publisher.repositories.Clear()
	pass := f.publisher.NewPass(DefaultMaxNew)
	pass.now = func() time.Time { return time.Now().Add(f.later) }
	return pass
}

func (f *fixture) listed() github.Pull {
	f.t.Helper()
	pull, err := f.publisher.GitHub.Pull(f.t.Context(), ref())
	require.NoError(f.t, err)
	return pull
}

// update is one pass over the pull request.
func (f *fixture) update() Action {
	f.t.Helper()
	f.pass = f.newPass()
	outcome, err := f.pass.Update(f.t.Context(), f.listed())
	require.NoError(f.t, err)
	return outcome.Action
}

func (f *fixture) status(context, state, link, description string) {
	f.GitHub.AddStatus(citest.Head, githubtest.Status{Context: context, State: state, TargetURL: link, Description: description})
}

func (f *fixture) reportOf(run *citest.FakeRun) *report.Report {
	r, err := f.analyze(f.t.Context(), run.String())
	require.NoError(f.t, err)
	return r
}

// failing starts a run whose test has failed and whose post steps are still going.
func (f *fixture) failing(test, cause string) *citest.FakeRun {
	return f.Start(citest.Job{Test: test}).Step("test", false, cause)
}

func (f *fixture) refresh() Outcome {
	f.t.Helper()
	outcome, err := f.publisher.Refresh(f.t.Context(), ref())
	require.NoError(f.t, err)
	return outcome
}

func (f *fixture) announce(run *citest.FakeRun) Outcome {
	f.t.Helper()
	outcome, err := f.publisher.Announce(f.t.Context(), f.reportOf(run))
	require.NoError(f.t, err)
	return outcome
}

// comment returns the body of our only comment.
func (f *fixture) comment() string {
	f.t.Helper()
	comments := f.GitHub.Comments(citest.Pull, githubtest.Login)
	require.Len(f.t, comments, 1)
	return comments[0].Body
}
