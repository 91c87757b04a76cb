package read

import (
	"bytes"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// tableMember matches a member of a JSON object whose string is a command's table, as Ansible's "stdout" is.
var tableMember = search.MustCompile(`^"[^"]*": "((?:NAME|NAMESPACE|LAST SEEN) .*)",?\s*$`)

// embeddedTable reads a table inside a JSON string, and is true when the line holds one.
func (s *scanner) embeddedTable(text []byte) bool {
	if len(text) == 0 || text[0] != '"' {
		return false
	}
	member := tableMember.FindSubmatch(text)
	if member == nil {
		return false
	}
	for row := range bytes.SplitSeq(bytes.ReplaceAll(member[1], []byte(`\"`), []byte(`"`)), []byte(`\n`)) {
		s.collector.Advance(s.collector.At.Line)
		s.tables.Line(row)
	}
	return true
}
