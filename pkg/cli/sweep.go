package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/runs/sweep"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
)

type sweepOptions struct {
	analysis        analysisFlags
	comment         commentFlags
	format, html    string
	cause           string
	limit, parallel int
	since, until    moment
	shard           shardValue
	merge           bool
}

func newSweepCommand(p *process) *cobra.Command {
	opts := sweepOptions{limit: 100, parallel: 8, analysis: analysisFlags{brief: true}}
	cmd := &cobra.Command{
		Use:   "sweep JOB...",
		Short: "Rank the causes of many runs",
		Long: `Diagnose the newest runs of one or more jobs, and say what is failing now, in
which jobs, since which change, and what has stopped.

JOB is gs://BUCKET/logs/NAME, gs://BUCKET/pr-logs/directory/NAME for a presubmit,
or the link to Prow's job history. In NAME, * stands for any text. With --merge
the arguments are files that --output ndjson wrote, or - for standard input.

--timeout applies to each run and each comment. Runs are compared with their
history only for --comment.`,
		Example: `  # What has cost a release's jobs the most this week?
  whyred sweep 'gs://BUCKET/logs/periodic-*-4.22-*' --since 7d --html sweep.html

  # One of those causes as a bug report
  whyred sweep 'gs://BUCKET/logs/periodic-*-4.22-*' --since 7d --cause SIGNATURE

  # Update the comment on every open PR that these jobs ran on
  whyred sweep gs://BUCKET/pr-logs/directory/{JOB1,JOB2} --since 12h --comment

  # On two machines
  whyred sweep gs://BUCKET/logs/JOB --shard 0/2 --output ndjson > 0.ndjson
  whyred sweep gs://BUCKET/logs/JOB --shard 1/2 --output ndjson > 1.ndjson
  whyred sweep --merge 0.ndjson 1.ndjson`,
		Args: opts.checkCommandLine,
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.merge {
				return opts.mergeFiles(cmd.Context(), p, args)
			}
			return opts.sweepJobs(cmd.Context(), p, args)
		},
	}
	opts.analysis.register(cmd)
	opts.comment.register(cmd)
	registerFormat(cmd, &opts.format, formatText, formatJSON, formatMarkdown, formatNDJSON)
	flags := cmd.Flags()
	flags.StringVar(&opts.html, "html", "", "also write a page with a grid of jobs and runs to `FILE`")
	flags.StringVar(&opts.cause, "cause", "", "print only the cause with this `SIGNATURE`, as a bug report")
	flags.Var(count{&opts.limit, 1}, "limit", "take the newest `N` runs of each job")
	flags.Var(&opts.since, "since", "leave out runs that started before `WHEN`: 12h, 7d, 2026-03-01 or an RFC 3339 time")
	flags.Var(&opts.until, "until", "take only runs that started before `WHEN`, given as for --since")
	flags.Var(&opts.shard, "shard", "take only shard `I/N` of the runs, counting from 0")
	flags.Var(count{&opts.parallel, 1}, "parallel", "analyse `N` runs at once")
	flags.BoolVar(&opts.merge, "merge", false, "rank the reports in files, and read no bucket")
	return cmd
}

func (o *sweepOptions) checkCommandLine(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0 && o.merge:
		return errors.New("missing the files to merge")
	case len(args) == 0:
		return errors.New("missing the jobs, such as gs://BUCKET/logs/JOB")
	case !time.Time(o.until).IsZero() && !time.Time(o.since).Before(time.Time(o.until)):
		return errors.New("--until must be later than --since, as in --since 14d --until 7d")
	case o.cause != "" && (o.format == formatNDJSON || o.comment.wanted()):
		return errors.New("--cause prints one bug report, so it cannot be used with --output ndjson, --comment or --dry-run")
	case o.merge:
		for _, name := range []string{"comment", "dry-run", "shard", "limit", "rules"} {
			if cmd.Flags().Changed(name) {
				return fmt.Errorf("--merge only ranks reports that are already made, so it takes no --%s", name)
			}
		}
	}
	return o.comment.checkOutput(o.format)
}

