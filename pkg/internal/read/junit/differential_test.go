package junit

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// writer makes well-formed documents in the many ways that XML allows, and that an encoder never uses.
type writer struct {
	*rand.Rand
	prefix string
}

func (w writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w writer) repeat(most int, part func() string) (text string) {
	for range w.IntN(most + 1) {
		text += part()
	}
	return text
}

func (w writer) space() string {
	return w.repeat(2, func() string { return w.pick(" ", "\n", "\t", "\r\n") })
}

func (w writer) comment() string {
	return "<!--" + w.pick("", "> x ", ` <testcase name="old"><failure/></testcase> `, " - ") + "-->"
}

func (w writer) text() string {
	return w.repeat(6, func() string {
		return w.pick("a", " ", "\n", "\r\n", "é", "&lt;", "&amp;lt;", "&#xA;", "&#60;", "a>", `"'`, "/", "=", w.comment(),
			"<![CDATA[</failure> &amp; ]] <]]>", "<![CDATA[]]>")
	})
}

func (w writer) attribute(name string) string {
	quotes := w.pick(`"'`, `'"`)
	value := w.repeat(4, func() string { return w.pick("a", " ", "\n", ">", "/>", "=", "&quot;", "&#x9;", "é", quotes[1:]) })
	return " " + w.space() + name + w.space() + "=" + w.space() + quotes[:1] + value + quotes[:1]
}

func (w writer) element(name, attributes, content string) string {
	if content == "" && w.IntN(2) == 0 {
		return "<" + name + attributes + w.space() + "/>"
	}
	return "<" + name + attributes + w.space() + ">" + content + "</" + name + w.space() + ">"
}

// aside is something that means nothing to JUnit.
func (w writer) aside() string {
	return w.pick("", w.space(), w.comment(), `<?note <testcase?>`, w.element("testcases", w.attribute("name"), ""),
		w.element("errors", "", w.text()), w.element("properties", "", w.element("property", w.attribute("name"), "")))
}

func (w writer) testcase() string {
	children := w.repeat(3, func() string {
		return w.aside() + w.element(w.prefix+w.pick("failure", "error", "skipped", "system-out"), w.attribute("message"), w.text())
	})
	return w.aside() + w.element(w.prefix+"testcase", w.attribute("classname")+w.attribute("time")+w.attribute("name"), children)
}

func (w writer) suite() string {
	content := w.repeat(3, w.testcase)
	if w.IntN(4) == 0 {
		content += w.suite()
	}
	return w.aside() + w.element(w.prefix+"testsuite", w.attribute("name"), content)
}

func (w writer) document() string {
	prolog := w.pick("", `<?xml version="1.0"?>`, `<?xml version="1.0"?>`+"\n<!DOCTYPE testsuites>\n"+w.comment())
	return prolog + w.element(w.pick("testsuites", "report", "testsuites-of-the-whole-nightly-run"), "", w.repeat(3, w.suite))
}

// casesByEncodingXML gives each case on one line, as the standard library reads it.
func casesByEncodingXML(t *testing.T, document string) (cases []string) {
	decoder := xml.NewDecoder(strings.NewReader(document))
	for {
		token, _ := decoder.Token()
		if token == nil {
			require.Equal(t, int64(len(document)), decoder.InputOffset(), "not well-formed: %s", document)
			return cases
		}
		start, ok := token.(xml.StartElement)
		if !ok || start.Name.Local != "testcase" {
			continue
		}
		var c struct {
			Name     string `xml:"name,attr"`
			Class    string `xml:"classname,attr"`
			Children []struct {
				XMLName xml.Name
				Message string `xml:"message,attr"`
				Text    string `xml:",chardata"`
			} `xml:",any"`
		}
		require.NoError(t, decoder.DecodeElement(&c, &start))
		var failures []string
		skipped := false
		for _, child := range c.Children {
			if name := child.XMLName.Local; name == "failure" || name == "error" {
				failures = append(failures, child.Message, child.Text)
			}
			skipped = skipped || child.XMLName.Local == "skipped"
		}
		cases = append(cases, fmt.Sprintf("%q %q %v %q", c.Class, c.Name, skipped, failures))
	}
}

func TestTheTagReaderAgreesWithEncodingXML(t *testing.T) {
	for seed := range uint64(1000) {
		w := writer{Rand: rand.New(rand.NewPCG(seed, 17))}
		w.prefix = w.pick("", "", "junit:")
		document := w.document()
		decoded, err := decodeAll(t, strings.NewReader(document))
		require.NoError(t, err, document)
		var cases []string
		for _, c := range decoded {
			var failures []string
			for _, f := range c.Failures {
				failures = append(failures, f.Message, f.Content)
			}
			cases = append(cases, fmt.Sprintf("%q %q %v %q", c.Class, c.Name, c.Skipped, failures))
		}
		require.Equal(t, casesByEncodingXML(t, document), cases, "seed %d: %s", seed, document)
	}
}
