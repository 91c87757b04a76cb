package testlog_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

// The tests in this file run their own binary again. In that child the real libraries fail
// around a known reason, and the parent requires the reason back from what they printed.

const childVariable = "TESTLOG_CHILD"

// scene is one failure. The parent and the child make the same from a seed.
type scene struct {
	name   string
	reason string
	err    error
	// before and after are what the test logs around its failure.
	before, after []string
}

type statusError struct {
	Code    int
	Message string
	Details map[string][]string
}

func (e *statusError) Error() string { return e.Message }

func newScene(name string, seed int) scene {
	random := rand.New(rand.NewPCG(uint64(seed), uint64(len(name))))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	s := scene{name: fmt.Sprintf("%s_%d", name, seed)}
	s.reason = fmt.Sprintf("the %s %s-%d %s", pick("lease", "volume", "route", "spring"), pick("blue", "east", "tiny"), random.IntN(900),
		pick("was never renewed", "has no owner left", "belongs to another zone", "holds 3 stale entries"))
	s.err = errors.New(s.reason)
	if random.IntN(2) == 0 {
		s.err = &statusError{409, s.reason, map[string][]string{"causes": many(pick("field is immutable", "unknown error"))}}
	}
	for range random.IntN(5) {
		s.err = fmt.Errorf("%s: %w", pick("failed to reconcile the widget", `Get "https://10.0.0.1:6443/apis/v1"`, "syncing [a b]",
			"step 2"), s.err)
	}
	for range random.IntN(4) {
		s.before = append(s.before, pick("creating the widget", "error reading the widget, will retry", "waiting for 3 pods: got 2", "ok"))
	}
	if random.IntN(2) == 0 {
		s.after = []string{
			"cleaning up the namespace", "failed to fetch the logs of pod web-0: container not found",
			"logs of pod web-1:\n" + strings.Repeat("E0101 10:00:00.000000 1 a.go:1] cannot sync\n",
				1+random.IntN(4)/3*1200) + "panic: in the pod",
		}
	}
	return s
}

func many(text string) []string { return strings.Split(strings.Repeat(text+",", 40), ",") }

type widget struct {
	Name, Note string
	Sizes      []string
}

// gomegaFailures are shared by plain Go tests and Ginkgo specs.
var gomegaFailures = map[string]func(gomega.Gomega, scene){
	"occurred":   func(g gomega.Gomega, s scene) { g.Expect(s.err).NotTo(gomega.HaveOccurred()) },
	"succeed":    func(g gomega.Gomega, s scene) { g.Expect(s.err).To(gomega.Succeed(), "while making the widget") },
	"nil":        func(g gomega.Gomega, s scene) { g.Expect(s.err).To(gomega.BeNil()) },
	"matchError": func(g gomega.Gomega, s scene) { g.Expect(s.err).To(gomega.MatchError("another")) },
	"joined": func(g gomega.Gomega, s scene) {
		g.Expect(errors.Join(s.err, errors.New("and more"))).To(gomega.Succeed())
	},
	"description": func(g gomega.Gomega, s scene) { g.Expect(false).To(gomega.BeTrue(), s.reason) },
	"equal":       func(g gomega.Gomega, s scene) { g.Expect(s.reason).To(gomega.Equal("ready")) },
	"elements":    func(g gomega.Gomega, s scene) { g.Expect(append(many("a"), s.reason)).To(gomega.ConsistOf(many("a"))) },
	"comparable": func(g gomega.Gomega, s scene) {
		g.Expect(widget{"a", s.reason, many("b")}).To(gomega.BeComparableTo(widget{"a", "", many("b")}))
	},
	"eventually": func(g gomega.Gomega, s scene) {
		g.Eventually(func() error { return s.err }, time.Millisecond).Should(gomega.Succeed())
	},
	"polled": func(g gomega.Gomega, s scene) {
		g.Eventually(func() (int, error) { return 0, s.err }, time.Millisecond).Should(gomega.Equal(1))
	},
	"inner": func(g gomega.Gomega, s scene) {
		g.Eventually(func(g gomega.Gomega) { g.Expect(s.err).NotTo(gomega.HaveOccurred()) }, time.Millisecond).Should(gomega.Succeed())
	},
	"consistently": func(g gomega.Gomega, s scene) { g.Consistently(true).Should(gomega.BeFalse(), s.reason) },
}

