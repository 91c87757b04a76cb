package sweep

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// Merger passes on each run of several NDJSON files once.
type Merger struct {
	window Window
	add    func(*report.Report) error
	seen   map[runID]struct{}
	// unfinished runs wait for Flush, since another file may have their final report.
	unfinished []unfinishedRun
}

// runID is a hash, to keep it small.
type runID [16]byte

type unfinishedRun struct {
	id     runID
	report *report.Report
}

// NewMerger returns a Merger that leaves out the runs that started outside the window.
func NewMerger(window Window, add func(*report.Report) error) *Merger {
	return &Merger{window: window, add: add, seen: map[runID]struct{}{}}
}

// Read takes in one file, and stops at its first bad line.
func (m *Merger) Read(name string, file io.Reader) error {
	content, err := artifact.Decode(file)
	if err != nil {
		return fmt.Errorf("cannot read %s: %s", name, artifact.Reason(err))
	}
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, artifact.MaxLineBytes)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		r, err := parseReport(line)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, number, err)
		}
		switch id := identify(r.Job, line); {
		case !m.window.has(r.Job.Started):
		case r.Job.Result == report.ResultPending:
			m.unfinished = append(m.unfinished, unfinishedRun{id, r})
		default:
			if err := m.addOnce(id, r); err != nil {
				return err
			}
		}
	}
	err = lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = &artifact.LimitError{Limit: artifact.MaxLineBytes, What: "bytes in a line"}
	}
	if err != nil {
		return fmt.Errorf("%s:%d: %s", name, number, artifact.Reason(err))
	}
	return nil
}

// Flush passes on the unfinished runs for which no file had a final report.
func (m *Merger) Flush() error {
	for _, run := range m.unfinished {
		if err := m.addOnce(run.id, run.report); err != nil {
			return err
		}
	}
	m.unfinished = nil
	return nil
}

func (m *Merger) addOnce(id runID, r *report.Report) error {
	if _, repeated := m.seen[id]; repeated {
		return nil
	}
	m.seen[id] = struct{}{}
	return m.add(r)
}

// identify returns a run's id. The report of a single file names no run, so its whole line is hashed.
func identify(job report.Job, line []byte) runID {
	if job.Location != "" || job.ID != "" {
		line = []byte(cmp.Or(job.Location, job.Name+"/"+job.ID))
	}
	sum := sha256.Sum256(line)
	return runID(sum[:len(runID{})])
}

func parseReport(line []byte) (*report.Report, error) {
	const fix = "give files that `whyred sweep --output ndjson` wrote"
	var r report.Report
	err := json.Unmarshal(line, &r)
	mismatch, _ := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case r.Version > report.Version:
		return nil, fmt.Errorf("the report is of version %d, and this whyred reads version %d; upgrade it", r.Version, report.Version)
	case mismatch != nil && mismatch.Field != "":
		return nil, fmt.Errorf("not a report: %q is a JSON %s; %s", mismatch.Field, mismatch.Value, fix)
	case err != nil && bytes.HasPrefix(line, []byte(`{"version"`)):
		return nil, errors.New("the report is cut short or damaged; run that shard again")
	case err != nil:
		return nil, errors.New("not a report on one line; " + fix)
	case r.Version < 1 || !slices.Contains(report.Categories(), r.Category):
		return nil, errors.New("not a report: it has no version or no known category; " + fix)
	}
	return &r, nil
}
