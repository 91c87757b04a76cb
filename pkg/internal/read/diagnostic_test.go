package read_test

import (
	"testing"

	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

func TestFindingsThatStandTogetherAreOneObservation(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{
			Name: "of two Go packages",
			Text: "# shop/a\na/a.go:1:2: undefined: x\n# shop/b\nb/b.go:3:4: undefined: y\nand so on\n",
			Want: []string{"2 file/a/a.go Severity=error: # shop/a a/a.go:1:2: undefined: x # shop/b b/b.go:3:4: undefined: y"},
		},
		{
			Name: "below their file's name",
			Text: "checking\nsrc/Cart.java\n 42: Unused import\n 43: Line is long\n",
			Want: []string{"3 file/src/Cart.java Severity=error: src/Cart.java 42: Unused import 43: Line is long"},
		},
		{
			Name: "below Maven's level",
			Text: "[ERROR] /s/Cart.java:[12,8] cannot find symbol\n",
			Want: []string{"1 file//s/Cart.java Severity=error: /s/Cart.java:[12,8] cannot find symbol"},
		},
		{Name: "at a relative path", Text: "../a.c:1:2: no\n", Want: []string{"1 file/../a.c Severity=error: ../a.c:1:2: no"}},
		{Name: "a warning is none", Text: "a.c:1:16: warning: unused variable\n"},
		{Name: "nor is a numbered list", Text: "steps\n 1: build\n"},
	})
}

func TestADiffIsOneObservationWhateverItsLinesSay(t *testing.T) {
	readtest.Run(t, []readtest.Case{
		{
			Name: "a hunk with an exit and a cause in it",
			Text: "diff --git a/a.sh b/a.sh\n@@ -1 +1,2 @@\n go: updates to go.mod needed\n+ exit 1\n+ true\n",
			Want: []string{"1 file/a.sh Form=Diff: diff --git a/a.sh b/a.sh @@ -1 +1,2 @@ go: updates to go.mod needed + exit 1"},
		},
		{Name: "git status", Text: " M go.mod\n?? go.sum\nbye\n", Want: []string{"1 file/go.mod Form=Status: M go.mod ?? go.sum"}},
		{Name: "an assertion's diff is none", Text: "--- Expected\n+++ Actual\n@@ -1 +1 @@\n-1\n+2\n"},
	})
}