func goFailures() map[string]func(*testing.T, scene) {
	all := map[string]func(*testing.T, scene){
		"fatal":    func(t *testing.T, s scene) { t.Fatalf("could not make the widget: %v", s.err) },
		"gotWant":  func(t *testing.T, s scene) { t.Errorf("Note() differs\ngot:  %q\nwant: %q", s.reason, "ready") },
		"noError":  func(t *testing.T, s scene) { require.NoError(t, s.err) },
		"messages": func(t *testing.T, s scene) { assert.Len(t, []int{1}, 2, s.reason) },
		"strings":  func(t *testing.T, s scene) { assert.Equal(t, "ready", s.reason) },
		"structs": func(t *testing.T, s scene) {
			assert.Equal(t, widget{"a", "", many("b")}, widget{"a", s.reason, many("b")})
		},
		"match":  func(t *testing.T, s scene) { assert.ElementsMatch(t, many("a"), append(many("a"), s.reason)) },
		"panics": func(t *testing.T, s scene) { assert.NotPanics(t, func() { panic(s.reason) }) },
		"diff": func(t *testing.T, s scene) {
			t.Errorf("Make() mismatch (-want +got):\n%s", cmp.Diff(widget{"a", "", many("b")}, widget{"a", s.reason, many("b")}))
		},
		"command": func(t *testing.T, s scene) {
			t.Fatalf("failed to run \"tool apply\": exit status 1\nstdout:\nusing the default\n\nstderr:\nW0101 10:00:00.0 1 "+
				"a.go:1] old\nerror: %v", s.err)
		},
	}
	for name, fail := range gomegaFailures {
		all[name] = func(t *testing.T, s scene) { fail(gomega.NewWithT(t), s) }
	}
	return all
}

const seeds = 4

func scenesOf[F any](failures map[string]F) map[string]scene {
	scenes := map[string]scene{}
	for name := range failures {
		for seed := range seeds {
			s := newScene(name, seed)
			scenes[s.name] = s
		}
	}
	return scenes
}

func kindOf(s scene) string { return s.name[:strings.IndexByte(s.name, '_')] }

func TestChild(t *testing.T) {
	switch os.Getenv(childVariable) {
	case "":
		t.Skip("runs only in a child process")
	case "go":
		for _, s := range scenesOf(goFailures()) {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				for _, line := range s.before {
					t.Log(line)
				}
				t.Cleanup(func() {
					for _, line := range s.after {
						t.Log(line)
					}
				})
				goFailures()[kindOf(s)](t, s)
			})
		}
	case "ginkgo":
		runSpecs(t)
	case "panic":
		t.Run("inner", func(*testing.T) { crash(newScene("crash", 1).err) })
	case "goroutine":
		go crash(newScene("crash", 1).err)
		time.Sleep(time.Minute)
	case "hang":
		t.Run("inner", func(*testing.T) { time.Sleep(time.Minute) })
	case "leak":
		defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
		go linger()
	case "abort":
		ginkgo.It("needs a database", func() { ginkgo.AbortSuite("the database has no schema") })
		ginkgo.RunSpecs(t, "Widget Suite")
	case "nodes":
		failInOtherNodes(t)
	case "interrupt":
		ginkgo.It("drains the node", func(ctx ginkgo.SpecContext) {
			self, _ := os.FindProcess(os.Getpid())
			_ = self.Signal(os.Interrupt)
			<-ctx.Done()
		})
		ginkgo.RunSpecs(t, "Widget Suite")
	}
}

func crash(err error) { panic(err) }

func linger() { select {} }

