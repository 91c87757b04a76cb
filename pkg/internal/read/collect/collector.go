// Package collect receives what every reader finds. It runs the rules, merges repeats
// of a problem into one entry, and bounds its memory whatever the file holds. Text
// is stored raw and redacted on the way out, before anything is shortened for display.
package collect

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// Bounds on what one file may leave in memory.
const (
	maxEntriesPerRule = 512
	maxTextBytes      = 8 << 20
	maxSubjects       = 50_000
	maxMarks          = 1000
)

// Outcome is how a test ended.
type Outcome int8

// The outcomes. The output of a test that never ends is treated as ordinary log output.
const (
	Open Outcome = iota
	Passed
	Failed
)

// Scope is one test's output. A runner prints the name and outcome after the
// output, so entries point at the scope and read it at the end.
type Scope struct {
	Test    string
	Outcome Outcome
	// Info is nil until the test has failed.
	Info *observation.TestInfo
}

// Origin is where a message or state was found.
type Origin struct {
	At     observation.Position
	Source observation.Source
	Level  logline.Level
	// About is the subject of the object that the message belongs to.
	About     observation.Subject
	Namespace string
	Step      string
	Scope     *Scope
	InFailure bool
	// Count and Since are an event's repeats and the time a state began.
	Count int
	Since time.Time
	// IsInterval says that the state ended, at At.Time.
	IsInterval bool
}

// Collector collects one file's observations.
type Collector struct {
	// At, Step and Scope say where in the file the reader is.
	At    observation.Position
	Step  string
	Scope *Scope
	// Pinned is the one line of the file that holds all the text being read, or 0.
	Pinned int
	// File is the result. Readers write to it directly what needs no merging: steps, links and counts.
	File *observation.File

	rules      *rules.Set
	stateRules map[stateKey]*rules.Rule
	candidates []rules.Candidate
	matcher    rules.Matcher
	context    *context

	entries   map[key]*entry
	byRule    map[*rules.Rule][]*entry
	textBytes int
	// lastFull is the rule that was last reported to have too many entries.
	lastFull *rules.Rule
	// troubled holds the names of the objects that some entry is about.
	troubled    map[string]bool
	nonBlocking map[observation.NonBlockingTest]bool
	// lastTrouble and markedAt let a retry or recovery rule be skipped when nothing has failed since it last matched.
	lastTrouble int
	markedAt    []int

	// bytesSeen is the size of the lines so far.
	bytesSeen int
	// indent is the indentation of the line on which the rules are running.
	indent   string
	recent   recent
	commands commands
	output   output
}

type key struct {
	rule            *rules.Rule
	subject, about  observation.Subject
	namespace, step string
	scope           *Scope
	inFailure       bool
	// since keeps apart the intervals of one state.
	since int64
}

type entry struct {
	key
	origin      Origin
	first, last observation.Position
	// A debug line often echoes an error that is logged again, so the two are counted apart.
	count, debugCount int
	// text is the message that matched, or for a state the text to show.
	text          string
	values        rules.Values
	isState       bool
	context       *context
	before, after []string
	// indent is the indentation of the line that matched.
	indent string
	// others are the different errors that a build gave for the same subject.
	others []otherError
}

type otherError struct {
	line int
	text string
}

// addOther notes a further error of a compiler or linter, and says whether it differs from the entry's own.
func (e *entry) addOther(line int, text string) bool {
	const maxOthers = 14
	if e.rule.Kind != rules.Cause || e.rule.Category != report.BuildFailure || text == e.text {
		return false
	}
	if len(e.others) < maxOthers && !slices.ContainsFunc(e.others, func(other otherError) bool { return other.text == text }) {
		e.others = append(e.others, otherError{line, text})
	}
	return true
}

func (e *entry) add(from Origin) {
	if !from.At.Time.Before(e.last.Time) || from.Source != observation.Event {
		e.last = from.At
	}
	if from.Level == logline.Debug {
		e.debugCount += max(from.Count, 1)
	} else {
		e.count += max(from.Count, 1)
	}
}

