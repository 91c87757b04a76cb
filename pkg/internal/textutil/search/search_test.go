package search

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func requireAsRegexp(t *testing.T, source string, texts ...string) {
	t.Helper()
	plain, err := regexp.Compile(source)
	if err != nil {
		return
	}
	p := MustCompile(source)
	for _, text := range texts {
		require.Equal(t, plain.MatchString(text), p.MatchString(text), "%s in %q", source, text)
		require.Equal(t, plain.FindStringSubmatchIndex(text), p.FindStringSubmatchIndex(text), "%s in %q", source, text)
		require.Equal(t, plain.FindStringSubmatch(text), p.FindStringSubmatch(text), "%s in %q", source, text)
		require.Equal(t, plain.FindSubmatch([]byte(text)), p.FindSubmatch([]byte(text)), "%s in %q", source, text)
		require.Equal(t, plain.FindAllStringSubmatchIndex(text, -1), p.FindAll(text), "%s in %q", source, text)
		require.Equal(t, plain.ReplaceAllString(text, "<$1>"), p.ReplaceAllString(text, "<$1>"), "%s in %q", source, text)
	}
}

func TestRandomPatternsFindWhatRegexpFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	var pattern func(depth int) string
	pattern = func(depth int) (source string) {
		for range 1 + random.IntN(3) {
			part := pick("a", "b", "ab", "B", "é", "É", " ", ".", `\w`, `\S`, "[ab]", "[^a]", `\b`, `\B`, "^", "$", `\n`)
			if depth > 0 && random.IntN(3) == 0 {
				part = pick("(", "(?:", "(?i:") + pattern(depth-1) + pick("", "", "|"+pattern(depth-1), "|") + ")"
			}
			source += part + pick("", "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,3}", "{0,2}?", "{2,}")
		}
		return source
	}
	for range 3000 {
		texts := make([]string, 5)
		for i := range texts {
			for range random.IntN(10) {
				texts[i] += pick("a", "a", "b", "ab", "A", "B", "É", " ", "\n", "-")
			}
		}
		texts[0] += "éa\xff"
		requireAsRegexp(t, pick("", "(?m)", "(?s)", "(?i)")+pattern(2), texts...)
	}
}

func TestLettersOutsideASCII(t *testing.T) {
	for _, source := range []string{`^Échec de`, `^échec`, `(?i)^échec`, `^İzin yok`, `^[ÉE]chec`, `^ошибка: (.*)`} {
		requireAsRegexp(t, source, "Échec de la connexion", "échec de la connexion", "İzin yok", "ошибка: нет", "Echec")
	}
}

func TestAnIndexFindsEachStringAtEveryPlace(t *testing.T) {
	index := NewIndex([]Choice{{"@"}, {"q~", "bearer"}, {"-p "}})
	for text, want := range map[string]Found{"": 0, "@": 1, "a @": 1, "Q~": 2, "xq~": 2, "a BEARER": 2, "beare q ~": 0, "-p a@b": 5, "-p": 0} {
		require.Equal(t, want, index.In([]byte(text)), text)
	}
}

func FuzzSearch(f *testing.F) {
	f.Add(`(?m)^(?P<name>\w+): (?i:failed|timed out)(.*)`, "pod=web\nsync: FAILED again")
	f.Add(`\b(a|ab)(c|b b)?\d{2,3}?$`, "ab b123")
	f.Fuzz(func(t *testing.T, source, text string) {
		// Only ASCII's case is folded: these two are letters of ASCII in another case.
		if !strings.ContainsAny(source+text, "\u017f\u212a") {
			requireAsRegexp(t, source, text)
		}
	})
}
