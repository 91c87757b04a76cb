// Package text renders whyred's results for a terminal.
package text

import (
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
)

// Options describe the terminal and what to show on it.
type Options struct {
	Color bool
	// Width is where prose wraps. With 0 it does not.
	Width int
	// Explain shows every finding in full, with the reason for its role.
	Explain bool
}

var (
	plain  = lipgloss.NewStyle()
	bold   = plain.Bold(true)
	faint  = plain.Faint(true)
	red    = bold.Foreground(lipgloss.Red)
	green  = bold.Foreground(lipgloss.Green)
	yellow = bold.Foreground(lipgloss.Yellow)
	cyan   = plain.Foreground(lipgloss.Cyan)
)

const (
	labelWidth = 11
	// minTextWidth keeps a very narrow terminal from getting a word a line.
	minTextWidth = 30
)

// page lays out labelled blocks. All text passes through paint, which cleans it.
type page struct {
	Options
	out strings.Builder
	// label is waiting for the first line of its block.
	label string
}

func (p *page) paint(style lipgloss.Style, text string) string {
	text = phrases.Clean(text)
	if p.Color && text != "" {
		return style.Render(text)
	}
	return text
}

// block sets the label for the lines that follow. It shows only if any do.
func (p *page) block(label string) { p.label = label }

// gap ends a group of blocks with one empty line.
func (p *page) gap() {
	if !strings.HasSuffix(p.out.String(), "\n\n") {
		p.out.WriteByte('\n')
	}
}

// line adds painted text to the current block, unwrapped so that it can be copied.
func (p *page) line(painted string) {
	if painted != "" {
		p.out.WriteString(p.paint(bold, p.label) + strings.Repeat(" ", max(labelWidth-len(p.label), 1)) + painted + "\n")
		p.label = ""
	}
}

// prose adds a sentence to the current block.
func (p *page) prose(style lipgloss.Style, sentence string) {
	for _, line := range p.wrap(p.words(style, sentence), labelWidth) {
		p.line(line)
	}
}

// paragraph adds a sentence outside any block.
func (p *page) paragraph(indent string, style lipgloss.Style, sentence string) {
	for _, line := range p.wrap(p.words(style, sentence), len(indent)) {
		p.out.WriteString(indent + line + "\n")
	}
}

// quote adds a line of an artifact to the current block, cut to about maxLines
// lines of a terminal if that is above 0.
func (p *page) quote(text string, maxLines int) {
	const lineLength = 80
	text = phrases.Clean(text)
	if maxLines > 0 {
		text = phrases.Cut(text, maxLines*lineLength)
	}
	for _, line := range p.wrap(strings.Fields(text), labelWidth+2) {
		p.line(p.paint(faint, "│") + " " + line)
	}
}

// words paints each word of a sentence. Colour takes the place of its backticks.
func (p *page) words(style lipgloss.Style, sentence string) []string {
	sentence = phrases.Clean(sentence)
	if !p.Color {
		return strings.Fields(sentence)
	}
	words := []string{""}
	for _, fragment := range phrases.Fragments(sentence) {
		style := style
		if fragment.Quoted {
			style = cyan.Inherit(style)
		}
		for i, word := range strings.Split(fragment.Text, " ") {
			if i > 0 && words[len(words)-1] != "" {
				words = append(words, "")
			}
			words[len(words)-1] += p.paint(style, word)
		}
	}
	return words
}

// wrap breaks only between words: names and links have hyphens, and get copied.
func (p *page) wrap(words []string, indent int) []string {
	var lines []string
	room := 0
	for _, word := range words {
		width := lipgloss.Width(word)
		if len(lines) > 0 && (p.Width == 0 || width < room) {
			lines[len(lines)-1] += " " + word
			room -= width + 1
		} else {
			lines = append(lines, word)
			room = max(p.Width-indent, minTextWidth) - width
		}
	}
	return lines
}

func (p *page) String() string { return strings.TrimRight(p.out.String(), "\n") + "\n" }
