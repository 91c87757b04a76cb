package reason

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
)

const inner = "the blue widget lacks a spring"

var longMessages = []string{
	"failed to reconcile: " + strings.Repeat("could not sync the next layer: ", 12) + inner,
	"upload 0f8fad5b-d9cb-469f-a165-70867728950e at 2026-01-05T10:00:00Z to https://store.example.com/" + strings.Repeat("bucket/", 20) + ": " + inner,
	"Unexpected error:\n<*fmt.wrapError | 0xc000123456>: \n" + strings.Repeat("größere Hülle: ", 30) + inner + "\noccurred",
	`request failed: {"code": 400, "message": "` + inner + `", "details": [` + strings.Repeat(`{"a": 1}, `, 30) + `{}]}`,
	"apply failed: rpc error: code = Unknown desc = &Widget{" + strings.Repeat("Field:nil,", 30) + "}: " + inner,
	inner + "; " + strings.Repeat("and another gadget has lost its lever; ", 9),
}

func TestFitKeepsTheInnermostClause(t *testing.T) {
	for _, message := range longMessages {
		for limit := 60; limit < 300; limit++ {
			fitted := Fit(message, limit)
			if !assert.LessOrEqual(t, len(fitted), limit, fitted) || !assert.Contains(t, fitted, inner, "in %d bytes", limit) {
				break
			}
		}
	}
}

func TestFitKeepsWhatWasBeingDone(t *testing.T) {
	assert.Regexp(t, "^failed to reconcile: ", Fit(longMessages[0], 80))
}

func TestFitDropsBulkOnlyToMakeRoom(t *testing.T) {
	for message, want := range map[string]string{
		"GearControllerDegraded: SpringCheckDegraded: gear big-wheel is stuck: " + inner:                    "gear big-wheel is stuck: " + inner,
		"projects [gears-7xkqp gears-9bwtc gears-c4vnz gears-hs52m] lack the label that the suite asks for": "projects [gears-7xkqp …] lack the label that the suite asks for",
		"lookup shop.example.com: read udp 192.0.2.47:33676->192.0.2.10:53: i/o timeout":                    "lookup shop.example.com: read udp 192.0.2.10:53: i/o timeout",
	} {
		assert.Equal(t, want, Fit(message, 68))
		assert.Equal(t, message, Fit(message, 200))
	}
}

func TestFitDropsClutter(t *testing.T) {
	for message, want := range map[string]string{
		inner:                             inner,
		"cart_test.go:12: " + inner + ".": inner,
		"fail [example.com/e2e/cart.go:12]: Unexpected error:\n<*errors.errorString | 0xc0001>: \n" + inner + "\noccurred": inner,
		"Expected\n<int>: 3\nto equal\n<int>: 4":                    "Expected 3 to equal 4",
		"script failed. Output:\ncopied a.txt\nno such widget here": "script failed. Output: no such widget here",
		"Error:": "Error:",
	} {
		assert.Equal(t, want, Fit(message, 200))
	}
}

func FuzzFit(f *testing.F) {
	for _, message := range append(longMessages, "", ": : :", strings.Repeat("界", 200), "a: ([{: b") {
		f.Add(message, uint8(0))
		f.Add(message, uint8(100))
	}
	f.Fuzz(func(t *testing.T, message string, room uint8) {
		// No caller leaves a reason less.
		limit := 40 + int(room)
		fitted := Fit(strings.ToValidUTF8(message, "?"), limit)
		assert.LessOrEqual(t, len(fitted), limit)
		assert.NotContains(t, fitted, "\n")
		assert.True(t, utf8.ValidString(fitted))
	})
}
