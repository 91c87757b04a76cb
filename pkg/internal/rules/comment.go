package rules

import (
	"slices"

	"gopkg.in/yaml.v3"
)

// Comment is what a repository's file says about the comment on its pull requests.
// The zero value comments on every job.
type Comment struct {
	Disabled bool
	ignored  condition
}

// Ignores is true for a job that is left out, by its name or by that of its commit status.
func (c Comment) Ignores(job, context string) bool {
	return len(c.ignored) > 0 && c.ignored.holds(job, context)
}

// CommentSettings reads only the comment's settings from a repository's file, so that a
// mistake in a rule does not switch comments back on. [Set.WithRepository] reports mistakes.
func CommentSettings(file []byte) Comment {
	l := loader{inRepository: true, settingsOnly: true}
	if text, err := repositoryText(file); err == nil && len(file) > 0 {
		l.addFile(RepositoryFile, text, true)
	}
	return l.comment
}

type commentEntry struct {
	Enabled    *bool `yaml:"enabled"`
	IgnoreJobs List  `yaml:"ignore_jobs"`
}

func (l *loader) addComment(file string, node *yaml.Node) {
	if node.IsZero() || node.Tag == "!!null" {
		return
	}
	var entry commentEntry
	// After a mistake, the fields that did decode still apply.
	l.decodeEntry(file, node, &entry, `comment is a mapping such as "comment: {enabled: false}"`)
	if entry.Enabled != nil {
		l.comment.Disabled = !*entry.Enabled
	}
	ignored := l.compileCondition("ignore_jobs", entry.IgnoreJobs, l.failIn(file, node, "comment"))
	l.comment.ignored = slices.Concat(l.comment.ignored, ignored)
}

// HasCommentSettings is true when a file switches the comment off or leaves jobs out.
func (s *Set) HasCommentSettings() bool {
	return s.loaded.comment.Disabled || len(s.loaded.comment.ignored) > 0
}
