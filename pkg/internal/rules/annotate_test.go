package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

const (
	bug       = "https://issues.example.com/BUG-1"
	issueHead = "version: 1\nknown_issues:\n  - link: " + bug + "\n"
	topImages = "[sig-cli] oc adm top images [Suite:openshift/conformance]"
)

func failedTest(name, causedBy string) report.Finding {
	f := report.Finding{
		Role: report.Cause, Subject: "test/" + name, Summary: "Test `" + name + "` failed.",
		Evidence: []report.Evidence{{Text: "no column STORAGE"}},
	}
	if causedBy != "" {
		f.Role, f.CausedBy = report.Consequence, causedBy
	}
	return f
}

func annotate(t *testing.T, file string, findings ...report.Finding) []report.Finding {
	t.Helper()
	set, err := loadText(t, file)
	require.NoError(t, err)
	r := &report.Report{Job: report.Job{Name: "pull-shop-e2e-vsphere", FailedStep: "run-suite"}, Findings: findings}
	before := fmt.Sprint(r)
	annotated := set.Annotate(r)
	assert.Equal(t, before, fmt.Sprint(r), "the report may be shared through a cache")
	return annotated.Findings
}

func TestAKnownIssueMatchesATestOrAMessage(t *testing.T) {
	for fields, known := range map[string]bool{
		"test: oc adm top (images|nodes)":       true,
		"test: '" + topImages + "'":             true,
		"test: '[Suite:openshift/conformance]'": true,
		"test: [other, top images]":             true,
		"test: oc adm top nodes":                false,
		"test: STORAGE":                         false,
		"message: no column \\w+$":              true,
		"message: conformance. failed":          true,
		"message: no such column":               false,
		"test: top; message: STORAGE":           true,
		"test: top; message: MEMORY":            false,
		"test: top; jobs: -e2e-vsphere$":        true,
		"test: top; jobs: -e2e-aws":             false,
		"test: top; expires: 2026-06-15":        true,
		"test: top; expires: 2026-06-14":        false,
	} {
		got := annotate(t, issueHead+"    "+strings.ReplaceAll(fields, "; ", "\n    "), failedTest(topImages, ""))
		assert.Equal(t, known, got[0].KnownIssue == bug, fields)
	}
}

func TestAKnownTestLabelsACauseOnlyWhenItIsHalfOfItsTests(t *testing.T) {
	node := report.Finding{Role: report.Cause, Subject: "node/a"}
	dns := report.Finding{Role: report.Consequence, Subject: "operator/dns", CausedBy: "node/a"}
	links := func(findings ...report.Finding) (known []bool) {
		for _, f := range annotate(t, issueHead+"    test: ^Known", findings...) {
			known = append(known, f.KnownIssue != "")
		}
		return known
	}
	assert.Equal(t, []bool{false}, links(node))
	assert.Equal(t, []bool{true, false, true}, links(node, dns, failedTest("Known", "operator/dns")))
	assert.Equal(t, []bool{false, true, false, false},
		links(node, failedTest("Known", "node/a"), failedTest("A", "node/a"), failedTest("B", "node/a")))
	assert.Equal(t, []bool{false, false, false}, links(failedTest("Known", ""), failedTest("A", "test/Known"), failedTest("B", "test/Known")))
	assert.Equal(t, []bool{true, true}, links(failedTest("A", ""), failedTest("Known", "test/A")))
	assert.Equal(t, []bool{false, true}, links(failedTest("A", ""), failedTest("Known", "")))
}

func TestOwners(t *testing.T) {
	const file = issueHead + `    test: Known
    owner: the assignee
    note: |
      Fixed upstream,
      not yet here.
owners:
  - {namespace: ^shop, step: other-step, owner: nobody}
  - {namespace: ^shop, owner: Shop}
  - {operator: ^dns$, owner: Network}
  - {test: 'Cart|Known', owner: Cart}
  - {step: ^run-, owner: Suite}
`
	got := annotate(t, file,
		report.Finding{Role: report.Cause, Subject: "pod/web", Namespace: "shop-1", Owner: "the workload's owners"},
		report.Finding{Role: report.Consequence, Subject: "operator/dns"},
		report.Finding{Role: report.Consequence, Subject: "pod/dns", Owner: "as it was"},
		failedTest("TestCart", ""), failedTest("TestKnown", ""), failedTest("TestOther", ""))
	var owners []string
	for _, f := range got {
		owners = append(owners, f.Owner)
	}
	assert.Equal(t, []string{"Shop", "Network", "as it was", "Cart", "the assignee", "Suite"}, owners)
	assert.Equal(t, "Fixed upstream, not yet here.", got[4].KnownIssueNote)
}

func TestAMistakeInAKnownIssueOrAnOwnerIsReportedWithItsLine(t *testing.T) {
	for text, want := range map[string]string{
		issueHead:                                                 `:3: known issue: it needs a test or a message`,
		issueHead + "    tset: a":                                 `:4: unknown field "tset"; the fields here are link, test, message`,
		issueHead + "    test: a(b":                               ":4: known issue: test: error parsing regexp: missing closing ): `a(b`",
		issueHead + "    test: ''":                                `:4: known issue: test is empty`,
		issueHead + "    test: a\n    expires: May":               `:5: known issue: expires is a date`,
		"version: 1\nknown_issues:\n  - test: a\n    link: BUG-1": `:4: known issue: link is an http or https link`,
		"version: 1\nknown_issues:\n  - BUG-1":                    `:3: a known issue is a mapping`,
		"version: 1\nowners:\n  - step: a":                        `:3: owners: the entry needs an owner`,
		"version: 1\nowners:\n  - owner: a":                       `:3: owners: the entry needs a namespace`,
		"version: 1 known_issues: - link: a":                      `:1: the file has lost its line breaks`,
		ours + "    jobs: a(b":                                    `:7: rule ours: jobs: error parsing regexp`,
	} {
		_, err := loadText(t, text)
		assert.ErrorContains(t, err, "ours.yaml"+want)
	}
}
