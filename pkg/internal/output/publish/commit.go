package publish

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/report"
)

// commit is GitHub's data on the commit that a comment is about.
type commit struct {
	// about holds all that is known without a bucket.
	about report.Pull
	// jobs are those that have a run, or whose pod was never made.
	jobs []job
	repository
	// checksErr is why the check runs could not be read.
	checksErr error
	// fingerprint changes with the commit's results. It leaves out runs that only
	// the caller knows of, so that every writer computes the same value.
	fingerprint string
}

type listStatusesFunc func(context.Context, github.Repo, string) ([]github.Status, error)

// statusesOf returns the merge commit's statuses if it has runs, and otherwise the head's.
func statusesOf(ctx context.Context, list listStatusesFunc, pull github.Pull, known []*report.Report) (string, []github.Status, error) {
	if sha := pull.MergeCommit; sha != "" {
		statuses, err := list(ctx, pull.Repo, sha)
		if err != nil || slices.ContainsFunc(withKnown(jobsOf(statuses), ofCommit(known, sha)), job.hasRun) {
			return sha, statuses, err
		}
	}
	statuses, err := list(ctx, pull.Repo, pull.Head)
	return pull.Head, statuses, err
}

func ofCommit(reports []*report.Report, sha string) []*report.Report {
	return slices.DeleteFunc(slices.Clone(reports), func(r *report.Report) bool { return r.Job.Commit != sha })
}

// describe reads a commit's check runs and its repository's rule file. If the
// token may not read them, the comment is still written.
func (p *Publisher) describe(ctx context.Context, pull github.Pull, sha string) (commit, error) {
	c := commit{about: report.Pull{
		Org: pull.Org, Repo: pull.Name, Number: pull.Number, URL: pull.URL, Commit: sha, Merged: sha == pull.MergeCommit,
		Links: map[string]string{},
	}}
	checks, err := p.GitHub.CheckRuns(ctx, pull.Repo, sha)
	if github.IsRateLimit(err) {
		return c, err
	}
	c.checksErr, c.about.ChecksUnread = err, err != nil
	c.addCheckRuns(checks)

	c.repository = p.repositoryOf(ctx, pull)
	if github.IsRateLimit(c.rulesErr) {
		return c, c.rulesErr
	}
	if c.rulesErr != nil {
		c.about.RulesError = c.rulesErr.Error()
	}
	return c, context.Cause(ctx)
}

// withStatuses returns a described commit with its contexts and the caller's own runs added.
func (p *Publisher) withStatuses(c commit, statuses []github.Status, known []*report.Report) commit {
	c.fingerprint = p.fingerprint(c, statuses)
	about := &c.about
	about.NotStarted, about.OtherRunning = slices.Clone(about.NotStarted), slices.Clone(about.OtherRunning)
	about.OtherFailed, about.Links = slices.Clone(about.OtherFailed), maps.Clone(about.Links)
	for _, j := range slices.DeleteFunc(withKnown(jobsOf(statuses), ofCommit(known, about.Commit)), p.isOwnJob) {
		c.addContext(j)
	}
	return c
}

func (c *commit) addContext(j job) {
	ignored := c.ignores(j)
	switch {
	case j.overridden():
		c.about.Overridden = append(c.about.Overridden, j.context)
	case ignored && isRed(j.shown):
		c.about.Ignored = append(c.about.Ignored, j.context)
	case !ignored && j.aborted():
		c.about.Aborted = append(c.about.Aborted, j.context)
	case j.hasRun() && (!ignored || j.passed()):
		c.jobs = append(c.jobs, j)
	case isPodFailure(j.shown):
		// An earlier run of the job has nothing to do with it.
		c.jobs = append(c.jobs, job{context: j.context, shown: j.shown, status: j.shown})
	case isRed(j.shown):
		addOtherFailed(&c.about, j.context, j.shown.TargetURL)
	case j.shown.State == stateSuccess:
	case j.shown.TargetURL == "" && !j.known:
		c.about.NotStarted = append(c.about.NotStarted, j.context)
	default:
		c.about.OtherRunning = append(c.about.OtherRunning, j.context)
	}
}

func addOtherFailed(about *report.Pull, name, link string) {
	about.OtherFailed = append(about.OtherFailed, name)
	if link != "" {
		about.Links[name] = link
	}
}

// addCheckRuns counts each name once, by the worst of its runs, and in order of name: GitHub promises none.
func (c *commit) addCheckRuns(checks []github.CheckRun) {
	worst := map[string]github.CheckRun{}
	for _, check := range checks {
		other, seen := worst[check.Name]
		if !seen || resultOf(check) > resultOf(other) || resultOf(check) == resultOf(other) && check.URL < other.URL {
			worst[check.Name] = check
		}
	}
	for _, name := range slices.Sorted(maps.Keys(worst)) {
		switch resultOf(worst[name]) {
		case checkSkipped:
			c.about.OtherSkipped = append(c.about.OtherSkipped, name)
		case checkPassed:
		case checkQueued:
			c.about.NotStarted = append(c.about.NotStarted, name)
		case checkRunning:
			c.about.OtherRunning = append(c.about.OtherRunning, name)
		case checkFailed:
			addOtherFailed(&c.about, name, worst[name].URL)
		}
	}
}

// checkResult is higher for the one that matters more when two check runs share a name.
type checkResult int

const (
	checkSkipped checkResult = iota
	checkPassed
	checkQueued
	checkRunning
	checkFailed
)

func resultOf(check github.CheckRun) checkResult {
	switch {
	case check.Status == "in_progress":
		return checkRunning
	case check.Status != "completed":
		return checkQueued
	case check.Conclusion == "success":
		return checkPassed
	case check.Conclusion == "skipped", check.Conclusion == "neutral":
		return checkSkipped
	}
	return checkFailed
}

// fingerprint uses each context's latest status only, which is all that a pass asks for at first.
// It should cover only what the comment shows. Any other change would cause no edit, so the stored
// fingerprint would stay stale and every later pass would rebuild the comment.
func (p *Publisher) fingerprint(c commit, statuses []github.Status) string {
	var lines []string
	for _, j := range slices.DeleteFunc(jobsOf(latestOf(statuses)), p.isOwnJob) {
		switch status := j.shown; {
		case j.overridden(), says(status, stateSuccess, "Skipped"):
			lines = append(lines, j.context+" waived")
		case status.State == stateSuccess && !j.hasRun():
		case status.State == stateSuccess:
			lines = append(lines, j.context+" passed")
		case isRed(status) && c.ignores(j):
			lines = append(lines, j.context+" ignored")
		case isAbort(status):
			lines = append(lines, j.context+" aborted")
		case isPodFailure(status):
			lines = append(lines, fmt.Sprintln(j.context, status.TargetURL, descriptionOf(status), p.quotesPrivate(j)))
		case isRed(status):
			lines = append(lines, fmt.Sprintln(j.context, "red", status.TargetURL, p.quotesPrivate(j)))
		default:
			lines = append(lines, fmt.Sprintln(j.context, status.State, j.id, status.TargetURL == ""))
		}
	}
	return shortHash(fmt.Sprintf("%v\n%s", c.about, strings.Join(lines, "\n")))
}

func (p *Publisher) quotesPrivate(j job) bool {
	return j.hasRun() && p.Markdown.QuotePrivate && p.Private(j.run.Bucket)
}

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }
