// Package cli is whyred's command line. It alone knows about the process: its
// arguments, environment, streams and signals.
package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/github"
)

// Main runs whyred and returns its exit status.
func Main() int {
	if os.Getenv("GOGC") == "" {
		collectLessOften()
	}
	// The first signal ends the reading, so that a report can still be written.
	// The second ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	p := &process{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, writeInterval: github.WriteInterval}
	return run(ctx, p, os.Args[1:])
}

// collectLessOften lets the heap grow by a fixed amount between collections: more than Go's default while it is small.
func collectLessOften() {
	const growth, leastPercent, mostPercent = 22 << 20, 80, 400
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	percent := 100 * growth / max(live[0].Value.Uint64(), 1)
	debug.SetGCPercent(int(min(max(percent, leastPercent), mostPercent)))
	// The cleanup runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { collectLessOften() }, struct{}{})
}

func run(ctx context.Context, p *process, args []string) int {
	root := newRootCommand(p)
	root.SetArgs(args)
	started := false
	beforeEachRun(root, func(cmd *cobra.Command, args []string) error {
		started = true
		return p.refuseOverwrite(cmd, args)
	})

	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		err = commandLineError(cmd, err)
	}
	status := p.exitStatus(err)
	if mustNotFail(cmd, args) {
		return exitOK
	}
	return status
}

func newRootCommand(p *process) *cobra.Command {
	root := &cobra.Command{
		Use:   "whyred",
		Short: "Say why a Prow job is red",
		Long: `whyred reads a Prow job's artifacts and says what broke, whether your change
did it, and what to do next.

Exit status: 0 analysed, whatever the verdict; 1 could not read the target,
write a file or post; 2 wrong usage.`,
		Example: `  whyred analyze https://prow.example.com/view/gs/BUCKET/logs/JOB/BUILD
  oc get clusteroperators | whyred analyze -`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(p.stdin)
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	root.SetVersionTemplate("whyred {{.Version}}\n")
	root.PersistentFlags().BoolVarP(&p.verbose, "verbose", "v", false, "log what is read and why, to standard error")
	root.AddCommand(
		newAnalyzeCommand(p),
		newPRCommand(p),
		newRulesCommand(p),
		newStepCommand(p),
		newSweepCommand(p),
		newVersionCommand(p),
	)
	addCobraCommands(root)
	return root
}

// addCobraCommands adds "help" and "completion", and makes them reject a wrong argument as the other commands do.
func addCobraCommands(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "completion":
			cmd.Example = "  source <(whyred completion bash)"
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				_, _, err := root.Find(args)
				return err
			}
		}
	}
}

// beforeEachRun calls hook once cobra has accepted the command line. Its own
// PreRun hooks come before it checks required and exclusive flags.
func beforeEachRun(cmd *cobra.Command, hook func(*cobra.Command, []string) error) {
	if runE := cmd.RunE; runE != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := hook(cmd, args); err != nil {
				return err
			}
			return runE(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		beforeEachRun(child, hook)
	}
}
