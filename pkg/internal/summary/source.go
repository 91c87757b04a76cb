package summary

import (
	"cmp"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/summary/sourcecode"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

// AddSources gives each cause in a report its location in the repository and a command that reproduces it.
func AddSources(r *report.Report, result *diagnose.Result, checkout sourcecode.Checkout) {
	e := explainer{Result: result}
	for i, cause := range e.listedCauses() {
		if failure, ok := e.sourceOf(cause, r.Findings[i].Category); ok {
			checkout.Describe(&r.Findings[i], failure)
		}
	}
}

// sourceOf reports false for a cause that has no location in the repository, such as a cloud's quota.
func (e explainer) sourceOf(cause diagnose.Cause, category report.Category) (sourcecode.Failure, bool) {
	f := cause.Finding
	inCode := category == report.TestFailure || category == report.BuildFailure
	switch {
	case cause.Child != nil, category == report.CloudProvider, category == report.CIInfrastructure:
		return sourcecode.Failure{}, false
	case f.InFailure && cause.Chain[0].Cause.Subject.Kind == observation.Test:
		f, inCode = cause.Chain[0].Cause, true // a rule recognised the test's own message
	}
	// A step of ci-operator's registry runs scripts and Makefiles of other repositories.
	inScript := (category == report.ScriptFailure || category == report.Unknown) && (e.FailedStep == nil || e.FailedStep.Test == "")

	m := e.locatedMessage(f)
	failure := sourcecode.Failure{
		Positions: m.Positions, Package: m.Package, IsRace: m.Grammar == message.DataRace,
		RanInClone: f.File.Role == diagnose.PrimaryLog && (inCode || inScript),
		Directory:  f.Values["make_directory"], Tags: f.Values["go_tags"],
	}
	if f.Subject.Kind == observation.Test {
		failure.Test, failure.TestInfo = f.Subject.Name, f.FailedTest()
		failure.Package = cmp.Or(failure.TestInfo.Package, failure.Package)
	} else {
		failure.IsList = category == report.BuildFailure && !isStack(m)
	}
	failure.Target, failure.TargetDirectory = e.failedTarget(f)
	return failure, true
}

func isStack(m *message.Message) bool { return len(m.Positions) > 0 && m.Positions[0].Function != "" }

// makeError is what the outermost GNU make prints; one that it started says "make[1]". Before 4.2 it gave no file and line.
var makeError = search.MustCompile(`\bg?make: \*\*\* \[(?:\S+:\d+: )?(\S+)\] Error \d+$`)

// failedTarget returns the first make target to fail after a finding, and the directory that make had entered.
func (e explainer) failedTarget(f *diagnose.Finding) (target, directory string) {
	var first *diagnose.Item
	for _, other := range e.Findings {
		for _, it := range other.Items {
			isAfter := it.File == f.File && it.Step == f.Step && it.Last.Seq >= f.First.Seq
			isEarliest := first == nil || it.Last.Seq < first.Last.Seq
			if !isAfter || !isEarliest {
				continue
			}
			if match := makeError.FindStringSubmatch(it.Evidence.Text); match != nil {
				first = it
				target, directory = match[1], it.Values["make_directory"]
			}
		}
	}
	return target, directory
}
