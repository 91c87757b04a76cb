// Package interval reads the intervals that the monitor of openshift-tests writes:
// when each failed test ran, and when a node, an operator or an API server was down.
package interval

import (
	"cmp"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/whyred/whyred/pkg/internal/read/collect"
)

type interval struct {
	Level   string    `json:"level"`
	Locator field     `json:"locator"`
	Message field     `json:"message"`
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
}

// field is a locator or a message. Older releases write either as one string:
// "key/value" words, and then a sentence.
type field struct {
	keys     map[string]string
	sentence string
}

var keyWord = regexp.MustCompile(`^([\w-]+)/("(?:[^"\\]|\\.)*"|\S*) *`)

// UnmarshalJSON accepts the string form and the structured one.
func (f *field) UnmarshalJSON(data []byte) error {
	f.keys = map[string]string{}
	if json.Unmarshal(data, &f.sentence, jsontext.AllowInvalidUTF8(true)) == nil {
		for word := keyWord.FindStringSubmatch(f.sentence); word != nil; word = keyWord.FindStringSubmatch(f.sentence) {
			unquoted, _ := strconv.Unquote(word[2])
			f.keys[word[1]], f.sentence = cmp.Or(unquoted, word[2]), f.sentence[len(word[0]):]
		}
		return nil
	}
	var structured struct {
		Keys         map[string]string `json:"keys"`
		Annotations  map[string]string `json:"annotations"`
		Reason       string            `json:"reason"`
		HumanMessage string            `json:"humanMessage"`
	}
	err := json.Unmarshal(data, &structured, jsontext.AllowInvalidUTF8(true))
	f.keys["reason"], f.sentence = structured.Reason, structured.HumanMessage
	maps.Copy(f.keys, structured.Keys)
	maps.Copy(f.keys, structured.Annotations)
	return err
}

var finishedAs = regexp.MustCompile(`finished As "?(\w+)`)

// outcome is how a test's run ended, or "" for the instants at which it started and ended.
func (in *interval) outcome() string {
	if match := finishedAs.FindStringSubmatch(in.Message.sentence); match != nil {
		return match[1]
	}
	if in.To.After(in.From) {
		return in.Message.keys["status"]
	}
	return ""
}

// apiOperators names the operator of each API that the monitor polls.
var apiOperators = map[string]string{"kube-api": "kube-apiserver", "openshift-api": "openshift-apiserver", "oauth-api": "authentication"}

var connectionKind = regexp.MustCompile(`-(?:new|reused)-connections$`)

// state converts an interval to an object's state. Most intervals describe none, and their kind is "".
func (in *interval) state() (kind, name string, state collect.State) {
	where, what := in.Locator.keys, in.Message.keys
	state = collect.State{Reason: what["reason"], Message: in.Message.sentence}
	backend := connectionKind.ReplaceAllString(cmp.Or(where["backend-disruption-name"], where["disruption"]), "")
	switch {
	case where["e2e-test"] != "":
		if outcome := in.outcome(); outcome == "Failed" || outcome == "Passed" || outcome == "Flaked" {
			return "Test", where["e2e-test"], collect.State{Aspect: "Result", Value: outcome}
		}
	case where["clusteroperator"] != "" && what["condition"] != "":
		state.Aspect, state.Value = what["condition"], what["status"]
		// The oldest releases put the whole message in the reason's place.
		if strings.HasSuffix(state.Reason, ":") {
			state.Reason, state.Message = "", state.Reason+" "+state.Message
		}
		return "ClusterOperator", where["clusteroperator"], state
	case where["node"] != "" && where["pod"] == "" && (state.Reason == "NotReady" || state.Message == "node is not ready"):
		return "Node", where["node"], collect.State{Aspect: "Ready", Value: "False"}
	case apiOperators[backend] != "" && in.Level == "Error":
		// The sentence first repeats the locator.
		if _, failure, found := strings.Cut(state.Message, "connections: "); found {
			state.Message = failure
		}
		return "APIServer", apiOperators[backend], collect.State{Aspect: "Available", Value: "False", Message: state.Message}
	}
	return "", "", state
}
