package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
)

// TestTheRecommendedSetUp runs the whyred commands of docs/setup.md as they are written, and then the periodic's.
func TestTheRecommendedSetUp(t *testing.T) {
	page, err := os.ReadFile("../../docs/setup.md")
	require.NoError(t, err)
	steps, _, _ := strings.Cut(string(page), "\n## OpenShift CI")
	var file struct {
		Periodics []struct {
			Name, Cluster string
			Interval      time.Duration
			Decorate      bool
			Decoration    struct {
				Timeout     time.Duration
				GracePeriod time.Duration `yaml:"grace_period"`
			} `yaml:"decoration_config"`
			Spec podSpec
		}
	}
	decodeManifest(t, "../../ci/periodic.yaml", &file)
	job := file.Periodics[0]
	container, volume := job.Spec.Containers[0], job.Spec.Volumes[0]

	c := newOrgCase(t)
	delete(c.env, "GITHUB_TOKEN")
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("key.pem", c.GitHub.InstallApp(t, time.Hour).Key, 0o600))
	filled := strings.NewReplacer("ORG", "acme", "REPO#123", "gears#1", "APP_ID", fmt.Sprint(githubtest.AppID),
		container.VolumeMounts[0].MountPath, ".")

	commands := regexp.MustCompile(`(?m)^ *\$ whyred (.*)`).FindAllStringSubmatch(steps, -1)
	require.NotEmpty(t, commands)
	for _, command := range commands {
		stdout, _ := c.whyred(0, strings.Fields(filled.Replace(command[1]))...)
		assert.Contains(t, stdout, deniedBy, command[1])
	}
	assert.Empty(t, c.commented(githubtest.AppLogin), "those are dry runs")

	assert.NotEmpty(t, job.Cluster, "the default cluster runs the code of PRs")
	assert.Equal(t, []string{"whyred"}, container.Command)
	assert.Equal(t, volume.Name, container.VolumeMounts[0].Name)
	assert.Contains(t, steps, " "+container.Image+"\n")
	keyFile := filepath.Base(container.Args[len(container.Args)-1])
	assert.Contains(t, steps, "secret generic "+volume.Secret["secretName"]+" --from-file="+keyFile)
	c.whyred(0, strings.Fields(filled.Replace(strings.Join(container.Args, " ")))...)
	assert.Equal(t, []int{1, 2, 3}, c.commented(githubtest.AppLogin))
}
