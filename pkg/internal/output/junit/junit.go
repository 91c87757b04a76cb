// Package junit renders a report as JUnit XML that Jenkins's schema and Spyglass both accept.
package junit

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

const (
	suiteName = "whyred"
	// noTime is used for every duration, so that the same input gives the same bytes.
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
	Lifecycle string   `xml:"lifecycle,attr,omitempty"`
	Skipped   *skipped `xml:"skipped"`
	Failure   *failure `xml:"failure"`
	Output    *body    `xml:"system-out"`
}

type skipped struct {
	Message string `xml:"message,attr"`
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
		b.Escaped += escaper.Replace(phrases.Clean(label+text)) + "\n"
	}
}

// Report writes a failed case for each cause. With none it writes one case, which
// is skipped unless the run is known to be healthy.
func Report(w io.Writer, r *report.Report) error { return write(w, r, cases(r), "") }

func write(w io.Writer, r *report.Report, cases []testCase, lifecycle string) error {
	suite := testSuite{totals: totals{Name: suiteName, Time: noTime}, Properties: properties(r)}
	for _, c := range cases {
		c.ClassName, c.Time, c.Lifecycle = suiteName, noTime, lifecycle
		suite.Cases = append(suite.Cases, c)
		suite.Tests++
		if c.Failure != nil {
			suite.Failures++
		} else if c.Skipped != nil {
			suite.Skipped++
		}
	}
	document, err := xml.MarshalIndent(testSuites{totals: suite.totals, Suite: suite}, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	return err
}

func cases(r *report.Report) []testCase {
	skip := &skipped{Message: phrases.Clean(r.Summary)}
	switch {
	case isUnread(r):
		return []testCase{{Name: "the run could not be read", Skipped: skip, Output: summary(r)}}
	case r.Category != report.None:
		return failedCases(r)
	case r.Job.Result == report.ResultPending:
		return []testCase{{Name: "no step has failed so far", Skipped: skip, Output: summary(r)}}
	}
	return []testCase{{Name: "no failure found", Output: summary(r)}}
}

// isUnread is true when files are missing and the rest shows no failure, so the run may be green.
func isUnread(r *report.Report) bool {
	ended := r.Job.Result != "" && r.Job.Result != report.ResultPending
	hasEvidence := slices.ContainsFunc(r.Causes(), func(f report.Finding) bool { return len(f.Evidence) > 0 })
	failed := ended || r.Job.FailedStep != "" || hasEvidence
	return r.Category == report.Unknown && len(r.Gaps) > 0 && !failed
}

func failedCases(r *report.Report) []testCase {
	causes := r.Causes()
	if len(causes) == 0 {
		causes = []report.Finding{{Category: r.Category, Summary: r.Summary}}
	}
	var failed []testCase
	uses := map[string]int{}
	for i, cause := range causes {
		name := caseName(cause)
		uses[name]++
		if uses[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, uses[name])
		}
		failed = append(failed, testCase{Name: name, Failure: &failure{
			Message: phrases.Clean(cause.Summary), Type: string(cause.Category), body: details(r, cause, i == 0),
		}})
	}
	return failed
}

func summary(r *report.Report) *body {
	var b body
	b.add("", r.Summary)
	b.addGaps(r)
	return &b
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
			kept = append(kept, property{p.Name, phrases.Clean(p.Value)})
		}
	}
	return kept
}

// details is the text of a cause's failure. The first cause also carries what holds for the whole run.
func details(r *report.Report, cause report.Finding, isFirst bool) body {
	var b body
	for _, line := range phrases.Message(cause) {
		b.add("", line)
	}
	for _, at := range phrases.Locations(cause) {
		b.add("At: ", phrases.Join(" ", phrases.FileAndLine(at), at.URL))
	}
	b.add("Run: ", phrases.Reproduce(cause))
	b.add("Subject: ", phrases.Join(", ", cause.Subject, phrases.Occurrences(cause)))
	for _, e := range cause.Evidence {
		b.add("", phrases.Join(": ", phrases.Place(e), e.Text))
		b.add("  ", e.URL)
	}
	b.add("", phrases.Led(cause))
	for _, f := range r.Findings {
		if f.Role == report.Consequence && f.CausedBy == cause.Subject {
			b.add("Led to: ", f.Summary)
		}
	}
	if isFirst {
		b.add("Caution: ", phrases.Confidence(r))
		if h := r.History; h != nil {
			b.add("History: ", phrases.Join(" ", phrases.Around("", phrases.Verdict(r), "."), h.Reason, phrases.Counts(h)))
			if h.LastGreen != nil && h.FirstRed != nil {
				b.add("Last green: ", phrases.Run(h.LastGreen))
				b.add("First red: ", phrases.Run(h.FirstRed))
			}
		}
		b.add("Next: ", r.Advice)
		b.add("Retest: ", phrases.Retest(r))
	} else {
		b.add("Next: ", cause.Advice)
	}
	b.add("Owner: ", cause.Owner)
	b.add("Known issue: ", phrases.Join(" ", cause.KnownIssue, cause.KnownIssueNote))
	if isFirst {
		for _, f := range phrases.OtherKnownIssues(r) {
			if f.Role != report.Cause { // a cause has a case of its own
				b.add("Known issue of "+f.Subject+": ", phrases.Join(" ", f.KnownIssue, f.KnownIssueNote))
			}
		}
		b.addGaps(r)
	}
	return b
}

func (b *body) addGaps(r *report.Report) {
	for _, gap := range r.Gaps {
		b.add("Not read: ", phrases.Join(": ", gap.Path, gap.Reason))
	}
}
