package message

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// errorMaker makes errors as Go programs do, from words that appear in no grammar.
type errorMaker struct{ *rand.Rand }

func (m errorMaker) pick(words string) string {
	all := strings.Split(words, "|")
	return all[m.IntN(len(all))]
}

func (m errorMaker) noun() string {
	return m.pick("blue|spare|nightly|primary|shared") + " " + m.pick("widget|bucket|ledger|gateway|snapshot|tenant")
}

func (m errorMaker) reason() string {
	const formats = `the %s lacks a %s|%s "a: b" conflicts with the %s|%s (read-only) is held by another %s|no %s matches the %s's tag`
	return fmt.Sprintf(m.pick(formats), m.noun(), m.noun())
}

func (m errorMaker) wrap(err error) error {
	for range m.IntN(12) {
		verb := m.pick("failed to sync|could not reconcile|error updating|while loading")
		switch m.IntN(6) {
		case 0:
			err = fmt.Errorf("%s %q: %w", verb, m.noun(), err)
		case 1:
			err = fmt.Errorf("rpc error: code = Internal desc = %w", err)
		case 2:
			err = fmt.Errorf("%s /var/lib/%x/cache/state.db at 2026-01-05T10:00:00Z: %w", verb, m.Uint64(), err)
		default:
			err = fmt.Errorf("%s the %s: %w", verb, m.noun(), err)
		}
	}
	return err
}

// printed is an error by itself, among others, or in a structured log.
func (m errorMaker) printed(err error) string {
	other := m.wrap(errors.New(m.reason()))
	switch m.IntN(5) {
	case 0:
		return m.wrap(errors.Join(err, other)).Error()
	case 1:
		// As Kubernetes' aggregates print themselves. The project does not import their module.
		return m.wrap(fmt.Errorf("[failed to sync: %w, failed to sync: %w]", err, other)).Error()
	case 2:
		var log strings.Builder
		slog.New(slog.NewTextHandler(&log, nil)).Error("Reconciler error", "attempt", 3, "err", err, "name", m.noun())
		return log.String()
	}
	return err.Error()
}

func TestTheReasonOfAWrappedErrorIsQuotedWhole(t *testing.T) {
	maker := errorMaker{rand.New(rand.NewPCG(1, 2))}
	for range 400 {
		reason := maker.reason()
		text := maker.printed(maker.wrap(errors.New(reason)))
		m := Parse(text)
		require.Contains(t, m.Quote(len(reason)+maker.IntN(160)), reason, text)
		require.Equal(t, Parse(reason).Key(), m.Key(), text)
	}
}

// requireFaithful checks that each stretch of a quote, between its ellipses and joins, has the same whole words in the input.
func requireFaithful(t *testing.T, input, quote string) {
	t.Helper()
	words := func(text string) string { return " " + strings.Join(strings.FieldsFunc(text, isSeparator), " ") + " " }
	for _, stretch := range strings.Split(strings.NewReplacer(": ", ellipsis, "; ", ellipsis, " at ", ellipsis).Replace(quote), ellipsis) {
		if strings.ContainsFunc(stretch, isAlphanumeric) {
			require.Contains(t, words(input), words(stretch), "the quote is %q", quote)
		}
	}
	require.NotRegexp(t, `[^:;,.\s] … [^\s\]}]`, quote, "two parts of a clause were spliced")
}

func TestAQuoteOfAnyLengthIsFaithful(t *testing.T) {
	maker := errorMaker{rand.New(rand.NewPCG(3, 4))}
	for range 400 {
		text, limit := maker.printed(maker.wrap(errors.New(maker.reason()))), 30+maker.IntN(220)
		quote := Parse(text).Quote(limit)
		require.LessOrEqual(t, len(quote), limit)
		requireFaithful(t, text, quote)
		require.Contains(t, text, strings.Trim(Excerpt(text, limit), ellipsis+" "))
	}
}

