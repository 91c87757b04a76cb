package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/publish"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// greenPostTimeout limits how long updating the comment may delay a green job.
const greenPostTimeout = 6 * time.Second

type stepOptions struct {
	analysis analysisFlags
	comment  commentFlags
	jobs     []string
	wait     time.Duration
}

func newStepCommand(p *process) *cobra.Command {
	opts := stepOptions{wait: 4 * time.Hour}
	cmd := &cobra.Command{
		Use:   "step",
		Short: "Diagnose the Prow job that this command runs in",
		Long: `Diagnose the run that JOB_SPEC describes, as one of its ci-operator post steps.
With --job, wait for another job's run on the same commit and diagnose that.

It writes junit_whyred.xml, whyred.json and whyred-summary.html to $ARTIFACT_DIR
or else $ARTIFACTS. Then, if it has a token, it updates the comment on the pull
request under test, or on the one that a postsubmit's commit merged. A pull
request's author can read the secrets of its jobs, so there it refuses an App's key.

A reporter must never turn a job red, so without --strict it exits 0 whatever
goes wrong.`,
		Example: `  # As the last post step of a ci-operator test
  whyred step

  # As a postsubmit of its own
  whyred step --job branch-ci-ORG-REPO-main-e2e --wait 4h`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return opts.run(cmd.Context(), p) },
	}
	opts.analysis.register(cmd)
	opts.comment.registerWithoutComment(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&opts.jobs, "job", nil, "diagnose the run of the job `NAME` on the same commit (repeatable)")
	flags.Var((*timeLimit)(&opts.wait), "wait", "wait this `DURATION` for those jobs to end, before --timeout begins")
	flags.Bool("strict", false, "exit 1 when reading, writing or posting fails, and 2 on wrong usage")
	return cmd
}

// mustNotFail is true for a step without --strict. It reads the arguments itself,
// because cobra stops at a mistyped flag and that must not turn a job red either.
func mustNotFail(cmd *cobra.Command, args []string) bool {
	return cmd.Name() == "step" && !slices.Contains(args, "--strict") && !slices.Contains(args, "--strict=true")
}

func (o *stepOptions) run(ctx context.Context, p *process) error {
	// Prow aborts with SIGINT and SIGTERM at once, and the second must not end the
	// process before the files are written.
	further := make(chan os.Signal, 1)
	signal.Notify(further, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(further)

	spec, err := prow.ParseJobSpec(p.getenv("JOB_SPEC"))
	if err != nil {
		return usageError{err}
	}
	if err := o.checkJobs(spec); err != nil {
		return err
	}
	// If the token cannot be read, skip the comment but still write the files.
	client, tokenErr := o.githubClient(p, spec)
	s, err := o.comment.open(ctx, p, &o.analysis, client)
	if err != nil {
		return errors.Join(err, o.writeFiles(p, []diagnosis{unread(spec.Job, spec.Location.String(), err)}))
	}
	defer s.Close()

	var found []diagnosis
	var deadline time.Time
	if len(o.jobs) > 0 {
		s.publisher.OwnJob = spec.Job.Name
		found, deadline = o.diagnoseJobs(ctx, p, s, spec)
	} else {
		deadline = time.Now().Add(o.analysis.timeout)
		found = []diagnosis{diagnoseOwnRun(ctx, p, s, spec, deadline)}
	}

	errs := []error{o.writeFiles(p, found), tokenErr}
	var reports []*report.Report
	for _, d := range found {
		errs = append(errs, d.err)
		if d.err == nil {
			reports = append(reports, d.report)
		}
	}
	switch {
	case ctx.Err() != nil:
		errs = append(errs, errInterrupted)
	case tokenErr == nil && len(reports) > 0:
		return errors.Join(append(errs, o.post(ctx, p, s, reports, deadline))...)
	}
	return errors.Join(append(errs, errors.New("posted nothing"))...)
}

// githubClient refuses an App's key in a run that tests a PR's code, without reading the key.
func (o *stepOptions) githubClient(p *process, spec prow.JobSpec) (*github.Client, error) {
	// Batches and payload jobs run unmerged code too.
	if o.comment.github.appKeyPath != "" && len(spec.Pulls) > 0 {
		return nil, usagef("will not use an App's key in a run that tests a pull request, since its author can read the key; " +
			`remove it from this job, replace it on GitHub, and comment from a periodic "whyred pr ORG"`)
	}
	return o.comment.github.client(p)
}

func (o *stepOptions) checkJobs(spec prow.JobSpec) error {
	for i, name := range o.jobs {
		switch {
		case spec.Job.Type != "postsubmit" && spec.Job.Type != "presubmit":
			return usagef("--job needs a commit to look for, which a %s run does not have; use \"whyred sweep\"", spec.Job.Type)
		case strings.Trim(name, ".") == "" || strings.ContainsAny(name, "/ "):
			return usagef("--job %q is not the name of a Prow job", name)
		case name == spec.Job.Name:
			return usagef("--job %s is this job, which would wait for itself", name)
		case slices.Contains(o.jobs[:i], name):
			return usagef("--job %s is given twice", name)
		}
	}
	return nil
}

func (o *stepOptions) post(ctx context.Context, p *process, s *session, reports []*report.Report, deadline time.Time) error {
	if len(o.jobs) == 0 && reports[0].Category == report.None {
		// Use a timer, not a deadline. analyzeInTime would cut the analyses short
		// to meet a deadline, and a partial comment would replace a complete one.
		limited, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		defer time.AfterFunc(min(greenPostTimeout, time.Until(deadline)), func() {
			cancel(errors.New("a green job waits no longer; the next writer will update the comment"))
		}).Stop()
		ctx = limited
	} else {
		limited, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		ctx = limited
	}
	err := o.comment.announce(ctx, p, s, reports...)
	if errors.Is(err, publish.ErrNoToken) {
		// The error advises giving one, which is not safe in a presubmit.
		p.notef("posted nothing: there is no GitHub token, so the comment is left to the periodic")
		return nil
	}
	return err
}
