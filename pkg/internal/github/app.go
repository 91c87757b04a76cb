package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/bradleyfalzon/ghinstallation/v2"
	gogithub "github.com/google/go-github/v60/github"
)

// app logs in as a GitHub App, which is installed once for each owner of repositories.
type app struct {
	transport *ghinstallation.AppsTransport
	base      *url.URL

	mu sync.Mutex
	// installations is by the owner's name in lower case, and nil until they are listed.
	installations map[string]*ghinstallation.Transport
}

func newApp(base *url.URL, next http.RoundTripper, id int64, key []byte) (*app, error) {
	transport, err := ghinstallation.NewAppsTransport(next, id, key)
	if err != nil {
		return nil, errors.New("the GitHub App's private key must be the .pem file that the App's settings page generates")
	}
	transport.BaseURL = base.String()
	return &app{transport: transport, base: base}, nil
}

func (a *app) login(ctx context.Context) (string, error) {
	about, _, err := newAPI(a.base, a.transport).Apps.Get(ctx, "")
	if err != nil {
		return "", err
	}
	return about.GetSlug() + "[bot]", nil
}

// token lasts an hour, and is renewed shortly before that.
func (a *app) token(ctx context.Context, owner string) (string, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.installations == nil {
		listed, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.Installation, *gogithub.Response, error) {
			return newAPI(a.base, a.transport).Apps.ListInstallations(ctx, &page)
		})
		if err != nil {
			return "", err
		}
		a.installations = map[string]*ghinstallation.Transport{}
		for _, installation := range listed {
			a.installations[strings.ToLower(installation.GetAccount().GetLogin())] = ghinstallation.NewFromAppsTransport(a.transport, installation.GetID())
		}
	}
	installation, ok := a.installations[strings.ToLower(owner)]
	if !ok {
		return "", fmt.Errorf("it is not installed on %s; install it from its settings page", owner)
	}
	return installation.Token(ctx)
}
