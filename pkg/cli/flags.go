package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/triage"
)

// analysisFlags are shared by the commands that analyse runs.
type analysisFlags struct {
	rules       []string
	history     int
	credentials artifact.Options
	timeout     time.Duration
	// brief is set by a command that has no use for the findings of a green run.
	brief bool
}

func (f *analysisFlags) register(cmd *cobra.Command) {
	f.history, f.timeout = 20, 5*time.Minute
	flags := cmd.Flags()
	registerRulePaths(cmd, &f.rules)
	flags.Var(count{&f.history, 0}, "history", "compare a red run with `N` other runs of its job; 0 is off")
	flags.StringVar(&f.credentials.GCSCredentials, "gcs-credentials", "",
		"read GCS with this Google key `FILE`, or \"default\" for your gcloud login")
	flags.StringVar(&f.credentials.S3Credentials, "s3-credentials", "",
		"read S3 with this `FILE` in Prow's format, or \"default\" for your AWS login")
	flags.Var((*timeLimit)(&f.timeout), "timeout", "stop reading after this `DURATION`, and report what was read")
}

// options are the library's counterpart of the flags, for a command to adjust.
func (f *analysisFlags) options(p *process) triage.Options {
	return triage.Options{
		Rules: f.rules, History: f.history, Brief: f.brief, Stdin: p.stdin, Log: p.logger(),
		Credentials: f.credentials.GCSCredentials, S3Credentials: f.credentials.S3Credentials,
	}
}

// hasCredentials is true when a flag names credentials for either store.
func (f *analysisFlags) hasCredentials() bool { return f.credentials != artifact.Options{} }

// bucket returns a client for a command that looks for runs itself.
func (f *analysisFlags) bucket(ctx context.Context) (*artifact.Client, error) {
	client, err := artifact.NewClient(ctx, f.credentials)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}

// newAnalyzer reports mistakes in rule files and credentials before any work starts.
func (p *process) newAnalyzer(ctx context.Context, opts triage.Options) (*triage.Analyzer, error) {
	analyzer, err := triage.New(ctx, opts)
	if err != nil {
		return nil, usageError{err}
	}
	p.warn(analyzer.Warnings())
	return analyzer, nil
}

// count is a flag value: a whole number with a minimum.
type count struct {
	value *int
	least int
}

func (c count) String() string { return strconv.Itoa(*c.value) }
func (c count) Type() string   { return "int" }

func (c count) Set(value string) error {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || int(n) < c.least {
		return fmt.Errorf("want a whole number, %d or more", c.least)
	}
	*c.value = int(n)
	return nil
}

// timeLimit is a flag value: a duration above zero.
type timeLimit time.Duration

func (l *timeLimit) String() string { return time.Duration(*l).String() }
func (l *timeLimit) Type() string   { return "duration" }

func (l *timeLimit) Set(value string) error {
	d, err := time.ParseDuration(value)
	if err != nil || d <= 0 {
		return errors.New("want a duration above zero, such as 90s or 5m")
	}
	*l = timeLimit(d)
	return nil
}

// choice is a flag value: one of a fixed set of words.
type choice struct {
	value   *string
	allowed []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("want one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = value
	return nil
}

// The values of --output.
const (
	formatText     = "text"
	formatJSON     = "json"
	formatMarkdown = "markdown"
)

// registerFormat adds --output, with the first of formats as its default.
func registerFormat(cmd *cobra.Command, format *string, formats ...string) {
	*format = formats[0]
	cmd.Flags().VarP(choice{format, formats}, "output", "o", "what to print")
	// This fails only for a flag that is missing or already has its completion.
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp))
}

// oneArgument requires exactly one argument. Its errors describe that argument as what.
func oneArgument(what string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return fmt.Errorf("got %d arguments, but want only %s", len(args), what)
		case len(args) == 0 || args[0] == "":
			return fmt.Errorf("missing %s", what)
		}
		return nil
	}
}
