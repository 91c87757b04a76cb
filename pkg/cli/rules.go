package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
)

func newRulesCommand(p *process) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List, test and try rules",
		Long: `A rule teaches whyred one family of messages. A minimal rule file:

  version: 1
  rules:
    - id: licence-server-down
      category: ci-infrastructure
      match: 'cannot reach licence server (?P<host>\S+)'
      summary: The licence server {host} is down
      examples:
        match: 'error: cannot reach licence server lic-1.example.com'`,
		Example: `  whyred rules list quota
  whyred rules test ours.yaml
  whyred rules try ours.yaml build-log.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newRulesListCommand(p), newRulesTestCommand(p), newRulesTryCommand(p))
	return cmd
}

func registerRulePaths(cmd *cobra.Command, paths *[]string) {
	cmd.Flags().StringArrayVar(paths, "rules", nil, "add the rules in the file or directory `PATH` (repeatable)")
}

func (p *process) loadRules(paths []string) (*rules.Set, error) {
	set, err := rules.Load(paths, time.Now())
	if err != nil {
		return nil, usageError{err}
	}
	p.warn(set.Warnings())
	return set, nil
}

func (p *process) warn(warnings []string) {
	for _, warning := range warnings {
		p.notef("warning: %s", warning)
	}
}

// usersRules are those that a user's file adds or changes.
func usersRules(set *rules.Set) []*rules.Rule {
	return slices.DeleteFunc(slices.Clone(set.Rules()), (*rules.Rule).BuiltIn)
}

func newRulesTestCommand(p *process) *cobra.Command {
	var paths []string
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Check rules against their examples",
		Long: `Check the rules in each file or directory against their examples. With no PATH,
check the built-in rules. Known issues and owners are checked for mistakes. A file
named .whyred.yaml must also keep to the limits on a repository's own file.`,
		Example: `  whyred rules test ours.yaml
  whyred rules test .whyred.yaml
  whyred rules test`,
		RunE: func(_ *cobra.Command, args []string) error { return p.testRules(slices.Concat(paths, args)) },
	}
	registerRulePaths(cmd, &paths)
	return cmd
}

func (p *process) testRules(paths []string) error {
	set, err := p.loadRules(paths)
	if err != nil {
		return err
	}
	tested := set.Rules()
	if paths != nil {
		tested = usersRules(set)
	}
	var failures []string
	for _, path := range paths {
		if err := checkRepositoryLimits(path); err != nil {
			return usageError{err}
		}
	}
	isRepositoryFile := func(path string) bool { return filepath.Base(path) == rules.RepositoryFile }
	if set.HasCommentSettings() && !slices.ContainsFunc(paths, isRepositoryFile) {
		p.notef("warning: the settings under \"comment\" apply only in a repository's %s", rules.RepositoryFile)
	}
	examples := 0
	for _, rule := range tested {
		if len(rule.Examples.Match) == 0 {
			p.notef("warning: %s:%d: rule %s has no example that it must match", rule.File, rule.Line, rule.ID)
		}
		examples += len(rule.Examples.Match) + len(rule.Examples.NoMatch)
		failures = append(failures, set.Check(rule)...)
	}
	if failures != nil {
		return errors.New(strings.Join(failures, "\n"))
	}
	counts := []string{english.Count(len(tested), "rule"), english.Count(examples, "example")}
	if knownIssues, owners := set.Annotations(); knownIssues+owners > 0 {
		counts = append(counts, english.Count(knownIssues, "known issue"), english.Count(owners, "owner"))
	}
	_, err = fmt.Fprintf(p.stdout, "ok: %s\n", strings.Join(counts, ", "))
	return err
}

// checkRepositoryLimits loads a repository's file as "whyred pr" will.
func checkRepositoryLimits(path string) error {
	if filepath.Base(path) != rules.RepositoryFile {
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	builtIn, err := rules.Load(nil, time.Now())
	if err == nil {
		_, err = builtIn.WithRepository(data)
	}
	return err
}
