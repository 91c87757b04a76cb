package observation

import (
	"cmp"
	"regexp"
	"strings"
)

// Kubernetes generates suffixes from an alphabet without vowels, so words survive.
var generatedSuffix = regexp.MustCompile(`-(?:[bcdfghjklmnpqrstvwxz24-9]{5,10}|[0-9a-f]{8,10}|\d+)?$`)

// staticPodHelper names the pods that roll a control-plane revision out to one node.
var staticPodHelper = regexp.MustCompile(`^(installer|revision-pruner)-\d+-`)

// WorkloadName is a pod's or ReplicaSet's name without what Kubernetes generated.
func WorkloadName(name string) string {
	if helper := staticPodHelper.FindStringSubmatch(name); helper != nil {
		return helper[1]
	}
	for {
		at := generatedSuffix.FindStringIndex(name)
		if at == nil || at[0] == 0 {
			return name
		}
		name = name[:at[0]]
	}
}

// Untagged is a test's name without its tags in brackets.
func Untagged(name string) string {
	var kept strings.Builder
	for {
		end := strings.IndexByte(name, ']')
		if end < 0 {
			return kept.String() + name
		}
		if start := strings.LastIndexByte(name[:end], '['); start >= 0 {
			kept.WriteString(name[:start])
		} else {
			kept.WriteString(name[:end+1])
		}
		name = name[end+1:]
	}
}

// TestKey is the part of a test's name that a log and a JUnit file agree on:
// runners place and repeat the tags in brackets differently.
func TestKey(name string) string {
	key := make([]byte, 0, 256)
	for word := range strings.FieldsSeq(Untagged(name)) {
		// Jest's and Vitest's logs put these between a suite and its test, but their JUnit files may not.
		if word != "›" && word != ">" {
			key = append(key, word...)
		}
	}
	return cmp.Or(string(key), name)
}
