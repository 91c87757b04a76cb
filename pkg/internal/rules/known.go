package rules

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/report"
)

// knownIssue is an entry of known_issues: a failure that a team already tracks.
type knownIssue struct {
	Link    string `yaml:"link"`
	Test    List   `yaml:"test"`
	Message List   `yaml:"message"`
	Jobs    List   `yaml:"jobs"`
	Note    string `yaml:"note"`
	Owner   string `yaml:"owner"`
	Expires string `yaml:"expires"`

	Retest report.Retest `yaml:"retest"`

	test, message, jobs condition
}

// ownership is an entry of owners.
type ownership struct {
	Namespace List   `yaml:"namespace"`
	Operator  List   `yaml:"operator"`
	Test      List   `yaml:"test"`
	Step      List   `yaml:"step"`
	Owner     string `yaml:"owner"`

	namespace, operator, test, step condition
}

// condition holds the alternatives that one field gives. An empty condition matches everything.
type condition []func(text string) bool

// holds is true when one of texts meets the condition. An empty text is one that is not known.
func (c condition) holds(texts ...string) bool {
	return len(c) == 0 || slices.ContainsFunc(texts, func(text string) bool {
		return text != "" && slices.ContainsFunc(c, func(matches func(string) bool) bool { return matches(text) })
	})
}

// compileCondition also takes a pattern as plain text, since people paste a
// test's name whole: "[sig-cli] oc adm top images [Suite:openshift/conformance]".
func (l *loader) compileCondition(field string, sources List, fail failFunc) (c condition) {
	for _, source := range sources {
		if !l.withinBudget(source, field, fail) {
			break
		}
		pattern, err := regexp.Compile("(?m)" + source)
		mistake, _ := errors.AsType[*syntax.Error](err)
		switch {
		case source == "":
			fail(field, "%s is empty", field)
		case err == nil:
			c = append(c, func(text string) bool { return strings.Contains(text, source) || pattern.MatchString(text) })
		case mistake != nil && mistake.Code == syntax.ErrInvalidCharRange:
			c = append(c, func(text string) bool { return strings.Contains(text, source) })
		default:
			fail(field, "%s: %s", field, strings.Replace(err.Error(), "(?m)", "", 1))
		}
	}
	return c
}

// failIn reports a mistake in an entry on the line of its field.
func (l *loader) failIn(file string, node *yaml.Node, entry string) failFunc {
	return func(field, format string, args ...any) {
		l.fail(file, lineOf(node, field), "%s: %s", entry, fmt.Sprintf(format, args...))
	}
}

func (l *loader) addKnownIssue(file string, node *yaml.Node) {
	var issue knownIssue
	if !l.decodeEntry(file, node, &issue, `a known issue is a mapping that starts with "- link:"`) {
		return
	}
	fail := l.failIn(file, node, "known issue")
	checkLink("link", issue.Link, fail)
	checkExpiry(issue.Expires, fail)
	checkRetest(issue.Retest, fail)
	if len(issue.Test)+len(issue.Message) == 0 {
		fail("link", "it needs a test or a message to match")
	}
	issue.test = l.compileCondition("test", issue.Test, fail)
	issue.message = l.compileCondition("message", issue.Message, fail)
	issue.jobs = l.compileCondition("jobs", issue.Jobs, fail)
	issue.Note, issue.Owner = oneLine(issue.Note), oneLine(issue.Owner)
	if !l.hasExpired(file, node.Line, "known issue "+issue.Link, issue.Expires) {
		l.knownIssues = append(l.knownIssues, issue)
	}
}

func (l *loader) addOwner(file string, node *yaml.Node) {
	var entry ownership
	if !l.decodeEntry(file, node, &entry, `an entry of owners is a mapping such as "- namespace: ^shop"`) {
		return
	}
	fail := l.failIn(file, node, "owners")
	entry.Owner = oneLine(entry.Owner)
	if entry.Owner == "" {
		fail("owner", "the entry needs an owner")
	}
	if len(entry.Namespace)+len(entry.Operator)+len(entry.Test)+len(entry.Step) == 0 {
		fail("owner", "the entry needs a namespace, an operator, a test or a step to match")
	}
	entry.namespace = l.compileCondition("namespace", entry.Namespace, fail)
	entry.operator = l.compileCondition("operator", entry.Operator, fail)
	entry.test = l.compileCondition("test", entry.Test, fail)
	entry.step = l.compileCondition("step", entry.Step, fail)
	l.owners = append(l.owners, entry)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Annotations counts the known issues and the entries of owners that are in force.
func (s *Set) Annotations() (knownIssues, owners int) {
	return len(s.loaded.knownIssues), len(s.loaded.owners)
}
