package markdown

import (
	"flag"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	htmlrenderer "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/report"
)

// canary is strewn through hostile text, to tell it from whyred's own words.
const canary = "ZQX"

func hostileText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{
		canary, canary, " ", "`", "``", "```", strings.Repeat("`", 90), "~~~", "\n", "\r", "\n\n", "\u2028", "\u0085", "\u200b", "\x00", "\xff",
		"\n/lgtm", "/approve", "@acme/admins", "#12", "GH-12", ":tada:", "www.evil.example", "http://evil.example", "a@evil.example",
		"<img src=x>", "</details>", "<!-- test report -->", "<!\u200b-- test report -->", Marker, "<", ">", "&lt;", "&#64;", "\\", "|", "\\|",
		"[", "]", "]: ", "](", "(", ")", "![x](y)", "**", "_", "~~", "$", "\"", "# ", "- ", "1. ", "---", "===", "</code></summary>",
		strings.Repeat("long ", 50),
	}))
	return rapid.Map(rapid.SliceOfN(piece, 0, 10), func(pieces []string) string { return strings.Join(pieces, "") + canary })
}

// hostileRun has hostile text in every field that a job or a status can fill.
func hostileRun(raw, sentence func() string) *report.Report {
	address := func() string { return "https://ci.example/" + raw() }
	finding := func(role report.Role) report.Finding {
		return report.Finding{
			Role: role, Category: report.TestFailure, Subject: raw(), Summary: sentence(), Owner: sentence(),
			KnownIssue: address(), KnownIssueNote: sentence(),
			Cluster: "hosted", Count: 2, Led: 2, Message: []string{raw(), raw()}, Reproduce: raw(),
			Location: &report.Location{Path: raw(), Line: 3, URL: address()}, OtherLocations: []report.Location{{Path: raw(), URL: raw()}},
			Evidence: []report.Evidence{{Path: raw(), Line: 3, Text: raw(), URL: address()}, {Path: raw(), Member: raw(), Text: raw(), URL: raw()}},
		}
	}
	return &report.Report{
		Job:      report.Job{Name: raw(), Context: raw(), URL: address(), FailedStep: raw(), RerunCommand: raw(), Pull: 1},
		Category: report.TestFailure, Summary: sentence(), Signature: raw(), Advice: sentence(), Retest: report.RetestUnknown,
		Findings: []report.Finding{
			finding(report.Cause), finding(report.Cause), finding(report.Consequence), finding(report.Recovered), finding(report.Noise),
		},
		History: &report.History{Verdict: report.VerdictElsewhere, Reason: sentence(), Examples: []string{address(), raw()}},
		Gaps:    []report.Gap{{Path: raw(), Reason: raw()}},
	}
}

// everyForm renders hostile runs as one report, a comment at each level of detail, and the line for nothing red.
func everyForm(t require.TestingT, raw, sentence func() string) []string {
	first, second, going := hostileRun(raw, sentence), hostileRun(raw, sentence), running("")
	going.Job.Context = raw()
	red, calm := pullOf(first, second, going), pullOf()
	for _, d := range []*report.Digest{red, calm} {
		d.Pull.Commit, d.Pull.URL, d.Pull.Overridden = raw(), raw(), []string{raw()}
		d.Pull.Repo, d.Pull.OtherFailed, d.Pull.Remembered, d.Pull.RulesError = raw(), []string{raw()}, []string{raw()}, raw()
		d.Pull.Links = map[string]string{d.Pull.OtherFailed[0]: "https://ci.example/" + raw()}
		d.Unread, d.Unreadable = 1, []report.Gap{{Path: "https://ci.example/" + raw() + "/1", Reason: raw()}}
	}
	bodies := []string{rendered(t, first, Options{}), Comment(red, Options{}), Comment(calm, Options{})}
	p := newPage(red, []phrases.Failure{phrases.NewFailure(first, second), phrases.NewFailure(second)}, Options{})
	for _, p.detail = range []detail{p.detail, {folds: 1, jobs: 1, summary: 40}, {}} {
		bodies = append(bodies, p.render())
	}
	return bodies
}

var (
	ownHTML = regexp.MustCompile(`^(<!-- whyred -->|</?sub>|<br>|</details>|` +
		`<details><summary>[a-zA-Z, ]+(<code>[^<>]+</code>)?( and \d+ more)?</summary>)\s*$`)
	ownBold = regexp.MustCompile(`^(Retest:|Also failed[:,]|Not known|Likely this PR|Also failing elsewhere|` +
		`Retest once|New|No known issue)$`)
	liveInText = regexp.MustCompile("(?i)[@#`<&$\\\\]|gh-\\d|:tada:")
)

