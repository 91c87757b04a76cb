package rules

import (
	"bytes"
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

	"github.com/whyred/whyred/pkg/internal/source/artifact"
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
	loader.builtIn = slices.Clone(loader.rules)
	for _, path := range paths {
		loader.addPath(path)
	}
	set := loader.set()
	if len(loader.mistakes) > 0 {
		return nil, errors.Join(loader.mistakes...)
	}
	return set, nil
}

type loader struct {
	now      time.Time
	rules    []*Rule
	mistakes []error
	warnings []string

	// The field rules is builtIn with the users' written rules applied. Both are kept so that ForJob can apply a subset.
	builtIn     []*Rule
	written     []writtenRule
	knownIssues []knownIssue
	owners      []ownership

	comment Comment
	// settingsOnly makes the loader read a file's comment settings and skip the rest.
	settingsOnly bool

	// inRepository is true while a repository's file is read.
	inRepository bool
	// patternCost is the compiled size of that file's patterns so far.
	patternCost int
	variant     string
}

// set builds a Set. It copies the rules, because each Set numbers its own; the compiled patterns are shared.
func (l *loader) set() *Set {
	var rules []*Rule
	for _, loaded := range l.rules {
		if loaded.Disabled {
			continue
		}
		rule := *loaded
		rule.patterns = nil
		for _, shared := range loaded.patterns {
			p := *shared
			p.rule = &rule
			rule.patterns = append(rule.patterns, &p)
		}
		rules = append(rules, &rule)
	}
	l.checkCaptures(rules)
	set := newSet(rules, l.warnings)
	set.loaded = *l
	return set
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
	return decodeText(file, artifact.MaxLineBytes)
}

func decodeText(file io.Reader, limit int) ([]byte, error) {
	text, err := artifact.Decode(file)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(text, int64(limit)+1))
	if len(data) > limit {
		return nil, fmt.Errorf("it is larger than %d KiB", limit>>10)
	}
	// A pattern copied from a web page has no-break spaces, and would never match.
	return bytes.ReplaceAll(bytes.ToValidUTF8(data, []byte("\uFFFD")), []byte("\u00a0"), []byte(" ")), err
}
