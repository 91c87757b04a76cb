package kube

import (
	"bytes"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/read/collect"
)

// yamlKeys are the keys that end a value in YAML without line breaks: those that
// are read, and those that follow them where the API server sorts its fields.
var yamlKeys = func() map[string]bool {
	keys := map[string]bool{}
	for key := range strings.FieldsSeq(`apiVersion kind metadata name namespace uid resourceVersion spec status items
		creationTimestamp deletionTimestamp generation labels annotations managedFields ownerReferences selfLink fieldPath
		involvedObject count eventTime firstTimestamp lastTimestamp message reason type source reportingComponent series action
		conditions lastTransitionTime lastProbeTime lastUpdateTime lastHeartbeatTime observedGeneration extension relatedObjects
		containerStatuses initContainerStatuses containerID image imageID lastState ready restartCount started state waiting
		terminated running exitCode finishedAt startedAt hostIP phase podIP qosClass startTime errorMessage errorReason
		lastUpdated providerStatus versions replicas desired history daemonEndpoints lastObservedState description pod_name url`) {
		keys[key] = true
	}
	return keys
}()

var flatObject = regexp.MustCompile(`\bapiVersion: +\S+ +(?:- +)?[a-z]\w*:|\bkind: +[A-Z]\w+ +metadata:|\bconditions: +- +\w+: `)

// LooksFlattened is true for a line that holds Kubernetes YAML without its line breaks.
func LooksFlattened(line []byte) bool {
	line = line[:min(len(line), 4096)]
	// Every long line comes here, and a search is quick when its first letter is rare.
	hasKind := bytes.Contains(line, []byte("kind: ")) || bytes.Contains(line, []byte("Kind: "))
	return (hasKind || bytes.HasPrefix(line, []byte("conditions: "))) && flatObject.Match(line)
}

type field struct {
	key, value string
	// item is true when the key starts a list item.
	item bool
	at   int
}

// ScanKeys reads objects from YAML that has lost its layout, by the order of its
// keys alone. It is false when it finds none.
func ScanKeys(c *collect.Collector, text Text) bool {
	s := keyScanner{collector: c, text: text}
	var previous field
	for next := range fields(text.Bytes) {
		s.take(previous, next)
		previous = next
	}
	s.take(previous, field{at: len(text.Bytes)})
	s.flush(len(text.Bytes))
	return s.found
}

func fields(text []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		var current field
		var words []string
		emit := func() bool {
			current.value = strings.Trim(strings.TrimLeft(strings.Join(words, " "), "|>- "), `"',`)
			return current.key == "" || yield(current)
		}
		at := 0
		for word := range bytes.FieldsSeq(text) {
			at += bytes.Index(text[at:], word)
			key, isKey := bytes.CutSuffix(word, []byte(":"))
			key = bytes.Trim(key, `"`)
			if isKey && yamlKeys[string(key)] && !quoteIsOpen(words) {
				dash := len(words) > 0 && words[len(words)-1] == "-"
				if dash {
					words = words[:len(words)-1]
				}
				if !emit() {
					return
				}
				current, words = field{key: string(key), item: dash, at: at}, words[:0]
			} else if len(words) < 1000 {
				words = append(words, string(word))
			}
			at += len(word)
		}
		emit()
	}
}

// quoteIsOpen is true inside a quoted message, where "reason:" is only a word.
func quoteIsOpen(words []string) bool {
	if len(words) == 0 || len(words) > 400 || words[0][0] != '\'' && words[0][0] != '"' {
		return false
	}
	quote, last := words[0][:1], strings.TrimSuffix(words[len(words)-1], ",")
	return !strings.HasSuffix(last, quote) && last != "-" && !strings.HasSuffix(last, ":")
}

type keyScanner struct {
	collector *collect.Collector
	text      Text
	found     bool

	object Object
	start  int
	// section is the last key that opened a part of the object.
	section   string
	condition Condition
	container Container
	state     *ContainerState
	stopped   *Stopped
	// early holds an event's count and times, whose keys sort before involvedObject, which marks its start.
	early Object
}

func (s *keyScanner) flush(at int) {
	s.endItem()
	line := s.text.Line + bytes.Count(s.text.Bytes[:s.start], []byte("\n"))
	s.found = Record(s.collector, &s.object, Text{Bytes: s.text.Bytes[s.start:at], Line: line}) || s.found
	s.object = Object{}
	s.start = at
	s.section = ""
}

