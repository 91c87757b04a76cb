// Package baseline remembers what green runs print. A line that a passing run
// of the same job also prints is not why the job failed.
package baseline

import (
	"bufio"
	"io"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"github.com/whyred/whyred/pkg/internal/read/logline"
)

// Bounds on what one set holds, and on how much of a line is compared.
const (
	maxLines     = 100_000
	maxLineBytes = 64 << 10
	maxWords     = 24
)

// Fingerprint is equal for two messages that differ only in numbers, times, ids and generated names.
type Fingerprint uint64

// Of returns the fingerprint of a message's first line.
func Of(message string) Fingerprint {
	message, _, _ = strings.Cut(message, "\n")
	hash, words := xxhash.New(), 0
	for word := range strings.FieldsFuncSeq(message, isSeparator) {
		if isGenerated(word) || isDate(word) {
			continue
		}
		_, _ = hash.WriteString(word)
		words++
		if words == maxWords {
			break
		}
	}
	return Fingerprint(hash.Sum64())
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// isGenerated is true for "10", "7f66856499" and "msswj": Kubernetes makes its suffixes without vowels.
func isGenerated(word string) bool {
	return strings.ContainsAny(word, "0123456789") || len(word) >= 5 && !strings.ContainsAny(word, "aeiouyAEIOUY")
}

// isDate is true for the words that date(1) prints: "Mon Jan  5 10:00:01 UTC 2026".
func isDate(word string) bool {
	const names = "Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
	return len(word) == 3 && strings.Contains(names, word)
}

// Lines is the set of lines that green runs print. An empty one means that no green run is known.
type Lines map[Fingerprint]struct{}

// Has is true when a green run printed such a line.
func (l Lines) Has(line Fingerprint) bool {
	_, found := l[line]
	return found
}

// Add reads a green run's log into the set. After an error the set may hold a part of it.
func (l Lines) Add(log io.Reader) error {
	lines := bufio.NewReaderSize(log, maxLineBytes)
	head, err := lines.Peek(maxLineBytes)
	if err != nil && err != io.EOF {
		return err
	}
	// How much of the prefix is stripped from the red log depends on its lines, so store the line for each length.
	cleaners, prefix := []logline.Cleaner{{}}, logline.LongestPrefix(head)
	for i := range prefix {
		cleaners = append(cleaners, logline.Cleaner{Prefix: prefix[:i+1]})
	}
	for continued := false; len(l) < maxLines; {
		raw, isCut, err := lines.ReadLine()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		for !continued && len(raw) > 0 {
			var shown []byte
			shown, raw = logline.CutReturn(raw)
			for i := range cleaners {
				l[Of(cleaners[i].Parse(shown).Message())] = struct{}{}
			}
		}
		continued = isCut
	}
	return nil
}
