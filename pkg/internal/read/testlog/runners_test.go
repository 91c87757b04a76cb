package testlog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

// described gives each failed test as "PACKAGE NAME: MESSAGE @FILE:LINE".
func described(file *observation.File) (tests []string) {
	for _, o := range file.Observations {
		if o.Subject.Kind != observation.Test {
			continue
		}
		text := strings.TrimSpace(o.TestInfo.Package + " " + o.Subject.Name + ": " + o.Message().String())
		if at := o.Message().Positions; len(at) > 0 {
			text += fmt.Sprintf(" @%s:%d", at[0].File, at[0].Line)
		}
		tests = append(tests, text)
	}
	return tests
}

const raceReport = `==================
WARNING: DATA RACE
Read at 0x00c000018fb8 by goroutine 15:
  runtime.mapaccess1()
      /usr/local/go/src/runtime/map.go:395 +0x0
  example.com/cart.(*Cart).Total()
      /src/cart/cart.go:46 +0x92

Previous write at 0x00c000018fb8 by goroutine 16:
  example.com/cart.(*Cart).Add()
      /src/cart/cart.go:30 +0xaa
==================
`

func TestEachRunnersMessagePlaceAndPackage(t *testing.T) {
	const race = "DATA RACE: Read: cart.(*Cart).Total; Previous write: cart.(*Cart).Add"
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"namesakes in two Go packages": {
			"--- FAIL: TestA (0s)\n    a_test.go:1: got 1\nFAIL\nFAIL\tx/a\t1s\n--- FAIL: TestA (0s)\n    --- FAIL: TestA/b (0s)\n" +
				"        b_test.go:2: got 2\nFAIL\nFAIL\tx/b\t1s\n",
			[]string{"x/a TestA: got 1 @a_test.go:1", "x/b TestA/b: got 2 @b_test.go:2"},
		},
		"a race after another failure": {
			"--- FAIL: TestA (0s)\n    a_test.go:1: got 1\n" + raceReport +
				"--- FAIL: TestB (0s)\n    testing.go:1712: race detected during execution of test\nFAIL\nFAIL\tx/a\t1s\n",
			[]string{
				"x/a TestA: got 1 @a_test.go:1",
				"x/a TestB: " + race + "; race detected during execution of test @/usr/local/go/src/runtime/map.go:395",
			},
		},
		"a race in no test": {
			raceReport + "PASS\nFound 1 data race(s)\nFAIL\tx/a\t1s\n",
			[]string{"x/a TestMain: " + race + " @/usr/local/go/src/runtime/map.go:395"},
		},
		"a subtest that failed its parent": {
			"--- FAIL: TestA (0s)\n    a_test.go:1: unable to open the cart\n    --- FAIL: TestA/b (0s)\n" +
				"        testing.go:1: test executed panic(nil) or runtime.Goexit: subtest may have called FailNow on a parent test\n",
			[]string{"TestA/b: unable to open the cart @a_test.go:1"},
		},
		"an example": {"--- FAIL: ExampleA (0s)\ngot:\n3\nwant:\n4\nFAIL\n", []string{"ExampleA: got: 3; want: 4"}},
		"kuttl": {
			"=== NAME  kuttl/harness/a\n    case.go:1: failed in step 1-a\n    case.go:2: --- Service:a/b\n        +++ Service:a/b\n" +
				"        -  port: 1\n" +
				"    case.go:2: .spec.port: value mismatch\n    logger.go:42: 10:00:00 | a | failed to collect events\n--- FAIL: " +
				"kuttl/harness/a (1s)\n",
			[]string{"kuttl/harness/a: failed in step 1-a: .spec.port: value mismatch"},
		},
		"Ginkgo v1 with a description": {
			rule + "• Failure [1.0 seconds]\nCart\n/src/a_test.go:10\n  adds [It]\n  /src/a_test.go:12\n\n  the cart lost an item\n " +
				" Expected\n" +
				"      <int>: 3\n  to equal\n      <int>: 4\n\n  /src/a_test.go:14\n" + rule,
			[]string{"Cart adds: the cart lost an item; Expected 3 to equal 4 @/src/a_test.go:14"},
		},
		"Ginkgo before v2.5, and an old Gomega": {
			rule + "• [FAILED] [1.0 seconds]\nCart\n/src/a_test.go:10\n  [It] adds\n  /src/a_test.go:12\n\n  Begin Captured " +
				"GinkgoWriter Output >>\n" +
				"    error: not yet\n  << End Captured GinkgoWriter Output\n\n  Unexpected error:\n      <*errors.errorString | " +
				"0xc01>: {\n" +
				"          s: \"no spring\",\n      }\n      no spring\n  occurred\n  In [It] at: /src/a_test.go:14\n" + rule,
			[]string{"Cart adds: no spring @/src/a_test.go:14"},
		},
		"a monitor, pasted from Prow": {
			": [sig-a] no crashes expand_less\t1h2m\n{  2 containers crashed. This is not allowed:\n\n" +
				"Apr 09 11:42:07.310 - 25s   E namespace/a pod/web-0 uid/17 - reason/ContainerExit code/2 the config has no port\n}\n",
			[]string{"[sig-a] no crashes: 2 containers crashed: pod/web-0: reason/ContainerExit: the config has no port"},
		},
		"pytest's namesakes": {
			"____ test_a ____\n>   assert n == 4\nE   assert 3 == 4\n\nt/test_x.py:5: AssertionError\n____ test_a ____\nE   " +
				"KeyError: 'b'\n\n" +
				"t/test_y.py:7: KeyError\n=== short test summary info ===\nFAILED t/test_x.py::test_a - as...\nFAILED " +
				"t/test_y.py::test_a\n",
			[]string{"t.test_x test_a: assert 3 == 4 @t/test_x.py:5", "t.test_y test_a: KeyError: 'b' @t/test_y.py:7"},
		},
		"unittest": {
			"ERROR: test_a (t.Cart.test_a)\n" + strings.Repeat("-",
				70) + "\nTraceback (most recent call last):\n  File \"t.py\", line 4, in test_a\n" +
				"    load()\n  File \"c.py\", line 9, in load\n    open(p)\nOSError: no price list\n\nRan 1 test in 0.1s\n",
			[]string{"t.Cart test_a: OSError: no price list @c.py:9"},
		},
		"Surefire": {
			"[ERROR] Tests run: 2, Failures: 1, Errors: 1, Skipped: 0, Time elapsed: 1 s <<< FAILURE! - in shop.CartTest\n" +
				"[ERROR] adds  Time elapsed: 0.1 s  <<< FAILURE!\njava.lang.AssertionError: expected:<3> but was:<2>\n\tat " +
				"shop.CartTest.adds(CartTest.java:4)\n\n" +
				"[ERROR] loads(shop.CartTest)  Time elapsed: 0.1 s  <<< ERROR!\njava.lang.IllegalStateException: stale\n\tat " +
				"shop.Cart.load(Cart.java:9)\n" +
				"Caused by: java.io.IOException: no price list\n\t... 3 more\n\n[INFO] Results:\n[ERROR] Failures: \n" +
				"[ERROR]   CartTest.adds:4 expected:<3> but was:<2>\n[ERROR]   ShopTest.opens:7->check:9 the door is shut\n" +
				"[ERROR] Tests run: 3, Failures: 2\n[ERROR] Crashed tests:\n[ERROR] shop.TillTest\n[ERROR] " +
				"org.apache.BooterException: it died\n",
			[]string{
				"shop.CartTest adds: expected:<3> but was:<2> @CartTest.java:4",
				"shop.CartTest loads: java.lang.IllegalStateException: stale: java.io.IOException: no price list @Cart.java:9",
				"ShopTest opens: the door is shut", "shop.TillTest shop.TillTest: Crashed tests: shop.TillTest",
			},
		},
		"Gradle": {
			"CartTest > adds() FAILED\n    java.io.IOException: no price list\n        at shop.Cart.load(Cart.java:9)\n\n2 tests " +
				"completed, 1 failed\n",
			[]string{"CartTest adds(): java.io.IOException: no price list @Cart.java:9"},
		},
		"Jest, which repeats its failures": {
			strings.Repeat("FAIL src/a.test.js\n  ● Cart › adds\n\n    expect(received).toBe(expected) // Object.is equality\n\n    "+
				"Expected: 4\n"+
				"    Received: 3\n\n    > 2 | expect(n).toBe(4)\n        |           ^\n\n      at Object.toBe (src/a.test.js:2:11)\n"+
				"\n", 2),
			[]string{"src/a.test.js Cart › adds: expect(received).toBe(expected); Expected: 4 Received: 3 @src/a.test.js:2"},
		},
		"a bullet of systemctl": {"● kubelet.service - The node agent\n", nil},
		"cargo": {
			"test a::adds ... FAILED\n\nfailures:\n\n---- a::adds stdout ----\nloading\nthread 'a::adds' panicked at src/a.rs:3:5:\n" +
				"assertion `left == right` failed\n  left: 3\n right: 4\nnote: run with `RUST_BACKTRACE=1`\n\nfailures:\n    a::adds\n",
			[]string{"a::adds: assertion `left == right` failed; left: 3 right: 4 @src/a.rs:3"},
		},
		"Robot Framework": {
			"Adds items      | FAIL |\n3 != 4\n" + strings.Repeat("-",
				78) + "\nCart :: All of it    | FAIL |\n2 tests, 1 passed, 1 failed\n",
			[]string{"Adds items: 3 != 4"},
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, described(readtest.Read(t, c.log))) })
	}
}

