package citest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/whyred/whyred/pkg/report"
)

const (
	goldenSection = "golden"
	gzipMark      = " | gzip"
)

// Files are a run's artifacts, by path.
type Files map[string][]byte

// Write puts the files in a temporary directory, and returns it.
func (files Files) Write(t testing.TB) string {
	dir := t.TempDir()
	for name, data := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

// Fixture is one labelled case. fixtures/README.md describes the format.
type Fixture struct {
	Why       string            `yaml:"why"`
	After     string            `yaml:"after"`
	Category  report.Category   `yaml:"category"`
	AlsoOK    []report.Category `yaml:"also_ok"`
	Reason    []string          `yaml:"reason"`
	Mentions  []string          `yaml:"mentions"`
	NotCause  []string          `yaml:"not_cause"`
	Flattened bool              `yaml:"flattened"`
	Job       *FixtureJob       `yaml:"job"`

	// Name is "GROUP/BEHAVIOUR".
	Name   string `yaml:"-"`
	Golden string `yaml:"-"`
	Files  Files  `yaml:"-"`

	path    string
	archive *txtar.Archive
}

// LoadFixture reads a txtar file.
func LoadFixture(path string) (*Fixture, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	stem := strings.TrimSuffix(path, ".txtar")
	f := &Fixture{Name: filepath.Base(filepath.Dir(stem)) + "/" + filepath.Base(stem), Files: Files{}, path: path, archive: archive}
	labels := yaml.NewDecoder(bytes.NewReader(archive.Comment))
	labels.KnownFields(true)
	if err := labels.Decode(f); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(archive.Files) == 0 || archive.Files[0].Name != goldenSection {
		return nil, fmt.Errorf("%s: the first section must be %q", path, goldenSection)
	}
	f.Golden = string(archive.Files[0].Data)
	if f.Job != nil {
		f.Files = f.Job.metadata()
	}
	for _, file := range archive.Files[1:] {
		if name, packed := strings.CutSuffix(file.Name, gzipMark); packed {
			f.Files[name] = Gzip(file.Data)
		} else {
			f.Files[name] = file.Data
		}
	}
	return f, f.addBinaryFiles(os.DirFS(stem))
}

func (f *Fixture) addBinaryFiles(dir fs.FS) error {
	err := fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			f.Files[name], err = fs.ReadFile(dir, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// UpdateGolden rewrites the golden section of the fixture's file.
func (f *Fixture) UpdateGolden(golden string) error {
	f.Golden, f.archive.Files[0].Data = golden, []byte(golden)
	return os.WriteFile(f.path, txtar.Format(f.archive), 0o600)
}

// Gzip compresses data, as Prow's sidecar does without changing a file's name.
func Gzip(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}
