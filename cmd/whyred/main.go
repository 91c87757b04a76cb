// Command whyred says why a Prow job is red, whether your change did it, and what to do next.
package main

import (
	"os"

	"github.com/whyred/whyred/pkg/cli"
)

func main() {
	os.Exit(cli.Main())
}
