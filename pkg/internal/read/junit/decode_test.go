package junit

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/artifact"
)

type counts struct{ Tests, Failed, Skipped int }

func count(t *testing.T, source io.Reader) (n counts) {
	_, err := Decode(source, 1, func(c *Case) {
		if n.Tests++; c.Failed {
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
