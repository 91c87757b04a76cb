package cli

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

const stepRegistry = "../../ci/step-registry"

// decodeManifest refuses a field that the struct lacks, so a misspelt one fails.
func decodeManifest(t *testing.T, file string, into any) {
	t.Helper()
	content, err := os.ReadFile(file)
	require.NoError(t, err)
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	require.NoError(t, decoder.Decode(into))
}

type podResources struct{ Requests struct{ CPU, Memory string } }

type stepRef struct {
	As, Commands, Documentation string
	FromImage                   struct{ Namespace, Name, Tag string } `yaml:"from_image"`
	Resources                   podResources
	BestEffort                  bool `yaml:"best_effort"`
	NoKubeconfig                bool `yaml:"no_kubeconfig"`
	Timeout                     time.Duration
	GracePeriod                 time.Duration `yaml:"grace_period"`
	Credentials                 []struct {
		Namespace, Name string
		MountPath       string `yaml:"mount_path"`
	}
	Env []struct{ Name, Default, Documentation string }
}

func readStepRef(t *testing.T) (ref stepRef, script string) {
	var file struct{ Ref stepRef }
	decodeManifest(t, stepRegistry+"/whyred/report/whyred-report-ref.yaml", &file)
	content, err := os.ReadFile(filepath.Join(stepRegistry, "whyred/report", file.Ref.Commands))
	require.NoError(t, err)
	return file.Ref, string(content)
}

func TestStepRefFollowsTheRegistrysRules(t *testing.T) {
	ref, script := readStepRef(t)
	assert.Equal(t, "whyred-report", ref.As, "the name is the directory's path")
	assert.Equal(t, ref.As+"-commands.sh", ref.Commands)
	assert.NotEmpty(t, ref.Resources.Requests.Memory)
	assert.True(t, ref.BestEffort)
	assert.False(t, ref.NoKubeconfig, "with AWS STS it cancels the post phase, and so the teardown")
	assert.Greater(t, ref.GracePeriod, readAfterSignal)

	ownLimit, err := time.ParseDuration(regexp.MustCompile(`--timeout (\S+)`).FindStringSubmatch(script)[1])
	require.NoError(t, err)
	assert.Greater(t, ref.Timeout, ownLimit)

	defaults := map[string]string{}
	for _, variable := range ref.Env {
		defaults[variable.Name] = variable.Default
	}
	for _, name := range regexp.MustCompile(`WHYRED_\w+`).FindAllString(script, -1) {
		assert.Contains(t, defaults, name, "only declared variables reach a step")
	}
	assert.Empty(t, ref.Credentials, "a PR's author can read what a step mounts")

	page, err := os.ReadFile("../../docs/setup.md")
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(regexp.MustCompile("(?m)^credentials:[^`]+").Find(page), &ref))
	require.Len(t, ref.Credentials, 1, "the lines that make the step comment")
	assert.Equal(t, ref.Credentials[0].MountPath+"/token", defaults["WHYRED_TOKEN_PATH"])
}

func TestWorkflowKeepsTheTeardown(t *testing.T) {
	type step struct{ Chain, Ref string }
	var file struct {
		Workflow struct {
			As, Documentation string
			Steps             struct {
				BestEffort      bool `yaml:"allow_best_effort_post_steps"`
				Pre, Test, Post []step
			}
		}
	}
	decodeManifest(t, stepRegistry+"/whyred/e2e-aws/whyred-e2e-aws-workflow.yaml", &file)
	ref, _ := readStepRef(t)
	assert.Equal(t, "whyred-e2e-aws", file.Workflow.As)
	assert.True(t, file.Workflow.Steps.BestEffort)
	assert.Equal(t, []step{{Chain: "ipi-aws-post"}, {Ref: ref.As}}, file.Workflow.Steps.Post)
}

