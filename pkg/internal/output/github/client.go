// Package github is the part of GitHub's API that whyred uses: pull requests,
// commit statuses, check runs and comments, with retries that are safe for each.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	gogithub "github.com/google/go-github/v60/github"
)

// DefaultEndpoint is the API of github.com.
const DefaultEndpoint = "https://api.github.com"

// Options configure a Client.
type Options struct {
	// Endpoint is the API's base, used as given: an Enterprise server's ends in /api/v3.
	Endpoint string
	// Token may be empty for reading a public repository.
	Token string
	// Login is the account that Token comments as. An App's token cannot ask for it.
	Login string
	// AppID and AppKey, a private key in PEM, log in as a GitHub App in place of Token.
	AppID  int64
	AppKey []byte
	// RetryWait is the first pause after a failed request; it is a second by default.
	RetryWait time.Duration
	// WriteInterval is the least time between two writes. Against GitHub it is [WriteInterval].
	WriteInterval time.Duration
	// Log gets a line for each reply. It may be nil.
	Log *slog.Logger
}

// Client talks to one GitHub endpoint. It is safe for concurrent use.
type Client struct {
	base      *url.URL
	token     string
	app       *app
	next      http.RoundTripper
	retryWait time.Duration

	mu    sync.Mutex
	login string
}

// New checks the options and makes no request.
func New(opts Options) (*Client, error) {
	base, err := url.Parse(strings.TrimRight(cmp.Or(opts.Endpoint, DefaultEndpoint), "/") + "/")
	if err != nil || base.Scheme != "https" && base.Scheme != "http" || base.Host == "" || base.User != nil {
		return nil, errors.New("the GitHub endpoint must be an http or https URL without a password, such as " + DefaultEndpoint)
	}
	token := strings.TrimSpace(opts.Token)
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("the GitHub token must be one word on one line")
	}
	c := &Client{base: base, token: token, login: opts.Login, retryWait: cmp.Or(opts.RetryWait, time.Second)}
	retrying := newTransport(&gate{writeInterval: opts.WriteInterval}, c.retryWait, cmp.Or(opts.Log, slog.New(slog.DiscardHandler)))
	c.next = newConditional(retrying)
	if opts.AppID != 0 {
		// Asking for a token twice does no harm, although it is a POST.
		c.app, err = newApp(base, retrying.read, opts.AppID, opts.AppKey)
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// api returns a client for one owner's repositories, since an App has a separate token for each owner.
func (c *Client) api(owner string) *gogithub.Client {
	sign := func(context.Context) (credential, error) { return credential{token: c.token}, nil }
	if c.app != nil {
		sign = func(ctx context.Context) (credential, error) {
			installation, err := c.app.credential(ctx, owner)
			return installation, c.refuse("log in as the GitHub App", err)
		}
	}
	return newAPI(c.base, signed{credential: sign, next: c.next})
}

// newAPI makes a client for one request. One that has seen the last request of the hour
// would fail later calls by itself, and never let the transport wait for the limit to reset.
func newAPI(base *url.URL, transport http.RoundTripper) *gogithub.Client {
	api := gogithub.NewClient(&http.Client{Transport: transport})
	api.BaseURL, api.UserAgent = base, "whyred"
	return api
}

// HasToken is false for a client that can only read.
func (c *Client) HasToken() bool { return c.token != "" || c.app != nil }

// RetryWait is the first pause after a failed request.
func (c *Client) RetryWait() time.Duration { return c.retryWait }

// Error is a request that failed. Its text never holds the token.
type Error struct {
	// Status is 0 when no reply came.
	Status int
	text   string
	cause  error
}

func (e *Error) Error() string { return e.text }

func (e *Error) Unwrap() error { return e.cause }

// IsNotFound is true when the thing asked for is gone, or hidden from the token.
func IsNotFound(err error) bool { return status(err) == http.StatusNotFound }

// IsRateLimit is true for a rate limit that lasts too long to wait out.
func IsRateLimit(err error) bool {
	refused, ok := errors.AsType[*refusal](err)
	return ok && refused.rateLimit
}

// IsOutage is true when GitHub gave no answer or a 5xx, so that the same request may work later.
func IsOutage(err error) bool {
	failed, ok := errors.AsType[*Error](err)
	return ok && (failed.Status == 0 || failed.Status >= 500)
}

// MayHaveLanded is true for a write that GitHub may have stored although it failed.
func MayHaveLanded(err error) bool { return IsOutage(err) && !errors.As(err, new(*refusal)) }

func status(err error) int {
	if failed, ok := errors.AsType[*Error](err); ok {
		return failed.Status
	}
	return 0
}

// explain turns an error of go-github's into one line with the cause and the fix.
func (c *Client) explain(doing string, err error) error {
	if err == nil {
		return nil
	}
	failed := &Error{cause: err}
	reason := err.Error()
	if reply, ok := errors.AsType[*gogithub.ErrorResponse](err); ok {
		failed.Status = reply.Response.StatusCode
		reason = fmt.Sprintf("GitHub answered %d %s%s", failed.Status, cmp.Or(reply.Message, http.StatusText(failed.Status)),
			c.hint(failed.Status))
	} else if refused, ok := errors.AsType[*refusal](err); ok {
		reason = refused.Error()
	} else if transport, ok := errors.AsType[*url.Error](err); ok {
		reason = c.base.Host + ": " + transport.Err.Error()
	}
	if c.token != "" {
		reason = strings.ReplaceAll(reason, c.token, "[token]")
	}
	failed.text = "cannot " + doing + ": " + strings.Join(strings.Fields(reason), " ")
	return failed
}

// refuse is explain for an error that keeps a request from being sent at all.
func (c *Client) refuse(doing string, err error) error {
	if err == nil {
		return nil
	}
	return &refusal{reason: c.explain(doing, err).Error(), rateLimit: IsRateLimit(err)}
}

func (c *Client) hint(status int) string {
	switch {
	case c.app != nil && status == http.StatusUnauthorized:
		return "; check --github-app-id, the App's private key and this machine's clock"
	case !c.HasToken() && (status == http.StatusUnauthorized || status == http.StatusNotFound):
		return "; check the name. A private repository needs GITHUB_TOKEN or --github-token-path"
	case status == http.StatusUnauthorized:
		return "; the token is wrong or has expired"
	case status == http.StatusForbidden:
		return "; the token needs write access to pull requests, and the conversation must not be locked"
	case status == http.StatusNotFound:
		return "; check the name, and that the token may read the repository"
	}
	return ""
}

const pageSize = 100

// maxPages ends a listing that a faulty proxy would never end.
const maxPages = 100

// errLastPage, returned with a page's items, ends a listing early.
var errLastPage = errors.New("no further page is wanted")

type pageFunc[T any] = func(gogithub.ListOptions) ([]T, *gogithub.Response, error)

// allPages also asks for the page after a full one that links to none. A full page keeps its
// ETag when the list grows, so a cache gives it back with the old Link header.
func allPages[T any](fetch pageFunc[T]) ([]T, error) {
	var all []T
	page := gogithub.ListOptions{PerPage: pageSize}
	for range maxPages {
		items, reply, err := fetch(page)
		all = append(all, items...)
		switch {
		case errors.Is(err, errLastPage):
			return all, nil
		case err != nil:
			return nil, err
		case reply.NextPage == 0 && len(items) != pageSize:
			return all, nil
		}
		page.Page = max(page.Page, 1) + 1
	}
	return nil, fmt.Errorf("the list has more than %d pages", maxPages)
}
