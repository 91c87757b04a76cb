package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/logline"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// tie is how firmly a finding is joined to the stop that it may explain.
type tie int8

const (
	untied tie = iota
	// coincident: it was broken while the job waited, and nothing better is.
	coincident
	// nearby: it is in the failed step's or test's own output.
	nearby
	// named: the failure names it.
	named
	// quoted: the failure's own message says it.
	quoted
)

var tieReasons = map[tie]string{
	coincident: "It was still broken when the job gave up waiting, and nothing closer to the failure is.",
	nearby:     "It is in the output of what failed, or is what that waited for, and nothing shows that it recovered.",
	named:      "The failure names it, and nothing shows that it recovered.",
	quoted:     "The failure's own message says it.",
}

// tieTo returns the firmest tie between a finding and a stop. A nil stop stands
// for a job that failed without saying what gave up.
func (d *diagnosis) tieTo(stop, f *finding, told string) tie {
	if stop != nil && !stop.lead.Rule.ExplainedBy.Covers(f.category) && !stop.lead.Rule.Absorbs.Covers(f.category) {
		return untied
	}
	best := untied
	for _, it := range f.items {
		switch {
		case it.struck != nil: // it explains those tests and nothing else
		case stop != nil && stop.isTest():
			best = max(best, d.tieToTest(stop, f, it, told))
		default:
			best = max(best, d.tieToStep(stop, f, it, told))
		}
	}
	switch {
	case !f.lead.Rule.Supporting:
		return best
	case best < named:
		return untied
	}
	return nearby // it only restates the failure, so whatever says more may win
}

func (d *diagnosis) tieToStep(stop, f *finding, it *item, told string) tie {
	waits := stop != nil && stop.waits() || stop == nil && d.polling()
	switch {
	case stop != nil && stop.quotes(it):
		return quoted
	case it.file.Role == PodLog:
		return untied
	case it.file.Role == JobPod:
		return nearby
	case it.Source == observe.Log && !d.stillCounts(stop, it):
		return untied
	case f.isNamedIn(told) && (it.file.Role == PrimaryLog || waits || stop == nil):
		return named
	case it.file.Role == PrimaryLog:
		return nearby
	case it.file.Role == AuxiliaryLog && (waits || stop == nil && it.recurs() || it.Level >= logline.Error && stop != nil):
		return coincident
	case waits && f.couldHoldUp(stop):
		return coincident
	}
	return untied
}

// stillCounts is true for a logged message that is more than something the run got past.
func (d *diagnosis) stillCounts(stop *finding, it *item) bool {
	waits, loud := stop != nil && stop.waits(), it.Level.IsLoud()
	switch {
	case it.Rule.Transient && stop != nil && isCut(stop.category):
		return it.recurs() || it.Count >= 3 && it.lasts(d)
	case waits && it.Rule.Category == report.CloudProvider && !it.Rule.Transient && stop.category == report.InstallTimeout:
		return true // the installer logs its providers' errors at debug level
	case it.Rule.Transient || it.Rule.Weak:
		return it.lasts(d) && (loud || it.Count >= 3 || it.Rule.Kind == brokenKind && waits)
	case stop != nil && !stop.lead.Rule.Weak && !isCut(stop.category) && it.file.Role == PrimaryLog:
		return loud || waits
	}
	return it.lasts(d)
}

// quotes is true when an item stands in the stop's own message.
func (f *finding) quotes(it *item) bool {
	return it.About == f.subject || slices.ContainsFunc(f.items, func(own *item) bool {
		return own.file == it.file && it.Source == observe.Log && (own.Last.Seq == it.Last.Seq || own.First.Seq == it.First.Seq)
	})
}

// isNamedIn is true when a text names the finding's object or namespace.
func (f *finding) isNamedIn(text string) bool {
	if f.is("operator") {
		return hasWord(text, f.name()) && (strings.Contains(text, "perator") || strings.Contains(f.name(), "-")) || signsOf(f.name(), text)
	}
	if namespace := f.namespace(); namespace != "default" && hasWord(text, namespace) && !strings.Contains(text, "-n "+namespace+" --field-selector") {
		return true
	}
	// The platform's and other tests' pods share words with too much.
	crowd := isPlatform(f.namespace()) || testNamespace.MatchString(f.namespace())
	return slices.ContainsFunc(f.objects(), func(name string) bool {
		stem := observe.Stem(name)
		return hasWord(text, name) && name != "version" || strings.Contains(stem, "-") && hasWord(text, stem) && !testNamespace.MatchString(f.namespace()) ||
			!crowd && f.lead.Source != observe.Log && shareWord(name, text)
	})
}

