package message

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const inner = "the blue widget lacks a spring"

func TestKeyIsEqualForOneBugAndDiffersBetweenBugs(t *testing.T) {
	bugs := [][]string{
		{inner, "cart_test.go:12: " + inner, "failed to reconcile shop: could not sync: " + inner, inner + "\nand a dump follows here"},
		{"the blue widget lacks a lever"},
		{"pod web-6649bbf6c6-x2x9q lost its lease after 12s", "pod web-7f66856499-b7k4z lost its lease after 3m4s"},
		{"pod db-6649bbf6c6-x2x9q lost its lease after 12s"},
		{"volume 0f8fad5b-d9cb-469f-a165-70867728950e is attached to 10.0.0.4",
			"volume 7c9e6679-7425-40de-944b-e07fc1f90ae7 is attached to 10.12.3.77"},
		{"bad checksum in /home/a/src/shop/widget.yaml today", "bad checksum in /go/src/example.com/shop/widget.yaml today"},
		{"bad checksum in /home/a/src/shop/gadget.yaml today"},
		// A vague innermost clause needs the one that wraps it.
		{"upload the blue widget: context deadline exceeded"},
		{"delete the yellow gadget: context deadline exceeded"},
	}
	seen := map[string]string{}
	for _, wordings := range bugs {
		key := Parse(wordings[0]).Key()
		assert.Empty(t, seen[key], "has the key of %q", wordings[0])
		seen[key] = wordings[0]
		for _, message := range wordings[1:] {
			assert.Equal(t, key, Parse(message).Key(), message)
		}
	}
}

func TestIsSpecific(t *testing.T) {
	for message, want := range map[string]bool{
		inner: true,
		"timed out waiting for the blue widget spring":        true,
		"Unexpected error:\n" + inner:                         true,
		"":                                                    false,
		"timed out waiting for the condition":                 false,
		"Expected\n<bool>: false\nto be true":                 false,
		"cart_test.go:12: got 3, want 4":                      false,
		"dial tcp 10.0.0.1:6443: connect: connection refused": false,
		"runtime error: invalid memory address or nil pointer dereference": false,
	} {
		assert.Equal(t, want, Parse(message).IsSpecific(), message)
	}
}

func TestNormalizeIgnoresWhatDiffersBetweenRuns(t *testing.T) {
	first := Normalize("pod web-84b5d54c97-hjj9h on ip-10-0-1-2.ec2.internal: dial 10.1.2.3:443 failed after 3m2s at 2026-01-05T10:00:00Z")
	assert.Equal(t, first, Normalize("pod web-6d4f99d9b9-x249m on ip-10-9-8-77.ec2.internal: dial 10.200.0.1:8443 failed after "+
		"45s at 2027-11-30T23:59:59Z"))
	assert.NotEqual(t, Normalize("dial: connection refused"), Normalize("dial: connection reset"))
}
