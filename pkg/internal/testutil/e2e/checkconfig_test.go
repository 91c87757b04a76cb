//go:build e2e

package e2e

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

// filled returns a file of the repository with its placeholders replaced, the given ones first.
func filled(t *testing.T, file string, replacements ...string) string {
	content, err := os.ReadFile(filepath.Join("../../../..", file))
	require.NoError(t, err)
	replacements = append(replacements,
		"REGISTRY", "registry.example.com", "ORG", "acme", "REPO", "gears", "APP_ID", "1", "PROW_NAMESPACE", "ci")
	return strings.NewReplacer(replacements...).Replace(string(content))
}

func checkconfig(t *testing.T, jobs string) (output string, err error) {
	file := filepath.Join(t.TempDir(), "jobs.yaml")
	require.NoError(t, os.WriteFile(file, []byte(jobs), 0o600))
	cmd := exec.CommandContext(t.Context(), "checkconfig", "--strict", "--config-path=testdata/prow-config.yaml", "--job-config-path="+file,
		"--include-default-warnings", "--warnings=unknown-fields-all",
		// That check needs a live Prow's list of clusters, and looks for Google credentials to read it.
		"--exclude-warning=validate-cluster-field")
	cmd.Env = []string{}
	printed, err := cmd.CombinedOutput()
	return string(printed), err
}

func TestCheckconfigAcceptsTheManifests(t *testing.T) {
	for _, file := range []string{"ci/periodic.yaml", "ci/postsubmit.yaml"} {
		jobs := filled(t, file)
		output, err := checkconfig(t, jobs)
		assert.NoError(t, err, "%s: %s", file, output)

		output, err = checkconfig(t, strings.Replace(jobs, "grace_period:", "grace_periods:", 1))
		assert.Error(t, err, file)
		assert.Contains(t, output, "grace_periods", "a mistake is noticed")
	}
}

func TestCheckconfigAcceptsTheOpenShiftRoute(t *testing.T) {
	page := filled(t, "docs/setup.md")
	image := regexp.MustCompile("quay-proxy[^`]+").FindString(page)
	var pin map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(regexp.MustCompile("(?m)^ +cluster: app.ci[^`]+").FindString(page)), &pin))
	require.Contains(t, pin, "labels")

	var config struct{ Periodics []map[string]any }
	require.NoError(t, yaml.Unmarshal([]byte(filled(t, "ci/periodic.yaml", "REGISTRY/ci/whyred:latest", image)), &config))
	maps.Copy(config.Periodics[0], pin)
	jobs, err := yaml.Marshal(config)
	require.NoError(t, err)
	output, err := checkconfig(t, string(jobs))
	assert.NoError(t, err, output)
}
