// Package prow knows Prow's conventions: the links that people paste, the
// layout of a results bucket, and the files that describe a run and its steps.
package prow

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// Location is one run in a bucket.
type Location struct {
	// Bucket is a bare name in GCS, and "s3://NAME" in S3.
	Bucket string
	// Path is the run's directory, with no slash at either end.
	Path string
	// Deck is the address of the Prow that shows the run, where it is known.
	Deck string
}

// String returns the run's gs:// or s3:// address.
func (l Location) String() string { return address(l.Bucket, l.Path) }

// ID returns the run's build id.
func (l Location) ID() string { return path.Base(l.Path) }

// JobName returns the name of the run's job, or "" outside Prow's layout.
func (l Location) JobName() string { return parseLayout(l.Path).job }

// Pull returns the number of the PR in the run's path, or 0.
func (l Location) Pull() int { return parseLayout(l.Path).pull }

// OnPR is true for the run of a presubmit or of a batch.
func (l Location) OnPR() bool { return parseLayout(l.Path).onPR }

// Job returns where all runs of the same job are listed. It is false outside Prow's layout.
func (l Location) Job() (JobLocation, bool) {
	layout := parseLayout(l.Path)
	return JobLocation{Bucket: l.Bucket, Path: layout.index(), Deck: l.Deck}, layout.job != ""
}

// Siblings returns the directory that holds the run. For a presubmit, it holds
// the job's runs on the same PR.
func (l Location) Siblings() JobLocation {
	return JobLocation{Bucket: l.Bucket, Path: path.Dir(l.Path), Deck: l.Deck}
}

// WithDeckOf fills in a missing Deck from the link to any run's page, such as
// the one in prowjob.json.
func (l Location) WithDeckOf(page string) Location {
	if l.Deck == "" {
		other, _ := ParseRun(page) // on an error, Deck stays empty
		l.Deck = other.Deck
	}
	return l
}

// PageURL returns the run's page on Deck. With no Deck it is the Cloud console's for GCS, and "" for S3.
func (l Location) PageURL() string {
	switch {
	case l.Deck != "":
		return l.Deck + "/view/" + deckPath(l.Bucket, l.Path)
	case artifact.IsS3(l.Bucket):
		return ""
	}
	return "https://console.cloud.google.com/storage/browser/" + escapePath(l.Bucket, l.Path)
}

// FileURL links to a file of the run. Spyglass can jump to a line only in the
// top-level build log; every other file is linked raw.
func (l Location) FileURL(file string, line int) string {
	switch {
	case l.Deck != "" && file == "build-log.txt" && line > 0:
		// The 1 is the position of the build log's lens on the page.
		return fmt.Sprintf("%s#1:%s%%3A%d", l.PageURL(), file, line)
	case artifact.IsS3(l.Bucket):
		// The endpoint is often inside a cluster, and Deck's own links to files are signed and expire.
		return l.PageURL()
	}
	return "https://storage.googleapis.com/" + escapePath(l.Bucket, l.Path, file)
}

// JobLocation is a directory with one entry for each of a job's runs:
// "logs/JOB", "pr-logs/directory/JOB", or "pr-logs/pull/REPO/PR/JOB" for one PR's.
type JobLocation struct {
	Bucket, Path, Deck string
}

// String returns the directory's gs:// or s3:// address.
func (j JobLocation) String() string { return address(j.Bucket, j.Path) }

// Name returns the job's name.
func (j JobLocation) Name() string { return path.Base(j.Path) }

// Run returns the run with that build id. Below pr-logs/directory it is an
// alias, which Resolve follows.
func (j JobLocation) Run(id string) Location {
	return Location{Bucket: j.Bucket, Path: j.Path + "/" + id, Deck: j.Deck}
}

// PageURL returns the job's history page, or "" when no Deck is known.
func (j JobLocation) PageURL() string {
	if j.Deck == "" {
		return ""
	}
	return j.Deck + "/job-history/" + deckPath(j.Bucket, j.Path)
}

func address(bucket, dir string) string {
	return strings.TrimSuffix(artifact.Address(bucket)+"/"+dir, "/")
}

// deckPath returns "gs/BUCKET/DIR" or "s3/BUCKET/DIR".
func deckPath(bucket, dir string) string {
	store, name, _ := strings.Cut(artifact.Address(bucket), "://")
	return escapePath(store, name, dir)
}

func escapePath(parts ...string) string {
	var segments []string
	for _, part := range parts {
		for _, segment := range splitPath(part) {
			segments = append(segments, url.PathEscape(segment))
		}
	}
	return strings.Join(segments, "/")
}

func splitPath(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return r == '/' })
}
