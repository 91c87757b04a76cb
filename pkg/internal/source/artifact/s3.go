package artifact

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// s3Store is Amazon S3, or a server that speaks its protocol.
type s3Store struct {
	// client is made on first use, so that a command that reads no S3 bucket does not pay for it.
	client    func() (*s3.Client, error)
	transport *guardedTransport
	// credentials is nil for anonymous access.
	credentials aws.CredentialsProvider
	// regions maps a bucket to the region that S3 has redirected it to.
	regions sync.Map
}

func newS3Store(ctx context.Context, opts Options) (*s3Store, error) {
	settings, err := loadS3Settings(ctx, opts.S3Credentials)
	if err != nil {
		return nil, err
	}
	s := &s3Store{transport: newGuardedTransport(opts), credentials: settings.credentials}
	if settings.Insecure {
		s.transport.base.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	}
	s.client = sync.OnceValues(func() (*s3.Client, error) {
		if err := settings.fillFromEnvironment(opts.S3Endpoint); err != nil {
			return nil, err
		}
		options := s3.Options{
			// Go would follow a redirect with a signature that was made for another host.
			HTTPClient:  &http.Client{Transport: s.transport, CheckRedirect: refuseRedirect},
			Credentials: s.credentials, Region: settings.Region, UsePathStyle: settings.PathStyle, Retryer: aws.NopRetryer{},
		}
		if settings.Endpoint != "" {
			options.BaseEndpoint = &settings.Endpoint
		}
		return s3.New(options), nil
	})
	return s, nil
}

func refuseRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }

// call makes a request in the bucket's region. Links do not name the region, so it is learned from S3's error response.
func (s *s3Store) call(bucket string, request func(*s3.Client, func(*s3.Options)) error) error {
	client, err := s.client()
	if err != nil {
		return err
	}
	var region string
	inRegion := func(o *s3.Options) {
		if known, ok := s.regions.Load(bucket); ok {
			o.Region = known.(string)
		}
		region = o.Region
	}
	err = request(client, inRegion)
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		if actual := reply.Response.Header.Get("X-Amz-Bucket-Region"); actual != "" && actual != region {
			s.regions.Store(bucket, actual)
			err = request(client, inRegion)
		}
	}
	return s.translate(err)
}

func (s *s3Store) list(ctx context.Context, bucket string, q Query, token string) ([]Object, string, error) {
	// Without the encoding, one control character in a name would make the page invalid XML.
	input := &s3.ListObjectsV2Input{Bucket: &bucket, Prefix: &q.Prefix, EncodingType: types.EncodingTypeUrl}
	if !q.Recursive {
		input.Delimiter = aws.String("/")
	}
	if token != "" {
		input.ContinuationToken = &token
	} else if q.Start != "" {
		// StartAfter leaves out the name itself, so start a little earlier.
		input.StartAfter = aws.String(strings.ToValidUTF8(q.Start[:len(q.Start)-1], ""))
	}
	var output *s3.ListObjectsV2Output
	err := s.call(bucket, func(client *s3.Client, inRegion func(*s3.Options)) (err error) {
		output, err = client.ListObjectsV2(ctx, input, inRegion)
		return err
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "", ErrNoBucket
	case err != nil:
		return nil, "", err
	case output.Name == nil && output.IsTruncated == nil:
		return nil, "", errNotS3
	}

	page := slices.DeleteFunc(listedObjects(output), func(object Object) bool { return object.Name < q.Start })
	return page, aws.ToString(output.NextContinuationToken), nil
}

// errNotS3 is returned for a successful response that is not a listing, such as the web page of a server's console.
var errNotS3 = errors.New("the endpoint does not answer as an S3 server")

func listedObjects(output *s3.ListObjectsV2Output) []Object {
	decode := func(listed *string) string {
		name := aws.ToString(listed)
		// Some servers ignore the request for encoding.
		if decoded, err := url.QueryUnescape(name); err == nil && output.EncodingType == types.EncodingTypeUrl {
			return decoded
		}
		return name
	}
	var objects []Object
	for _, object := range output.Contents {
		objects = append(objects, Object{Name: decode(object.Key), Size: aws.ToInt64(object.Size)})
	}
	for _, dir := range output.CommonPrefixes {
		objects = append(objects, Object{Name: decode(dir.Prefix), Dir: true})
	}
	return objects
}

func (s *s3Store) open(ctx context.Context, bucket, name string, offset int64, version string) (io.ReadCloser, string, error) {
	input := &s3.GetObjectInput{Bucket: &bucket, Key: &name}
	if offset > 0 {
		input.Range = aws.String(fmt.Sprintf("bytes=%d-", offset))
	}
	var output *s3.GetObjectOutput
	err := s.call(bucket, func(client *s3.Client, inRegion func(*s3.Options)) (err error) {
		output, err = client.GetObject(ctx, input, inRegion)
		return err
	})
	if err != nil {
		return nil, "", err
	}
	etag := aws.ToString(output.ETag)
	continues := etag == version && strings.HasPrefix(aws.ToString(output.ContentRange), fmt.Sprintf("bytes %d-", offset))
	if offset > 0 && !continues {
		_ = output.Body.Close()
		return nil, "", errKeptBreaking
	}
	return output.Body, etag, nil
}

// translate turns the SDK's errors into this package's.
func (s *s3Store) translate(err error) error {
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		switch refusal.ErrorCode() {
		case "NoSuchBucket", "InvalidBucketName":
			return ErrNoBucket
		case "ExpiredToken", "InvalidToken", "AuthorizationHeaderMalformed": // these come as 400
			return ErrForbidden
		}
	}
	reply, ok := errors.AsType[*smithyhttp.ResponseError](err)
	switch {
	case !ok:
		return err
	case reply.HTTPStatusCode() == http.StatusNotFound:
		return fs.ErrNotExist
	case reply.HTTPStatusCode() == http.StatusBadRequest && s.credentials == nil:
		return ErrForbidden // some servers, such as rclone, take a missing signature for a malformed one
	case reply.HTTPStatusCode() >= 300:
		return errorForStatus(reply.HTTPStatusCode())
	}
	// The connection failed or the body was cut. The wrappers hold a request id, and a gap's reason must not vary.
	return reply.Err
}
