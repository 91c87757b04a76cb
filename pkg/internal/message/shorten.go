package message

import (
	"iter"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var digest = search.MustCompile(`(sha256:[0-9a-f]{12})[0-9a-f]{52}`)

// ShortenDigests cuts each image digest to the length that container tools show.
func ShortenDigests(text string) string { return digest.ReplaceAllString(text, "$1…") }

// bulk lists the details to drop from a clause that is too long, the least useful first.
var bulk = []struct {
	pattern     *search.Pattern
	replacement string
}{
	{search.MustCompile(`,? (?i:(?:request|host) ?id): [\w+/=-]+|@sha256:[0-9a-f]+…| at 0x[0-9a-f]{8,}`), ""},
	{search.MustCompile(` --(?:kubeconfig|namespace|context)=\S+`), ""},
	{search.MustCompile(`([0-9a-f]{8})(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b([0-9a-f]{8})[0-9a-f]{24,}`), "$1$2…"},
	// crypto/x509 says that a certificate has expired, and then gives two times.
	{search.MustCompile(`^current time \S+ is (?:after|before) \S+`), "…"},
	{search.MustCompile(`(?: at| since)? \d{4}-\d\d-\d\d[T ]\d\d:\d\d:[\d.]+(?:Z| [+-]\d{4} UTC)?(?: m=\+[\d.]+)?`), ""},
	// The partition, service, region and account of an AWS resource name.
	{search.MustCompile(`\barn:aws[\w-]*:[\w-]+:[\w-]*:\d+:`), "…:"},
	// The client's end of a connection: "read udp 10.129.68.47:33676->172.30.0.10:53".
	{search.MustCompile(`(?:[\d.]+|\[[0-9a-f:]+\]):\d+->`), "…->"},
	// The checks that passed, in the API server's answer to /readyz.
	{search.MustCompile(`(?:\[\+\]\S+ ok(?: |\\n)?)+`), ""},
	// A Go module's pseudo-version.
	{search.MustCompile(`(@v\d+\.\d+\.\d+)-[\w.]*\d{14}-[0-9a-f]{12}`), "$1-…"},
	{search.MustCompile(`(https?://[^/\s"']+)/[^\s"']{29,}[^\s"':,.)]`), "$1/…"},
	{search.MustCompile(`(^|[ "'(=])(?:/[\w.@+#-]+){3,}(/[\w.@+#-]+)`), "$1…$2"},
	// The directories of a compiler's relative path.
	{search.MustCompile(`^(?:[\w.@+-]+/){2,}([\w.@+-]+:\d+(?::\d+)?)$`), "…/$1"},
	// How Python prints an object that has no text of its own.
	{search.MustCompile(`<[\w.]+ object>`), "…"},
	// A command's flags.
	{search.MustCompile(`(?: --?[a-z][\w-]*(?:=[^\s"'\]]*[^\s"'\]:])?){4,}`), "…"},
	// The middle of a field's path, and a resource's API group.
	{search.MustCompile(`\b(spec|status)(?:\.[\w\[\]-]+){3,}((?:\.[\w\[\]-]+){3})`), "$1.…$2"},
	{search.MustCompile(`\b([a-z]+)(?:\.[a-z0-9-]+){3,} "`), `$1.… "`},
	// The scheduler's note on preemption, which follows its reason.
	{search.MustCompile(` preemption: 0/\d+ nodes are available: (?:[^()]|\(s\))*`), ""},
	// Lists of names: as Go prints a slice, and with commas.
	{search.MustCompile(`\[([\w./]+-[\w./-]+)(?:,? [\w./]+-[\w./-]+){2,}\]`), "[$1 …]"},
	{search.MustCompile(`([\w.])(?:,[\w.]+){5,}`), "$1,…"},
}

// forms yields the ways to quote a chain, the fullest first. Each leaves out whole parts.
// A form is lossless when only ids, paths and dumps are gone from it.
func (c Chain) forms() iter.Seq2[string, bool] {
	return func(yield func(form string, lossless bool) bool) {
		c := c.mapped(ShortenDigests)
		if !yield(c.String(), true) {
			return
		}
		if kept := slices.DeleteFunc(slices.Clone(c), func(clause Clause) bool { return clause.Kind == Label }); len(kept) > 0 {
			c = kept
		}
		if !yield(c.String(), true) {
			return
		}
		for _, b := range bulk {
			c = c.mapped(func(text string) string { return b.pattern.ReplaceAllString(text, b.replacement) })
			if !yield(c.String(), true) {
				return
			}
		}
		c = c.mapped(withoutDumps)
		if !yield(c.String(), true) {
			return
		}
		for form := range c.withFewerClauses(0) {
			if !yield(form, false) {
				return
			}
		}
	}
}

func (c Chain) mapped(change func(string) string) Chain {
	changed := slices.Clone(c)
	for i := range changed {
		changed[i].Text = change(changed[i].Text)
	}
	return changed
}

// withoutDumps empties the long structs in text.
func withoutDumps(text string) string {
	const long = 80
	var kept strings.Builder
	for from, to := range outside(text) {
		if to-from > long && (text[from] == '{' || strings.HasPrefix(text[from:], "[{") || strings.HasSuffix(text[:from+1], "map[")) {
			kept.WriteString(text[from:from+1] + ellipsis + text[to-1:to])
		} else {
			kept.WriteString(text[from:to])
		}
	}
	return kept.String()
}

// withFewerClauses yields the reason with less and less around it. The outermost
// clause says what was being done, so the clauses between the two go first.
func (c Chain) withFewerClauses(depth int) iter.Seq[string] {
	return func(yield func(string) bool) {
		at := c.reasonAt()
		for from := 2; from <= at; from++ {
			rest := c[from:].String()
			if !strings.HasPrefix(rest, ellipsis) {
				rest = ellipsis + " " + rest
			}
			if !yield(c[0].Text + ": " + rest) {
				return
			}
		}
		for from := 1; from <= at; from++ {
			if !yield(c[from:].String()) {
				return
			}
		}
		if last := len(c) - 1; at < last && isBareEnding(c[last].Text) && !yield(c[at:last].String()+": "+ellipsis) {
			return
		}
		reason := c[at:].String()
		// The reason may itself quote a wrapped error.
		if inner := quotedChain(reason); inner != nil && depth == 0 {
			for form := range inner.withFewerClauses(depth + 1) {
				if !yield(form) {
					return
				}
			}
		}
		for form := range withShorterGroups(reason) {
			if !yield(form) {
				return
			}
			reason = form
		}
		for form := range withFewerItems(reason) {
			if !yield(form) {
				return
			}
		}
	}
}

// quotedChain splits text at all its colons, also within brackets and quotes. It is nil unless that shows a deeper reason.
func quotedChain(text string) (chain Chain) {
	for part := range strings.SplitSeq(text, ": ") {
		if last := len(chain) - 1; last >= 0 && part != "" && (isDigit(part[0]) || part[0] == '[') {
			chain[last].Text += ": " + part
		} else {
			chain = append(chain, Clause{Text: part, Kind: kindOf(part)})
		}
	}
	at := chain.reasonAt()
	if at == 0 || !soundsWrong(chain[at:].prose()) {
		return nil
	}
	last := &chain[len(chain)-1]
	last.Text = withoutStrayClosers(last.Text)
	// A colon within a parenthesis that closes in mid-sentence wraps no error.
	if len(splitOutside(chain[at:].String(), ") ")) > 1 {
		return nil
	}
	return chain
}

// withShorterGroups yields a clause with more and more of its parentheses emptied, from the
// last on, and then with its long quoted strings, lists and structs cut at their ends.
func withShorterGroups(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const longAside, longGroup, keptOfGroup = 24, 64, 40
		for _, isAsides := range []bool{true, false} {
			var groups [][2]int
			for from, to := range outside(text) {
				isAside := text[from] == '(' && from > 0 && text[from-1] == ' '
				if isAsides && isAside && to-from > longAside || !isAsides && to-from > longGroup {
					groups = append(groups, [2]int{from + 1, to - 1})
				}
			}
			for _, group := range slices.Backward(groups) {
				inside := ellipsis
				if !isAsides {
					inside = Cut(text[group[0]:group[1]], keptOfGroup)
				}
				// Leave a group that holds the reason. It is cut later, at the limit.
				if !isAsides && soundsWrong(text[group[0]:group[1]]) && !soundsWrong(text[group[1]:]) {
					continue
				}
				text = text[:group[0]] + inside + text[group[1]:]
				if !yield(text) {
					return
				}
			}
		}
	}
}

