// Package describe reads the output of "oc describe". It goes by the order of
// the keys more than by their indentation, which pasting loses.
package describe

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/table"
)

// maxBytes bounds the text kept to find an object's lines in.
const maxBytes = 1 << 20

// Reader reads the describe blocks of one file.
type Reader struct {
	collector *collect.Collector
	tables    *table.Reader
	block     *block
}

// block is the object being described.
type block struct {
	object   kube.Object
	text     kube.Text
	lastLine int
	indent   int
	// section is the last key that opened a part: Containers, Conditions and so on.
	section   string
	heading   string
	container kube.Container
	stopped   *kube.Stopped
	condition kube.Condition
	// message points to the message that the next lines may continue.
	message *string
	// indented is false where pasting has lost the indentation.
	indented bool
}

// New returns a reader. The Events section is a table, so the reader tells tables which object it belongs to.
func New(c *collect.Collector, tables *table.Reader) *Reader {
	return &Reader{collector: c, tables: tables}
}

// kindsByKey holds keys that only one kind's description has.
var kindsByKey = map[string]string{
	"Node": "Pod", "QoS Class": "Pod", "Roles": "Node", "StrategyType": "Deployment", "Pods Statuses": "Job",
	"StorageClass": "PersistentVolumeClaim", "Desired Number of Nodes Scheduled": "DaemonSet", "Pods Status": "ReplicaSet",
}

// Line reads the next line, and returns true when the rules need not see it.
func (r *Reader) Line(line []byte) bool {
	text := logline.TrimLeft(line)
	indent := len(line) - len(text)
	if r.block == nil && !opens(text) || len(text) == 0 {
		return false
	}
	key, value := cutKey(text)
	if r.block != nil && r.block.endsAt(key, text, indent) {
		r.Close()
		return r.Line(line)
	}
	if r.block == nil {
		r.block = &block{text: kube.Text{Line: r.collector.At.Line}, lastLine: r.collector.At.Line, indent: indent}
		r.tables.Described, r.tables.DescribedNamespace = observation.Subject{}, ""
		if key != "Name" {
			r.block.indent = 0
		}
	}
	if key == "Events" {
		r.Close()
		return true
	}
	r.block.keep(r.collector.At.Line, text)
	return r.block.take(key, value, text, indent)
}

func opens(text []byte) bool {
	if len(text) < 6 || text[0] != 'N' && text[0] != 'C' && text[0] != 'S' && text[0] != 'I' {
		return false
	}
	key, value := cutKey(text)
	switch key {
	case "Name":
		return value != "" && !strings.Contains(value, " ")
	case "Containers", "Init Containers", "Conditions":
		return value == ""
	case "State":
		return value == "Waiting" || value == "Terminated"
	}
	return false
}

func cutKey(text []byte) (key, value string) {
	before, after, found := bytes.Cut(text[:min(len(text), 8<<10)], []byte(":"))
	if !found || len(before) > 64 || len(after) > 0 && after[0] != ' ' || bytes.Contains(before, []byte("  ")) {
		return "", ""
	}
	return string(before), string(bytes.TrimSpace(after))
}

// Close records the current object.
func (r *Reader) Close() {
	b := r.block
	if b == nil {
		return
	}
	r.block = nil
	b.endContainer()
	if b.object.Status.Containers != nil {
		b.object.Kind = cmp.Or(b.object.Kind, "Pod")
	}
	line := r.collector.At.Line
	if b.object.Kind != "" && b.object.Metadata.Name != "" {
		r.tables.Described = observation.NewSubject(b.object.Kind, b.object.Metadata.Name)
		r.tables.DescribedNamespace = b.object.Metadata.Namespace
	}
	if b.object.Kind != "" || b.object.Status.Conditions != nil {
		kube.Record(r.collector, &b.object, b.text)
		r.collector.Advance(line)
	}
}

func (b *block) keep(line int, text []byte) {
	if len(b.text.Bytes)+len(text)+line-b.lastLine < maxBytes {
		b.text.Bytes = append(append(b.text.Bytes, bytes.Repeat([]byte("\n"), line-b.lastLine)...), text...)
		b.lastLine = line
	}
}

var conditionRow = regexp.MustCompile(`^([A-Z]\w+) +(True|False|Unknown)\b *(?:(?:\w{3}, \d+ \w{3} \d{4} [\d:]+ [+-]\d+ *)+)?(\w*) *(.*)`)

// endsAt reports whether a line is past the end of the block.
func (b *block) endsAt(key string, text []byte, indent int) bool {
	if indent != b.indent {
		return indent < b.indent
	}
	return key == "Name" || key == "" && !b.continues(text)
}

