package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	conditionType = search.MustCompile(`\b([A-Z]\w+(?:Degraded|Available|Progressing|Upgradeable)):(?: |$)`)
	conditionItem = search.MustCompile(`(?:: |\), )([A-Z]\w+=(?:False|True|Unknown)) \(\w*: `)
)

// parseConditions reads an operator's status message. unionMessage in pkg/operator/status/condition.go of openshift/library-go
// puts the type of a controller's condition before each line. formatConditions in pkg/operator/controller/ingress/status.go of
// openshift/cluster-ingress-operator lists conditions as "Type=Status (Reason: message)".
func parseConditions(block Block) (Message, int) {
	if !conditionType.MatchString(block[0]) && !conditionItem.MatchString(block[0]) {
		return Message{}, 0
	}
	lines := plainLength(block)
	for lines < len(block) && conditionType.MatchString(block[lines]) {
		lines++
	}
	// The installer logs the lines as one, so they are split again at each type.
	text := oneLine(block[:lines].String())
	var joined strings.Builder
	from, previous := 0, ""
	for _, match := range conditionType.FindAll(text) {
		name := text[match[2]:match[3]]
		before := text[from:match[2]]
		// A type right after another is part of the first one's message.
		if name != previous && strings.HasSuffix(before, ": ") {
			continue
		}
		joined.WriteString(before + "\n")
		from = match[2]
		if name == previous {
			from = match[1]
		}
		previous = name
	}
	var said Block
	for line := range strings.Lines(joined.String() + text[from:]) {
		said = append(said, withoutConditionList(strings.TrimSpace(line)))
	}
	m := Message{Errors: Split(said.String())}
	// Put a controller that has an error before those that are only waiting or retrying.
	at := slices.IndexFunc(m.Errors, func(c Chain) bool { return soundsWrong(c.prose()) && !IsWriteConflict(c.prose()) })
	if at > 0 && m.Errors[at][0].Kind == Label {
		m.Errors = slices.Concat(m.Errors[at:], m.Errors[:at])
	}
	return m, lines
}

// withoutConditionList puts the ingress operator's conditions one to a line. Those of its deployment follow from the others, and go last.
func withoutConditionList(line string) string {
	items := conditionItem.FindAll(line)
	if items == nil {
		return line
	}
	var causes, effects []string
	for i, item := range items {
		end := len(line)
		if i+1 < len(items) {
			end = items[i+1][0]
		}
		name := line[item[2]:item[3]]
		text := name + ": " + withoutStrayClosers(line[item[1]:end])
		if strings.HasPrefix(name, "Deployment") {
			effects = append(effects, text)
		} else {
			causes = append(causes, text)
		}
	}
	return strings.Join(append(causes, effects...), "\n")
}
