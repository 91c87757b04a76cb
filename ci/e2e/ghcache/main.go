// Command ghcache serves Prow's cache of GitHub on loopback, wired as ghproxy wires it. The
// ghproxy program would listen on every interface, and call github.com by default.
//
// Usage: ghcache UPSTREAM_URL CACHE_DIR
//
// It prints its own URL, and serves until its standard input is closed.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"time"

	"sigs.k8s.io/prow/pkg/apptokenequalizer"
	"sigs.k8s.io/prow/pkg/ghcache"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: ghcache UPSTREAM_URL CACHE_DIR")
	}
	upstream, err := url.Parse(os.Args[1])
	if err != nil || !net.ParseIP(upstream.Hostname()).IsLoopback() {
		log.Fatal("the upstream must be a URL with a loopback address")
	}
	const (
		memoryGB    = 1
		concurrency = 25
		// With a partition for each token, the cache grows for ever unless clients say when their tokens expire.
		unpartitioned = false
	)
	github := apptokenequalizer.New(&http.Transport{MaxIdleConnsPerHost: concurrency})
	server := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(upstream) },
		Transport: ghcache.NewDiskCache(github, os.Args[2], memoryGB, concurrency, unpartitioned, time.Hour,
			ghcache.RequestThrottlingTimes{}),
	})
	defer server.Close()
	fmt.Fprintln(os.Stdout, server.URL)
	_, _ = io.Copy(io.Discard, os.Stdin)
}
