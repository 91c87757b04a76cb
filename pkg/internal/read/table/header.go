package table

import (
	"bytes"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/read/collect"
)

// IsHeader is true for a table's header.
func IsHeader(text []byte) bool {
	return HeaderLength(text) == len(text) && len(text) > 0
}

// HeaderLength is the length of the table header with which text starts, or 0.
func HeaderLength(text []byte) int {
	if !bytes.HasPrefix(text, []byte("NAME ")) && !bytes.HasPrefix(text, []byte("NAMESPACE ")) && !bytes.HasPrefix(text, []byte("LAST SEEN ")) {
		return 0
	}
	end, columns := 0, 0
	for end < len(text) {
		rest := bytes.TrimLeft(text[end:], " ")
		word, _, _ := bytes.Cut(rest, []byte(" "))
		if len(word) == 0 || word[0] < 'A' || word[0] > 'Z' || !bytes.Equal(word, bytes.ToUpper(word)) {
			break
		}
		end, columns = len(text)-len(rest)+len(word), columns+1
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
// otherwise by its place, which is right as long as no earlier cell is blank.
func (h *header) cell(r row, column string) string {
	at := slices.Index(h.words, column)
	if at < 0 || !h.aligned {
		return r.word(at)
	}
	return r.word(slices.Index(r.offsets, h.offsets[at]))
}

// layout is a kind of table that is known by its columns, and the columns that hold its states.
type layout struct {
	kind    string
	columns []string
	aspects map[string]string
}

var layouts = []layout{
	{"MachineConfigPool", []string{"UPDATED", "UPDATING", "DEGRADED"}, map[string]string{"DEGRADED": "Degraded"}},
	{"HostedCluster", []string{"KUBECONFIG", "PROGRESS", "AVAILABLE"}, map[string]string{"AVAILABLE": "Available"}},
	{"ClusterDeployment", []string{"INFRAID", "PROVISIONSTATUS"}, map[string]string{"PROVISIONSTATUS": "Phase"}},
	{"ClusterServiceVersion", []string{"DISPLAY", "PHASE"}, map[string]string{"PHASE": "Phase"}},
	{"Machine", []string{"PHASE", "TYPE", "REGION"}, map[string]string{"PHASE": "Phase"}},
	{"Machine", []string{"PHASE", "PROVIDERID"}, map[string]string{"PHASE": "Phase"}},
	{"PersistentVolumeClaim", []string{"STATUS", "VOLUME", "CAPACITY"}, map[string]string{"STATUS": "Phase"}},
	{"Build", []string{"FROM", "STATUS", "STARTED"}, map[string]string{"STATUS": "Phase"}},
	{"Job", []string{"STATUS", "COMPLETIONS"}, map[string]string{"STATUS": "Phase"}},
	{"Deployment", []string{"READY", "UP-TO-DATE", "AVAILABLE"}, map[string]string{"AVAILABLE": "AvailableReplicas"}},
}

func (t *Reader) byHeader(r row) bool {
	h := t.header
	known := slices.IndexFunc(layouts, func(l layout) bool { return h.has(l.columns...) })
	if known < 0 || len(r.words) < 2 {
		return false
	}
	object := collect.Object{Kind: layouts[known].kind, Name: h.cell(r, "NAME")}
	if object.Name == "" || !isNameByte(object.Name[0]) || strings.HasSuffix(object.Name, ":") || h.cell(r, "READY") == "0/0" {
		return false
	}
	for column, aspect := range layouts[known].aspects {
		state := collect.State{Aspect: aspect, Value: h.cell(r, column)}
		if at := slices.Index(h.words, "MESSAGE"); at >= 0 && h.aligned && h.offsets[at] < len(r.text) {
			state.Message = r.text[h.offsets[at]:]
		}
		if last := r.word(len(r.words) - 1); column == h.word(len(h.words)-1) {
			state.Value = last // cells before it may hold spaces
		}
		object.States = append(object.States, state)
	}
	t.record(r, object, h.cell(r, "NAMESPACE"))
	return true
}
