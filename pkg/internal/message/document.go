package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// These read JSON, Python's dicts and Go's structs by their punctuation. A decoder
// would refuse most of them: a log cuts them short, and their escapes are gone.
var (
	messageKey = search.MustCompile(`(?:^|[{, ])["']?(?:[mM]essage|msg|detail|errorMessage|error_description|error)["']?: ?["']`)
	// stringEnd matches the quote that ends a string value, with what follows it.
	stringEnd = search.MustCompile(`["'](?:, ?["']?[\w.@-]+["']?:|,? ?[}\]](?:[,}\] ]|$)|,?$)`)
)

// stringValue is the string that begins at the start of text, after its opening quote.
func stringValue(text string) string {
	if end := stringEnd.FindStringSubmatchIndex(text); end != nil {
		text = text[:end[0]]
	}
	return strings.TrimSpace(text)
}

// withMessagesOfDocuments replaces the first reply or struct in a line that has messages by those messages.
func withMessagesOfDocuments(line string) string {
	if !strings.Contains(line, "{") {
		return line
	}
	for from, to := range outside(line) {
		if line[from] != '{' && !strings.HasPrefix(line[from:], "[{") {
			continue
		}
		if to-from == 1 {
			to = len(line)
		}
		messages := messagesIn(line[from:to])
		if len(messages) == 0 && to == len(line) {
			break
		}
		if len(messages) > 0 {
			// Leave out the struct's type, which comes before its brace.
			before := line[:strings.LastIndexAny(line[:from], " =:")+1]
			before = strings.TrimRight(before, " :=")
			if before != "" {
				before += ": "
			}
			return before + strings.Join(messages, separator) + afterDocument(line[to:])
		}
	}
	return line
}

// afterDocument separates a document from a sentence that follows it, where a log has lost the line break between them.
func afterDocument(rest string) string {
	if len(rest) > 1 && rest[0] == ' ' && 'A' <= rest[1] && rest[1] <= 'Z' {
		return separator + withMessagesOfDocuments(rest[1:])
	}
	return rest
}

func messagesIn(document string) (messages []string) {
	const most = 3
	for len(messages) < most {
		key := messageKey.FindStringSubmatchIndex(document)
		if key == nil {
			break
		}
		value := stringValue(document[key[1]:])
		document = document[key[1]+len(value):]
		if strings.Contains(value, " ") && !slices.Contains(messages, value) {
			messages = append(messages, value)
		}
	}
	return messages
}

// nextField matches the end of a string inside JSON, logfmt, a Go struct or a wrapped error.
var nextField = search.MustCompile(`\s": |"[\]}]*, ?"[\w.]+": ?|" [\w.]+=|", [A-Z]\w+: ?|"\}+,?$|'[,}] ?'\w+': `)

// Unembed ends text that began inside a string, such as a rule's capture in a line of JSON, where that string ends.
func Unembed(text string) string {
	for _, end := range nextField.FindAll(text) {
		// A string or a document that began within text has fields of its own.
		before := text[:end[0]]
		if strings.Count(before, `"`)%2 == 0 && !strings.Contains(before, `{"`) && !strings.Contains(before, `{'`) {
			text = before
			break
		}
	}
	if strings.Count(text, `"`)%2 == 1 || strings.HasSuffix(text, `"]`) {
		text = withoutStrayClosers(strings.TrimSuffix(text, ","))
	}
	return strings.TrimSpace(text)
}
