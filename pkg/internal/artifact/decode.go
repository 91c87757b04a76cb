package artifact

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// headBytes is enough to recognise gzip, tar, zip and an encoding.
const headBytes = 512

// Decode returns r's content decompressed and in UTF-8 without a byte order
// mark. It goes by the bytes, since Prow's uploader drops ".gz" from names.
// Reading past MaxFileBytes gives a LimitError.
func Decode(r io.Reader) (io.Reader, error) {
	content, err := decompress(r)
	if err != nil {
		return nil, err
	}
	if order, ok := utf16Order(content.head); ok {
		return transform.NewReader(content, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), nil
	}
	content.head = bytes.TrimPrefix(content.head, []byte("\xef\xbb\xbf"))
	return content, nil
}

// decompress removes every layer of gzip from r.
func decompress(r io.Reader) (*peeked, error) {
	for layers := 0; ; layers++ {
		content := peek(limitBytes(r, MaxFileBytes, decompressedBytes))
		if len(content.head) == 0 && !errors.Is(content.err, io.EOF) {
			return nil, content.err
		}
		if !isGzip(content.head) {
			return content, nil
		}
		if layers == maxGzipLayers {
			return nil, &LimitError{Limit: maxGzipLayers, What: "layers of gzip"}
		}
		var err error
		if r, err = inflate(content); err != nil {
			return nil, err
		}
	}
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte{0x1f, 0x8b}) }

// utf16Order recognises UTF-16 by its byte order mark, or else by text that is
// mostly ASCII with a zero beside each character.
func utf16Order(head []byte) (order unicode.Endianness, ok bool) {
	switch {
	case bytes.HasPrefix(head, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(head, []byte{0xfe, 0xff}):
		return unicode.BigEndian, true
	case len(head) < 4 || bytes.IndexByte(head, 0) < 0:
		return order, false
	}
	var little, big int
	for i := 0; i+1 < len(head); i += 2 {
		switch first, second := head[i], head[i+1]; {
		case first == 0 && second == 0:
			return order, false
		case second == 0:
			little++
		case first == 0:
			big++
		}
	}
	if little > big {
		return unicode.LittleEndian, little > len(head)/4
	}
	return unicode.BigEndian, big > len(head)/4
}

// peeked is a stream whose first bytes are known. Unlike a bufio.Reader it
// never copies the rest.
type peeked struct {
	head []byte
	// err is what ended the stream within its head, if anything did.
	err  error
	rest io.Reader
}

func peek(r io.Reader) *peeked {
	p := &peeked{rest: r}
	head, size := make([]byte, headBytes), 0
	for size < len(head) && p.err == nil { // io.ReadFull would report a short file as a cut one
		var n int
		n, p.err = r.Read(head[size:])
		size += n
	}
	p.head = head[:size]
	return p
}

func (p *peeked) Read(buf []byte) (int, error) {
	if len(p.head) > 0 {
		n := copy(buf, p.head)
		p.head = p.head[n:]
		return n, nil
	}
	if p.err != nil {
		return 0, p.err
	}
	return p.rest.Read(buf)
}
