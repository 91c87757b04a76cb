// Package await waits for a run's files to reach the bucket.
package await

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// Patience bounds the wait for steps.
type Patience struct {
	// Green is how long to look for a failed step that has uploaded nothing yet.
	// Every green job waits this long.
	Green time.Duration
	// Red is how long to wait for an upload that has begun.
	Red time.Duration
}

// Steps waits, in a post step, until the steps before it have uploaded. ci-operator
// waits for a passing step's upload but not for a failed one's, so the step that
// matters is the one that may be missing or incomplete. Steps returns the
// directories of those that it gave up on.
func Steps(ctx context.Context, src artifact.Source, patience Patience) (incomplete []string) {
	start := time.Now()
	for pause := patience.Green / 6; ; pause = min(2*pause, 5*time.Second) {
		red, uploading := checkSteps(ctx, src)
		if ctx.Err() != nil {
			return incomplete
		}
		incomplete = uploading
		limit := patience.Green
		if red {
			limit = patience.Red
		}
		left := limit - time.Since(start)
		failureUploaded := red && len(uploading) == 0
		if failureUploaded || left <= 0 || !sleep(ctx, min(pause, left)) {
			return incomplete
		}
	}
}

// checkSteps says whether a step has failed in a way that turns the job red, and which
// uploads are incomplete.
func checkSteps(ctx context.Context, src artifact.Source) (red bool, uploading []string) {
	steps, gaps := prow.ReadSteps(ctx, src)
	for _, step := range steps {
		broken := slices.ContainsFunc(gaps, func(gap report.Gap) bool { return path.Dir(gap.Path) == step.Dir })
		if step.Passed || broken {
			continue
		}
		// An observer runs beside the steps, and uploads whenever it is stopped.
		decisive := !vocabulary.IsCleanup(step.Name) && !vocabulary.Step.Observer.In(step.Name)
		red = red || decisive
		if !step.Finished || (decisive && !hasLog(ctx, src, step.Dir)) {
			uploading = append(uploading, step.Dir)
		}
	}
	return red, uploading
}

// hasLog reports whether dir has a build log. It is uploaded in parallel with finished.json, and can arrive later.
func hasLog(ctx context.Context, src artifact.Source, dir string) bool {
	entries, _ := src.List(ctx, dir) // after an error the caller asks again
	return slices.ContainsFunc(entries, func(entry artifact.Entry) bool { return strings.HasSuffix(entry.Path, "build-log.txt") })
}

// sleep waits for d. It returns false if ctx ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
