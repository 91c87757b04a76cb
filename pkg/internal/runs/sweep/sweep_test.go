package sweep

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

// newSweep reports only a run's metadata, which is all that a sweep itself looks at.
func newSweep(world *citest.World) Sweep {
	return Sweep{Bucket: world.Bucket, Limit: 1000, Workers: 4, Timeout: time.Minute,
		Analyze: func(ctx context.Context, link string) (*report.Report, error) {
			run, err := prow.ParseRun(link)
			if err != nil {
				return nil, err
			}
			meta, err := prow.ReadMetadata(ctx, world.Bucket.Source(run.Bucket, run.Path))
			return &report.Report{Job: meta.Job}, err
		}}
}

func jobOf(run *citest.FakeRun) prow.JobLocation {
	job, _ := run.Job()
	return job
}

func TestShardsAreDisjointAndKeepAPullTogether(t *testing.T) {
	world := citest.New(t)
	var jobs []prow.JobLocation
	for pull := 1; pull <= 12; pull++ {
		for _, test := range []string{"unit", "e2e"} {
			jobs = append(jobs[:min(len(jobs), 2)], jobOf(world.Start(citest.Job{Test: test, Pull: pull})))
		}
	}
	for _, byPull := range []bool{false, true} {
		s := newSweep(world)
		s.ByPull = byPull
		shardOfRun, shardOfPull := map[string]int{}, map[int]int{}
		for index := range 3 {
			s.Shard = Shard{Index: index, Count: 3}
			listing, err := s.List(t.Context(), jobs)
			require.NoError(t, err)
			assert.NotEmpty(t, listing.Runs)
			for _, run := range listing.Runs {
				assert.NotContains(t, shardOfRun, run.ID(), "also when a job is given twice")
				shardOfRun[run.ID()] = index
				if earlier, seen := shardOfPull[run.Pull()]; seen && byPull {
					assert.Equal(t, earlier, index)
				}
				shardOfPull[run.Pull()] = index
			}
		}
		assert.Len(t, shardOfRun, 24)
	}
}

func TestTheHashOfARunNeverChanges(t *testing.T) {
	var owners []int
	for _, id := range []string{"1", "2", "3", "4", "5", "6"} {
		key := runKey(prow.Location{Bucket: "ci", Path: "logs/e2e/" + id})
		owners = append(owners, slices.IndexFunc([]int{0, 1, 2, 3}, func(i int) bool { return Shard{i, 4}.has(key) }))
	}
	assert.Equal(t, []int{0, 3, 2, 2, 2, 2}, owners, "shards of different releases must agree")
}

func TestLimitAndWindow(t *testing.T) {
	world := citest.New(t)
	var all []*citest.FakeRun
	for range 150 { // a minute apart
		all = append(all, world.Start(citest.Job{Test: "e2e", Type: "periodic"}))
	}
	s := newSweep(world)
	swept := func() (listing Listing, ids []string) {
		listing, err := s.List(t.Context(), []prow.JobLocation{jobOf(all[0])})
		require.NoError(t, err)
		for result := range s.Run(t.Context(), listing.Runs) {
			require.NoError(t, result.Err)
			if result.Report != nil {
				ids = append(ids, result.Report.Job.ID)
			}
		}
		return listing, ids
	}
	third, err := s.Analyze(t.Context(), all[147].String())
	require.NoError(t, err)

	s.Since = third.Job.Started
	listed, ids := swept()
	assert.Equal(t, []string{all[149].ID(), all[148].ID(), all[147].ID()}, ids)
	assert.Len(t, listed.Runs, 3+120, "runs from long before are not analysed")

	s.Limit = 3
	listed, _ = swept()
	assert.Empty(t, listed.Limited)
	s.Limit = 2
	listed, ids = swept()
	assert.Equal(t, []string{all[149].ID(), all[148].ID()}, ids)
	assert.Equal(t, []string{"periodic-gears-e2e"}, listed.Limited)

	s.Window = Window{Until: third.Job.Started.Add(-137 * time.Minute)}
	_, ids = swept()
	assert.Equal(t, []string{all[9].ID(), all[8].ID()}, ids, "later runs do not use up the limit")
	s.Until = s.Until.Add(-time.Hour)
	_, ids = swept()
	assert.Empty(t, ids)
}

