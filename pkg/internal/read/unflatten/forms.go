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
		`time="\d{4}-`, `level=[a-z]+ msg=`, `[IWEF]\d{4} \d\d:\d\d:\d\d`,
		`\{"(?:level|severity|component|ts|time|timestamp|Time|caller)":`,
		`(?:\x1b?\[[\d;]+m)?(?:INFO|WARN|WARNING|ERRO|ERROR|ERR|DEBUG|DEBU|FATAL|FATA)(?:\x1b?\[0m)?[\[: ]`,
		`\[(?:INFO|WARN|WARNING|ERROR|DEBUG)\] `,
		`\d{4}/\d\d/\d\d \d\d:\d\d:\d\d `, `[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d[ .]`, `\[\d\d:\d\d:\d\d\] `, `\d\d:\d\d:\d\d: `,
		`#\d+ \d+\.\d+ `,
	)
	// timeStart is separate because a time in mid-sentence, as in "stable at 2024-…", starts no line.
	timeStart = anchored(`\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d`)
	toolStart = anchored(
		// Shells and scripts.
		`\++ [a-zA-Z./]`, `\$ [a-z./]`, `\[\w+@[\w.-]+ \S+\][#$] `, `# (?:FAILED|Error|Cloning|Final|[a-z]+[./])`,
		`Waiting (?:for|up to|until) `, `exit status \d+ `,
		// git, compilers, build tools and package managers.
		`CONFLICT \(`, `Auto-merging `, `fatal: `, `make(?:\[\d+\])?: `, `go: `, `npm (?:ERR!|error) `, `Successfully installed `,
		`[\w./-]+\.(?:go|rs|c|ts):\d+:(?:\d+:)? `, `\S+\.tsx?\(\d+,\d+\): `, `#\d+ (?:\[|[A-Z]{4})`,
		// Ansible and Terraform.
		`TASK \[`, `PLAY `, `\.\.\.ignoring`, `[╷╵❯] `,
		// kubectl, oc and ci-operator.
		`Error from server`, `[a-z][\w.-]*/[\w.-]+ (?:created|configured|unchanged|condition met|became|stabilized|is still)\b`,
		`conditions: +- `, `apiVersion: +\S+ +(?:kind|items):`, `(?:deployment|daemon set) "\S+" successfully`,
		`All clusteroperators `, `Container \S+ exited with code `, `\* could not run steps`,
		// go test.
		`panic: `, `--- (?:PASS|FAIL|SKIP): `, `=== [A-Z]`, `(?:ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[build)`, `DONE \d+ tests`,
		// Ginkgo.
		`-{30} `, `•`, `\[(?:FAILED|FAIL|Fail|PANICKED|TIMEDOUT)\] [^\[]`, `\[(?:FAIL|Fail)\] `, `Failure \[\d`, `STEP: `,
		`Summarizing \d`, `Ran \d+ of `, `(?:FAIL|SUCCESS)! --`, `Timeline >>`, `In \[\w+\] at: `, `Unexpected error:`,
		`Test Suite (?:Passed|Failed)`,
		// openshift-tests.
		`(?:passed|failed|skipped|started): \(?\d`, `fail \[`, `(?:Flaky|Failing|Failed) tests:`,
		// pytest.
		`_{5,} [A-Za-z]`, `={5,} [A-Za-z\d]`, `E  +\S`, `(?:FAILED )?\S+\.py::`,
		// Jest, cargo, Mocha and Cucumber.
		`● `, `Tests?(?: Suites)?: +\d`, `test \S+ \.\.\. `, `test result: `, `\d+ (?:passing|failing|passed|scenarios? \(\d+)\b`,
	)
	errorStart = anchored(`[Ee]rror: `, `Expected\b`, `Timed out after `)
	// assertionStart follows a test's title, which ends in a colon.
	assertionStart = anchored(`(?:Assertion|Cypress)Error: `)
	// describeStart matches the first two keys of a described object, since its nested objects have a Name too.
	describeStart = anchored(
		`Name:\s+\S+\s+(?:Namespace:\s+(?:\S+\s+)?)?`+
			`(?:Labels|Priority|CreationTimestamp|Selector|Roles|Node|Service Account|StorageClass|Status):`,
		`Conditions:\s+Last \w+ Time:`,
	)
	describeKey = anchored(
		`(?:Namespace|Labels|Annotations|Priority|Node|Roles|Kind|Status|Phase|Reason|Message|Type|Finished|`+
			`Init Containers|Containers|Image|Image ID|Port|Last State|State|Exit Code|Started|Ready|Restart Count|`+
			`Conditions|Volumes|QoS Class|Events|Spec|Metadata|StrategyType|Pod Template|Pods Statuses|Last Transition Time|`+
			`Related Objects|Controlled By|IP|Service Account|Selector|Start Time|Extension|Error Message|StorageClass):(?:\s|$)`,
		`[a-z][\w-]*:\s+(?:Container ID|Image):`, `[A-Z]\w+\s+(?:True|False|Unknown)\b`,
	)
)

// qualifiesError lists the words after which "error:" is part of the same sentence, as in "rpc error:".
var qualifiesError = strings.Fields(`rpc build runtime internal validation syntax Unexpected unexpected Reconciler with
	stream connection transport parse fatal server response remote api an the following Example`)

// introducesText is true for a word that no line ends with: a label, a tag or a bullet.
func introducesText(word []byte) bool {
	isTag := len(word) > 1 && word[len(word)-1] == ']' && word[len(word)-2] != '%' // pytest ends a line with "[ 50%]"
	return endsInColon(word) || isTag || string(word) == "•" || string(word) == "FAILED"
}

// inPytest matches the start of the pytest lines that may have a word like ERROR, or a log line, in their middle.
var inPytest = regexp.MustCompile(`^(?:E  |_{5,} +$|\S+\.py::\S+ +$)`).Match

func isClosedBanner(soFar []byte) bool {
	return (soFar[0] == '_' || soFar[0] == '=') && closedBanner.Match(soFar)
}

var closedBanner = regexp.MustCompile(`^[_=]{5,} .* [_=]{5,} +$`)

// closesBanner is true at the second rule of a heading such as "=== title ===".
func closesBanner(soFar, rest []byte) bool {
	rule := rest[:1]
	if rest[0] != '_' && rest[0] != '=' {
		return false
	}
	return bytes.HasPrefix(soFar, bytes.Repeat(rule, 5)) && !bytes.HasSuffix(bytes.TrimSpace(soFar), rule)
}

func endsInColon(word []byte) bool { return bytes.HasSuffix(word, []byte(":")) }

func isLowerWord(word []byte) bool {
	return len(bytes.Trim(word, "abcdefghijklmnopqrstuvwxyz")) == 0 || string(word) == "At"
}