// New starts the collector of a file, or of a member of an archive in the job.
func New(set *rules.Set, path, member string) *Collector {
	return &Collector{
		File: &observation.File{
			Path: path, Member: member,
			Healthy: map[observation.Subject][]observation.Sighting{}, PodNamespaces: map[string]bool{},
		},
		context:     &context{},
		rules:       set,
		stateRules:  map[stateKey]*rules.Rule{},
		entries:     map[key]*entry{},
		byRule:      map[*rules.Rule][]*entry{},
		troubled:    map[string]bool{},
		nonBlocking: map[observation.NonBlockingTest]bool{},
		markedAt:    slices.Repeat([]int{-1}, len(set.Rules())),
	}
}

// Rules returns the rules that the collector runs.
func (c *Collector) Rules() *rules.Set { return c.rules }

// Advance moves to the next record, which is on the given line.
func (c *Collector) Advance(line int) {
	c.At = observation.Position{Seq: c.At.Seq + 1, Line: cmp.Or(c.Pinned, line), Routine: c.At.Routine}
}

// Here is the origin of something at the reader's position.
func (c *Collector) Here(source observation.Source) Origin {
	return Origin{At: c.At, Source: source, Step: c.Step, Scope: c.Scope}
}

// NoteTime notes a time in the file, so that the diagnosis can tell old events from new.
func (c *Collector) NoteTime(moment time.Time) {
	if moment.After(c.File.End.Time) {
		c.File.End.Time = moment
	}
}

// Gap records, once, something that could not be read.
func (c *Collector) Gap(reason string) {
	if len(c.File.Gaps) < 5 && !slices.Contains(c.File.Gaps, reason) {
		c.File.Gaps = append(c.File.Gaps, reason)
	}
}

// Fail records why a document could not be read. Hitting a limit makes the file incomplete: the unread part may hold a failure.
func (c *Collector) Fail(err error) {
	c.Gap(artifact.Reason(err))
	if _, overLimit := errors.AsType[*artifact.LimitError](err); overLimit {
		c.File.Incomplete = true
	}
}

// NonBlocking says that a test's failure does not count.
func (c *Collector) NonBlocking(name string, info observation.TestInfo) {
	test := observation.NonBlockingTest{Name: name, TestInfo: info}
	if !c.nonBlocking[test] && len(c.nonBlocking) < maxSubjects {
		c.nonBlocking[test] = true
		c.File.NonBlockingTests = append(c.File.NonBlockingTests, observation.NonBlockingTest{Name: nameOf(name), TestInfo: redactInfo(&info)})
	}
}

// Troubled reports whether a problem has been recorded for an object of this name.
func (c *Collector) Troubled(name []byte) bool { return c.troubled[string(name)] }

// Evidence quotes text at the reader's line.
func (c *Collector) Evidence(text string) report.Evidence {
	return c.evidence(c.At.Line, redact.Text(text))
}

func (c *Collector) evidence(line int, redacted string) report.Evidence {
	return report.Evidence{Path: c.File.Path, Member: c.File.Member, Line: line, Text: message.Excerpt(redacted, evidenceBytes)}
}

