package github

import (
	"bytes"
	"io"
	"net/http"

	lru "github.com/hashicorp/golang-lru/v2"
)

// The cache only has to hold the replies for the few pull requests in progress.
const (
	keptReplies  = 32
	maxKeptBytes = 1 << 20
)

// conditional repeats a GET with the ETag of its last reply. GitHub does not count
// a 304 against the rate limit, and a writer reads each list several times. It
// always asks: an HTTP cache would obey "max-age=60", and miss another writer.
type conditional struct {
	next    http.RoundTripper
	replies *lru.Cache[string, keptReply]
}

type keptReply struct {
	header http.Header
	body   []byte
}

func newConditional(next http.RoundTripper) conditional {
	replies, _ := lru.New[string, keptReply](keptReplies) // fails only for a size below 1
	return conditional{next: next, replies: replies}
}

func (c conditional) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return c.next.RoundTrip(request)
	}
	key := request.URL.String()
	kept, known := c.replies.Get(key)
	if known {
		request = request.Clone(request.Context())
		request.Header.Set("If-None-Match", kept.header.Get("ETag"))
	}
	reply, err := c.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(reply.Body)
	_ = reply.Body.Close()
	if err != nil {
		return nil, err
	}
	switch {
	case known && reply.StatusCode == http.StatusNotModified:
		reply.StatusCode, reply.Header, body = http.StatusOK, kept.header, kept.body
	case reply.StatusCode == http.StatusOK && canRevalidate(reply, body):
		c.replies.Add(key, keptReply{reply.Header, body})
	}
	reply.Body = io.NopCloser(bytes.NewReader(body))
	return reply, nil
}

// canRevalidate is false behind ghproxy, which revalidates by itself. If its cache had dropped
// the page, it would store the 304 that answers our ETag, and serve that to other clients.
func canRevalidate(reply *http.Response, body []byte) bool {
	return reply.Header.Get("ETag") != "" && len(body) <= maxKeptBytes && reply.Header.Get("X-Cache-Mode") == ""
}
