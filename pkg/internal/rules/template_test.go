package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATemplateTakesOnlyWhatLooksLikeACapture(t *testing.T) {
	for template, want := range map[Template]string{
		"pod/{name}":                       "pod/{code}",
		"{name} in {gone}":                 "{code} in unnamed",
		"{{code}} {} {Code} {code":         "{7} {} {Code} {code",
		"a[ of {code}][ on {gone}] [b] {}": "a of 7 [b] {}",
	} {
		assert.Equal(t, want, template.Plain(Values{"name": "{code}", "code": "7"}))
	}
}

func TestAdviceQuotesEveryCaptureForTheShell(t *testing.T) {
	const quotedTicks = `'a'\''id'\'' b'`
	const advice Advice = "Run `kubectl logs {name}[ -c {container}]`[ for {name}]."
	for name, want := range map[string]string{
		"web":        "Run `kubectl logs web -c 7` for `web`.",
		"web$(id)":   "Run `kubectl logs 'web$(id)' -c 7` for `'web$(id)'`.",
		"a`id` b":    "Run `kubectl logs " + quotedTicks + " -c 7` for `" + quotedTicks + "`.",
		"--server=x": "Run `kubectl logs unnamed -c 7`.",
	} {
		assert.Equal(t, want, advice.Prose(Values{"name": name, "container": "7"}))
	}
}