func TestARaceIsKnownByItsFunctions(t *testing.T) {
	log := "=== RUN   TestA\n" + raceReport + "    testing.go:1712: race detected during execution of test\n--- FAIL: TestA (0s)\n"
	first, second := readtest.Only(t, log).Message(), readtest.Only(t, strings.ReplaceAll(log, "Total", "Count")).Message()
	assert.Equal(t, message.DataRace, first.Grammar)
	assert.NotEqual(t, first.Key(), second.Key())
}

func TestTheClosingListsOutrankARetry(t *testing.T) {
	const retried = originFailure + "passed: (1s) 2026-01-05T10:01:00 \"[sig-a] adds items\"\n"
	for log, want := range map[string]observation.Verdict{
		retried: observation.PassedOnRetry,
		retried + "Blocking test failures:\n\n\t* [sig-a] adds items\n":     observation.Blocks,
		retried + "Failing tests:\n\n[sig-a] adds items\n":                  observation.NoVerdict,
		goFailure + "FAIL example.com/cart 1s\n":                            observation.Blocks,
		goFailure + "FAIL example.com/cart 1s\n" + "ok example.com/cart 1s": observation.NoVerdict,
	} {
		assert.Equal(t, want, readtest.Read(t, log).Observations[0].TestInfo.Verdict, log)
	}
	file := readtest.Read(t, originFailure+"Skipped tests that failed a precondition:\n\n[sig-a] adds items\n")
	require.Len(t, file.NonBlockingTests, 1)
}

func TestASecretStaysHiddenWhenTheLineThatNamesItIsDropped(t *testing.T) {
	const secret = "Made9UpWord4Tests"
	log := "--- FAIL: TestA (0s)\n    a_test.go:1: mismatch (-want +got):\n          v1.EnvVar{\n" +
		strings.Repeat("                          Other: \"some more context\",\n", 300) +
		"                          Name: \"DB_PASSWORD\",\n        -                 Value: \"" + secret + "\",\n          }\n"
	assert.NotContains(t, readtest.Only(t, log).Values["detail"], secret)
}

func TestAFileThatPytestCannotImportIsItsOwnNodeID(t *testing.T) {
	tests := failedTests(t, "==== ERRORS ====\n____ ERROR collecting tests/test_cart.py ____\n"+
		"tests/test_cart.py:3: in <module>\n    import basket\nE   ModuleNotFoundError: No module named 'basket'\n")
	require.Contains(t, tests, "tests/test_cart.py")
	assert.Equal(t, "tests/test_cart.py", tests["tests/test_cart.py"].TestInfo.NodeID)
}
