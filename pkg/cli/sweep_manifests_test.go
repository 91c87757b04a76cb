package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"
)

type podSpec struct {
	RestartPolicy   string `yaml:"restartPolicy"`
	AutomountToken  bool   `yaml:"automountServiceAccountToken"`
	SecurityContext struct {
		RunAsNonRoot bool `yaml:"runAsNonRoot"`
		FSGroup      int  `yaml:"fsGroup"`
	} `yaml:"securityContext"`
	Containers []struct {
		Name, Image   string
		Command, Args []string
		WorkingDir    string `yaml:"workingDir"`
		Env           []struct{ Name, Value string }
		Resources     podResources
		VolumeMounts  []struct {
			Name      string
			MountPath string `yaml:"mountPath"`
			ReadOnly  bool   `yaml:"readOnly"`
		} `yaml:"volumeMounts"`
	}
	Volumes []struct {
		Name   string
		Secret map[string]string
		Claim  map[string]string `yaml:"persistentVolumeClaim"`
	}
}

// parseSweep puts a command line through everything that comes before the work.
func parseSweep(t *testing.T, args []string) *cobra.Command {
	t.Helper()
	cmd, rest, err := newRootCommand(&process{}).Find(args)
	require.NoError(t, err)
	require.Equal(t, "sweep", cmd.Name())
	require.NoError(t, cmd.ParseFlags(rest))
	require.NoError(t, cmd.ValidateArgs(cmd.Flags().Args()))
	if !cmd.Flag("merge").Changed {
		_, err = parseJobs(cmd.Flags().Args())
		require.NoError(t, err)
	}
	return cmd
}

func TestSweepIndexedJob(t *testing.T) {
	type manifest struct {
		APIVersion string `yaml:"apiVersion"`
		Kind       string
		Metadata   struct{ Name string }
		Spec       struct {
			AccessModes              []string `yaml:"accessModes"`
			Resources                struct{ Requests struct{ Storage string } }
			CompletionMode           string `yaml:"completionMode"`
			Completions, Parallelism int
			BackoffLimit             int `yaml:"backoffLimit"`
			Suspend                  bool
			Template                 struct{ Spec podSpec }
		}
	}
	file, err := os.Open("../../ci/sweep-indexed-job.yaml")
	require.NoError(t, err)
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	var claim, shards, merge manifest
	for _, into := range []*manifest{&claim, &shards, &merge} {
		require.NoError(t, decoder.Decode(into))
	}
	assert.Equal(t, "Indexed", shards.Spec.CompletionMode)
	assert.True(t, merge.Spec.Suspend)

	// The scripts run in a real shell, with a whyred that only notes its arguments.
	results := t.TempDir()
	runScript := func(job manifest, index int) *cobra.Command {
		pod := job.Spec.Template.Spec
		container := pod.Containers[0]
		assert.Equal(t, claim.Metadata.Name, pod.Volumes[0].Claim["claimName"])
		assert.Equal(t, container.WorkingDir, container.VolumeMounts[0].MountPath)
		const recorder = `whyred() { printf '%s\n' "$@" > arguments; }; `
		shell := exec.CommandContext(t.Context(), container.Command[0], container.Command[1], recorder+container.Args[0])
		shell.Dir, shell.Env = results, append(os.Environ(), fmt.Sprint("JOB_COMPLETION_INDEX=", index))
		require.NoError(t, shell.Run())
		arguments, err := os.ReadFile(filepath.Join(results, "arguments"))
		require.NoError(t, err)
		return parseSweep(t, strings.Fields(string(arguments)))
	}
	for index := range shards.Spec.Completions {
		cmd := runScript(shards, index)
		assert.Equal(t, fmt.Sprint(index, "/", shards.Spec.Completions), cmd.Flag("shard").Value.String())
		assert.Equal(t, formatNDJSON, cmd.Flag("output").Value.String())
	}
	merged := runScript(merge, 0).Flags().Args()
	assert.Len(t, merged, shards.Spec.Completions)
	for _, name := range merged {
		assert.FileExists(t, filepath.Join(results, name))
	}
}