func (o *sweepOptions) window() sweep.Window {
	return sweep.Window{Since: time.Time(o.since), Until: time.Time(o.until)}
}

func parseJobs(links []string) ([]prow.JobLocation, error) {
	jobs := make([]prow.JobLocation, len(links))
	for i, link := range links {
		job, err := prow.ParseJob(link)
		if err != nil {
			if _, statErr := os.Stat(link); statErr == nil {
				return nil, usagef("%s is not in a bucket; to rank a file of reports pass --merge, "+
					"and to diagnose a download use `whyred analyze`", link)
			}
			return nil, usageError{err}
		}
		if strings.Contains(path.Dir(job.Path), "*") {
			return nil, usagef("in %s, * is allowed only in the job's name", job)
		}
		jobs[i] = job
	}
	return jobs, nil
}

var errSweepInterrupted = errors.New("interrupted; the output covers only the runs that were done by then")

func (o *sweepOptions) sweepJobs(ctx context.Context, p *process, links []string) error {
	jobs, err := parseJobs(links)
	if err != nil {
		return err
	}
	o.comment.github.shards = o.shard.Count
	client, err := o.comment.github.client(p)
	if err != nil && (o.comment.wanted() || o.comment.github.given()) {
		return err
	}
	// Without a comment, GitHub is asked only for the repositories' files and nothing about each run.
	commenter := client
	if !o.comment.wanted() {
		commenter = nil
		o.analysis.history = 0
	}
	s, err := o.comment.open(ctx, p, &o.analysis, commenter)
	if err != nil {
		return err
	}
	defer s.Close()
	analyzer := o.comment.github.withRepositoryFiles(p, s.analyzer.WithoutHistory(), client)
	plan := sweep.Sweep{
		Bucket: s.publisher.Bucket, Analyze: analyzer.Analyze,
		Limit: o.limit, Window: o.window(), Shard: o.shard.Shard, ByPull: o.comment.wanted(),
		Workers: o.parallel, Timeout: o.analysis.timeout,
	}

	stop := p.spin("Listing runs")
	listing, listErr := plan.List(ctx, jobs)
	stop()
	if listErr != nil && len(listing.Runs) == 0 {
		return listErr
	}
	p.logger().InfoContext(ctx, "listed the jobs", "runs", len(listing.Runs))
	if limited := listing.Limited; len(limited) > 0 {
		p.notef("--limit %d leaves out runs since --since in %s, such as %s", o.limit, english.Count(len(limited), "job"), limited[0])
	}
	out := o.newOutput(p)
	if err := out.addAll(ctx, plan, listing.Runs); err != nil {
		return err
	}
	err = errors.Join(listErr, out.finish())
	switch {
	case ctx.Err() != nil:
		return errors.Join(err, errSweepInterrupted)
	case o.comment.wanted():
		return errors.Join(err, o.refreshComments(ctx, p, s.publisher, out.pulls))
	}
	return err
}

func (o *sweepOptions) mergeFiles(ctx context.Context, p *process, names []string) error {
	out := o.newOutput(p)
	merger := sweep.NewMerger(o.window(), out.add)
	merged := make(chan error, 1)
	go func() { // reading standard input may block, and Ctrl-C must still work
		for _, name := range names {
			if err := mergeFile(p, merger, name); err != nil {
				merged <- err
				return
			}
		}
		merged <- merger.Flush()
	}()
	select {
	case <-ctx.Done():
		return errors.New("interrupted")
	case err := <-merged:
		if err != nil {
			return err
		}
		return out.finish()
	}
}

func mergeFile(p *process, merger *sweep.Merger, name string) error {
	if name == "-" {
		return merger.Read("standard input", p.stdin)
	}
	if prow.IsLink(name) {
		return usagef("--merge reads files, not %s; download it, or leave out --merge to sweep a job", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", name, artifact.Reason(err))
	}
	defer file.Close()
	return merger.Read(name, file)
}
