package unflatten

import (
	"bytes"
	"regexp"
	"strings"
)

// anchored joins patterns that each match at the start of a text.
func anchored(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`)
}

var (
	loggerStart = anchored(
		`time="\d{4}-`, `level=[a-z]+ msg=`, `[IWEF]\d{4} \d\d:\d\d:\d\d`, `\{"(?:level|severity|component|ts|time|timestamp|Time|caller)":`,
		`(?:\x1b?\[[\d;]+m)?(?:INFO|WARN|WARNING|ERRO|ERROR|ERR|DEBUG|DEBU|FATAL|FATA)(?:\x1b?\[0m)?[\[: ]`, `\[(?:INFO|WARN|WARNING|ERROR|DEBUG)\] `,
		`\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `, `[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d[ .]`, `\[\d\d:\d\d:\d\d\] `, `\d\d:\d\d:\d\d: `, `#\d+ \d+\.\d+ `,
	)
	// A time in mid-sentence, as in "stable at 2024-…", begins nothing.
	timeStart = anchored(`\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d`)
	toolStart = anchored(
		`\++ [a-zA-Z./]`, `\$ [a-z./]`, `# (?:FAILED|Error|Cloning|Final|[a-z]+[./])`, `make(?:\[\d+\])?: `, `TASK \[`, `PLAY `, `CONFLICT \(`, `Auto-merging `,
		`Error from server`, `fatal: `, `panic: `, `go: `, `npm (?:ERR!|error) `, `\* could not run steps`, `Waiting (?:for|up to|until) `,
		`--- (?:PASS|FAIL|SKIP): `, `=== [A-Z]`, `(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[build)`, `[\w./-]+\.(?:go|rs|c|ts):\d+:(?:\d+:)? `,
		`-{30} `, `•`, `\[(?:FAILED|FAIL|Fail|PANICKED|TIMEDOUT)\] [^\[]`, `\[(?:FAIL|Fail)\] `, `STEP: `, `Summarizing \d`, `Ran \d+ of `, `(?:FAIL|SUCCESS)! --`,
		`Timeline >>`, `In \[\w+\] at: `, `Unexpected error:`, `Test Suite (?:Passed|Failed)`, `(?:passed|failed|skipped|started): \(?\d`, `fail \[`,
		`(?:Flaky|Failing|Failed) tests:`, `\[\w+@[\w.-]+ \S+\][#$] `, `Successfully installed `, `_{5,} [A-Za-z]`, `={5,} [A-Za-z\d]`, `E  +\S`, `(?:FAILED )?\S+\.py::`, `[a-z][\w.-]*/[\w.-]+ (?:created|configured|unchanged|condition met|became|stabilized|is still)\b`,
		`● `, `[╷╵❯] `, `Failure \[\d`, `conditions: +- `, `apiVersion: +\S+ +(?:kind|items):`, `\.\.\.ignoring`, `test \S+ \.\.\. `, `test result: `, `\d+ (?:passing|failing|passed|scenarios? \(\d+)\b`, `DONE \d+ tests`,
		`\S+\.tsx?\(\d+,\d+\): `, `Tests?(?: Suites)?: +\d`, `(?:deployment|daemon set) "\S+" successfully`, `#\d+ (?:\[|[A-Z]{4})`,
		`All clusteroperators `, `Container \S+ exited with code `, `exit status \d+ `,
	)
	errorStart = anchored(`[Ee]rror: `, `Expected\b`, `Timed out after `)
	// assertionStart follows a test's title, which ends in a colon.
	assertionStart = anchored(`(?:Assertion|Cypress)Error: `)
	// describeOpens is a described object's first two keys, as its nested objects have a Name too.
	describeOpens = anchored(`Name:\s+\S+\s+(?:Namespace:\s+(?:\S+\s+)?)?(?:Labels|Priority|CreationTimestamp|Selector|Roles|Node|Service Account|StorageClass|Status):`, `Conditions:\s+Last \w+ Time:`)
	describeKey   = anchored(
		`(?:Namespace|Labels|Annotations|Priority|Node|Roles|Kind|Status|Phase|Reason|Message|Type|Finished|Init Containers|Containers|Image|Image ID|Port|`+
			`Last State|State|Exit Code|Started|Ready|Restart Count|Conditions|Volumes|QoS Class|Events|Spec|Metadata|StrategyType|Pod Template|Pods Statuses|`+
			`Last Transition Time|Related Objects|Controlled By|IP|Service Account|Selector|Start Time|Extension|Error Message|StorageClass):(?:\s|$)`,
		`[a-z][\w-]*:\s+(?:Container ID|Image):`, `[A-Z]\w+\s+(?:True|False|Unknown)\b`,
	)
)

// qualifiesError are the words after which "error:" goes on with the same sentence.
var qualifiesError = strings.Fields(`rpc build runtime internal validation syntax Unexpected unexpected Reconciler with
	stream connection transport parse fatal server response remote api an the following Example`)

// leadsOn is true for a word that no line ends with: a label, a tag or a bullet.
func leadsOn(word []byte) bool {
	return endsInColon(word) || len(word) > 1 && word[len(word)-1] == ']' && word[len(word)-2] != '%' || string(word) == "•" || string(word) == "FAILED"
}

// inPytest is true in pytest's lines that hold a word like ERROR, or a log, in their middle.
var inPytest = regexp.MustCompile(`^(?:E  |_{5,} +$|\S+\.py::\S+ +$)`).Match

func isClosedBanner(sofar []byte) bool {
	return (sofar[0] == '_' || sofar[0] == '=') && closedBanner.Match(sofar)
}

var closedBanner = regexp.MustCompile(`^[_=]{5,} .* [_=]{5,} +$`)

// closesBanner is true at the second rule of a heading such as "=== title ===".
func closesBanner(sofar, rest []byte) bool {
	rule := rest[:1]
	return (rest[0] == '_' || rest[0] == '=') && bytes.HasPrefix(sofar, bytes.Repeat(rule, 5)) && !bytes.HasSuffix(bytes.TrimSpace(sofar), rule)
}

func endsInColon(word []byte) bool { return bytes.HasSuffix(word, []byte(":")) }

func isLowerWord(word []byte) bool {
	return len(bytes.Trim(word, "abcdefghijklmnopqrstuvwxyz")) == 0 || string(word) == "At"
}
