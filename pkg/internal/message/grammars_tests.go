package message

// DataRace is the grammar of what Go's race detector prints.
const DataRace = "data race"

// testGrammars are those of test runners and assertion libraries.
func testGrammars() []Grammar {
	return []Grammar{
		{Name: DataRace, Doc: raceDoc, Parse: parseRace},
		{Name: "Go panic", Doc: panicDoc, Parse: parsePanic},
		{Name: "goleak", Doc: goleakDoc, Parse: parseGoleak},
		{Name: "kuttl", Doc: kuttlDoc, Parse: parseKuttl},
		{Name: "go test", Doc: goTestDoc, Parse: parseGoTest},
		{Name: "testify", Doc: testifyDoc, Parse: parseTestify},
		{Name: "Ginkgo", Doc: ginkgoDoc, Parse: parseGinkgo},
		{Name: "Ginkgo v1", Doc: ginkgoV1Doc, Parse: parseGinkgoV1},
		{Name: "Kubernetes e2e", Doc: e2eDoc, Parse: parseE2E},
		{Name: "Gomega", Doc: gomegaDoc, Parse: parseGomega},
		{Name: "openshift-tests", Doc: originDoc, Parse: parseOrigin},
		{Name: "openshift-tests monitor", Doc: monitorDoc, Parse: parseMonitor},
		{Name: "pytest", Doc: pytestDoc, Parse: parsePytest},
		{Name: "Python traceback", Doc: tracebackDoc, Parse: parseTraceback},
		{Name: "Rust panic", Doc: rustDoc, Parse: parseRustPanic},
		{Name: "exception", Doc: exceptionDoc, Parse: parseException},
	}
}
