package diagnose

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// An outage that ended is the exception to "the last state wins": it can be the
// cause of the tests that failed while it lasted.

// lostAPI matches a test's failure to get an answer from the API servers or etcd.
var lostAPI = regexp.MustCompile(`etcdserver:|:6443\b.*(?:refused|reset|timeout|EOF|connection lost|no route)|unable to handle the request|apiserver is shutting down`)

// lostDNS matches a failure to look a name up.
var lostDNS = regexp.MustCompile(`(?i)could not resolve|no such host|failure in name resolution|server misbehaving`)

// admitOutages adds the outages that struck the failed tests as items that stand, and the rest as recovered.
func (d *diagnosis) admitOutages() {
	runs, outages := d.spells()
	if !slices.ContainsFunc(d.Files, func(file File) bool { return file.Role == PrimaryLog && len(file.Intervals) == 0 }) {
		d.items = append(d.items, runs...) // nothing else tells of them
	}
	// failures holds what the files say of each failed test.
	failures, told := map[string]string{}, map[string]bool{}
	for _, it := range d.items {
		if told[it.Subject] = true; it.aside == "" && strings.HasPrefix(it.Subject, "test/") {
			failures[keyOf(it)] += it.Evidence.Text + " " + it.Values["detail"] + " "
		}
	}
	failed := failedRuns(runs, failures)
	for _, outage := range outages {
		if outage.struck = struckBy(outage, failed); outage.struck == nil {
			outage.aside, outage.why = report.Recovered, "It lasted "+outage.lasted()+", and does not account for the failed tests."
		}
		if outage.struck != nil || !told[outage.Subject] {
			d.items = append(d.items, outage)
		}
	}
}

func (d *diagnosis) spells() (runs, outages []*item) {
	for i := range d.Files {
		for _, o := range d.Files[i].Intervals {
			switch it := (&item{Observation: o, file: &d.Files[i]}); {
			case o.Rule.Kind == stopKind:
				runs = append(runs, it)
			case o.Rule.Kind == brokenKind && !o.Rule.Supporting:
				outages = append(outages, it)
			}
		}
	}
	return runs, outages
}

// failedRun is when a failed test ran, and what it said.
type failedRun struct {
	*item
	key, failure string
	// likeOutage is true when any outage could have failed it so.
	likeOutage bool
}

// failedRuns leaves out the tests that are excused, and the monitor's own, which have no run.
func failedRuns(runs []*item, failures map[string]string) (failed []failedRun) {
	taken := map[string]bool{}
	for _, run := range runs {
		key := keyOf(run)
		if failure, counts := failures[key]; counts && !taken[key] {
			likeOutage := waitWording.MatchString(failure) || lostAPI.MatchString(failure) || len(failures) >= massFailure
			taken[key], failed = true, append(failed, failedRun{run, key, failure, likeOutage})
		}
	}
	return failed
}

// struckBy returns the keys of the failed tests that an outage accounts for. Long
// runs always have some outage, so it must account for most, and by more than chance.
func struckBy(outage *item, failed []failedRun) (struck []string) {
	named := false
	for _, run := range failed {
		if !outage.spans(run.item) {
			continue
		}
		if shows := outage.showsIn(run.failure); shows || run.likeOutage {
			struck, named = append(struck, run.key), named || shows
		}
	}
	if 2*len(struck) > len(failed) && (named || len(struck) >= severalTests && outage.hurtsAll()) {
		return struck
	}
	return nil
}

// spans is true when an outage was on as a test failed, or for half of its run.
func (it *item) spans(run *item) bool {
	began, ended := it.First.Time, it.Last.Time
	start, end := run.First.Time, run.Last.Time
	shared := min(ended.Sub(start), ended.Sub(began), end.Sub(began), end.Sub(start))
	// A test cleans up between its failure and its end.
	return shared >= 0 && (end.Sub(ended) <= clockSlack || 2*shared >= end.Sub(start))
}

// showsIn is true when a test's failure names the outage's subject, or is what that one's loss looks like.
func (it *item) showsIn(failure string) bool {
	kind, name := observe.Split(it.Subject)
	if kind != "operator" {
		return hasWord(failure, name)
	}
	servesAPI := name == "kube-apiserver" || needs("kube-apiserver", name)
	return signsOf(name, failure) || hasWord(failure, "openshift-"+name) ||
		servesAPI && lostAPI.MatchString(failure) || name == "dns" && lostDNS.MatchString(failure)
}

// hurtsAll is true for an outage that can fail a test of anything.
func (it *item) hurtsAll() bool {
	kind, name := observe.Split(it.Subject)
	return kind == "node" || operatorTable()[name].Vital || needs("kube-apiserver", name) ||
		it.Values["aspect"] == "Available" && needs("authentication", name)
}

func (it *item) lasted() string {
	return strings.Replace(it.Last.Time.Sub(it.First.Time).Round(time.Second).String(), "m0s", "m", 1)
}

// outage is the finding's item that struck tests, where nothing shows that it is broken still.
func (f *finding) outage() *item {
	if slices.ContainsFunc(f.items, func(it *item) bool { return it.struck == nil && !it.Rule.Supporting }) || f.lead.struck == nil {
		return nil
	}
	return f.lead
}

// explainByOutages lays each test on the outage that struck it.
func (d *diagnosis) explainByOutages(suspects []*finding) {
	for _, f := range suspects {
		for _, it := range f.items {
			for _, key := range it.struck {
				if test := d.subjects[key]; slices.Contains(d.stops, test) && test.follow(f, "It failed while that was down.") {
					test.tie = coincident
					f.root().why = "Most of the failed tests failed while it was down, and in the way that an outage fails a test."
					d.addCause(f.root())
				}
			}
		}
	}
}

// mayShareOutage is true when nothing explains the failed tests, and the monitor's intervals might.
func (d *diagnosis) mayShareOutage() bool {
	tests, waiting := 0, 0
	for _, stop := range d.stops {
		if !stop.isTest() || stop.parent != nil {
			continue
		}
		if tests++; lostAPI.MatchString(stop.text()) {
			return true
		}
		if stop.waits() {
			waiting++
		}
	}
	return waiting >= severalTests || tests >= massFailure
}
