// Package s3test is an S3 server in memory, for tests.
package s3test

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Server answers path-style requests, and checks no signature.
type Server struct {
	http.Handler
	t       testing.TB
	backend *s3mem.Backend
}

// New returns a server with one empty bucket.
func New(t testing.TB, bucket string) *Server {
	backend := s3mem.New()
	require.NoError(t, backend.CreateBucket(bucket))
	return &Server{Handler: gofakes3.New(backend).Server(), t: t, backend: backend}
}

// Put stores an object, with any headers that its downloads are to carry.
func (s *Server) Put(bucket, name, content string, headers map[string]string) {
	stored := map[string]string{}
	maps.Copy(stored, headers)
	_, err := s.backend.PutObject(bucket, name, stored, strings.NewReader(content), int64(len(content)), nil)
	assert.NoError(s.t, err)
}
