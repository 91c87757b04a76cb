package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// Annotate returns a copy of a finished report with the owners and the known
// issues that the rule files name, and with what those issues say about a retest.
func (s *Set) Annotate(r *report.Report) *report.Report {
	annotated := *r
	annotated.Findings = slices.Clone(r.Findings)
	for i := range annotated.Findings {
		f := &annotated.Findings[i]
		if at := slices.IndexFunc(s.loaded.owners, func(o ownership) bool { return o.covers(r, *f) }); at >= 0 {
			f.Owner = s.loaded.owners[at].Owner
		}
		if f.KnownIssue != "" {
			continue
		}
		if at := slices.IndexFunc(s.loaded.knownIssues, func(k knownIssue) bool { return k.covers(r, *f) }); at >= 0 {
			issue := s.loaded.knownIssues[at]
			f.KnownIssue, f.KnownIssueNote, f.Owner = issue.Link, issue.Note, cmp.Or(issue.Owner, f.Owner)
			if issue.Retest != "" && f.Role == report.Cause {
				issue.advise(f)
				if i == 0 {
					annotated.Retest, annotated.Advice = f.Retest, f.Advice
				}
			}
		}
	}
	return &annotated
}

// advise applies the issue's retest setting. If a retest helps, the rule's advice on a fix no longer applies.
func (k knownIssue) advise(cause *report.Finding) {
	cause.Retest = k.Retest
	if k.Retest == report.RetestYes || k.Retest == report.RetestLater {
		cause.Advice = ""
	}
}

func (o ownership) covers(r *report.Report, f report.Finding) bool {
	step := nameOf("step", f)
	if f.Role == report.Cause {
		step = cmp.Or(step, r.Job.FailedStep)
	}
	return o.namespace.holds(f.Namespace, nameOf("namespace", f)) && o.operator.holds(nameOf("operator", f)) &&
		o.test.holds(nameOf("test", f)) && o.step.holds(step)
}

func (k knownIssue) covers(r *report.Report, f report.Finding) bool {
	switch {
	case !k.jobs.holds(r.Job.Name):
		return false
	case f.Role == report.Consequence:
		return len(k.test) > 0 && k.test.holds(nameOf("test", f)) && k.message.holds(messages(f)...)
	case f.Role != report.Cause:
		return false
	case len(k.test) == 0:
		return k.message.holds(messages(f)...)
	}
	// One known flake among the forty tests that an outage failed does not make the outage known.
	tests := failedTests(r, f)
	known := 0
	for _, test := range tests {
		if k.test.holds(nameOf("test", test)) && k.message.holds(append(messages(f), messages(test)...)...) {
			known++
		}
	}
	return known > 0 && 2*known >= max(len(tests), f.Led) // Led also counts the tests that the report does not list
}

// failedTests returns the failed tests among a cause and its consequences.
func failedTests(r *report.Report, cause report.Finding) []report.Finding {
	family := []report.Finding{cause}
	taken := map[string]bool{cause.Subject: true}
	for i := 0; i < len(family); i++ {
		for _, f := range r.Findings {
			if f.Role == report.Consequence && f.CausedBy == family[i].Subject && !taken[f.Subject] {
				family = append(family, f)
				taken[f.Subject] = true
			}
		}
	}
	return slices.DeleteFunc(family, func(f report.Finding) bool { return nameOf("test", f) == "" })
}

// nameOf returns the name of a finding's subject if it is of that kind, or else "".
func nameOf(kind string, f report.Finding) string {
	if name, ok := strings.CutPrefix(f.Subject, kind+"/"); ok {
		return name
	}
	return ""
}

// messages are a finding's summary, as a terminal and as JSON show it, its message and its evidence.
func messages(f report.Finding) []string {
	texts := append([]string{f.Summary, strings.ReplaceAll(f.Summary, "`", "")}, f.Message...)
	for _, e := range f.Evidence {
		texts = append(texts, e.Text)
	}
	return texts
}
