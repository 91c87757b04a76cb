package cli

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"time"

	"golang.org/x/term"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/output/text"
)

// process holds a command's streams and environment. Results go to stdout,
// everything else to stderr.
type process struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(name string) string
	verbose        bool
	// writeInterval is the least time between two writes to GitHub.
	writeInterval time.Duration
}

// notef writes one line to standard error. Its text may come from artifacts.
func (p *process) notef(format string, args ...any) {
	fmt.Fprintln(p.stderr, "whyred: "+phrases.Clean(fmt.Sprintf(format, args...)))
}

// logger is silent without --verbose.
func (p *process) logger() *slog.Logger {
	if !p.verbose {
		return slog.New(slog.DiscardHandler)
	}
	return slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{
		Level: slog.LevelDebug,
		ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
			if attr.Key == slog.TimeKey && attr.Value.Kind() == slog.KindTime {
				attr.Value = slog.StringValue(attr.Value.Time().Format("15:04:05.000"))
			}
			return attr
		},
	}))
}

// isTerminal reports whether one of the process's streams is a terminal that understands escape sequences.
func (p *process) isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && p.getenv("TERM") != "dumb"
}

// showsProgress is false when a spinner or a bar would clutter a log.
func (p *process) showsProgress() bool { return p.isTerminal(p.stderr) && !p.verbose }

// maxTextWidth is as long as a line of prose can get and still be easy to read.
const maxTextWidth = 120

// textOptions describes standard output. Text for a pipe wraps only if COLUMNS is set.
func (p *process) textOptions() text.Options {
	var opts text.Options
	if file, ok := p.stdout.(*os.File); ok && p.isTerminal(file) {
		width, _, _ := term.GetSize(int(file.Fd())) // 0, for no wrapping, if it is not known
		opts = text.Options{Color: p.getenv("NO_COLOR") == "", Width: min(width, maxTextWidth)}
	}
	if columns, err := strconv.Atoi(p.getenv("COLUMNS")); err == nil && columns > 0 {
		opts.Width = columns
	}
	return opts
}
