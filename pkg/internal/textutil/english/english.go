// Package english holds the grammar that rules, the diagnosis, history and the renderers share.
package english

import (
	"strconv"
	"strings"
)

// Count returns "1 run" or "2 runs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Quote puts text that whyred did not write between backticks that it cannot close.
func Quote(text string) string {
	return "`" + strings.ReplaceAll(text, "`", "'") + "`"
}
