package junit

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// keptBytes is how much is kept from each end of a very long text, which
// encoding/xml would otherwise hold whole.
const keptBytes = 1 << 20

// cleanReader makes what scripts write acceptable to encoding/xml: it replaces
// control characters, and escapes a "<" that opens no JUnit tag.
type cleanReader struct {
	source  *bufio.Reader
	pending []byte
	piece   []byte
	inCDATA bool
	// lostLines counts the line breaks in the middles that were dropped.
	lostLines int
}

func newCleanReader(source io.Reader) *cleanReader {
	return &cleanReader{source: bufio.NewReader(source)}
}

var (
	knownTag = regexp.MustCompile(`^(?:/?(?:test(?:suites?|case)|failure|error|skipped|system-(?:out|err)|propert(?:y|ies)|` +
		`(?:flaky|rerun)(?:Failure|Error)|stackTrace)[\s/>]|\?xml)`)
	// forbiddenEntity is a control character written as a reference, as colour codes often are.
	forbiddenEntity = regexp.MustCompile(`&#(?:x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F])|0*(?:[0-8]|1[124-9]|2\d|3[01]));`)
)

func (r *cleanReader) Read(buffer []byte) (int, error) {
	if len(r.pending) == 0 {
		if err := r.fill(); len(r.pending) == 0 {
			return 0, err
		}
	}
	n := copy(buffer, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// fill reads up to the next ">", which may end a tag or a CDATA section.
func (r *cleanReader) fill() error {
	r.piece = r.piece[:0]
	var err error
	for {
		var part []byte
		part, err = r.source.ReadSlice('>')
		if r.piece = append(r.piece, part...); len(r.piece) > 3*keptBytes {
			tail := len(r.piece) - keptBytes
			r.lostLines += bytes.Count(r.piece[keptBytes:tail], []byte("\n"))
			r.piece = append(r.piece[:keptBytes], r.piece[tail:]...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) && (err != nil || !r.staysInCDATA()) {
			break
		}
	}
	r.pending = r.escape(printable(r.piece))
	return err
}

// staysInCDATA is true while the piece has not reached the end of an open section.
func (r *cleanReader) staysInCDATA() bool {
	if !r.inCDATA && !bytes.Contains(r.piece, []byte("<![CDATA[")) {
		return false
	}
	r.inCDATA = !bytes.HasSuffix(r.piece, []byte("]]>"))
	return r.inCDATA
}

// escape escapes each "<" in a piece that opens neither a known tag nor its CDATA section.
func (r *cleanReader) escape(piece []byte) []byte {
	if r.inCDATA {
		r.inCDATA, piece = false, append(piece, "]]>"...) // the file ends inside the section
	}
	var escaped []byte
	done := 0
	for at := 0; ; at++ {
		next := bytes.IndexByte(piece[at:], '<')
		if next < 0 || bytes.HasPrefix(piece[at+next:], []byte("<![CDATA[")) {
			break
		}
		if at += next; !knownTag.Match(piece[at+1 : min(len(piece), at+16)]) {
			escaped, done = append(append(escaped, piece[done:at]...), "&lt;"...), at+1
		}
	}
	if escaped != nil {
		piece = append(escaped, piece[done:]...)
	}
	if bytes.HasSuffix(piece, []byte("]]>")) && !bytes.Contains(piece, []byte("<![CDATA[")) {
		piece = append(piece[:len(piece)-1], "&gt;"...)
	}
	return piece
}

func printable(piece []byte) []byte {
	// An escape byte is dropped, as the line reader knows colour codes without it.
	piece = bytes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' && r != '\t' && r != '\r' || r >= 0xFFFD && r <= 0xFFFF {
			return -1
		}
		return r
	}, piece)
	if bytes.Contains(piece, []byte("&#")) {
		piece = forbiddenEntity.ReplaceAll(piece, nil)
	}
	return piece
}