func TestThePostsubmitOutlastsItsWaitAndComments(t *testing.T) {
	var file struct {
		Postsubmits map[string][]struct {
			Name, Cluster string
			Branches      []string
			AlwaysRun     bool `yaml:"always_run"`
			SkipReport    bool `yaml:"skip_report"`
			Decorate      bool
			Decoration    struct {
				SkipCloning bool `yaml:"skip_cloning"`
				Timeout     time.Duration
				GracePeriod time.Duration `yaml:"grace_period"`
			} `yaml:"decoration_config"`
			Spec podSpec
		}
	}
	decodeManifest(t, "../../ci/postsubmit.yaml", &file)
	job := file.Postsubmits["ORG/REPO"][0]
	container := job.Spec.Containers[0]
	assert.True(t, job.Decorate, "only a decorated job has a bucket in its JOB_SPEC")
	assert.Equal(t, job.Spec.Volumes[0].Name, container.VolumeMounts[0].Name)

	filled := strings.NewReplacer("APP_ID", fmt.Sprint(githubtest.AppID), "branch-ci-ORG-REPO-main-e2e", "postsubmit-gears-e2e")
	args := strings.Fields(filled.Replace(strings.Join(container.Args, " ")))
	cmd, args, err := newRootCommand(&process{}).Find(args)
	require.NoError(t, err)
	require.NoError(t, cmd.ParseFlags(args))
	value := func(name string) string { return cmd.Flag(name).Value.String() }
	wait, err := time.ParseDuration(value("wait"))
	require.NoError(t, err)
	timeout, err := time.ParseDuration(value("timeout"))
	require.NoError(t, err)
	assert.Greater(t, job.Decoration.Timeout, wait+timeout)
	assert.Equal(t, container.VolumeMounts[0].MountPath, filepath.Dir(value("github-app-private-key-path")))

	const merge = "eeee6666"
	c := newProwCase(t)
	delete(c.env, "GITHUB_TOKEN")
	key := filepath.Join(t.TempDir(), "key.pem")
	require.NoError(t, os.WriteFile(key, c.GitHub.InstallApp(t, time.Hour).Key, 0o600))
	c.GitHub.SetPull(githubtest.Pull{Number: citest.Pull, Head: citest.Head, MergeCommit: merge})
	c.denied(citest.Job{Test: "e2e", Type: "postsubmit", Commit: merge}).Finish(false)
	own := c.Start(citest.Job{Test: "whyred", Type: "postsubmit", Commit: merge, SkipReport: true})
	c.step(own, 0, append(args, "--strict", "--github-app-private-key-path="+key)...)
	assert.Len(t, c.GitHub.Comments(citest.Pull, githubtest.AppLogin), 1)
}

func TestContainerfile(t *testing.T) {
	content, err := os.ReadFile("../../ci/Containerfile")
	require.NoError(t, err)
	var stages []map[string]string
	for line := range strings.Lines(strings.ReplaceAll(string(content), "\\\n", "")) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch instruction {
		case "", "#":
			continue
		case "FROM":
			stages = append(stages, map[string]string{})
		case "COPY":
			for sources := strings.Fields(rest); len(sources) > 1 && !strings.HasPrefix(sources[0], "--from"); sources = sources[1:] {
				_, err := os.Stat(filepath.Join("../..", sources[0]))
				require.NoError(t, err)
			}
		default:
			require.Contains(t, []string{"ARG", "RUN", "WORKDIR", "USER", "ENTRYPOINT"}, instruction)
		}
		stages[len(stages)-1][instruction] += rest
	}
	require.Len(t, stages, 2)
	build, final := stages[0], stages[1]

	module, err := os.ReadFile("../../go.mod")
	require.NoError(t, err)
	goVersion := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(string(module))[1]
	assert.Contains(t, build["FROM"], "--platform=$BUILDPLATFORM docker.io/library/golang:"+goVersion)
	assert.Contains(t, build["ARG"], "TARGETARCH", "a stage sees only the arguments that it declares")
	assert.Contains(t, build["RUN"], "/pkg/cli.release=", "an upgrade must change the comment's fingerprint")
	assert.Contains(t, build["RUN"], "GOARCH=$TARGETARCH go build")

	assert.Empty(t, final["RUN"], "for another architecture it would need an emulator")
	assert.Contains(t, final["COPY"], "ca-certificates.crt")
	assert.Regexp(t, `^[1-9]\d*:`, final["USER"], "Kubernetes can only verify a numeric user")
}
