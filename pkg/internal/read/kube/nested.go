package kube

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/whyred/whyred/pkg/internal/read/collect"
)

// nestedMessages finds the messages that a custom resource keeps deeper in its status.
func nestedMessages(known []collect.State, text []byte) []collect.State {
	const maxBytes, maxMessages = 256 << 10, 20
	_, status, _ := bytes.Cut(text, []byte("status"))
	known = slices.DeleteFunc(slices.Clone(known), func(s collect.State) bool { return s.Message == "" })
	if len(status) > maxBytes || bytes.Count(status, []byte("message:"))+bytes.Count(status, []byte(`"message"`)) <= len(known) {
		return nil
	}
	var messages []string
	if text[0] == '{' {
		messages = jsonMessages(text)
	} else {
		messages = yamlMessages(status)
	}
	var nested []collect.State
	for _, message := range messages {
		opening, _, _ := strings.Cut(message[:min(len(message), 30)], `\`)
		isKnown := slices.ContainsFunc(known, func(s collect.State) bool { return strings.HasPrefix(s.Message, opening) })
		if !isKnown && len(nested) < maxMessages {
			nested = append(nested, collect.State{Aspect: "Message", Message: message})
		}
	}
	return nested
}

func yamlMessages(status []byte) (messages []string) {
	for f := range fields(status) {
		if f.key == "message" {
			messages = append(messages, f.value)
		}
	}
	return messages
}

func jsonMessages(object []byte) (messages []string) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(object), lenient)
	for previous := ""; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return messages
		}
		text := token.String()
		if previous == "message" && token.Kind() == '"' {
			if at := decoder.StackPointer(); at.LastToken() == "message" && jsontext.Pointer("/status").Contains(at) {
				messages = append(messages, text)
			}
		}
		previous = text
	}
}
