package artifact

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/smithy-go/logging"
)

// s3Settings is the file that Prow's --s3-credentials-file names.
type s3Settings struct {
	Region       string `json:"region"`
	Endpoint     string `json:"endpoint"`
	Insecure     bool   `json:"insecure"`
	PathStyle    bool   `json:"s3_force_path_style"`
	AccessKey    string `json:"access_key"`
	SecretKey    string `json:"secret_key"`
	SessionToken string `json:"session_token"`

	credentials aws.CredentialsProvider
	// profileEndpoint is the endpoint_url of the AWS profile.
	profileEndpoint string
}

func loadS3Settings(ctx context.Context, name string) (s3Settings, error) {
	switch name {
	case "":
		return s3Settings{}, nil
	case DefaultCredentials:
		return defaultS3Settings(ctx)
	}
	return readS3Settings(name)
}

// defaultS3Settings is the only function that uses AWS's default credential chain, which ends at the instance metadata service.
func defaultS3Settings(ctx context.Context) (s3Settings, error) {
	found, err := config.LoadDefaultConfig(ctx, config.WithLogger(logging.Nop{}))
	if err == nil {
		_, err = found.Credentials.Retrieve(ctx)
	}
	if err != nil {
		return s3Settings{}, fmt.Errorf("no default AWS credentials (log in with the aws tool, or name Prow's credentials file): %w", err)
	}
	return s3Settings{Region: found.Region, profileEndpoint: aws.ToString(found.BaseEndpoint), credentials: found.Credentials}, nil
}

func readS3Settings(name string) (s3Settings, error) {
	var s s3Settings
	data, err := readCredentialsFile(name)
	if err != nil {
		return s, fmt.Errorf("cannot read S3 credentials %s: %s", name, Reason(err))
	}
	// The parser's error could quote a key, so it is not shown.
	if json.Unmarshal(data, &s) != nil || s.Region+s.Endpoint+s.AccessKey+s.SecretKey == "" {
		return s, fmt.Errorf("%s does not hold S3 credentials: name a JSON file with region, endpoint, access_key and secret_key", name)
	}
	if (s.AccessKey == "") != (s.SecretKey == "") {
		return s, fmt.Errorf("%s has only one of access_key and secret_key", name)
	}
	if s.Endpoint != "" {
		// Prow's starter manifests give an endpoint with no scheme, and mean plain HTTP by "insecure".
		if !strings.Contains(s.Endpoint, "://") {
			scheme := "https://"
			if s.Insecure {
				scheme = "http://"
			}
			s.Endpoint = scheme + s.Endpoint
		}
		parsed, err := url.Parse(s.Endpoint)
		if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
			return s, fmt.Errorf("the endpoint in %s is not an address such as https://HOST:PORT", name)
		}
	}
	// For a file with no keys Prow searches for credentials. whyred reads anonymously.
	if s.AccessKey != "" {
		s.credentials = credentials.NewStaticCredentialsProvider(s.AccessKey, s.SecretKey, s.SessionToken)
	}
	return s, nil
}

// fillFromEnvironment takes the region and the endpoint from AWS's variables where the settings have none.
// The credentials among those variables are not used.
func (s *s3Settings) fillFromEnvironment(endpoint string) error {
	env, err := config.NewEnvConfig()
	if err != nil {
		return err
	}
	s.Region = cmp.Or(s.Region, env.Region, "us-east-1")
	if s.Endpoint == "" {
		forS3, _, _ := env.GetServiceBaseEndpoint(context.Background(), "S3") // it only reads a variable
		s.Endpoint = cmp.Or(endpoint, forS3, env.BaseEndpoint, s.profileEndpoint)
		// Most servers other than Amazon's have no host name per bucket.
		s.PathStyle = s.PathStyle || s.Endpoint != ""
	}
	return nil
}

// readCredentialsFile allows for a byte order mark, which editors on Windows add.
func readCredentialsFile(name string) ([]byte, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	text, err := Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(text)
}
