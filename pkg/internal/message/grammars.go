package message

// The names of the grammars that other code asks about.
const (
	// DataRace is the grammar of Go's race detector.
	DataRace = "data race"
	// Diagnostics is the grammar of compilers and linters.
	Diagnostics = "diagnostics"

	plainGrammar = "plain"
)

// grammar reads the messages of one program or library.
type grammar struct {
	name string
	// parse reads a message that begins on the block's first line, and says how many lines it took: 0 if
	// another program printed it. The block is never empty, and may go on past the message's end.
	parse func(Block) (m Message, lines int)
	// finders pick such a message out of all that a test printed. Only test runners and assertion libraries have them.
	finders []finder
}

type finder struct {
	rank rank
	find func(output Block) Failure
}

// rank orders the finders. A runner's own report comes first, since a test may have dumped logs that hold any of the others.
type rank int

const (
	runnerReport rank = iota
	pytestReport
	crashReport
	goTestEntry
	looseAssertion
	lastResort
)

// grammars lists the grammars in the order in which they are tried.
// It cannot be a variable: some grammars call Parse, which would be an initialization cycle.
func grammars() []grammar {
	return []grammar{
		// Test runners and assertion libraries.
		{"Go panic", parsePanic, []finder{{crashReport, findPanic}}},
		{DataRace, parseRace, []finder{{crashReport, findRace}}},
		{"goleak", parseGoleak, []finder{{crashReport, findGoleak}}},
		{"kuttl", parseKuttl, []finder{{goTestEntry, findKuttl}}},
		{"go test", parseGoTest, []finder{{goTestEntry, findGoAssertions}, {goTestEntry, findGoFailure}, {lastResort, findLastGoEntry}}},
		{"testify", parseTestify, nil},
		{"openshift-tests", parseOrigin, []finder{{runnerReport, findOrigin}}},
		{"Ginkgo", parseGinkgo, []finder{{runnerReport, findGinkgo}}},
		{"Ginkgo v1", parseGinkgoV1, []finder{{runnerReport, findGinkgoV1}}},
		{"Kubernetes e2e", parseE2E, []finder{{looseAssertion, findE2E}}},
		{"Gomega", parseGomega, []finder{{looseAssertion, findGomega}}},
		{"openshift-tests monitor", parseMonitor, nil},
		{"audit violation", parseAuditViolation, nil},
		{"pytest", parsePytest, []finder{{pytestReport, findPytest}}},
		{"Python exception group", parseExceptionGroup, []finder{{lastResort, findExceptionGroup}}},
		{"Python traceback", parseTraceback, []finder{{lastResort, findTraceback}}},
		{"Rust panic", parseRustPanic, []finder{{looseAssertion, findRustPanic}}},
		{"exception", parseException, []finder{{runnerReport, findOpeningException}, {lastResort, findException}}},

		// Compilers, linters and verify steps.
		{"Go modules", parseGoModules, nil},
		{Diagnostics, parseDiagnostics, nil},
		{"rustc", parseRustc, nil},
		{"Gradle", parseGradle, nil},
		{"diff", parseUnifiedDiff, nil},
		{"git status", parseGitStatus, nil},
		{"file list", parseFileList, nil},

		// Programs that build, install and run a cluster.
		{"ansible", parseAnsible, nil},
		{"terraform", parseTerraform, nil},
		{"pending-pod", parsePendingPod, nil},
		{"conditions", parseConditions, nil},
		{"command", parseCommand, nil},
		{"kubectl", parseKubectl, nil},
		{"klog", parseKlog, nil},
		{"logfmt", parseLogfmt, nil},
		{"git", parseGit, nil},
		{"curl", parseCurl, nil},

		{plainGrammar, parsePlain, nil},
	}
}
