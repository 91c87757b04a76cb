package triage

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/inspect"
	"github.com/whyred/whyred/pkg/report"
)

func (a *Analyzer) analyzeLocal(ctx context.Context, target string) (*report.Report, error) {
	src, err := a.openLocal(ctx, target)
	if err != nil {
		return nil, localError(target, err)
	}
	defer artifact.Close(src)

	r, err := inspect.Run(ctx, src, a.inspectOptions(a.opts.Brief))
	if err != nil {
		return nil, localError(target, err)
	}
	if damage := artifact.Damage(src); damage != nil {
		// The file that says the job failed may be in the part that is missing.
		if r.Category == report.None && r.Job.Result != report.ResultSuccess {
			return nil, localError(target, damage)
		}
		reason := fmt.Sprintf("%s, so the archive's later files are missing", artifact.Reason(damage))
		r.Gaps = append(r.Gaps, report.Gap{Path: filepath.Base(target), Reason: reason})
	}
	return r, nil
}

func (a *Analyzer) openLocal(ctx context.Context, target string) (artifact.Source, error) {
	switch {
	case target != "-":
		return artifact.OpenLocalContext(ctx, target)
	case a.opts.Stdin == nil:
		return nil, errors.New("this command does not read it")
	}
	return artifact.FromReader("stdin", a.opts.Stdin)
}
