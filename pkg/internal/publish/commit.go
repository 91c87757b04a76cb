package publish

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/report"
)

// rulesFile is a repository's own rule file.
const rulesFile = ".whyred.yaml"

// commit is what GitHub says of the commit that a comment is about.
type commit struct {
	// about holds all that is known without a bucket.
	about report.Pull
	// jobs are those that have a run.
	jobs []job
	// rules is the content of the repository's rule file, if it has one.
	rules []byte
	// fingerprint changes whenever the comment may have to. It leaves out what only
	// one writer knows, so that the next one finds the same.
	fingerprint string
}

// contexts returns the merge commit's if it has runs, and otherwise the head's.
func (p *Publisher) contexts(ctx context.Context, pull github.Pull, known []*report.Report) (sha string, jobs []job, err error) {
	for _, sha = range []string{pull.MergeCommit, pull.Head} {
		if sha == "" {
			continue
		}
		statuses, err := p.GitHub.Statuses(ctx, pull.Repo, sha)
		if err != nil {
			return "", nil, err
		}
		jobs = slices.DeleteFunc(jobsOf(statuses), p.isWhyred)
		if slices.ContainsFunc(withKnown(jobs, ofCommit(known, sha)), job.hasRun) {
			break
		}
	}
	return sha, jobs, nil
}

func ofCommit(reports []*report.Report, sha string) []*report.Report {
	return slices.DeleteFunc(slices.Clone(reports), func(r *report.Report) bool { return r.Job.Commit != sha })
}

// describe adds the check runs and the rule file to a commit's contexts. Either
// may be out of the token's reach, which must not cost the comment.
func (p *Publisher) describe(ctx context.Context, pull github.Pull, sha string, contexts []job, known []*report.Report) (commit, error) {
	c := commit{about: report.Pull{Org: pull.Org, Repo: pull.Name, Number: pull.Number, URL: pull.URL, Commit: sha, Merged: sha == pull.MergeCommit}}
	checks, err := p.GitHub.CheckRuns(ctx, pull.Repo, sha)
	if github.IsRateLimit(err) {
		return c, err
	}
	c.about.ChecksUnread = err != nil
	for _, check := range checks {
		c.addCheckRun(check)
	}
	if c.rules, err = p.rulesOf(ctx, pull); github.IsRateLimit(err) {
		return c, err
	} else if err != nil {
		c.about.RulesError = err.Error()
	}
	c.sortNames()
	c.fingerprint = p.fingerprint(c, contexts)

	for _, j := range slices.DeleteFunc(withKnown(contexts, ofCommit(known, sha)), p.isWhyred) {
		c.addContext(j)
	}
	return c, context.Cause(ctx)
}

func (c *commit) addContext(j job) {
	switch {
	case j.overridden():
		c.about.Overridden = append(c.about.Overridden, j.context)
	case j.hasRun():
		c.jobs = append(c.jobs, j)
	case isRed(j.shown):
		c.about.OtherFailed = append(c.about.OtherFailed, j.context)
	case j.shown.State == stateSuccess:
	case j.shown.TargetURL == "":
		c.about.NotStarted = append(c.about.NotStarted, j.context)
	default:
		c.about.OtherRunning = append(c.about.OtherRunning, j.context)
	}
}

func (c *commit) addCheckRun(check github.CheckRun) {
	switch {
	case check.Status == "in_progress":
		c.about.OtherRunning = append(c.about.OtherRunning, check.Name)
	case check.Status != "completed":
		c.about.NotStarted = append(c.about.NotStarted, check.Name)
	case check.Conclusion == "success":
	case check.Conclusion == "skipped", check.Conclusion == "neutral":
		c.about.OtherSkipped = append(c.about.OtherSkipped, check.Name)
	default:
		c.about.OtherFailed = append(c.about.OtherFailed, check.Name)
	}
}

// sortNames makes up for GitHub, which promises no order of check runs.
func (c *commit) sortNames() {
	for _, names := range [][]string{c.about.NotStarted, c.about.OtherFailed, c.about.OtherRunning, c.about.OtherSkipped} {
		slices.Sort(names)
	}
}

func (p *Publisher) fingerprint(c commit, contexts []job) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %t %v %q\n", p.Settings, p.Markdown.QuotePrivate, c.about, c.rules)
	for _, j := range contexts {
		// A description is left out: Prow changes it without any change in the job.
		fmt.Fprintln(hash, j.context, j.run, j.shown.State, j.status.State, j.hasRun(), j.overridden())
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// rulesOf reads the rule file from the base branch: the head is the author's, who
// could explain their own failure away. It reads each branch's once.
func (p *Publisher) rulesOf(ctx context.Context, pull github.Pull) ([]byte, error) {
	key := pull.Repo.String() + "@" + pull.Base
	if content, ok := p.ruleFiles.Load(key); ok {
		return content.([]byte), nil
	}
	content, err := p.GitHub.File(ctx, pull.Repo, pull.Base, rulesFile)
	if err != nil && !github.IsNotFound(err) {
		return nil, err
	}
	p.ruleFiles.Store(key, content)
	return content, nil
}
