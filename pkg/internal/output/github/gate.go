package github

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// WriteInterval is the time that GitHub asks clients to leave between two writes.
const WriteInterval = time.Second

// maxRateLimitWait outlasts a secondary limit. The hourly one is not worth holding a pod for.
const maxRateLimitWait = 2 * time.Minute

// gate holds back all of a client's requests during a rate limit, and spaces its writes.
// GitHub may ban a client that keeps asking while it is limited.
type gate struct {
	writeInterval time.Duration

	mu                     sync.Mutex
	pausedUntil, nextWrite time.Time
}

// pause lets no request through for that long.
func (g *gate) pause(d time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if until := time.Now().Add(d); until.After(g.pausedUntil) {
		g.pausedUntil = until
	}
}

// wait returns when a request may be sent. It fails at once if the pause is too long to sit out.
func (g *gate) wait(ctx context.Context, write bool) error {
	for {
		paused, spacing := g.enter(write)
		if paused <= 0 && spacing <= 0 {
			return nil
		}
		if err := checkPause(ctx, paused); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(max(paused, spacing)):
		}
	}
}

// enter returns the time left of the pause and of the write interval. If both are over, a write starts a new interval.
func (g *gate) enter(write bool) (paused, spacing time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	now := time.Now()
	paused = g.pausedUntil.Sub(now)
	if !write {
		return paused, 0
	}
	spacing = g.nextWrite.Sub(now)
	if paused <= 0 && spacing <= 0 {
		g.nextWrite = now.Add(g.writeInterval)
	}
	return paused, spacing
}

func checkPause(ctx context.Context, pause time.Duration) error {
	deadline, bounded := ctx.Deadline()
	if pause > maxRateLimitWait || bounded && pause > max(time.Until(deadline), 0) {
		reason := fmt.Sprintf("GitHub's rate limit lasts another %s; try again then", pause.Round(time.Second))
		return &refusal{rateLimit: true, reason: reason}
	}
	return nil
}
