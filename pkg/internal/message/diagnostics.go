package message

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// DiagnosticsGap is the most lines that may come between two findings of one list.
const DiagnosticsGap = 12

const sourcePath = `(?:[A-Z]:\\)?[\w./@+\\-]+\.[a-zA-Z]\w{0,5}`

var (
	// placedDiagnostic captures the place, the file, the line and column in one of three forms, and the text.
	placedDiagnostic = search.MustCompile(`^(?:vet: |##\[error\]|\[(?:ERROR|error)\] )?(?:\./)?` +
		`((` + sourcePath + `)(?::(\d+)(?::(\d+))?|\((\d+),(\d+)\)|:\[(\d+)(?:,(\d+))?\]))(?::| -|\b|) +(\S.*)`)
	// headedDiagnostic is a finding below the name of its file.
	headedDiagnostic = search.MustCompile(`^(\d+)(?::(\d+) +((?:error|warning) .+)|: +(\S.*))`)
	shellCheckPlace  = search.MustCompile(`^In (\S+) line (\d+):$`)
	shellCheckText   = search.MustCompile(`^\^-*\^? (SC\d+\b.*)`)
	bareFileName     = search.MustCompile(`^` + sourcePath + `$`)
	goPackageHeader  = search.MustCompile(`^# \[?([\w./@~+-]+)\]?(?: \[\S+\])?$`)
	linterName       = search.MustCompile(` \([a-z][a-z0-9_]+\)$`)
	mildDiagnostic   = search.MustCompile(`^(?i:\[?warning|note|info|remark|hint)\b`)
)

// Diagnostic is one finding of a compiler or linter.
type Diagnostic struct {
	Position
	// Place is the position as it was printed, where it shares the finding's line.
	Place string
	Text  string
}

// IsWarning is true for a finding that does not fail a build.
func (d Diagnostic) IsWarning() bool { return mildDiagnostic.MatchString(d.Text) }

// IsLint is true where the finding names the linter or the check that made it.
func (d Diagnostic) IsLint() bool { return d.Place == "" || linterName.MatchString(d.Text) }

// ParseDiagnostic reads a finding that has its place on its line. A place with no column is also
// what t.Log and log.Lshortfile print, so its text must show that a compiler or linter wrote it.
func ParseDiagnostic(line string) (d Diagnostic, ok bool) {
	if isLogEntry(line) {
		return d, false
	}
	parts := placedDiagnostic.FindStringSubmatch(line)
	if parts == nil {
		return d, false
	}
	d = Diagnostic{Position: Position{File: parts[2]}, Place: parts[1], Text: parts[9]}
	d.Line, _ = strconv.Atoi(parts[3] + parts[5] + parts[7])
	d.Column, _ = strconv.Atoi(parts[4] + parts[6] + parts[8])
	separator := line[strings.Index(line, d.Place)+len(d.Place) : len(line)-len(d.Text)]
	switch {
	case parts[7] != "":
		return d, true
	case d.Column > 0:
		return d, strings.TrimSpace(separator) != ""
	case strings.HasSuffix(d.File, ".go"):
		mayBeLog := strings.HasSuffix(d.File, "_test.go") || !strings.Contains(d.File, "/")
		return d, d.IsLint() && !mayBeLog || isGoFormatFinding(d.Text)
	}
	return d, strings.HasPrefix(d.Text, "error: ") || strings.HasPrefix(d.Text, "warning: ")
}

// isLogEntry is a cheap check for "file:line: text" that is plainly no finding. A verbose test prints little else.
func isLogEntry(line string) bool {
	place, text, found := strings.Cut(line, ": ")
	if !found || strings.Count(place, ":") != 1 || strings.Contains(place, " ") || !isDigit(place[len(place)-1]) {
		return false
	}
	text = strings.TrimLeft(text, " ")
	return !strings.HasSuffix(text, ")") && !hasAnyPrefix(text, "error: ", "warning: ") && !isGoFormatFinding(text)
}

func isGoFormatFinding(text string) bool { return strings.HasPrefix(text, "File is not ") }

// DiagnosticAt reads the finding on a block's last line. It also says how many lines
// above belong to it: a Go package's header, or the name of the file.
func DiagnosticAt(block Block) (d Diagnostic, above int, ok bool) {
	last := len(block) - 1
	text := strings.TrimSpace(block[last])
	if d, ok := ParseDiagnostic(text); ok {
		for above < last && goPackageHeader.MatchString(block[last-above-1]) {
			above++
		}
		return d, above, true
	}
	if parts := shellCheckText.FindStringSubmatch(text); parts != nil {
		for i, line := range slices.Backward(block[:last]) {
			if place := shellCheckPlace.FindStringSubmatch(strings.TrimSpace(line)); place != nil {
				return Diagnostic{Position: positionOf(place[1], place[2], ""), Text: parts[1]}, last - i, true
			}
		}
	}
	if parts := headedDiagnostic.FindStringSubmatch(text); parts != nil {
		for i, line := range slices.Backward(block[:last]) {
			line = strings.TrimSpace(line)
			if isFileName(line) && Indent(block[last]) > Indent(block[i]) {
				return Diagnostic{Position: positionOf(line, parts[1], parts[2]), Text: oneLine(parts[3] + parts[4])}, last - i, true
			}
			if !headedDiagnostic.MatchString(line) {
				break
			}
		}
	}
	return d, 0, false
}