// continues is true for a line without a key that still belongs to the block.
func (b *block) continues(text []byte) bool {
	if b.message != nil {
		return true
	}
	return b.section == "Conditions" && (conditionRow.Match(text) || bytes.HasPrefix(text, []byte("Type ")) || text[0] == '-')
}

// take stores a line's value, and returns true when the rules need not see the line.
func (b *block) take(key, value string, text []byte, indent int) bool {
	o := &b.object
	if b.section == "Conditions" {
		if row := conditionRow.FindSubmatch(text); row != nil {
			o.Status.Conditions = append(o.Status.Conditions, kube.Condition{
				Type: string(row[1]), Status: string(row[2]), Reason: string(row[3]), Message: string(row[4]),
			})
			return true
		}
	}
	// A message's later lines start at the margin, and may look like a key: "Status: 403".
	b.indented = b.indented || indent > b.indent
	if b.message != nil && (!endsMessage[key] || b.indented && indent <= b.indent) {
		if len(*b.message) < 8<<10 {
			*b.message += "\n" + string(text)
		}
		return true
	}
	b.message = nil
	if kind := kindsByKey[key]; kind != "" && o.Kind == "" {
		o.Kind = kind
	}
	switch {
	case opensSection(key, value):
		b.endContainer()
		if b.section != "Pod Template" || key != "Containers" {
			b.section = key
		}
	case b.section == "Conditions":
		return b.takeCondition(key, value)
	case strings.HasSuffix(b.section, "Containers") || key == "State" && b.section == "":
		b.section = cmp.Or(b.section, "Containers")
		b.takeContainer(key, value)
		return b.message != nil || key == "Reason"
	case b.section == "" && indent <= b.indent || b.section == "Status":
		b.takeObjectField(key, value)
	}
	return b.message != nil
}

func opensSection(key, value string) bool {
	switch key {
	case "Containers", "Init Containers", "Conditions", "Volumes", "Pod Template", "Related Objects", "Spec", "Metadata", "History":
		return true
	}
	return key == "Status" && value == ""
}

// endsMessage holds the keys that may follow a message.
var endsMessage = map[string]bool{
	"Reason": true, "Status": true, "Type": true, "Observed Generation": true, "Severity": true,
	"Exit Code": true, "Ready": true, "Last State": true,
}

func (b *block) takeObjectField(key, value string) {
	o := &b.object
	switch key {
	case "Name":
		o.Metadata.Name = cmp.Or(o.Metadata.Name, value)
	case "Namespace":
		o.Metadata.Namespace = cmp.Or(o.Metadata.Namespace, value)
	case "Node":
		// Node:  worker-0/10.0.0.7
		if node, _, _ := strings.Cut(value, "/"); node != "<none>" {
			o.Spec.NodeName = node
		}
	case "Kind":
		o.Kind = cmp.Or(o.Kind, value)
	case "Status", "Phase":
		o.Status.Phase, _, _ = strings.Cut(value, " ")
	case "Reason", "Error Reason":
		o.Status.Reason = value
	case "Message", "Error Message", "Failure Message":
		o.Status.Message = value
	case "Last Observed State":
		o.Status.ConnectionState.LastObservedState = value
	}
}

func (b *block) takeCondition(key, value string) bool {
	c := &b.condition
	switch key {
	case "Last Transition Time":
		c.LastTransitionTime = value
	case "Message":
		c.Message, b.message = value, &c.Message
	case "Reason":
		c.Reason = value
	case "Status":
		c.Status = value
	case "Type":
		c.Type, _, _ = strings.Cut(value, " ")
		b.object.Status.Conditions = append(b.object.Status.Conditions, *c)
		*c = kube.Condition{}
	default:
		b.takeObjectField(key, value)
		return false
	}
	return true
}

func (b *block) takeContainer(key, value string) {
	c := &b.container
	switch key {
	case "Image":
		b.endContainer()
		c.Name, c.Image = b.heading, value
	case "State":
		b.stopped = c.State.Enter(value)
	case "Last State":
		b.stopped = c.LastState.Enter(value)
	case "Ready":
		c.Ready = value == "True"
	case "Restart Count":
		c.RestartCount, _ = strconv.Atoi(strings.Fields(value + " 0")[0])
		b.endContainer()
	default:
		b.stopped.Set(key, value)
		if key == "Message" && b.stopped != nil {
			b.message = &b.stopped.Message
		}
		if value == "" && key != "" && key == strings.ToLower(key) {
			b.heading = key
		}
	}
}

func (b *block) endContainer() {
	if status := &b.object.Status; b.stopped != nil && b.section == "Init Containers" {
		status.InitContainers = append(status.InitContainers, b.container)
	} else if b.stopped != nil {
		status.Containers = append(status.Containers, b.container)
	}
	b.container, b.stopped = kube.Container{}, nil
}
