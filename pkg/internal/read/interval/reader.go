package interval

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/read/collect"
)

const (
	// blip is how long healthy clusters are down now and then, and the longest pause within one outage.
	blip = 15 * time.Second
	// maxOpen bounds the subjects followed at once.
	maxOpen = 2000
	// maxBytes is more than any interval of interest has.
	maxBytes = 32 << 10
)

type subject struct{ kind, name, aspect, value string }

// spell is a state from its start to its end.
type spell struct {
	subject
	state    collect.State
	from, to time.Time
	line     int
}

// Reader joins one list's intervals, which come in the order of their starts, into spells.
type Reader struct {
	collector *collect.Collector
	open      map[subject]*spell
}

// NewReader starts on a list.
func NewReader(c *collect.Collector) *Reader { return &Reader{collector: c} }

// Item takes a JSON value that starts on a line, and is false if that is no interval.
func (r *Reader) Item(value []byte, line func() int) bool {
	// A Kubernetes object may hold the same words, but has metadata.
	if !bytes.Contains(value, []byte(`"locator"`)) || !bytes.Contains(value, []byte(`"from"`)) || bytes.Contains(value, []byte(`"metadata"`)) {
		return false
	}
	r.collector.File.Objects++
	var in interval
	if !mayMatter(value) || json.Unmarshal(value, &in, jsontext.AllowInvalidUTF8(true)) != nil || in.From.IsZero() || in.To.Before(in.From) {
		return true
	}
	if test := in.Locator.keys["e2e-test"]; test != "" {
		failed := subject{"Test", test, "Result", "Failed"}
		switch in.outcome() {
		case "Failed":
			if r.open[failed] == nil {
				r.begin(&spell{failed, collect.State{Aspect: failed.aspect, Value: failed.value}, in.From, in.To, line()})
			}
		case "Passed", "Flaked":
			delete(r.open, failed)
		}
	} else if kind, name, state := in.state(); kind != "" && in.To.After(in.From) {
		r.extend(&spell{subject{kind, name, state.Aspect, state.Value}, state, in.From, in.To, line()})
	}
	return true
}

// mayMatter spares decoding the bulk of a list, which is about pods and their events.
func mayMatter(value []byte) bool {
	return len(value) <= maxBytes && slices.ContainsFunc([]string{`e2e-test"`, `e2e-test/`, "clusteroperator", "disruption", "NotReady", "node is not ready"},
		func(sign string) bool { return bytes.Contains(value, []byte(sign)) })
}

func (r *Reader) begin(s *spell) {
	if r.open == nil {
		r.open = map[subject]*spell{}
	}
	if len(r.open) < maxOpen {
		r.open[s.subject] = s
	}
}

func (r *Reader) extend(next *spell) {
	last := r.open[next.subject]
	switch {
	case last == nil:
		r.begin(next)
	case next.from.After(last.to.Add(blip)) || next.from.Before(last.from):
		r.record(last)
		r.open[next.subject] = next
	case next.to.After(last.to):
		last.to = next.to
	}
}

// Close records the spells that are still open.
func (r *Reader) Close() {
	for _, s := range slices.SortedFunc(maps.Values(r.open), func(a, b *spell) int {
		return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.name, b.name), cmp.Compare(a.kind+a.aspect+a.value, b.kind+b.aspect+b.value))
	}) {
		r.record(s)
	}
}

func (r *Reader) record(s *spell) {
	if s.kind != "Test" && s.to.Sub(s.from) < blip {
		return
	}
	r.collector.Advance(s.line)
	from := r.collector.Here(observe.Event)
	from.At.Time, from.IsInterval = s.to.UTC(), true
	// A cause in the message ended with the spell, so it is not looked for.
	s.state.Since, s.state.Scanned = s.from.UTC(), true
	r.collector.State(s.kind, s.name, s.state, from)
}
