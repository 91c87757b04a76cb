package inspect

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/whyred/whyred/pkg/internal/artifact"
	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/internal/prow"
	"github.com/whyred/whyred/pkg/internal/read"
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
		in.add(file, choice{})
	}
}

// read reads files in parallel. One that does not exist is no gap.
func (in *inspection) read(ctx context.Context, choices []choice, why string) {
	byPath := map[string]choice{}
	var paths []string
	in.mutex.Lock()
	for _, c := range choices {
		if !in.taken[c.path] {
			in.taken[c.path], byPath[c.path], paths = true, c, append(paths, c.path)
		}
	}
	in.mutex.Unlock()
	in.src.Read(ctx, paths, func(path string, content io.Reader, err error) {
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			in.gap(path, err)
		default:
			in.Log.Info("reading", "path", path, "why", why)
			in.readFile(ctx, byPath[path], content)
		}
	})
}

func (in *inspection) readFile(ctx context.Context, c choice, content io.Reader) {
	const tarHeader = 512
	buffered := bufio.NewReaderSize(content, tarHeader)
	if head, _ := buffered.Peek(tarHeader); !artifact.IsTar(head) {
		in.add(read.File(ctx, in.Rules, c.path, "", buffered), c)
		return
	}
	in.readMembers(ctx, c.path, buffered, func(member string) (choice, bool) {
		part, when := classify(c.path + "/" + member)
		return choice{part: max(part, diagnose.AuxiliaryLog), step: c.step}, when == forOperators || when == forWorkloads && !dumpFile.MatchString(member)
	})
}

// readMembers streams an archive that lies in the job, and reads the members that want chooses.
func (in *inspection) readMembers(ctx context.Context, path string, archive io.Reader, want func(member string) (choice, bool)) {
	wanted := func(member string) bool {
		_, ok := want(member)
		return ok
	}
	err := artifact.EachMember(ctx, archive, wanted, func(member string, content io.Reader, err error) {
		if err != nil {
			in.gap(path, err)
			return
		}
		c, _ := want(member)
		in.add(read.File(ctx, in.Rules, path, member, content), c)
	})
	if err != nil {
		in.gap(path, err)
	}
}

// readDumpedLog goes through an archive once more, for one pod's log.
func (in *inspection) readDumpedLog(ctx context.Context, path string, pod diagnose.Pod) {
	if key := path + "#" + pod.Name; !in.taken[key] {
		in.taken[key] = true
		in.src.Read(ctx, []string{path}, func(_ string, content io.Reader, err error) {
			if err == nil {
				in.readMembers(ctx, path, content, func(member string) (choice, bool) {
					return podLogChoice(path, pod), isLogOf(member, pod)
				})
			}
		})
	}
}

func (in *inspection) add(file *observe.File, c choice) {
	// Only a story's closing lines are ever quoted, and a dump has hundreds of files.
	if c.part == diagnose.ClusterState || c.part == diagnose.AuxiliaryLog {
		file.Telling = nil
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.files = append(in.files, diagnose.File{File: file, Role: c.part, Step: c.step, Pod: c.pod, Cluster: clusterOf(file.Path + "/" + file.Member)})
}
