package triage_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/testutil/citest"
	"github.com/whyred/whyred/pkg/report"
	"github.com/whyred/whyred/pkg/triage"
)

var seed = flag.Uint64("seed", 1, "the seed of the changes that steady_test.go makes to the fixtures")

// randomFor gives each fixture draws of its own, which stay when other fixtures come and go.
func randomFor(f *fixture) *rand.Rand {
	name := fnv.New64()
	_, _ = io.WriteString(name, f.Name)
	return rand.New(rand.NewPCG(*seed, name.Sum64()))
}

func shuffle[T any](random *rand.Rand, list []T) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

func pick[T any](random *rand.Rand, list ...T) T { return list[random.IntN(len(list))] }

// verdict is what a change that has nothing to do with the failure must leave alone.
type verdict struct {
	Category                 report.Category
	Rule, Subject, Signature string
}

func verdictOf(r *report.Report) verdict {
	v := verdict{Category: r.Category, Signature: r.Signature}
	if causes := r.Causes(); len(causes) > 0 {
		v.Rule, v.Subject = causes[0].Rule, causes[0].Subject
	}
	return v
}

func namelessVerdictOf(r *report.Report) verdict {
	return verdict{Category: r.Category, Rule: verdictOf(r).Rule}
}

// A change returns a fixture's files, changed or not.
type change func(*rand.Rand, citest.Files) citest.Files

// assertSteady makes the change to every fixture. It must find something to change in
// at least fewest of them, or the test would pass by doing nothing.
func assertSteady(t *testing.T, fewest int, judge func(*report.Report) verdict, apply change) {
	changed := map[*fixture]citest.Files{}
	for _, f := range allFixtures(t) {
		files := unpacked(f.Files)
		if after := apply(randomFor(f), files); !maps.EqualFunc(files, after, bytes.Equal) {
			changed[f] = after
		}
	}
	require.GreaterOrEqual(t, len(changed), fewest)
	forEachFixture(t, func(t *testing.T, analyzer *triage.Analyzer, f *fixture) {
		if files, ok := changed[f]; ok {
			r := analyzeFiles(t, t, analyzer, files)
			assert.Equal(t, judge(f.report), judge(r), "before: %s\nafter: %s", f.report.Summary, r.Summary)
		}
	})
}

// unpacked has gzipped text as plain text, so that changes reach it.
func unpacked(files citest.Files) citest.Files {
	plain := maps.Clone(files)
	for name, data := range files {
		if reader, err := gzip.NewReader(bytes.NewReader(data)); err == nil && path.Ext(name) != ".gz" {
			if text, err := io.ReadAll(reader); err == nil && isText(text) {
				plain[name] = text
			}
		}
	}
	return plain
}

func eachText(edit func(random *rand.Rand, name, text string) string) change {
	return func(random *rand.Rand, files citest.Files) citest.Files {
		changed := maps.Clone(files)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if isText(files[name]) {
				changed[name] = []byte(edit(random, name, string(files[name])))
			}
		}
		return changed
	}
}

var (
	// tableHeader captures the columns that name a row's object.
	tableHeader = regexp.MustCompile(`^((?:NAMESPACE +)?NAME  +)[A-Z]`)
	testCase    = regexp.MustCompile(`(?s)<testcase\b(?:[^>"']|"[^"]*"|'[^']*')*?(?:/>|>.*?</testcase>)`)
)

func shuffleTableRows(random *rand.Rand, _, text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		header := tableHeader.FindStringSubmatch(line)
		if header == nil {
			continue
		}
		width, rows, names := len(header[1]), lines[i+1:i+1], map[string]bool{}
		for _, row := range lines[i+1:] {
			if len(row) <= width || row[0] == ' ' || row[width-2:width] != "  " || tableHeader.MatchString(row) {
				break
			}
			rows, names[row[:width]] = rows[:len(rows)+1], true
		}
		// A watch lists one object again and again, and there the order is time.
		if len(names) == len(rows) {
			shuffle(random, rows)
		}
	}
	return strings.Join(lines, "\n")
}

func shuffleListItems(random *rand.Rand, _, text string) string {
	var list struct{ Items []json.RawMessage }
	if json.Unmarshal([]byte(text), &list) != nil {
		return text
	}
	var spans [][]int
	end := 0
	for _, item := range list.Items {
		start := end + strings.Index(text[end:], string(item))
		end = start + len(item)
		spans = append(spans, []int{start, end})
	}
	return shuffleSpans(random, text, spans)
}

func shuffleTestCases(random *rand.Rand, name, text string) string {
	// ci-operator lists its steps in the order in which they ran.
	if path.Ext(name) != ".xml" || path.Base(name) == "junit_operator.xml" {
		return text
	}
	suites := strings.Split(text, "<testsuite ")
	for i, suite := range suites {
		suites[i] = shuffleSpans(random, suite, testCase.FindAllStringIndex(suite, -1))
	}
	return strings.Join(suites, "<testsuite ")
}

// shuffleSpans has parts of a text trade places.
func shuffleSpans(random *rand.Rand, text string, spans [][]int) string {
	var shuffled strings.Builder
	end := 0
	for i, from := range random.Perm(len(spans)) {
		shuffled.WriteString(text[end:spans[i][0]] + text[spans[from][0]:spans[from][1]])
		end = spans[i][1]
	}
	return shuffled.String() + text[end:]
}

func TestTheOrderOfTableRowsChangesNoVerdict(t *testing.T) {
	assertSteady(t, 50, verdictOf, eachText(shuffleTableRows))
}

