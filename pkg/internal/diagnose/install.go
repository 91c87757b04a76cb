package diagnose

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

var expiryWording = regexp.MustCompile(`(?i)timed? ?out|deadline exceeded|\bin time\b|gave up|fail\w* (?:to wait|waiting)|did(?: not|n't) (?:become|come up)|\bnever\b`)

// layOnInstall names an error that no rule knows by who printed it: when a cluster's
// provisioner stops, the install has failed, whatever its words.
func (d *diagnosis) layOnInstall(cause *report.Finding) {
	if cause.Category != report.Unknown || len(cause.Evidence) == 0 || cause.Rule != "unknown" && d.causes[0].kind() != stopKind {
		return
	}
	line := cause.Evidence[0]
	expired := expiryWording.MatchString(line.Text)
	if !expired && !errorWords.MatchString(line.Text) || !installStep.MatchString(cmp.Or(d.failedName(), line.Path)) && !d.installerSaid(line) {
		return
	}
	cause.Category, cause.Summary = report.InstallFailure, "The install stopped with an error: "
	if expired {
		cause.Category, cause.Summary = report.InstallTimeout, "The install gave up waiting: "
	}
	cause.Summary += rules.Quote(observe.Shorten(line.Text, 260))
	if d.causes != nil && d.causes[0].lead.Values["awaited"] != "" {
		cause.Summary += "; the last wait announced was for " + rules.Quote(d.causes[0].lead.Values["awaited"])
	}
	cause.Summary += "."
	cause.Rule, cause.Owner = "install-stopped", "the owners of the step that installs the cluster"
	cause.Advice = "Read the provisioner's output above this line. One retest is reasonable."
	cause.Why = "The cluster was being installed, and no deeper cause shows."
	cause.Signature = signature(cause.Category, cause.Rule, observe.Normalize(line.Text))
}

func (d *diagnosis) installerSaid(line report.Evidence) bool {
	is := func(e report.Evidence) bool { return e.Path == line.Path && e.Line == line.Line && e.Text == line.Text }
	return slices.ContainsFunc(d.items, func(it *item) bool { return is(it.Evidence) && it.Values[observe.Installer] != "" }) ||
		slices.ContainsFunc(d.Files, func(file File) bool {
			return slices.ContainsFunc(file.Telling, func(t observe.Telling) bool { return is(t.Evidence) && t.Context[observe.Installer] != "" })
		})
}
