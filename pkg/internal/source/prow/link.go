package prow

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

const (
	pasteRun = "paste the link to a run's page (https://DECK/view/gs/BUCKET/…) or its gs:// or s3:// address"
	pasteJob = "give gs://BUCKET/logs/JOB, gs://BUCKET/pr-logs/directory/JOB or a job-history link"
)

var (
	schemePattern = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	bucketPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
	hostPattern   = regexp.MustCompile(`^[A-Za-z0-9._:\[\]-]+$`)

	errNoBucket = errors.New("names no bucket")
	errGitHub   = errors.New("is a PR: use `whyred pr` with that link, or paste the Details link of one of its jobs")
)

// IsLink reports whether target is a link rather than a local path.
func IsLink(target string) bool { return schemePattern.MatchString(trimLink(target)) }

// ParseRun finds the run in a Deck, gcsweb, storage, console, gs:// or s3:// link to
// it or to any file in it. A directory outside Prow's layout is taken for a run.
func ParseRun(link string) (Location, error) {
	object, err := parseLink(link)
	if err != nil {
		return Location{}, linkError(link, err, pasteRun)
	}
	layout := parseLayout(object.Path)
	switch {
	case layout.id != "":
		object.Path = layout.dir + "/" + layout.id
	case layout.job != "":
		return Location{}, fmt.Errorf(
			"%s names a job, not a run: open one of its runs and paste that link, or use `whyred sweep`",
			quoteLink(link))
	case object.Path == "" || isLayoutRoot(object.Path):
		return Location{}, fmt.Errorf("%s names no run: %s", quoteLink(link), pasteRun)
	}
	return object, nil
}

// ParseJob finds the job in a job-history link, or in any link to the
// directory that holds its runs.
func ParseJob(link string) (JobLocation, error) {
	object, err := parseLink(link)
	if err != nil {
		return JobLocation{}, linkError(link, err, pasteJob)
	}
	layout := parseLayout(object.Path)
	switch {
	case layout.job == "":
		return JobLocation{}, fmt.Errorf("%s names no job: %s", quoteLink(link), pasteJob)
	case layout.id != "":
		job := address(object.Bucket, layout.index())
		return JobLocation{}, fmt.Errorf("%s names one run, not a job: give %q, or use `whyred analyze`", quoteLink(link), job)
	}
	return JobLocation{Bucket: object.Bucket, Path: layout.dir, Deck: object.Deck}, nil
}

// isLayoutRoot is true for the directories above the jobs, such as a PR's.
func isLayoutRoot(dir string) bool {
	segments := splitPath(dir)
	return slices.Contains(segments, "pr-logs") || segments[len(segments)-1] == "logs"
}

func linkError(link string, cause error, paste string) error {
	if errors.Is(cause, errNoBucket) {
		return fmt.Errorf("%s %w: %s", quoteLink(link), cause, paste)
	}
	return fmt.Errorf("%s %w", quoteLink(link), cause)
}

// quoteLink formats a link for an error message: on one line, and without the query and
// user, which may hold a credential.
func quoteLink(link string) string {
	link, _, _ = strings.Cut(trimLink(link), "?")
	if parsed, err := url.Parse(link); err == nil && parsed.User != nil {
		parsed.User = nil
		link = parsed.String()
	}
	return fmt.Sprintf("%q", link)
}

// trimLink drops what chat and mail programs put around a link.
func trimLink(link string) string { return strings.Trim(link, " \t\r\n<>\"'") }

// parseLink returns the bucket and the whole object path that a link names.
func parseLink(link string) (Location, error) {
	link = trimLink(link)
	scheme, rest, _ := strings.Cut(link, "://")
	switch strings.ToLower(scheme) {
	case "gs":
		return inBucket(splitPath(rest), "")
	case "s3":
		return inS3Bucket(splitPath(rest), "")
	case "http", "https":
		if parsed, err := url.Parse(link); err == nil && hostPattern.MatchString(parsed.Host) {
			return parseWebLink(parsed)
		}
	}
	return Location{}, errNoBucket
}

