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
