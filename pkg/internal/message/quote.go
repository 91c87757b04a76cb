package message

import (
	"slices"
	"strings"
)

// part is a piece of a quote that can be shortened to a limit.
type part interface {
	// lossless is the shortest form that has all the part's words.
	lossless() string
	String() string
	quote(limit int) string
}

// String is all that the message says, on one line.
func (m *Message) String() string {
	parts, optional := m.required()
	if len(parts) == 0 {
		return oneLine(m.Source.String())
	}
	var texts, further []string
	for _, p := range parts {
		texts = append(texts, ShortenDigests(p.String()))
	}
	for _, chain := range optional {
		text := ShortenDigests(chain.String())
		if !isSaid(slices.Concat(texts, further), text) {
			further = append(further, text)
		}
	}
	return m.join(texts, further)
}

func isSaid(said []string, text string) bool {
	return strings.Contains(strings.Join(said, separator), strings.TrimSuffix(text, "."))
}

// Headline is what a quote should hold at the least: the remark, the leading error and the comparison, without ids and dumps.
func (m *Message) Headline() string {
	parts, _ := m.required()
	var texts []string
	for _, p := range parts {
		texts = append(texts, p.lossless())
	}
	return strings.Join(texts, separator)
}

// Reason is the headline without the clauses that wrap the error.
func (m *Message) Reason() string {
	bare := *m
	bare.Errors = nil
	for _, chain := range m.Errors {
		bare.Errors = append(bare.Errors, chain[chain.reasonAt():])
	}
	return bare.Headline()
}

// required returns the parts that every quote holds, and the errors that it may do without.
func (m *Message) required() (parts []part, optional []Chain) {
	if remark := chainOf(oneLine(m.Remark)); len(remark) > 0 {
		parts = append(parts, remark)
	}
	lead := m.lead()
	for i, chain := range lead {
		// Of several errors that say only that time ran out, the first will do.
		if i == 0 || i == len(lead)-1 || !isBareEnding(chain.String()) {
			parts = append(parts, chain)
		}
	}
	if m.Comparison.String() != "" {
		parts = append(parts, m.Comparison)
	}
	return parts, m.Errors[len(lead):]
}

// Quote is the message on one line of at most limit bytes. It leaves out whole
// parts to fit: later errors, ids and dumps, and then the clauses that wrap the
// reason. Only a reason that is too long by itself is cut, at its end.
func (m *Message) Quote(limit int) string {
	parts, optional := m.required()
	if whole := m.String(); len(whole) <= limit || len(parts) == 0 {
		return Cut(whole, limit)
	}
	room := limit - len(separator)*(len(parts)-1)
	texts := quoteParts(parts, room-roomForNext(parts, optional, room))
	further := quoteFurther(optional, texts, room-len(strings.Join(texts, "")))
	return Cut(m.join(texts, further), limit)
}

// join puts the further errors after the leading ones, and before the comparison.
func (m *Message) join(required, further []string) string {
	at := len(required)
	if m.Comparison.String() != "" {
		at--
	}
	return joinStatements(slices.Insert(required, at, further...))
}

const separator = "; "

func quoteParts(parts []part, room int) []string {
	needs := make([]int, len(parts))
	for i, p := range parts {
		needs[i] = len(p.lossless())
	}
	texts := make([]string, len(parts))
	// The shortest part goes first, so that the others get the room that it leaves.
	for _, i := range byLength(needs) {
		spare := room - Sum(needs)
		texts[i] = parts[i].quote(max(Share(room, needs)[i], needs[i]+spare))
		room -= len(texts[i])
		needs[i] = 0
	}
	return texts
}

// roomForNext is the room to reserve for the second error's reason when the first ends vaguely, as in
// "404 Not Found". The second often explains the first, and is worth more than its middle clauses.
func roomForNext(parts []part, optional []Chain, room int) int {
	first, isChain := parts[0].(Chain)
	if !isChain || len(parts) > 1 || len(optional) == 0 || IsSpecific(first[len(first)-1].Text) {
		return 0
	}
	next := optional[0][optional[0].reasonAt():].lossless()
	need := len(separator) + len(next)
	form, fits := first.whole(room - need)
	if !fits || !soundsWrong(next) || !strings.HasPrefix(form, first[0].Text) || !strings.HasSuffix(form, first[len(first)-1].Text) {
		return 0
	}
	return need
}

