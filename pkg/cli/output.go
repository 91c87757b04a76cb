package cli

import (
	"encoding/json"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/html"
	"github.com/whyred/whyred/pkg/internal/output/junit"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/report"
)

// reportFlags choose the outputs of one run's report.
type reportFlags struct {
	format      string
	junit, html string
	explain     bool
	// quiet prints nothing, since the caller prints the comment.
	quiet    bool
	markdown markdown.Options
}

func (f *reportFlags) register(cmd *cobra.Command) {
	registerFormat(cmd, &f.format, formatText, formatJSON, formatMarkdown)
	flags := cmd.Flags()
	flags.StringVar(&f.junit, "junit", "", "also write JUnit XML to `FILE`")
	flags.StringVar(&f.html, "html", "", "also write a page with the timeline and the evidence to `FILE`")
	flags.BoolVar(&f.explain, "explain", false, "show every finding, and why it was chosen or set aside")
}

// write writes every output that it can, the files first: standard output may be a closed pipe.
func (f *reportFlags) write(p *process, r *report.Report) error {
	return errors.Join(
		writeFile(f.junit, func(w io.Writer) error { return junit.Report(w, r) }),
		writeFile(f.html, func(w io.Writer) error { return html.Report(w, r) }),
		f.print(p, r),
	)
}

func (f *reportFlags) print(p *process, r *report.Report) error {
	if f.quiet {
		return nil
	}
	switch f.format {
	case formatJSON:
		return writeJSON(p.stdout, r)
	case formatMarkdown:
		// Markdown is for pasting, so it withholds what the comment would.
		return markdown.Report(p.stdout, r, f.markdown)
	}
	opts := p.textOptions()
	opts.Explain = f.explain
	return text.Report(p.stdout, r, opts)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
