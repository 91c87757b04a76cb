package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

func TestTheCommentLinksTheLineAndGivesTheCommand(t *testing.T) {
	const (
		blob      = "](https://github.com/acme/gears/blob/" + citest.Head + "/"
		clone     = "/home/prow/go/src/github.com/acme/gears"
		testFails = "--- FAIL: TestTeeth (0.00s)\n    gear_test.go:13: got 25 teeth, want 37\nFAIL\nFAIL\tgithub.com/acme/gears/pkg/gear\t0.1s\n"
		lintFails = "make: *** [Makefile:9: lint] Error 1\n"
		unused    = "v1/types.go:7:6: func oil is unused (unused)\n"
	)
	for name, c := range map[string]struct {
		log  string
		want []string
	}{
		"a test": {testFails, []string{blob + "pkg/gear/gear_test.go#L13)", "\ngo test ./pkg/gear -run '^TestTeeth$'\n"}},
		"a test with tags": {
			"go test -tags=e2e ./...\n" + testFails, []string{"\ngo test -tags=e2e ./pkg/gear -run '^TestTeeth$'\n"},
		},
		"a linter": {
			unused + "v1/types.go:9:2: ineffectual assignment to n (ineffassign)\nmain.go:3:1: func spin is unused (unused)\n" + lintFails,
			[]string{blob + "v1/types.go#L7)", blob + "v1/types.go#L9)", blob + "main.go#L3)", "\nmake lint\n"},
		},
		"a linter below another make": {
			"make[1]: Entering directory '" + clone + "/api'\n" + unused + "make[1]: *** [Makefile:4: check] Error 1\n" +
				"make[1]: Leaving directory '" + clone + "/api'\n" + lintFails,
			[]string{blob + "api/v1/types.go#L7)", "\nmake lint\n"},
		},
		"a linter in a subdirectory": {
			"make: Entering directory '" + clone + "/api'\n" + unused + lintFails + "make: Leaving directory '" + clone + "/api'\n",
			[]string{blob + "api/v1/types.go#L7)", "\nmake -C ./api lint\n"},
		},
	} {
		prow := newProwCase(t)
		run := prow.Start(citest.Job{Test: "unit"}).Finish(false)
		run.Put("build-log.txt", c.log)
		comment, _ := prow.whyred(0, "analyze", run.PageURL(), "--dry-run")
		for _, want := range c.want {
			assert.Contains(t, comment, want, name)
		}
	}
}
