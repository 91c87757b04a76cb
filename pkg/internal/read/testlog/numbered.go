package testlog

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/search"
)

// numberedState follows the runners that close with a numbered list of failures: Mocha, Cypress, RSpec and PHPUnit.
type numberedState struct {
	// next is the number that the list's next failure has, or 0 outside a list.
	next int
	// naming is true while Mocha's name goes on, one line for each suite, to a colon.
	naming, isMocha bool
	// room is how many more lines belong to the current failure.
	room int
}

var (
	numberedList    = search.MustCompile(`^(?:(\d+ failing)|Failures:|There (?:was 1|were \d+) (?:failure|error)s?:)$`)
	numberedFailure = search.MustCompile(`^(\d+)\) (\S.*)`)
)

func (t *Tracker) numberedLine(body []byte) bool {
	const linesOfFailure = 12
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
	if parts := numberedFailure.FindSubmatch(body); parts != nil && string(parts[1]) == strconv.Itoa(s.next) {
		t.begin()
		t.current.Test, t.current.reading = strings.TrimSuffix(string(parts[2]), ":"), true
		t.fail(observe.Mocha, t.current, body)
		s.next, s.room, s.naming = s.next+1, linesOfFailure, s.isMocha && !bytes.HasSuffix(body, []byte(":"))
		return true
	}
	if s.room == 0 {
		return false
	}
	if s.room--; s.room == 0 || platform.Says.Stack.In(string(body)) || platform.Says.FinalExit.In(string(body)) {
		s.room, s.naming = 0, false
		t.begin()
	}
	if !s.naming {
		return false
	}
	name, last := bytes.CutSuffix(body, []byte(":"))
	t.name(t.current, t.current.Test+" "+string(name))
	s.naming = !last
	return true
}
