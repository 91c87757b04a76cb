package summary

import (
	"slices"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/summary/sourcecode"
	"github.com/whyred/whyred/pkg/report"
)

// maxUnlisted bounds the tests that DescribeUnlisted describes, since hundreds of reports may be cached.
const maxUnlisted = 50

// DescribeUnlisted gives a reason, location and command to the failed tests that are not among a report's
// causes. Each package's first test has priority: history puts it first if the PR changes that package.
func DescribeUnlisted(r *report.Report, result *diagnose.Result, checkout sourcecode.Checkout) {
	e := explainer{result, map[string]string{}}
	tests := e.unaccountedTests() // in the order of r.FailedTests
	var firsts, others []int
	seen := map[string]bool{}
	for i, test := range tests {
		pkg := r.FailedTests[i].Package
		switch {
		case indexOf(e.listedCauses(), test) >= 0:
		case seen[pkg]:
			others = append(others, i)
		default:
			firsts = append(firsts, i)
			seen[pkg] = true
		}
	}
	chosen := slices.Concat(firsts, others)
	for _, i := range chosen[:min(len(chosen), maxUnlisted)] {
		cause, found := e.testAsCause(tests[i])
		if !found {
			continue
		}
		finding := e.asCause(cause)
		if failure, ok := e.sourceOf(cause, finding.Category); ok {
			checkout.Describe(&finding, failure)
		}
		r.FailedTests[i].Unlisted = &finding
	}
}

// testAsCause treats a test as a cause of its own, even where it repeats another's failure.
func (e explainer) testAsCause(test *diagnose.Finding) (diagnose.Cause, bool) {
	if at := indexOf(e.Causes, test); at >= 0 {
		return e.Causes[at], true
	}
	link := e.Links[test]
	if link == nil {
		return diagnose.Cause{}, false
	}
	return diagnose.Cause{Finding: test, Chain: []*diagnose.Link{{Cause: test, Relation: link.Relation}}}, true
}

func indexOf(causes []diagnose.Cause, f *diagnose.Finding) int {
	return slices.IndexFunc(causes, func(cause diagnose.Cause) bool { return cause.Finding == f })
}
