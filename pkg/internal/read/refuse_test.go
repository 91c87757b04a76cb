package read

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIsNotTheLogSaysWhatToGiveInstead(t *testing.T) {
	for text, want := range map[string]string{
		"<?xml version='1.0' encoding='UTF-8'?><Error><Code>NoSuchKey</Code><Message>No such key.</Message></Error>": "error page",
		"{\n \"error\": {\n  \"code\": 404,\n  \"message\": \"No such object: b/logs/j/1/build-log.txt\"\n }\n}\n":   "error page",
		"No such object: b/logs/j/1/build-log.txt":                          "error page",
		"https://prow.example.com/view/gs/b/logs/j/1\n":                     "only a link",
		"<!DOCTYPE html><html><body><div id=app></div></body></html>\n":     "web page",
		"\n<html lang=en>\n" + strings.Repeat("<p>error: no</p>\n", 10_000): "web page",
		"e\x00r\x00r\x00o\x00r\x00\n\x00":                                   "UTF-16 with no byte order mark",
	} {
		file := readText(t, text)
		assert.Contains(t, strings.Join(file.Gaps, "\n"), want)
		assert.Empty(t, file.Observations, want)
	}
}

func TestALogThatHoldsAPageALinkOrAnErrorIsRead(t *testing.T) {
	for _, text := range []string{
		"<html><body>503</body></html>\ncurl: (22) The requested URL returned error: 503\n",
		"https://prow.example.com/view/gs/b/logs/j/1\nexit status 1\n",
		`{"error": {"code": 403, "message": "Quota 'CPUS' exceeded. Limit: 24.0 in region us-east1."}}`,
		"+ curl $URL\n<Error><Code>NoSuchKey</Code></Error>\n",
	} {
		assert.Empty(t, readText(t, text).Gaps, text)
	}
}
