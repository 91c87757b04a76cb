package sourcecode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/summary/sourcecode"
	"github.com/whyred/whyred/pkg/report"
)

func TestChangedFilesResolveAnAmbiguousPath(t *testing.T) {
	const (
		lint = "v1/types.go:7:2: x is unused (unused)"
		java = "java.lang.AssertionError: expected:<3> but was:<2>\n\tat org.junit.Assert.fail(Assert.java:89)\n" +
			"\tat com.acme.CartTest.adds(CartTest.java:7)"
	)
	for name, c := range map[string]struct{ message, located, changed, want string }{
		"linter in a subdirectory": {lint, "v1/types.go", "api/v1/types.go", "api/v1/types.go"},
		"linter at the root":       {lint, "v1/types.go", "api/v1/types.go v1/types.go", "v1/types.go"},
		"two candidates":           {lint, "", "api/v1/types.go old/v1/types.go", ""},
		"unknown clone":            {"/build/cart/cart.c:7:1: error: no type", "", "cart/cart.c", "cart/cart.c"},
		"another clone":            {"/go/src/example.com/x/cart/cart.go:7:1: undefined: y", "", "cart/cart.go", ""},
		"base name alone":          {"main.go:7:1: undefined: y", "", "cmd/shop/main.go", ""},
		"Java class":               {java, "", "core/src/test/java/com/acme/CartTest.java", "core/src/test/java/com/acme/CartTest.java"},
		"Java namesake":            {java, "", "core/src/test/java/com/other/CartTest.java", ""},
	} {
		cause := report.Finding{Role: report.Cause, Message: strings.Split(c.message, "\n")}
		if c.located != "" {
			cause.Location = &report.Location{Path: c.located, Line: 7}
		}
		r := &report.Report{Job: shop.Job, Findings: []report.Finding{cause}, FailedTests: []report.FailedTest{{Unlisted: new(cause)}, {}}}
		sourcecode.Refine(r, func() []string { return strings.Fields(c.changed) })
		assert.Equal(t, c.want, pathOf(r.Findings[0]), name)
		assert.Equal(t, c.want, pathOf(*r.FailedTests[0].Unlisted), name)
		assert.Equal(t, c.located, pathOf(cause), "a cached report stays as it was")
	}
}
