package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/prow/pkg/pod-utils/decorate"
	"sigs.k8s.io/prow/pkg/pod-utils/downwardapi"
)

type pod struct {
	spec downwardapi.JobSpec
	// step is empty for the job's own pod.
	step                 string
	command              []string
	timeout, gracePeriod time.Duration
}

// containers has Prow write each program's options, as plank does for a job and
// ci-operator for a step. A step has no initupload, and so no started.json.
func (p pod) containers(logDir string) (initUpload, test, sidecar *corev1.Container, err error) {
	env, err := downwardapi.EnvForSpec(p.spec)
	if err != nil {
		return nil, nil, nil, err
	}
	config, jobSpec, logs := p.spec.DecorationConfig, env[downwardapi.JobSpecEnv], corev1.VolumeMount{MountPath: logDir}
	_, _, storage := decorate.BlobStorageOptions(*config, false)
	storage.S3CredentialsFile = os.Getenv(s3CredentialsEnv)
	isStep := p.step != ""
	if isStep {
		storage.SubDir = path.Join("artifacts", p.step)
		env["ARTIFACT_DIR"] = filepath.Join(logDir, "artifacts")
	} else {
		env["ARTIFACTS"] = filepath.Join(logDir, "artifacts")
		initUpload, err = decorate.InitUpload(config, storage, nil, nil, nil, jobSpec)
		if err != nil {
			return nil, nil, nil, err
		}
	}

	test = &corev1.Container{Name: "test", Command: p.command, Env: decorate.KubeEnv(env)}
	entry, err := decorate.InjectEntrypoint(test, p.timeout, p.gracePeriod, "", "", false, false, logs, corev1.VolumeMount{})
	if err != nil {
		return nil, nil, nil, err
	}
	sidecar, err = decorate.Sidecar(config, storage, nil, logs, nil, jobSpec, !decorate.RequirePassingEntries, isStep, nil, *entry)
	return initUpload, test, sidecar, err
}

// run returns when the upload has ended. SIGTERM stands for the deletion of the pod.
func (p pod) run() (passed bool, err error) {
	logDir, err := os.MkdirTemp("", "pod")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(logDir)
	initUpload, test, sidecar, err := p.containers(logDir)
	if err != nil {
		return false, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if initUpload != nil {
		if err := runContainer(ctx, "initupload", initUpload); err != nil {
			return false, err
		}
	}

	uploaded := make(chan error, 1)
	go func() { uploaded <- runContainer(ctx, "sidecar", sidecar) }()
	deleted, stop := signal.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	err = runContainer(deleted, "entrypoint", test)
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		cancel() // no marker file will come for the sidecar
		<-uploaded
		return false, err
	}
	return err == nil, <-uploaded
}

func runContainer(ctx context.Context, program string, container *corev1.Container) error {
	cmd := exec.CommandContext(ctx, program)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Env = os.Environ()
	for _, variable := range container.Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+variable.Value)
	}
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, &output)
	}
	return nil
}