// isFileName is false for a host's or a class's name, which has the same dots and no directory.
func isFileName(text string) bool {
	return bareFileName.MatchString(text) && (strings.Contains(text, "/") || strings.Count(text, ".") == 1)
}

func positionOf(file, line, column string) Position {
	position := Position{File: strings.TrimPrefix(file, "./")}
	position.Line, _ = strconv.Atoi(line)
	position.Column, _ = strconv.Atoi(column)
	return position
}

// parseDiagnostics reads a list of findings, each at a place in a file. Go's compiler prints "file:line:column: text"
// (src/cmd/compile/internal/base/print.go) below "# package" (src/cmd/go/internal/work/shell.go). golangci-lint adds the
// linter's name, the source line and a caret (pkg/printers/text.go). ESLint puts the file on a line of its own
// (lib/cli-engine/formatters/stylish.js). The forms of vet, gcc, javac, mypy, tsc, Maven and ShellCheck are from their output.
func parseDiagnostics(block Block) (m Message, lines int) {
	first := strings.TrimSpace(block[0])
	if _, ok := ParseDiagnostic(first); !ok && !opensDiagnostics(first) {
		return m, 0
	}
	var errors, warnings []Diagnostic
	for i := 0; i < len(block) && i <= lines+DiagnosticsGap; i++ {
		d, above, ok := DiagnosticAt(block[:i+1])
		if !ok {
			continue
		}
		if lines == 0 && above < i {
			return m, 0
		}
		context, explanation := diagnosticContext(block[i:], d)
		d.Text = strings.Join(append(Block{d.Text}, explanation...), " ")
		if d.IsWarning() {
			warnings = append(warnings, d)
		} else if !slices.Contains(errors, d) { // Maven prints each twice, and Go once for each build of a package
			errors = append(errors, d)
			m.Source = append(m.Source, block[max(i-above, min(lines, i)):i+1+context]...)
		}
		i += context
		lines = i + 1
	}
	if header := goPackageHeader.FindStringSubmatch(first); header != nil {
		m.Package = header[1]
	}
	if len(errors) == 0 {
		errors = warnings
	}
	for _, d := range errors {
		m.Errors = append(m.Errors, d.chain())
		m.Positions = append(m.Positions, d.Position)
	}
	return m, lines
}

func opensDiagnostics(line string) bool {
	return goPackageHeader.MatchString(line) || shellCheckPlace.MatchString(line) || isFileName(line)
}

// diagnosticContext counts the lines below a finding that belong to it. They are the source
// with a mark under it, or else more of the text, as Go's "have" and "want" do.
func diagnosticContext(block Block, d Diagnostic) (lines int, explanation Block) {
	const mostLines = 6
	if d.Place == "" {
		return 0, nil
	}
	below := block[1:min(len(block), 1+mostLines)]
	if next := slices.IndexFunc(below, startsDiagnostic); next >= 0 {
		below = below[:next]
	}
	isSource := d.IsLint()
	if len(below) >= 2 && strings.Trim(below[1], " \t") == "^" {
		lines = 2
		isSource = true
	}
	for _, line := range below[lines : lines+below[lines:].Nested(Indent(block[0]))] {
		text := oneLine(line)
		hasGutter := strings.HasPrefix(strings.TrimLeft(text, "0123456789 "), "|")
		isSource = isSource || text == "" || hasGutter || strings.Contains(text, "^")
		if !isSource {
			explanation = append(explanation, text)
		}
		lines++
	}
	return lines, explanation
}

func startsDiagnostic(line string) bool {
	_, ok := ParseDiagnostic(line)
	return ok
}

// chain keeps the text as one clause: in "undefined: x" the colon wraps no error.
func (d Diagnostic) chain() Chain {
	text := oneLine(d.Text)
	for _, label := range []string{"error: ", "fatal error: ", "error "} {
		text = strings.TrimPrefix(text, label)
	}
	for _, hint := range goHints {
		text, _, _ = strings.Cut(text, hint)
	}
	chain := Chain{{Text: text}}
	// A missing module is reported at its import, with all the errors that the loader wrapped.
	if strings.Contains(text, "@v") {
		chain = chainOf(text)
	}
	return append(Chain{{Text: cmp.Or(d.Place, d.File), Kind: Place}}, chain...)
}
