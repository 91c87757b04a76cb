package summary

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/diagnose"
	"github.com/whyred/whyred/pkg/internal/message"
	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/read"
	"github.com/whyred/whyred/pkg/internal/rules"
	"github.com/whyred/whyred/pkg/report"
)

const (
	exit     = "make: *** [Makefile:64: e2e] Error 1\n"
	timedOut = "error: timed out waiting for the condition\n"
	noSpring = "the blue widget lacks a spring"
)

var catalogue = sync.OnceValues(func() (*rules.Set, error) { return rules.Load(nil, time.Time{}) })

func reportOn(t *testing.T, log string) *report.Report {
	t.Helper()
	set, err := catalogue()
	require.NoError(t, err)
	file := read.File(t.Context(), set, "build-log.txt", "", strings.NewReader(log))
	return Report(diagnose.Diagnose(diagnose.Input{Rules: set, Files: []diagnose.InputFile{{File: file}}}))
}

func failedTest(name, message string) string {
	return fmt.Sprintf("=== RUN   %s\n    e2e_test.go:9: %s\n--- FAIL: %[1]s (1.00s)\n", name, message)
}

func denial(webhook, message string) string {
	return fmt.Sprintf("admission webhook %q denied the request: %s", webhook, message)
}

func crashing(namespace, pod string) string {
	return namespace + " " + pod + " 0/1 CrashLoopBackOff 7 9m\n"
}

func degraded(operator, message string) string {
	return "level=error msg=Cluster operator " + operator + " Degraded is True with SyncError: " + message + "\n"
}

// awkward is up to n pieces of what artifacts hold and sentences choke on.
func awkward(random *rand.Rand, n int) string {
	pieces := []string{"`", "```", "widget ", "failed: ", "; ", "{detail}", "[", "]", "(", `"`, "界面", "é", "…", "cannot ", "7 ", "a/b/",
		strings.Repeat("x", 70), " "}
	var text strings.Builder
	for range random.IntN(n + 1) {
		text.WriteString(pieces[random.IntN(len(pieces))])
	}
	return text.String()
}

func requireSentence(t *testing.T, sentence string, from any) {
	t.Helper()
	require.LessOrEqual(t, utf8.RuneCountInString(sentence), 240, "%s\nfrom %v", sentence, from)
	require.Zero(t, strings.Count(sentence, "`")%2, "%s\nfrom %v", sentence, from)
	require.True(t, utf8.ValidString(sentence), "%q\nfrom %v", sentence, from)
	require.Regexp(t, `^[^\n]+\.$`, sentence, "from %v", from)
}

func TestEverySummaryIsShortAndClosesItsBackticks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string { return "a" + strings.Repeat("-widget", random.IntN(30)) }
	text := func() string { return awkward(random, 1<<random.IntN(8)) }
	parts := []func() string{
		func() string { return failedTest("Test"+strings.ReplaceAll(text(), " ", "_"), text()) },
		func() string { return failedTest("TestA", denial(name(), text())) },
		func() string { return "error: " + text() + "\n" + exit },
		func() string { return degraded(name(), text()) },
		func() string { return crashing("shop", name()) + timedOut },
		func() string {
			return `Failed to pull image "registry.example.com/` + name() + `:v2": ` + text() + "\n"
		},
		func() string { return "error: " + text() + "\nmake: *** [Makefile:20: build] Error 2\n" },
		func() string { return "panic: " + text() + "\n" },
	}
	for range 300 {
		var log string
		for range 1 + random.IntN(3) {
			log += parts[random.IntN(len(parts))]()
		}
		r := reportOn(t, log)
		requireSentence(t, r.Summary, log)
		for _, finding := range r.Findings {
			requireSentence(t, finding.Summary, log)
		}
	}
}

// A user's rule may have more words of its own than there is room for.
func TestAnyClausesFit(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		var clauses []clause
		for i := range 1 + random.IntN(4) {
			clauses = append(clauses, clause{
				template: rules.Template(strings.Repeat("Its own words ", random.IntN(20)) + "{name}[ says {detail}]"),
				names:    rules.Values{"name": awkward(random, 20)},
				message:  message.Parse(awkward(random, 60)),
				optional: i > 0 && random.IntN(2) == 0,
			})
		}
		requireSentence(t, sentence(clauses...), clauses)
	}
}

func TestANameIsShortenedBeforeTheReason(t *testing.T) {
	name := "TestCart" + strings.Repeat("/with_another_item", 20)
	summary := reportOn(t, failedTest(name, "failed: "+strings.Repeat("could not sync the next layer: ", 12)+noSpring)).Summary
	assert.Contains(t, summary, noSpring)
	assert.Contains(t, summary, "TestCart")
}

func TestALongSpecKeepsItsOwnText(t *testing.T) {
	name := "Widget store with two replicas and an external database after a restart serves the old orders"
	assert.Regexp(t, "^….* after a restart serves the old orders$", shortenTestName(name, shortName))
}

func TestTheLastOutputIsQuotedOnlyWhereItAddsToTheMessage(t *testing.T) {
	const routine, failed = "creating the widget store client", "could not open the widget store: disk quota exceeded"
	summary := func(last, failure string) string {
		f := &diagnose.Finding{Item: &diagnose.Item{Observation: &observation.Observation{
			Rule: &rules.Rule{}, Values: rules.Values{"detail": failure}, Facts: observation.Facts{LastLine: last},
		}}}
		return lastLine(f)
	}
	assert.Equal(t, routine, summary(routine, "timed out waiting for the condition"))
	assert.Equal(t, failed, summary(failed, "got 3, want 4"))
	assert.Empty(t, summary(routine, "got 3, want 4"))
}

