package artifact_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

func TestGoogleCredentialsAreSentOnlyWhenAskedFor(t *testing.T) {
	b := newBucket(t, inGCS, files{"log": "text"}, func(_ int64, w http.ResponseWriter, r *http.Request, healthy http.Handler) {
		switch {
		case r.URL.Path == "/token":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"access_token": "granted", "token_type": "Bearer", "expires_in": 3600}`)
		case r.Header.Get("Authorization") == "Bearer granted":
			healthy.ServeHTTP(w, r)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	key, err := json.Marshal(map[string]string{
		"type": "external_account_authorized_user", "token_url": b.url + "/token",
		"client_id": "id", "client_secret": "made-up", "refresh_token": "made-up",
	})
	require.NoError(t, err)
	keyFile := writeFile(t, string(key))
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", keyFile)

	for credentials, want := range map[string]string{
		"": "gap: the bucket refused access", keyFile: "text", artifact.DefaultCredentials: "text",
	} {
		b.connect(t, artifact.Options{GCSCredentials: credentials})
		assert.Equal(t, files{"log": want}, read(t.Context(), b.source, "log"))
	}

	_, err = artifact.NewClient(t.Context(), artifact.Options{GCSCredentials: writeFile(t, "not JSON")})
	assert.ErrorContains(t, err, "saved does not hold Google credentials")
}
