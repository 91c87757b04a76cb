package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v60/github"
)

// maxJWTLifetime is the longest that GitHub accepts.
const maxJWTLifetime = 10 * time.Minute

// app logs in as a GitHub App, which is installed once for each owner of repositories.
type app struct {
	transport *ghinstallation.AppsTransport
	base      *url.URL

	mu   sync.Mutex
	slug string
	// installations is by the owner's name in lower case, and nil until they are listed.
	installations map[string]*ghinstallation.Transport
}

func newApp(base *url.URL, next http.RoundTripper, id int64, key []byte) (*app, error) {
	// ghinstallation adds the JWT itself, so this adds only the headers for ghproxy.
	describeJWT := func(context.Context) (credential, error) {
		return credential{expires: time.Now().Add(maxJWTLifetime), budget: strconv.FormatInt(id, 10)}, nil
	}
	transport, err := ghinstallation.NewAppsTransport(signed{credential: describeJWT, next: next}, id, key)
	if err != nil {
		return nil, errors.New("the GitHub App's private key must be the .pem file that the App's settings page generates")
	}
	transport.BaseURL = base.String()
	return &app{transport: transport, base: base}, nil
}

func (a *app) login(ctx context.Context) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	err := a.load(ctx)
	return a.slug + "[bot]", err
}

// credential has a token that lasts an hour, and is renewed shortly before that.
func (a *app) credential(ctx context.Context, owner string) (credential, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.load(ctx); err != nil {
		return credential{}, err
	}
	installation, ok := a.installations[strings.ToLower(owner)]
	if !ok {
		return credential{}, fmt.Errorf("it is not installed on %s; install it from its settings page", owner)
	}
	token, err := installation.Token(ctx)
	if err != nil {
		return credential{}, err
	}
	expires, _, err := installation.Expiry()
	return credential{token: token, expires: expires, budget: a.slug + " - " + owner}, err
}

// load asks once for the App's name and installations. The caller holds the lock.
func (a *app) load(ctx context.Context) error {
	if a.installations != nil {
		return nil
	}
	about, _, err := newAPI(a.base, a.transport).Apps.Get(ctx, "")
	if err != nil {
		return err
	}
	listed, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.Installation, *gogithub.Response, error) {
		return newAPI(a.base, a.transport).Apps.ListInstallations(ctx, &page)
	})
	if err != nil {
		return err
	}
	a.slug, a.installations = about.GetSlug(), map[string]*ghinstallation.Transport{}
	for _, installation := range listed {
		owner := strings.ToLower(installation.GetAccount().GetLogin())
		a.installations[owner] = ghinstallation.NewFromAppsTransport(a.transport, installation.GetID())
	}
	return nil
}
