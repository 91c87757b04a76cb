package html

import (
	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// node is a finding with what followed from it.
type node struct {
	report.Finding
	// Leads marks the first cause, whose summary and advice head the page.
	Leads        bool
	Consequences nodes
}

// nodes is a list of which only the first few show at once, so that a hundred
// failed tests do not bury the timeline.
type nodes []*node

func (list nodes) Shown() nodes {
	const shown = 6
	if len(list) <= shown+1 {
		return list
	}
	return list[:shown]
}

func (list nodes) Folded() nodes { return list[len(list.Shown()):] }

// arrange nests each consequence under the finding that caused it. One whose
// chain reaches no cause goes at the top level, after the causes.
func arrange(findings []report.Finding) (chain, setAside []*node) {
	following := map[string][]*node{}
	var causes, consequences []*node
	for i, finding := range findings {
		n := &node{Finding: finding, Leads: i == 0}
		switch finding.Role {
		case report.Cause:
			causes = append(causes, n)
		case report.Consequence:
			consequences = append(consequences, n)
			following[finding.CausedBy] = append(following[finding.CausedBy], n)
		case report.Recovered, report.Noise:
			setAside = append(setAside, n)
		}
	}

	placed := map[*node]bool{}
	var place func(*node) *node
	place = func(parent *node) *node {
		placed[parent] = true
		for _, child := range following[parent.Subject] {
			if !placed[child] {
				parent.Consequences = append(parent.Consequences, place(child))
			}
		}
		return parent
	}
	for _, n := range append(causes, consequences...) {
		if !placed[n] {
			chain = append(chain, place(n))
		}
	}
	return chain, setAside
}

func (n *node) Occurrences() string { return phrases.Occurrences(n.Finding) }

func (n *node) FailedTests() string { return phrases.Led(n.Finding) }

// excerpt is a piece of evidence among its neighbouring lines.
type excerpt struct {
	Link  link
	Lines []excerptLine
}

type excerptLine struct {
	// Number is 0 where it is not known.
	Number int
	Text   string
	Hit    bool
}

// shownEvidence returns all the evidence, unless the finding's message makes some of it redundant.
func (n *node) shownEvidence() []report.Evidence {
	if len(n.Message) == 0 {
		return n.Evidence
	}
	return phrases.Evidence(n.Finding)
}

func (n *node) Excerpts() []excerpt {
	var excerpts []excerpt
	for _, e := range n.shownEvidence() {
		// Only the line itself is numbered: its neighbours may leave out blank
		// lines, or share its line in a paste that lost its breaks.
		var lines []excerptLine
		for _, text := range e.Before {
			lines = append(lines, excerptLine{Text: text})
		}
		lines = append(lines, excerptLine{Number: e.Line, Text: e.Text, Hit: true})
		for _, text := range e.After {
			lines = append(lines, excerptLine{Text: text})
		}
		excerpts = append(excerpts, excerpt{newLink(phrases.Place(e), e.URL), lines})
	}
	return excerpts
}
