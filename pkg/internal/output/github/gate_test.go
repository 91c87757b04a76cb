package github

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
)

// passTimes sends requests to the gate all at once, and returns when each got through.
func passTimes(t *testing.T, g *gate, writes ...bool) []time.Duration {
	start, times := time.Now(), make([]time.Duration, len(writes))
	var requests sync.WaitGroup
	for i, write := range writes {
		requests.Go(func() {
			assert.NoError(t, g.wait(t.Context(), write))
			times[i] = time.Since(start)
		})
	}
	requests.Wait()
	slices.Sort(times)
	return times
}

func TestWritesAreASecondApartAndReadsAreNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gate{writeInterval: WriteInterval}
		assert.Equal(t, []time.Duration{0, 0, 0, time.Second, 2 * time.Second}, passTimes(t, g, true, true, true, false, false))
	})
}

func TestAPauseHoldsEveryRequestAlsoOneThatIsWaitingAlready(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := &gate{writeInterval: WriteInterval}
		g.pause(2 * time.Second)
		time.AfterFunc(time.Second, func() { g.pause(4 * time.Second) })
		assert.Equal(t, []time.Duration{5 * time.Second, 5 * time.Second, 6 * time.Second}, passTimes(t, g, true, true, false))
	})
}

func TestAfterOneRefusalNothingMoreIsSent(t *testing.T) {
	server, client := connect(t)
	server.InterceptOnce(http.MethodPost, failWith(403, "slow down", "Retry-After", "100"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	_, err := client.CreateComment(ctx, gears, "hello")
	assert.True(t, IsRateLimit(err))
	_, err = client.Pull(ctx, gears)
	assert.True(t, IsRateLimit(err))
	assert.True(t, IsRateLimit(client.EditComment(ctx, gears, 1, "hello")))
	assert.Len(t, server.Requests(), 1)
}

func TestEveryKindOfWriteWaitsItsTurn(t *testing.T) {
	server, _ := connect(t)
	client, err := New(Options{Endpoint: server.URL, AppID: githubtest.AppID, AppKey: server.InstallApp(t, time.Hour).Key,
		WriteInterval: time.Hour})
	require.NoError(t, err)
	comment, err := client.CreateComment(t.Context(), gears, "hello")
	require.NoError(t, err, "asking for a token is no write")
	_, err = client.Comments(t.Context(), gears)
	require.NoError(t, err)

	for _, write := range []func(context.Context) error{
		func(ctx context.Context) error { return client.EditComment(ctx, gears, comment.ID, "again") },
		func(ctx context.Context) error { return client.DeleteComment(ctx, gears, comment.ID) },
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		require.ErrorIs(t, write(ctx), context.DeadlineExceeded)
		cancel()
	}
	assert.Equal(t, []string{"POST", "POST"}, server.Writes())
}
