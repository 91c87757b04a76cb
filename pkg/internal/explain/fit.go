package explain

import (
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/reason"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/search"
)

// Lengths in bytes.
const (
	maxSummary = 240
	minReason  = 40
	// A name is cut to shortName if that keeps the reason whole, and else only to longName.
	shortName = 56
	longName  = 96
)

// clause is a part of a sentence. Its value "detail" is a reason, and all others are names.
type clause struct {
	template rules.Template
	values   rules.Values
	// optional means that it is left out unless all fits whole. So are the optional ones after it.
	optional bool
	// need is the room that its reason takes whole, or 0 without one. fit sets it.
	need int
}

// fit makes one sentence of at most maxSummary bytes. The reasons have first call on the room.
func fit(clauses ...clause) string {
	for i, c := range clauses {
		if detail := c.values["detail"]; detail != "" && strings.Contains(string(c.template), "{detail}") {
			clauses[i].need = reason.Length(detail)
		}
	}
	var kept []clause
	full := false
	for i, c := range clauses {
		if c.optional {
			required := slices.DeleteFunc(slices.Clone(clauses[i:]), func(later clause) bool { return later.optional })
			if full = full || !fitsWhole(slices.Concat(kept, []clause{c}, required), maxSummary); full {
				continue
			}
		}
		kept = append(kept, c)
	}
	nameLimit := maxSummary
	for nameLimit > shortName && !fitsWhole(kept, nameLimit) {
		nameLimit -= 8
	}
	if !fitsWhole(kept, nameLimit) {
		nameLimit = longName
	}
	// Short reasons take what they need, and the others share the rest.
	room, needs := roomFor(kept, nameLimit)
	limits := make([]int, len(kept))
	for left := len(needs); left > 0; left-- {
		at := slices.MinFunc(slices.Sorted(maps.Keys(needs)), func(a, b int) int { return needs[a] - needs[b] })
		if limits[at] = room / left; left > 1 {
			limits[at] = min(limits[at], needs[at])
		}
		room -= limits[at]
		delete(needs, at)
	}
	var sentence strings.Builder
	for i, c := range kept {
		sentence.WriteString(c.prose(nameLimit, reason.Fit(c.values["detail"], max(limits[i], minReason))))
	}
	return cutProse(sentence.String() + ".")
}

// roomFor returns the room that the clauses leave for their reasons, and what each reason needs, by the clause's index.
func roomFor(clauses []clause, nameLimit int) (room int, needs map[int]int) {
	const placeholder = "?"
	room, needs = maxSummary-len("."), map[int]int{}
	for i, c := range clauses {
		if c.need > 0 {
			room, needs[i] = room-len(c.prose(nameLimit, placeholder))+len(placeholder), c.need
		} else {
			room -= len(c.prose(nameLimit, ""))
		}
	}
	return room, needs
}

func fitsWhole(clauses []clause, nameLimit int) bool {
	room, needs := roomFor(clauses, nameLimit)
	for _, need := range needs {
		room -= need
	}
	return room >= 0
}

func (c clause) prose(nameLimit int, detail string) string {
	values := rules.Values{"detail": detail}
	for name, value := range c.values {
		if name != "detail" && strings.Contains(string(c.template), "{"+name+"}") {
			values[name] = observe.Shorten(plainName(value), nameLimit)
		}
	}
	return c.template.Prose(values)
}

// tags matches " [sig-apps][Serial]", and not pytest's "test_sum[2-3]".
var tags = search.MustCompile(`(?:^| )(?:\[[^\[\]]*\])+|(?:\[[A-Z][\w:]*\]){2,}`)

func plainName(name string) string {
	if plain := strings.Join(strings.Fields(tags.ReplaceAllString(name, " ")), " "); plain != "" {
		name = plain
	}
	return observe.ShortenDigests(name)
}

// cutProse is the last resort, for a rule whose own words are too many. It closes the backticks.
func cutProse(sentence string) string {
	if len(sentence) <= maxSummary {
		return sentence
	}
	sentence = observe.Cut(sentence, maxSummary-len("…`.")) + "…"
	if strings.Count(sentence, "`")%2 == 1 {
		sentence += "`"
	}
	return sentence + "."
}
