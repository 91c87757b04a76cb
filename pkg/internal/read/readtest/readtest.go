// Package readtest lets a reader's tests state what a text yields, one line for each observation.
package readtest

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read"
	"github.com/whyred/whyred/pkg/internal/rules"
)

var catalogue = sync.OnceValues(func() (*rules.Set, error) { return rules.Load(nil, time.Time{}) })

// Read reads a text with the built-in rules.
func Read(t *testing.T, text string) *observation.File {
	t.Helper()
	set, err := catalogue()
	require.NoError(t, err)
	return read.File(t.Context(), set, "output.txt", "", strings.NewReader(text))
}

// Only returns the one observation that a text yields.
func Only(t *testing.T, text string) *observation.Observation {
	t.Helper()
	file := Read(t, text)
	require.Len(t, file.Observations, 1, "%q", Describe(file))
	return file.Observations[0]
}

// Describe gives each observation as "LINE SUBJECT[ in NAMESPACE][ STATE][: DETAIL]",
// and then each healthy subject as "well SUBJECT".
func Describe(file *observation.File) []string {
	var lines, well []string
	for _, o := range file.Observations {
		line := fmt.Sprintf("%d %s", o.Evidence.Line, o.Subject)
		if o.Namespace != "" {
			line += " in " + o.Namespace
		}
		if state := o.Values["state"]; state != "" {
			line += " " + state
		}
		if detail := strings.Fields(o.Values["detail"]); len(detail) > 0 {
			line += ": " + strings.Join(detail, " ")
		}
		lines = append(lines, line)
	}
	for subject := range file.Healthy {
		well = append(well, fmt.Sprint("well ", subject))
	}
	slices.Sort(well)
	return append(lines, well...)
}

// Case is a text and the expected result of Describe.
type Case struct {
	Name, Text string
	Want       []string
}

// Run checks each case, and that it leaves no gap.
func Run(t *testing.T, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			file := Read(t, c.Text)
			assert.Equal(t, c.Want, Describe(file))
			assert.Empty(t, file.Gaps)
		})
	}
}
