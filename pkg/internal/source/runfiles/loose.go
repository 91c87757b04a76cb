package runfiles

import (
	"path"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// maxHandPicked is the most files that we assume someone chose by hand, and so read at once.
const maxHandPicked = 48

// looseFiles classifies the files of a job without ci-operator steps, or of a partly saved run.
func (f Finder) looseFiles(entries []artifact.Entry) []Candidate {
	files := make([]Candidate, len(entries))
	for i, entry := range entries {
		files[i] = looseFile(entry.Path)
	}
	if len(files) == 1 && f.Metadata.Files[files[0].Path] == nil {
		return []Candidate{loneFile(files[0])}
	}
	hasJobLog := slices.ContainsFunc(files, func(file Candidate) bool { return path.Base(file.Path) == "build-log.txt" })
	for i := range files {
		file := &files[i]
		if len(files) <= maxHandPicked && !useless.MatchString(file.Path) && file.Role != diagnose.PodLog {
			file.Round = Results
		}
		if !hasJobLog && file.Role == diagnose.AuxiliaryLog {
			file.Role = diagnose.PrimaryLog
		}
	}
	files = slices.DeleteFunc(files, func(file Candidate) bool { return file.Round == Never })
	// If there are only pod logs, no cluster state can point at one, so read them all.
	if !slices.ContainsFunc(files, func(file Candidate) bool { return file.Round != PodLogs }) {
		for i := range files {
			files[i].Role, files[i].Round = diagnose.PrimaryLog, Results
		}
	}
	return files
}

func looseFile(name string) Candidate {
	if name == JobPod.Path {
		return JobPod
	}
	file := Candidate{Path: name}
	file.Role, file.Round = classify(name)
	// A run saved without its finished.json files still has artifacts/TEST/STEP/.
	parts := strings.SplitN(name, "/", 4)
	inStep := len(parts) == 4 && parts[0] == "artifacts"
	if inStep && file.Role == diagnose.PrimaryLog && vocabulary.IsCleanup(parts[2]) {
		file.Step = parts[2]
	}
	return file
}

// loneFile makes sure that a source's only file is read, whatever its name.
func loneFile(file Candidate) Candidate {
	file.Round = Results
	if file.Role == diagnose.AuxiliaryLog || file.Role == diagnose.PodLog {
		file.Role = diagnose.PrimaryLog
	}
	return file
}
