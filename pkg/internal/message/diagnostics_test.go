package message

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// printedByTool writes files into a new directory, runs a shell command there that must fail, and reads its output.
func printedByTool(t *testing.T, files map[string]string, command string) (m *Message, output string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GOPROXY=off", "GOFLAGS=", "GOWORK=off", "GOTOOLCHAIN=local", "LC_ALL=C", "GIT_CONFIG_GLOBAL=/dev/null")
	printed, err := cmd.CombinedOutput()
	require.Error(t, err, "%s", printed)
	block := Lines(string(printed))
	m, lines := Read(append(block, "+ echo done", "make: *** [Makefile:2: verify] Error 1"))
	assert.LessOrEqual(t, lines, len(block), "it takes lines that the tool did not print")
	return m, string(printed)
}

const widgetModule = "module example.com/widget\n\ngo 1.22\n"

func TestEveryErrorOfTheGoCompilerComesBackWholeWithItsLine(t *testing.T) {
	faults := []struct{ code, reason string }{
		{"var _ = %s", "undefined: %s"},
		{"var %s int = \"x\"", `cannot use "x" (untyped string constant) as int value in variable declaration`},
		{"func _() { %s := 1 }", "declared and not used: %s"},
		{"var _ = struct{}{}.%s", "(type struct{} has no field or method %s)"},
		{"func %[1]s(int, string) { %[1]s(1) }", "not enough arguments in call to %s have (number) want (int, string)"},
	}
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		source, want := []string{"package cart"}, map[int]string{}
		for _, i := range random.Perm(len(faults))[:2+seed] {
			name := fmt.Sprintf("name%d", random.IntN(1e6))
			source = append(source, make([]string, random.IntN(4))...)
			source = append(source, fmt.Sprintf(faults[i].code, name))
			want[len(source)] = strings.ReplaceAll(faults[i].reason, "%s", name)
		}
		m, output := printedByTool(t, map[string]string{"go.mod": widgetModule, "cart/cart.go": strings.Join(source, "\n")}, "go build ./...")
		assert.Equal(t, "example.com/widget/cart", m.Package)
		require.Len(t, m.Errors, len(want), output)
		for i, position := range m.Positions {
			assert.Equal(t, "cart/cart.go", position.File)
			require.Contains(t, want, position.Line)
			assert.Contains(t, m.Errors[i].String(), want[position.Line])
		}
	}
}

func TestWhatTheGoToolsAndGitPrint(t *testing.T) {
	const commit = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a && "
	for name, test := range map[string]struct {
		files         map[string]string
		command, says string
		at            []string
	}{
		"vet": {
			map[string]string{"a.go": "package a\n\nfunc _(x int) {\n\tx = x\n}\n"}, "go vet -assign .", "self-assignment of x", []string{"a.go:4"},
		},
		"a module that is not required": {
			map[string]string{"a.go": "package a\n\nimport _ \"example.com/gone\"\n"}, "go build .",
			"a.go:3:8: no required module provides package example.com/gone", []string{"a.go:3"},
		},
		"an import chain": {
			map[string]string{"a.go": "package a\n\nimport _ \"example.com/gone\"\n"}, "go mod tidy 2>&1 | grep -v finding; false",
			"example.com/gone: cannot find module providing package example.com/gone: module lookup disabled by GOPROXY=off", nil,
		},
		"an import cycle": {
			map[string]string{"a/a.go": "package a\nimport _ \"example.com/widget/b\"", "b/b.go": "package b\nimport _ \"example.com/widget/a\""},
			"go build ./a", "import cycle not allowed", nil,
		},
		"go.mod's syntax": {
			map[string]string{"go.mod": widgetModule + "requir x\n"}, "go build .", "go.mod:4: unknown directive: requir", []string{"go.mod:4"},
		},
		"vendoring": {
			map[string]string{"go.mod": widgetModule + "require example.com/lib v1.0.0\n", "vendor/modules.txt": "", "a.go": "package a"},
			"go build .", "is explicitly required in go.mod, but not marked as explicit in vendor/modules.txt", nil,
		},
		"gofmt -d": {map[string]string{"x/a.go": "package a\n\nvar n=3\n"}, "gofmt -d x; false", "x/a.go: +var n = 3", []string{"x/a.go:0"}},
		"gofmt -l": {
			map[string]string{"x/a.go": "package  a", "x/b.go": "package  a"}, "gofmt -l x; false",
			"x/a.go; x/b.go", []string{"x/a.go:0", "x/b.go:0"},
		},
		"git diff": {
			map[string]string{"api/a.yaml": "-- a\nsize: 1\n", "b.txt": "one\ntwo\n"},
			commit + "echo 'size: 2' > api/a.yaml && echo one > b.txt && git diff --exit-code",
			"api/a.yaml: +size: 2; b.txt: -two", []string{"api/a.yaml:0", "b.txt:0"},
		},
		"diff -u": {map[string]string{"a.txt": "1\n", "new/a.txt": "2\n"}, "diff -u a.txt new/a.txt", "a.txt: +2", []string{"a.txt:0"}},
		"git status": {
			nil, commit + "echo >> go.mod && touch go.sum && git status | tail -n +2; false", "go.mod; go.sum", []string{"go.mod:0", "go.sum:0"},
		},
		"git status --short": {
			nil, commit + "echo >> go.mod && touch go.sum && git status --short; false", "go.mod; go.sum", []string{"go.mod:0", "go.sum:0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"go.mod": widgetModule}
			for name, text := range test.files {
				files[name] = text
			}
			m, output := printedByTool(t, files, test.command)
			assert.True(t, strings.HasSuffix(m.String(), test.says), "%q does not end in %q\n%s", m, test.says, output)
			assert.Equal(t, test.at, placesOf(m), output)
		})
	}
}

