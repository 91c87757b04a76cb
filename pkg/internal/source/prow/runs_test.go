package prow

import (
	"fmt"
	"io/fs"
	"math/big"
	"testing"
	"time"

	"github.com/fsouza/fake-gcs-server/fakestorage"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

func bucket(t *testing.T, objects ...fakestorage.Object) *artifact.Client {
	t.Helper()
	server, err := fakestorage.NewServerWithOptions(fakestorage.Options{
		Scheme: "http", Host: "127.0.0.1", PublicHost: "127.0.0.1", InitialObjects: objects,
	})
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	gcs, err := artifact.NewClient(t.Context(), artifact.Options{GCSEndpoint: server.URL()})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, gcs.Close()) })
	return gcs
}

func object(name, content string) fakestorage.Object {
	return fakestorage.Object{ObjectAttrs: fakestorage.ObjectAttrs{BucketName: "ci", Name: name}, Content: []byte(content)}
}

func ids(runs []Location) (ids []string) {
	for _, run := range runs {
		ids = append(ids, run.ID())
	}
	return ids
}

func TestNewestRunsOfAJobWhoseIDsChangedForm(t *testing.T) {
	const latest = "2100000000000000000"
	daysAgo := func(days time.Duration) string { return idBefore(latest, days*24*time.Hour) }
	want := []string{latest, daysAgo(1), daysAgo(5), daysAgo(40), "1000", "999"}
	objects := []fakestorage.Object{object("logs/nightly/latest-build.txt", latest), object("logs/nightly-2/5/started.json", "{}")}
	for _, id := range want {
		objects = append(objects, object("logs/nightly/"+id+"/started.json", "{}"))
	}
	gcs, job := bucket(t, objects...), JobLocation{Bucket: "ci", Path: "logs/nightly"}
	for limit := 1; limit <= len(want)+1; limit++ {
		runs, err := NewestRuns(t.Context(), gcs, job, limit)
		require.NoError(t, err)
		assert.Equal(t, want[:min(limit, len(want))], ids(runs))
	}
	runs, err := RunsSince(t.Context(), gcs, job, daysAgo(1), 7*24*time.Hour)
	require.NoError(t, err)
	assert.Equal(t, want[:3], ids(runs))
	assert.True(t, FartherApart(latest, daysAgo(5), 4*24*time.Hour))
	assert.False(t, FartherApart(latest, "999", time.Hour), "a counter tells no time")
}

func TestAliases(t *testing.T) {
	alias := func(id int) fakestorage.Object {
		return object(fmt.Sprintf("pr-logs/directory/e2e/%d.txt", id), fmt.Sprintf("gs://old-name/pr-logs/pull/42/e2e/%d", id))
	}
	linked := alias(2)
	linked.Metadata = map[string]string{"link": string(linked.Content)}
	gcs := bucket(t, alias(1), linked, object("pr-logs/directory/e2e/3.txt", "oops"))
	job := JobLocation{"ci", "pr-logs/directory/e2e", deck}

	runs, err := NewestRuns(t.Context(), gcs, job, 10)
	require.NoError(t, err)
	require.Equal(t, []Location{job.Run("3"), {"ci", "pr-logs/pull/42/e2e/2", deck}, job.Run("1")}, runs)

	resolved, err := Resolve(t.Context(), gcs, runs[2])
	require.NoError(t, err)
	assert.Equal(t, Location{"ci", "pr-logs/pull/42/e2e/1", deck}, resolved)
	_, err = Resolve(t.Context(), gcs, runs[0])
	require.ErrorContains(t, err, "3.txt does not hold")
	_, err = Resolve(t.Context(), gcs, job.Run("4"))
	require.ErrorIs(t, err, fs.ErrNotExist)
}

func FuzzFollowAlias(f *testing.F) {
	f.Add("gs://old-name/" + run + "\n")
	f.Add("gs://ci/pr-logs/directory/e2e/7001.txt")
	f.Fuzz(func(t *testing.T, content string) {
		alias := Location{Bucket: "ci", Path: "pr-logs/directory/e2e/7001", Deck: deck}
		target, ok := followAlias(alias, content)
		assert.Equal(t, []string{"ci", deck}, []string{target.Bucket, target.Deck}, "an alias leads to no other bucket or host")
		assert.Equal(t, ok, !parseLayout(target.Path).alias)
	})
}

func FuzzBuildIDs(f *testing.F) {
	f.Add("2016225674010329088", "007", int64(time.Hour))
	f.Fuzz(func(t *testing.T, a, b string, span int64) {
		if !isNumber(a) || !isNumber(b) {
			return
		}
		x, _ := new(big.Int).SetString(a, 10)
		y, _ := new(big.Int).SetString(b, 10)
		assert.Equal(t, x.Cmp(y), CompareIDs(a, b))
		assert.LessOrEqual(t, CompareIDs(idBefore(a, time.Duration(span)), a), 0)
	})
}
