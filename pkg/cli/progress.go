package cli

import (
	"fmt"
	"sync"
	"time"
)

// spin shows on a terminal that work is going on, until stop is called. Work
// that takes less than a moment shows nothing.
func (p *process) spin(doing string) (stop func()) {
	if !p.showsProgress() {
		return func() {}
	}
	const clearLine = "\r\x1b[K"
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for start, frame := time.Now(), 0; ; frame++ {
			select {
			case <-time.After(150 * time.Millisecond):
				fmt.Fprintf(p.stderr, "%s%c %s (%ds)", clearLine, frames[frame%len(frames)], doing, int(time.Since(start).Seconds()))
			case <-done:
				if frame > 0 {
					fmt.Fprint(p.stderr, clearLine)
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		drawing.Wait()
	})
}
