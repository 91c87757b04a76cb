package pipeline

import (
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/report"
)

// hideKnownSecrets hides each value that some file showed to be a secret, wherever the report
// quotes it. It comes last because ci-operator repeats the end of a step's log in other
// files, without the line that gave the secret away.
func (a *analysis) hideKnownSecrets(r *report.Report) {
	var known redact.Known
	for _, file := range a.files {
		known.Merge(file.Secrets)
	}
	hide := func(texts ...*string) {
		for _, text := range texts {
			*text = known.Hide(*text)
		}
	}
	hideLines := func(lines []string) {
		for i := range lines {
			hide(&lines[i])
		}
	}
	hideFinding := func(f *report.Finding) {
		hide(&f.Subject, &f.Summary, &f.Owner, &f.Why, &f.CausedBy, &f.Namespace, &f.Advice, &f.Package)
		hideLines(f.Message)
		for j := range f.Evidence {
			hide(&f.Evidence[j].Text)
			hideLines(f.Evidence[j].Before)
			hideLines(f.Evidence[j].After)
		}
		// With the marker in it, the command would not work.
		if known.Hide(f.Reproduce) != f.Reproduce {
			f.Reproduce = ""
		}
	}
	hide(&r.Summary, &r.Advice)
	for i := range r.Findings {
		hideFinding(&r.Findings[i])
	}
	for i := range r.FailedTests {
		test := &r.FailedTests[i]
		hide(&test.Name, &test.Package, &test.CausedBy)
		if test.Unlisted != nil {
			hideFinding(test.Unlisted)
		}
	}
	for i := range r.Errors {
		hide(&r.Errors[i].Text)
	}
}
