package history

import (
	"slices"
)

// needsOtherJobs is true when the repository's other jobs could clear the change.
func needsOtherJobs(evidence Evidence) bool {
	t := count(evidence, evidence.Subject.Causes()[0])
	return !t.cause.Generic && !t.Subject.unsure() && t.Subject.Job.Pull > 0 && !t.isRehearsal() && !t.witnessed()
}

// outageInSiblings returns the sibling jobs' runs that failed alike. A job is left
// out if this one passed between such a run and the subject: then what fails
// there, perhaps always, had not been striking here.
func (t tally) outageInSiblings() []Run {
	alike := filter(t.Siblings, func(run Run) bool { return run.confirms(t.cause) })
	passes := filter(slices.Concat(t.Others, t.Own), Run.passed)
	apart := filter(alike, func(run Run) bool {
		return slices.ContainsFunc(passes, func(pass Run) bool { return run.before(pass) == pass.before(t.Subject) })
	})
	return newestFirst(filter(alike, func(run Run) bool {
		return !slices.ContainsFunc(apart, func(other Run) bool { return other.Job.Name == run.Job.Name })
	}))
}
