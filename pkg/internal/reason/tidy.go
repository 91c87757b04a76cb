package reason

import (
	"cmp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/platform"
	"github.com/whyred/whyred/pkg/internal/search"
)

type rewrite struct {
	pattern     *search.Pattern
	replacement string
}

func rewrites(pairs ...string) (all []rewrite) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, rewrite{search.MustCompile(pairs[i]), pairs[i+1]})
	}
	return all
}

// clutter is what frameworks put around a message, and nobody reads.
var clutter = rewrites(
	`^\{ *`, "",
	`^(?:fail \[[^\]]*\]:|(?:[\w./@-]+\.go:\d+:))(?: |$)`, "",
	`^(?:\w{3} +\d+ [\d:.]{8,}: (?:FAIL: |INFO: )?|[IWEF]\d{4} [\d:.]+ +\d+ \S+\] )`, "",
	`<\*?[\w.\[\]*]+(?: \| [^<>]*)?>: ?\{?`, "",
	` @ \d\d/\d\d/\d\d [\d:.]+`, "",
	`^(?:(?i:error|fatal|fail(?:ed|ure)?|unexpected error):(?: +|$))+`, "",
	`^Expected success, but got an error:`, "",
	`^occurred$|^\w+: nil,?\}?$|^The function passed to \w+ (?:failed at \S+ with|returned the following error):$|^\w+: [{\[]$|^TypeMeta: .*|^[{}\]],?$|^Std(?:Out|Err)>$`, "",
	`\{(?:"\w+": ?\[\{)?"(?:message|detail|msg)": ?"([^"]*)$`, "$1",
	`: <$`, ":", // klog's value of several lines
	`^(?:s|msg): "(.*)",?\}?$`, "$1",
	`rpc error: code = \w+ desc = `, "",
)

// longPathPattern captures what stands before an absolute path, and its last element.
const longPathPattern = `(^|[ "'(])(?:/[\w.@+#-]+){3,}(/[\w.@+#-]+)`

var longPath = search.MustCompile(longPathPattern)

// bulk is what makes a message long and says little, the least useful first.
var bulk = rewrites(
	`\{.*?"(?:message|msg|stderr|errorMessage|error_description)": ?"((?:[^"\\]|\\.)+)".*\}`, "$1",
	`@sha256:[0-9a-f]+…| --(?:kubeconfig|namespace|context)=\S+`, "",
	`([0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b([0-9a-f]{8})[0-9a-f]{24,}`, "$1$2…",
	`(?: at| since)? \d{4}-\d\d-\d\d[T ]\d\d:\d\d:[\d.]+(?:Z| [+-]\d{4} UTC)?(?: m=\+[\d.]+)?`, "",
	// The monitor of openshift-tests: "Jul 29 07:36:18.178 - 95s E node/ip-10-0-4-61 hmsg/eafdaa8d68 - reason/BackOff".
	`\w{3} \d\d [\d:.]{12}(?: - +\S+)? [IWE] | (?:hmsg|uid|mirror-uid|request-audit-id|node|service|container)/\S+|, something is wrong`, "",
	`&?[\w.]*\{.{60,}\}`, "{…}",
	// A list of names, as Go prints it: "projects [openshift-debug-2dmhn openshift-debug-2fgj9 …]".
	`\[([\w./]+-[\w./-]+)(?:,? [\w./]+-[\w./-]+){2,}\]`, "[$1 …]",
	// The client's end of a connection: "read udp 10.129.68.47:33676->172.30.0.10:53".
	`(?:[\d.]+|\[[0-9a-f:]+\]):\d+->`, "",
	`(https?://[^/\s"]+)/[^\s"]{30,}`, "$1/…",
	longPathPattern, "$1…$2",
)

var (
	// goesOn matches the later lines of an assertion: Gomega's "to equal", testify's "actual  :".
	goesOn = search.MustCompile(`^(?:(?:not )?to \w+|(?i:expected|actual|want|got|but was) *:)`)
	// countsLines matches "2 events happened too frequently", above the events.
	countsLines = search.MustCompile(`^\d+ [a-z][^:]{0,60}$`)
	// opensDump matches "script failed: exit status 1. Output:".
	opensDump = search.MustCompile(`(?i)\b(?:output|stdout|stderr|logs?)[:>]$`)
	// opensDiff matches "returned diff (-want +got):", and changed the lines of a diff that count.
	opensDiff = search.MustCompile(`(?i)\bdiff\b.*:$|\(-\w+,? \+\w+\):?$|^[+-] \w+ [+-] \w+$`)
	changed   = search.MustCompile(`^[-+](?:[^-+]|$)`)
	// asserts matches what Gomega prints below a test's own remark.
	asserts = search.MustCompile(`^(?:Unexpected error:|Expected success, but got an error:)`)
	// breaks matches where a statement ends within a line.
	breaks = search.MustCompile(`(;|[a-z)]{2}\.) +(\S)`)
)

