package history

import (
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// mentionPattern finds a file with an extension, and the line number after it, if any.
var mentionPattern = regexp.MustCompile(`([\w@+./-]*\w\.[A-Za-z]\w*)([:(]\d+)?`)

// mentions returns the matches of mentionPattern in what the cause says.
func mentions(cause report.Finding) [][]string {
	found := mentionPattern.FindAllStringSubmatch(cause.Summary, -1)
	for _, evidence := range cause.Evidence {
		found = append(found, mentionPattern.FindAllStringSubmatch(evidence.Text, -1)...)
	}
	return found
}

// changedFileIn returns a changed file that the cause names. It is exact when
// the whole path is named, and not only its end, as `go test` prints it.
func changedFileIn(cause report.Finding, changed []string) (file string, exact bool) {
	for _, mention := range mentions(cause) {
		named, hasLine := strings.TrimPrefix(mention[1], "./"), mention[2] != ""
		// The end of a dependency's path may equal one of the repository's own.
		dependency := strings.Contains(named, "@") || strings.Contains(named, "vendor/") || strings.Contains(named, "node_modules/")
		for _, candidate := range changed {
			switch {
			case named == candidate, !dependency && strings.Contains(candidate, "/") && strings.HasSuffix(named, "/"+candidate):
				return candidate, true
			case file == "" && hasLine && strings.HasSuffix(candidate, "/"+named):
				file = candidate
			}
		}
	}
	return file, false
}
