package cli

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/rules"
)

func TestRuleReferenceIsCurrent(t *testing.T) {
	set, err := rules.Load(nil, time.Time{})
	require.NoError(t, err)
	var want strings.Builder
	require.NoError(t, writeRuleReference(&want, findRules(set, nil)))
	got, err := os.ReadFile("../../docs/rule-reference.md")
	require.NoError(t, err)
	assert.Equal(t, want.String(), string(got), `run "make docs"`)
}
