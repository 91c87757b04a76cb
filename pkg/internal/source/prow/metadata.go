package prow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/read/redact"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// The files that say what a run was and how it ended.
const (
	StartedFile  = "started.json"
	FinishedFile = "finished.json"
	ProwJobFile  = "prowjob.json"
)

var commitPattern = regexp.MustCompile(`^[0-9a-f]{7,64}$`)

// Metadata is what a run says about itself.
type Metadata struct {
	// Job.Result is PENDING for a run that has started and not ended. It is
	// empty when no file states it, also when finished.json is there but unusable.
	Job report.Job
	// Deadline is when a pending run will time out. It is zero for a run
	// that has ended, whose log says whether it timed out.
	Deadline time.Time
	// Pulls has every PR under test: several in a batch, and some in a payload job.
	Pulls []Pull
	// Base is the branch under test, or the one that the PRs are for.
	Base string
	// Files holds those of the three files that could be read.
	Files map[string][]byte
	// Gaps lists the files that are there but unusable.
	Gaps []report.Gap
}

// ReadMetadata reads the three files in one round trip. Any of them may be
// missing or broken. It fails only if a file cannot be fetched and the result is unknown without it.
func ReadMetadata(ctx context.Context, src artifact.Source) (Metadata, error) {
	names := []string{FinishedFile, ProwJobFile, StartedFile}
	files, failures := readFiles(ctx, src, names)
	meta := parseMetadata(files, failures[FinishedFile] != nil)
	ended := meta.Job.Result != "" && meta.Job.Result != report.ResultPending
	for _, name := range names {
		err := failures[name]
		if err == nil {
			continue
		}
		_, overLimit := errors.AsType[*artifact.LimitError](err)
		notFetched := !overLimit && !artifact.IsDamage(err)
		mayHoldResult := !ended && (name == FinishedFile || meta.Job.Result == "")
		if notFetched && mayHoldResult {
			return Metadata{}, fmt.Errorf("read %s: %w", name, err)
		}
		meta.Gaps = append(meta.Gaps, report.Gap{Path: name, Reason: artifact.Reason(err)})
	}
	sortGaps(meta.Gaps)
	return meta, nil
}

type startedJSON struct {
	Timestamp  scalar            `json:"timestamp"`
	Pull       scalar            `json:"pull"`
	Repos      map[string]scalar `json:"repos"`
	RepoCommit scalar            `json:"repo-commit"`
}

type prowJobJSON struct {
	Metadata struct {
		Labels map[string]scalar `json:"labels"`
	} `json:"metadata"`
	Spec   specJSON `json:"spec"`
	Status struct {
		State          string `json:"state"`
		URL            string `json:"url"`
		BuildID        scalar `json:"build_id"`
		StartTime      scalar `json:"startTime"`
		CompletionTime scalar `json:"completionTime"`
	} `json:"status"`
}

func parseMetadata(files map[string][]byte, finishedUnreadable bool) Metadata {
	meta := Metadata{Files: files}
	note := func(name string, err error) {
		if _, exists := files[name]; exists && err != nil {
			meta.Gaps = append(meta.Gaps, report.Gap{Path: name, Reason: err.Error()})
		}
	}
	var started startedJSON
	var prowJob prowJobJSON
	note(StartedFile, decodeLeniently(files[StartedFile], &started))
	note(ProwJobFile, decodeLeniently(files[ProwJobFile], &prowJob))
	finished, err := parseFinished(files[FinishedFile])
	note(FinishedFile, err)

	status := prowJob.Status
	meta.Pulls, meta.Base = prowJob.Spec.pulls(), prowJob.Spec.Refs.BaseRef
	if extra := prowJob.Spec.ExtraRefs; meta.Base == "" && len(extra) > 0 {
		meta.Base = extra[0].BaseRef // a periodic has no refs of its own
	}
	meta.Job = prowJob.Spec.identity()
	job := &meta.Job
	job.ID = cmp.Or(string(status.BuildID), string(prowJob.Metadata.Labels["prow.k8s.io/build-id"]))
	job.URL = webLink(status.URL)
	job.Optional = prowJob.Metadata.Labels["prow.k8s.io/is-optional"] == "true"
	job.SkipReport = prowJob.Spec.skipsReport()
	job.Started = cmp.Or(started.Timestamp.time(), status.StartTime.time())
	job.Finished = cmp.Or(finished.Timestamp.time(), status.CompletionTime.time())
	if job.Type == "" {
		meta.identifyFrom(started)
	}
	for _, revision := range []scalar{finished.Revision, started.RepoCommit} {
		if job.Commit == "" && commitPattern.MatchString(string(revision)) {
			job.Commit = string(revision)
		}
	}

	_, hasFinished := files[FinishedFile]
	job.Result = combineResults(finished.result(), endState(status.State))
	if job.Result == "" && !hasFinished && !finishedUnreadable && len(files) > 0 {
		job.Result = report.ResultPending
		// The entrypoint's clock starts after started.json. ProwJob's startTime would count the wait for a pod too.
		meta.Deadline = prowJob.Spec.deadline(started.Timestamp.time())
	}
	return meta
}

