package read

import (
	"bytes"
	"errors"
	"regexp"
	"unicode/utf8"
)

var (
	// Other Google APIs return errors in the same JSON, and those are real causes, so the JSON form is matched by its message.
	bucketError = regexp.MustCompile(`^(?s:(?:<\?xml[^>]*>\s*)?<Error>\s*<Code>.*</Error>|` +
		`\{\s*"error":\s*\{.*(?:No such object|specified bucket does not exist|does not have storage\.objects\.(?:get|list)).*\}|` +
		`No such object: \S+)$`)
	bareLink    = regexp.MustCompile(`^<?(?:https?|gs)://\S+$`)
	webPageOpen = regexp.MustCompile(`(?i)^(?:<!--[^>]*>\s*)*<(?:!doctype html|html[\s>])`)
)

// refuse returns an error if a file holds nothing to diagnose. head is the file's start, or all of it if whole is true.
func refuse(head []byte, whole bool) error {
	const longestNotice = 4 << 10
	text := bytes.TrimSpace(head)
	switch {
	case isBinary(head):
		return errors.New("the file is not text, or is UTF-16 with no byte order mark")
	case isWebPage(text):
		return errors.New("the file is a web page; give the run's link as the argument, or the raw log")
	case !whole || len(text) > longestNotice:
		return nil
	case len(text) == 0:
		return errors.New("the file is empty")
	case len(head) < 200 && bytes.Contains(text, []byte("potentially sensitive information")):
		return errors.New("the file was replaced by a notice about sensitive information")
	case bucketError.Match(text):
		return errors.New("the file is a bucket's error page, so its download failed; give the run's link as the argument, or download it again")
	case bareLink.Match(text):
		return errors.New("the file holds only a link; give the link itself as the argument")
	}
	return nil
}

// isWebPage is false for a log that prints a page and then continues.
func isWebPage(text []byte) bool {
	if !bytes.HasPrefix(text, []byte("<")) || !webPageOpen.Match(text) {
		return false
	}
	_, after, _ := bytes.Cut(bytes.ToLower(text), []byte("</html>"))
	after = bytes.TrimSpace(after)
	return len(after) == 0 || after[0] == '<'
}

func isBinary(head []byte) bool {
	head = head[:min(len(head), 2048)]
	controls := 0
	for _, c := range head {
		if c < '\b' || c > '\r' && c < 0x1b {
			controls++
		}
	}
	return controls*20 > utf8.RuneCount(head)
}