// record merges one occurrence of a problem into its entry.
func (c *Collector) record(rule *rules.Rule, subject observation.Subject, from Origin, fresh entry) {
	from.At.Line = cmp.Or(c.Pinned, from.At.Line)
	k := key{rule, subject, from.About, from.Namespace, from.Step, from.Scope, from.InFailure, 0}
	if from.IsInterval {
		k.since = from.Since.Unix()
	}
	if rule.Kind == rules.Noise {
		k = key{rule: rule, subject: subject}
	} else {
		c.lastTrouble = max(c.lastTrouble, from.At.Seq)
		if name := from.About.Name; name != "" && len(c.troubled) < maxSubjects {
			c.troubled[name] = true
		}
	}
	e, known := c.entries[k]
	if !known {
		c.makeRoom(rule)
		e = &entry{key: k, first: from.At}
		if !from.Since.IsZero() {
			e.first.Time = from.Since
		}
		c.entries[k] = e
		c.byRule[rule] = append(c.byRule[rule], e)
	}
	if known && e.addOther(from.At.Line, fresh.text) {
		e.last = from.At
		return
	}
	e.add(from)
	// A cause is quoted from its first occurrence, and a state or a stop from its last.
	quotesLatest := rule.Kind != rules.Cause && rule.Kind != rules.Noise
	saysLess := !fresh.isState && fresh.values["detail"] == "" && e.values["detail"] != ""
	keepsFirst := !quotesLatest && (from.Level == e.origin.Level || e.origin.Level.IsLoud())
	if known && (saysLess && rule.Kind == rules.Stop || from.Level < e.origin.Level || keepsFirst) {
		return
	}
	c.textBytes += len(fresh.text) - len(e.text)
	e.origin, e.context = from, c.context
	e.text, e.values, e.isState = fresh.text, fresh.values, fresh.isState
	if from.Source == observation.Log && from.At.Seq == c.At.Seq {
		c.recent.surround(e, c.indent)
	}
}

// SkipHealthyPod only counts a healthy pod, and returns true, if the file has listed too
// many to record and this one has had no problem.
func (c *Collector) SkipHealthyPod(namespace, name string) bool {
	if len(c.File.Healthy) < maxSubjects || c.troubled[name] {
		return false
	}
	c.countPod(namespace)
	c.File.Objects++
	return true
}

func (c *Collector) countPod(namespace string) {
	if len(c.File.PodNamespaces) < maxSubjects {
		c.File.PodNamespaces[namespace] = true
	}
}

// Healthy records that a subject was seen healthy. reason is set when a Normal event showed it.
func (c *Collector) Healthy(subject observation.Subject, reason string, from Origin) {
	seen, known := c.File.Healthy[subject]
	if !known && len(c.File.Healthy) >= maxSubjects && !c.troubled[subject.Name] {
		return
	}
	sighting := observation.Sighting{Namespace: from.Namespace, Source: from.Source, Reason: reason, Step: from.Step, At: from.At}
	same := slices.IndexFunc(seen, func(s observation.Sighting) bool { return s.Namespace == from.Namespace && s.Reason == reason })
	switch {
	case same >= 0:
		seen[same] = sighting
	case len(seen) < 32:
		c.File.Healthy[subject] = append(seen, sighting)
	}
}

func (c *Collector) mark(rule *rules.Rule, from Origin) {
	c.markedAt[rule.Order] = from.At.Seq
	if len(c.File.Markers) == maxMarks {
		c.File.Markers = slices.Delete(c.File.Markers, 0, maxMarks/2)
	}
	c.File.Markers = append(c.File.Markers, &observation.Sighting{Rule: rule, Step: from.Step, At: from.At})
}

// Finish returns what was observed, in the order of the file.
func (c *Collector) Finish() *observation.File {
	for rule := range c.byRule {
		c.foldPassed(rule)
	}
	entries := slices.SortedFunc(maps.Values(c.entries), func(a, b *entry) int {
		return cmp.Or(a.first.Seq-b.first.Seq, a.rule.Order-b.rule.Order,
			a.subject.Compare(b.subject), a.about.Compare(b.about), cmp.Compare(a.namespace, b.namespace))
	})
	for _, e := range entries {
		if e.origin.IsInterval {
			c.File.Intervals = append(c.File.Intervals, c.observation(e))
		} else {
			c.File.Observations = append(c.File.Observations, c.observation(e))
		}
	}
	c.File.Output = c.outputLines()
	c.File.End.Seq, c.File.End.Line, c.File.End.Routine = c.At.Seq, c.At.Line, c.At.Routine
	return c.File
}
