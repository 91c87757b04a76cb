package vocabulary

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

func wording(t *testing.T, source string) (w Wording) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(source), &w))
	return w
}

func TestAWordMatchesWholeAndInAnyCase(t *testing.T) {
	words := wording(t, `{words: [error, not found, crash*, EOF]}`)
	for text, want := range map[string]bool{
		"error": true, "an ERROR: x": true, "(Error)": true, "TypeError": true, "ErrorCode": true, "pkg/error.h": true,
		"it was Not Found": true, "crash": true, "it crashed": true, "unexpected eof": true,
		"": false, "e": false, "erro": false, "errors": false, "terror": false, "TERROR": false,
		"not founded": false, "not": false, "gatecrash": false, "thereof": false,
	} {
		assert.Equal(t, want, words.In(text), text)
		assert.Equal(t, want, words.WordIn([]byte(text)), text)
	}
}

func TestInProseAWordInsideANameDoesNotCount(t *testing.T) {
	words := wording(t, `{prose: true, words: [error, unknown]}`)
	for text, want := range map[string]bool{
		"an error.": true, "error. Then more": true, "-error": true, "error.h has an error": true,
		"error.h": false, "pkg/error": false, "on_error": false, "x86_64-unknown-linux": false,
	} {
		assert.Equal(t, want, words.In(text), text)
	}
}

func TestWordInIgnoresPatterns(t *testing.T) {
	both := wording(t, `{words: [error], patterns: ['^E\d+ ']}`)
	assert.True(t, both.In("E42 no spring"))
	assert.False(t, both.WordIn([]byte("E42 no spring")))
	assert.False(t, both.In("see E42 above"))
	assert.False(t, new(Wording).In("error"))
	assert.Error(t, yaml.Unmarshal([]byte(`{patterns: ['(']}`), new(Wording)))
}

func TestRemove(t *testing.T) {
	words := wording(t, `{words: [error, crash*], patterns: ['\d+']}`)
	assert.Equal(t, []string{"the", "terror"}, strings.Fields(words.Remove("Error 42 the terror crashed")))
}
