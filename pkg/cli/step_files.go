package cli

import (
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/whyred/whyred/pkg/internal/output/html"
	"github.com/whyred/whyred/pkg/internal/output/junit"
	"github.com/whyred/whyred/pkg/internal/output/text"
	"github.com/whyred/whyred/pkg/report"
)

// writeFiles gives the plain file names to the first red run. Any other run's
// files carry its job's name, and still match Spyglass's patterns.
func (o *stepOptions) writeFiles(p *process, found []diagnosis) error {
	dir := cmp.Or(p.getenv("ARTIFACT_DIR"), p.getenv("ARTIFACTS"))
	var errs []error
	if dir == "" {
		errs = append(errs, errors.New("wrote no files: neither ARTIFACT_DIR nor ARTIFACTS is set"))
	}
	first := max(0, slices.IndexFunc(found, func(d diagnosis) bool { return d.err == nil && d.report.Category != report.None }))
	for i, d := range found {
		r, suffix := d.report, ""
		if i != first {
			suffix = "-" + r.Job.Name
		}
		if dir != "" {
			errs = append(errs,
				writeFile(filepath.Join(dir, "whyred"+suffix+".json"), func(w io.Writer) error { return writeJSON(w, r) }),
				writeFile(filepath.Join(dir, "junit_whyred"+suffix+".xml"), func(w io.Writer) error { return junit.Step(w, r) }),
				writeFile(filepath.Join(dir, "whyred-summary"+suffix+".html"), func(w io.Writer) error { return html.Report(w, r) }))
		}
	}
	for _, d := range found {
		if d.err == nil && !o.comment.dryRun {
			errs = append(errs, text.Report(p.stdout, d.report, p.textOptions()))
		}
	}
	return errors.Join(errs...)
}