func TestATestWithoutAMessageSaysSo(t *testing.T) {
	assert.Equal(t, "Test `TestA` failed; no failure message was found.", reportOn(t, "--- FAIL: TestA (1.00s)\n").Summary)
}

func TestABareTimeoutIsLeftOutBesideItsReason(t *testing.T) {
	r := reportOn(t, degraded("etcd", noSpring)+"level=error msg=Bootstrap failed to complete: timed out waiting for the condition\n")
	assert.Contains(t, r.Summary, noSpring)
	assert.NotContains(t, r.Summary, "waiting for the condition")
}

func TestASignatureIsEqualForOneBugAndDiffersBetweenBugs(t *testing.T) {
	bugs := [][]string{
		{failedTest("TestA", noSpring), failedTest("TestB", "failed to sync: "+noSpring), failedTest("TestC", noSpring) +
			failedTest("TestD", noSpring)},
		{failedTest("TestA", "the blue widget lacks a lever")},
		{failedTest("TestA", "got 3, want 4"), failedTest("TestA", "got 5, want 6")},
		{failedTest("TestB", "got 3, want 4")},
		{failedTest("TestA", denial("a.example.com", "too big")), denial("a.example.com", "too big") + "\n" + exit},
		{failedTest("TestA", denial("b.example.com", "too big"))},
		{crashing("shop", "web-6649bbf6c6-x2x9q"), crashing("shop", "web-7f66856499-b7k4z") + timedOut},
		{crashing("shop", "db-6649bbf6c6-x2x9q")},
		{degraded("dns", "1 of 6 pods on 10.0.0.4 lack a route"), degraded("dns", "2 of 3 pods on 10.1.7.9 lack a route")},
		{degraded("dns", "the zone has no records")},
		{degraded("ingress", "the zone has no records")},
		{"error: lease 17 on /tmp/tmp.a1B2 was revoked early\n" + exit,
			"copied a.txt\nerror: lease 4 on /tmp/tmp.Zz9 was revoked early\n" + exit},
		{"error: " + noSpring + "\nmake: *** [Makefile:20: build] Error 2\n"},
		{"error: the yellow gadget lacks a lever\nmake: *** [Makefile:20: build] Error 2\n"},
	}
	seen := map[string]string{}
	for _, logs := range bugs {
		first := reportOn(t, logs[0])
		assert.Regexp(t, "^"+string(first.Category)+":[0-9a-f]+$", first.Signature)
		assert.False(t, first.Findings[0].Generic, logs[0])
		assert.Empty(t, seen[first.Signature], "has the signature of %q", logs[0])
		seen[first.Signature] = logs[0]
		for _, log := range logs[1:] {
			assert.Equal(t, first.Signature, reportOn(t, log).Signature, log)
		}
	}
}

func TestASignatureThatUnrelatedFailuresShareIsGeneric(t *testing.T) {
	for _, log := range []string{timedOut, exit, "error: it is false\n" + exit,
		"level=error msg=Bootstrap failed to complete: timed out waiting for the condition\n"} {
		assert.True(t, reportOn(t, log).Findings[0].Generic, log)
	}
}

func TestEachFindingHasItsRoleAndSaysWhatDecidedIt(t *testing.T) {
	r := reportOn(t, "the object has been modified\n"+degraded("dns", "no pods")+
		"clusteroperators/dns stabilized at 2026-01-05T10:00:00Z after 2m\n"+
		failedTest("TestA", denial("a.example.com", "too big")))
	var got []string
	for _, f := range r.Findings {
		got = append(got, fmt.Sprint(f.Role, " ", f.Subject, " ", f.CausedBy))
		assert.NotEmpty(t, f.Why, f.Subject)
		assert.NotEmpty(t, f.DecidedBy, f.Subject)
		assert.NotEmpty(t, f.Evidence, f.Subject)
	}
	assert.Equal(t, []string{"cause webhook/a.example.com ", "consequence test/TestA webhook/a.example.com", "recovered operator/dns ",
		"noise noise/update-conflict "}, got)
}

func TestARuleThatMatchesATestsMessageQuotesItsClausesAndShowsItsLines(t *testing.T) {
	refusal := denial("a.example.com", noSpring)
	r := reportOn(t, failedTest("TestA",
		"\n        \tError Trace:\t/src/e2e_test.go:9\n        \tError:      \tReceived unexpected error:\n"+
			"        \t            \t"+refusal+"\n        \tTest:       \tTestA"))
	assert.Equal(t, "Webhook `a.example.com` denied the request: `"+noSpring+"`.", r.Summary)
	assert.Greater(t, len(r.Findings[0].Message), 1)
}

func TestTheDifferentErrorsOfOneFileAreListedAndNotCounted(t *testing.T) {
	errors := []string{"pkg/cart.go:4:2: undefined: price", "pkg/cart.go:9:7: undefined: tax",
		"pkg/cart.go:12:2: declared and not used: total"}
	cause := reportOn(t, strings.Join(errors, "\n")+"\n"+exit).Findings[0]
	assert.Equal(t, errors, cause.Message)
	assert.Equal(t, 1, cause.Count)
}

func TestAnOperatorsSignatureDoesNotDependOnWhichControllersComplain(t *testing.T) {
	one := reportOn(t, "level=error msg=Cluster operator dns Degraded is True with Zone_Error: ZoneDegraded: "+noSpring+"\n")
	two := reportOn(t, "level=error msg=Cluster operator dns Degraded is True with Sync_Error::Zone_Error: ZoneDegraded: cannot sync: "+
		noSpring+"\n")
	assert.Equal(t, one.Signature, two.Signature)
}
