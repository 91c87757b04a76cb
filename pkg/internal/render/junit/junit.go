// Package junit renders a report as JUnit XML that Jenkins's schema and Spyglass both accept.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/render/wording"
	"github.com/whyred/whyred/pkg/report"
)

const (
	suiteName = "whyred"
	// noTime stands for every duration: a diagnosis has none, and the same input gives the same bytes.
	noTime = "0.000"
)

type totals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Time     string `xml:"time,attr"`
}

type testSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	totals
	Suite testSuite `xml:"testsuite"`
}

type testSuite struct {
	totals
	Skipped    int        `xml:"skipped,attr"`
	Properties []property `xml:"properties>property"`
	Cases      []testCase `xml:"testcase"`
}

type property struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type testCase struct {
	Name      string   `xml:"name,attr"`
	ClassName string   `xml:"classname,attr"`
	Time      string   `xml:"time,attr"`
	Failure   *failure `xml:"failure"`
	Output    *body    `xml:"system-out"`
}

type failure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	body
}

// body is lines of text. It is escaped by hand because encoding/xml would write
// each line break as an entity, which nobody can read in the file.
type body struct {
	Escaped string `xml:",innerxml"`
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// add appends a line, unless its text is empty.
func (b *body) add(label, text string) {
	if text != "" {
		b.Escaped += escaper.Replace(wording.Clean(label+text)) + "\n"
	}
}

// Report writes a failed case for each cause, or one passing case when there is none.
func Report(w io.Writer, r *report.Report) error {
	causes := r.Causes()
	if len(causes) == 0 && r.Category != report.None {
		causes = []report.Finding{{Category: r.Category, Summary: r.Summary}}
	}
	suite := testSuite{Properties: properties(r)}
	uses := map[string]int{}
	for i, cause := range causes {
		name := caseName(cause)
		if uses[name]++; uses[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		suite.Cases = append(suite.Cases, testCase{Name: name, ClassName: suiteName, Time: noTime, Failure: &failure{
			Message: wording.Clean(cause.Summary), Type: string(cause.Category), body: details(r, cause, i == 0),
		}})
	}
	if len(causes) == 0 {
		output := &body{}
		output.add("", r.Summary)
		output.addGaps(r)
		suite.Cases = []testCase{{Name: "no failure found", ClassName: suiteName, Time: noTime, Output: output}}
	}
	suite.totals = totals{Name: suiteName, Tests: len(suite.Cases), Failures: len(causes), Time: noTime}

	document, err := xml.MarshalIndent(testSuites{totals: suite.totals, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	return err
}

func properties(r *report.Report) []property {
	var verdict string
	if r.History != nil {
		verdict = string(r.History.Verdict)
	}
	var kept []property
	for _, p := range []property{
		{"job", r.Job.Name}, {"build_id", r.Job.ID}, {"url", r.Job.URL}, {"failed_step", r.Job.FailedStep},
		{"category", string(r.Category)}, {"signature", r.Signature}, {"retest", string(r.Retest)}, {"history", verdict},
	} {
		if p.Value != "" {
			kept = append(kept, property{p.Name, wording.Clean(p.Value)})
		}
	}
	return kept
}

// details is the text of a cause's failure. The first cause also carries what holds for the whole run.
func details(r *report.Report, cause report.Finding, isFirst bool) body {
	var b body
	b.add("Subject: ", wording.Join(", ", cause.Subject, wording.Occurrences(cause)))
	for _, e := range cause.Evidence {
		b.add("", wording.Join(": ", wording.Place(e), e.Text))
		b.add("  ", e.URL)
	}
	for _, f := range r.Findings {
		if f.Role == report.Consequence && f.CausedBy == cause.Subject {
			b.add("Led to: ", f.Summary)
		}
	}
	if isFirst {
		if h := r.History; h != nil {
			b.add("History: ", wording.Join(" ", wording.Verdict(r)+".", h.Reason, wording.Counts(h)))
			if h.LastGreen != nil && h.FirstRed != nil {
				b.add("Last green: ", wording.Run(h.LastGreen))
				b.add("First red: ", wording.Run(h.FirstRed))
			}
		}
		b.add("Next: ", wording.Next(r))
		b.add("Retest: ", wording.Retest(r))
	} else {
		b.add("Next: ", cause.Advice)
	}
	b.add("Owner: ", cause.Owner)
	b.add("Known issue: ", wording.Join(" ", cause.KnownIssue, cause.KnownIssueNote))
	if isFirst {
		b.addGaps(r)
	}
	return b
}

func (b *body) addGaps(r *report.Report) {
	for _, gap := range r.Gaps {
		b.add("Not read: ", wording.Join(": ", gap.Path, gap.Reason))
	}
}
