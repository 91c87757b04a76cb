package diagnose

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

const (
	causeKind  = rules.Cause
	brokenKind = rules.Broken
	stopKind   = rules.Stop
)

// item is an observation, and what vetting made of it.
type item struct {
	*observe.Observation
	file *File
	// aside is the role of an item that was set aside, and why the reason.
	aside report.Role
	why   string
	// struck holds, for an outage that ended, the keys of the tests that it failed.
	struck []string
}

// about is the object that the item was said of.
func (it *item) about() string { return cmp.Or(it.About, it.file.Pod) }

func (it *item) ends() bool { return it.Rule.Kind == rules.Stop || it.Rule.Kind == rules.Exit }

// finding is all the items about one subject.
type finding struct {
	subject  string
	category report.Category
	// items are those that stand, the most telling first, or else those set aside.
	items []*item
	lead  *item

	// parent is the finding that this one follows from, by a tie of that strength.
	parent *finding
	tie    tie
	why    string
	// absorbed means that the finding is its parent's evidence, and folded that it
	// is the same trouble again and is not listed.
	absorbed, folded bool
}

// group makes one finding of each subject's items.
func (d *diagnosis) group() {
	d.subjects = map[string]*finding{}
	for _, it := range d.items {
		key := keyOf(it)
		f := d.subjects[key]
		// Two cases of one file are two tests, however alike their names.
		if f != nil && f.subject != it.Subject && f.items[0].file == it.file {
			key, f = it.Subject, d.subjects[it.Subject]
		}
		if f == nil {
			f = &finding{subject: it.Subject}
			d.subjects[key], d.findings = f, append(d.findings, f)
		}
		f.items = append(f.items, it)
	}
	for _, f := range d.findings {
		if slices.ContainsFunc(f.items, func(it *item) bool { return it.aside == "" && !it.Rule.Supporting }) ||
			!slices.ContainsFunc(f.items, func(it *item) bool { return it.aside == report.Recovered && !it.Rule.Supporting }) &&
				slices.ContainsFunc(f.items, func(it *item) bool { return it.aside == "" }) {
			f.items = slices.DeleteFunc(f.items, func(it *item) bool { return it.aside != "" })
		}
		slices.SortStableFunc(f.items, moreTelling)
		f.lead = f.items[0]
		f.category = f.lead.Rule.Category
		if f.isCIsOwn() {
			f.category = report.CIInfrastructure
		}
	}
}

// buildFarm matches the namespaces in which Prow and ci-operator run their own pods.
var buildFarm = regexp.MustCompile(`^(?:test-pods|ci-op-[a-z0-9]+)$`)

// isCIsOwn is true for the trouble of CI's own pod, and for such a pod that never started.
func (f *finding) isCIsOwn() bool {
	neverRan := f.category == report.ImagePull || f.is("pod") && (f.kind() == causeKind || f.lead.Values["value"] == "Unschedulable")
	return f.lead.file.Role == JobPod || neverRan && buildFarm.MatchString(f.namespace())
}

func keyOf(it *item) string {
	if kind, name := observe.Split(it.Subject); kind == "test" {
		return "test key " + observe.TestKey(name)
	}
	return it.Subject
}

var kindOrder = []rules.Kind{rules.Cause, rules.Broken, rules.Stop, rules.Wait, rules.Exit, rules.Noise}