func TestQuoteLeavesOutWholeParts(t *testing.T) {
	const policy = `hostPort (container "web" uses hostPort 8080), privileged (container "web" must not set securityContext.privileged=true)`
	for _, test := range []struct {
		text  string
		limit int
		want  string
	}{
		{"error: rpc error: code = Unknown desc = " + inner, 200, inner},
		{"could not open the shop: failed to stock the shelf: failed to fetch a box: " + inner, 70, "could not open the shop: … " + inner},
		{"could not open the shop: failed to stock the shelf: " + inner, 40, inner},
		{"failed to sync: [a: " + inner + ", b: the red gadget has no lever]", 200, "failed to sync: a: " + inner +
			"; b: the red gadget has no lever"},
		{"failed to sync: [a: " + inner + ", b: the red gadget has no lever]", 60, "failed to sync: a: " + inner},
		{"[operators console, dns, storage are not available]", 200, "operators console, dns, storage are not available"},
		{"2 errors occurred:\n\t* " + inner + "\n\t* the red gadget has no lever", 200, inner + "; the red gadget has no lever"},
		{"cannot apply the new release: [context deadline exceeded, pool master is not ready", 75,
			"cannot apply the new release: …; pool master is not ready"},
		{"cannot fetch the index\n  Caused by: dns error: no such host", 200, "cannot fetch the index: dns error: no such host"},
		{`status 500: {"errors":[{"meta":{"by":"gateway"},"detail":"` + inner + `","status":500}]}`, 200, "status 500: " + inner},
		{policy, 70, `hostPort (container "web" uses hostPort 8080), privileged (…)`},
		{"fields other than 'replicas', 'ordinals', 'template' and 'strategy' are forbidden", 75,
			"fields other than 'replicas', … 'template' and 'strategy' are forbidden"},
		{"arn:aws:sts::000000000000:assumed-role/shop is not authorized to open the shop", 62,
			"…:assumed-role/shop is not authorized to open the shop"},
		{"[ERROR] " + inner + " -> [Help 1]", 200, inner},
		{"Condition not satisfied:\n\nhas(widget, 3)\n|   |\nno  blue", 200, "Condition not satisfied: has(widget, 3)"},
		{"wrong mode: Expected\n    0644", 200, "wrong mode: Expected: 0644"},
		{"OSError: the first try ended badly: /srv/shop/cache/blue/widget.zip has no valid header", 50,
			"OSError: …/widget.zip has no valid header"},
		{`the blue template (normalized: "` + strings.Repeat("ab/", 20) + `") not found in the shop definitions`, 70,
			"the blue template (…) not found in the shop definitions"},
		{inner + ".\n<input aria-invalid=\"false\" " + strings.Repeat(`data-a="b" `, 20) + ">", 120, inner},
		{"cannot read /home/ci/go/src/example.com/shop/widget.yaml as a manifest", 50, "cannot read …/widget.yaml as a manifest"},
		{`node a is reporting: "failed to drain the node: [cannot evict pods/"web": ` + inner + `, cannot evict pods/"db": too slow]"`, 60,
			"node a is reporting: … " + inner},
		{`got: "the blue widget has: a spring", want: "no spring"`, 200, `got: "the blue widget has: a spring", want: "no spring"`},
		{`status 500: {"detail":"` + inner + `"}\n status 500: {"detail":"` + inner + `"}`, 200, "status 500: " + inner},
		{`cannot open "C:\new\tools\run.cfg"`, 200, `cannot open "C:\new\tools\run.cfg"`},
		{"the command [shop start --wait=false --memory=2600 -v=1 --driver=kvm2] was refused", 50, "the command [shop start…] was refused"},
		{`the rule "` + strings.Repeat("some words ", 9) + `end" does not exist`, 70,
			`the rule "some words some words some words some…" does not exist`},
		{"the shop check: found unexpected workers: worker seven at the lathe: holding the long brass spring", 50,
			"found unexpected workers: worker seven at the…"},
		{"../../src/shop/widgets/blue.cpp:9:2: error: " + inner, 52, "…/blue.cpp:9:2: " + inner},
		{"Pool(host='shop'): gave up (Caused by Error('<urllib3.connection.HTTPSConnection object at 0x7fe6e2300610>: no route'))", 70,
			"Pool(host='shop'): gave up (Caused by Error('…: no route'))"},
		{`the pod would violate the policy: privileged (container "web" must not set it), seccompProfile (container "web" must set it)`, 75,
			"the pod would violate the policy: privileged (…), seccompProfile (…)"},
		{"the spec is immutable except for size" + strings.Repeat(",tier", 12) + " fields. Unsupported change: Shape: (<nil> => &{" +
			strings.Repeat("Side:long ", 20) + "})", 80, "the spec is immutable except for size,… fields. Unsupported change: Shape"},
		{"the blue widget lacks a spring and a lever", 28, "the blue widget lacks a…"},
	} {
		assert.Equal(t, test.want, Parse(test.text).Quote(test.limit))
	}
}

func TestAComparisonKeepsWhereItsValuesDiffer(t *testing.T) {
	same := strings.Repeat("the same words ", 30)
	m := Message{Comparison: &Comparison{"Expected", same + "gold " + same, "to equal", same + "silver " + same}}
	assert.Regexp(t, `^Expected ….* gold .*… to equal ….* silver .*…$`, m.Quote(120))
}

func TestACaptureEndsWithTheStringThatItBeganIn(t *testing.T) {
	assert.Equal(t, inner, Unembed(inner+` ": exit status 128`))
}

func TestACaptureHasBothBracketsOrNeither(t *testing.T) {
	assert.Equal(t, "(NoRoom) when calling Run", BalanceBrackets("An error occurred (NoRoom) when calling Run", "NoRoom) when calling Run"))
	assert.Equal(t, "NoRoom", BalanceBrackets("An error occurred (NoRoom) when calling Run", "NoRoom"))
	assert.Equal(t, "no room", BalanceBrackets("stopped (no room)", "no room)"))
	assert.Empty(t, BalanceBrackets("(a)", ""))
}

