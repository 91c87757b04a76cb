package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/report"
)

const trials = 1000

// world is one invented history of a job. Its rates are assumptions, and it takes signatures
// to be right, so it tests the verdict's logic and does not measure it. -v prints the shares.
//
// Two sibling jobs run on each new PR and share its bugs, the flakes and the outages. A guilty PR's
// bug is also in two more PRs of its author one time in five, and in a colleague's one time in twenty.
type world struct {
	job
	random *rand.Rand
	flakes []flake
	outage bool
	// inCloud says that the outage is a cause in the environment, and not a failed test.
	inCloud bool
	// siblings names the repository's other jobs, and brokenSibling a test that always fails in the first.
	siblings      []string
	brokenSibling string
}

type flake struct {
	name string
	rate float64
}

func (w *world) chance(p float64) bool { return w.random.Float64() < p }

// run adds a run of a PR that has the given bugs. They show only if the cluster installs.
func (w *world) run(pull int, bugs []string, edits ...edit) {
	switch {
	case w.chance(0.05):
		w.add(pull, "aborted", append(edits, ended(report.ResultAborted))...)
	case w.chance(0.10):
		w.add(pull, "install timeout", append(edits, failing(report.InstallTimeout, report.StageInstall, "install"), generic)...)
	default:
		w.test(pull, bugs, edits...)
	}
}

// test adds a run that got as far as its tests, whose failures come in any order.
func (w *world) test(pull int, bugs []string, edits ...edit) {
	failures := append([]string(nil), bugs...)
	for _, flake := range w.flakes {
		if w.chance(flake.rate) && !strings.Contains(strings.Join(bugs, "\n"), flake.name) {
			failures = append(failures, flake.name)
		}
	}
	if w.outage {
		failures = append(failures, "outage")
	}
	if len(failures) == 0 {
		w.add(pull, green, edits...)
		return
	}
	w.random.Shuffle(len(failures), func(a, b int) { failures[a], failures[b] = failures[b], failures[a] })
	for _, failure := range failures[1:] {
		edits = append(edits, also(failure))
	}
	w.add(pull, failures[0], append(edits, func(r *RunRecord) {
		for i := range r.Findings {
			r.Findings[i].Generic = r.Findings[i].Signature == "bare timeout"
			if name := r.Findings[i].Signature; name == "quota" || name == "outage" && w.inCloud {
				r.Findings[i].Category, r.Findings[i].Retest = report.CloudProvider, report.RetestLater
			}
		}
	})...)
}

// traffic adds runs of other PRs. One PR in ten has a bug of its own, and red ones are often retested.
func (w *world) traffic(runs int) {
	for runs > 0 {
		pull := 100 + len(w.runs)
		var bugs []string
		if w.chance(0.1) {
			bugs = []string{fmt.Sprint("bug of ", pull)}
		}
		w.push(pull, bugs)
		for runs--; runs > 0 && !w.last().passed() && w.chance(0.6); runs-- {
			w.run(pull, bugs)
		}
	}
}

// push runs every job of the repository on a PR, this one last.
func (w *world) push(pull int, bugs []string, edits ...edit) {
	w.runSiblings(pull, bugs, edits...)
	w.run(pull, bugs, edits...)
}

// runSiblings gives the other jobs the same bugs, flakes and outages, which is the worst case for a wrong clearing.
func (w *world) runSiblings(pull int, bugs []string, edits ...edit) {
	for i, name := range w.siblings {
		failures := bugs
		if i == 0 && w.brokenSibling != "" && !slices.Contains(bugs, w.brokenSibling) {
			failures = append(slices.Clone(bugs), w.brokenSibling)
		}
		w.run(pull, failures, append(slices.Clone(edits), in(name))...)
	}
}

func (w *world) last() RunRecord { return w.runs[len(w.runs)-1] }

// earlierCommit gives half of the PRs a run from before their last push.
func (w *world) earlierCommit() {
	if w.chance(0.5) {
		w.run(ourPR, nil, at("earlier"))
	}
}

// guilty ends with the PR's run number n on a commit that has the bug.
func (w *world) guilty(bug string, n int) {
	w.earlierCommit()
	w.traffic(6)
	if w.chance(0.2) {
		w.push(43, []string{bug}, by("author-42"))
		w.push(44, []string{bug}, by("author-42"))
	}
	for pull := 50; w.chance(0.05); pull++ { // a colleague has built on the PR
		w.push(pull, []string{bug})
		w.run(pull, []string{bug})
	}
	for range n {
		w.traffic(2)
		w.test(ourPR, []string{bug})
	}
}

// innocent ends with a run that a flake struck, or with the retests that failed after it.
func (w *world) innocent(flake string) {
	w.earlierCommit()
	w.traffic(8)
	w.test(ourPR, []string{flake})
	for range 2 {
		before := len(w.runs)
		w.traffic(2)
		if w.test(ourPR, nil); w.last().passed() {
			w.runs = w.runs[:before]
			return
		}
	}
}

