package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	ansibleHeader = search.MustCompile(`^\s*(?:fatal: \[[^\]]+\]: (?:FAILED|UNREACHABLE)!|failed: \[[^\]]+\] \(item=.*?\)) => ?`)
	// ansibleVague matches the messages that modules give for any failure.
	ansibleVague = search.MustCompile(`^(?:non-zero return code|The command exited with a non-zero|MODULE FAILURE|One or more items failed|$)`)
	ansibleKey   = search.MustCompile(`^\s*"?(?:msg|reason|cmd|rc|stderr|module_stderr|stdout)"?: `)
)

// parseAnsible reads a failed task. v2_runner_on_failed, v2_runner_on_unreachable and v2_runner_item_on_failed in Ansible's
// lib/ansible/plugins/callback/default.py print the header. The form of the result, JSON or YAML with sorted keys, is from
// Ansible's output.
func parseAnsible(block Block) (Message, int) {
	header := ansibleHeader.FindStringSubmatchIndex(block[0])
	if header == nil {
		return Message{}, 0
	}
	lines := 1 + block[1:].Nested(Indent(block[0]))
	field := func(name string) string { return ansibleYAMLField(block[1:lines], name) }
	if strings.HasPrefix(block[0][header[1]:], "{") {
		result, last := JoinDocument(block, 0)
		lines = last + 1
		field = func(name string) string { return ansibleJSONField(result, name) }
	}
	m := Message{Errors: Split(field("msg") + "\n" + field("reason"))}
	if ansibleVague.MatchString(field("msg")) {
		for _, name := range []string{"stderr", "module_stderr", "stdout"} {
			if output := Lines(field(name)); len(output) > 0 {
				m.Errors = append(Split(reasonInOutput(output).String()), m.Errors...)
				break
			}
		}
	}
	if lines > maxOriginal {
		m.Source = block[:lines].only(func(i int) bool { return i == 0 || ansibleKey.MatchString(block[i]) })
	}
	return m, lines
}

// ansibleJSONField is the last string of that name, since nested results sort before "msg".
// A command's output is taken from its list of lines, as a log may have lost its line breaks.
func ansibleJSONField(result, name string) string {
	if _, list, found := strings.Cut(result, `"`+name+`_lines": [`); found {
		if list, isString := strings.CutPrefix(strings.TrimSpace(list), `"`); isString {
			list, _, _ = strings.Cut(strings.ReplaceAll(list, `" ]`, `"]`), `"]`)
			return strings.ReplaceAll(list, `", "`, "\n")
		}
	}
	key := `"` + name + `": "`
	at := strings.LastIndex(result, key)
	if at < 0 {
		return ""
	}
	return strings.ReplaceAll(stringValue(result[at+len(key):]), `\n`, "\n")
}

func ansibleYAMLField(result Block, name string) string {
	at := slices.IndexFunc(result, func(line string) bool {
		return Indent(line) == Indent(result[0]) && strings.HasPrefix(strings.TrimSpace(line), name+":")
	})
	if at < 0 {
		return ""
	}
	_, value, _ := strings.Cut(result[at], ":")
	below := result[at+1:][:result[at+1:].Nested(Indent(result[at]))]
	value = strings.TrimSpace(value)
	if strings.HasPrefix(value, "|") {
		return below.String()
	}
	return strings.Trim(oneLine(strings.TrimLeft(value, ">-")+" "+below.String()), `'"`)
}
