package history

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/report"
)

const trials = 1000

// world is one invented history of a job. docs/history.md describes the model.
type world struct {
	job
	random *rand.Rand
	flakes []flake
	outage bool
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
	w.add(pull, failures[0], append(edits, func(r *Run) {
		for i := range r.Findings {
			r.Findings[i].Generic = r.Findings[i].Signature == "bare timeout"
		}
	})...)
}

// traffic adds runs of other PRs. One PR in ten has a bug of its own, and red ones are often retested.
func (w *world) traffic(runs int) {
	for end := len(w.runs) + runs; len(w.runs) < end; {
		pull := 100 + len(w.runs)
		var bugs []string
		if w.chance(0.1) {
			bugs = []string{fmt.Sprint("bug of ", pull)}
		}
		for w.run(pull, bugs); len(w.runs) < end && !w.last().passed() && w.chance(0.6); {
			w.run(pull, bugs)
		}
	}
}

func (w *world) last() Run { return w.runs[len(w.runs)-1] }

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
		w.run(43, []string{bug}, by("author-42"))
		w.run(44, []string{bug}, by("author-42"))
	}
	for pull := 50; w.chance(0.05); pull++ { // a colleague has built on the PR
		w.run(pull, []string{bug})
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

// simulate returns the percentage of each verdict.
func (s scenario) simulate(t *testing.T) map[report.Verdict]float64 {
	t.Helper()
	shares := map[report.Verdict]float64{}
	for trial := range uint64(trials) {
		w := &world{random: rand.New(rand.NewPCG(1, trial))} //nolint:gosec // seeded on purpose
		w.flakes = []flake{{"known", s.flake}, {"common", 0.08}, {"seldom", 0.02}, {"bare timeout", 0.02}}
		w.traffic(25)
		s.play(w)
		shares[Judge(collect(t, w.checker(20), w.last())).History.Verdict]++
	}
	for verdict := range shares {
		shares[verdict] *= 100.0 / trials
	}
	return shares
}

func TestSimulation(t *testing.T) {
	docs, err := os.ReadFile("../../../docs/history.md")
	require.NoError(t, err)
	measure := func(s scenario) (cleared, blamed float64) {
		shares := s.simulate(t)
		cleared, blamed = shares[report.VerdictElsewhere], shares[report.VerdictThisChange]
		row := fmt.Sprintf("| %s | %.1f%% | %.1f%% | %.1f%% |", s.name, cleared, blamed, shares[report.VerdictUnknown])
		if !strings.Contains(string(docs), row) {
			t.Errorf("docs/history.md lacks the row\n%s", row)
		}
		return cleared, blamed
	}
	guilty := func(bug string, n int) func(*world) { return func(w *world) { w.guilty(bug, n) } }

	for _, s := range []scenario{
		{"Guilty, a new failure, first run", 0, guilty("new", 1)},
		{"Guilty, a new failure, third run", 0, guilty("new", 3)},
		{"Guilty, a new failure, in a job with a 30% flake", 0.3, guilty("new", 1)},
		{"Guilty, a new failure, during an outage", 0, func(w *world) { w.outage = true; w.guilty("new", 1) }},
		{"Guilty, a bare timeout", 0, guilty("bare timeout", 1)},
	} {
		cleared, _ := measure(s)
		assert.Less(t, cleared, 1.0, s.name)
	}
	for _, rate := range []float64{0.1, 0.3} {
		name := fmt.Sprintf("Guilty, fails like a known %.0f%% flake", 100*rate)
		first, _ := measure(scenario{name + ", first run", rate, guilty("known", 1)})
		third, _ := measure(scenario{name + ", third run", rate, guilty("known", 3)})
		assert.Less(t, third, first/3, "retests expose a change that hides behind a flake")
	}
	for _, rate := range []float64{0.01, 0.05, 0.1, 0.3} {
		measure(scenario{fmt.Sprintf("Innocent, a %.0f%% flake", 100*rate), rate, func(w *world) { w.innocent("known") }})
	}
	cleared, _ := measure(scenario{"Innocent, an outage 0 to 14 runs old", 0, func(w *world) {
		w.earlierCommit()
		w.outage = true
		w.traffic(w.random.IntN(15))
		w.test(ourPR, nil)
	}})
	assert.Greater(t, cleared, 50.0)
}
