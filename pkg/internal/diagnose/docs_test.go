package diagnose

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite the tables in docs/dev/diagnosis.md")

func TestTheTablesInTheDocsAreCurrent(t *testing.T) {
	const path = "../../../docs/dev/diagnosis.md"
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	want := string(saved)
	for name, table := range docTables() {
		begin, end := "<!-- "+name+" -->\n", "<!-- /"+name+" -->"
		before, rest, _ := strings.Cut(want, begin)
		_, after, found := strings.Cut(rest, end)
		require.True(t, found, "%s lacks the markers of its table of %s", path, name)
		want = before + begin + table + end + after
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o644))
		return
	}
	if want != string(saved) {
		t.Errorf("the tables in %s are out of date; run: make docs", path)
	}
}

func docTables() map[string]string {
	tables := map[string]string{
		"filters":   "| Filter | Listed as | Why it is not a cause |\n|---|---|---|\n",
		"relations": "| Relation | The effect is | Why the link holds |\n|---|---|---|\n",
		"doubts":    "| Doubt | Weight | Why the link is weaker |\n|---|---|---|\n",
	}
	row := func(id string, middle any, doc string) string {
		return fmt.Sprintf("| `%s` | %v | %s |\n", id, middle, strings.ReplaceAll(doc, "|", `\|`))
	}
	for _, filter := range Filters {
		tables["filters"] += row(filter.ID, cmp.Or(filter.Role, "not listed"), filter.Doc)
	}
	kinds := map[LinkKind]string{CausedBy: "a consequence", PartOf: "evidence", SameAs: "a repeat"}
	for _, relation := range Relations {
		tables["relations"] += row(relation.ID, kinds[relation.Kind], relation.Doc)
	}
	for _, doubt := range Doubts {
		tables["doubts"] += row(doubt.ID, doubt.Weight, doubt.Doc)
	}
	return tables
}
