package pipeline

import (
	"context"
	"io"

	"github.com/whyred/whyred/pkg/internal/read"
)

// readNewLines reads logs a second time, for the lines that green runs do not print. The first
// read kept only errors and the lines near an exit. A log that cannot be read again, such as standard input, stays as it is.
func (a *analysis) readNewLines(ctx context.Context, paths []string) {
	a.src.Read(ctx, paths, func(path string, content io.Reader, err error) {
		if err != nil {
			return
		}
		a.Log.Info("reading", "path", path, "why", "a line that no green run prints may be the reason")
		again := read.FileWithBaseline(ctx, a.Rules, path, content, a.green)
		if again.Incomplete {
			return
		}
		a.mutex.Lock()
		defer a.mutex.Unlock()
		for _, file := range a.files {
			if file.Path == path && file.Member == "" {
				file.Output = again.Output
			}
		}
	})
}