func TestAListThatShouldBeEmptyIsQuotedAsItsErrors(t *testing.T) {
	list := "Expected\n    <[]string | len:2, cap:2>: [\n        %q,\n        %q,\n    ]\nto be empty"
	logged := `level=error msg="cannot sync: ` + inner + `"`
	assert.Equal(t, "cannot sync: "+inner+"; no lever", Parse(fmt.Sprintf(list, logged, "no lever")).String())
	assert.Equal(t, `Expected [ "blue", "red", ] to be empty`, Parse(fmt.Sprintf(list, "blue", "red")).String())
}

func TestALaterAssertionIsNotJoinedToAnUnexpectedError(t *testing.T) {
	const entry = "a_test.go:%d:\n    Error Trace:\t/s/a_test.go:9\n    Error:      \t%s\n"
	first := fmt.Sprintf(entry, 9, "Received unexpected error:\n                \t"+inner)
	second := fmt.Sprintf(entry, 12, "Not equal:\n                \texpected: 1\n                \tactual  : 2")
	assert.Equal(t, inner, Parse(first+second).String())
}

func TestCutsEndBetweenWords(t *testing.T) {
	assert.Equal(t, "the key is in use…", Cut("the key is in use (SQLSTATE 23503)", 32))
	assert.Equal(t, "reading the…", Cut("reading the manifest failed", 20))
	assert.Equal(t, "…manifest failed", CutStart("reading the manifest failed", 20))
	assert.Equal(t, "quay.io/shop…", Cut("quay.io/shop/widgets:latest", 20))
}

func TestOriginalKeepsTheLinesThatAreQuoted(t *testing.T) {
	m := Parse("  the script failed. Output:\n" + strings.Repeat("    copied a file\n", 40) + "    error: " + inner + "\n    cleaning up")
	shown := Original(m)
	assert.LessOrEqual(t, len(shown), maxOriginal+1)
	assert.Equal(t, Block{"the script failed. Output:", "  copied a file"}, shown[:2])
	assert.Equal(t, Block{Gap, "  error: " + inner, Gap}, shown[len(shown)-3:])
	assert.Equal(t, Block{"first", Gap, "second"}, Original(Parse("first"), Parse("first\nsecond")))
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"[", "a: [b: c, d: e", `{"msg": "a b`, "é: \xff: (", "fatal: [a]: FAILED! => {", "AB=False (C: d",
		"remote:", ": :"} {
		f.Add(seed, uint8(20))
	}
	f.Fuzz(func(t *testing.T, text string, limit uint8) { requireBounded(t, text, int(limit)) })
}

func requireBounded(t *testing.T, text string, limit int) {
	t.Helper()
	m := Parse(text)
	for _, quote := range []string{m.Quote(limit), Cut(text, limit), CutStart(text, limit), Excerpt(text, limit)} {
		require.LessOrEqual(t, len(quote), limit, "%q from %q", quote, text)
		require.True(t, utf8.ValidString(quote), "%q from %q", quote, text)
	}
	require.NotContains(t, m.Quote(limit)+m.Reason()+m.Key()+m.FullKey(), "\n", "from %q", text)
	require.LessOrEqual(t, len(Original(m, cmp.Or(m.Select(Unembed(text)), m))), 2*maxOriginal, "from %q", text)
}

func TestScrapsOfEveryGrammarAreQuotedWithinTheLimit(t *testing.T) {
	scraps := strings.Split("\n|\n|\n  |\n\t|\n\n|: |:|; |. |, | |[|]|(|)|{|}|\"|'|\\n|\\\"|é|…|\xff|error|Error: |not found|"+
		"exit status 1|widget|"+
		"fatal: [a]: FAILED! => |\"msg\": \"|\"stderr_lines\": [|msg: |│ |on a.tf line 1,|* 1x kubelet:|ABDegraded: |: AB=False "+
		"(C: |stderr:|"+
		"level=error msg=\"|remote:|curl: (6) |a.sh: line 1|a.go:1:|a.go:1:2: |Caused by:|Expected|    <int>: 1|to equal|Error "+
		"Trace:|panic: |"+
		"goroutine 1 [running]:|[FAILED] |fail [a.go:1]: |(-want +got):|- |+ |Traceback (most recent call last):|E   |diff --git "+
		"a/a b/a|@@ |go: ", "|")
	random := rand.New(rand.NewPCG(5, 6))
	for range 4000 {
		var text strings.Builder
		for range random.IntN(1 << random.IntN(6)) {
			text.WriteString(scraps[random.IntN(len(scraps))])
		}
		requireBounded(t, text.String(), random.IntN(120))
	}
}
