package summary

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/diagnose/errorline"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
	"github.com/whyred/whyred/pkg/internal/textutil/search"
	"github.com/whyred/whyred/pkg/report"
)

// opening is the first clause of a finding's summary, from its rule's template.
func (e explainer) opening(f *diagnose.Finding) clause {
	if f.Rule.Summary == "" {
		return quoting("{detail}", f.Evidence.Text)
	}
	template, values := strings.TrimSuffix(string(f.Rule.Summary), "."), e.values(f)
	if f.HadTooFewRuns() {
		template = "Too few of the aggregated runs gave results, so tests that never failed are marked failed: {detail}"
	}
	if values["detail"] != f.Values["detail"] && !strings.Contains(template, "{detail}") {
		template += "[ ({reason})]: {detail}"
	}
	return clause{template: rules.Template(template), names: values, message: e.messageOf(f), isTest: f.Subject.Kind == observation.Test}
}

func quoting(template rules.Template, text string) clause {
	return clause{template: template, message: message.Parse(text)}
}

// headline is a cause's opening, with what its parts and victims add.
func (e explainer) headline(cause diagnose.Cause, more ...clause) string {
	f := cause.Finding
	if f.Child != nil {
		lead := fmt.Sprintf("In %d of the %d failed runs read: ", f.Child.Runs, len(e.Children))
		return withinLimit(lead + f.Child.Summary)
	}
	opening := e.opening(f)
	if f.InCIPod {
		opening.template = "CI could not run the job's own pod. " + opening.template
	}
	if e.onlyCleanupFailed() && !strings.Contains(string(opening.template), "{step}") && opening.names["step"] != "" {
		opening.template = "Only the clean-up step {step} failed. " + opening.template
	}
	clauses := []clause{opening}
	if place := raisedIn(f); place != "" {
		clauses = append(clauses, clause{template: ", raised in {name}", names: rules.Values{"name": place}, optional: true})
	}
	if copies := e.copies(f); copies > 0 && f.Subject.Kind != observation.Test {
		clauses = append(clauses, clause{template: rules.Template(" (and " + strconv.Itoa(copies) + " more like it)")})
	}
	if part := e.mainPart(f); part != nil {
		inner := e.opening(part)
		inner.template = "; " + lowerFirst(inner.template)
		inner.optional = f.Rule.Kind != rules.Stop && (e.messageOf(f).IsSpecific() || e.lastLogError(f) != nil)
		if !inner.optional {
			clauses[0] = withoutVagueMessage([]clause{clauses[0], inner})
		}
		clauses = append(clauses, inner)
	}
	if line := e.lastLogError(f); line != nil {
		clauses = append(clauses, quoting("; the last error in its log is {detail}", line.Message))
	} else if line := e.outputError(f); line != nil {
		clauses = append(clauses, beside(f, line))
		clauses[0] = withoutVagueMessage(clauses)
	} else if other := e.RunnerUp(f); other != nil {
		also := beside(f, other)
		also.optional = true
		clauses = append(clauses, also)
	}
	if running := e.interruptedTest(f); running != "" {
		clauses = append(clauses, clause{template: " while {name} was running", names: rules.Values{"name": running}})
	} else if last := lastLine(f); last != "" {
		clauses = append(clauses, quoting("; its last output was {detail}", last))
	}
	if f.Subject.Kind == observation.Test && len(clauses) == 1 && f.Rule.BuiltIn() && f.Values["detail"] == "" {
		clauses = append(clauses, clause{template: "; no failure message was found", optional: true})
	}
	if outage := f.Outage(); outage != nil {
		lasted := strings.Replace(outage.Last.Time.Sub(outage.First.Time).Round(time.Second).String(), "m0s", "m", 1)
		since := outage.First.Time.Format("15:04 UTC")
		clauses = append(clauses, clause{template: rules.Template("; that lasted " + lasted + " from " + since + ", as the tests failed")})
	}
	victims := slices.DeleteFunc(e.Victims(f), func(victim *diagnose.Finding) bool { return victim == e.mainPart(f) })
	if len(victims) > 0 {
		clauses = append(clauses, clause{template: "; that affects {names}", names: rules.Values{"names": namesOf(victims)}, optional: true})
	} else if others := e.falloutOperators(f); len(others) > 0 {
		names := rules.Values{"names": namesOf(others)}
		clauses = append(clauses, clause{template: "; that leaves {names} unhealthy", names: names, optional: true})
	}
	return sentence(append(clauses, more...)...)
}

