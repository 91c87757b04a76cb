package read

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/describe"
	"github.com/whyred/whyred/pkg/internal/read/interval"
	"github.com/whyred/whyred/pkg/internal/read/junit"
	"github.com/whyred/whyred/pkg/internal/read/kube"
	"github.com/whyred/whyred/pkg/internal/read/logline"
	"github.com/whyred/whyred/pkg/internal/read/steplog"
	"github.com/whyred/whyred/pkg/internal/read/table"
	"github.com/whyred/whyred/pkg/internal/read/testlog"
	"github.com/whyred/whyred/pkg/internal/read/unflatten"
)

func addSamples(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.text))
	}
}

// checkEvidence holds every reader to quoting valid text, from a line that the file has.
func checkEvidence(t *testing.T, data []byte, file *observation.File) {
	for _, o := range file.Observations {
		assert.True(t, utf8.ValidString(o.Evidence.Text))
		assert.Positive(t, o.Evidence.Line)
		assert.LessOrEqual(t, o.Evidence.Line, bytes.Count(data, []byte("\n"))+bytes.Count(data, []byte("\r"))+1)
	}
}

// fuzzReader hands one reader input that the scanner would never have chosen it for.
func fuzzReader(f *testing.F, read func(c *collect.Collector, data []byte)) {
	addSamples(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		c := collect.New(catalogue(), "output.txt", "")
		read(c, data)
		checkEvidence(t, data, c.Finish())
	})
}

func eachLine(c *collect.Collector, data []byte, take func(*logline.Line)) {
	var cleaner logline.Cleaner
	for number, line := range bytes.Split(data, []byte("\n")) {
		c.Advance(number + 1)
		take(cleaner.Parse(line))
	}
}

func FuzzFile(f *testing.F) {
	addSamples(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		file := readText(t, string(data))
		checkEvidence(t, data, file)
		assert.NotContains(t, strings.Join(file.Gaps, " "), "reader failed")
	})
}

func FuzzJSON(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) { _, _, _ = kube.ReadJSON(c, bytes.NewReader(data), 1) })
}

func FuzzYAML(f *testing.F) {
	f.Add([]byte("status: {<<: {}, []: a}"))
	fuzzReader(f, func(c *collect.Collector, data []byte) {
		y := kube.NewYAML(c, []byte("apiVersion: v1"), func(kube.Text) {})
		eachLine(c, data, func(line *logline.Line) { y.Line(c.At.Line, line.Unlogged()) })
		y.Close()
	})
}

func FuzzKeys(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) { kube.ScanKeys(c, kube.Text{Bytes: data, Line: 1}) })
}

func FuzzJUnit(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) { _, _ = junit.Read(c, bytes.NewReader(data), 1, scanText) })
}

func FuzzCloneRecords(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) { _ = readCloneRecords(c, bytes.NewReader(data)) })
}

func FuzzTable(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) {
		tables := table.New(c)
		eachLine(c, data, func(line *logline.Line) { tables.Line(line.Body) })
	})
}

func FuzzDescribe(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) {
		reader := describe.New(c, table.New(c))
		eachLine(c, data, func(line *logline.Line) { reader.Line(line.Body) })
		reader.Close()
	})
}

func FuzzRunners(f *testing.F) {
	fuzzReader(f, func(c *collect.Collector, data []byte) {
		tests, steps := testlog.New(c), steplog.New(c)
		eachLine(c, data, func(line *logline.Line) {
			steps.Line(line)
			tests.Line(line)
		})
		tests.Finish()
	})
}

func FuzzUnflatten(f *testing.F) {
	addSamples(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		line := bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\n"), []byte(" ")), []byte("│"), nil)
		var words [][]byte
		for record := range unflatten.Records(line, catalogue().Opening) {
			words = append(words, bytes.Fields(record)...)
		}
		assert.Equal(t, string(bytes.Join(bytes.Fields(line), nil)), string(bytes.Join(words, nil)), "no word is lost")
	})
}

func FuzzIntervals(f *testing.F) {
	const times = `"from": "2026-01-05T10:00:00Z", "to": "2026-01-05T10:05:00Z"}`
	f.Add([]byte(`{"locator": "e2e-test/\"a b\" jUnitSuite/c", "message": "e2e test finished As \"Failed\"", ` + times))
	f.Add([]byte(`{"locator": {"keys": {"clusteroperator": "dns"}}, ` +
		`"message": {"annotations": {"condition": "Degraded", "status": "True"}}, ` + times))
	f.Add([]byte(`{"level": "Error", "locator": "disruption/kube-api", "message": "reason/DisruptionBegan stopped", ` + times))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := collect.New(catalogue(), "output.txt", "")
		reader := interval.NewReader(c)
		eachLine(c, data, func(line *logline.Line) { reader.Item(line.Body, func() int { return c.At.Line }) })
		reader.Close()
		for _, spell := range c.Finish().Intervals {
			assert.True(t, utf8.ValidString(spell.Evidence.Text))
			assert.False(t, spell.Last.Time.Before(spell.First.Time))
		}
	})
}
