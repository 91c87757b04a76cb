package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/github"
	"github.com/whyred/whyred/pkg/internal/render/markdown"
)

const maxWriteAttempts = 4

// write leaves one comment of ours that shows the view, and records what that
// took. Each write is followed by a new listing, which finds a POST that landed
// although it failed, and the twin that a race made.
func (p *Publisher) write(ctx context.Context, v view, outcome *Outcome) (wrote bool, err error) {
	ref := outcome.Pull
	var lastErr error
	for attempt := 0; ; attempt++ {
		ours, err := p.ours(ctx, ref)
		body := p.compose(v, ours, outcome)
		if err != nil {
			return wrote, err
		}
		if !p.DryRun && !p.GitHub.HasToken() {
			return false, ErrNoToken
		}
		if reason := p.reasonNotToWrite(v, ours, outcome); reason != "" {
			outcome.Action, outcome.Reason = Skipped, reason
			return wrote, nil
		}
		if len(ours) > 0 {
			outcome.URL = ours[0].URL
			changed, err := p.keepOldest(ctx, ours, body, outcome)
			if wrote = wrote || changed; !github.IsNotFound(err) {
				return wrote, err
			}
			lastErr = err // deleted since the listing
		}
		if attempt == maxWriteAttempts {
			return wrote, cmp.Or(lastErr, errors.New("the comment on "+ref.String()+" vanishes as soon as it is made"))
		}
		if len(ours) == 0 {
			wrote, outcome.Action = true, Created
			if lastErr = p.create(ctx, ref, body); lastErr != nil && !github.MayHaveLanded(lastErr) {
				return wrote, lastErr
			} else if lastErr != nil {
				pause(ctx, p.GitHub.RetryWait()<<attempt)
			}
		}
	}
}

// compose fills in the outcome's digest and body, and returns the body with its
// state. It comes after the listing, so as to keep what another writer has just said.
func (p *Publisher) compose(v view, ours []github.Comment, outcome *Outcome) string {
	var current github.Comment
	if len(ours) > 0 {
		current = ours[0]
	}
	held := stateOf(current.Body)
	next := state{Fingerprint: v.fingerprint}
	outcome.Digest, next.Runs = v.digest(held.Runs)
	outcome.Body = markdown.Comment(outcome.Digest, p.Markdown)
	if next.Provisional = isProvisional(outcome.Digest); next.Provisional && held.Fingerprint == next.Fingerprint {
		if next.Rechecks = held.Rechecks; held.dueForRecheck(current.Edited) {
			next.Rechecks++
		}
	}
	return outcome.Body + next.line(p.Markdown)
}

func (p *Publisher) reasonNotToWrite(v view, ours []github.Comment, outcome *Outcome) string {
	switch {
	case p.DryRun:
		return "this is a dry run"
	case len(ours) == 0 && outcome.Digest.Failed == 0:
		return fmt.Sprintf("nothing is known to have failed, and %s has no comment to correct", outcome.Pull)
	case len(ours) > 0 && v.wouldErase(ours[0].Body, stateOf(ours[0].Body)):
		return fmt.Sprintf("a run that the comment on %s explains cannot be read in full now", outcome.Pull)
	}
	return ""
}

func (p *Publisher) create(ctx context.Context, ref github.PullRef, body string) error {
	login, err := p.GitHub.Login(ctx)
	if err != nil {
		return err
	}
	comment, err := p.GitHub.CreateComment(ctx, ref, body)
	if err != nil || strings.EqualFold(comment.Author, login) {
		return err
	}
	// No later run would recognise this comment, so each would add another.
	mistake := fmt.Errorf("the token comments as %q, not as %q; correct --github-login", comment.Author, login)
	if err := p.GitHub.DeleteComment(ctx, ref, comment.ID); err != nil {
		return fmt.Errorf("%w (%s)", mistake, err.Error())
	}
	return mistake
}

// keepOldest gives the oldest comment the body and deletes the rest.
func (p *Publisher) keepOldest(ctx context.Context, ours []github.Comment, body string, outcome *Outcome) (changed bool, err error) {
	if sameText(ours[0].Body, body) {
		if outcome.Action != Created && outcome.Action != Edited {
			outcome.Action = Unchanged
		}
	} else {
		if err := p.GitHub.EditComment(ctx, outcome.Pull, ours[0].ID, body); err != nil {
			return false, err
		}
		if changed = true; outcome.Action != Created {
			outcome.Action = Edited
		}
	}
	for _, twin := range ours[1:] {
		// The twin may have been the newer text, so this calls for another look too.
		changed = true
		if err := p.GitHub.DeleteComment(ctx, outcome.Pull, twin.ID); err != nil {
			return changed, err
		}
	}
	return changed, nil
}

// sameText allows for GitHub's trimming, and for the line ends of its web editor.
func sameText(stored, body string) bool {
	return strings.TrimSpace(strings.ReplaceAll(stored, "\r\n", "\n")) == strings.TrimSpace(body)
}

// hasMarker wants it at the very start: an account shared with Prow also writes
// replies that quote other comments.
func hasMarker(body string) bool { return strings.HasPrefix(body, markdown.Marker) }

func (p *Publisher) marked(ctx context.Context, ref github.PullRef) ([]github.Comment, error) {
	comments, err := p.GitHub.Comments(ctx, ref)
	return slices.DeleteFunc(comments, func(c github.Comment) bool { return !hasMarker(c.Body) }), err
}

// ours returns the comments with our marker and our author, oldest first.
func (p *Publisher) ours(ctx context.Context, ref github.PullRef) ([]github.Comment, error) {
	if !p.GitHub.HasToken() {
		return nil, nil
	}
	comments, err := p.marked(ctx, ref)
	if err != nil || len(comments) == 0 {
		return nil, err
	}
	login, err := p.GitHub.Login(ctx)
	if err != nil {
		return nil, err
	}
	comments = slices.DeleteFunc(comments, func(c github.Comment) bool { return !strings.EqualFold(c.Author, login) })
	slices.SortFunc(comments, func(a, b github.Comment) int { return cmp.Compare(a.ID, b.ID) })
	// A page that shifts between two requests shows a comment twice, and it is no twin of itself.
	return slices.CompactFunc(comments, func(a, b github.Comment) bool { return a.ID == b.ID }), nil
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
