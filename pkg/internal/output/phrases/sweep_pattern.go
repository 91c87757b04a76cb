package phrases

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/report"
)

// A repository's rule file is refused whole for a pattern of over 1,000 bytes.
const (
	longestPattern     = 400
	longestJobsPattern = 990
)

// IssueFields are the patterns of an entry of known_issues. Any may be empty.
type IssueFields struct{ Test, Message, Jobs string }

// KnownIssueFor returns the entry that labels a group's runs, and as little else as it can.
func KnownIssueFor(g report.Group) IssueFields {
	var entry IssueFields
	var tests, summaries []string
	for _, r := range g.Examples {
		cause := FirstCause(r)
		summaries = append(summaries, cause.Summary)
		// `test` labels a cause only if it matches half of the tests that failed with it.
		if name, isTest := testName(cause); isTest && cause.Led == 0 && len(name) <= longestPattern {
			tests = append(tests, name)
		}
	}
	if len(tests) == len(summaries) && len(slices.Compact(tests)) == 1 {
		entry.Test = literal(tests[0])
	} else {
		entry.Message = messagePattern(summaries)
	}
	if GroupCause(g).Generic {
		entry.Jobs = jobsPattern(g.Jobs)
	}
	return entry
}

// jobsPattern matches as many of the first jobs as there is room for.
func jobsPattern(jobs []report.JobRuns) string {
	var names string
	for _, job := range jobs {
		longer := Join("|", names, literal(job.Name))
		if len(longer) > longestJobsPattern {
			break
		}
		names = longer
	}
	return Around("^(", names, ")$")
}

// messagePattern matches the text that the summaries quote, since whyred's own wording
// may change. If that is too short to tell failures apart, it uses all the words.
func messagePattern(summaries []string) string {
	const enough = 30 // characters
	var quotes []string
	for _, fragment := range Fragments(summaries[0]) {
		if fragment.Quoted {
			quotes = append(quotes, fragment.Text)
		}
	}
	if pattern := commonPattern(quotes, summaries); len(pattern) >= enough {
		return pattern
	}
	return commonPattern(strings.Split(summaries[0], "`"), summaries)
}

var (
	word = regexp.MustCompile(`[\pL\pN]+`)
	// generated matches what differs from run to run: counts, times, hashes and
	// the ends of pods' names, as in "router-76c5cbbd7c-xkqzp". It spares "e2e" and "ipv6".
	generated = regexp.MustCompile(`^(\d.*|[^\d]*\d.*\d.*|[bcdfghjklmnpqrstvwxz2-9]{5,10})$`)
)

// commonPattern joins the words of phrases into a pattern that matches all texts.
func commonPattern(phrases, texts []string) string {
	var pattern string
	extend := func(more string) bool {
		longer := strings.TrimPrefix(pattern+more, ".*")
		compiled, err := regexp.Compile(longer)
		misses := func(text string) bool { return !compiled.MatchString(text) }
		if err != nil || len(longer) > longestPattern || slices.ContainsFunc(texts, misses) {
			return false
		}
		pattern = longer
		return true
	}
	for _, phrase := range phrases {
		end := -1 // of the word before, if the pattern has it
		for _, at := range word.FindAllStringIndex(phrase, longestPattern) {
			switch next := phrase[at[0]:at[1]]; {
			case generated.MatchString(next):
				end = -1
			case end >= 0 && extend(literal(phrase[end:at[1]])), extend(".*" + next):
				end = at[1]
			default:
				end = -1
			}
		}
	}
	return pattern
}

// unsafeChar matches a character that an output would drop, or could take for markup.
var unsafeChar = regexp.MustCompile("[^\\pL\\pN -~]|[<`]")

func literal(text string) string { return unsafeChar.ReplaceAllString(regexp.QuoteMeta(text), ".") }
