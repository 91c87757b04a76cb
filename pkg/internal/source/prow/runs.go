package prow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// Resolve follows a pr-logs/directory alias and a bucket's move, and returns any other run as it is.
func Resolve(ctx context.Context, client *artifact.Client, run Location) (Location, error) {
	run = followMove(ctx, client, run)
	if !parseLayout(run.Path).alias {
		return run, nil
	}
	link, err := artifact.ReadAll(ctx, client.Source(run.Bucket, path.Dir(run.Path)), run.ID()+".txt")
	if err != nil {
		return Location{}, err
	}
	target, ok := followAlias(run, string(link))
	if !ok {
		return Location{}, fmt.Errorf("%s.txt does not hold the address of a run", run.ID())
	}
	return target, nil
}

// followAlias returns the run that an alias points to. It keeps the alias's bucket,
// because a renamed bucket still holds aliases with its old name.
func followAlias(alias Location, link string) (Location, bool) {
	target, err := ParseRun(link)
	if err != nil || parseLayout(target.Path).alias {
		return alias, false
	}
	alias.Path = target.Path
	return alias, true
}

// LatestID returns what latest-build.txt holds. That run may still be going,
// and a newer one may have started.
func LatestID(ctx context.Context, client *artifact.Client, job JobLocation) (string, error) {
	data, err := artifact.ReadAll(ctx, client.Source(job.Bucket, job.Path), "latest-build.txt")
	if err != nil {
		return "", err
	}
	id := strings.TrimSpace(string(data))
	if !isNumber(id) {
		return "", fmt.Errorf("%s/latest-build.txt does not hold a build id", job)
	}
	return id, nil
}

// NewestRuns returns a job's newest runs, finished or not, newest first. Pass
// each through Resolve, which costs nothing for most.
func NewestRuns(ctx context.Context, client *artifact.Client, job JobLocation, limit int) ([]Location, error) {
	runs, err := newestRuns(ctx, client, job, limit)
	job.Bucket = MovedTo(job.Bucket)
	if job.Bucket != "" && isInaccessible(err) {
		if moved, _ := newestRuns(ctx, client, job, limit); len(moved) > 0 {
			return moved, nil
		}
	}
	return runs, err
}

func newestRuns(ctx context.Context, client *artifact.Client, job JobLocation, limit int) ([]Location, error) {
	// A bucket lists oldest first, and a job may have tens of thousands of runs.
	// latest-build.txt is only a hint of where to begin, so its errors do not matter.
	if latest, _ := LatestID(ctx, client, job); hasTimestamp(latest) {
		for _, days := range []time.Duration{2, 16} {
			from := idBefore(latest, days*24*time.Hour)
			runs, err := listRuns(ctx, client, job, from, limit)
			if err != nil || len(runs) == limit {
				return runs, err
			}
		}
	}
	return listRuns(ctx, client, job, "", limit)
}

// RunsSince returns a job's runs from a span of time before the one with that
// id until now, newest first. Where ids are counters, it returns all runs.
func RunsSince(ctx context.Context, client *artifact.Client, job JobLocation, id string, span time.Duration) ([]Location, error) {
	return listRuns(ctx, client, job, idBefore(id, span), artifact.MaxFiles)
}

// listRuns returns the newest runs whose id is at least from.
func listRuns(ctx context.Context, client *artifact.Client, job JobLocation, from string, limit int) ([]Location, error) {
	// An alias carries its target as metadata too. GCS lists that, which saves a request a run.
	aliases := parseLayout(job.Path).alias
	query := artifact.Query{Prefix: job.Path + "/", Details: aliases}
	if from != "" {
		query.Start = query.Prefix + from
	}
	var runs []Location
	keepNewest := func() {
		slices.SortFunc(runs, func(a, b Location) int { return CompareIDs(b.ID(), a.ID()) })
		runs = runs[:min(len(runs), limit)]
	}
	for object, err := range client.Objects(ctx, job.Bucket, query) {
		if err != nil {
			return nil, err
		}
		suffix := "/"
		if aliases {
			suffix = ".txt"
		}
		id, ok := strings.CutSuffix(strings.TrimPrefix(object.Name, query.Prefix), suffix)
		if !ok || !isNumber(id) || CompareIDs(id, from) < 0 {
			continue
		}
		run := job.Run(id)
		if target, ok := followAlias(run, cmp.Or(object.Metadata["link"], object.Metadata["x-goog-meta-link"])); ok && target.ID() == id {
			run = target
		}
		runs = append(runs, run)
		if len(runs)-limit >= 1000 {
			keepNewest()
		}
	}
	keepNewest()
	return runs, nil
}

// Today's build ids have 19 digits and count milliseconds above their lowest 22 bits.
const (
	timedIDDigits = 19
	timeShift     = 22
)

// ListsAllRuns reports whether [RunsSince] ignores its span, because the id is a counter with no timestamp in it.
func ListsAllRuns(id string) bool { return !hasTimestamp(id) }

func hasTimestamp(id string) bool { return len(id) == timedIDDigits && id[0] != '0' && isNumber(id) }

// idBefore returns the id of a run that began a span earlier, or "" if the id has no timestamp.
func idBefore(id string, span time.Duration) string {
	number, err := strconv.ParseUint(id, 10, 64)
	if err != nil || !hasTimestamp(id) {
		return ""
	}
	earlier := strconv.FormatUint(number-min(number, idSpan(span)), 10)
	if !hasTimestamp(earlier) {
		return ""
	}
	return earlier
}

// Distance grows with the time between the starts of two runs.
func Distance(a, b string) uint64 {
	// An id that overflows is parsed as the largest uint64.
	x, _ := strconv.ParseUint(a, 10, 64)
	y, _ := strconv.ParseUint(b, 10, 64)
	return max(x, y) - min(x, y)
}

// FartherApart is true when two ids show that more than span lies between their runs.
func FartherApart(a, b string, span time.Duration) bool {
	return hasTimestamp(a) && hasTimestamp(b) && Distance(a, b) > idSpan(span)
}

func idSpan(span time.Duration) uint64 { return uint64(max(span.Milliseconds(), 0)) << timeShift }
