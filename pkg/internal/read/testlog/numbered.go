package testlog

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// numberedState follows the runners that close with a numbered list of failures: Mocha, Cypress, RSpec and PHPUnit.
type numberedState struct {
	// next is the number that the list's next failure has, or 0 outside a list.
	next int
	// naming is true while reading Mocha's test name, which has a line for each suite and ends in a colon.
	naming, isMocha bool
}

var (
	numberedList    = search.MustCompile(`^(?:(\d+ failing)|Failures:|There (?:was 1|were \d+) (?:failure|error)s?:)$`)
	numberedFailure = search.MustCompile(`^(\d+)\)(?: (\S.*)|$)`)
	mochaEnd        = search.MustCompile(`^(?:\S|  \(Results\)| *\d+ passing)`)
	numberedEnd     = search.MustCompile(`^(?:Finished in |Failed examples:|FAILURES!|ERRORS!|--$)`)
)

func (t *Tracker) numberedLine(body []byte) bool {
	s := &t.numbered
	if last := body[len(body)-1]; len(body) < 32 && (last == ':' || last == 'g') {
		if parts := numberedList.FindSubmatch(body); parts != nil {
			*s = numberedState{next: 1, isMocha: parts[1] != nil}
			return false
		}
	}
	if s.next == 0 {
		return false
	}
	parts := numberedFailure.FindSubmatch(body)
	// Mocha's first line has only the number when the outermost suite has no title.
	if parts != nil && string(parts[1]) == strconv.Itoa(s.next) && (parts[2] != nil || s.isMocha) {
		failed := &test{Scope: collect.Scope{Test: strings.TrimSuffix(string(parts[2]), ":")}, output: &Transcript{}}
		info, ends := observation.TestInfo{}, numberedEnd
		if s.isMocha {
			info.Runner = observation.Mocha
		}
		if s.isMocha && !t.unindented {
			ends = mochaEnd
		}
		t.fail(failed, info, body)
		t.beginSection(failed, ends)
		s.next++
		s.naming = s.isMocha && !bytes.HasSuffix(body, []byte(":"))
		return true
	}
	const longestName = 400
	if !s.naming || t.section.test == nil || len(t.current.Test) > longestName {
		s.naming = false
		return false
	}
	name, last := bytes.CutSuffix(body, []byte(":"))
	t.current.Test = strings.TrimSpace(t.current.Test + " " + string(name))
	s.naming = !last
	return true
}
