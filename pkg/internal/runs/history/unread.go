package history

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
	"github.com/whyred/whyred/pkg/report"
)

// Unfetched is true when one of the gaps is a file that the bucket failed to serve.
// Such a run may hold any failure, and another attempt may read it.
func Unfetched(gaps []report.Gap) bool {
	return slices.ContainsFunc(gaps, func(gap report.Gap) bool { return artifact.IsOutage(gap.Reason) })
}

// withoutUnread moves the red runs that were fetched only in part to Unread. A run
// that shows the cause anyway stays, since that much is known about it.
func (e Evidence) withoutUnread(cause failure) Evidence {
	isRead := func(run RunRecord) bool { return run.passed() || run.shows(cause) || !Unfetched(run.Gaps) }
	all := len(e.Others) + len(e.Further) + len(e.Own) + len(e.Siblings)
	e.Others, e.Own, e.Siblings = filter(e.Others, isRead), filter(e.Own, isRead), filter(e.Siblings, isRead)
	e.Further, e.Newest = filter(e.Further, isRead), filter(e.Newest, isRead)
	e.Unread += all - len(e.Others) - len(e.Further) - len(e.Own) - len(e.Siblings)
	return e
}
