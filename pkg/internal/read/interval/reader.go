package interval

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

const (
	// minOutage filters out the short blips that healthy clusters have. It is also the longest pause within one outage.
	minOutage = 15 * time.Second
	// maxBytes is more than any interval of interest has.
	maxBytes = 32 << 10
	// maxKeptBytes bounds the memory for one list. Each interval counts as spanBytes plus its text.
	maxKeptBytes = 32 << 20
	spanBytes    = 256
)

// span is an object's state from its start to its end.
type span struct {
	kind, name string
	state      collect.State
	from, to   time.Time
	line       int
}

// Reader joins one list's intervals into outages and the runs of failed tests.
type Reader struct {
	collector *collect.Collector
	spans     []*span
	keptBytes int
}

// NewReader returns a reader for one list.
func NewReader(c *collect.Collector) *Reader { return &Reader{collector: c} }

// Item reads one JSON value, and returns false if it is not an interval. line gives the value's line number.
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
	kind, name, state := in.state()
	if kind == "" || kind != "Test" && in.To.Equal(in.From) {
		return true
	}
	r.keptBytes += spanBytes + len(name) + len(state.Message)
	if r.keptBytes > maxKeptBytes {
		r.collector.Fail(&artifact.LimitError{Limit: maxKeptBytes, What: "bytes of intervals"})
		return true
	}
	r.spans = append(r.spans, &span{kind, name, state, in.From, in.To, line()})
	return true
}

// keywords are in every interval that state can use.
var keywords = []string{`e2e-test"`, `e2e-test/`, "clusteroperator", "disruption", "NotReady", "node is not ready"}

// mayMatter avoids decoding the bulk of a list, which is about pods and their events.
func mayMatter(value []byte) bool {
	return len(value) <= maxBytes && slices.ContainsFunc(keywords, func(word string) bool { return bytes.Contains(value, []byte(word)) })
}

// Close records the list's outages and failed tests, in the order of their starts.
func (r *Reader) Close() {
	slices.SortStableFunc(r.spans, func(a, b *span) int { return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.name, b.name)) })
	for _, s := range join(r.spans) {
		if s.kind != "Test" && s.to.Sub(s.from) < minOutage {
			continue
		}
		r.collector.Advance(s.line)
		from := r.collector.Here(observation.Event)
		from.At.Time = s.to.UTC()
		from.IsInterval = true
		s.state.Since = s.from.UTC()
		// Any cause in the message ended with the interval, so the rules skip it.
		s.state.Scanned = true
		r.collector.State(s.kind, s.name, s.state, from)
	}
}

// join merges the parts of each outage. Of a test it keeps the first failure, unless a retry passed.
func join(sorted []*span) []*span {
	type key struct{ kind, name, aspect, value string }
	latest, kept := map[key]*span{}, map[*span]bool{}
	for _, s := range sorted {
		k := key{s.kind, s.name, s.state.Aspect, s.state.Value}
		last := latest[k]
		switch {
		case s.kind == "Test" && s.state.Value != "Failed":
			k.value = "Failed"
			delete(kept, latest[k])
			delete(latest, k)
		case last == nil, s.kind != "Test" && s.from.After(last.to.Add(minOutage)):
			latest[k], kept[s] = s, true
		case s.kind != "Test" && s.to.After(last.to):
			last.to = s.to
		}
	}
	return slices.DeleteFunc(sorted, func(s *span) bool { return !kept[s] })
}