// requireInert parses body as GitHub does, fails on any markup that is not
// whyred's, and returns the text that stands outside code.
func requireInert(t require.TestingT, body string) string {
	require.True(t, utf8.ValidString(body))
	require.NotRegexp(t, `(^|[\r\n\x{85}\x{2028}\x{2029}])(/|\s*/[\w-]+\s)`, body, "Prow would run a command")
	require.Equal(t, 1, strings.Count(body, "<!--"), body)

	source := []byte(body)
	var outside strings.Builder
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	require.NoError(t, ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan, *ast.FencedCodeBlock:
			outside.WriteByte(' ')
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			outside.Write(node.Value(source))
		case *ast.Link:
			require.Regexp(t, `^https?://`, string(node.Destination), body)
		case *ast.HTMLBlock:
			require.Regexp(t, ownHTML, string(node.Lines().Value(source)), body)
		case *ast.RawHTML:
			require.Regexp(t, ownHTML, string(node.Segments.Value(source)), body)
		case *ast.Emphasis:
			var words []byte
			for child := node.FirstChild(); child != nil; child = child.NextSibling() {
				require.IsType(t, &ast.Text{}, child, body)
				words = append(words, child.(*ast.Text).Value(source)...)
			}
			require.Regexp(t, ownBold, string(words), body)
		default:
			require.Contains(t, []string{
				"Document", "Heading", "Paragraph", "TextBlock", "List", "ListItem", "Table", "TableHeader", "TableRow", "TableCell",
			},
				node.Kind().String(), body)
			outside.WriteByte('\n')
		}
		return ast.WalkContinue, nil
	}))
	require.NotRegexp(t, liveInText, outside.String(), body)
	return outside.String()
}

// checkSeeded runs a property on the same cases each time, unless -rapid.seed picks others.
func checkSeeded(t *testing.T, property func(*rapid.T)) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		require.NoError(t, seed.Value.Set("1"))
	}
	rapid.Check(t, property)
}

func quotedIn(text string) string {
	return "It said `" + strings.ReplaceAll(text, "`", "'") + "` and stopped."
}

func TestLogTextAppearsOnlyInsideCode(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		raw := func() string { return hostileText().Draw(t, "text") }
		for _, body := range everyForm(t, raw, func() string { return quotedIn(raw()) }) {
			require.NotContains(t, requireInert(t, body), canary, body)
		}
	})
}

func TestASentenceWithBrokenBackticksIsStillInert(t *testing.T) {
	checkSeeded(t, func(t *rapid.T) {
		raw := func() string { return hostileText().Draw(t, "text") }
		for _, body := range everyForm(t, raw, raw) {
			requireInert(t, body)
		}
	})
}

func TestLogTextReadsTheSameInACellAndInAFoldsSummary(t *testing.T) {
	for _, hostile := range []string{`a | b \| c || d \\| e`, "x `y` ``z`` |", `</code></summary></td><img src=x> &lt; @acme/admins "q"`} {
		r := denied(hostile)
		r.Summary = quotedIn(hostile)
		var page strings.Builder
		gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(htmlrenderer.WithUnsafe()))
		require.NoError(t, gfm.Convert([]byte(Comment(pullOf(r, overQuota("e2e")), Options{})), &page))
		root, err := html.Parse(strings.NewReader(page.String()))
		require.NoError(t, err)
		codeIn := map[string][]string{}
		for node := range root.Descendants() {
			if node.Type == html.TextNode && node.Parent.Data == "code" {
				around := node.Parent.Parent.Data
				codeIn[around] = append(codeIn[around], node.Data)
			}
		}
		assert.Equal(t, []string{strings.ReplaceAll(hostile, "`", "'"), "CPUS"}, codeIn["td"])
		assert.Equal(t, []string{hostile, "e2e"}, codeIn["summary"])
	}
}

func TestAdviceCannotOpenALineWithACommand(t *testing.T) {
	r := denied("e2e")
	r.Advice = "/approve this"
	assert.Contains(t, rendered(t, r, Options{}), "\n`/approve` this")
}

func TestNoTextOfAPrivateRunIsShown(t *testing.T) {
	r := hostileRun(func() string { return canary }, func() string { return quotedIn(canary) })
	// The commit's status shows these already, and the job's configuration has the command.
	r.Job.Name, r.Job.Context, r.Job.URL, r.Job.RerunCommand, r.History.Examples = "e2e", "e2e", "https://ci.example/1", "/test e2e", nil
	r.Job.Private = true
	for i := range r.Findings {
		r.Findings[i].KnownIssue = "https://issues.example.com/CI-7" // from a rule file, not from the run
	}
	assert.Contains(t, Comment(pullOf(r), Options{}), "(https://issues.example.com/CI-7)")
	assert.NotContains(t, Comment(pullOf(r), Options{}), canary)
	assert.NotContains(t, rendered(t, r, Options{}), canary)
	assert.Contains(t, rendered(t, r, Options{QuotePrivate: true}), canary)
}

func TestALongLineOfAMessageIsWrappedAndLosesNothing(t *testing.T) {
	line := strings.Repeat("the operator /retest could not ", 20) + "start"
	block := messageBlock([]string{line})
	assert.NotRegexp(t, `.{100}|(?m)^ */`, block)
	assert.Equal(t, strings.Fields("```text "+line+" ```"), strings.Fields(strings.ReplaceAll(block, "·", "")))
}

func FuzzComment(f *testing.F) {
	for _, seed := range []string{"x\n/lgtm", "`` ` @acme/admins <img src=x> |", "a]: b \"", "www`` .evil.example"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		raw := func() string { return input }
		for _, body := range everyForm(t, raw, raw) {
			requireInert(t, body)
		}
	})
}
