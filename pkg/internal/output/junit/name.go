package junit

import (
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// generated matches the parts of a name that differ from run to run.
var generated = regexp.MustCompile(`\b(?:` + strings.Join([]string{
	`\d{4}-\d\d-\d\d(?:[T -]\d\d:?\d\d[\d:.]*Z?)?`, `\d\d:\d\d:\d\d[\d.]*`,
	`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`,
	`ci-(?:op|ln)-[a-z0-9]+(?:-[0-9a-f]{5}\b)?`,
	`ip(?:-\d+){4}[a-z0-9.-]*`, `\d+(?:\.\d+){3}(?::\d+)?`,
	`[0-9a-f]{7,}`, `\d{4,}`, `[a-z0-9]{24,}`,
}, "|") + `)\b`)

// kubernetesSuffix matches what Kubernetes appends to a name: letters and digits that cannot spell a word.
var kubernetesSuffix = regexp.MustCompile(`-(?:[bcdfghjklmnpqrstvwxz2456789]{5}|[bcdfghjklmnpqrstvwxz2456789]{8,15})\b`)

var wildcards = regexp.MustCompile(`\*(?:[-.]\*)+`)

// caseName is the same for the same failure in any run, since dashboards count cases by name.
func caseName(cause report.Finding) string {
	subject := phrases.Clean(cause.Subject)
	if kind, _, _ := strings.Cut(subject, "/"); kind == "node" || kind == "machine" {
		subject = kind // every run has machines of its own
	}
	subject = kubernetesSuffix.ReplaceAllString(generated.ReplaceAllString(subject, "*"), "-*")
	return phrases.Join(": ", string(cause.Category), wildcards.ReplaceAllString(subject, "*"))
}
