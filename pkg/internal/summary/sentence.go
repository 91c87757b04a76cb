package summary

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// Lengths in bytes.
const (
	maxSummary = 240
	minReason  = 40
	// A name is cut to longName to keep a whole error, and to shortName to keep its innermost reason.
	longName  = 80
	shortName = 56
	// longReason is the length past which a condition's reason is a list of its controllers.
	longReason = 40
)

// clause is a part of a sentence: a template, the names that fill it, and the message that it quotes as {detail}.
type clause struct {
	template rules.Template
	names    rules.Values
	message  *message.Message
	// optional means that the clause is dropped, with the optional ones after it, if keeping it would shorten anything.
	optional bool
	// isTest means that {name} is a test's name.
	isTest bool
}

func (c clause) quotes() bool {
	return c.message != nil && len(c.message.Source) > 0 && strings.Contains(string(c.template), "{detail}")
}

// sentence joins clauses within maxSummary bytes. To make room it leaves out the optional
// clauses, then shortens the names, and only then leaves out parts of the messages.
func sentence(clauses ...clause) string {
	// Most sentences fit as they are, and measuring the shorter forms of a message is costly.
	if whole := compose(clauses, maxSummary, slices.Repeat([]int{math.MaxInt}, len(clauses))); len(whole) <= maxSummary {
		return whole
	}
	clauses = withoutOptional(clauses)
	if !fitsWhole(clauses) {
		clauses[0] = withoutVagueMessage(clauses)
		for i, c := range clauses {
			clauses[i].names = withoutRepeats(c)
		}
	}
	headlines := lengths(clauses, (*message.Message).Headline)
	nameLimit := longestName(clauses, message.Sum(headlines), maxSummary, longName)
	nameLimit = longestName(clauses, message.Sum(lengths(clauses, (*message.Message).Reason)), nameLimit, shortName)
	return withinLimit(compose(clauses, nameLimit, message.Share(roomFor(clauses, nameLimit), headlines)))
}

func compose(clauses []clause, nameLimit int, quoteLimits []int) string {
	var text strings.Builder
	for i, c := range clauses {
		quote := ""
		if c.quotes() {
			quote = c.message.Quote(max(quoteLimits[i], minReason))
		}
		text.WriteString(c.prose(nameLimit, quote))
	}
	return text.String() + "."
}

func withoutOptional(clauses []clause) (kept []clause) {
	full := false
	for i, c := range clauses {
		if c.optional && !full {
			required := slices.DeleteFunc(slices.Clone(clauses[i:]), func(later clause) bool { return later.optional })
			full = !fitsWhole(slices.Concat(kept, []clause{c}, required))
		}
		if !c.optional || !full {
			kept = append(kept, c)
		}
	}
	return kept
}

func fitsWhole(clauses []clause) bool {
	return roomFor(clauses, maxSummary) >= message.Sum(lengths(clauses, (*message.Message).Headline))
}

// withoutVagueMessage is the first clause without "timed out waiting for the condition", where a later clause says more.
func withoutVagueMessage(clauses []clause) clause {
	first := clauses[0]
	isOptional := strings.Contains(string(first.template), "{detail}]")
	if isOptional && first.quotes() && first.message.IsBare() && slices.ContainsFunc(clauses[1:], clause.quotes) {
		first.message = nil
	}
	return first
}

// withoutRepeats drops redundant optional names: a pod's name when its workload
// is named too, and a reason that only lists an operator's condition types.
func withoutRepeats(c clause) rules.Values {
	names, template := maps.Clone(c.names), string(c.template)
	if names["about"] != "" && strings.Contains(template, "{object}]") && strings.Contains(template, "{about}") {
		delete(names, "object")
	}
	if len(names["reason"]) > longReason && strings.Contains(template, "({reason})]") {
		delete(names, "reason")
	}
	return names
}

// lengths measures one form of each clause's message. It is 0 for a clause that quotes none.
func lengths(clauses []clause, form func(*message.Message) string) []int {
	all := make([]int, len(clauses))
	for i, c := range clauses {
		if c.quotes() {
			all[i] = max(len(form(c.message)), 1)
		}
	}
	return all
}

// longestName is the highest limit on names that leaves the messages the room that they need, but at least lowest.
func longestName(clauses []clause, need, highest, lowest int) int {
	const step = 8
	for highest > lowest && roomFor(clauses, highest) < need {
		highest -= step
	}
	return highest
}

// roomFor is what the clauses' own words and names leave for their messages.
func roomFor(clauses []clause, nameLimit int) int {
	const placeholder = "?"
	room := maxSummary - len(".")
	for _, c := range clauses {
		if c.quotes() {
			room -= len(c.prose(nameLimit, placeholder)) - len(placeholder)
		} else {
			room -= len(c.prose(nameLimit, ""))
		}
	}
	return room
}

func (c clause) prose(nameLimit int, quote string) string {
	values := rules.Values{"detail": quote}
	for key, name := range c.names {
		if key != "detail" && strings.Contains(string(c.template), "{"+key+"}") {
			shorten := shortenName
			if c.isTest && key == "name" {
				shorten = shortenTestName
			}
			values[key] = shorten(plainName(name), nameLimit)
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
	return message.ShortenDigests(name)
}

// specOpening matches where a spec's own text begins, after the names of the containers around it.
var specOpening = search.MustCompile(` (?i:should|must) | [>›] `)

// shortenName cuts a name at one end, between words. A path keeps its first and last elements.
func shortenName(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	if first, rest, isPath := strings.Cut(name, "/"); isPath && !strings.Contains(name, " ") {
		for strings.Contains(rest, "/") {
			_, rest, _ = strings.Cut(rest, "/")
			if short := first + "/…/" + rest; len(short) <= limit {
				return short
			}
		}
		// An image or a file is known by its last element, unlike a Go test or a kind and a name.
		if first == "" || strings.ContainsAny(first, ".:") {
			return message.Cut("…/"+rest, limit)
		}
	}
	// Where the start would show only the containers, the spec's own text says more.
	if openings := specOpening.FindAll(name); openings != nil {
		at := openings[len(openings)-1][0]
		if at > limit*2/3 && len(name)-at < limit {
			return message.CutStart(name, limit)
		}
	}
	return message.Cut(name, limit)
}

// shortenTestName keeps the end of a spec whose own text cannot be told from its containers, which its siblings share.
func shortenTestName(name string, limit int) string {
	if strings.Contains(name, " ") && !specOpening.MatchString(name) {
		return message.CutStart(name, limit)
	}
	return shortenName(name, limit)
}

// withinLimit is the last resort, for a rule whose own words are too many. It closes the backticks.
func withinLimit(sentence string) string {
	if len(sentence) <= maxSummary {
		return sentence
	}
	sentence = message.Cut(sentence, maxSummary-len("`."))
	if strings.Count(sentence, "`")%2 == 1 {
		sentence += "`"
	}
	return sentence + "."
}
