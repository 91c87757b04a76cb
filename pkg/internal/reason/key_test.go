package reason

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeyIsEqualForOneBugAndDiffersBetweenBugs(t *testing.T) {
	bugs := [][]string{
		{inner, "cart_test.go:12: " + inner, "failed to reconcile shop: could not sync: " + inner, inner + "\nand a dump follows here"},
		{"the blue widget lacks a lever"},
		{"pod web-6649bbf6c6-x2x9q lost its lease after 12s", "pod web-7f66856499-b7k4z lost its lease after 3m4s"},
		{"pod db-6649bbf6c6-x2x9q lost its lease after 12s"},
		{"volume 0f8fad5b-d9cb-469f-a165-70867728950e is attached to 10.0.0.4", "volume 7c9e6679-7425-40de-944b-e07fc1f90ae7 is attached to 10.12.3.77"},
		{"bad checksum in /home/a/src/shop/widget.yaml today", "bad checksum in /go/src/example.com/shop/widget.yaml today"},
		{"bad checksum in /home/a/src/shop/gadget.yaml today"},
		// A vague innermost clause needs the one that wraps it.
		{"upload the blue widget: context deadline exceeded"},
		{"delete the yellow gadget: context deadline exceeded"},
	}
	seen := map[string]string{}
	for _, wordings := range bugs {
		key := Key(wordings[0])
		assert.Empty(t, seen[key], "has the key of %q", wordings[0])
		seen[key] = wordings[0]
		for _, message := range wordings[1:] {
			assert.Equal(t, key, Key(message), message)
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
		assert.Equal(t, want, IsSpecific(message), message)
	}
}
