package explain

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// speaker is the sighting whose message a finding quotes. "Operator insights is
// not available" is half an answer when its message stands in another file.
func speaker(f *diagnose.Finding) *diagnose.Item {
	at := slices.IndexFunc(f.Items, func(it *diagnose.Item) bool { return it.Values["detail"] != "" })
	if at > 0 && f.Rule.Kind == rules.Broken {
		return f.Items[at]
	}
	return f.Item
}

// messageOf is the message that a finding's summary quotes.
func (e explainer) messageOf(f *diagnose.Finding) *message.Message { return speaker(f).Message() }

// locatedMessage is the message that says where a finding failed: its own, or the line of the output that gives its reason.
func (e explainer) locatedMessage(f *diagnose.Finding) *message.Message {
	m := speaker(f).Original()
	if line := e.outputError(f); line != nil && len(m.Positions) == 0 {
		return message.Parse(line.Message)
	}
	return m
}

// original is the lines behind a cause's summary, as they were written.
func (e explainer) original(f *diagnose.Finding) []string {
	if f.Category == report.Unknown && f.Values["detail"] == "" {
		return nil
	}
	messages := []*message.Message{speaker(f).Original()}
	if part := e.mainPart(f); part != nil {
		messages = append(messages, speaker(part).Original())
	}
	if line := e.lastLogError(f); line != nil {
		messages = append(messages, message.Parse(line.Message))
	} else if line := cmp.Or(e.outputError(f), e.RunnerUp(f)); line != nil && follows(line, f) {
		messages = append(messages, message.Parse(line.Message))
	} else if line != nil {
		messages = slices.Insert(messages, 0, message.Parse(line.Message))
	}
	return message.Original(messages...)
}
