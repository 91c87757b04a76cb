package wording

import (
	"fmt"

	"github.com/whyred/whyred/pkg/report"
)

// NotFailed counts a pull request's other jobs, as in "8 passed" and "1 running".
func NotFailed(d *report.Digest) []string {
	var counts []string
	add := func(n int, state string) {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", state))
		}
	}
	add(d.Passed, "passed")
	add(d.Running, "running")
	add(len(d.Pull.Overridden), "overridden")
	add(d.Unread, "could not be read")
	return counts
}
