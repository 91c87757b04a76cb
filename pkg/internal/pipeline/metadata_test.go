package pipeline

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
)

func TestTheJobSpecIsNotQuotedAsOutput(t *testing.T) {
	const spec = `{"type":"presubmit","job":"e2e","refs":{"pulls":[{"number":7,"title":"Fix error: cannot open the widget store"}]}}`
	files := citest.Files{
		"build-log.txt": []byte("The steps have ended.\n"),
		"finished.json": []byte(`{"passed":false,"result":"FAILURE"}`),
		"prowjob.json":  []byte(`{"spec":` + spec + `,"status":{"state":"pending"}}`),
	}
	src, err := artifact.OpenLocal(t.Context(), files.Write(t))
	require.NoError(t, err)
	defer artifact.Close(src)

	r, _ := inspectSource(t, src, Options{})
	assert.Equal(t, report.Unknown, r.Category)
	require.NotEmpty(t, r.Findings[0].Evidence)
	for _, evidence := range r.Findings[0].Evidence {
		assert.NotEqual(t, "prowjob.json", evidence.Path)
	}
}
