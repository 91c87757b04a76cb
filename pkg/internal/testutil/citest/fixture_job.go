package citest

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/report"
)

// FixtureJob describes a run, from which the files that Prow writes for every run are generated.
type FixtureJob struct {
	Name        string        `yaml:"name"`
	Type        string        `yaml:"type"`
	Description string        `yaml:"description"`
	Timeout     time.Duration `yaml:"timeout"`
	Started     time.Time     `yaml:"started"`
	ending      `yaml:",inline"`
	// Steps are keyed by "TEST/STEP".
	Steps map[string]ending `yaml:"steps"`
}

type ending struct {
	Result   report.Result `yaml:"result"`
	Finished time.Time     `yaml:"finished"`
}

func (e ending) finishedJSON() []byte {
	return fmt.Appendf(nil, `{"timestamp": %d, "passed": %t, "result": %q}`, e.Finished.Unix(), e.Result == report.ResultSuccess, e.Result)
}

const prowJobJSON = `{
	"kind": "ProwJob",
	"apiVersion": "prow.k8s.io/v1",
	"spec": {
		"type": %q,
		"job": %q,%s
		"decoration_config": {"timeout": %q, "grace_period": "1h0m0s"}
	},
	"status": {
		"state": %q,
		"description": %q,
		"build_id": "1"
	}
}
`

func (j FixtureJob) metadata() Files {
	refs := ""
	j.Type = cmp.Or(j.Type, "presubmit")
	if j.Type == "presubmit" {
		refs = fmt.Sprintf(` "refs": {"org": "acme", "repo": "gears", "base_ref": "main", "pulls": [{"number": %d, "sha": %q}]},`, Pull, Head)
	}
	files := Files{
		prow.StartedFile:  fmt.Appendf(nil, `{"timestamp": %d}`, j.Started.Unix()),
		prow.FinishedFile: j.finishedJSON(),
		prow.ProwJobFile: fmt.Appendf(nil, prowJobJSON,
			j.Type, j.Name, refs, cmp.Or(j.Timeout, 4*time.Hour), strings.ToLower(string(j.Result)), j.Description),
	}
	for step, end := range j.Steps {
		files[path.Join("artifacts", step, prow.FinishedFile)] = end.finishedJSON()
	}
	return files
}