// testNamespace matches the namespaces that e2e frameworks make for one test each.
var testNamespace = regexp.MustCompile(`^e2e-(?:test-|.*-\d+$)|-\d{2,4}$`)

// couldHoldUp is true for gathered trouble that a wait may have been held up by, though it does not name it.
func (f *finding) couldHoldUp(stop *finding) bool {
	switch {
	case f.is("operator"):
		return !operatorTable()[f.name()].Peripheral && (!stop.namesWorkload() || f.unavailable())
	case f.is("node"), f.is("machine"), f.is("hostedcluster"), f.is("nodepool"), f.is("clusterdeployment"), f.is("machineconfigpool"), f.is("clusterversion"):
		return !stop.namesWorkload() || f.is("node")
	case stop != nil && stop.category == report.DegradedOperators:
		return false
	}
	return !stop.namesWorkload() && !f.lead.Rule.Weak && !isPlatform(f.namespace()) && !testNamespace.MatchString(f.namespace())
}

// namesWorkload is true for a stop that only what it names can explain. A job's time limit
// is one, since a long job always has something broken.
func (f *finding) namesWorkload() bool {
	return f != nil && (isCut(f.category) || f.is("pod") || slices.ContainsFunc(owners, f.is))
}

var (
	// asksForIt matches the names of tests whose business is to be refused or to see a pod fail.
	asksForIt = regexp.MustCompile(`(?i)reject|\bden(?:y|ies|ied)|deny|forbid|disallow|prevent|should block|\bblock(?:s|ed)\b|invalid|should ?not|shouldn't|cannot|` +
		`should ?fail|fails? (?:to|when|if|with)|negative|exceeded quota|resource ?quota|immutab|non-?exist|unschedulable|predicates|crash ?loop|\boom|back-?off`)
	// comparesIt matches failures that hold an error only as a value compared with another.
	comparesIt = regexp.MustCompile(`(?i)to (?:contain substring|match (?:error|regular))|\bwant(?:ed)?\b|does not contain|not equal:|` +
		`expected (?:an )?(?:error|err\b)(?:[^:]|$)|error message not equal|DID NOT RAISE|assert .* in `)
	unexpectedly = regexp.MustCompile(`(?i)unexpected error|expected success|to succeed|not to have occurred`)
)

func (d *diagnosis) tieToTest(test, f *finding, it *item, told string) tie {
	name := test.name()
	own := it.Test != "" && (observe.TestKey(it.Test) == observe.TestKey(name) || strings.HasPrefix(name, it.Test+"/"))
	refusal := f.category == report.AdmissionRejection || f.category == report.ImagePull || f.category == report.WorkloadFailure
	provokes := refusal && asksForIt.MatchString(observe.Untagged(name))
	switch {
	case f.kind() == stopKind && (!own || it.Rule.Weak && it.Rule.Stage != report.StageInstall || f.category == report.WorkloadFailure):
		return untied
	case own && it.InFailure:
		if comparesIt.MatchString(test.text()) && !unexpectedly.MatchString(test.text()) || provokes && !unexpectedly.MatchString(test.text()) && !it.Rule.Transient {
			return untied
		}
		return quoted
	case provokes || it.Test != "" && !own || it.file.Role == PodLog:
		return untied
	case !test.waits():
		// A test of the cluster's health fails by assertion.
		if f.is("operator") && it.file.Role == ClusterState && f.isNamedIn(test.text()) {
			return named
		}
		return untied
	case it.Source == observe.Log && (it.Rule.Transient || it.Rule.Weak) && it.Count < 2 && !it.Level.IsLoud():
		return untied
	case f.isNamedIn(told):
		return named
	case own:
		// A failed test's dump of the whole cluster shows other tests' pods too.
		if isPlatform(f.namespace()) && f.is("pod") || it.Rule.Weak {
			return untied
		}
		return nearby
	case it.file.Role == ClusterState:
		if !f.is("operator") && f.couldHoldUp(test) {
			return coincident
		}
	case it.lasts(d) && !it.Rule.Weak && (it.file != test.lead.file || it.Last.Seq > test.lead.First.Seq || it.Source != observe.Log):
		return coincident
	}
	return untied
}
