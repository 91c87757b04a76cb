package testlog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

const (
	denial = `admission webhook "a.example.com" denied the request: no`
	rule   = "------------------------------\n"

	ginkgoFailure = rule + `• [FAILED] [1.002 seconds]
Cart [It] adds items
/src/cart_test.go:12

  [FAILED] no spring
  In [It] at: /src/cart_test.go:14
` + rule
	originFailure = `started: 0/1/2 "[sig-a] adds items"
fail [example.com/e2e/cart.go:12]: no spring
failed: (1s) 2026-01-05T10:00:00 "[sig-a] adds items"
`
	goFailure = "=== RUN   TestA\n    a_test.go:9: no spring\n--- FAIL: TestA (1.00s)\n"
)

// failures gives each failed test as "NAME: MESSAGE".
func failures(file *observation.File) (tests []string) {
	for _, o := range file.Observations {
		if o.Subject.Kind == observation.Test {
			tests = append(tests, o.Subject.Name+": "+o.Message().String())
		}
	}
	return tests
}

func TestEachRunnersFailures(t *testing.T) {
	for name, test := range map[string]struct {
		log  string
		want []string
	}{
		"go test -v": {goFailure, []string{"TestA: no spring"}},
		"go test":    {"--- FAIL: TestA (1.00s)\n    a_test.go:9: no spring\nFAIL\n", []string{"TestA: no spring"}},
		"only the subtest": {"--- FAIL: TestA (1.00s)\n    --- FAIL: TestA/b (1.00s)\n        a_test.go:9: no spring\n",
			[]string{"TestA/b: no spring"}},
		"gotestsum's repeat": {goFailure + "FAIL\n=== FAIL: shop TestA (1.00s)\n", []string{"TestA: no spring"}},
		"a skipped test":     {"=== RUN   TestA\n    a_test.go:9: no spring\n--- SKIP: TestA (1.00s)\n", nil},
		"parallel tests": {
			"=== RUN   TestA\n=== RUN   TestB\n=== CONT  TestA\n    a_test.go:9: no spring\n=== CONT  TestB\n    b_test.go:9: no " +
				"lever\n--- PASS: TestB (1.00s)\n--- FAIL: TestA (1.00s)\n",
			[]string{"TestA: no spring"},
		},
		"Ginkgo": {ginkgoFailure, []string{"Cart adds items: no spring"}},
		"and its closing list": {ginkgoFailure + "Summarizing 1 Failure:\n  [FAIL] Cart [It] adds items\n",
			[]string{"Cart adds items: no spring"}},
		"that list alone": {"Summarizing 2 Failures:\n  [FAIL] Cart [It] adds\n  [FAIL] Cart [It] drops\n",
			[]string{"Cart adds: ", "Cart drops: "}},
		"not the Go test that ran it": {"=== RUN   TestE2E\n" + ginkgoFailure + "FAIL! -- 0 Passed | 1 Failed\n--- FAIL: TestE2E " +
			"(1.00s)\n", []string{"Cart adds items: no spring"}},
		"Ginkgo v1": {
			rule + "• Failure [1.002 seconds]\nCart\n/src/cart_test.go:10\n  adds items [It]\n  /src/cart_test.go:12\n\n  Expected\n" +
				"      <int>: 3\n  to equal\n      <int>: 4\n" + rule,
			[]string{"Cart adds items: Expected 3 to equal 4"},
		},
		"openshift-tests": {originFailure + "Failing tests:\n\n[sig-a] adds items\n", []string{"[sig-a] adds items: no spring"}},
		"its list alone": {"Failing tests:\n\n[sig-a] adds items\n\nWriting JUnit report\n[sig-a] other\n",
			[]string{"[sig-a] adds items: "}},
		"the aggregator": {"Test Failed! suite=[a], testCase=adds items\nMessage: Passed 1 times\n",
			[]string{"adds items: Passed 1 times"}},
		"double-spaced": {"Test Failed! suite=[a], testCase=adds items\n\nMessage: Passed 1 times\n",
			[]string{"adds items: Passed 1 times"}},
		"pytest": {"____ TestCart.test_adds ____\n>   assert total == 4\nE   assert 3 == 4\n===== short test summary " +
			"info =====\nFAILED cart.py::TestCart::test_adds - assert 3...\n", []string{"test_adds: assert 3 == 4"}},
		"its summary alone": {"FAILED cart.py::test_adds[2-3] - no spring\nPASSED cart.py::test_drops\n",
			[]string{"test_adds[2-3]: no spring"}},
	} {
		t.Run(name, func(t *testing.T) {
			file := readtest.Read(t, test.log)
			assert.Equal(t, test.want, failures(file))
			assert.Empty(t, file.NonBlockingTests)
		})
	}
}