func TestTheOrderOfListItemsChangesNoVerdict(t *testing.T) {
	assertSteady(t, 25, verdictOf, eachText(shuffleListItems))
}

func TestTheOrderOfTestCasesChangesNoVerdict(t *testing.T) {
	assertSteady(t, 30, verdictOf, eachText(shuffleTestCases))
}

// A directory is always listed in one order, so the files are given as an archive.
func TestTheOrderOfFilesChangesNoVerdict(t *testing.T) {
	forEachFixture(t, func(t *testing.T, analyzer *triage.Analyzer, f *fixture) {
		names := slices.Sorted(maps.Keys(f.Files))
		if len(names) == 1 {
			t.Skip("one file has no order")
		}
		shuffle(randomFor(f), names)
		var archive bytes.Buffer
		w := tar.NewWriter(&archive)
		for _, name := range names {
			require.NoError(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(f.Files[name])), Mode: 0o600}))
			_, err := w.Write(f.Files[name])
			require.NoError(t, err)
		}
		require.NoError(t, w.Close())
		target := filepath.Join(t.TempDir(), "run.tar")
		require.NoError(t, os.WriteFile(target, archive.Bytes(), 0o600))

		r, err := analyzer.Analyze(t.Context(), target)
		require.NoError(t, err)
		assert.Equal(t, verdictOf(f.report), verdictOf(r), "before: %s\nafter: %s", f.report.Summary, r.Summary)
	})
}

var (
	anyNamespace = regexp.MustCompile(`(?m)(?:"namespace": ?"|^ *[Nn]amespace: +|(?:kubectl|oc) .*-n |in namespace ")` +
		`([a-z][a-z0-9-]{2,}[a-z0-9])\b`)
	// ownNamespace is one that the platform or CI names, or a word that tools print too.
	ownNamespace = regexp.MustCompile(`^(?:openshift|kube|e2e|ci-op|clusters|test|default|hypershift|hive|local-cluster)`)
	codeTestName = regexp.MustCompile(`\bTest[A-Z]\w*|\btest_[a-z]\w*[ :(]`)
)

// renameEverywhere changes a name in every file and path, so that what referred to it still does.
func renameEverywhere(files citest.Files, rename func(string) string) citest.Files {
	// A name inside an archive would stay behind.
	if slices.ContainsFunc(slices.Collect(maps.Values(files)), func(data []byte) bool { return !isText(data) }) {
		return files
	}
	return changeFiles(files, func(_, text string) string { return rename(text) })
}

// suffixNamespaces makes shop into shop-01, also where a workload's name begins with it.
func suffixNamespaces(random *rand.Rand, files citest.Files) citest.Files {
	var names []string
	for _, data := range files {
		for _, found := range anyNamespace.FindAllSubmatch(data, -1) {
			if !ownNamespace.Match(found[1]) {
				names = append(names, string(found[1]))
			}
		}
	}
	if names == nil {
		return files
	}
	slices.Sort(names)
	slices.Reverse(names) // shop-system before shop
	name := regexp.MustCompile(`(^|[^A-Za-z0-9-])(` + strings.Join(slices.Compact(names), "|") + `)(\b|_)`)
	suffix := pick(random, "-01", "-7421", "-v2", "-staging")
	return renameEverywhere(files, func(text string) string { return name.ReplaceAllString(text, "${1}${2}"+suffix+"${3}") })
}

func suffixTests(random *rand.Rand, files citest.Files) citest.Files {
	suffix := pick(random, "Invalidation", "Cleanup", "Timeouts", "V2")
	return renameEverywhere(files, func(text string) string {
		return codeTestName.ReplaceAllStringFunc(text, func(name string) string {
			switch {
			case name == "TestMain":
				return name
			case name[0] == 't':
				return name[:len(name)-1] + "_" + strings.ToLower(suffix) + name[len(name)-1:]
			}
			return name + suffix
		})
	})
}

func TestASuffixOnANamespaceChangesNoVerdict(t *testing.T) {
	assertSteady(t, 50, namelessVerdictOf, suffixNamespaces)
}

func TestASuffixOnATestChangesNoVerdict(t *testing.T) {
	assertSteady(t, 20, namelessVerdictOf, suffixTests)
}

// wrapperExit is the last word of what ran the failing command.
var wrapperExit = regexp.MustCompile(`(?m)^(?:make(?:\[\d+\])?: \*\*\* |\{"component":"entrypoint")`)

// padBefore puts thousands of harmless lines before one of a log's lines that match.
func padBefore(line *regexp.Regexp) change {
	return eachText(func(random *rand.Rand, name, text string) string {
		places := line.FindAllStringIndex(text, -1)
		if ext := path.Ext(name); places == nil || ext != ".txt" && ext != ".log" {
			return text
		}
		var padding strings.Builder
		for n := range 2000 + random.IntN(1000) {
			fmt.Fprintf(&padding, "copying file%d.txt\n", n)
		}
		at := pick(random, places...)[0]
		return text[:at] + padding.String() + text[at:]
	})
}

func TestHarmlessLinesBeforeTheExitChangeNoVerdict(t *testing.T) {
	assertSteady(t, 100, verdictOf, padBefore(wrapperExit))
}

func TestHarmlessLinesBetweenRecordsChangeNoVerdict(t *testing.T) {
	assertSteady(t, 150, verdictOf, padBefore(logRecord))
}
