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

// readMetadata reads the files already in hand for what they say of a failure.
func (in *inspection) readMetadata(ctx context.Context) {
	for name, data := range in.metadata.Files {
		if name == prow.StartedFile {
			continue
		}
		file := read.File(ctx, in.Rules, name, "", bytes.NewReader(data))
		if slices.ContainsFunc(in.metadata.Gaps, func(gap report.Gap) bool { return gap.Path == name }) {
			file.Gaps = nil // one is enough
		}
		in.add(file, runfiles.Candidate{})
	}
}

// read reads files in parallel, each only once.
func (in *inspection) read(ctx context.Context, files []runfiles.Candidate, why string) {
	byPath := map[string]runfiles.Candidate{}
	var paths []string
	in.mutex.Lock()
	for _, file := range files {
		if !in.taken[file.Path] {
			in.taken[file.Path], byPath[file.Path], paths = true, file, append(paths, file.Path)
		}
	}
	in.mutex.Unlock()
	in.src.Read(ctx, paths, func(path string, content io.Reader, err error) {
		switch file := byPath[path]; {
		case err == nil:
			in.Log.Info("reading", "path", path, "why", why)
			in.readFile(ctx, file, content)
		case !errors.Is(err, fs.ErrNotExist):
			in.gap(path, err)
		case file.IfMissing != "":
			in.mutex.Lock()
			defer in.mutex.Unlock()
			in.gaps = append(in.gaps, report.Gap{Path: path, Reason: file.IfMissing})
		}
	})
}

func (in *inspection) readFile(ctx context.Context, file runfiles.Candidate, content io.Reader) {
	const tarHeader = 512
	buffered := bufio.NewReaderSize(content, tarHeader)
	head, err := buffered.Peek(tarHeader)
	switch {
	case file.MayBeEmpty && len(head) == 0 && errors.Is(err, io.EOF):
	case artifact.IsTar(head):
		in.readMembers(ctx, file.Path, buffered, func(name string) (runfiles.Candidate, bool) { return runfiles.Member(file, name) })
	default:
		in.add(read.File(ctx, in.Rules, file.Path, "", buffered), file)
	}
}

// readMembers streams an archive that lies in the job, and reads the members that want chooses.
func (in *inspection) readMembers(ctx context.Context, path string, archive io.Reader, want func(name string) (runfiles.Candidate, bool)) {
	wanted := func(name string) bool {
		_, ok := want(name)
		return ok
	}
	err := artifact.EachMember(ctx, archive, wanted, func(name string, content io.Reader, err error) {
		if err != nil {
			in.gap(path, err)
			return
		}
		member, _ := want(name)
		in.add(read.File(ctx, in.Rules, path, name, content), member)
	})
	if err != nil {
		in.gap(path, err)
	}
}

// readDumpedLog goes through the archive that showed a pod once more, for its log.
func (in *inspection) readDumpedLog(ctx context.Context, pod diagnose.Pod) {
	key := pod.SeenIn + "#" + pod.Name
	if in.taken[key] {
		return
	}
	in.taken[key] = true
	in.src.Read(ctx, []string{pod.SeenIn}, func(path string, content io.Reader, err error) {
		if err != nil {
			in.gap(path, err)
			return
		}
		in.readMembers(ctx, path, content, func(name string) (runfiles.Candidate, bool) { return runfiles.AsLogOf(pod, name) })
	})
}

func (in *inspection) add(observed *observation.File, file runfiles.Candidate) {
	// Unmatched lines are never quoted from these, and a dump has hundreds of files.
	if file.Role == diagnose.ClusterState || file.Role == diagnose.AuxiliaryLog {
		observed.Output = nil
	}
	cluster := runfiles.ClusterOf(observed.Path + "/" + observed.Member)
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.files = append(in.files, diagnose.InputFile{File: observed, Role: file.Role, Step: file.Step, Explains: file.Explains, Cluster: cluster})
}
