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

// guardedTransport limits what the client libraries do not: requests in flight,
// silence from the server, and the requests for one download.
type guardedTransport struct {
	base  *http.Transport
	slots chan struct{}
	stall time.Duration
}

func newGuardedTransport(opts Options) *guardedTransport {
	// HTTP/2 would buffer up to 4 MiB for each file whose reader is behind.
	http1 := new(http.Protocols)
	http1.SetHTTP1(true)
	return &guardedTransport{
		base: &http.Transport{
			Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: opts.Concurrency, IdleConnTimeout: 90 * time.Second, Protocols: http1,
		},
		slots: make(chan struct{}, opts.Concurrency),
		stall: opts.StallTimeout,
	}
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

// watchedBody fails a read that stalls. Time that the caller spends between reads does not count.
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

// explain replaces an error caused by the context's cancellation with the reason for the cancellation.
func (b *watchedBody) explain(err error) error {
	switch {
	case errors.Is(context.Cause(b.ctx), errStalled):
		return errStalled
	case b.ctx.Err() != nil:
		return b.ctx.Err()
	}
	return err
}