// raisedIn is the file and line of a Python exception that ended a script, or "".
func raisedIn(f *diagnose.Finding) string {
	if f.Subject.Kind == observation.Test || f.Rule.Kind == rules.Cause {
		return ""
	}
	at, found := message.RaisedAt(f.Values["detail"], f.Excerpt().Before)
	if !found {
		return ""
	}
	return path.Base(path.Dir(at.File)) + "/" + path.Base(at.File) + ":" + strconv.Itoa(at.Line)
}

func (e explainer) onlyCleanupFailed() bool {
	isOtherFailure := func(step *diagnose.Step) bool { return step.Failed && !step.IsCleanup() }
	return e.FailedStep != nil && !slices.ContainsFunc(e.Steps, isOtherFailure)
}

// falloutOperators are the operators that are unhealthy as a side effect of an install's timeout, where none of them explains it.
func (e explainer) falloutOperators(cause *diagnose.Finding) (operators []*diagnose.Finding) {
	if cause.Category != report.InstallTimeout || e.mainPart(cause) != nil {
		return nil
	}
	for _, f := range e.Findings {
		if f.Subject.Kind == observation.Operator && f.Excluded == nil && e.isFallout(f) {
			operators = append(operators, f)
		}
	}
	return operators
}

// lowerFirst leaves "DNS record" alone.
func lowerFirst(t rules.Template) rules.Template {
	if len(t) < 2 || unicode.IsUpper(rune(t[1])) {
		return t
	}
	return rules.Template(strings.ToLower(string(t[:1]))) + t[1:]
}

// interruptedTest is the test that a job's timeout cut off, where its runner says so.
func (e explainer) interruptedTest(f *diagnose.Finding) string {
	for _, other := range e.Findings {
		if f.Category == report.JobTimeout && other.Facts.Aspect == "Result" && other.Facts.Value == "Interrupted" {
			return other.Values["name"]
		}
	}
	return ""
}

// lastLine is the last output before a test failed or the job timed out. It is "" if that adds nothing to the message.
func lastLine(f *diagnose.Finding) string {
	last := f.Facts.LastLine
	if f.Category == report.JobTimeout {
		if before := f.Excerpt().Before; len(before) > 0 {
			last = before[len(before)-1]
			if vocabulary.Says.TestStart.In(last) {
				return last
			}
		}
	}
	if !message.IsSpecific(last) || vocabulary.Says.Wrapper.In(last) || f.Message().IsSpecific() || strings.Contains(f.Subject.Name, last) {
		return ""
	}
	// After a bare timeout, routine output shows what the test was doing. Beside values that differ, it only distracts.
	isRoutine := !vocabulary.Says.Error.In(last) && !vocabulary.Says.Wait.In(last)
	if isRoutine && comparesValues.MatchString(f.Values["detail"]) {
		return ""
	}
	return last
}

// comparesValues matches a message that shows a diff, or what a test got and what it wanted.
var comparesValues = search.MustCompile(`(?i)\bdiff\b|\bgot\b.*\bwant(?:ed)?\b|\bwant(?:ed)?\b.*\bgot\b`)

func namesOf(findings []*diagnose.Finding) string {
	var names []string
	for _, f := range findings {
		names = append(names, f.Subject.Name)
	}
	return strings.Join(names, ", ")
}

// copies counts the other subjects of a finding's kind that have the same problem.
func (e explainer) copies(f *diagnose.Finding) int {
	return count(e.Parts(f)[1:], func(part *diagnose.Finding) bool {
		return e.Links[part].Relation.Kind == diagnose.SameAs && part.Subject.Kind == f.Subject.Kind
	})
}

// mainPart is the first part that says more than the finding's own message, such as an operator's pod.
func (e explainer) mainPart(f *diagnose.Finding) *diagnose.Finding {
	for _, part := range e.Parts(f)[1:] {
		isOwnTrouble := !part.Rule.Supporting && part.About != f.Subject && part.File.Role != diagnose.PodLog
		if e.Links[part].Relation.Kind == diagnose.PartOf && isOwnTrouble && !repeats(f, part) {
			return part
		}
	}
	return nil
}

