package kube

import (
	"bytes"
	"strconv"
	"strings"
)

// plainEvent reads an event whose values are all single lines that need no unescaping, which
// is most of a large list. It is false for anything else, which is then left to yaml.v3.
func plainEvent(text []byte, o *Object) bool {
	if !bytes.Contains(text, []byte("involvedObject:\n")) {
		return false
	}
	top, nested, parent := -1, -1, ""
	for line := range strings.SplitSeq(string(text), "\n") {
		if line == "" {
			continue
		}
		key, written, found := strings.Cut(strings.TrimLeft(line, " "), ":")
		indent := len(line) - len(key) - len(":") - len(written)
		value, plain := plainValue(written)
		if !found || !plain || !isFieldName(key) {
			return false
		}
		if top < 0 {
			top = indent
		}
		if parent != "" && nested < 0 && indent > top {
			nested = indent
		}
		switch {
		case indent == top && written == "":
			parent, nested = key, -1
		case indent == top:
			parent, nested = "", -1
			if !o.setEventField(key, value) {
				return false
			}
		case indent != nested:
			return false
		case parent == "involvedObject":
			o.InvolvedObject.set(key, value)
		case parent == "metadata":
			o.Metadata.set(key, value)
		case parent != "source":
			return false
		}
	}
	return true
}

func isFieldName(key string) bool {
	return key != "" && !strings.ContainsFunc(key, func(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' })
}

// plainValue takes what follows a key's colon, and is true when YAML gives it no meaning beyond its text.
func plainValue(written string) (string, bool) {
	if written == "" || written == " null" || written == " {}" {
		return "", true
	}
	value, spaced := strings.CutPrefix(written, " ")
	if !spaced || value == "" || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
		return "", false
	}
	switch first, last := value[0], value[len(value)-1]; {
	case first == '"' || first == '\'':
		inner := value[1:max(1, len(value)-1)]
		return inner, len(value) > 1 && last == first && strings.IndexByte(inner, first) < 0 && strings.IndexByte(inner, '\\') < 0
	case strings.IndexByte(" -?:,[]{}#&*!|>%@`~", first) >= 0, last == ' ', last == ':', strings.EqualFold(value, "null"):
		return "", false
	}
	return value, !strings.Contains(value, ": ") && !strings.Contains(value, " #")
}

// setEventField is false for a field that no event has.
func (o *Object) setEventField(key, value string) bool {
	switch key {
	case "kind":
		o.Kind = value
	case "type":
		o.Type = value
	case "reason":
		o.Reason = value
	case "message":
		o.Message = value
	case "firstTimestamp":
		o.FirstTimestamp = value
	case "lastTimestamp":
		o.LastTimestamp = value
	case "eventTime":
		o.EventTime = value
	case "count":
		count, err := strconv.Atoi(value)
		o.Count = count
		return err == nil
	case "apiVersion", "action", "source", "reportingComponent", "reportingInstance":
	default:
		return false
	}
	return true
}

func (r *Reference) set(key, value string) {
	switch key {
	case "kind":
		r.Kind = value
	case "name":
		r.Name = value
	case "namespace":
		r.Namespace = value
	}
}
