package rules

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/whyred/whyred/pkg/internal/artifact"
)

//go:embed catalogue/*.yaml
var catalogue embed.FS

// Load returns the catalogue with the users' rule files applied in order. A
// path is a file, or a directory of .yaml and .yml files. The error has one
// line for each mistake, with its file and line.
func Load(paths []string, now time.Time) (*Set, error) {
	loader := loader{now: now}
	names, err := fs.Glob(catalogue, "catalogue/*.yaml")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		data, err := catalogue.ReadFile(name)
		if err != nil {
			return nil, err
		}
		loader.addFile(name, data, false)
	}
	for _, path := range paths {
		loader.addPath(path)
	}
	rules := slices.DeleteFunc(loader.rules, func(r *Rule) bool { return r.Disabled })
	loader.checkCaptures(rules)
	if len(loader.mistakes) > 0 {
		return nil, errors.Join(loader.mistakes...)
	}
	return newSet(rules, loader.warnings), nil
}

type loader struct {
	now      time.Time
	rules    []*Rule
	mistakes []error
	warnings []string
}

func (l *loader) fail(file string, line int, format string, args ...any) {
	l.mistakes = append(l.mistakes, fmt.Errorf("%s:%d: %s", file, line, fmt.Sprintf(format, args...)))
}

func (l *loader) addPath(path string) {
	files := []string{path}
	if entries, err := os.ReadDir(path); err == nil {
		files = nil
		for _, entry := range entries {
			if name := entry.Name(); strings.HasSuffix(name, ".yaml") || strings.HasSuffix(name, ".yml") {
				files = append(files, filepath.Join(path, name))
			}
		}
		if files == nil {
			l.mistakes = append(l.mistakes, fmt.Errorf("%s: the directory holds no .yaml or .yml rule file", path))
		}
	}
	for _, file := range files {
		data, err := readText(file)
		if err != nil {
			l.mistakes = append(l.mistakes, fmt.Errorf("%s: cannot read the rule file: %s", file, artifact.Reason(err)))
			continue
		}
		l.addFile(file, data, true)
	}
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path) //nolint:gosec // the user names their own rule file
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := artifact.Decode(file)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(text, artifact.MaxLineBytes+1))
	if len(data) > artifact.MaxLineBytes {
		return nil, errors.New("it is larger than 16 MiB")
	}
	return data, err
}
