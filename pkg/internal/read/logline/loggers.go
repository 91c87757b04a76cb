package logline

import (
	"bytes"
	"strings"
)

// cutLogger removes one logger's prefix and takes its level.
func (l *Line) cutLogger() bool {
	body := l.Body
	switch {
	case len(body) < 4:
		return false
	case body[0] == 't' || body[0] == 'l':
		return l.cutLogfmt()
	case body[0] == '{' && body[1] == '"':
		l.Format = JSON
		l.Level, _ = levelOfName(jsonString(body, `"level":`, `"severity":`))
		return true
	case hasShape(body, "a9999 99:99:99"):
		return l.cutKlog()
	case HasPrefix(body, "##[error]"): // a failed step of GitHub Actions or Azure Pipelines
		l.Body, l.Level = body[len("##[error]"):], Fatal
		return true
	case body[0] == '[':
		name, _, closed := bytes.Cut(body[1:], []byte("] "))
		level, known := levelOfName(name)
		if known && closed {
			l.Level = level
			return l.cutThrough(len(name))
		}
		return false
	}
	return l.cutLevelWord()
}

func (l *Line) cutLogfmt() bool {
	body := l.Body
	var stamp []byte
	switch {
	case HasPrefix(body, "time="):
		stamp, body = cutStamp(body[len("time="):])
	case HasPrefix(body, "ts="):
		stamp, body = cutStamp(body[len("ts="):])
	case HasPrefix(body, "level="):
		body = body[len("level="):]
	default:
		return false
	}
	end := 0
	for end < len(body) && body[end] != ' ' {
		end++
	}
	level, known := levelOfName(body[:end])
	if !known {
		return false
	}
	if len(stamp) > 2 && stamp[0] == '"' {
		stamp = stamp[1 : len(stamp)-1]
	}
	if stamp != nil {
		l.stamp = stamp
	}
	l.Level = level
	l.Body = body[min(end+1, len(body)):]
	if HasPrefix(l.Body, "msg=") {
		l.Body = l.Body[len("msg="):]
	}
	l.openQuote()
	return true
}

// cutStamp returns logfmt's time, and the text after "level=".
func cutStamp(text []byte) (stamp, rest []byte) {
	const key = " level="
	if at := bytes.IndexByte(text, ' '); at >= 0 && HasPrefix(text[at:], key) {
		return text[:at], text[at+len(key):]
	}
	stamp, rest, _ = bytes.Cut(text, []byte(key))
	return stamp, rest
}

func (l *Line) openQuote() {
	if len(l.Body) > 0 && l.Body[0] == '"' {
		l.Body, l.Format = l.Body[1:], Quoted
	}
}

func (l *Line) cutKlog() bool {
	end := bytes.IndexByte(l.Body, ']')
	severity := strings.IndexByte("IWEF", l.Body[0])
	if end < 0 || severity < 0 {
		return false
	}
	// Without a source file it is Prow's old bootstrap, whose letter names the stream.
	if bytes.Contains(l.Body[:end], []byte(".go:")) {
		l.Level = [...]Level{Info, Warning, Error, Fatal}[severity]
		l.cutThrough(end)
		l.openQuote()
		return true
	}
	return l.cutThrough(end)
}

// cutLevelWord removes "ERROR ", "INFO: " or logrus's "ERRO[time] ".
func (l *Line) cutLevelWord() bool {
	end := 0
	for end < len(l.Body) && end < len("CRITICAL") && 'A' <= l.Body[end] && l.Body[end] <= 'Z' {
		end++
	}
	level, known := levelOfName(l.Body[:end])
	if !known {
		return false
	}
	switch rest := l.Body[end:]; {
	case HasPrefix(rest, "["):
		l.stamp, _, _ = bytes.Cut(rest[1:], []byte("]"))
	case len(rest) > 0 && rest[0] != ' ' && rest[0] != ':' && rest[0] != '>':
		return false
	}
	l.Level = level
	return l.cutThrough(end)
}

func levelOfName(name []byte) (Level, bool) {
	switch string(name) {
	case "debug", "DEBUG", "DEBU", "trace", "TRACE":
		return Debug, true
	case "info", "INFO", "ℹ", "✔":
		return Info, true
	case "warning", "warn", "WARNING", "WARN":
		return Warning, true
	case "error", "ERROR", "ERRO", "ERR", "✖":
		return Error, true
	case "fatal", "FATAL", "FATA", "panic", "PANI", "CRITICAL", "critical", "EMERGENCY":
		return Fatal, true
	}
	return Plain, false
}

// levelOfWording raises the level of a line that starts as command-line tools start their errors.
func levelOfWording(body []byte, logged Level) Level {
	if logged == Debug || len(body) < 6 {
		return logged
	}
	switch string(body[:6]) {
	case "error ":
		if len(body) > 6 && body[6] != '-' {
			return Error
		}
	case "Failed":
		if !hasShape(body, "Failed: 9") { // a count in a summary
			return Error
		}
	case "error:", "Error:", "Error ", "error[", "fatal:", "Fatal:", "FAILED":
		return Error
	case "panic:":
		return Fatal
	}
	return logged
}

// jsonString returns the string value, still escaped, of the first of the keys that a line of JSON has.
func jsonString(object []byte, keys ...string) []byte {
	for _, key := range keys {
		if _, rest, found := bytes.Cut(object, []byte(key)); found {
			if rest, quoted := bytes.CutPrefix(TrimLeft(rest), []byte(`"`)); quoted {
				value, _, _ := bytes.Cut(rest, []byte(`"`))
				return value
			}
		}
	}
	return nil
}
