package message

import (
	"slices"
	"strings"
)

// goHints begin the advice that ends some of the loader's errors.
var goHints = []string{
	"; to add it:", "; to add:", "; to add missing requirements", "; to update it:", "to update it:",
	"To ignore the vendor", "To sync the vendor",
}

// parseGoModules reads an error of the go command's module loader. In Go's src/cmd/go/internal, these print it: stackText in
// modload/load.go (a chain of imports), HTTPError in web/api.go (a proxy's answer), checkVendorConsistency in
// modload/vendor.go, and modload/modfile.go (syntax errors in go.mod).
func parseGoModules(block Block) (m Message, lines int) {
	first := strings.TrimSpace(block[0])
	isImportStack := strings.HasPrefix(first, "package ") && len(block) > 1 && strings.HasPrefix(strings.TrimSpace(block[1]), "imports ")
	if !isImportStack && !strings.HasPrefix(first, "go: ") {
		return m, 0
	}
	lines = 1 + block[1:].Nested(Indent(block[0]))
	if strings.HasPrefix(first, "go: errors parsing ") {
		return parseGoModSyntax(block)
	}
	var texts []string
	for _, line := range block[:lines] {
		text := oneLine(line)
		hasHint := false
		for _, hint := range goHints {
			before, _, found := strings.Cut(text, hint)
			text = before
			hasHint = hasHint || found
		}
		if text != "" && !isGoImportStep(strings.TrimPrefix(text, "go: ")) {
			texts = append(texts, strings.TrimSuffix(text, ":"))
		}
		if hasHint {
			break
		}
	}
	if len(texts) == 0 {
		return m, 0
	}
	m.Errors = []Chain{chainOf(texts[0])}
	for i, text := range texts[1:] {
		// Each module that disagrees with vendor/modules.txt is an error of its own.
		if i > 0 && strings.Contains(first, "inconsistent vendoring") {
			m.Errors = append(m.Errors, chainOf(text))
		} else {
			m.Errors[0] = slices.Concat(m.Errors[0], chainOf(text))
		}
	}
	return m, lines
}

// isGoImportStep is true for a line that only says how the loader came to a package or module.
func isGoImportStep(text string) bool {
	if strings.Contains(text, ": ") {
		return false
	}
	_, leadsOn := cutAnySuffix(text, " imports", " requires", " tested by")
	return leadsOn || strings.HasPrefix(text, "imports ") || strings.HasPrefix(text, "package ") && strings.Count(text, " ") == 1
}

// parseGoModSyntax reads the lines "go.mod:3: text" below "go: errors parsing go.mod:".
func parseGoModSyntax(block Block) (m Message, lines int) {
	for lines = 1; lines < len(block); lines++ {
		parts := placedDiagnostic.FindStringSubmatch(strings.TrimSpace(block[lines]))
		if parts == nil {
			break
		}
		m.Errors = append(m.Errors, Chain{{Text: parts[1], Kind: Place}, {Text: oneLine(parts[9])}})
		m.Positions = append(m.Positions, positionOf(parts[2], parts[3], parts[4]))
	}
	if len(m.Errors) == 0 {
		return m, 0
	}
	return m, lines
}
