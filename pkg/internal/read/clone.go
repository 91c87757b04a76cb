package read

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// cloneRecord is an entry of Prow's clone-records.json.
type cloneRecord struct {
	Refs struct {
		Org  string `json:"org"`
		Repo string `json:"repo"`
	} `json:"refs"`
	Commands []struct {
		Command string `json:"command"`
		Output  string `json:"output"`
		Error   string `json:"error"`
	} `json:"commands"`
	Failed bool `json:"failed"`
}

func isCloneRecords(head []byte) bool {
	head, isList := bytes.CutPrefix(bytes.TrimSpace(head[:min(len(head), 4096)]), []byte("["))
	return isList && bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")) &&
		bytes.Contains(head, []byte(`"refs":`)) && bytes.Contains(head, []byte(`"commands":`))
}

// readCloneRecords reads the commands that made a clone fail. One that failed
// in a clone that succeeded was retried.
func readCloneRecords(c *collect.Collector, source io.Reader) error {
	data, err := io.ReadAll(io.LimitReader(source, artifact.MaxLineBytes))
	var records []cloneRecord
	if err != nil || json.Unmarshal(data, &records, jsontext.AllowInvalidUTF8(true)) != nil {
		return errors.New("the JSON is cut short or malformed")
	}
	for _, record := range records {
		for _, command := range record.Commands {
			if !record.Failed || command.Error == "" {
				continue
			}
			before, _, _ := bytes.Cut(data, []byte(command.Command))
			line := bytes.Count(before, []byte("\n")) + 1
			scanText(c, command.Output, line, false, nil)
			c.Advance(line)
			state := collect.State{Aspect: "Result", Value: "Failed", Message: command.Command + ": " + command.Error}
			c.State("Clone", record.Refs.Org+"/"+record.Refs.Repo, state, c.Here(observation.Log))
		}
	}
	return nil
}