type scenario struct {
	name  string
	flake float64 // the rate of the flake called "known", if any
	play  func(*world)
}

// clearedAlone counts the runs that the job's own history would have cleared.
const clearedAlone report.Verdict = "elsewhere, without sibling jobs"

// simulate returns the percentage of each verdict.
func (s scenario) simulate(t *testing.T) map[report.Verdict]float64 {
	t.Helper()
	shares := map[report.Verdict]float64{}
	for trial := range uint64(trials) {
		w := &world{random: rand.New(rand.NewPCG(1, trial))} //nolint:gosec // seeded on purpose
		w.flakes = []flake{{"known", s.flake}, {"common", 0.08}, {"seldom", 0.02}, {"bare timeout", 0.02}}
		w.siblings = []string{"e2e-serial", "e2e-upgrade"}
		w.traffic(25)
		s.play(w)
		for i, run := range w.runs { // three jobs' runs are ten minutes apart
			run.Job.Started = w.runs[0].Job.Started.Add(time.Duration(i) * 10 * time.Minute)
		}
		evidence := collect(t, w.checker(20), w.last())
		shares[Judge(evidence).History.Verdict]++
		evidence.Siblings = nil
		if Judge(evidence).History.Verdict == report.VerdictElsewhere {
			shares[clearedAlone]++
		}
	}
	for verdict := range shares {
		shares[verdict] *= 100.0 / trials
	}
	return shares
}

func TestSimulation(t *testing.T) {
	measure := func(s scenario) (cleared, blamed float64) {
		shares := s.simulate(t)
		cleared, blamed = shares[report.VerdictElsewhere], shares[report.VerdictThisChange]
		t.Logf("%s: %.1f%% cleared (%.1f%% without sibling jobs), %.1f%% blamed", s.name, cleared, shares[clearedAlone], blamed)
		return cleared, blamed
	}
	guilty := func(bug string, n int) func(*world) { return func(w *world) { w.guilty(bug, n) } }

	for _, s := range []scenario{
		{"Guilty, a new failure, first run", 0, guilty("new", 1)},
		{"Guilty, a new failure, third run", 0, guilty("new", 3)},
		{"Guilty, a new failure, in a job with a 30% flake", 0.3, guilty("new", 1)},
		{"Guilty, a new failure, during an outage", 0, func(w *world) { w.outage = true; w.guilty("new", 1) }},
		{"Guilty, a bare timeout", 0, guilty("bare timeout", 1)},
		{"Guilty, exceeds a cloud quota, first run", 0, guilty("quota", 1)},
		{"Guilty, exceeds a cloud quota, third run", 0, guilty("quota", 3)},
	} {
		cleared, _ := measure(s)
		assert.Less(t, cleared, 1.0, s.name)
	}
	measure(scenario{"Guilty, breaks a test that always fails in a sibling job", 0, func(w *world) {
		w.brokenSibling = "known"
		w.guilty("known", 1)
	}})
	for _, rate := range []float64{0.1, 0.3} {
		name := fmt.Sprintf("Guilty, fails like a known %.0f%% flake", 100*rate)
		first, _ := measure(scenario{name + ", first run", rate, guilty("known", 1)})
		third, _ := measure(scenario{name + ", third run", rate, guilty("known", 3)})
		assert.Less(t, third, first/3, "retests expose a change that hides behind a flake")
	}
	for _, rate := range []float64{0.01, 0.05, 0.1, 0.3} {
		name := fmt.Sprintf("Innocent, a %.0f%% flake", 100*rate)
		_, blamed := measure(scenario{name, rate, func(w *world) { w.innocent("known") }})
		assert.Less(t, blamed, 5.0, name)
	}
	outage := func(inCloud bool, oldest int) func(*world) {
		return func(w *world) {
			w.earlierCommit()
			w.outage, w.inCloud = true, inCloud
			w.traffic(w.random.IntN(oldest + 1))
			w.test(ourPR, nil)
		}
	}
	cleared, _ := measure(scenario{"Innocent, an outage 0 to 14 runs old", 0, outage(false, 14)})
	assert.Greater(t, cleared, 50.0)
	_, blamed := measure(scenario{"Innocent, the first that a cloud's outage strikes", 0, outage(true, 0)})
	assert.Less(t, blamed, 5.0, "only a flake that fails beside it can be blamed")
	cleared, _ = measure(scenario{"Innocent, an outage that 4 PRs met in sibling jobs only", 0, func(w *world) {
		w.earlierCommit()
		w.outage = true
		for pull := range 4 {
			w.runSiblings(60+pull, nil)
		}
		w.test(ourPR, nil)
	}})
	assert.Greater(t, cleared, 50.0)
}
