package junit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/readtest"
)

const (
	good = `<testcase name="good" classname="c"/>`
	bad  = `<testcase name="bad" classname="c"><failure>widget count differs</failure></testcase>`
)

func suite(cases string) string { return "<testsuite name=\"s\">\n" + cases + "\n</testsuite>\n" }

func failures(file *observation.File) (tests []string) {
	for _, o := range file.Observations {
		if o.Subject.Kind == observation.Test {
			tests = append(tests, o.Subject.Name+": "+o.Message().String())
		}
	}
	return tests
}

func TestRedJUnitHasAFailureThatCounts(t *testing.T) {
	const differs = "bad: widget count differs"
	oneLine := strings.NewReplacer("\n", "")
	for name, c := range map[string]struct{ document, want string }{
		"an error of the suite": {suite(good + `<error message="cannot start the database"/>`), "s: cannot start the database"},
		"a status alone":        {suite(good + `<testcase name="bad" status="failed"/>`), "bad: "},
		"counts with no case": {`<testsuite name="s" errors="2">` + good + `</testsuite>`,
			"s: the suite counts 2 failed, and has no failed case"},
		"an aborted spec": {suite(good + strings.Replace(bad, "<failure>", `<failure type="aborted">`, 1)), differs},
		"a namesake that passed": {suite(`<testcase name="bad" classname="c" file="a.js"/>` + strings.Replace(bad, `"c"`,
			`"c" file="b.js"`, 1)), differs},
		"another tool's wrapper":   {oneLine.Replace("<report>" + suite(good) + suite(bad) + "</report>"), differs},
		"files joined on one line": {oneLine.Replace(suite(good) + suite(bad)), differs},
		"a namespace":              {strings.ReplaceAll(suite(good+bad), "testsuite", "j:testsuite"), differs},
		"a tag over three lines":   {suite(good + strings.Replace(bad, ` classname="c">`, "\nclassname=\"c\"\n>\n", 1)), differs},
	} {
		for _, before := range []string{"", "+ cat junit.xml\n"} {
			file := readtest.Read(t, before+c.document)
			assert.Equal(t, []string{c.want}, failures(file), name)
			assert.Empty(t, file.NonBlockingTests, name)
		}
	}
}

func TestGreenJUnitHasNone(t *testing.T) {
	for _, document := range []string{
		`<testsuite failures="1"><testcase name="a"><flakyFailure message="once"/></testcase></testsuite>`,
		suite(good + `<system-out>the server said <error>none</error></system-out>`),
		`<?xml version="1.0"?><answer><error>none</error></answer>`,
	} {
		assert.Empty(t, failures(readtest.Read(t, document)), document)
	}
}

func TestEveryFailureOfACaseIsKept(t *testing.T) {
	o := readtest.Only(t, suite(`<testcase name="a"><failure message="the total differs"/><error>the till was left `+
		`open</error></testcase>`))
	assert.Equal(t, "the total differs; the till was left open", o.Message().String())
}

func TestTheAttributeStandsInForABodyThatIsOnlyAStack(t *testing.T) {
	o := readtest.Only(t, suite(`<testcase name="a"><failure message="the total differs">at a.B.c(B.java:1)</failure></testcase>`))
	assert.Equal(t, "the total differs", o.Message().String())
}

func TestEachWritersPackage(t *testing.T) {
	for start, want := range map[string]observation.TestInfo{
		`<testsuite name="x.com/a/b"><testcase name="TestA/c" classname="x.com/a/b"`: {Runner: observation.GoTest, Package: "x.com/a/b"},
		`<testsuite name="x.com/a/b"><testcase name="TestA" classname="b"`:           {Runner: observation.GoTest, Package: "x.com/a/b"},
		`<testsuite package="/src/a"><testcase name="[It] adds" classname="A Suite"`: {Runner: observation.Ginkgo, Suite: "A Suite",
			Dir: "/src/a"},
		`<testsuite><testcase name="TestPut" classname="shop.StoreTest"`: {Package: "shop.StoreTest"},
		`<testsuite name="pytest"><testcase name="test_c[1]" classname="t.test_a.TestB"`: {
			Runner: observation.Pytest, Package: "t.test_a.TestB", NodeID: "t/test_a.py::TestB::test_c[1]",
		},
	} {
		file := readtest.Read(t, start+"><failure/></testcase></testsuite>")
		require.Len(t, file.Observations, 1, start)
		assert.Equal(t, want, file.Observations[0].TestInfo, start)
	}
}
