package github

import (
	"context"
	"errors"
	"net/http"
	"time"

	gogithub "github.com/google/go-github/v60/github"
)

// Comment is a comment on a pull request. A later comment has a higher ID.
type Comment struct {
	ID                int64
	Author, Body, URL string
	// Edited is when it was made or last changed.
	Edited time.Time
}

func newComment(from *gogithub.IssueComment) Comment {
	return Comment{ID: from.GetID(), Author: from.GetUser().GetLogin(), Body: from.GetBody(), URL: from.GetHTMLURL(),
		Edited: from.GetUpdatedAt().Time}
}

// Login returns the account that the token comments as.
func (c *Client) Login(ctx context.Context) (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	if c.login == "" {
		c.login, err = c.askLogin(ctx)
	}
	return c.login, err
}

func (c *Client) askLogin(ctx context.Context) (string, error) {
	if c.app != nil {
		login, err := c.app.login(ctx)
		return login, c.explain("learn the GitHub App's name", err)
	}
	user, _, err := c.api("").Users.Get(ctx, "")
	err = c.explain("learn the token's account", err)
	if status(err) == http.StatusForbidden {
		return "", errors.New("GitHub will not name the token's account; for an App's token, pass --github-login 'APP-SLUG[bot]'")
	}
	return user.GetLogin(), err
}

// Comments lists a pull request's comments, oldest first.
func (c *Client) Comments(ctx context.Context, ref PullRef) ([]Comment, error) {
	if err := ref.check(); err != nil {
		return nil, err
	}
	all, err := allPages(func(page gogithub.ListOptions) ([]*gogithub.IssueComment, *gogithub.Response, error) {
		return c.api(ref.Org).Issues.ListComments(ctx, ref.Org, ref.Name, ref.Number, &gogithub.IssueListCommentsOptions{ListOptions: page})
	})
	var comments []Comment
	for _, comment := range all {
		comments = append(comments, newComment(comment))
	}
	return comments, c.explain("read the comments of "+ref.String(), err)
}

// CreateComment is not repeated after an error for which [MayHaveLanded] is true.
func (c *Client) CreateComment(ctx context.Context, ref PullRef, body string) (Comment, error) {
	if err := ref.check(); err != nil {
		return Comment{}, err
	}
	comment, _, err := c.api(ref.Org).Issues.CreateComment(ctx, ref.Org, ref.Name, ref.Number, &gogithub.IssueComment{Body: &body})
	return newComment(comment), c.explain("comment on "+ref.String(), err)
}

// EditComment replaces the body of a comment that Comments returned.
func (c *Client) EditComment(ctx context.Context, ref PullRef, id int64, body string) error {
	_, _, err := c.api(ref.Org).Issues.EditComment(ctx, ref.Org, ref.Name, id, &gogithub.IssueComment{Body: &body})
	return c.explain("edit the comment on "+ref.String(), err)
}

// DeleteComment succeeds also when the comment is gone already.
func (c *Client) DeleteComment(ctx context.Context, ref PullRef, id int64) error {
	_, err := c.api(ref.Org).Issues.DeleteComment(ctx, ref.Org, ref.Name, id)
	err = c.explain("delete a second comment on "+ref.String(), err)
	if IsNotFound(err) {
		return nil
	}
	return err
}
