package history

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

func gap(reason string) edit {
	return func(r *RunRecord) { r.Gaps = append(r.Gaps, report.Gap{Path: "artifacts/junit.xml", Reason: reason}) }
}

func TestUnreadIsNotAbsent(t *testing.T) {
	refused, damaged := gap(artifact.Reason(artifact.ErrForbidden)), gap("cut short")
	quiet := func() *job { return new(job).others(12, green) }
	for name, test := range map[string]struct {
		job     *job
		verdict report.Verdict
		unread  int
	}{
		"other PRs' files": {quiet().others(4, "make", refused).repeat(2, ourPR, "a"), report.VerdictUnknown, 4},
		"a sibling job's files": {
			quiet().others(2, "make", refused, in("e2e-serial")).repeat(2, ourPR, "a"), report.VerdictUnknown, 2,
		},
		"this PR's other run":        {quiet().add(ourPR, "make", refused).repeat(2, ourPR, "a"), report.VerdictUnknown, 1},
		"this run, for blame":        {quiet().repeat(2, ourPR, "a", refused), report.VerdictUnknown, 0},
		"this run, for clearing":     {quiet().others(4, "a").add(ourPR, "a", refused), report.VerdictUnknown, 0},
		"damaged files":              {new(job).others(12, "b", damaged).repeat(2, ourPR, "a"), report.VerdictUnknown, 0},
		"what was read still counts": {quiet().others(4, "a", refused).add(ourPR, "a"), report.VerdictElsewhere, 0},
	} {
		got := test.job.judge(t).History
		assert.Equal(t, test.verdict, got.Verdict, "%s: %s", name, got.Reason)
		assert.Equal(t, test.unread, got.Unread, name)
	}
}

func TestASiblingJobThatCannotBeReadStopsBlame(t *testing.T) {
	j := new(job).others(12, green).others(2, "a", in("e2e-serial")).repeat(2, ourPR, "a")
	plain := j.checker(20)
	for name, breakIt := range map[string]func(*Checker){
		"the list of jobs": func(c *Checker) {
			c.Jobs = func(context.Context, prow.JobLocation, string) ([]prow.JobLocation, error) {
				return nil, artifact.ErrForbidden
			}
		},
		"its list of runs": func(c *Checker) {
			c.List = func(ctx context.Context, job prow.JobLocation, id string, span time.Duration) ([]prow.Location, error) {
				if job.Name() == "e2e-serial" {
					return nil, artifact.ErrForbidden
				}
				return plain.List(ctx, job, id, span)
			}
		},
		"a run's metadata": func(c *Checker) {
			c.Describe = func(ctx context.Context, run prow.Location) (prow.Location, prow.Metadata, error) {
				location, meta, err := plain.Describe(ctx, run)
				if run.JobName() == "e2e-serial" {
					meta.Gaps = []report.Gap{{Path: prow.ProwJobFile, Reason: artifact.Reason(artifact.ErrForbidden)}}
				}
				return location, meta, err
			}
		},
	} {
		checker := plain
		breakIt(&checker)
		got := Judge(collect(t, checker, j.runs[len(j.runs)-1])).History
		assert.Equal(t, report.VerdictUnknown, got.Verdict, name)
		assert.Contains(t, got.Reason, "could not be", name)
	}
}