func specFailures() map[string]func(gomega.Gomega, scene) {
	all := map[string]func(gomega.Gomega, scene){
		"fail":  func(_ gomega.Gomega, s scene) { ginkgo.Fail(s.err.Error()) },
		"panic": func(_ gomega.Gomega, s scene) { crash(s.err) },
	}
	for name, fail := range gomegaFailures {
		all[name] = fail
	}
	return all
}

func runSpecs(t *testing.T) {
	g := gomega.NewGomega(ginkgo.Fail)
	for _, s := range scenesOf(specFailures()) {
		ginkgo.Describe("Widget", func() {
			ginkgo.It(s.name, func() {
				for _, line := range s.before {
					ginkgo.By(line)
				}
				specFailures()[kindOf(s)](g, s)
			})
			ginkgo.AfterEach(func() {
				ginkgo.GinkgoWriter.Println(strings.Join(s.after, "\n"))
				g.Expect(s.after).To(gomega.BeEmpty(), "the clean-up failed too")
			})
		})
	}
	ginkgo.RunSpecs(t, "Widget Suite")
}

func failInOtherNodes(t *testing.T) {
	fail := func() { ginkgo.Fail("the widget is stuck") }
	ginkgo.BeforeSuite(func() { ginkgo.DeferCleanup(fail) })
	ginkgo.AfterSuite(fail)
	ginkgo.Describe("Widget", ginkgo.Label("unit"), func() {
		ginkgo.When("turned", ginkgo.Label("slow", "db"), func() { ginkgo.It("spins", fail) })
	})
	ginkgo.Describe("Gadget", func() {
		ginkgo.ReportAfterEach(func(ginkgo.SpecReport) { fail() })
		ginkgo.It("is  reported", func() {})
	})
	ginkgo.RunSpecs(t, "Widget Suite")
}

// runChild returns what the child printed, with the line that the go command adds for a failed package.
func runChild(t *testing.T, mode string, flags ...string) string {
	t.Helper()
	child := exec.CommandContext(t.Context(), os.Args[0], append([]string{"-test.run=^TestChild$"}, flags...)...)
	child.Env = append(os.Environ(), childVariable+"="+mode)
	printed, err := child.CombinedOutput()
	require.Error(t, err, "%s", printed)
	return string(printed) + "FAIL\texample.com/widget\t0.1s\n"
}

func failedTests(t *testing.T, text string) map[string]*observation.Observation {
	t.Helper()
	tests := map[string]*observation.Observation{}
	for _, o := range readtest.Read(t, text).Observations {
		if o.Subject.Kind == observation.Test {
			tests[o.Subject.Name] = o
		}
	}
	return tests
}

func requireReasons(t *testing.T, text, prefix string, scenes map[string]scene) {
	t.Helper()
	tests := failedTests(t, text)
	assert.Len(t, tests, len(scenes))
	for _, s := range scenes {
		o := tests[prefix+s.name]
		require.NotNil(t, o, s.name)
		m := o.Message()
		assert.Contains(t, m.Quote(180), s.reason, "%s:\n%s", s.name, o.Values["detail"])
		assert.NotContains(t, m.Quote(180), "clean", s.name)
		require.NotEmpty(t, m.Positions, s.name)
		assert.Contains(t, fmt.Sprint(m.Positions), "printers_test.go", s.name)
	}
}

func TestRealGoTestOutputYieldsEachMessage(t *testing.T) {
	for _, verbose := range []string{"false", "true"} {
		t.Run("v="+verbose, func(t *testing.T) {
			requireReasons(t, runChild(t, "go", "-test.v="+verbose, "-test.parallel=4"), "TestChild/", scenesOf(goFailures()))
		})
	}
	t.Run("json", func(t *testing.T) {
		convert := exec.CommandContext(t.Context(), "go", "tool", "test2json", "-p", "example.com/widget")
		convert.Stdin = strings.NewReader(runChild(t, "go", "-test.v=test2json", "-test.parallel=4"))
		events, err := convert.Output()
		require.NoError(t, err)
		requireReasons(t, string(events), "TestChild/", scenesOf(goFailures()))
	})
}

