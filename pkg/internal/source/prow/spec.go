package prow

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/report"
)

// Pull is a PR whose code a run tested.
type Pull struct {
	Org, Repo string
	Number    int
	Author    string
	// Commit is the PR's head.
	Commit string
}

// JobSpec is what Prow tells a job about itself in JOB_SPEC.
type JobSpec struct {
	// Job has the name, id and type, and the repository, PR and commit under test.
	Job   report.Job
	Pulls []Pull
	// Location is where the run uploads. Its Deck is not known.
	Location Location
}

// ParseJobSpec reads the value of JOB_SPEC.
func ParseJobSpec(text string) (JobSpec, error) {
	if strings.TrimSpace(text) == "" {
		return JobSpec{}, errors.New("JOB_SPEC is not set: Prow sets it in a job's pod")
	}
	var spec specJSON
	if err := decodeLeniently([]byte(text), &spec); err != nil {
		return JobSpec{}, fmt.Errorf("JOB_SPEC: %w", err)
	}
	storage := spec.Decoration.Storage
	// Prow takes a bucket with no scheme to be in GCS, and uploads below any path that follows the name.
	scheme, name, hasScheme := strings.Cut(storage.Bucket, "://")
	if !hasScheme {
		scheme, name = "gs", storage.Bucket
	}
	root, rootErr := parseLink(scheme + "://" + name)
	switch {
	case spec.Job == "" || spec.BuildID == "":
		return JobSpec{}, errors.New("JOB_SPEC names no job or no buildid")
	case scheme != "gs" && scheme != "s3":
		return JobSpec{}, fmt.Errorf("JOB_SPEC: the bucket %q is in neither GCS nor S3", storage.Bucket)
	case rootErr != nil:
		return JobSpec{}, errors.New("JOB_SPEC names no bucket: the job needs `decorate: true`")
	}
	dir, err := spec.dir()
	if err != nil {
		return JobSpec{}, fmt.Errorf("JOB_SPEC: %w", err)
	}
	prefix := strings.Trim(storage.PathPrefix, "/")
	return JobSpec{
		Job:      spec.identity(),
		Pulls:    spec.pulls(),
		Location: Location{Bucket: root.Bucket, Path: path.Join(root.Path, prefix, dir, spec.Job, string(spec.BuildID))},
	}, nil
}

// OtherJob returns where the runs of another job of the same type are stored. For a
// presubmit, those are its runs on the same PR.
func (s JobSpec) OtherJob(name string) JobLocation {
	return JobLocation{Bucket: s.Location.Bucket, Path: path.Join(path.Dir(path.Dir(s.Location.Path)), name)}
}

// specJSON is JOB_SPEC, and also the spec in prowjob.json.
type specJSON struct {
	Type         string     `json:"type"`
	Job          string     `json:"job"`
	BuildID      scalar     `json:"buildid"`
	Context      string     `json:"context"`
	RerunCommand string     `json:"rerun_command"`
	Report       bool       `json:"report"`
	Refs         refsJSON   `json:"refs"`
	ExtraRefs    []refsJSON `json:"extra_refs"`
	Decoration   struct {
		Timeout string `json:"timeout"`
		Storage struct {
			Bucket       string `json:"bucket"`
			PathPrefix   string `json:"path_prefix"`
			PathStrategy string `json:"path_strategy"`
			DefaultOrg   string `json:"default_org"`
			DefaultRepo  string `json:"default_repo"`
		} `json:"gcs_configuration"`
	} `json:"decoration_config"`
}

type refsJSON struct {
	Org     string `json:"org"`
	Repo    string `json:"repo"`
	BaseRef string `json:"base_ref"`
	BaseSHA string `json:"base_sha"`
	Pulls   []struct {
		Number scalar `json:"number"`
		Author string `json:"author"`
		SHA    string `json:"sha"`
	} `json:"pulls"`
}

func (s specJSON) identity() report.Job {
	refs := s.Refs
	if refs.Org == "" && len(s.ExtraRefs) > 0 {
		refs = s.ExtraRefs[0]
	}
	job := report.Job{
		Name: s.Job, ID: string(s.BuildID), Type: s.Type, Context: s.Context, RerunCommand: s.RerunCommand,
		Org: refs.Org, Repo: refs.Repo, Commit: refs.BaseSHA,
	}
	if s.Type == "presubmit" && len(s.Refs.Pulls) > 0 {
		pull := s.Refs.Pulls[0]
		job.Pull, job.Author, job.Commit = pull.Number.int(), pull.Author, pull.SHA
	}
	return job
}

// skipsReport is valid for prowjob.json only, where skip_report shows as a missing
// "report". JOB_SPEC never has that field.
func (s specJSON) skipsReport() bool {
	return !s.Report && (s.Type == "presubmit" || s.Type == "postsubmit")
}

// deadline is when the entrypoint stops a run that started then, or zero if that is not stated.
func (s specJSON) deadline(started time.Time) time.Time {
	timeout, _ := time.ParseDuration(s.Decoration.Timeout)
	if timeout <= 0 || started.IsZero() {
		return time.Time{}
	}
	return started.Add(timeout)
}

// pulls includes those in extra_refs, where a payload job, a periodic, has them.
func (s specJSON) pulls() []Pull {
	var pulls []Pull
	for _, refs := range append([]refsJSON{s.Refs}, s.ExtraRefs...) {
		for _, pull := range refs.Pulls {
			pulls = append(pulls, Pull{Org: refs.Org, Repo: refs.Repo, Number: pull.Number.int(), Author: pull.Author, Commit: pull.SHA})
		}
	}
	return pulls
}

// dir returns the parent of the job's directory.
func (s specJSON) dir() (string, error) {
	switch s.Type {
	case "periodic", "postsubmit":
		return "logs", nil
	case "batch":
		return "pr-logs/pull/batch", nil
	case "presubmit":
		if len(s.Refs.Pulls) == 0 {
			return "", errors.New("the presubmit names no PR")
		}
		return path.Join("pr-logs/pull", s.repoSegment(), strconv.Itoa(s.Refs.Pulls[0].Number.int())), nil
	}
	return "", fmt.Errorf("%q is not a type of job", s.Type)
}

func (s specJSON) repoSegment() string {
	storage := s.Decoration.Storage
	strategy := cmp.Or(storage.PathStrategy, "explicit")
	repo := strings.ReplaceAll(s.Refs.Repo, "/", "_")
	switch {
	case strategy == "explicit" || s.Refs.Org != storage.DefaultOrg:
	case s.Refs.Repo == storage.DefaultRepo:
		return ""
	case strategy == "legacy":
		return repo
	}
	return s.Refs.Org + "_" + repo
}
