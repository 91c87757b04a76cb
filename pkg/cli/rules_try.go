package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

func newRulesTryCommand(p *process) *cobra.Command {
	var flags analysisFlags
	cmd := &cobra.Command{
		Use:   "try PATH TARGET",
		Short: "Show what rules change in a diagnosis",
		Long: `Show what the rules in the file or directory PATH find in a target, the role that
each finding gets and why, and the verdict with and without them.

TARGET is anything that "whyred analyze" takes.`,
		Example: `  whyred rules try ours.yaml build-log.txt
  whyred rules try ours.yaml gs://BUCKET/logs/JOB/BUILD`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || len(args)+len(flags.rules) < 2 {
				return fmt.Errorf("want a rule file and then a target, but got %s", english.Count(len(args), "argument"))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			last := len(args) - 1
			flags.rules = slices.Concat(flags.rules, args[:last])
			flags.history = 0
			return p.tryRules(cmd.Context(), flags, args[last])
		},
	}
	flags.register(cmd)
	cmd.Flag("history").Hidden = true
	return cmd
}

func (p *process) tryRules(ctx context.Context, flags analysisFlags, target string) error {
	set, err := p.loadRules(flags.rules)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, flags.timeout)
	defer cancel()
	with, err := p.analyzeWith(ctx, flags, target)
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, rule := range usersRules(set) {
		describeFindings(&out, rule, with)
	}
	if knownIssues, owners := set.Annotations(); knownIssues+owners > 0 {
		describeAnnotations(&out, with)
	}
	fmt.Fprintf(&out, "With the rules:    %s: %s\n", with.Category, phrases.Clean(with.Summary))
	// Standard input can be read only once.
	if target != "-" {
		flags.rules = nil
		without, err := p.analyzeWith(ctx, flags, target)
		if err != nil {
			return err
		}
		fmt.Fprintf(&out, "Without the rules: %s: %s\n", without.Category, phrases.Clean(without.Summary))
	}
	_, err = io.WriteString(p.stdout, out.String())
	return err
}

func describeFindings(out *strings.Builder, rule *rules.Rule, r *report.Report) {
	const shown = 5
	found := slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool { return f.Rule != rule.ID })
	fmt.Fprintf(out, "%s: %s\n", rule.ID, english.Count(len(found), "finding"))
	switch {
	case len(found) > 0:
	case len(rule.Jobs) > 0 && r.Job.Name == "":
		out.WriteString("  The rule has \"jobs\", and this target names no job; try a whole run.\n")
	case !rule.Kind.IsTrouble() && rule.Kind != rules.Noise:
		fmt.Fprintf(out, "  A rule of kind %s makes none of its own; compare the verdicts.\n", rule.Kind)
	case r.Job.Result == report.ResultSuccess:
		out.WriteString("  The job passed, so its logs were not read; try the log itself.\n")
	default:
		out.WriteString("  --verbose lists the files that were read. Put the line under examples, and run \"whyred rules test\".\n")
	}
	for _, f := range found[:min(len(found), shown)] {
		fmt.Fprintf(out, "  %s: %s\n", f.Role, phrases.Clean(f.Summary))
		for _, e := range f.Evidence[:min(len(f.Evidence), 1)] {
			fmt.Fprintf(out, "    %s: %s\n", phrases.Clean(phrases.Place(e)), phrases.Clean(e.Text))
		}
		fmt.Fprintf(out, "    Why: %s\n", phrases.Clean(f.Why))
	}
	out.WriteString("\n")
}

func describeAnnotations(out *strings.Builder, r *report.Report) {
	for _, cause := range r.Causes() {
		fmt.Fprintf(out, "%s\n  Known issue: %s\n  Owner: %s\n\n",
			phrases.Clean(cause.Subject), phrases.Clean(cmp.Or(cause.KnownIssue, "none")), phrases.Clean(cmp.Or(cause.Owner, "none")))
	}
}

func (p *process) analyzeWith(ctx context.Context, flags analysisFlags, target string) (*report.Report, error) {
	analyzer, err := triage.New(ctx, flags.options(p))
	if err != nil {
		return nil, usageError{err}
	}
	defer analyzer.Close()
	return analyzer.Analyze(ctx, target)
}
