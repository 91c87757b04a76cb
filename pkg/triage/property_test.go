package triage_test

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var (
	// generatedName is the end of a pod's, machine's or CI namespace's name, which Kubernetes writes without vowels.
	generatedName = regexp.MustCompile(`-[bcdfghjklmnpqrstvwxz24-9]{5}\b|\bci-op-[a-z0-9]{8}`)
	namespaceName = regexp.MustCompile(`(?:"namespace": "|namespace: |Namespace: +| -n |in namespace ")([a-z][a-z0-9]{2,}-[a-z0-9-]+)`)
	address       = regexp.MustCompile(`\b(?:10|192\.0|198\.51)(?:\.\d+){2,3}\b`)
	moment        = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`)
	epoch         = regexp.MustCompile(`"timestamp": ?\d{10}`)
	logRecord     = regexp.MustCompile(`(?m)^(?:time="|level=|[IWE]\d{4} |INFO\[|\+ )`)
)

// rerun is how another run of the same failure differs.
type rerun struct {
	letters, digits []rune
	prefix, domain  string
	shift           time.Duration
	namespaces      []string
}

const suffixLetters = "bcdfghjklmnpqrstvwxz"

func drawRerun(t *rapid.T, files map[string][]byte) rerun {
	r := rerun{
		letters: rapid.Permutation([]rune(suffixLetters)).Draw(t, "letters"),
		digits:  rapid.Permutation([]rune("2456789")).Draw(t, "digits"),
		prefix:  rapid.SampledFrom([]string{"team", "blue", "qa"}).Draw(t, "namespace prefix"),
		domain:  rapid.SampledFrom([]string{"example.org", "lab.example.net", "corp.test"}).Draw(t, "domain"),
		shift:   time.Duration(rapid.IntRange(-1e8, 1e8).Draw(t, "seconds")) * time.Second,
	}
	for _, data := range files {
		for _, found := range namespaceName.FindAllSubmatch(data, -1) {
			// The platform's and the e2e framework's namespaces have meaning.
			if name := string(found[1]); !regexp.MustCompile(`^(?:openshift|kube|e2e|ci-op|clusters|test)-`).MatchString(name) {
				r.namespaces = append(r.namespaces, name)
			}
		}
	}
	slices.Sort(r.namespaces)
	r.namespaces = slices.Compact(r.namespaces)
	return r
}

func (r rerun) scramble(c rune) rune {
	if at := strings.IndexRune(suffixLetters, c); at >= 0 {
		return r.letters[at]
	}
	if at := strings.IndexRune("2456789", c); at >= 0 {
		return r.digits[at]
	}
	return c
}

// regenerate changes what no two runs share: generated names, addresses and times.
func (r rerun) regenerate(text string) string {
	text = generatedName.ReplaceAllStringFunc(text, func(name string) string {
		fixed := strings.LastIndexByte(name, '-')
		if name == "-https" || strings.Trim(name, "-0123456789") == "" {
			return name
		}
		return name[:fixed] + strings.Map(r.scramble, name[fixed:])
	})
	text = address.ReplaceAllStringFunc(text, func(ip string) string { return strings.Map(r.scramble, ip) })
	text = epoch.ReplaceAllStringFunc(text, func(field string) string {
		seconds, _ := strconv.ParseInt(field[len(field)-10:], 10, 64)
		return fmt.Sprint(field[:len(field)-10], seconds+int64(r.shift.Seconds()))
	})
	return moment.ReplaceAllStringFunc(text, func(stamp string) string {
		const layout = "2006-01-02T15:04:05"
		parsed, _ := time.Parse(layout, stamp)
		return parsed.Add(r.shift).Format(layout)
	})
}

// rename changes what people name: namespaces, what is called after them, and hosts.
func (r rerun) rename(text string) string {
	for _, name := range r.namespaces {
		text = strings.ReplaceAll(text, name, r.prefix+name)
	}
	return strings.ReplaceAll(text, "example.com", r.domain)
}

var healthyNoise = []string{
	`level=info msg="reconcile complete" controller=widgets elapsedMillis=3`,
	`level=error msg="update failed" error="Operation cannot be fulfilled on widgets \"a\": ` +
		`the object has been modified; please apply your changes to the latest version and try again"`,
	`I0105 10:00:00.000000       1 request.go:700] Waited for 1.1s due to client-side throttling, not priority and fairness`,
	`W0105 10:00:00.000000       1 warnings.go:70] would violate PodSecurity "restricted:latest": runAsNonRoot != true`,
	`I0105 10:00:00.000000       1 log.go:245] http: TLS handshake error from 10.0.0.4:51234: EOF`,
	`+ grep -q 'admission webhook "x" denied the request' out.txt`,
}

// addNoise puts harmless lines before some of a log's own.
func addNoise(t *rapid.T, text string) string {
	records := logRecord.FindAllStringIndex(text, -1)
	for i := 0; i < 3 && len(records) > 0; i++ {
		last := rapid.IntRange(0, len(records)-1).Draw(t, "before record")
		at := records[last][0]
		text, records = text[:at]+rapid.SampledFrom(healthyNoise).Draw(t, "noise")+"\n"+text[at:], records[:last+1]
	}
	return text
}

func changeFiles(files map[string][]byte, change func(path, text string) string) map[string][]byte {
	changed := map[string][]byte{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		changed[change("", path)] = []byte(change(path, string(files[path])))
	}
	return changed
}

// forEachRerun draws reruns of every labelled case that is all text.
func forEachRerun(t *testing.T, property func(t *rapid.T, files map[string][]byte, r rerun)) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "3", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			require.NoError(t, f.Value.Set(value))
			t.Cleanup(func() { _ = f.Value.Set(f.DefValue) })
		}
	}
	for _, c := range allFixtures(t) {
		files := c.Files
		if !slices.ContainsFunc(slices.Collect(maps.Values(files)), func(data []byte) bool { return !isText(data) }) {
			t.Run(c.Name, rapid.MakeCheck(func(t *rapid.T) { property(t, files, drawRerun(t, files)) }))
		}
	}
}

func TestNamesTimesAndNoiseNeverChangeAVerdict(t *testing.T) {
	analyzer := localAnalyzer(t)
	forEachRerun(t, func(rt *rapid.T, files map[string][]byte, r rerun) {
		want := analyzeFiles(t, rt, analyzer, files)
		got := analyzeFiles(t, rt, analyzer, changeFiles(files, func(path, text string) string {
			if strings.HasSuffix(path, ".txt") || strings.HasSuffix(path, ".log") {
				text = addNoise(rt, text)
			}
			return r.rename(r.regenerate(text))
		}))
		require.Equal(rt, want.Category, got.Category, got.Summary)
		require.Len(rt, got.Causes(), len(want.Causes()))
		for i, cause := range want.Causes() {
			require.Equal(rt, cause.Rule, got.Findings[i].Rule)
		}
	})
}

func TestTheSameFailureInAnotherRunHasTheSameSignature(t *testing.T) {
	analyzer := localAnalyzer(t)
	forEachRerun(t, func(rt *rapid.T, files map[string][]byte, r rerun) {
		want := analyzeFiles(t, rt, analyzer, files)
		got := analyzeFiles(t, rt, analyzer, changeFiles(files, func(_, text string) string { return r.regenerate(text) }))
		require.Equal(rt, want.Signature, got.Signature, "%s\n%s", want.Summary, got.Summary)
	})
}
