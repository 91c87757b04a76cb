package html

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
)

// seen is what a browser made of a page.
type seen struct {
	Evidence []string
	Links    []string
	Text     string
	// Foreign counts the elements and handlers that whyred never writes.
	Foreign int
}

// observer is a script that prints what became of the document that its argument names.
const observer = `<script data-observer>addEventListener("load", () => {
  const page = %s, all = selector => [...page.querySelectorAll(selector)];
  const seen = {
    Evidence: all(".hit span").map(e => e.textContent),
    Links: all("a").map(e => e.href),
    Text: page.body.innerText,
    Foreign: all("script:not([data-observer]), img, [onerror], [onmouseover]").length,
  };
  document.documentElement.textContent = "SEEN " + JSON.stringify(seen) + " END";
})</script>`

func directly(page string) string { return page + fmt.Sprintf(observer, "document") }

// throughSpyglass embeds a page as Prow's html lens does: only quotation marks are escaped.
func throughSpyglass(page string) string {
	return `<meta charset="utf-8"><iframe style="width:100%" sandbox="allow-scripts allow-popups allow-same-origin" srcdoc="` +
		strings.ReplaceAll(`<div id="wrapper">`+page+`</div>`, `"`, "&quot;") + `"></iframe>` + fmt.Sprintf(observer, "frames[0].document")
}

func browse(t *testing.T, document string) seen {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("no chromium on PATH")
	}
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html") // the page must name its own encoding
		fmt.Fprint(w, document)
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + t.TempDir(), "--window-size=1200,900", "--dump-dom",
	}
	if os.Geteuid() == 0 { // Chromium's sandbox does not start as root
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, append(args, server.URL)...).Output()
	require.NoError(t, err)

	text := html.UnescapeString(string(dom))
	start, end := strings.Index(text, "SEEN {"), strings.LastIndex(text, " END")
	require.True(t, start >= 0 && end > start, "the observer did not run: %s", dom)
	var result seen
	require.NoError(t, json.Unmarshal([]byte(text[start+len("SEEN "):end]), &result))
	return result
}

func TestABrowserShowsTheSameTextDirectlyAndInSpyglass(t *testing.T) {
	hostile := strings.Join(hostileTexts, " ")
	const issue = "https://issues.example.com/show?region=1&copy=2&bug_id=7"
	r := rendertest.Hostile(hostile)
	r.Findings[0].KnownIssue = issue
	page := renderReport(t, r)

	direct := browse(t, directly(page))
	assert.Zero(t, direct.Foreign)
	require.Len(t, direct.Evidence, len(r.Findings))
	assert.Equal(t, hostile, direct.Evidence[0])
	assert.Contains(t, direct.Links, issue)
	assert.Equal(t, direct, browse(t, throughSpyglass(page)))
}

func TestOrdinaryEscapingWouldNotSurviveSpyglass(t *testing.T) {
	assert.Equal(t, 1, browse(t, throughSpyglass(html.EscapeString("<img src=x>"))).Foreign)
}
