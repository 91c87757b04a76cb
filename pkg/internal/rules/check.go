package rules

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

var validID = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*$`)

// check fills in a rule's defaults, compiles it, and records its mistakes.
func (l *loader) check(rule *Rule, node *yaml.Node) {
	fail := l.failIn(rule.File, node, "rule "+rule.ID)
	if !validID.MatchString(rule.ID) {
		l.fail(rule.File, lineOf(node, "id"), "a rule needs an id of letters, digits and dashes, not %q", rule.ID)
		return
	}
	if len(rule.Match)+len(rule.State) == 0 {
		fail("id", "it has no match pattern, and no earlier rule has this id; `whyred rules list` shows the ids")
		return
	}
	rule.Kind = cmp.Or(rule.Kind, Cause)
	rule.Retest = cmp.Or(rule.Retest, report.RetestUnknown)
	if rule.Kind != Healthy {
		rule.Subject = cmp.Or(rule.Subject, Template("rule/"+rule.ID))
	}
	if rule.Kind == Exit || rule.Kind == Wait {
		rule.Category = cmp.Or(rule.Category, report.Unknown)
	}
	checkWords(rule, fail)
	if rule.Kind.IsTrouble() && (rule.Category == "" || rule.Category == report.None) {
		fail("category", "it needs a category other than none; for a harmless line write \"kind: noise\"")
	}
	if rule.Kind.IsTrouble() && rule.Summary == "" {
		fail("summary", "it needs a summary")
	}
	if rule.Kind == Healthy && rule.Subject == "" && rule.Clears == nil {
		fail("kind", "a healthy rule needs a subject or a clears list")
	}
	checkExpiry(rule.Expires, fail)
	if rule.KnownIssue != "" {
		checkLink("known_issue", rule.KnownIssue, fail)
	}
	l.compile(rule, fail)
}

func checkExpiry(lastDay string, fail failFunc) {
	if _, err := time.Parse(time.DateOnly, lastDay); lastDay != "" && err != nil {
		fail("expires", "expires is a date such as 2027-03-31, not %q", lastDay)
	}
}

func checkLink(field, link string, fail failFunc) {
	if !strings.HasPrefix(link, "https://") && !strings.HasPrefix(link, "http://") {
		fail(field, "%s is an http or https link, not %q", field, link)
	}
}

type failFunc func(field, format string, args ...any)

func checkOneOf(field string, given, allowed []string, fail failFunc) {
	for _, word := range given {
		if word != "" && !slices.Contains(allowed, word) {
			fail(field, "%s %q is not one of %s", field, word, strings.Join(allowed, ", "))
		}
	}
}

func checkRetest(retest report.Retest, fail failFunc) {
	allowed := []report.Retest{report.RetestYes, report.RetestLater, report.RetestNo, report.RetestUnknown}
	checkOneOf("retest", List{string(retest)}, words(allowed), fail)
}

func checkWords(rule *Rule, fail failFunc) {
	categories := words(report.Categories())
	oneOf := func(field string, given, allowed []string) { checkOneOf(field, given, allowed, fail) }
	oneOf("kind", List{string(rule.Kind)}, words(kinds))
	oneOf("category", List{string(rule.Category)}, categories)
	checkRetest(rule.Retest, fail)
	oneOf("stage", List{string(rule.Stage)}, words([]report.Stage{
		report.StageSchedule, report.StageClone, report.StageBuild, report.StageSetup,
		report.StageInstall, report.StageTest, report.StageCleanup,
	}))
	oneOf("explained_by", rule.ExplainedBy, append(categories, All))
	oneOf("absorbs", rule.Absorbs, append(categories, All))
	oneOf("clears", rule.Clears, append(categories, All, Progress, Calm, Following))
}

func words[Word ~string](list []Word) []string {
	texts := make([]string, len(list))
	for i, word := range list {
		texts[i] = string(word)
	}
	return texts
}

func (l *loader) compile(rule *Rule, fail failFunc) {
	rule.patterns = nil
	for _, source := range rule.Match {
		p, err := parsePattern(rule, source)
		switch {
		case err != nil:
			fail("match", "%v", err)
		case p.required == nil && p.Regexp().MatchString(""):
			fail("match", "the pattern %q matches every line", source)
		default:
			rule.patterns = append(rule.patterns, p)
			if !p.indexed() && p.starts == nil {
				l.noteSlow(rule, source)
			}
		}
	}
	rule.unless = nil
	for _, source := range rule.Unless {
		if p, err := parsePattern(rule, source); err != nil {
			fail("unless", "%v", err)
		} else {
			rule.unless = append(rule.unless, p)
		}
	}
	compileAll := func(field string, sources List, before, after string) (compiled []*search.Pattern) {
		for _, source := range sources {
			tree, err := syntax.Parse(before+source+after, syntax.Perl&^syntax.OneLine)
			if err != nil {
				fail(field, "%v", err)
				continue
			}
			compiled = append(compiled, search.New(multiLine+before+source+after, tree))
		}
		return compiled
	}
	rule.states = compileAll("state", rule.State, "^(?:", `)(?: |$)`)
	rule.cut = compileAll("drop", rule.Drop, "", "")
}

// noteSlow is a warning, except in a repository's file, where one slow rule would delay other repositories.
func (l *loader) noteSlow(rule *Rule, source string) {
	slow := fmt.Sprintf("%s:%d: rule %s is slow: the pattern %q has no %d fixed characters in a row, so it runs on every line",
		rule.File, rule.Line, rule.ID, source, minLiteral)
	if l.inRepository {
		l.mistakes = append(l.mistakes, errors.New(slow))
	} else {
		l.warnings = append(l.warnings, slow)
	}
}

// stateCaptures are the values that readers supply with a state.
var stateCaptures = []string{
	"kind", "name", "self", "state", "aspect", "value", "reason", "detail", "container", "restarts", "code", "image", "node",
}

// checkCaptures finds placeholders that nothing fills.
func (l *loader) checkCaptures(rules []*Rule) {
	fromContext := []string{"about", "step"}
	for _, rule := range rules {
		if rule.Kind == Context || rule.Kind == Wait {
			fromContext = append(fromContext, rule.captures()...)
		}
	}
	for _, rule := range rules {
		known := append(rule.captures(), fromContext...)
		if rule.State != nil {
			known = append(known, stateCaptures...)
		}
		for _, template := range []Template{rule.Subject, rule.Summary, Template(rule.Advice), rule.Owner, rule.Signature} {
			for _, name := range template.names() {
				if !slices.Contains(known, name) {
					l.fail(rule.File, rule.Line, "rule %s: no pattern captures {%s}; add (?P<%s>…) to match", rule.ID, name, name)
				}
			}
		}
	}
}

func (r *Rule) captures() (names []string) {
	for _, p := range r.patterns {
		names = append(names, p.names...)
	}
	return names
}
