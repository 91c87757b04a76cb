package publish

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/report"
)

// state is the comment's hidden last line: JSON, deflated and in base64, so that
// no text in it can end the HTML comment or read as a Prow command.
type state struct {
	// Fingerprint, Settings and Release say what the comment was built from, and Text is a hash of its visible part.
	Fingerprint string `json:"fingerprint"`
	Settings    string `json:"settings,omitempty"`
	Release     string `json:"release,omitempty"`
	Text        string `json:"text,omitempty"`
	// Commit is the start of the id of the commit that it is about.
	Commit string `json:"commit,omitempty"`
	// Provisional is true when the same statuses may give another comment later.
	Provisional bool `json:"provisional,omitempty"`
	// Outage is true when an outage hid some files of a run.
	Outage bool `json:"outage,omitempty"`
	// Awaited has the keys of the red runs whose files did not show their end.
	Awaited []string `json:"awaited,omitempty"`
	// Runs has what the comment says of each red run.
	Runs diagnoses `json:"runs,omitempty"`
	// Complete is false when some of those did not fit, or the comment has no state.
	Complete bool `json:"complete"`
}

const (
	statePrefix = "\n<!-- whyred-state "
	stateSuffix = " -->"
	// maxStateBytes is what the visible part leaves of GitHub's 65,536 characters.
	maxStateBytes = 9000
	// maxStateJSON bounds what a line that was edited by hand can inflate to.
	maxStateJSON = 1 << 20
	keptEvidence = 2
)

// split takes a comment apart. It allows for GitHub's trimming, and for the line ends of its web editor.
func split(body string) (visible, encoded string) {
	body = strings.ReplaceAll(body, "\r\n", "\n")
	if at := strings.LastIndex(body, statePrefix); at >= 0 {
		var after string
		encoded, after, _ = strings.Cut(body[at+len(statePrefix):], stateSuffix)
		body = body[:at] + after
	}
	return strings.TrimSpace(body), encoded
}

func visiblePart(body string) string {
	visible, _ := split(body)
	return visible
}

// describes reports whether the state matches the comment's text. It is false when someone
// has edited the comment, or an older release wrote it.
func (s state) describes(body string) bool { return s.Text == shortHash(visiblePart(body)) }

// stateOf returns the zero state for a comment that has none, or a damaged one.
func stateOf(body string) state {
	_, encoded := split(body)
	if encoded == "" {
		return state{}
	}
	inflated := flate.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	var s state
	if err := json.NewDecoder(io.LimitReader(inflated, maxStateJSON)).Decode(&s); err != nil {
		return state{}
	}
	maps.DeleteFunc(s.Runs, func(_ string, d diagnosis) bool { return d.Report == nil || d.Report.Category == report.None })
	return s
}

// line encodes the state. It drops messages and evidence, and then whole runs, until it fits.
func (s state) line(opts markdown.Options) string {
	whole := s.Runs.quotable(opts)
	keys := slices.Sorted(maps.Keys(whole))
	for evidence := keptEvidence; ; {
		s.Runs, s.Complete = diagnoses{}, len(keys) == len(whole)
		for _, key := range keys {
			s.Runs[key] = diagnosis{gist(whole[key].Report, evidence), whole[key].Partial}
		}
		switch line := s.encode(); {
		case len(line) <= maxStateBytes, len(keys)+len(s.Awaited) == 0:
			return line
		case evidence > 0:
			evidence--
		case len(keys) > 0:
			keys = keys[:len(keys)*3/4]
		default:
			s.Awaited = s.Awaited[:len(s.Awaited)/2]
		}
	}
}

func (s state) encode() string {
	// Nothing here can fail: the level is valid, the data is plain and the writer is memory.
	var deflated bytes.Buffer
	w, _ := flate.NewWriter(&deflated, flate.BestCompression)
	_ = json.NewEncoder(w).Encode(s)
	_ = w.Close()
	return statePrefix + base64.StdEncoding.EncodeToString(deflated.Bytes()) + stateSuffix + "\n"
}

// quotable strips private runs as the visible comment does, since anyone can decode the state.
func (all diagnoses) quotable(opts markdown.Options) diagnoses {
	public, causes := diagnoses{}, []string{}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		d := all[key]
		if r := markdown.Quotable(d.Report, opts); r != d.Report {
			// A signature is a hash of the run's text. A number groups the runs as well.
			if !slices.Contains(causes, d.Report.Signature) {
				causes = append(causes, d.Report.Signature)
			}
			r.Job.Private, r.Signature = true, fmt.Sprint("private:", slices.Index(causes, d.Report.Signature))
			d.Report = r
		}
		public[key] = d
	}
	return public
}

// gist cuts a report down to what is needed to show its first cause again.
func gist(r *report.Report, evidence int) *report.Report {
	short := *r
	short.Findings, short.FailedTests, short.Timeline, short.Gaps = r.Causes(), nil, nil, nil
	if r.History != nil {
		history := *r.History
		history.Tests = history.Tests[:min(len(history.Tests), 1)]
		short.History = &history
	}
	if len(short.Findings) > 0 {
		cause := short.Findings[0]
		cause.Evidence = slices.Clone(cause.Evidence[:min(len(cause.Evidence), evidence)])
		for i := range cause.Evidence {
			cause.Evidence[i].Before, cause.Evidence[i].After = nil, nil
		}
		if evidence < keptEvidence {
			cause.Message, cause.OtherLocations = nil, nil
		}
		short.Findings = []report.Finding{cause}
	}
	return &short
}
