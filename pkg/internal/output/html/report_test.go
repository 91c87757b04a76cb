package html

import (
	"flag"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	nethtml "golang.org/x/net/html"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func renderReport(t *testing.T, r *report.Report) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, Report(&out, r))
	return out.String()
}

func TestReport(t *testing.T) {
	for name, r := range map[string]*report.Report{"red.html": rendertest.Red(), "green.html": rendertest.Green()} {
		_, body, _ := strings.Cut(renderReport(t, r), "</head>\n")
		rendertest.Golden(t, name, body, *update)
	}
}

// titleOf reads a page's title as Spyglass does, before it writes that text into its own page unescaped.
func titleOf(page string) string {
	_, rest, _ := strings.Cut(page, "<title>")
	tokens := nethtml.NewTokenizer(strings.NewReader("<title>" + rest))
	tokens.Next()
	tokens.Next()
	return tokens.Token().Data
}

func TestTheTitleHoldsTheVerdict(t *testing.T) {
	r := rendertest.Red()
	r.Summary = "Operator `ingress` said `<nil> & more`."
	assert.Equal(t, "whyred: degraded-operators · Also failing elsewhere · Operator ingress said ‹nil› ＆ more.", titleOf(renderReport(t, r)))
	r.Confidence = report.ConfidenceLow
	page := renderReport(t, r)
	assert.Contains(t, titleOf(page), "low confidence")
	assert.Contains(t, page, `<span class="badge amber">low confidence</span>`)
}

func TestEveryFindingIsPlacedOnce(t *testing.T) {
	chain, setAside := arrange([]report.Finding{
		{Role: report.Cause, Subject: "root"},
		{Role: report.Consequence, Subject: "leaf", CausedBy: "branch"},
		{Role: report.Consequence, Subject: "branch", CausedBy: "root"},
		{Role: report.Consequence, Subject: "hen", CausedBy: "egg"},
		{Role: report.Consequence, Subject: "egg", CausedBy: "hen"},
		{Role: report.Consequence, Subject: "orphan", CausedBy: "gone"},
		{Role: report.Noise, Subject: "noise"},
	})
	var outline func([]*node) string
	outline = func(nodes []*node) (s string) {
		for _, n := range nodes {
			s += "(" + n.Subject + outline(n.Consequences) + ")"
		}
		return s
	}
	assert.Equal(t, "(root(branch(leaf)))(hen(egg))(orphan)", outline(chain))
	assert.Equal(t, "(noise)", outline(setAside))
}

func TestATimelineWithoutTimesIsLeftOut(t *testing.T) {
	r := rendertest.Red()
	r.Timeline = []report.Span{{Kind: "step", Name: "test", State: "running"}}
	assert.NotContains(t, renderReport(t, r), "<h2>Timeline")
}

// hostileTexts would be markup, or would show wrongly, after one round of escaping or after two.
var hostileTexts = []string{
	`<script>document.title="ran"</script> &lt;script&gt; &amp;amp; &#60;img src=x onerror=alert(1)&#62; größe ✗`,
	`"><img src=x onerror=alert(1)> &quot; onmouseover=&quot;alert(1) &#34 &quot_x= ' --><!-- </style></title> <<b &`,
	`javascript:alert(1)`,
}

func FuzzArtifactTextIsNeverMarkup(f *testing.F) {
	for _, text := range hostileTexts {
		f.Add(text)
	}
	f.Add("<\x00script> &\x1b[0mlt; \x1b]0;\x1b[")
	f.Add("=x &quotdx=")
	f.Fuzz(func(t *testing.T, hostile string) {
		page := renderReport(t, rendertest.Hostile(hostile))
		require.NotRegexp(t, `[<>&"']`, titleOf(page))
		for _, decoded := range []string{page, html.UnescapeString(page)} {
			root, err := nethtml.Parse(strings.NewReader(decoded))
			require.NoError(t, err)
			for n := range root.Descendants() {
				if n.Type == nethtml.ElementNode {
					require.Regexp(t, `^(html|head|meta|title|style|body|main|header|h1|h2|p|a|b|i|span|div|code|`+
						`dl|dt|dd|ul|li|details|summary|figure|figcaption)$`, n.Data)
				}
				for _, attr := range n.Attr {
					require.Regexp(t, `^(lang|charset|name|content|class|style|title|target|rel)=|^(?i)href=https?://`, attr.Key+"="+attr.Val)
				}
			}
		}
	})
}

func TestALongListIsFoldedAndLosesNothing(t *testing.T) {
	r := rendertest.Red()
	for i := range 100 {
		r.Findings = append(r.Findings, report.Finding{Role: report.Consequence, Subject: fmt.Sprint("test/", i), CausedBy: "operator/ingress"})
	}
	page := renderReport(t, r)
	assert.Contains(t, page, "<summary>and at least 97 more</summary>")
	assert.Len(t, regexp.MustCompile(`>test/\d`).FindAllString(page, -1), 100)
}

func TestAStepIsDrawnOnlyForTheTimeThatIsKnown(t *testing.T) {
	r := rendertest.Red()
	start := r.Job.Started
	r.Timeline = []report.Span{
		{Kind: "step", Name: "untimed", State: "passed"},
		{Kind: "step", Name: "ended", State: "passed", Start: start},
		{Kind: "step", Name: "going", State: "running", Start: start},
	}
	rows := newChart(r, start).Sections[0].Rows
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"0.00", "100.00"}, []string{rows[0].Bars[0].Width, rows[1].Bars[0].Width})
}