func placesOf(m *Message) (places []string) {
	for _, position := range m.Positions {
		places = append(places, fmt.Sprintf("%s:%d", position.File, position.Line))
	}
	return places
}

func TestTheFindingsOfOtherCompilersAndLinters(t *testing.T) {
	for name, test := range map[string]struct {
		text, says string
		at         []string
	}{
		"golangci-lint": {
			"x/a.go:6:2: ineffectual assignment to n (ineffassign)\n\tn := 1\n\t^\nx/b.go:3:6: func f is unused (unused)\nfunc f() {\n     ^\n" +
				"x/c.go:9: the line is 190 characters long (lll)\n\tcall(long)\n3 issues:",
			"x/a.go:6:2: ineffectual assignment to n (ineffassign); x/b.go:3:6: func f is unused (unused); " +
				"x/c.go:9: the line is 190 characters long (lll)",
			[]string{"x/a.go:6", "x/b.go:3", "x/c.go:9"},
		},
		"gcc, without its warnings and notes": {
			"a.c:1:5: warning: unused variable 'n'\na.c:2:19: error: 'x' undeclared\n" +
				"    2 | int f(){return x;}\n      |      ^\na.c:2:19: note: once",
			"a.c:2:19: 'x' undeclared", []string{"a.c:2"},
		},
		"javac": {
			"A.java:1: error: cannot find symbol\nclass A { int a = b; }\n                  ^",
			"A.java:1: cannot find symbol", []string{"A.java:1"},
		},
		"Maven, which prints it twice": {
			"[ERROR] /s/A.java:[8,3] cannot find symbol\n  symbol: class B\n[INFO] 1 error\n" +
				"[ERROR] /s/A.java:[8,3] cannot find symbol\n  symbol: class B",
			"/s/A.java:[8,3]: cannot find symbol symbol: class B", []string{"/s/A.java:8"},
		},
		"tsc": {"src/a.ts(14,7): error TS2304: Cannot find name 'x'.", "src/a.ts(14,7): TS2304: Cannot find name 'x'", []string{"src/a.ts:14"}},
		"ESLint": {
			"/s/a.js\n   1:1  warning  Unexpected console  no-console\n  12:5  error    'x' is not defined  no-undef\n\n" +
				"/s/b.js\n  3:1  error  No semi  semi",
			"/s/a.js: 'x' is not defined no-undef; /s/b.js: No semi semi", []string{"/s/a.js:12", "/s/b.js:3"},
		},
		"ShellCheck": {
			"In hack/a.sh line 3:\necho $x\n     ^-- SC2086 (info): Double quote to prevent globbing.",
			"hack/a.sh: SC2086 (info): Double quote to prevent globbing", []string{"hack/a.sh:3"},
		},
		"Gradle": {
			"Execution failed for task ':a:check'.\n> Dependencies should be modified:\n    implementation(b) (was api)\n\n* Try:",
			"Execution failed for task ':a:check': Dependencies should be modified: implementation(b) (was api)", nil,
		},
		"rustc": {
			"error[E0308]: mismatched types\n --> a.rs:1:20\n  |\n1 | let x: u8 = \"a\";\n\nerror: aborting", "mismatched types", []string{"a.rs:1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, _ := Read(Lines(test.text))
			assert.Equal(t, test.says, m.String())
			assert.Equal(t, test.at, placesOf(m))
		})
	}
}

func TestALoggedLineIsNoFinding(t *testing.T) {
	for _, line := range []string{
		"a_test.go:41: got 3 (int)", "main.go:12: listening (tcp)", "db.example.com:5432: error", "app.rb:5:in `run'",
	} {
		_, ok := ParseDiagnostic(line)
		assert.False(t, ok, line)
	}
}
