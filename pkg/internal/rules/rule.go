// Package rules holds what whyred knows about messages: the embedded
// catalogue, users' rule files, and the prefilter that keeps matching cheap.
package rules

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

// Kind says what a match tells the diagnosis.
type Kind string

// The kinds of rule. docs/rules.md explains each to rule writers.
const (
	// Cause says why: a denial, a quota, a compile error.
	Cause Kind = "cause"
	// Broken says that a subject is in a bad state, which a later sighting can undo.
	Broken Kind = "broken"
	// Stop says what failed or gave up. It is reported as the cause when nothing explains it.
	Stop Kind = "stop"
	// Exit says only that something failed.
	Exit Kind = "exit"
	// Wait says that a wait began. A log that ends in one has no known outcome.
	Wait Kind = "wait"
	// Context makes its captures available to the later matches in the same file.
	Context Kind = "context"
	// Healthy says that a subject, or the kinds of trouble in Clears, recovered.
	Healthy Kind = "healthy"
	// Retry says that a new attempt began, whose outcome replaces the last one's.
	Retry Kind = "retry"
	// Noise is reported, and is never a cause.
	Noise Kind = "noise"
	// Ignore hides a line from every other rule.
	Ignore Kind = "ignore"
)

var kinds = []Kind{Cause, Broken, Stop, Exit, Wait, Context, Healthy, Retry, Noise, Ignore}

// IsTrouble is true for the kinds that can end up as a report's cause.
func (k Kind) IsTrouble() bool {
	return k == Cause || k == Broken || k == Stop || k == Exit || k == Wait
}

// Keywords that may be given in place of a category in Clears, ExplainedBy and Absorbs.
const (
	// All is every category.
	All = "all"
	// Progress clears what is transient, and anything else if nothing fails later.
	Progress = "progress"
	// Calm clears what is transient and has stopped recurring.
	Calm = "calm"
	// Following says that the script has succeeded, so the errors of its clean-up are no failure.
	Following = "following"
)

// Rule recognises one family of messages, or one state of an object.
type Rule struct {
	ID       string          `yaml:"id"`
	Kind     Kind            `yaml:"kind"`
	Category report.Category `yaml:"category"`

	// Match holds patterns for a message; any one may match.
	Match List `yaml:"match"`
	// State holds patterns for "Kind Aspect=Value Reason", as readers word an object's state.
	State  List `yaml:"state"`
	Unless List `yaml:"unless"`
	// Drop is cut out of the captured detail.
	Drop List `yaml:"drop"`
	// Continues takes the detail from the next lines when it is empty or ends in a colon.
	Continues bool `yaml:"continues"`
	// Split makes one observation for each name in a captured list.
	Split bool `yaml:"split"`

	Subject    Template      `yaml:"subject"`
	Summary    Template      `yaml:"summary"`
	Advice     Advice        `yaml:"advice"`
	Retest     report.Retest `yaml:"retest"`
	Owner      Template      `yaml:"owner"`
	KnownIssue string        `yaml:"known_issue"`
	// Signature is what tells two failures of one subject apart.
	Signature Template     `yaml:"signature"`
	Generic   bool         `yaml:"generic"`
	Stage     report.Stage `yaml:"stage"`

	// Weak marks a catch-all, which yields to every other rule.
	Weak bool `yaml:"weak"`
	// Transient marks trouble that healthy runs pass through.
	Transient bool `yaml:"transient"`
	// Supporting marks trouble that counts only behind some other failure.
	Supporting bool `yaml:"supporting"`
	// ExplainedBy lists the categories that can cause this trouble.
	ExplainedBy List `yaml:"explained_by"`
	// Absorbs lists the categories that are this trouble's evidence.
	Absorbs List `yaml:"absorbs"`
	Clears  List `yaml:"clears"`
	// Forgets lists the captures of context rules that a match clears.
	Forgets List `yaml:"forgets"`

	// Jobs holds patterns for the names of the jobs that the rule is for; see [Set.ForJob].
	Jobs List `yaml:"jobs"`

	Disabled bool     `yaml:"disabled"`
	Expires  string   `yaml:"expires"`
	Examples Examples `yaml:"examples"`

	// File and Line say where the rule is written, and User that a user wrote it.
	File string `yaml:"-"`
	Line int    `yaml:"-"`
	User bool   `yaml:"-"`
	// Order is the rule's place in its Set; the earlier of two rules wins.
	Order int `yaml:"-"`

	overridden  bool
	patterns    []*pattern
	unless      []*pattern
	states, cut []*search.Pattern
}

// BuiltIn is true for a rule of the catalogue that no user's file has changed.
func (r *Rule) BuiltIn() bool { return !r.User && !r.overridden }

// Examples are lines that a rule must and must not match.
type Examples struct {
	Match   List `yaml:"match"`
	NoMatch List `yaml:"no_match"`
}

// Covers is true when a list of categories holds category or All.
func (l List) Covers(category report.Category) bool {
	return slices.Contains(l, All) || slices.Contains(l, string(category))
}

// Values are a match's captures, by name.
type Values map[string]string

// Capture matches the rule against a message. It returns the captures and the
// offset at which the match starts, or nil.
func (r *Rule) Capture(message string) (Values, int) {
	for _, p := range r.patterns {
		if values, start := r.capture(p, message); values != nil {
			return values, start
		}
	}
	return nil, 0
}

func (r *Rule) capture(p *pattern, message string) (Values, int) {
	spans := p.FindStringSubmatchIndex(message)
	if spans == nil || r.excludes(message) {
		return nil, 0
	}
	values := Values{}
	for group, name := range p.names {
		if from, to := spans[2*group], spans[2*group+1]; name != "" && to > from {
			values[name] = message[from:to]
		}
	}
	return values, spans[0]
}

// Trim cuts the rule's Drop patterns out of a detail.
func (r *Rule) Trim(detail string) string {
	for _, cut := range r.cut {
		detail = cut.ReplaceAllString(detail, "")
	}
	return detail
}

func (r *Rule) excludes(text string) bool {
	return slices.ContainsFunc(r.unless, func(p *pattern) bool { return p.MatchString(text) })
}
