package table

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// IsHeader is true for a table's header.
func IsHeader(text []byte) bool {
	return HeaderLength(text) == len(text) && len(text) > 0
}

// HeaderLength is the length of the table header with which text starts, or 0.
func HeaderLength(text []byte) int {
	if !logline.HasPrefix(text, "NAME ") && !logline.HasPrefix(text, "NAMESPACE ") && !logline.HasPrefix(text, "LAST SEEN ") {
		return 0
	}
	end, columns := 0, 0
	for end < len(text) {
		rest := bytes.TrimLeft(text[end:], " ")
		word, _, _ := bytes.Cut(rest, []byte(" "))
		if len(word) == 0 || word[0] < 'A' || word[0] > 'Z' || !bytes.Equal(word, bytes.ToUpper(word)) {
			break
		}
		end = len(text) - len(rest) + len(word)
		columns++
	}
	if columns < 3 {
		return 0
	}
	return end
}

type header struct {
	row
	aligned bool
}

func newHeader(r row) *header {
	return &header{row: r, aligned: strings.Contains(strings.TrimSpace(r.text), "   ")}
}

func (h *header) has(columns ...string) bool {
	for _, column := range columns {
		if !slices.Contains(h.words, column) {
			return false
		}
	}
	return true
}

// cell is the first word under a column: by its offset in an aligned table, and
// otherwise by its index, which is right as long as no earlier cell is blank.
func (h *header) cell(r row, column string) string {
	at := slices.Index(h.words, column)
	if at < 0 || !h.aligned {
		return r.word(at)
	}
	return r.word(slices.Index(r.offsets, h.offsets[at]))
}

// span is all the text under a column of an aligned table. kubectl aligns by characters.
func (h *header) span(r row, column string) string {
	at, text := slices.Index(h.words, column), []rune(r.text)
	if at < 0 || !h.aligned {
		return ""
	}
	if at+1 < len(h.offsets) {
		text = text[:min(len(text), h.offsets[at+1])]
	}
	return strings.TrimSpace(string(text[min(len(text), h.offsets[at]):]))
}

// fits tells a row from a log line below the table, by the gap after its first cell.
func (h *header) fits(r row) bool {
	return !h.aligned || slices.Contains(h.offsets, r.offsets[1]) && strings.HasSuffix(r.text[:r.offsets[1]], "  ")
}

// layout is a kind of table that is known by its columns.
type layout struct {
	kind    string
	columns []string
	// column is the one with the object's state, and aspect the name under which that is recorded.
	column, aspect string
}

var layouts = []layout{
	{"MachineConfigPool", []string{"UPDATED", "UPDATING"}, "DEGRADED", "Degraded"},
	{"HostedCluster", []string{"KUBECONFIG", "PROGRESS"}, "AVAILABLE", "Available"},
	{"ClusterDeployment", []string{"INFRAID"}, "PROVISIONSTATUS", "Phase"},
	{"ClusterServiceVersion", []string{"DISPLAY"}, "PHASE", "Phase"},
	{"Machine", []string{"TYPE", "REGION"}, "PHASE", "Phase"},
	{"Machine", []string{"PROVIDERID"}, "PHASE", "Phase"},
	{"PersistentVolumeClaim", []string{"VOLUME", "CAPACITY"}, "STATUS", "Phase"},
	{"Build", []string{"FROM", "STARTED"}, "STATUS", "Phase"},
	{"Job", []string{"COMPLETIONS"}, "STATUS", "Phase"},
	{"Deployment", []string{"READY", "UP-TO-DATE"}, "AVAILABLE", "AvailableReplicas"},
}

// notYetUp are the values that show neither a failure nor health.
var notYetUp = []string{"", "0", "Pending", "Installing", "Provisioning"}

func (t *Reader) byHeader(r row) bool {
	h := t.header
	known := slices.IndexFunc(layouts, func(l layout) bool { return h.has(l.column) && h.has(l.columns...) })
	if known < 0 || len(r.words) < 2 || !h.fits(r) {
		return false
	}
	l, name := layouts[known], h.cell(r, "NAME")
	state := collect.State{Aspect: l.aspect, Value: h.cell(r, l.column), Message: h.span(r, "MESSAGE")}
	if l.column == h.word(len(h.words)-1) {
		state.Value = r.word(len(r.words) - 1) // cells before it may hold spaces
	}
	isProse := !h.aligned && !stateCell.MatchString(state.Value)
	if isProse || name == "" || !isNameByte(name[0]) || strings.HasSuffix(name, ":") || h.cell(r, "READY") == "0/0" {
		return false
	}
	object := collect.Object{Kind: l.kind, Name: name, States: []collect.State{state}, HealthUnknown: slices.Contains(notYetUp, state.Value)}
	t.record(r, object, h.cell(r, "NAMESPACE"))
	return true
}

var stateCell = regexp.MustCompile(`^(?:[A-Z][A-Za-z]+|\d+)$`)
