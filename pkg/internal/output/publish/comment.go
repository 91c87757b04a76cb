package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/output/github"
	"github.com/whyred/whyred/pkg/internal/output/markdown"
	"github.com/whyred/whyred/pkg/internal/rules"
)

const maxWriteAttempts = 4

// writer creates or edits our one comment so that it shows the view, and records what it did in outcome.
type writer struct {
	*Publisher
	ref     github.PullRef
	view    view
	outcome *Outcome
	// ours is the last listing of our comments.
	ours []github.Comment
	// listed is set when the pull request comes from a listing, which may be minutes old.
	listed *github.Pull
	// mayCreate is nil when there is no cap on new comments.
	mayCreate func() bool
	// wrote is true once GitHub may have changed.
	wrote bool
}

// write lists the comments again after a POST. That finds a comment that was stored
// although the request failed, and any duplicate from a concurrent writer.
func (w *writer) write(ctx context.Context) error {
	var lastErr error
	for attempt := 0; ; attempt++ {
		body := w.compose()
		if proceed, err := w.mayWrite(ctx, body); !proceed {
			return err
		}
		if len(w.ours) > 0 {
			lastErr = w.keepOldest(ctx, body)
			if !github.IsNotFound(lastErr) { // or else it was deleted since the listing
				return lastErr
			}
		}
		if attempt == maxWriteAttempts {
			return cmp.Or(lastErr, errors.New("the comment on "+w.ref.String()+" is deleted as soon as it is created"))
		}
		if len(w.ours) == 0 {
			w.wrote, w.outcome.Action = true, Created
			lastErr = w.create(ctx, w.ref, body)
			if lastErr != nil && !github.MayHaveLanded(lastErr) {
				return lastErr
			} else if lastErr != nil {
				pause(ctx, w.GitHub.RetryWait()<<attempt)
			}
		}
		ours, err := w.listOurs(ctx, w.ref)
		if err != nil {
			return err
		}
		w.ours = ours
	}
}

// compose fills in the outcome's digest and body, and returns the body with its state.
func (w *writer) compose() string {
	var stored state
	if len(w.ours) > 0 {
		stored = stateOf(w.ours[0].Body)
	}
	digest, runs := w.view.digest(stored.Runs)
	body := markdown.Comment(digest, w.Markdown)
	w.outcome.Digest, w.outcome.Body = digest, body
	next := state{
		Fingerprint: w.view.fingerprint, Settings: w.settings(w.view.commit), Release: w.Release, Text: shortHash(visiblePart(body)),
		Provisional: isProvisional(digest) || len(digest.Pull.Remembered) > 0, Outage: w.view.metOutage(),
		Commit: fmt.Sprintf("%.12s", w.view.about.Commit), Awaited: w.view.awaited(), Runs: runs,
	}
	return body + next.line(w.Markdown)
}

// mayWrite decides whether to write. If not, it records the reason in the outcome.
func (w *writer) mayWrite(ctx context.Context, body string) (bool, error) {
	if !w.DryRun && !w.GitHub.HasToken() {
		return false, ErrNoToken
	}
	reason := w.reasonNotToWrite()
	if reason == "" && len(w.ours) == 0 && github.IsOutage(w.view.rulesErr) {
		return false, w.view.rulesErr // the file may switch comments off
	}
	if reason == "" && w.listed != nil && w.changesCommit(body) {
		listed := w.listed
		w.listed = nil
		now, err := w.GitHub.Pull(ctx, w.ref)
		if err != nil {
			return false, err
		}
		if now.Head != listed.Head || now.Open != listed.Open || now.Locked {
			reason = fmt.Sprintf("%s has changed since it was listed", w.ref)
		}
	}
	switch {
	case reason != "":
		w.outcome.Action, w.outcome.Reason = Skipped, reason
		return false, nil
	case len(w.ours) == 0 && !w.wrote && w.mayCreate != nil && !w.mayCreate():
		w.outcome.Action = Deferred
		return false, nil
	}
	return true, nil
}

// changesCommit is true for a new comment, and for an edit that would make it one about another commit.
// Any other edit leaves the comment no more out of date than it was, even if the PR has moved on.
func (w *writer) changesCommit(body string) bool {
	return len(w.ours) == 0 || stateOf(w.ours[0].Body).Commit != stateOf(body).Commit
}

func (w *writer) reasonNotToWrite() string {
	switch creates := len(w.ours) == 0; {
	case w.DryRun:
		return "this is a dry run"
	case creates && w.view.comment.Disabled:
		return switchedOff(w.ref)
	case creates && w.outcome.Digest.Failed == 0:
		return fmt.Sprintf("nothing is known to have failed, and %s has no comment to correct", w.ref)
	case !creates && w.view.wouldErase(w.ours[0].Body, stateOf(w.ours[0].Body)):
		return fmt.Sprintf("a run that the comment on %s explains cannot be read in full now", w.ref)
	}
	return ""
}

func switchedOff(ref github.PullRef) string {
	return fmt.Sprintf("the %s of %s switches comments off", rules.RepositoryFile, ref.Repo)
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
func (w *writer) keepOldest(ctx context.Context, body string) error {
	oldest := w.ours[0]
	w.outcome.URL = oldest.URL
	action := Unchanged
	if !isUpToDate(oldest.Body, body) {
		if err := w.GitHub.EditComment(ctx, w.ref, oldest.ID, body); err != nil {
			return err
		}
		w.wrote, action = true, Edited
	}
	if w.outcome.Action != Created && w.outcome.Action != Edited {
		w.outcome.Action = action
	}
	for _, duplicate := range w.ours[1:] {
		// The duplicate may have had newer text, so the caller must check the runs again.
		w.wrote = true
		if err := w.GitHub.DeleteComment(ctx, w.ref, duplicate.ID); err != nil {
			return err
		}
	}
	return nil
}

// isUpToDate ignores changes to the hidden state alone, since an edit would make an idle PR look active.
// A stored state that does not match its comment's text does need an edit, or no pass could ever trust it.
func isUpToDate(stored, body string) bool {
	return visiblePart(stored) == visiblePart(body) && stateOf(stored).describes(stored)
}

// hasMarker requires the marker at the very start or, in case someone edited the top, our state at the very
// end. The position matters: an account shared with Prow also writes replies that quote other comments.
func hasMarker(body string) bool {
	if strings.HasPrefix(body, markdown.Marker) {
		return true
	}
	_, encoded := split(body)
	return strings.HasSuffix(strings.TrimSpace(body), statePrefix+encoded+stateSuffix) && stateOf(body).Fingerprint != ""
}

func (p *Publisher) marked(ctx context.Context, ref github.PullRef) ([]github.Comment, error) {
	comments, err := p.GitHub.Comments(ctx, ref)
	return slices.DeleteFunc(comments, func(c github.Comment) bool { return !hasMarker(c.Body) }), err
}

// listOurs returns the comments with our marker and our author, oldest first.
func (p *Publisher) listOurs(ctx context.Context, ref github.PullRef) ([]github.Comment, error) {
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
	// A page that shifts between two requests shows a comment twice. Deleting that as a duplicate would lose it.
	return slices.CompactFunc(comments, func(a, b github.Comment) bool { return a.ID == b.ID }), nil
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