// quoteFurther quotes as many errors as there is room for, without repeating any.
func quoteFurther(chains []Chain, said []string, room int) (texts []string) {
	const worthCutting = 64
	for _, chain := range chains {
		// An error says what is wrong before it dumps the value.
		last := len(chain) - 1
		if chain[last].Kind == Dump && soundsWrong(chain[:last].String()) && len(chain.lossless()) > room {
			chain = chain[:last]
		}
		all := slices.Concat(said, texts)
		lossless := chain.lossless()
		// An error with the same reason adds only its outer clauses, so it is quoted whole or not at all.
		if isSaid(all, lossless) || len(lossless)+len(separator) > room && isSaid(all, chain[chain.reasonAt():].lossless()) {
			continue
		}
		room -= len(separator)
		text, fits := chain.whole(room)
		// Part of a further error is still worth quoting. Part of a hint or of a dump is not.
		isHint := len(lossless) > room && !soundsWrong(chain.prose())
		isUseless := !fits && (room < worthCutting || chain[len(chain)-1].Kind == Dump)
		if isHint || isUseless {
			break
		}
		if !fits {
			return append(texts, chain.quote(room))
		}
		texts = append(texts, text)
		room -= len(text)
	}
	return texts
}

func joinStatements(texts []string) string {
	var joined string
	for _, text := range texts {
		switch {
		case joined == "" || text == "":
			joined += text
		case strings.IndexByte(".:!?", joined[len(joined)-1]) >= 0:
			joined += " " + text
		default:
			joined += separator + text
		}
	}
	if strings.HasSuffix(joined, "..") {
		return joined
	}
	return strings.TrimRight(joined, ".,;: ")
}

// Share divides room among texts of the given lengths. The short ones get what they need, and the others share the rest.
func Share(room int, needs []int) []int {
	limits := make([]int, len(needs))
	order := byLength(needs)
	for n, i := range order {
		left := len(order) - n
		limits[i] = max(room, 0) / left
		if left > 1 {
			limits[i] = min(limits[i], needs[i])
		}
		room -= limits[i]
	}
	return limits
}

// Sum is the room that texts of the given lengths need together.
func Sum(needs []int) (total int) {
	for _, need := range needs {
		total += need
	}
	return total
}

// byLength lists the indexes of the needs that are not 0, the smallest need first.
func byLength(needs []int) (order []int) {
	for i, need := range needs {
		if need > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return needs[a] - needs[b] })
	return order
}

// String is the comparison on one line, and empty for none.
func (c *Comparison) String() string {
	if c == nil {
		return ""
	}
	return oneLine(c.Intro + " " + c.First + " " + c.Relation + " " + c.Second)
}

func (c *Comparison) lossless() string { return ShortenDigests(c.String()) }

// quote keeps both values, each from a little before the place where they differ.
func (c *Comparison) quote(limit int) string {
	if whole := c.lossless(); len(whole) <= limit {
		return whole
	}
	short := Comparison{
		Intro: Cut(oneLine(c.Intro), limit/3), First: oneLine(unescape(c.First)),
		Relation: Cut(oneLine(c.Relation), limit/3), Second: oneLine(unescape(c.Second)),
	}
	room := limit - len(short.Intro) - len(short.Relation) - len("   ")
	same := 0
	for same < min(len(short.First), len(short.Second)) && short.First[same] == short.Second[same] {
		same++
	}
	if context := room / 5; same > context && short.First != short.Second {
		before := CutStart(short.First[:same], context)
		short.First = before + short.First[same:]
		short.Second = before + short.Second[same:]
	}
	limits := Share(room, []int{len(short.First), len(short.Second)})
	short.First = quoteValue(short.First, limits[0])
	short.Second = quoteValue(short.Second, limits[1])
	return short.String()
}

// quoteValue shortens a compared value. One that is an error keeps its reason.
func quoteValue(value string, limit int) string {
	chains := Split(value)
	if len(value) > limit && len(chains) == 1 && len(chains[0]) > 1 && soundsWrong(value) && !strings.HasPrefix(value, ellipsis) {
		return chains[0].quote(limit)
	}
	return Cut(value, limit)
}
