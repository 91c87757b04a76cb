package message

import "strings"

// Split reads text that no printer has wrapped any further: a wrapped error, an
// aggregate, or several of them, one to a line or a sentence.
func Split(text string) (chains []Chain) {
	var open Chain
	for line := range strings.Lines(text) {
		line = oneLine(line)
		announces := strings.HasSuffix(line, ":")
		for part := range strings.SplitSeq(strings.TrimSuffix(line, ":"), ": ") {
			if part != "" {
				open = append(open, Clause{Text: part})
			}
		}
		if !announces && line != "" {
			chains, open = append(chains, open), nil
		}
	}
	if open != nil {
		chains = append(chains, open)
	}
	return chains
}

// String is the chain as it was written.
func (c Chain) String() string {
	texts := make([]string, len(c))
	for i, clause := range c {
		texts[i] = clause.Text
	}
	return strings.Join(texts, ": ")
}