func parseWebLink(link *url.URL) (Location, error) {
	segments, host := splitPath(link.Path), strings.ToLower(link.Hostname())
	if host == "storage.googleapis.com" || host == "storage.cloud.google.com" {
		return inBucket(segments, "")
	}
	if bucket, ok := strings.CutSuffix(host, ".storage.googleapis.com"); ok {
		return inBucket(append([]string{bucket}, segments...), "")
	}
	if bucket, ok := amazonBucket(host); ok {
		return inS3Bucket(append(splitPath(bucket), segments...), "")
	}

	deck := link.Scheme + "://" + link.Host
	cutPrefix := func(prefix ...string) bool {
		if len(segments) < len(prefix) || !slices.Equal(segments[:len(prefix)], prefix) {
			return false
		}
		segments = segments[len(prefix):]
		return true
	}
	switch {
	case cutPrefix("view", "s3"), cutPrefix("job-history", "s3"):
		return inS3Bucket(segments, deck)
	case strings.HasSuffix("."+host, ".console.aws.amazon.com") && (cutPrefix("s3", "buckets") || cutPrefix("s3", "object")):
		return inS3Bucket(append(segments, splitPath(link.Query().Get("prefix"))...), "")
	case cutPrefix("s3"): // gcsweb
		return inS3Bucket(segments, "")
	case cutPrefix("view", "gs"), cutPrefix("view", "gcs"),
		cutPrefix("job-history", "gs"), cutPrefix("job-history", "gcs"), cutPrefix("job-history"):
		return inBucket(segments, deck)
	case cutPrefix("gcs"):
		return inBucket(segments, "")
	case cutPrefix("storage", "browser", "_details"), cutPrefix("storage", "browser"):
		object, _, _ := strings.Cut(strings.Join(segments, "/"), ";")
		return inBucket(splitPath(object), "")
	case cutPrefix("pr-history"):
		pull, ok := ParsePullHistory(link.String())
		if !ok {
			pull = "ORG/REPO#N"
		}
		return Location{}, fmt.Errorf("names a PR, not a run or a job: use `whyred pr %s`, or paste the link of a run on that page", pull)
	case len(segments) >= 4 && segments[2] == "pull" && isNumber(segments[3]):
		return Location{}, errGitHub
	}
	return Location{}, errNoBucket
}

// amazonBucket recognises the hosts of Amazon S3: "BUCKET.s3.REGION.amazonaws.com", or the same with no bucket.
func amazonBucket(host string) (bucket string, ok bool) {
	rest, isAmazon := strings.CutSuffix(host, ".amazonaws.com")
	labels := strings.Split(rest, ".")
	for i, label := range slices.Backward(labels) {
		if isAmazon && (label == "s3" || strings.HasPrefix(label, "s3-")) {
			return strings.Join(labels[:i], "."), true
		}
	}
	return "", false
}

// ParsePullHistory returns the "ORG/REPO#N" that a link to Deck's PR history page names.
func ParsePullHistory(link string) (string, bool) {
	parsed, err := url.Parse(strings.ReplaceAll(trimLink(link), "&amp;", "&"))
	if err != nil || strings.Trim(parsed.Path, "/") != "pr-history" {
		return "", false
	}
	query := parsed.Query()
	org, repo, number := query.Get("org"), query.Get("repo"), query.Get("pr")
	// GitHub's names have the same characters as a bucket's, but may start with any of them.
	if !bucketPattern.MatchString("x"+org+repo) || org == "" || repo == "" || !isNumber(number) {
		return "", false
	}
	return org + "/" + repo + "#" + number, true
}

func inS3Bucket(segments []string, deck string) (Location, error) {
	object, err := inBucket(segments, deck)
	object.Bucket = artifact.S3Prefix + object.Bucket
	return object, err
}

func inBucket(segments []string, deck string) (Location, error) {
	if len(segments) == 0 || !bucketPattern.MatchString(segments[0]) {
		return Location{}, errNoBucket
	}
	// An address may have been edited by hand from a page's link.
	object := strings.Join(segments[1:], "/")
	if cut := strings.IndexAny(object, "?#"); cut >= 0 {
		object = object[:cut]
	}
	return Location{Bucket: segments[0], Path: strings.TrimRight(object, "/ \t\r\n<>\"'"), Deck: deck}, nil
}
