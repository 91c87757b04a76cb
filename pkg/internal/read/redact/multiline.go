package redact

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// line is one of several, with the secrets found in it so far.
type line struct {
	text    string
	secrets []span
}

// examine finds the secrets of consecutive lines, with the help of those above and below.
func examine(above, texts, below []string) []line {
	from, to := len(above), len(above)+len(texts)
	lines := make([]line, to+len(below))
	for i, text := range slices.Concat(above, texts, below) {
		// Only a key's line passes its own secret on to its neighbours.
		lines[i].text = text
		if from <= i && i < to || lines[i].isEncoded() {
			lines[i].secrets = secretsIn(text)
		}
	}
	markNamedValues(lines)
	if len(lines) > 1 {
		markKeyBodies(lines)
		markBlocks(lines)
		markContinued(lines)
		markTracedPipes(lines)
	}
	return lines[from:to]
}

func (l line) content() string { return strings.TrimSpace(l.text) }
func (l line) indent() int     { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

// hide marks all of the line but its indentation.
func (l *line) hide() { l.mark(span{l.indent(), l.indent() + len(l.content())}) }

// mark takes the part of the span that lies in the line.
func (l *line) mark(s span) {
	s = span{max(s.start, 0), min(s.end, len(l.text))}
	if s.start < s.end {
		l.secrets = append(l.secrets, s)
	}
}

func (l line) opensKey() bool {
	return l.namesKey() && strings.LastIndex(l.text, "-----BEGIN ") > l.keyEnd()
}
func (l line) closesKey() bool { return l.namesKey() && l.keyEnd() >= 0 }
func (l line) keyEnd() int     { return strings.LastIndex(l.text, "-----END ") }
func (l line) namesKey() bool  { return strings.Contains(l.text, "PRIVATE KEY") }

// isEncoded is true for a line of nothing but base64.
func (l line) isEncoded() bool {
	body := strings.TrimRight(l.content(), "=")
	return body != "" && all(body, isBase64)
}

// continuesKey tells a line of a key from a word such as "Killed" after a key that was cut short.
func (l line) continuesKey() bool {
	text := l.content()
	return l.isEncoded() && (len(text) >= minEncoded || strings.HasSuffix(text, "=") || looksRandom(text))
}

// markKeyBodies hides the lines of private keys, whose BEGIN, END or both may be out of sight.
func markKeyBodies(lines []line) {
	begin := -1
	for i, l := range lines {
		switch {
		case l.opensKey():
			begin = i
		case l.closesKey():
			for j := i - 1; j > begin && (begin >= 0 || lines[j].isEncoded()); j-- {
				lines[j].hide()
			}
			begin = -1
		}
	}
	// Some lines of a key are too short or too regular to show by themselves.
	spread := func(from line, to *line) {
		if to.continuesKey() && (from.opensKey() || from.isEncoded() && len(from.secrets) > 0) {
			to.hide()
		}
	}
	for i := 1; i < len(lines); i++ {
		spread(lines[i-1], &lines[i])
	}
	for i := len(lines) - 1; i > 0; i-- {
		if !lines[i].opensKey() {
			spread(lines[i], &lines[i-1])
		}
	}
}

// blockHeader matches the line before a YAML block scalar, such as "password: |-".
var blockHeader = search.MustCompile(`([\w.-]+)["']?: +[|>][-+\d]{0,2}$`)

// markBlocks hides the YAML blocks that are the values of secrets.
func markBlocks(lines []line) {
	for i := 0; i < len(lines)-1; i++ {
		text := lines[i].content()
		if !strings.ContainsAny(text[max(0, len(text)-3):], "|>") {
			continue
		}
		header := blockHeader.FindStringSubmatch(text[max(0, len(text)-maxKey):])
		if header == nil {
			continue
		}
		key := header[1]
		if key == "value" {
			key = nameBefore(lines[max(0, i-maxCoveredLines):i], "")
		}
		if kindOf(key) != ordinaryKey {
			i += hideBlock(lines[i+1:], lines[i].indent())
		}
	}
}

// hideBlock returns how many lines the block has. Where they have lost their
// indentation, only its first line and encoded data are sure to belong to it.
func hideBlock(lines []line, headerIndent int) int {
	depth := lines[0].indent()
	for i := range lines {
		l := &lines[i]
		indented := depth > headerIndent && (l.indent() >= depth || l.content() == "")
		if i > 0 && !indented && !l.continuesKey() {
			return i
		}
		l.hide()
	}
	return len(lines)
}

// markContinued reads a statement that goes on over several lines as if it stood on one.
func markContinued(lines []line) {
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && continues(lines[count-1], lines[count]) {
			count++
		}
		if count > 1 {
			markJoined(lines[:count])
		}
		lines = lines[count:]
	}
}

func continues(l, next line) bool {
	text, following := l.content(), next.content()
	switch {
	case strings.HasSuffix(text, `\`), strings.HasSuffix(text, "|"): // a command
		return true
	case strings.HasSuffix(text, `",`), strings.HasSuffix(text, "',"): // a list in JSON or Python
		return true
	case strings.HasPrefix(text, "- ") && strings.HasPrefix(following, "- "): // a container's args
		return true
	case strings.HasSuffix(text, ":"), strings.HasSuffix(text, "="):
		// "Password:" is also a prompt, and what follows that is a message.
		return !strings.Contains(following, " ") && (next.indent() > l.indent() || !all(following, isLetter))
	}
	return false
}

// markJoined blanks what only the line breaks called for, so that each word keeps its place in its line.
func markJoined(lines []line) {
	var joined []byte
	starts := make([]int, len(lines))
	for i, l := range lines {
		starts[i] = len(joined)
		joined = append(append(joined, strings.TrimRight(l.text, " \t\r\\")...), ' ')
		if strings.HasPrefix(l.content(), "- ") {
			joined[starts[i]+strings.IndexByte(l.text, '-')] = ' '
		}
	}
	for _, secret := range secretsIn(strings.TrimRight(string(joined), " ")) {
		// A quotation mark that nothing closes must not take the lines below with it.
		after, _ := slices.BinarySearch(starts, secret.start+1)
		lines[after-1].mark(span{secret.start - starts[after-1], secret.end - starts[after-1]})
	}
}

// tracedEcho matches the line that "set -x" prints for an echo of one word.
var tracedEcho = search.MustCompile(`^\s*(?:\++ )?(?:echo|printf)(?: -[ne]| '?%s\S*)? '?([^\s']+)'?\s*$`)

// markTracedPipes finds what is piped to a login under "set -x", which prints
// each command of a pipeline on a line of its own, in any order.
func markTracedPipes(lines []line) {
	for i := range lines {
		match := tracedEcho.FindStringSubmatchIndex(lines[i].text)
		if match == nil || isPlaceholder(lines[i].text[match[2]:match[3]]) {
			continue
		}
		if slices.ContainsFunc(lines[max(0, i-2):min(len(lines), i+3)], func(l line) bool { return readsPassword(l.text) }) {
			lines[i].mark(span{match[2], match[3]})
		}
	}
}
