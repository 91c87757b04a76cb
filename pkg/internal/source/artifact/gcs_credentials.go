package artifact

import (
	"encoding/json"
	"fmt"

	"cloud.google.com/go/auth"
	"cloud.google.com/go/auth/credentials"
	"cloud.google.com/go/storage"
)

func loadGoogleCredentials(name string) (*auth.Credentials, error) {
	options := &credentials.DetectOptions{Scopes: []string{storage.ScopeReadOnly}}
	if name == DefaultCredentials {
		found, err := credentials.DetectDefault(options)
		if err != nil {
			return nil, fmt.Errorf("no default Google credentials (run \"gcloud auth application-default login\", or name a key file): %w", err)
		}
		return found, nil
	}
	data, err := readCredentialsFile(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read Google credentials %s: %s", name, Reason(err))
	}
	var key struct {
		Type credentials.CredType `json:"type"`
	}
	// The parser's error could quote the key, so it is not shown.
	if json.Unmarshal(data, &key) != nil || key.Type == "" {
		return nil, fmt.Errorf("%s does not hold Google credentials: name a JSON key file", name)
	}
	found, err := credentials.NewCredentialsFromJSON(key.Type, data, options)
	if err != nil {
		return nil, fmt.Errorf("cannot use Google credentials %s: %w", name, err)
	}
	return found, nil
}
