package cli

import (
	"bytes"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/github/githubtest"
	"github.com/whyred/whyred/pkg/internal/testutil/citest"
)

func TestStepScript(t *testing.T) {
	bin := t.TempDir()
	build := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-tags=disable_grpc_modules", "-o", bin, "../../cmd/whyred")
	out, err := build.CombinedOutput()
	require.NoError(t, err, "%s", out)
	ref, script := readStepRef(t)

	// pod starts the script as ci-operator does, with the ref's defaults and then env.
	pod := func(c *prowCase, run *citest.FakeRun, env ...string) (*exec.Cmd, *bytes.Buffer) {
		cmd := exec.CommandContext(t.Context(), "bash", "-c", "set -eu\n"+script)
		for _, variable := range ref.Env {
			cmd.Env = append(cmd.Env, variable.Name+"="+variable.Default)
		}
		token := filepath.Join(t.TempDir(), "token")
		require.NoError(t, os.WriteFile(token, []byte(githubtest.Token+"\n"), 0o600))
		cmd.Env = append(cmd.Env, "PATH="+bin, "JOB_SPEC="+run.Spec, "ARTIFACT_DIR="+c.artifacts, "WHYRED_TOKEN_PATH="+token,
			"STORAGE_EMULATOR_HOST="+c.BucketURL, "GITHUB_API_URL="+c.GitHub.URL)
		cmd.Env = append(cmd.Env, env...)
		var log bytes.Buffer
		cmd.Stdout, cmd.Stderr = &log, &log
		return cmd, &log
	}

	t.Run("comments", func(t *testing.T) {
		c := newProwCase(t)
		cmd, log := pod(c, c.denied(citest.Job{Test: "e2e"}), "WHYRED_GITHUB_LOGIN="+githubtest.Login, "WHYRED_ARGS=--history 0 --verbose")
		require.NoError(t, cmd.Run(), log)
		c.assertFilesName(deniedBy)
		assert.Contains(t, c.comment(), deniedBy)
		assert.NotContains(t, c.GitHub.Requests(), "GET /user")
		assert.NotContains(t, log.String(), githubtest.Token)
	})

	t.Run("has no secret", func(t *testing.T) {
		c := newProwCase(t)
		cmd, log := pod(c, c.denied(citest.Job{Test: "e2e"}), "WHYRED_TOKEN_PATH="+filepath.Join(bin, "none"))
		require.NoError(t, cmd.Run(), log)
		c.assertFilesName(deniedBy)
		assert.Contains(t, log.String(), "posted nothing: there is no GitHub token")
	})

	t.Run("cannot even start whyred", func(t *testing.T) {
		c := newProwCase(t)
		cmd, log := pod(c, c.denied(citest.Job{Test: "e2e"}), "PATH="+t.TempDir())
		require.NoError(t, cmd.Run(), log)
	})

	for name, viaScript := range map[string]bool{"is aborted": true, "is aborted as a job's own command": false} {
		t.Run(name, func(t *testing.T) {
			c := newProwCase(t)
			run := c.denied(citest.Job{Test: "e2e"})
			run.Put(run.StepDir("gather-extra")+"/artifacts/never-finished", "")
			cmd, log := pod(c, run)
			if !viaScript {
				cmd.Path, cmd.Args = filepath.Join(bin, "whyred"), []string{"whyred", "step"}
			}
			signals := make(chan syscall.Signal, 2)
			first, second := sync.OnceFunc(func() { signals <- syscall.SIGINT }), sync.OnceFunc(func() { signals <- syscall.SIGTERM })
			c.InterceptBucket(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				first()
				if filepath.Base(r.URL.Path) == "prowjob.json" { // the wait is over, and the last look has begun
					second()
				}
				next.ServeHTTP(w, r)
			})
			require.NoError(t, cmd.Start())
			require.NoError(t, cmd.Process.Signal(<-signals))
			require.NoError(t, cmd.Process.Signal(<-signals))
			require.NoError(t, cmd.Wait(), log)
			c.assertFilesName(deniedBy)
			assert.Empty(t, c.GitHub.Writes())
		})
	}
}
