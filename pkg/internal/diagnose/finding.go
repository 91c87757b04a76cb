package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// Finding groups all the items about one subject. The embedded item is the most specific.
type Finding struct {
	*Item
	// Items are those that no filter excluded, the most specific first. If Excluded is set, they are all of them.
	Items    []*Item
	Excluded *Filter
	Category report.Category
	// Namespace is the first that any item gives, and Onset when the subject's status says that its state began.
	Namespace string
	Onset     time.Time
	// IsUnmatched is true for a failure that no rule matched. It is built from the likeliest line of the output.
	IsUnmatched bool
	// InCIPod is true when the category is ci-infrastructure only because the pod belongs to CI.
	InCIPod bool
	// Child is set for the cause that an aggregated job's runs share.
	Child *ChildCause

	// line is the output line that an unmatched failure was built from, if any.
	line        *errorline.Candidate
	specificity specificity
	// text is what the finding says, and objects the names of what it is about.
	text    string
	objects []string
	// nameKey is the key of the subject's name, as a test's.
	nameKey string
	// waits is true for a failure that only says that it gave up waiting for something.
	waits bool
	// firstAlike represents this finding's group of duplicates.
	firstAlike *Finding
	// sharesReason is true when another finding has the same alikeKey.
	sharesReason bool
	// listedBy is the wait that lists this operator among several, if nothing else is known about the operator.
	listedBy *Finding
	// testWeight and failedRuns are set for tests: see tests.go.
	testWeight testWeight
	failedRuns int
}

// group makes one finding of each subject's items.
func (r *IndexedRun) group(excluded map[*Item]*Filter) {
	byKey, keyOf := map[findingKey]*Finding{}, r.findingKeys()
	for _, it := range r.items {
		key := keyOf(it)
		// Two cases of one file are two tests, however alike their names.
		f := byKey[key]
		if f != nil && f.Items[0].File == it.File && f.Items[0].Subject != it.Subject {
			key.Subject = it.Subject
		}
		if byKey[key] == nil {
			byKey[key] = &Finding{}
			r.Findings = append(r.Findings, byKey[key])
		}
		byKey[key].Items = append(byKey[key].Items, it)
	}
	for _, f := range r.Findings {
		f.finalize(excluded)
	}
	r.addFailures()
	slices.SortStableFunc(r.Findings, func(a, b *Finding) int { return a.compareNames(b) })
	r.markAlike()
	r.markListedOperators()
}

type findingKey struct {
	observation.Subject
	namespace string
	// place numbers the packages that have a failed test of this name.
	place int
}

// findingKeys tells pods and workloads apart by their namespaces only where a name
// occurs in several, since many lines about a pod give no namespace.
func (r *IndexedRun) findingKeys() func(*Item) findingKey {
	first, inSeveral := map[observation.Subject]string{}, map[observation.Subject]bool{}
	for _, it := range r.items {
		if it.Namespace != "" && (it.Subject.Kind == observation.Pod || vocabulary.Kind.Workloads.Has(it.Subject)) {
			first[it.Subject] = cmp.Or(first[it.Subject], it.Namespace)
			inSeveral[it.Subject] = inSeveral[it.Subject] || first[it.Subject] != it.Namespace
		}
	}
	places := testPlaces{}
	return func(it *Item) findingKey {
		switch {
		case it.Subject.Kind == observation.Test:
			name := observation.TestKey(it.Subject.Name)
			return findingKey{Subject: observation.Subject{Name: name}, place: places.number(name, it.TestInfo)}
		case inSeveral[it.Subject]:
			return findingKey{Subject: it.Subject, namespace: it.Namespace}
		}
		return findingKey{Subject: it.Subject}
	}
}

func (f *Finding) compareNames(other *Finding) int {
	return cmp.Or(f.Subject.Compare(other.Subject), strings.Compare(f.Namespace, other.Namespace),
		strings.Compare(f.TestInfo.Package, other.TestInfo.Package), strings.Compare(f.TestInfo.Suite, other.TestInfo.Suite))
}

