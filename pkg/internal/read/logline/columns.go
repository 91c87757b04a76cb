package logline

import "bytes"

// delimiter is one way to separate a prefix's label from the rest of the line.
type delimiter struct {
	split func(text []byte) (label, rest []byte, found bool)
	// agree reports whether the labels found on many lines look like a prefix.
	agree func(labels [][]byte) bool
	// distinctive is true for a delimiter that prose does not use.
	distinctive bool
}

var delimiters = []delimiter{
	{splitNumber, countUp, true},
	{splitBracket, fewSources, true},
	{splitBar, fewSources, true},
	{splitTabs, fewSources, true},
	{splitWord, fewSources, false},
}

// splitNumber takes a line number: "    12\t", "12:", "12-" or "build-log.txt:12:".
func splitNumber(text []byte) (label, rest []byte, found bool) {
	text = TrimLeft(text)
	name, after, named := bytes.Cut(text[:wordEnd(text, 0)], []byte(":"))
	if named && hasLetter(name) && !isNumbered(name) && isNumbered(after) {
		text = text[len(name)+1:]
	}
	if !isNumbered(text) {
		return nil, nil, false
	}
	digits := countDigits(text)
	return text[:digits], text[min(digits+1, len(text)):], true
}

func isNumbered(text []byte) bool {
	digits := countDigits(text)
	return digits > 0 && (digits == len(text) || bytes.IndexByte([]byte(":-\t"), text[digits]) >= 0)
}

func countDigits(text []byte) int {
	digits := 0
	for digits < len(text) && isDigit(text[digits]) {
		digits++
	}
	return digits
}

// splitBracket takes "[unit-tests] ".
func splitBracket(text []byte) (label, rest []byte, found bool) {
	if !HasPrefix(text, "[") {
		return nil, nil, false
	}
	label, rest, found = bytes.Cut(text, []byte("]"))
	rest, spaced := cutSpace(rest)
	return label, rest, found && spaced
}

// splitBar takes "runner-1  | ".
func splitBar(text []byte) (label, rest []byte, found bool) {
	label = text[:wordEnd(text, 0)]
	rest, found = bytes.CutPrefix(TrimLeft(text[len(label):]), []byte("|"))
	rest, spaced := cutSpace(rest)
	return label, rest, found && spaced && hasLetter(label)
}

// splitTabs takes the cells before a time: "test\tRun go test\t2026-…". Without
// the time they could be a table's, or go test's "ok\texample.com/calc\t0.1s".
func splitTabs(text []byte) (label, rest []byte, found bool) {
	rest = text
	for range maxColumns {
		_, rest, found = bytes.Cut(rest, []byte("\t"))
		if !found {
			break
		}
		// Each step's log starts with a byte order mark of its own.
		if timed := bytes.TrimPrefix(rest, []byte("\ufeff")); hasShape(timed, "9999-99-99T99:99:99") {
			return text[:len(text)-len(rest)], timed, true
		}
	}
	return nil, nil, false
}

// splitWord takes a name such as a pod's, a container's or a stream's. It rejects
// capitalised words, which start sentences, and pieces of XML, JSON or logfmt.
func splitWord(text []byte) (label, rest []byte, found bool) {
	label = text[:wordEnd(text, 0)]
	rest, spaced := cutSpace(text[len(label):])
	capitalised := len(label) > 1 && 'A' <= label[0] && label[0] <= 'Z'
	return label, rest, spaced && hasLetter(label) && !capitalised && !bytes.ContainsAny(label, `<>{}="'`)
}

// cutSpace removes the space after a label. Before a blank line it may have been trimmed.
func cutSpace(text []byte) (rest []byte, found bool) {
	rest, found = bytes.CutPrefix(text, []byte(" "))
	return rest, found || len(trimRight(text)) == 0
}

func hasLetter(text []byte) bool {
	return bytes.ContainsFunc(text, func(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' })
}
