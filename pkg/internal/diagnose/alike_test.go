package diagnose

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSubtestsThatFailAtOneAssertionAreOneCause(t *testing.T) {
	subtest := func(name, place, message string) string {
		return fmt.Sprintf("=== RUN   %[1]s\n    %s: %s\n--- FAIL: %[1]s (0.00s)", name, place, message)
	}
	const here, apple, pear = "cart_test.go:9", `label = "green apple", want "red apple"`, `label = "ripe pear", want "soft pear"`
	notEqual := func(want, got string) string {
		return "\n        \tError Trace:\t/src/" + here + "\n        \tError:      \tNot equal: \n" +
			"        \t            \texpected: " + want + "\n        \t            \tactual  : " + got
	}
	first := subtest("TestLabel/a", here, apple)
	tests := map[string]struct {
		output []string
		causes int
	}{
		"other values": {[]string{first, subtest("TestLabel/b", here, pear), subtest("TestLabel/c", here, pear)}, 1},
		"numbers":      {[]string{subtest("TestSum/a", here, "got 1, want 2"), subtest("TestSum/b", here, "got 3, want 4")}, 1},
		"testify": {
			[]string{subtest("TestLabel/a", here, notEqual(`"fig"`, `"plum"`)), subtest("TestLabel/b", here, notEqual(`"kiwi"`, `"lime"`))}, 1,
		},
		"another line": {[]string{first, subtest("TestLabel/b", "cart_test.go:12", pear)}, 2},
		"another file": {[]string{first, subtest("TestLabel/b", "shop_test.go:9", pear)}, 2},
		"another test": {[]string{first, subtest("TestName/b", here, pear)}, 2},
		"different errors": {[]string{
			subtest("TestLoad/a", here, "unexpected error: the price list has a duplicate row"),
			subtest("TestLoad/b", here, "unexpected error: currency table is locked by another writer"),
		}, 2},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			causes := run{log(append(test.output, "FAIL")...)}.diagnose(t).Causes
			require.Len(t, causes, test.causes)
			assert.Empty(t, causes[0].SharedReason(), "the signature must keep the test's name")
		})
	}
}
