// Package observation defines what readers produce and the diagnosis consumes:
// this subject was in this state at this time, says this file at this line.
// All its text has been redacted.
package observation

import (
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// Source is the kind of record that an observation came from.
type Source int8

// The sources, from the least to the most authoritative about a present state.
const (
	// Log is a line that a program printed.
	Log Source = iota
	// Event is a Kubernetes event. It says what happened, and not whether that is still so.
	Event
	// Table is a row of "oc get".
	Table
	// Status is an object's own status.
	Status
)

// IsState is true for an object's present state, as opposed to the history in logs and events.
func (s Source) IsState() bool { return s >= Table }

// Position is a place in a file.
type Position struct {
	// Seq orders the records of a file, also where line breaks were lost.
	Seq  int
	Line int
	Time time.Time
	// Age is how old an event was, for a table that gives no timestamp.
	Age time.Duration
	// Listing numbers the file's tables, to tell a later snapshot from a later row.
	Listing int
	// Routine counts the lines so far that a logger wrote below the level of a warning.
	Routine int
}

// Observation groups one file's mentions of the same problem with the same subject.
type Observation struct {
	Rule      *rules.Rule
	Subject   Subject
	Namespace string
	// Values fill the rule's templates. Of them only "detail" and "reason" mean anything to the diagnosis.
	Values rules.Values
	Facts  Facts
	Source Source
	// About is the object whose event or status message held the match.
	About Subject
	// Step is the ci-operator step or build whose output a combined log was showing.
	Step string
	// Test is the failed test whose output held the match. InFailure is true if that was in its failure message.
	Test      string
	InFailure bool
	// TestInfo describes that test.
	TestInfo TestInfo
	// FromPassingTest is true when a test that passed printed it.
	FromPassingTest bool
	Level           logline.Level
	Count           int
	First, Last     Position
	Evidence        report.Evidence
	// Neighbours returns the lines around the evidence, if they were kept. It redacts them on
	// demand, since a long log has thousands of observations and a report shows few.
	Neighbours func() (before, after []string)
	// Lines returns the matched line and those below it, redacted but otherwise as written. It is nil for an object's state.
	Lines func() message.Block
	// Others are the further errors of a build that were found in the same place, each a different one.
	Others []report.Evidence
	// Fingerprint finds a logged message among the lines of green runs.
	Fingerprint baseline.Fingerprint

	// parsed caches Message, for as long as the detail equals parsedFrom.
	parsed     *message.Message
	parsedFrom string
}

// Message parses the value "detail", on demand because few observations need it. It is never nil.
func (o *Observation) Message() *message.Message {
	if detail := o.Values["detail"]; o.parsed == nil || o.parsedFrom != detail {
		o.parsed = message.Parse(detail)
		o.parsedFrom = detail
	}
	return o.parsed
}

// Original is the whole message that the observation was made in, of which a rule's "detail" may be only a part.
func (o *Observation) Original() *message.Message {
	if o.Lines == nil && o.Values["detail"] != "" {
		return o.Message()
	}
	if o.Lines == nil {
		return message.Parse(o.Evidence.Text)
	}
	block := o.Lines()
	m, lines := message.Read(block)
	if o.Rule.Continues && lines == 1 && strings.Contains(o.Values["detail"], "\n") {
		return message.Parse(block.String())
	}
	for _, other := range o.Others {
		if !strings.Contains(m.Source.String(), other.Text) {
			m.Source = append(m.Source, message.IndentOf(block[0])+other.Text)
			m.Positions = append(m.Positions, message.Parse(other.Text).Positions...)
		}
	}
	return m
}

// Excerpt is the evidence with the lines around it.
func (o *Observation) Excerpt() report.Evidence {
	excerpt := o.Evidence
	if o.Neighbours != nil {
		excerpt.Before, excerpt.After = o.Neighbours()
	}
	return excerpt
}

// Facts are what the diagnosis may act on. Readers and the catalogue give them;
// a capture in a user's rule never does, whatever its name.
type Facts struct {
	// Aspect and Value are a state, such as Available=False or Status=CrashLoopBackOff.
	Aspect, Value string
	// Container, ExitCode and Node are a pod's.
	Container, ExitCode, Node string
	// Object is the name of what a message says was refused or has failed.
	Object string
	// LastLine is what a test printed just before it failed.
	LastLine string
	// LoggingPod is the pod whose log a dump of a whole cluster is showing.
	LoggingPod string
	// Installing is true while a cluster's provisioner is the program that prints.
	Installing bool
}

// Sighting records a subject seen healthy, or a line that says a problem is over.
type Sighting struct {
	// Rule is nil when an object's state showed the health.
	Rule      *rules.Rule
	Namespace string
	Source    Source
	// Reason is the reason of a Normal event.
	Reason string
	Step   string
	At     Position
}

// LoggedStep is a ci-operator step or build, as a log or junit_operator.xml reports it.
type LoggedStep struct {
	// Name may begin with Test, the name of the multi-stage test that it belongs to.
	Name, Test     string
	Failed, Passed bool
	// BestEffort means that ci-operator ignored its failure.
	BestEffort bool
	// Build is true for an image build.
	Build      bool
	Start, End time.Time
	// Evidence is the line that reports its failure, and FailedSeq is that line's Position.Seq.
	Evidence  report.Evidence
	FailedSeq int
}

// Line is a line of output that may say why a step failed, or a neighbour of one.
type Line struct {
	// Text is the message, without the logger's prefix and the indentation.
	Text   string
	Indent int
	Level  logline.Level
	Step   string
	At     Position
	// Count is how often lines of this shape came before the next exit, and Last is where the last one did.
	Count int
	Last  Position
	// Rule is the best rule that matched the line, or nil.
	Rule *rules.Rule
	// Parsed is true for a row of a table, a test runner's own line and the like.
	Parsed      bool
	Fingerprint baseline.Fingerprint
	// Context holds what context rules had captured by then.
	Context rules.Values
	Facts   Facts
}

// File is everything observed in one file.
type File struct {
	Path, Member string
	Observations []*Observation
	// Intervals are states that lasted from their First.Time to their Last.Time: outages, and the runs of failed tests.
	Intervals []*Observation
	// Healthy holds the sightings of each subject.
	Healthy map[Subject][]Sighting
	// Markers are the lines that report a recovery or begin a new attempt.
	Markers []*Sighting
	Steps   []*LoggedStep
	// NonBlockingTests are the failed tests that do not count, in this file or any other.
	NonBlockingTests []NonBlockingTest
	// HasPassedTests is true when a test in the file passed.
	HasPassedTests bool
	// LastPass is the Seq of the last test that passed.
	LastPass int
	// OmitsTests is true when more tests failed than were kept.
	OmitsTests bool
	// Output holds the lines that look like errors, those before each exit, and the last ones. No test printed them.
	Output []Line
	// PodNamespaces holds the namespaces whose pods the file lists.
	PodNamespaces map[string]bool
	// Links are the pages of an aggregated job's failed runs.
	Links []string
	// End has the last record's place and the newest time seen.
	End Position
	// Objects counts the Kubernetes objects recognised, healthy or not.
	Objects int
	// Secrets are the secret values found in the file. They may appear again with nothing that marks them as secret.
	Secrets redact.Known
	// Gaps describe the parts of the file that could not be read.
	Gaps []string
	// Incomplete is true when reading stopped before the file's end.
	Incomplete bool
}
