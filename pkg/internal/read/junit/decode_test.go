package junit

import (
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

type counts struct{ Tests, Failed, Skipped int }

func count(t *testing.T, source io.Reader) (n counts) {
	_, err := Decode(source, 1, func(c *Case) {
		if c.OfSuite {
			return
		}
		n.Tests++
		if c.Failed {
			n.Failed++
		} else if c.Skipped {
			n.Skipped++
		}
	})
	require.NoError(t, err)
	return n
}

func TestCasesAreCountedWhateverTheFileClaims(t *testing.T) {
	const cases = `<testcase name="a"/><testcase name="b"><error>%</error></testcase><testcase name="c"><skipped/></testcase>`
	for name, c := range map[string]struct{ before, text, after string }{
		"wrong counts":               {`<testsuite tests="9" failures="0">`, "no", `</testsuite>`},
		"nested suites":              {`<testsuites><testsuite><testsuite>`, "no", `</testsuite></testsuite></testsuites>`},
		"UTF-16 declared, not used":  {`<?xml version="1.0" encoding="UTF-16"?><testsuite>`, "no", `</testsuite>`},
		"colours and control bytes":  {`<testsuite>`, "\x1b[31m&#x1b;\x00\xff", `</testsuite>`},
		"text that a script left":    {`<testsuite>`, "got <nil> && <*errors.errorString | 0x1> ]]>", `</testsuite>`},
		"a case in a CDATA section":  {`<testsuite>`, `<![CDATA[<testcase name="d"/>]]>`, `</testsuite>`},
		"text longer than is stored": {`<testsuite>`, strings.Repeat("line\n", 1<<20), `</testsuite>`},
	} {
		text := c.before + strings.Replace(cases, "%", c.text, 1) + c.after
		assert.Equal(t, counts{Tests: 3, Failed: 1, Skipped: 1}, count(t, strings.NewReader(text)), name)
	}
}

func TestOtherProjectsDialects(t *testing.T) {
	const dir = "../../../../../shared/corpus/junit"
	data, err := os.ReadFile(filepath.Join(dir, "index.json"))
	if err != nil {
		t.Skip("these files are other people's, and lie beside some checkouts only")
	}
	var index struct{ Files map[string]counts }
	require.NoError(t, json.Unmarshal(data, &index))
	require.NotEmpty(t, index.Files)
	for name, want := range index.Files {
		t.Run(name, func(t *testing.T) {
			file, err := os.Open(filepath.Join(dir, name))
			require.NoError(t, err)
			defer file.Close()
			content, err := artifact.Decode(file)
			require.NoError(t, err)
			assert.Equal(t, want, count(t, content))
		})
	}
}

func decodeAll(t *testing.T, source io.Reader) (cases []Case, err error) {
	t.Helper()
	_, err = Decode(source, 1, func(c *Case) { cases = append(cases, *c) })
	return cases, err
}

func TestWellFormedXMLReadsAsItWasWritten(t *testing.T) {
	type failure struct {
		Message string `xml:"message,attr"`
		Text    string `xml:",chardata"`
	}
	type output struct {
		Text string `xml:",cdata"`
	}
	type testcase struct {
		Name    string  `xml:"name,attr"`
		Output  output  `xml:"system-out"`
		Failure failure `xml:"failure"`
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", " ", "\n", "\t", "<", ">", "&", `"`, "'", "]]", "]]>", "&amp;", "&#xA;", "<testcase ", "</failure>",
		"<!--", "<![CDATA[", "é", "！", "/", "="}
	text := func() (text string) {
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var suite struct {
		XMLName xml.Name   `xml:"testsuite"`
		Cases   []testcase `xml:"testcase"`
	}
	for range 500 {
		suite.Cases = append(suite.Cases, testcase{text(), output{text()}, failure{text(), text()}})
	}
	document, err := xml.MarshalIndent(suite, "", " ")
	require.NoError(t, err)
	for _, source := range []io.Reader{bytes.NewReader(document),
		bufio.NewReaderSize(iotest.OneByteReader(bytes.NewReader(document)), 16)} {
		cases, err := decodeAll(t, source)
		require.NoError(t, err)
		require.Len(t, cases, len(suite.Cases))
		for i, c := range cases {
			got := testcase{c.Name, output{c.Output.Content}, failure{c.first().Message, c.first().Content}}
			assert.Equal(t, suite.Cases[i], got)
		}
	}
}

func TestTextAsScriptsAndRunnersWriteIt(t *testing.T) {
	for written, want := range map[string]string{
		"got <nil> && <b>x</b> &nbsp; &#xZ;":                       "got <nil> && <b>x</b> &nbsp; &#xZ;",
		"a \x1b[31mb&#x1b;[0m \ufffd[38;5;9m[FAILED]&#27;[0m\x00c": "a b [FAILED]c",
		"a\r\nb\rc&#xD;d":                        "a\nb\nc\rd",
		"a &lt;<![CDATA[ &lt; ]] > ]]>&#x1F600;": "a < &lt; ]] > 😀",
	} {
		cases, err := decodeAll(t, strings.NewReader("<testcase><failure>"+written+"</failure></testcase>"))
		require.NoError(t, err)
		assert.Equal(t, want, cases[0].first().Content)
	}
}

func TestAttributesInEveryForm(t *testing.T) {
	for _, tag := range []string{`name="a" classname="b"/`, "name = 'a'\n classname\n=\n\"b\" /", `name=a classname=b/`,
		`x="" y='">' name="a"classname="b"></testcase `} {
		cases, err := decodeAll(t, strings.NewReader(`<!-- <testcase name="old"/> --><testcase `+tag+">"))
		require.NoError(t, err, tag)
		assert.Equal(t, []Case{{Name: "a", Class: "b", Line: 1}}, cases, tag)
	}
}

func TestABrokenDocumentKeepsTheCasesBeforeTheBreak(t *testing.T) {
	const start = "<testsuite>\n<testcase name=\"a\"/>\n"
	cases, err := decodeAll(t, strings.NewReader(start+"<testcase name=\"b/>\n<testcase name=\"c\"/></testsuite>"))
	require.ErrorContains(t, err, "malformed on line 4")
	assert.Len(t, cases, 1)

	cases, err = decodeAll(t, strings.NewReader(start+"<testcase\nname=\"b\">\n<failure><![CDATA[one\ntwo"))
	require.ErrorIs(t, err, ErrCutShort)
	cut := Failure{Text: Text{Content: "one\ntwo", Line: 5, SpansLines: true}}
	assert.Equal(t, Case{Name: "b", Line: 3, Failed: true, Failures: []Failure{cut}}, cases[1])
}

func TestALongTextKeepsBothEnds(t *testing.T) {
	for _, filler := range []string{"line\n", "<nil>"} {
		cases, err := decodeAll(t, strings.NewReader("<testcase><failure>first"+strings.Repeat(filler,
			keptBytes)+"last</failure></testcase>"))
		require.NoError(t, err)
		content := cases[0].first().Content
		assert.True(t, strings.HasPrefix(content, "first") && strings.HasSuffix(content, "last"))
		assert.LessOrEqual(t, len(content), 3*keptBytes)
	}
}
