package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
)

// bucketLog records which runs a pass could read.
type bucketLog struct {
	mu     sync.Mutex
	unread map[bucketFailure]*unreadRuns
	// readRed and missedRed say whether any red run was read, and whether any was not.
	readRed, missedRed bool
	// explained has, for each bucket, a run that an existing comment explains.
	explained map[string]prow.Location
}

type bucketFailure struct{ bucket, reason string }

type unreadRuns struct {
	count   int
	example github.PullRef
}

func (l *bucketLog) add(ref github.PullRef, j job, s runState) {
	// A pod that never started has no files, and its status says why.
	if !j.hasRun() || isPodFailure(j.status) && errors.Is(s.err, errNoSuchRun) {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	reason := s.failure()
	if isRed(j.status) {
		missed := s.err != nil || reason != "" && s.report.Category == report.Unknown
		if missed {
			l.missedRed = true
		} else {
			l.readRed = true
		}
	}
	if reason == "" {
		return
	}
	if l.unread == nil {
		l.unread = map[bucketFailure]*unreadRuns{}
	}
	key := bucketFailure{j.run.Bucket, reason}
	l.unread[key] = cmp.Or(l.unread[key], &unreadRuns{example: ref})
	l.unread[key].count++
}

func (l *bucketLog) addExplained(run prow.Location) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.explained == nil {
		l.explained = map[string]prow.Location{}
	}
	l.explained[run.Bucket] = run
}

// failure says why the run, or one of its files, could not be read. A file missed by our own time limit does not count.
func (s runState) failure() string {
	if s.err != nil {
		return artifact.Reason(s.err)
	}
	for _, gap := range s.report.Gaps {
		if artifact.IsOutage(gap.Reason) && !strings.Contains(gap.Reason, artifact.Reason(context.DeadlineExceeded)) {
			return gap.Reason
		}
	}
	return ""
}

func isRefusal(reason string) bool { return strings.Contains(reason, artifact.ErrForbidden.Error()) }

func isBucketDown(reason string) bool { return artifact.IsOutage(reason) && !isRefusal(reason) }

// Unread returns a warning for each bucket that the pass could not read runs from. The error is set for an outage,
// or when no red run could be read; a few private jobs are not an error. Call it once the pass has ended.
func (p *Pass) Unread(ctx context.Context) (warnings []string, err error) {
	log := &p.buckets
	for _, key := range slices.SortedFunc(maps.Keys(log.unread), func(a, b bucketFailure) int {
		return cmp.Or(strings.Compare(a.bucket, b.bucket), strings.Compare(a.reason, b.reason))
	}) {
		runs := log.unread[key]
		warnings = append(warnings, fmt.Sprintf("could not read %s in %s, as on %s: %s; %s",
			english.Count(runs.count, "run"), artifact.Address(key.bucket), runs.example, key.reason, p.remedy(key)))
		if isBucketDown(key.reason) {
			err = errors.New("a bucket was not available, so some comments may be missing or out of date")
		}
	}
	if err == nil && log.missedRed && !log.readRed && !p.canReadExplainedRun(ctx) {
		err = errors.New("could read no red run at all")
	}
	return warnings, err
}

// canReadExplainedRun tries the runs that existing comments explain. A pass that found no changes may have
// tried only runs that it never could read, and that alone does not show that it has lost access.
func (p *Pass) canReadExplainedRun(ctx context.Context) bool {
	for _, run := range p.buckets.explained {
		run, err := prow.Resolve(ctx, p.Bucket, run)
		if err != nil {
			continue
		}
		meta, err := prow.ReadMetadata(ctx, p.Bucket.Source(run.Bucket, run.Path))
		if err == nil && len(meta.Files) > 0 {
			return true
		}
	}
	return false
}

func (p *Pass) remedy(failure bucketFailure) string {
	flag := artifact.CredentialsFlag(failure.bucket)
	switch {
	case isBucketDown(failure.reason):
		return "the next pass tries again; if it lasts, check that this pod can reach the bucket"
	case !isRefusal(failure.reason):
		return "check that the job uploads to the bucket that its status links to"
	case p.Private(failure.bucket):
		return "let the account of " + flag + " read it"
	}
	return "pass " + flag + " with a key that may read it"
}