func (s *keyScanner) endItem() {
	status := &s.object.Status
	if s.condition.Type != "" {
		status.Conditions = append(status.Conditions, s.condition)
	}
	if s.container.Name != "" && s.section == "initContainerStatuses" {
		status.InitContainers = append(status.InitContainers, s.container)
	} else if s.container.Name != "" {
		status.Containers = append(status.Containers, s.container)
	}
	s.condition, s.container, s.state, s.stopped = Condition{}, Container{}, nil, nil
}

func (s *keyScanner) take(f, next field) {
	word, _, _ := strings.Cut(f.value, " ")
	word = strings.Trim(word, `"',`)
	switch {
	case f.key == "involvedObject":
		s.flush(f.at)
		s.object, s.early = s.early, Object{}
		s.section = f.key
	case f.key == "kind" && next.key == "metadata" && word != "Event":
		s.flush(f.at)
		s.object.Kind = word
	case f.key == "count":
		s.early.Count, _ = strconv.Atoi(word)
	case f.key == "firstTimestamp":
		s.early.FirstTimestamp = word
	case f.key == "eventTime" && word != "null":
		s.early.EventTime = word
	case f.key == "metadata" && s.section != "spec", f.key == "spec", f.key == "conditions", f.key == "relatedObjects",
		f.key == "containerStatuses", f.key == "initContainerStatuses", f.key == "status" && f.value == "":
		s.endItem()
		s.section = f.key
	case s.object.InvolvedObject != Reference{} || s.section == "involvedObject":
		s.takeEvent(f, word)
	default:
		s.takeStatus(f, next, word)
	}
}

func (s *keyScanner) takeEvent(f field, word string) {
	o := &s.object
	set := func(target *string, value string) {
		if *target == "" && value != "null" {
			*target = value
		}
	}
	switch f.key {
	case "kind":
		set(&o.InvolvedObject.Kind, word)
	case "name":
		set(&o.InvolvedObject.Name, word)
	case "namespace":
		set(&o.InvolvedObject.Namespace, word)
	case "lastTimestamp":
		set(&o.LastTimestamp, word)
	case "message":
		set(&o.Message, f.value)
	case "reason":
		o.Reason = word
	case "type":
		if word == "Normal" || word == "Warning" {
			o.Type = word
		}
	}
}

func (s *keyScanner) takeStatus(f, next field, word string) {
	o := &s.object
	inContainers := strings.HasSuffix(s.section, "ontainerStatuses")
	if f.item && (s.section == "conditions" || inContainers && s.container.Name != "" && f.key != "name") {
		s.endItem()
	}
	switch {
	case f.key == "phase":
		o.Status.Phase = word
	case f.key == "errorMessage":
		o.Status.ErrorMessage = f.value
	case f.key == "lastObservedState":
		o.Status.ConnectionState.LastObservedState = word
	case s.section == "metadata":
		// A label may be called name too; the object's own is followed by these.
		isOwnName := next.key == "namespace" || next.key == "resourceVersion" || next.key == "ownerReferences"
		if f.key == "name" && (o.Metadata.Name == "" || isOwnName) {
			o.Metadata.Name = word
		} else if f.key == "namespace" {
			o.Metadata.Namespace = word
		}
	case s.section == "conditions":
		s.takeCondition(f, word)
	case inContainers:
		s.takeContainer(f, word)
	case s.section == "status" && f.key == "state":
		o.Status.State = word
	case s.section == "status" && f.key == "description":
		o.Status.Description = f.value
	case s.section == "status" && f.key == "message":
		o.Status.Message = f.value
	case s.section == "status" && f.key == "reason":
		o.Status.Reason = word
	}
}

func (s *keyScanner) takeCondition(f field, word string) {
	c := &s.condition
	if c.Type != "" && c.Status != "" && (f.key == "type" || f.key == "lastTransitionTime" && c.LastTransitionTime != "") {
		s.endItem()
	}
	switch f.key {
	case "type":
		c.Type = word
	case "status":
		c.Status = word
	case "reason":
		if c.Reason != "" {
			c.Message += " reason: " + c.Reason
		}
		c.Reason = word
	case "message":
		c.Message = strings.TrimSpace(c.Message + " " + f.value)
	case "lastTransitionTime":
		c.LastTransitionTime = word
	}
}

func (s *keyScanner) takeContainer(f field, word string) {
	c := &s.container
	switch f.key {
	case "name":
		if c.Name == "" {
			c.Name = word
		}
	case "image":
		c.Image = word
	case "ready":
		c.Ready = word == "true"
	case "restartCount":
		c.RestartCount, _ = strconv.Atoi(word)
	case "state":
		s.state = &c.State
	case "lastState":
		s.state = &c.LastState
	case "waiting", "terminated", "running":
		s.stopped = s.state.Enter(f.key)
	default:
		s.stopped.Set(f.key, f.value)
	}
}
