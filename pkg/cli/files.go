package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

// writeFile writes what render produces to path, whole or not at all, and makes
// its directory if need be. It does nothing for an empty path.
func writeFile(path string, render func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	err := render(&content)
	if err == nil {
		err = replaceFile(path, content.Bytes())
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", path, artifact.Reason(err))
	}
	return nil
}

func replaceFile(path string, content []byte) error {
	// Renaming over /dev/stdout, a pipe or a link would replace it, not write to it.
	isStream := strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/")
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || isStream) {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return err
		}
		_, err = file.Write(content)
		return errors.Join(err, file.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o666, renameio.WithTempDir(dir))
}
