package message

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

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
