package artifact

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// guardedTransport adds the bounds that the storage client lacks: on requests
// in flight, on silence from the server, and on resuming a download, which the
// client would do for ever.
type guardedTransport struct {
	base  *http.Transport
	slots chan struct{}
	stall time.Duration
}

type requestBudgetKey struct{}

// withRequestBudget allows at most n requests under the returned context.
func withRequestBudget(ctx context.Context, n int) context.Context {
	budget := new(atomic.Int64)
	budget.Store(int64(n))
	return context.WithValue(ctx, requestBudgetKey{}, budget)
}

func (t *guardedTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if budget, ok := request.Context().Value(requestBudgetKey{}).(*atomic.Int64); ok && budget.Add(-1) < 0 {
		return nil, errKeptBreaking
	}
	select {
	case t.slots <- struct{}{}:
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	ctx, cancel := context.WithCancelCause(request.Context())
	body := &watchedBody{ctx: ctx, stall: t.stall, timer: time.AfterFunc(t.stall, func() { cancel(errStalled) })}
	body.release = sync.OnceFunc(func() {
		cancel(nil)
		<-t.slots
	})
	response, err := t.base.RoundTrip(request.WithContext(ctx))
	body.timer.Stop()
	if err != nil {
		defer body.release()
		return nil, body.explain(err)
	}
	body.body, response.Body = response.Body, body
	return response, nil
}

// watchedBody gives up on a read that brings nothing. Time spent between reads
// is the reader's own, and does not count.
type watchedBody struct {
	ctx     context.Context
	body    io.ReadCloser
	stall   time.Duration
	timer   *time.Timer
	release func()
}

func (b *watchedBody) Read(p []byte) (int, error) {
	b.timer.Reset(b.stall)
	n, err := b.body.Read(p)
	b.timer.Stop()
	if err != nil && !errors.Is(err, io.EOF) {
		err = b.explain(err)
	}
	return n, err
}

func (b *watchedBody) Close() error {
	defer b.release()
	return b.body.Close()
}

// explain replaces an error that the end of the context caused with the reason for that end.
func (b *watchedBody) explain(err error) error {
	switch {
	case errors.Is(context.Cause(b.ctx), errStalled):
		return errStalled
	case b.ctx.Err() != nil:
		return b.ctx.Err()
	}
	return err
}
