package summary

import (
	"cmp"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

// quotedItem is the observation whose message a finding quotes. One file may say only
// "Operator insights is not available" while another has the operator's message.
func quotedItem(f *diagnose.Finding) *diagnose.Item {
	at := slices.IndexFunc(f.Items, func(it *diagnose.Item) bool { return it.Values["detail"] != "" })
	if at > 0 && f.Rule.Kind == rules.Broken {
		return f.Items[at]
	}
	return f.Item
}

// enclosingItem is the failed test or object state inside whose message a rule matched, or nil.
func (e explainer) enclosingItem(it *diagnose.Item) *diagnose.Item {
	subject := it.About
	if it.InFailure {
		subject = observation.Subject{Kind: observation.Test, Name: it.Test}
	}
	if it.Lines == nil || !subject.IsNamed() {
		return nil
	}
	for _, f := range e.Findings {
		for _, other := range f.Items {
			if other.Subject == subject && other.File == it.File && other.Lines == nil && other.Evidence.Line == it.Evidence.Line {
				return other
			}
		}
	}
	return nil
}

// messageOf is the message that a finding's summary quotes.
func (e explainer) messageOf(f *diagnose.Finding) *message.Message {
	it := quotedItem(f)
	if outer := e.enclosingItem(it); outer != nil {
		return cmp.Or(outer.Message().Select(it.Values["detail"]), it.Message())
	}
	return it.Message()
}

// wholeMessage is the message of which a finding's summary may quote only a part.
func (e explainer) wholeMessage(f *diagnose.Finding) *message.Message {
	it := quotedItem(f)
	return cmp.Or(e.enclosingItem(it), it).Original()
}

// locatedMessage is the message that says where a finding failed: its own, or the line of the output that gives its reason.
func (e explainer) locatedMessage(f *diagnose.Finding) *message.Message {
	m := e.wholeMessage(f)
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
	messages := []*message.Message{e.wholeMessage(f)}
	if part := e.mainPart(f); part != nil {
		messages = append(messages, e.wholeMessage(part))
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