// finalize drops the excluded items, and computes the fields that relations use.
func (f *Finding) finalize(excluded map[*Item]*Filter) {
	isExcluded := func(it *Item) bool { return excluded[it] != nil }
	// A subject that has recovered is not broken because it is still rolling out.
	recovered := f.any(func(it *Item) bool {
		return isExcluded(it) && excluded[it].Role == report.Recovered && !it.Rule.Supporting
	})
	if f.any(func(it *Item) bool { return !isExcluded(it) && (!it.Rule.Supporting || !recovered) }) {
		f.Items = slices.DeleteFunc(f.Items, isExcluded)
	}
	slices.SortStableFunc(f.Items, bySpecificity)
	f.Item = f.Items[0]
	f.Excluded = excluded[f.Item]
	f.Category = f.Rule.Category
	f.nameKey = observation.TestKey(f.Subject.Name)
	const mostTexts = 8
	for i, it := range f.Items {
		f.Namespace = cmp.Or(f.Namespace, it.Namespace)
		it.testKey = observation.TestKey(it.Test)
		began := it.First.Time
		hasOnset := it.Rule.State != nil && !it.Rule.Supporting && !began.IsZero()
		if hasOnset && (f.Onset.IsZero() || began.Before(f.Onset)) {
			f.Onset = began
		}
		if i < mostTexts {
			f.text += it.text() + " "
		}
		f.objects = append(f.objects, it.about().Name, it.Facts.Object)
	}
	if f.isBroken() || f.is(observation.Pod) || vocabulary.Kind.Workloads.Has(f.Subject) {
		f.objects = append(f.objects, f.Subject.Name)
	}
	slices.Sort(f.objects)
	f.objects = slices.DeleteFunc(slices.Compact(f.objects), func(name string) bool { return name == observation.Unnamed })
	if f.isCIPodTrouble() {
		f.InCIPod = f.Category != report.CIInfrastructure
		f.Category = report.CIInfrastructure
	}
	f.specificity = f.specificityOf()
	f.waits = f.isWait()
	f.testWeight, f.failedRuns = f.weighTest()
}

// isCIPodTrouble is true for the trouble of CI's own pod, and for such a pod that never started.
func (f *Finding) isCIPodTrouble() bool {
	neverRan := f.Category == report.ImagePull || f.is(observation.Pod) && (f.hasCauseRule() || f.Facts.Value == "Unschedulable")
	return f.File.Role == JobPod || neverRan && vocabulary.Namespace.BuildFarm.In(f.Namespace)
}

var kindOrder = []rules.Kind{rules.Cause, rules.Broken, rules.Stop, rules.Wait, rules.Exit, rules.Noise}

// bySpecificity orders one subject's items: a rule before a catch-all, a reason before
// a state, an object's own status before second-hand reports, the last snapshot before earlier ones.
func bySpecificity(a, b *Item) int {
	order := cmp.Or(
		trueFirst(!a.Rule.Supporting, !b.Rule.Supporting),
		trueFirst(!a.Rule.Weak, !b.Rule.Weak),
		trueFirst(a.Facts.Aspect != "Progressing", b.Facts.Aspect != "Progressing"),
		slices.Index(kindOrder, a.Rule.Kind)-slices.Index(kindOrder, b.Rule.Kind),
	)
	if a.Rule.Kind != rules.Stop {
		order = cmp.Or(order, trueFirst(a.hasDetail(), b.hasDetail()))
	}
	if a.Rule.Kind == rules.Broken {
		order = cmp.Or(order, int(b.Source-a.Source), compareFiles(a.File, b.File), b.Last.Listing-a.Last.Listing,
			trueFirst(!message.IsWriteConflict(a.Values["detail"]), !message.IsWriteConflict(b.Values["detail"])))
	}
	return cmp.Or(
		order,
		trueFirst(a.InFailure, b.InFailure),
		a.Rule.Order-b.Rule.Order,
		trueFirst(a.hasDetail(), b.hasDetail()),
		trueFirst(a.Facts.LastLine != "", b.Facts.LastLine != ""),
		trueFirst(a.Step == "", b.Step == ""),
		int(b.Level-a.Level),
		a.About.Compare(b.About),
		strings.Compare(a.Namespace, b.Namespace),
	)
}

func (it *Item) hasDetail() bool { return it.Values["detail"] != "" }

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (f *Finding) any(fits func(*Item) bool) bool { return slices.ContainsFunc(f.Items, fits) }

func (f *Finding) is(kind observation.Kind) bool { return f.Subject.Kind == kind }
func (f *Finding) isTest() bool                  { return f.is(observation.Test) && f.isStop() }
func (f *Finding) isPod() bool                   { return f.is(observation.Pod) }
func (f *Finding) isOperator() bool              { return f.is(observation.Operator) }
func (f *Finding) hasCauseRule() bool            { return f.Rule.Kind == rules.Cause }
func (f *Finding) isBroken() bool                { return f.Rule.Kind == rules.Broken }
func (f *Finding) isStop() bool                  { return f.Rule.Kind == rules.Stop }
func (f *Finding) isTrouble() bool               { return f.hasCauseRule() || f.isBroken() }

// isFirm is false for a catch-all's match, and for what only restates a failure.
func (f *Finding) isFirm() bool { return !f.Rule.Weak && !f.Rule.Supporting }

// IsUnavailable is true for an operator with Available=False.
func (f *Finding) IsUnavailable() bool { return f.any((*Item).isUnavailable) }

func (f *Finding) operator() *vocabulary.Operator { return vocabulary.OperatorNamed(f.Subject.Name) }
