package pipeline

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/internal/source/prow"
	"github.com/whyred/whyred/pkg/internal/source/runfiles"
	"github.com/whyred/whyred/pkg/report"
)

// readMetadata looks for failures in the metadata files, which have already been fetched.
func (a *analysis) readMetadata(ctx context.Context) {
	for name, data := range a.metadata.Files {
		if name == prow.StartedFile {
			continue
		}
		file := read.File(ctx, a.Rules, name, "", bytes.NewReader(data))
		if name == prow.ProwJobFile {
			// The spec is not output, although a script or a PR's title in it may read like an error.
			file.Output = nil
		}
		if slices.ContainsFunc(a.metadata.Gaps, func(gap report.Gap) bool { return gap.Path == name }) {
			file.Gaps = nil // the metadata already reports a gap for this file
		}
		a.add(file, runfiles.Candidate{})
	}
}

// read reads files in parallel, each only once.
func (a *analysis) read(ctx context.Context, files []runfiles.Candidate, why string) {
	byPath := map[string]runfiles.Candidate{}
	var paths []string
	a.mutex.Lock()
	for _, file := range files {
		if !a.requested[file.Path] {
			a.requested[file.Path] = true
			byPath[file.Path] = file
			paths = append(paths, file.Path)
		}
	}
	a.mutex.Unlock()
	a.src.Read(ctx, paths, func(path string, content io.Reader, err error) {
		switch file := byPath[path]; {
		case err == nil:
			a.Log.Info("reading", "path", path, "why", why)
			a.readFile(ctx, file, content)
		case !errors.Is(err, fs.ErrNotExist):
			a.gap(path, err)
		case file.IfMissing != "":
			a.mutex.Lock()
			defer a.mutex.Unlock()
			a.gaps = append(a.gaps, report.Gap{Path: path, Reason: file.IfMissing})
		}
	})
}

func (a *analysis) readFile(ctx context.Context, file runfiles.Candidate, content io.Reader) {
	const tarHeader = 512
	buffered := bufio.NewReaderSize(content, tarHeader)
	head, err := buffered.Peek(tarHeader)
	switch {
	case file.MayBeEmpty && len(head) == 0 && errors.Is(err, io.EOF):
	case artifact.IsTar(head):
		a.readMembers(ctx, file.Path, buffered, func(name string) (runfiles.Candidate, bool) { return runfiles.Member(file, name) })
	default:
		a.add(read.File(ctx, a.Rules, file.Path, "", buffered), file)
	}
}

// readMembers streams an archive among the job's artifacts, and reads the members that want selects.
func (a *analysis) readMembers(ctx context.Context, path string, archive io.Reader, want func(name string) (runfiles.Candidate, bool)) {
	wanted := func(name string) bool {
		_, ok := want(name)
		return ok
	}
	err := artifact.EachMember(ctx, archive, wanted, func(name string, content io.Reader, err error) {
		if err != nil {
			a.gap(path, err)
			return
		}
		member, _ := want(name)
		a.add(read.File(ctx, a.Rules, path, name, content), member)
	})
	if err != nil {
		a.gap(path, err)
	}
}

// readDumpedLog reads the archive in which a pod was found a second time, for the pod's log.
func (a *analysis) readDumpedLog(ctx context.Context, pod diagnose.Pod) {
	key := pod.SeenIn + "#" + pod.Name
	if a.requested[key] {
		return
	}
	a.requested[key] = true
	a.src.Read(ctx, []string{pod.SeenIn}, func(path string, content io.Reader, err error) {
		if err != nil {
			a.gap(path, err)
			return
		}
		a.readMembers(ctx, path, content, func(name string) (runfiles.Candidate, bool) { return runfiles.AsLogOf(pod, name) })
	})
}

func (a *analysis) add(observed *observation.File, file runfiles.Candidate) {
	// Unmatched lines are never quoted from these, and a dump has hundreds of files.
	if file.Role == diagnose.ClusterState || file.Role == diagnose.AuxiliaryLog {
		observed.Output = nil
	}
	cluster := runfiles.ClusterOf(observed.Path + "/" + observed.Member)
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.files = append(a.files, diagnose.InputFile{
		File: observed, Role: file.Role, Step: file.Step, Explains: file.Explains, Cluster: cluster,
	})
}
