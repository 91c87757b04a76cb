package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const (
	// specificWords is how many words a message needs that not every failure has.
	specificWords = 3
	uniqueWords   = 4
	// keyWords leaves out the lists and dumps in which messages end.
	keyWords = 14
)

// IsSpecific is true for a message that tells one bug from another, unlike
// "timed out waiting for the condition" and "Expected false to be true".
func (m *Message) IsSpecific() bool {
	count := countSpecific(m.Remark) + countSpecific(m.Comparison.String())
	for _, chain := range m.lead() {
		count += chain.countSpecific()
	}
	return count >= specificWords
}

// IsBare is true for a message that says only that a wait or a command ended.
func (m *Message) IsBare() bool { return !m.IsSpecific() && isBareEnding(m.String()) }

// IsUnique is true for a message so specific that it is one bug, whichever test or step meets it.
func (m *Message) IsUnique() bool { return countSpecific(m.Key()) >= uniqueWords }

// Key is equal for two messages with the same reason, however it was wrapped, and whatever their ids, addresses and counts.
func (m *Message) Key() string {
	if m.key == "" {
		m.key = m.makeKey()
	}
	return m.key
}

func (m *Message) makeKey() string {
	var reason []string
	for _, chain := range m.lead() {
		// The chains before the last count only when that one is not specific.
		if chain.countSpecific() >= specificWords {
			reason = nil
		}
		reason = append(reason, chain[chain.reasonAt():].prose())
	}
	key := keyOf(strings.Join(reason, " ")) + " " + keyOf(m.Comparison.String())
	if countSpecific(key) < uniqueWords {
		key += " " + keyOf(m.Remark)
	}
	return oneLine(key + " " + m.Identity)
}

// FullKey is like Key, but holds all the clauses of the error and the sentences
// that follow it, since any of them may name the field that was refused.
func (m *Message) FullKey() string {
	const mostSentences = 3
	parts := []string{m.Remark, m.Comparison.String(), m.Identity}
	lead := len(m.lead())
	for i, chain := range m.Errors {
		if i >= lead && (i >= mostSentences || !strings.HasSuffix(m.Errors[i-1].String(), ".")) {
			break
		}
		parts = append(parts, chain.prose())
	}
	return strings.Join(stableWords(strings.Join(parts, " ")), " ")
}

// lead is the first errors, up to the one that says something specific.
func (m *Message) lead() []Chain {
	const most = 3
	// A compiler's findings do not explain one another.
	if m.Grammar == Diagnostics {
		return m.Errors[:min(len(m.Errors), 1)]
	}
	count, length := 0, 0
	for length < min(len(m.Errors), most) && count < specificWords {
		count += m.Errors[length].countSpecific()
		length++
	}
	// "exit status 1" gives no reason, so look for one in the errors that follow.
	for i := length; 0 < i && i < min(len(m.Errors), length+most) && isBareEnding(m.Errors[i-1].String()); i++ {
		if next := m.Errors[i].String(); soundsWrong(next) && !isBareEnding(next) {
			return m.Errors[:i+1]
		}
	}
	return m.Errors[:length]
}

func keyOf(text string) string {
	// Only the first words count, so the rest of a long dump need not be normalized.
	const mostBytes = 2 << 10
	words := stableWords(text[:min(len(text), mostBytes)])
	return strings.Join(words[:min(len(words), keyWords)], " ")
}

// directories matches all of an absolute path but its last element. They differ between machines.
var directories = search.MustCompile(`(^|[ "'(=])(?:/[\w.@+#-]+){3,}/`)

func stableWords(text string) []string {
	return strings.FieldsFunc(Normalize(directories.ReplaceAllString(text, "$1")), isSeparator)
}

// prose is the chain without its labels, places and dumps, unless it has nothing else.
func (c Chain) prose() string {
	kept := slices.DeleteFunc(slices.Clone(c), func(clause Clause) bool { return clause.Kind != Prose })
	if len(kept) == 0 {
		return c.String()
	}
	return kept.String()
}

func (c Chain) countSpecific() (count int) {
	for _, clause := range c {
		if clause.Kind == Prose {
			count += countSpecific(clause.Text)
		}
	}
	return count
}

// reasonAt is the index of the clause at which the reason begins: the innermost one that is specific together with those after it.
func (c Chain) reasonAt() int {
	at, count := len(c), 0
	for at > 0 && count < specificWords {
		at--
		if c[at].Kind == Prose {
			count += countSpecificNames(c[at].Text)
		}
	}
	if soundsWrong(withoutAsides(c[at:].prose())) {
		return at
	}
	// In "these nodes are not ready: worker-a, worker-b and worker-c" the last clauses only list what the reason is about.
	const furthest = 2
	for i := at - 1; i >= max(0, at-furthest) && !wrapper.MatchString(c[i].Text); i-- {
		if soundsWrong(c[i].Text) {
			return i
		}
	}
	return at
}