// moreTelling orders one subject's items: a reason before a state, a rule before a
// catch-all, an object's own status before hearsay, the last snapshot before earlier ones.
func moreTelling(a, b *item) int {
	order := cmp.Or(
		falseFirst(a.Rule.Supporting, b.Rule.Supporting),
		falseFirst(a.Rule.Weak, b.Rule.Weak),
		slices.Index(kindOrder, a.Rule.Kind)-slices.Index(kindOrder, b.Rule.Kind),
		falseFirst(a.Values["detail"] == "" && a.Rule.Kind != stopKind, b.Values["detail"] == "" && b.Rule.Kind != stopKind),
	)
	if a.Rule.Kind == brokenKind {
		order = cmp.Or(order, int(b.Source-a.Source))
		if a.file == b.file {
			order = cmp.Or(order, b.Last.Listing-a.Last.Listing)
		}
	}
	return cmp.Or(
		order, falseFirst(!a.InFailure, !b.InFailure), a.Rule.Order-b.Rule.Order,
		falseFirst(a.Values["detail"] == "", b.Values["detail"] == ""),
		// A step's own files are better to link to than ci-operator's copy of them.
		falseFirst(a.Step != "", b.Step != ""), int(b.Level-a.Level),
	)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

func (f *finding) stands() bool     { return f.lead.aside == "" }
func (f *finding) kind() rules.Kind { return f.lead.Rule.Kind }

func (f *finding) is(kind string) bool { return strings.HasPrefix(f.subject, kind+"/") }
func (f *finding) isTest() bool        { return f.is("test") }

func (f *finding) name() string {
	_, name := observe.Split(f.subject)
	return name
}

func (f *finding) namespace() string {
	for _, it := range f.items {
		if it.Namespace != "" {
			return it.Namespace
		}
	}
	return ""
}

// text is what the finding's items say, for looking up names in.
func (f *finding) text() string {
	var text strings.Builder
	for _, it := range f.items[:min(len(f.items), 8)] {
		text.WriteString(it.Evidence.Text + " " + it.Values["reason"] + " ")
	}
	return text.String()
}

// objects are the names of the things that the finding is about.
func (f *finding) objects() []string {
	var names []string
	if f.kind() == brokenKind || f.is("pod") || f.is("deployment") {
		names = append(names, f.name())
	}
	for _, it := range f.items {
		_, about := observe.Split(it.about())
		for _, name := range []string{about, it.Values["object"]} {
			if name != "" && name != "unnamed" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (f *finding) root() *finding {
	for f.parent != nil {
		f = f.parent
	}
	return f
}

// follow makes f a consequence of cause, unless it has one or that would close a circle.
func (f *finding) follow(cause *finding, why string) bool {
	if f.parent != nil || cause.root() == f {
		return false
	}
	f.parent, f.why = cause, why
	return true
}

// absorbInto makes f evidence of another finding.
func (f *finding) absorbInto(whole *finding, why string) {
	f.absorbed = f.follow(whole, why) || f.absorbed
}

// foldInto makes f one more sighting of another finding.
func (f *finding) foldInto(same *finding) {
	if f.follow(same, "") {
		f.absorbed, f.folded = true, true
	}
}

// standing returns the findings that stand and pass a test.
func (d *diagnosis) standing(keep func(*finding) bool) []*finding {
	var kept []*finding
	for _, f := range d.findings {
		if f.stands() && keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// family returns a finding and all that is its evidence.
func (d *diagnosis) family(whole *finding) []*finding {
	members := []*finding{whole}
	for i := 0; i < len(members); i++ {
		for _, f := range d.findings {
			if f.absorbed && f.parent == members[i] {
				members = append(members, f)
			}
		}
	}
	return members
}

var waitWording = regexp.MustCompile(`(?i)timed? ?out|deadline exceeded|\bnever\b|not (?:yet )?(?:ready|available|running)|` +
	`to (?:be|become) (?:ready|available|running)|fail\w* (?:to wait|waiting)|gave up|connection (?:refused|reset)|no route to host|` +
	`unable to connect|unable to handle the request|service ?unavailable|no endpoints|etcdserver:|\bEOF\b|did(?: not|n't) (?:become|reach|start|come|\w+ within)`)

// waits is true for a stop that says only that something else did not happen.
func (f *finding) waits() bool {
	switch f.category {
	case report.TestFailure:
		return waitWording.MatchString(f.text())
	case report.InstallFailure, report.BuildFailure, report.CIInfrastructure, report.MergeConflict, report.Aborted:
		return false
	default:
		return f.kind() == stopKind
	}
}
