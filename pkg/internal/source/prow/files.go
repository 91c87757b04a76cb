package prow

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// maxFileBytes is above Kubernetes' limit of 1.5 MiB for a ProwJob.
const maxFileBytes = 4 << 20

// readFiles reads small files in one round trip. A missing file is in neither map.
func readFiles(ctx context.Context, src artifact.Source, names []string) (files map[string][]byte, failures map[string]error) {
	files, failures = map[string][]byte{}, map[string]error{}
	var mu sync.Mutex
	src.Read(ctx, names, func(name string, content io.Reader, err error) {
		var data []byte
		if err == nil {
			data, err = io.ReadAll(io.LimitReader(content, maxFileBytes+1))
		}
		if len(data) > maxFileBytes {
			err = &artifact.LimitError{Limit: maxFileBytes, What: "bytes in a metadata file"}
		}
		mu.Lock()
		defer mu.Unlock()
		switch {
		case err == nil:
			files[name] = data
		case !errors.Is(err, fs.ErrNotExist):
			failures[name] = err
		}
	})
	return files, failures
}

func sortGaps(gaps []report.Gap) {
	slices.SortFunc(gaps, func(a, b report.Gap) int { return cmp.Compare(a.Path, b.Path) })
}