func TestRealGinkgoOutputYieldsEachMessage(t *testing.T) {
	for _, flag := range []string{"-ginkgo.no-color", "-ginkgo.v", "-ginkgo.vv", "-ginkgo.trace", "-ginkgo.github-output"} {
		t.Run(flag, func(t *testing.T) {
			requireReasons(t, runChild(t, "ginkgo", flag), "Widget ", scenesOf(specFailures()))
		})
	}
	t.Run("JUnit", func(t *testing.T) {
		_, report := runChildWithReport(t, "ginkgo")
		requireReasons(t, report, "Widget ", scenesOf(specFailures()))
	})
}

// A focus is made from the name, so nothing that Ginkgo adds may be left inside it.
func TestASpecHasOneNameInEveryFormOfOutput(t *testing.T) {
	log, report := runChildWithReport(t, "nodes")
	for _, text := range []string{log, report, runChild(t, "nodes", "-ginkgo.v"), runChild(t, "nodes", "-ginkgo.vv")} {
		var names []string
		for name, o := range failedTests(t, text) {
			names = append(names, name)
			assert.Equal(t, "the widget is stuck", o.Message().String(), text)
			assert.Empty(t, o.Values["last_line"], text)
		}
		want := []string{"Widget when turned spins [unit, slow, db]", "Gadget is reported", "AfterSuite", "CleanupAfterSuite"}
		assert.ElementsMatch(t, want, names, text)
	}
}

func runChildWithReport(t *testing.T, mode string) (log, junit string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "junit.xml")
	log = runChild(t, mode, "-ginkgo.junit-report="+path)
	report, err := os.ReadFile(path)
	require.NoError(t, err)
	return log, string(report)
}

func TestCrashesAreAttributedToTheirTests(t *testing.T) {
	reason := newScene("crash", 1).reason
	for mode, want := range map[string]struct{ test, words, function string }{
		"panic":     {"TestChild/inner", reason, "crash"},
		"goroutine": {"TestChild", reason, "crash"},
		"hang":      {"TestChild/inner", "test timed out after 2s", "TestChild"},
		"leak":      {"TestChild", "found unexpected goroutines", "linger"},
	} {
		for _, verbose := range []string{"false", "true"} {
			t.Run(mode+"/v="+verbose, func(t *testing.T) {
				t.Parallel()
				limit := map[bool]string{true: "2s", false: "50s"}[mode == "hang"]
				log := runChild(t, mode, "-test.v="+verbose, "-test.timeout="+limit)
				tests := failedTests(t, log)
				require.Len(t, tests, 1, log)
				require.Contains(t, tests, want.test, log)
				o := tests[want.test]
				assert.Contains(t, o.Message().Quote(180), want.words)
				assert.Contains(t, fmt.Sprint(o.Message().Positions), "testlog_test."+want.function)
				assert.Equal(t, observation.TestInfo{Runner: observation.GoTest, Package: "example.com/widget", Verdict: observation.Blocks},
					o.TestInfo)
			})
		}
	}
}

func TestAnAbortedSpecIsAFailure(t *testing.T) {
	log, report := runChildWithReport(t, "abort")
	for _, text := range []string{log, report} {
		tests := failedTests(t, text)
		require.Len(t, tests, 1, text)
		require.Contains(t, tests, "needs a database")
		assert.Equal(t, "the database has no schema", tests["needs a database"].Message().String())
		assert.Equal(t, "Widget Suite", tests["needs a database"].TestInfo.Suite)
	}
}

func TestAnInterruptedSpecIsNamedAndIsNoFailure(t *testing.T) {
	log, report := runChildWithReport(t, "interrupt")
	killed, _, _ := strings.Cut(log, "[INTERRUPTED]")
	for _, text := range []string{log, killed, report} {
		var names []string
		for _, o := range readtest.Read(t, text).Observations {
			assert.NotEqual(t, observation.Test, o.Subject.Kind, text)
			if o.Rule.ID == "test-interrupted" {
				names = append(names, o.Values["name"])
			}
		}
		assert.Equal(t, []string{"drains the node"}, names, text)
	}
}