// statements splits a message into its lines and sentences, without clutter. A part
// that only announces the next one, or says too little by itself, is joined to it.
func statements(message string) []string {
	var all []string
	open := false
	lines := strings.Split(breaks.ReplaceAllString(message, "$1\n$2"), "\n")
	for i := 0; i < len(lines); i++ {
		line := withoutClutter(lines[i])
		open = len(all) > 0 && (open || asserts.MatchString(lines[i]) && len(all) == 1 || goesOn.MatchString(line))
		switch {
		case opensDiff.MatchString(line) && changes(lines[i+1:]) != "":
			line, i = line+changes(lines[i+1:]), len(lines)
		case opensDump.MatchString(lines[i]):
			i += max(0, slices.IndexFunc(lines[i+1:], platform.Says.Error.In))
		}
		switch {
		case line == "" || len(all) > 0 && strings.Contains(all[len(all)-1], line) && isSpecific(line):
			continue
		case open:
			all[len(all)-1] += " " + line
		default:
			all = append(all, line)
		}
		announces := strings.HasSuffix(line, ":") || strings.HasPrefix(strings.TrimPrefix(line, "not "), "to ") || len(all) == 1 && countsLines.MatchString(line)
		open = announces || !isSpecific(all[len(all)-1])
	}
	return all
}

func withoutClutter(line string) string {
	for _, r := range clutter {
		line = strings.TrimSpace(r.pattern.ReplaceAllString(line, r.replacement))
	}
	return observe.ShortenDigests(line)
}

// changes returns the first lines of a diff that differ.
func changes(diff []string) (text string) {
	const most = 2
	diff = slices.DeleteFunc(slices.Clone(diff), func(line string) bool { return !changed.MatchString(line) || opensDiff.MatchString(line) })
	for _, line := range diff[:min(len(diff), most)] {
		text += " " + line
	}
	return text
}

// Fit returns a message on one line of at most limit bytes. Its first statement
// has first call on the room. From that go ids and dumps, then the clauses that
// wrap the error, and only then words of the error itself.
func Fit(message string, limit int) string {
	all := statements(message)
	if len(all) == 0 {
		return observe.Shorten(strings.Join(strings.Fields(message), " "), limit)
	}
	first := limit
	// A statement that cannot stay whole anyway leaves room for a next one that says why:
	// "Spec is immutable except for A,B,C,… fields. Unsupported change: Platform.Region".
	if len(all[0]) > limit && len(all) > 1 && platform.Says.Why.In(all[1]) {
		first -= min(len(all[1])+len("; "), limit*2/5)
	}
	text := dropClauses(dropBulk(all[0], first), first)
	for _, next := range all[1:] {
		const worthStarting = 40
		if strings.TrimRight(text, ".,;:") == text {
			text += ";"
		}
		room := limit - len(text) - 1
		if next = dropBulk(next, room); len(next) > room && room < worthStarting || Key(next) == Key(all[0]) {
			break
		}
		if text += " " + cutEnd(next, room); len(next) > room {
			break
		}
	}
	return strings.TrimRight(text, ".,;: ")
}

// First is the first statement of a message.
func First(message string) string {
	if all := statements(message); len(all) > 0 {
		return strings.TrimRight(all[0], ".;")
	}
	return ""
}

// Length is the room that the first statement of a message needs to stay whole, once its bulk is gone.
func Length(message string) int {
	return len(dropBulk(cmp.Or(First(message), message), 0))
}

func dropBulk(text string, limit int) string {
	for _, r := range bulk {
		if len(text) > limit {
			text = r.pattern.ReplaceAllString(text, r.replacement)
		}
	}
	return observe.DropBulk(text, limit)
}

const ellipsis = "…"

// conditionType matches what an operator puts before each line of its message. Its
// reason mostly says the same: "VSphereCSIDriverOperatorCRDegraded: …".
var conditionType = search.MustCompile(`^[A-Z]\w+(?:Degraded|Available|Progressing)$`)

// dropClauses shortens "outer: middle: inner". The innermost specific clause says
// why, and the outermost what was being done, so those between them go first.
func dropClauses(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	parts := clauses(text)
	if len(parts) > 1 && conditionType.MatchString(parts[0]) {
		return dropClauses(strings.Join(parts[1:], ": "), limit)
	}
	inner := innermost(parts)
	// A dump may follow the clause that says why: "found unexpected goroutines: [Goroutine 17 in state select, …".
	if inner > 1 && !platform.Says.Error.In(parts[inner]) && platform.Says.Why.In(parts[inner-1]) && strings.IndexAny(parts[inner], "[{") == 0 {
		inner--
	}
	for from := 2; from <= inner; from++ {
		const worthKeeping = 32
		outer, rest := parts[0]+": ", strings.Join(parts[from:], ": ")
		switch room := limit - len(outer) - len(rest) - len(": "); {
		case room >= worthKeeping:
			return outer + observe.Shorten(strings.Join(parts[1:from], ": "), room) + ": " + rest
		case room >= len(ellipsis):
			return outer + ellipsis + " " + rest
		}
	}
	core := strings.Join(parts[inner:], ": ")
	if inner == 0 {
		return observe.Shorten(core, limit)
	}
	// The outermost clause keeps what room is left, and at least a third.
	outer := cutEnd(parts[0], max(limit-len(core)-len(": "), limit/3))
	return outer + ": " + observe.Shorten(core, limit-len(outer)-len(": "))
}

// cutEnd shortens text that matters most at its start.
func cutEnd(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.TrimRight(observe.Cut(text, max(0, limit-len(ellipsis))), " ,:;") + ellipsis
}

// clauses splits a wrapped error at each ": " outside brackets.
func clauses(text string) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		case ' ':
			if depth == 0 && i > start && text[i-1] == ':' {
				parts, start = append(parts, text[start:i-1]), i+1
			}
		}
	}
	return append(parts, text[start:])
}

// innermost is the index of the last clause that is specific together with those after it.
func innermost(parts []string) int {
	for i := len(parts) - 1; i > 0; i-- {
		if isSpecific(strings.Join(parts[i:], ": ")) {
			return i
		}
	}
	return 0
}
