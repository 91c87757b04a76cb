package triage

import (
	"context"
	"errors"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/report"
)

func (a *Analyzer) inspect(context.Context, artifact.Source, bool) (*report.Report, error) {
	return nil, errors.New("this build has no diagnosis yet")
}

func isEmpty(error) bool { return false }

// Warnings are about the user's rules, such as one that has expired.
func (a *Analyzer) Warnings() []string { return nil }
