package triage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"github.com/whyred/whyred/pkg/internal/pipeline"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
)

// The errors of Analyze that a caller may want to tell apart with errors.Is,
// besides those of its context.
var (
	// ErrNotFound is a target that does not exist or holds nothing.
	ErrNotFound = errors.New("target not found")
	// ErrNeedsCredentials is a bucket that refused an anonymous reader.
	ErrNeedsCredentials = errors.New("bucket needs credentials")
)

// targetError is one line that names the target, the cause and the fix.
type targetError struct {
	target, problem string
	causes          []error
}

func (e *targetError) Error() string   { return fmt.Sprintf("cannot read %s: %s", e.target, e.problem) }
func (e *targetError) Unwrap() []error { return e.causes }

func (a *Analyzer) runError(run prow.Location, err error) error {
	problem, causes := artifact.Reason(err), []error{err}
	switch {
	case errors.Is(err, artifact.ErrNoBucket) && artifact.IsS3(run.Bucket):
		problem = "no such bucket; if it is not at Amazon, the S3 credentials file must give its endpoint"
		causes = append(causes, ErrNotFound)
	case errors.Is(err, artifact.ErrNoBucket):
		problem = "no such bucket; check the link, which may use an old name for it"
		causes = append(causes, ErrNotFound)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, pipeline.ErrEmpty):
		problem = "no such run; check the link (buckets delete old runs)"
		causes = append(causes, ErrNotFound)
	case errors.Is(err, artifact.ErrForbidden) && !a.buckets.HasCredentials(run.Bucket):
		problem = "the bucket is private"
		causes = append(causes, ErrNeedsCredentials, &artifact.PrivateError{Bucket: run.Bucket})
	case errors.Is(err, artifact.ErrForbidden) && artifact.IsS3(run.Bucket):
		problem = "the bucket refused the credentials; they must be valid, and allow s3:GetObject and s3:ListBucket on it"
	case errors.Is(err, artifact.ErrForbidden):
		problem = "the bucket refused the credentials; they need the role storage.objectViewer on it"
	case !contextEnded(err):
		problem += "; check the network, or try again later"
	}
	if moved := prow.MovedTo(run.Bucket); moved != "" && (errors.Is(err, artifact.ErrForbidden) || errors.Is(err, fs.ErrNotExist)) {
		problem = "OpenShift's public results have moved to gs://" + moved + ", but this run was not found there; under the old name, " + problem
	}
	return &targetError{run.String(), problem, causes}
}

func localError(target string, err error) error {
	problem, causes := strings.TrimPrefix(artifact.Reason(err), fileName(target)+": "), []error{err}
	if target == "-" {
		target = "standard input"
	}
	_, overLimit := errors.AsType[*artifact.LimitError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		problem = "no such file or directory; give a path, or a link that starts with https://, gs:// or s3://"
		causes = append(causes, ErrNotFound)
	case errors.Is(err, pipeline.ErrEmpty):
		problem = "it is empty; give a job's artifacts or a log"
		causes = append(causes, ErrNotFound)
	case errors.Is(err, fs.ErrPermission):
		problem += "; make it readable for this user"
	case artifact.IsDamage(err):
		problem += "; download it again"
	case overLimit, strings.Contains(problem, "the limit of"):
		problem += "; give only the part that matters"
	case !contextEnded(err) && !strings.Contains(problem, "; "):
		problem += "; give a text file, or a job's artifacts as a directory, .tar.gz, .tar or .zip"
	}
	return &targetError{target, problem, causes}
}

func contextEnded(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}
