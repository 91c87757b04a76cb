package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// A red job is not whyred's failure, so the verdict never shows in the exit status.
const (
	exitOK      = 0
	exitFailure = 1 // could not read the target, write a file or post
	exitUsage   = 2
)

// usageError is a mistake in the command line or in a file that configures whyred.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus reports err, a line for each error that was joined in it.
func (p *process) exitStatus(err error) int {
	if err == nil {
		return exitOK
	}
	for line := range strings.Lines(err.Error() + flagHint(err)) {
		p.notef("%s", strings.TrimSuffix(line, "\n"))
	}
	if _, ok := errors.AsType[usageError](err); ok {
		return exitUsage
	}
	return exitFailure
}

// flagHint suggests the flag that would fix err. The packages that return errors know nothing of flags.
func flagHint(err error) string {
	private, isPrivate := errors.AsType[*artifact.PrivateError](err)
	switch {
	case strings.Contains(err.Error(), " --"):
		return ""
	case isPrivate && artifact.IsS3(private.Bucket):
		return `; pass --s3-credentials with a file that holds keys, or with "` + artifact.DefaultCredentials + `" for your AWS login`
	case isPrivate:
		return `; pass --gcs-credentials with a key file, or with "` + artifact.DefaultCredentials + `" for your gcloud login`
	case errors.Is(err, context.DeadlineExceeded):
		return "; raise --timeout, or try again later"
	}
	return ""
}

// commandLineError rewrites a cobra error as one line that suggests a fix.
func commandLineError(cmd *cobra.Command, err error) error {
	problem, suggestions, _ := strings.Cut(err.Error(), "\n\nDid you mean this?")
	if names := strings.Fields(suggestions); len(names) > 0 {
		return usagef("%s; did you mean %q?", problem, names[0])
	}
	if name, ok := strings.CutPrefix(problem, `unknown command "`); ok && strings.ContainsAny(name, "/.") {
		return usagef(`%s; to diagnose it, put "analyze" before it`, problem)
	}
	return usagef(`%s; see "%s --help"`, problem, cmd.CommandPath())
}
