package junit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/junit"
	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

func TestHistoryNamesWhereTheBranchTurnedRed(t *testing.T) {
	r := rendertest.Red()
	r.History.LastGreen, r.History.FirstRed = &report.Run{ID: "1", Commit: "aaaaaaaa"}, &report.Run{ID: "2", Commit: "bbbbbbbb"}
	var out strings.Builder
	require.NoError(t, junit.Report(&out, r))
	assert.Regexp(t, "(?s)6 of 18.*Last green: 1, commit .aaaaaaa.*First red: 2, commit .bbbbbbb", out.String())
}
