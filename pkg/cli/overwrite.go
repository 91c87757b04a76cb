package cli

import (
	"io"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The flags, of any command, that name a file to write or something to read.
var (
	outputFlags = []string{"junit", "html"}
	inputFlags  = []string{"rules", "baseline", "gcs-credentials", "s3-credentials", "github-token-path", "github-app-private-key-path"}
)

// refuseOverwrite keeps an output from replacing one of the command's inputs.
func (p *process) refuseOverwrite(cmd *cobra.Command, args []string) error {
	inputs := append(flagValues(cmd, inputFlags...), args...)
	for _, flag := range outputFlags {
		for _, output := range flagValues(cmd, flag) {
			for _, input := range inputs {
				if info, err := p.statInput(input); err == nil && replaces(output, info) {
					return usagef("--%s %s would overwrite an input; name another file", flag, output)
				}
			}
		}
	}
	return nil
}

func flagValues(cmd *cobra.Command, names ...string) []string {
	var values []string
	for _, name := range names {
		flag := cmd.Flag(name)
		if flag == nil {
			continue
		}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = append(values, list.GetSlice()...)
		} else {
			values = append(values, flag.Value.String())
		}
	}
	return values
}

func (p *process) statInput(name string) (os.FileInfo, error) {
	if file, ok := p.stdin.(*os.File); ok && name == "-" {
		return file.Stat()
	}
	return os.Stat(name)
}

// replaces is true when writing to output would lose the input, or a file in it.
func replaces(output string, input os.FileInfo) bool {
	existing, err := os.Stat(output)
	if err != nil || !existing.Mode().IsRegular() {
		return false
	}
	if os.SameFile(existing, input) {
		return true
	}
	return existing.Size() > 0 && isBelow(output, input) && !isOwnOutput(output)
}

// isBelow reports whether file is inside dir. It follows links, as writeFile does.
func isBelow(file string, dir os.FileInfo) bool {
	// Both calls fail only for a file that has just gone, and then nothing matches.
	file, _ = filepath.Abs(file)
	file, _ = filepath.EvalSymlinks(file)
	for parent := filepath.Dir(file); parent != file; file, parent = parent, filepath.Dir(parent) {
		if info, err := os.Stat(parent); err == nil && os.SameFile(info, dir) {
			return true
		}
	}
	return false
}

// ownOutput matches the start of whyred's XML and of its pages.
var ownOutput = regexp.MustCompile(`<testsuites name="whyred"|<title>[^<]*whyred`)

func isOwnOutput(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1024)) // what cannot be read is not known to be whyred's
	return ownOutput.Match(start)
}
