package prow

import (
	"context"
	"errors"
	"io/fs"
	"path"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// MovedTo returns the bucket that replaced one, or "". OpenShift's Deck maps its
// old names itself, so links with them still circulate, and still open.
func MovedTo(bucket string) string {
	if bucket == "origin-ci-test" || bucket == "test-platform-results" {
		return "test-platform-results-public"
	}
	return ""
}

// followMove returns the run in the new bucket if only that one has it. The old
// bucket still serves older runs to those with credentials.
func followMove(ctx context.Context, client *artifact.Client, run Location) Location {
	moved := run
	moved.Bucket = MovedTo(run.Bucket)
	if moved.Bucket == "" {
		return run
	}
	file := path.Join(run.ID(), StartedFile)
	if parseLayout(run.Path).alias {
		file = run.ID() + ".txt"
	}
	probe := func(bucket string) error {
		_, err := artifact.ReadAll(ctx, client.Source(bucket, path.Dir(run.Path)), file)
		return err
	}
	if isInaccessible(probe(run.Bucket)) && probe(moved.Bucket) == nil {
		return moved
	}
	return run
}

func isInaccessible(err error) bool {
	return errors.Is(err, artifact.ErrForbidden) || errors.Is(err, fs.ErrNotExist)
}
