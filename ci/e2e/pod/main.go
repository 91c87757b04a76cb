// Pod runs a command the way Prow runs a test: under initupload, entrypoint and
// sidecar, which it takes from PATH and starts as local processes.
//
//	pod -job PROWJOB.json COMMAND...   the pod of a ProwJob
//	pod -step TEST/STEP COMMAND...     within that, the pod of a ci-operator step
//
// It exits 1 if the command fails, and 2 if the pod does.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/entrypoint"
	"sigs.k8s.io/prow/pkg/gcsupload"
	"sigs.k8s.io/prow/pkg/pod-utils/downwardapi"
	"sigs.k8s.io/prow/pkg/pod-utils/gcs"
)

// s3CredentialsEnv names the file that stands in for the mounted s3_credentials_secret.
const s3CredentialsEnv = "S3_CREDENTIALS_FILE"

func main() {
	job := flag.String("job", "", "the `file` of a ProwJob")
	step := flag.String("step", "", "a step of the job in JOB_SPEC, as `TEST/STEP`")
	flag.Parse()

	var passed bool
	var err error
	switch {
	case os.Getenv("STORAGE_EMULATOR_HOST") == "":
		err = errors.New("STORAGE_EMULATOR_HOST is not set, so the uploads would go to Google")
	case os.Getenv(s3CredentialsEnv) == "":
		err = errors.New(s3CredentialsEnv + " is not set, so uploads to S3 would go to Amazon")
	case flag.NArg() == 0 || (*job == "") == (*step == ""):
		err = errors.New("give either -job or -step, and a command")
	case *job != "":
		passed, err = runJob(*job, flag.Args())
	default:
		passed, err = runStep(*step, flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pod:", err)
		os.Exit(2)
	}
	if !passed {
		os.Exit(1)
	}
}

func runJob(file string, command []string) (bool, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return false, err
	}
	var job prowapi.ProwJob
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&job); err != nil {
		return false, fmt.Errorf("%s: %w", file, err)
	}
	spec := downwardapi.NewJobSpec(job.Spec, job.Status.BuildID, job.Name)

	job.Status.State, job.Status.StartTime = prowapi.PendingState, metav1.Now()
	if err := uploadProwJob(job, spec); err != nil {
		return false, err
	}
	config := spec.DecorationConfig
	passed, err := pod{spec: spec, command: command, timeout: config.Timeout.Get(), gracePeriod: config.GracePeriod.Get()}.run()
	if err != nil {
		return false, err
	}
	job.SetComplete()
	job.Status.State = prowapi.FailureState
	if passed {
		job.Status.State = prowapi.SuccessState
	}
	return passed, uploadProwJob(job, spec)
}

func runStep(name string, command []string) (bool, error) {
	spec, err := downwardapi.ResolveSpecFromEnv()
	if err != nil {
		return false, err
	}
	return pod{spec: *spec, step: name, command: command, timeout: entrypoint.DefaultTimeout, gracePeriod: entrypoint.DefaultGracePeriod}.run()
}

// uploadProwJob does what crier does whenever a job's state changes.
func uploadProwJob(job prowapi.ProwJob, spec downwardapi.JobSpec) error {
	content, err := json.MarshalIndent(job, "", "\t")
	if err != nil {
		return err
	}
	storage := spec.DecorationConfig.GCSConfiguration
	_, dir, _ := gcsupload.PathsForJob(storage, &spec, "")
	upload := gcs.DataUpload(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil })
	targets := map[string]gcs.UploadFunc{path.Join(dir, prowapi.ProwJobFile): upload}
	return gcs.Upload(context.Background(), storage.Bucket, "", os.Getenv(s3CredentialsEnv), nil, targets)
}