func repeats(whole, part *diagnose.Finding) bool {
	said := strings.TrimSuffix(part.Message().Reason(), ".")
	return said != "" && (strings.Contains(whole.Message().String(), said) || whole.Message().Key() == part.Message().Key())
}

// lastLogError looks in the logs of a finding's pods and of its controller.
func (e explainer) lastLogError(f *diagnose.Finding) (line *errorline.Candidate) {
	for _, part := range e.Parts(f) {
		line = cmp.Or(line, e.LastLogError(part))
	}
	return line
}

// outputError is the line that gives the reason for a failure that says only what stopped.
func (e explainer) outputError(f *diagnose.Finding) *errorline.Candidate {
	line, detail := e.LikeliestError(), f.Values["detail"]
	switch {
	case line == nil, !f.IsVague(), f.IsUnmatched, f.Category == report.Aborted, f.Category == report.JobTimeout:
		return nil
	case !message.Parse(line.Message).IsSpecific(), line.At.Seq > f.Last.Seq && !vocabulary.Says.Error.In(line.Message):
		return nil
	case e.isLedByOperator(f), line.Rule != nil && line.Rule.Category == report.DegradedOperators:
		// Which operator matters is for the diagnosis to say. The output lists them all.
		return nil
	case line.Rule == f.Rule, line.Rule != nil && line.Rule.Generic, strings.Contains(detail, line.Text):
		return nil
	case f.Rule.Weak && f.Rule.Generic, f.Rule.Stage == report.StageBuild, !f.Message().IsSpecific(), errorline.OnlyRestates(detail):
		return line
	}
	return nil
}

func (e explainer) isLedByOperator(f *diagnose.Finding) bool {
	part := e.mainPart(f)
	return part != nil && part.Subject.Kind == observation.Operator
}

// beside quotes a line of the output, and says whether it came before or after the finding.
func beside(f *diagnose.Finding, line *errorline.Candidate) clause {
	if follows(line, f) {
		return quoting("; then {detail}", line.Message)
	}
	if line.File != f.File.File {
		return quoting("; the log says {detail}", line.Message)
	}
	return quoting("; before that, {detail}", line.Message)
}

func follows(line *errorline.Candidate, f *diagnose.Finding) bool {
	return line.File == f.File.File && line.At.Seq > f.Last.Seq
}

// otherTests mentions the other failed tests, when the first cause is a test or a job timeout.
func (e explainer) otherTests() []clause {
	first := e.Causes[0]
	if first.Category == report.JobTimeout && len(e.Tests) > 0 {
		template := rules.Template(". Test {name} had failed")
		if len(e.Tests) > 1 {
			template = rules.Template(". " + english.Count(len(e.Tests), "test") + " had failed, such as {name}")
		}
		return []clause{{template: template, names: rules.Values{"name": e.Tests[0].Subject.Name}, optional: true}}
	}
	if first.Subject.Kind != observation.Test || len(e.Tests) < 2 || first.HadTooFewRuns() {
		return nil
	}
	others, how := len(e.Tests)-1, " failed"
	if e.copies(first.Finding) == others {
		how = " failed the same way"
	}
	howMany := english.Count(others, "more test")
	if slices.ContainsFunc(e.Files, func(file diagnose.InputFile) bool { return file.OmitsTests }) {
		howMany = "At least " + howMany
	}
	clauses := []clause{{template: rules.Template(". " + howMany + how)}}
	// Tests of two packages may share a name, which would read as a repeat.
	named := map[string]bool{first.Subject.Name: true}
	for _, cause := range e.listedCauses()[1:] {
		if cause.Subject.Kind != observation.Test || named[cause.Subject.Name] {
			continue
		}
		named[cause.Subject.Name] = true
		template := rules.Template(", {name}")
		if len(clauses) == 1 {
			template = ": {name}"
		}
		clauses = append(clauses, clause{template: template, names: rules.Values{"name": cause.Subject.Name}, optional: true})
	}
	if len(clauses)-1 < others && len(clauses) > 1 {
		clauses[1].template = ", such as {name}"
	}
	return clauses
}