// withFewerItems yields a clause with fewer and fewer of the items between its commas. The last one ends the sentence, and stays.
func withFewerItems(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		const mostItems = 24
		items := splitOutside(text, ", ")
		for kept := min(len(items)-2, mostItems); kept > 0; kept-- {
			if !yield(strings.Join(items[:kept], ", ") + ", " + ellipsis + " " + items[len(items)-1]) {
				return
			}
		}
	}
}

// whole is the fullest form that fits, and false if none does.
func (c Chain) whole(limit int) (string, bool) {
	for form := range c.forms() {
		if len(form) <= limit {
			return form, true
		}
	}
	return "", false
}

// quote is the fullest form that fits, or else the start of the reason.
func (c Chain) quote(limit int) string {
	if form, fits := c.whole(limit); fits {
		return form
	}
	reason := c[c.reasonAt():]
	// A short last clause such as "not found" is the verdict on the long one before it.
	if verdict := ": " + reason[1:].String(); len(verdict) < limit/2 && soundsWrong(verdict) {
		return Cut(reason[:1].lossless(), limit-len(verdict)) + verdict
	}
	shortest := reason.lossless()
	for form := range withShorterGroups(shortest) {
		shortest = form
	}
	return Cut(shortest, limit)
}

// lossless is the shortest form that has all the chain's words.
func (c Chain) lossless() (shortest string) {
	for form, lossless := range c.forms() {
		if !lossless {
			break
		}
		shortest = form
	}
	return shortest
}
