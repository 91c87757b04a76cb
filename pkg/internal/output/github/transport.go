package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	requestTimeout = 30 * time.Second
	maxRedirects   = 5
)

// refusal is a request that certainly changed nothing and is not worth repeating.
type refusal struct {
	reason    string
	rateLimit bool
}

func (r *refusal) Error() string { return r.reason }

// credential is a token, and what ghproxy wants to know of an App's.
type credential struct {
	token string
	// expires tells ghproxy when to delete the token's part of its cache.
	expires time.Time
	// budget names the rate limit that the token draws on, for ghproxy's throttling and metrics.
	budget string
}

// signed gives each request the token, where there is one, with the headers that Prow's own clients send.
type signed struct {
	credential func(context.Context) (credential, error)
	next       http.RoundTripper
}

func (s signed) RoundTrip(request *http.Request) (*http.Response, error) {
	c, err := s.credential(request.Context())
	if err != nil {
		return nil, err
	}
	request = request.Clone(request.Context())
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	if !c.expires.IsZero() {
		request.Header.Set("X-PROW-TOKEN-EXPIRES-AT", c.expires.UTC().Format(time.RFC3339))
		request.Header.Set("X-PROW-GHCACHE-TOKEN-BUDGET-IDENTIFIER", c.budget)
	}
	return s.next.RoundTrip(request)
}

// transport retries requests. A POST that failed may have been stored all the
// same, so it is repeated only when a rate limit turned it away.
type transport struct{ read, create, change http.RoundTripper }

func newTransport(g *gate, wait time.Duration, log *slog.Logger) *transport {
	connections := retryablehttp.NewClient().HTTPClient
	connections.Timeout, connections.CheckRedirect = requestTimeout, stayAtEndpoint
	retrying := func(write, idempotent bool) http.RoundTripper {
		return gated{&retryablehttp.RoundTripper{Client: &retryablehttp.Client{
			HTTPClient: connections, RetryMax: 4, RetryWaitMin: wait, RetryWaitMax: 8 * wait,
			CheckRetry: retryPolicy(g, idempotent), Backoff: backoff, ErrorHandler: lastReply,
			PrepareRetry: func(request *http.Request) error { return g.wait(request.Context(), write) },
			ResponseLogHook: func(_ retryablehttp.Logger, reply *http.Response) {
				log.Info("asked GitHub", "method", reply.Request.Method, "path", reply.Request.URL.Path, "status", reply.StatusCode)
			},
		}}}
	}
	return &transport{read: retrying(false, true), create: retrying(true, false), change: retrying(true, true)}
}

func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	switch request.Method {
	case http.MethodGet:
		return t.read.RoundTrip(request)
	case http.MethodPost:
		return t.create.RoundTrip(request)
	}
	return t.change.RoundTrip(request)
}

// gated makes a request's first attempt wait at the gate, as its retries do.
type gated struct{ next *retryablehttp.RoundTripper }

func (g gated) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := g.next.Client.PrepareRetry(request); err != nil {
		return nil, err
	}
	return g.next.RoundTrip(request)
}

// stayAtEndpoint keeps the token from any other host, port or scheme. Go's own
// rule would pass it to a subdomain or another port.
func stayAtEndpoint(next *http.Request, via []*http.Request) error {
	switch first := via[0]; {
	case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
		target := next.URL.Scheme + "://" + next.URL.Host
		return &refusal{reason: "the GitHub endpoint redirects to " + target + ", which whyred does not follow; check GITHUB_API_URL"}
	case next.Method != first.Method:
		return &refusal{reason: "the GitHub endpoint's redirect would turn a write into a read; check GITHUB_API_URL"}
	case len(via) > maxRedirects:
		return &refusal{reason: "the GitHub endpoint redirects in a circle; check GITHUB_API_URL"}
	}
	return nil
}

func retryPolicy(g *gate, idempotent bool) retryablehttp.CheckRetry {
	return func(ctx context.Context, reply *http.Response, err error) (bool, error) {
		if errors.As(err, new(*refusal)) {
			return false, err
		}
		if wait, limited := rateLimit(reply); limited {
			g.pause(wait)
			err := checkPause(ctx, wait)
			return err == nil, err
		}
		if !idempotent {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, reply, err)
	}
}

// backoff leaves Retry-After to the gate. Given the reply, the default would obey a 503's without any cap.
func backoff(least, most time.Duration, attempt int, _ *http.Response) time.Duration {
	return retryablehttp.DefaultBackoff(least, most, attempt, nil)
}

// rateLimit tells a rate limit from a lack of permission, which is a 403 too, and
// says how long GitHub asks clients to wait.
func rateLimit(reply *http.Response) (wait time.Duration, limited bool) {
	if reply == nil || reply.StatusCode != http.StatusForbidden && reply.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(reply.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(reply.Header.Get("X-RateLimit-Reset"), 10, 64); err == nil &&
		reply.Header.Get("X-RateLimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)), true
	}
	if reply.StatusCode == http.StatusForbidden {
		if !bytes.Contains(peek(reply), []byte("rate limit")) {
			return 0, false
		}
		// The body may be gone by the time lastReply looks at this reply.
		reply.Header.Set("Retry-After", "60")
	}
	return time.Minute, true
}

// peek returns the start of the body and leaves it to be read again.
func peek(reply *http.Response) []byte {
	head, _ := io.ReadAll(io.LimitReader(reply.Body, 4096)) // a body that fails here fails its next reader too
	reply.Body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(head), reply.Body), reply.Body}
	return head
}

// lastReply hands go-github the final status and body, which retryablehttp would drop.
func lastReply(reply *http.Response, err error, attempts int) (*http.Response, error) {
	if _, limited := rateLimit(reply); limited && err == nil {
		err = &refusal{rateLimit: true, reason: fmt.Sprintf("GitHub's rate limit refused %d attempts; try again later", attempts)}
	}
	if err == nil {
		return reply, nil
	}
	if reply != nil {
		_ = reply.Body.Close()
	}
	return nil, err
}
