package cli

import (
	"fmt"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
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

// progressBar shows on a terminal how much is done, and keeps notes above itself.
type progressBar struct {
	process
	progress *mpb.Progress
	bar      *mpb.Bar
}

// newBar draws nothing if results are printed meanwhile on the same screen.
func (p *process) newBar(doing string, total int, printing bool) *progressBar {
	b := &progressBar{process: *p}
	if !p.showsProgress() || total == 0 || printing && p.isTerminal(p.stdout) {
		return b
	}
	b.progress = mpb.New(mpb.WithOutput(p.stderr), mpb.WithWidth(40))
	// With a total, mpb would finish by itself at the last step and drop later notes.
	b.bar = b.progress.AddBar(0,
		mpb.PrependDecorators(decor.Name(doing)),
		mpb.AppendDecorators(decor.CountersNoUnit("%d/%d, "), decor.Elapsed(decor.ET_STYLE_GO)))
	b.bar.SetTotal(int64(total), false)
	b.stderr = b.progress
	return b
}

func (b *progressBar) step() {
	if b.bar != nil {
		b.bar.Increment()
	}
}

func (b *progressBar) close() {
	if b.bar != nil {
		b.bar.Abort(true)
		b.progress.Wait()
	}
}