func TestAPatternFindsJobsByListingNames(t *testing.T) {
	world := citest.New(t)
	for _, test := range []string{"4.22-aws", "4.22-gcp", "4.21-aws", "4x22-aws"} {
		world.Start(citest.Job{Test: test, Type: "periodic"})
		world.Start(citest.Job{Test: test})
	}
	expired := world.Start(citest.Job{Test: "e2e", Type: "periodic"})
	expired.Path = "logs/periodic-gears-4.22-expired"
	expired.Put("latest-build.txt", "1")
	world.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if query := r.URL.Query(); query.Has("prefix") {
			assert.Equal(t, "/", query.Get("delimiter"))
			assert.Regexp(t, `^(logs|pr-logs/directory)/(periodic|presubmit)-[^/]*/?$`, query.Get("prefix"))
		}
		next.ServeHTTP(w, r)
	})
	listing, err := newSweep(world).List(t.Context(), []prow.JobLocation{
		{Bucket: "acme-ci", Path: "logs/periodic-*-4.22-*"},
		{Bucket: "acme-ci", Path: "logs/periodic-*-5.0-*"},
		{Bucket: "acme-ci", Path: "pr-logs/directory/presubmit-*-gcp"},
	})
	require.EqualError(t, err, "cannot list gs://acme-ci/logs/periodic-*-5.0-*: "+errNoMatch.Error())
	var jobs []string
	for _, run := range listing.Runs {
		jobs = append(jobs, run.JobName())
	}
	assert.Equal(t, []string{"periodic-gears-4.22-aws", "periodic-gears-4.22-gcp", "presubmit-gears-4.22-gcp"}, jobs)
}

func TestOneBadJobOrRunDoesNotStopTheRest(t *testing.T) {
	world := citest.New(t)
	job := jobOf(world.Start(citest.Job{Test: "e2e", Type: "periodic"}))
	broken := world.Start(citest.Job{Test: "e2e", Type: "periodic"})
	s := newSweep(world)
	listing, err := s.List(t.Context(), []prow.JobLocation{{Bucket: job.Bucket, Path: "logs/typo"}, job})
	require.ErrorContains(t, err, "cannot list gs://acme-ci/logs/typo: it has no runs")

	analyze := s.Analyze
	s.Analyze = func(ctx context.Context, link string) (*report.Report, error) {
		if link == broken.PageURL() {
			return nil, errors.New("broken")
		}
		return analyze(ctx, link)
	}
	results := slices.Collect(s.Run(t.Context(), listing.Runs))
	require.Len(t, results, 2)
	require.EqualError(t, results[0].Err, "broken")
	assert.NotNil(t, results[1].Report)
}

func TestInOrderKeepsTheOrderAndItsBounds(t *testing.T) {
	const workers = 3
	items := make([]int, 200)
	for i := range items {
		items[i] = i
	}
	var started atomic.Int32
	secondDone := make(chan struct{})
	work := func(_ context.Context, i int) int {
		started.Add(1)
		switch i {
		case 0:
			<-secondDone
		case 1:
			close(secondDone)
		}
		return i
	}
	var got []int
	for i := range InOrder(t.Context(), items, workers, work) {
		assert.LessOrEqual(t, int(started.Load()), i+1+workers*lookahead)
		got = append(got, i)
		if i == 99 {
			break
		}
	}
	assert.Equal(t, items[:100], got)
}

func TestInOrderDropsWorkThatWasCutShort(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	assert.Empty(t, slices.Collect(InOrder(ctx, make([]int, 100), 2, func(context.Context, int) int { cancel(); return 0 })))
}

func TestParseShard(t *testing.T) {
	shard, err := ParseShard("2/3")
	require.NoError(t, err)
	assert.Equal(t, Shard{2, 3}, shard)
	for _, text := range []string{"", "3/3", "-1/3", "0/0", "1", "a/b", "1/2/3"} {
		_, err := ParseShard(text)
		assert.Error(t, err, text)
	}
}

func FuzzParseShard(f *testing.F) {
	f.Add("0/4", "ci/e2e/1")
	f.Add("+1/9223372036854775807", "")
	f.Fuzz(func(t *testing.T, text, key string) {
		shard, err := ParseShard(text)
		if err != nil {
			return
		}
		again, err := ParseShard(shard.String())
		require.NoError(t, err)
		assert.Equal(t, shard, again)
		if next := (Shard{Index: (shard.Index + 1) % shard.Count, Count: shard.Count}); next != shard {
			assert.False(t, shard.has(key) && next.has(key), "shares are disjoint")
		}
	})
}
