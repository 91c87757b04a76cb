package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// release is set by the linker in "make build", "make dist" and ci/Containerfile.
var release string

// version falls back on what the go command recorded of the module or its checkout.
func version() string {
	recorded := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		recorded = info.Main.Version
	}
	return fmt.Sprintf("%s %s %s/%s", cmp.Or(release, recorded, "(devel)"), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func newVersionCommand(p *process) *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Example:           "  whyred version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprintln(p.stdout, "whyred", version())
			return err
		},
	}
}
