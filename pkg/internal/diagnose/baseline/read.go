package baseline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"sync"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// Read returns the lines of the logs at these paths in some green runs. It skips a log that is
// missing or unreadable, and returns an error only if that leaves no lines at all.
func Read(ctx context.Context, runs []artifact.Source, paths ...string) (Lines, error) {
	all := Lines{}
	var failure error
	var mutex sync.Mutex
	visit := func(_ string, log io.Reader, err error) {
		lines := Lines{}
		if err == nil {
			err = lines.Add(log)
		}
		mutex.Lock()
		defer mutex.Unlock()
		if err == nil { // the part that is missing would look new in a red run
			maps.Copy(all, lines)
		} else if !errors.Is(err, fs.ErrNotExist) {
			failure = cmp.Or(failure, err)
		}
	}
	var group sync.WaitGroup
	for _, run := range runs {
		group.Go(func() { run.Read(ctx, paths, visit) })
	}
	group.Wait()
	if len(all) > 0 {
		return all, nil
	}
	return all, failure
}
