package table

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/kube"
)

// operator reads "NAME [VERSION] AVAILABLE PROGRESSING DEGRADED SINCE [MESSAGE]",
// and the cluster version's row, which has no DEGRADED.
func (t *Reader) operator(r row) bool {
	first := slices.IndexFunc(r.words, isConditionStatus)
	if first < 1 || first > 2 || first == 2 && (r.word(1)[0] < '0' || r.word(1)[0] > '9') {
		return false
	}
	end := first
	for isConditionStatus(r.word(end)) {
		end++
	}
	name := r.word(0)[strings.LastIndexByte(r.word(0), '/')+1:]
	_, hasAge := parseAge(r.word(end))
	message := r.from(end)
	if hasAge || r.word(end) == "<invalid>" {
		message, hasAge = r.from(end+1), true
	}
	if name == "version" && end-first == 2 {
		t.clusterVersion(r, r.word(first), message)
		return true
	}
	named := t.header != nil && t.header.has("AVAILABLE", "PROGRESSING", "SINCE")
	if !named && (t.header != nil || end-first != 3 || !hasAge) {
		return false
	}
	object := collect.Object{Kind: "ClusterOperator", Name: name}
	for i, aspect := range []string{"Available", "Progressing", "Degraded"} {
		value := r.word(first + i)
		if end-first < 3 {
			value = t.header.cell(r, strings.ToUpper(aspect))
		}
		object.States = append(object.States, collect.State{Aspect: aspect, Value: value, Message: message})
	}
	object.HealthUnknown = object.States[0].Value != "True"
	t.record(r, object, "")
	// If line breaks were lost, the text after a healthy row is more of the log, so the rules must see it.
	return object.HealthUnknown || object.States[2].Value == "True" || message == ""
}

func (t *Reader) clusterVersion(r row, available, message string) {
	state := collect.State{Aspect: "Available", Value: available, Message: message}
	if strings.HasPrefix(message, "Unable to apply") || strings.HasPrefix(message, "Error while") {
		state = collect.State{Aspect: "Failing", Value: "True", Message: message}
	}
	t.record(r, collect.Object{Kind: "ClusterVersion", Name: "version", States: []collect.State{state}}, "")
}

// node reads "NAME STATUS ROLES AGE VERSION …".
func (t *Reader) node(r row) bool {
	status, _, _ := strings.Cut(r.word(1), ",")
	if status != "Ready" && status != "NotReady" || !strings.HasPrefix(r.word(4), "v") && !strings.HasPrefix(r.word(3), "v") {
		return false
	}
	state := collect.State{Aspect: "Ready", Value: "True"}
	if status == "NotReady" {
		state.Value = "False"
	}
	t.record(r, collect.Object{Kind: "Node", Name: r.word(0), States: []collect.State{state}}, "")
	return true
}

var (
	// e2eEvent is how the Kubernetes e2e framework dumps events, without their type.
	e2eEvent     = regexp.MustCompile(`^ *At (\S+) (\S+) \S+ \S+ - event for (\S+): \{[^}]*\} (\w+): (.*)`)
	warningWords = regexp.MustCompile(`Fail|BackOff|Unhealthy|Err|Evict|Exceeded|NotReady`)
	repeats      = regexp.MustCompile(`^\(x(\d+)$`)
)

// event reads "[NAMESPACE] AGE TYPE REASON OBJECT MESSAGE", and describe's "TYPE REASON AGE FROM MESSAGE".
func (t *Reader) event(r row) bool {
	from := t.collector.Here(observation.Event)
	if r.word(0) == "At" {
		parts := e2eEvent.FindStringSubmatch(r.text)
		if parts == nil {
			return false
		}
		from.About = observation.NewSubject("Pod", parts[3])
		t.collector.Event(collect.Event{Warning: warningWords.MatchString(parts[4]), Reason: parts[4], Message: parts[5]}, from)
		return true
	}
	at := slices.IndexFunc(r.words, func(word string) bool { return word == "Warning" || word == "Normal" })
	if at < 0 || at > 5 {
		return false
	}
	ageAt, messageAt := at+2, at+3
	switch {
	case at > 0:
		kind, name, named := strings.Cut(r.word(at+2), "/")
		ageAt = slices.IndexFunc(r.words[:at], isAge)
		if ageAt < 0 || ageAt > 1 {
			return false
		}
		from.Namespace = r.word(ageAt - 1)
		if named {
			from.About = observation.NewSubject(kind, name)
		} else {
			messageAt--
		}
	case !isAge(r.word(ageAt)):
		return false
	default:
		from.About, from.Namespace = cmp.Or(t.Described, t.shown()), t.DescribedNamespace
	}
	if count := repeats.FindStringSubmatch(r.word(ageAt + 1)); count != nil {
		from.Count, _ = strconv.Atoi(count[1])
		if at == 0 {
			messageAt += 3
		}
	}
	if at == 0 { // skip the reporter, which is "kubelet" or "kubelet, node"
		if strings.HasSuffix(r.word(messageAt), ",") {
			messageAt++
		}
		messageAt++
	}
	from.At.Age, _ = parseAge(r.word(ageAt))
	message := r.from(messageAt)
	// With -o wide, the message is between other columns.
	if h := t.header; h != nil && h.aligned && h.has("SUBOBJECT", "MESSAGE") {
		message = h.span(r, "MESSAGE")
		from.Count, _ = strconv.Atoi(h.span(r, "COUNT"))
	}
	t.collector.File.Objects++
	t.collector.Event(collect.Event{Warning: r.word(at) == "Warning", Reason: r.word(at + 1), Message: message}, from)
	return true
}

func isAge(word string) bool {
	_, ok := parseAge(word)
	return ok || word == "<unknown>" || word == "<invalid>"
}

// shown is the object that the last command asked for, for events pasted without their heading.
func (t *Reader) shown() observation.Subject {
	kind := cmp.Or(kube.KindOf(t.collector.Context("shown_kind")), "Pod")
	name := cmp.Or(t.collector.Context("shown_name"), observation.Unnamed)
	return observation.NewSubject(kind, name)
}