func TestFailuresThatDoNotBlock(t *testing.T) {
	for log, want := range map[string]string{
		goFailure + "FAIL example.com/cart 1s\nok example.com/cart 1s\n":         "TestA",
		goFailure + "FAIL example.com/cart 1s\nok example.com/shop 1s\n":         "",
		goFailure + "PASS cart.TestA (re-run 1) (1.00s)\n":                       "TestA",
		ginkgoFailure + "SUCCESS! -- 1 Passed | 0 Failed | 1 Flaked\n":           "Cart adds items",
		originFailure + `passed: (1s) 2026-01-05T10:01:00 "[sig-a] drops items"`: "",
		originFailure + "Flaky tests:\n\n[sig-a] adds items\n":                   "[sig-a] adds items",
		"cart.py::test_adds FAILED\ncart.py::test_adds PASSED\n":                 "test_adds",
	} {
		var names []string
		for _, test := range readtest.Read(t, log).NonBlockingTests {
			names = append(names, test.Name)
		}
		assert.Equal(t, want, strings.Join(names, ","), log)
	}
}

func TestWhoseOutputALineIs(t *testing.T) {
	for log, want := range map[string]string{
		"=== RUN   TestA\n%s\n--- PASS: TestA (1.00s)\n":                      "a passing test's",
		"=== RUN   TestA\n%s\n    a_test.go:9: got 3\n--- FAIL: TestA (1s)\n": "TestA",
		"=== RUN   TestA\n--- PASS: TestA (1.00s)\n%s\n":                      "",
		"=== RUN   TestA\n%s\n":                                               "",
		goFailure + "FAIL\n%s\n":                                              "",
		rule + "%s\n• [1.002 seconds]\n" + rule:                               "a passing test's",
		ginkgoFailure + "%s\n":                                                "",
		"started: 0/1/2 \"a\"\n%s\npassed: (1s) 2026-01-05T10:01:00 \"a\"\n":  "a passing test's",
		"cart.py::test_adds\n%s\nPASSED\n":                                    "a passing test's",
	} {
		var got []string
		for _, o := range readtest.Read(t, fmt.Sprintf(log, denial)).Observations {
			if o.FromPassingTest {
				got = append(got, "a passing test's")
			} else if o.Subject.Kind == observation.Webhook {
				got = append(got, o.Test)
			}
		}
		assert.Equal(t, []string{want}, got, log)
	}
}

func TestAFailedTestKeepsWhatItWasDoing(t *testing.T) {
	log := "=== RUN   TestA\n    a_test.go:8: polling the blue widget\n    a_test.go:9: timed out\n--- FAIL: TestA (1.00s)\n"
	o := readtest.Only(t, log)
	assert.Contains(t, o.Facts.LastLine, "polling the blue widget")
	assert.Equal(t, 3, o.Evidence.Line)
}

func TestEndlessOutputAndEndlessFailuresStayBounded(t *testing.T) {
	o := readtest.Only(t, "=== RUN   TestA\n    a_test.go:9: got a dump\n"+strings.Repeat("        one more field of it\n",
		5000)+"--- FAIL: TestA (1.00s)\n")
	assert.Contains(t, o.Values["detail"], "got a dump")
	assert.Less(t, len(o.Values["detail"]), 8<<10)

	var log strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&log, "--- FAIL: Test%d (1.00s)\n", i)
	}
	file := readtest.Read(t, log.String())
	require.NotEmpty(t, file.Observations)
	assert.Less(t, len(file.Observations), 2500)
	assert.Contains(t, file.Gaps, "more tests failed than the limit of 2,000 a file; the first were read")
}

func TestTheAggregatorsDetailsAreNoMessages(t *testing.T) {
	const failure = `Test Failed! suite=[root    upgrade], testCase=should not see Back-off restarting failed container
Message: Passed 4 times, failed 0 times
name: should not see Back-off restarting failed container or
  Back-off restarting failed container
passes:
- jobrunid: "2082257189287759872"
  humanurl: https://prow.example.com/view/gs/bucket/logs/job/2082257189287759872
failures: []
`
	assert.Equal(t, observation.Test, readtest.Only(t, failure).Subject.Kind)

	for _, next := range []string{denial, "\n  " + denial, "\nsummary: " + denial} {
		observations := readtest.Read(t, failure+next+"\n").Observations
		require.Len(t, observations, 2, next)
		assert.Equal(t, observation.Webhook, observations[1].Subject.Kind, next)
	}
}