// combineResults reconciles finished.json with Prow's state. The sidecar writes FAILURE for
// any process that it lost, and ABORTED for any that got a signal, as in an eviction.
// Only Prow knows of an abort or a lost pod.
func combineResults(finished, state report.Result) report.Result {
	didNotPass := finished == report.ResultFailure || finished == report.ResultAborted
	interrupted := state == report.ResultAborted || state == report.ResultError
	if didNotPass && interrupted {
		return state
	}
	return cmp.Or(finished, state)
}

// identifyFrom identifies the job from started.json, for a run without prowjob.json. A repository's
// refs have the form "BRANCH:SHA,PR:SHA,…", and any SHA may be left out.
func (m *Metadata) identifyFrom(started startedJSON) {
	job := &m.Job
	job.Pull = started.Pull.int()
	for _, name := range slices.Sorted(maps.Keys(started.Repos)) {
		org, repo, ok := strings.Cut(name, "/")
		if !ok {
			continue
		}
		refs := strings.Split(string(started.Repos[name]), ",")
		if len(started.Repos) == 1 {
			job.Org, job.Repo = org, repo
			if job.Pull == 0 {
				_, job.Commit, _ = strings.Cut(refs[0], ":")
			}
		}
		for _, ref := range refs[1:] {
			number, rest, _ := strings.Cut(ref, ":")
			commit, _, _ := strings.Cut(rest, ":")
			pull := Pull{Org: org, Repo: repo, Number: scalar(number).int(), Commit: commit}
			if pull.Number == 0 {
				continue
			}
			m.Pulls = append(m.Pulls, pull)
			if pull.Number == job.Pull {
				job.Org, job.Repo, job.Commit = org, repo, commit
				m.Base, _, _ = strings.Cut(refs[0], ":")
			}
		}
	}
	switch {
	case job.Pull == 0:
	case len(m.Pulls) > 1 && len(started.Repos) == 1:
		job.Type = "batch"
		job.Pull, job.Commit = 0, ""
	case len(m.Pulls) == 0:
		job.Type = "presubmit"
		m.Pulls = []Pull{{Org: job.Org, Repo: job.Repo, Number: job.Pull}}
	default:
		job.Type = "presubmit"
	}
}

// webLink returns an HTTP(S) link without any credentials, and "" for anything else.
func webLink(link string) string {
	parsed, err := url.Parse(link)
	if err != nil || (parsed.Scheme != "https" && parsed.Scheme != "http") || !hostPattern.MatchString(parsed.Host) {
		return ""
	}
	parsed.User = nil
	if query := "?" + parsed.RawQuery + " #" + parsed.Fragment; redact.Text(query) != query {
		parsed.RawQuery, parsed.Fragment = "", ""
	}
	return parsed.String()
}

type finishedJSON struct {
	Timestamp scalar `json:"timestamp"`
	Passed    scalar `json:"passed"`
	Result    scalar `json:"result"`
	Revision  scalar `json:"revision"`
}

// parseFinished reads the finished.json of a run or of a step.
func parseFinished(data []byte) (finishedJSON, error) {
	var finished finishedJSON
	if err := decodeLeniently(data, &finished); err != nil {
		return finishedJSON{}, err
	}
	if finished.result() == "" {
		return finished, errors.New("it states no result")
	}
	return finished, nil
}

// result never calls a run green when either field says otherwise.
func (f finishedJSON) result() report.Result {
	stated := endState(string(f.Result))
	switch {
	case f.Passed == "false" && (stated == "" || stated == report.ResultSuccess):
		return report.ResultFailure
	case f.Passed == "true" && stated == "":
		return report.ResultSuccess
	}
	return stated
}

// endState is empty for a state that is not final.
func endState(word string) report.Result {
	switch strings.ToUpper(strings.TrimSpace(word)) {
	case "SUCCESS", "PASSED":
		return report.ResultSuccess
	case "FAILURE", "FAILED", "UNSTABLE":
		return report.ResultFailure
	case "ABORTED":
		return report.ResultAborted
	case "ERROR":
		return report.ResultError
	}
	return ""
}
