package observe

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/search"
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

// variable matches what differs between two runs of the same failure.
var variable = search.MustCompile(strings.Join([]string{
	`\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?`,
	`ci-(?:op|ln)-[\w.-]+`,
	`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`,
	`\[[0-9a-fA-F:]*::?[0-9a-fA-F:]+\]`,
	`\bip-\d+-\d+-\d+-\d+[\w.-]*`,
	`\b(?:api|api-int|[\w-]+\.apps)\.[\w.-]+\.[a-z]+`,
	`(?i:request ?id|correlation ?id)"?[:=] ?"?[\w+/=-]+`,
	`\be2e-[\w-]+`,
	`/tmp/[\w.-]+`,
	`(?:-[bcdfghjklmnpqrstvwxz24-9]{5,10})+\b-?`,
	`-[a-z]*\d[a-z0-9]{3,}\b|-[a-z]{2,}\d[a-z0-9]+\b`,
	`\b(?:0x)?[0-9a-f]*\d[0-9a-f]*\b`,
	`\d+`,
}, "|"))

var runsOfMarks = search.MustCompile(`#(?:[-.:,hmsnuµ ]*#)*(?:[nuµm]?s\b)?`)

// httpStatus matches "HTTP 403" and "status code: 503".
var httpStatus = search.MustCompile(`(?i)\b(?:HTTP(?:/[\d.]+)?|status(?: code)?|code|error):? \(?([45]\d\d)\b`)

// Normalize is text without its times, ids, addresses, generated names and counts.
func Normalize(text string) string {
	// A refusal and an outage are different bugs, so a status stays, in words.
	for _, match := range slices.Backward(httpStatus.FindAll(text)) {
		code, _ := strconv.Atoi(text[match[2]:match[3]])
		text = text[:match[1]] + " " + strings.ReplaceAll(http.StatusText(code), " ", "") + text[match[1]:]
	}
	return runsOfMarks.ReplaceAllString(variable.ReplaceAllString(text, "#"), "#")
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
		key = append(key, word...)
	}
	return cmp.Or(string(key), name)
}
