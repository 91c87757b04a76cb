package artifact

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// headBytes is enough to recognise gzip, tar and zip.
	headBytes = 512
	readAhead = 64 << 10
)

// Decode returns r's content decompressed, and in UTF-8 if it has a byte order
// mark. It goes by the bytes, since Prow's uploader drops ".gz" from names.
// Reading past MaxFileBytes gives a LimitError. Stray bytes that are not UTF-8
// stay: replacing them here would cost half as much as all the rest of reading.
func Decode(r io.Reader) (io.Reader, error) {
	return decode(context.Background(), r)
}

func decode(ctx context.Context, r io.Reader) (io.Reader, error) {
	content, err := decompress(ctx, r)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop)), nil
}

// decompress removes every layer of gzip from r. A few stored bytes can expand
// to gigabytes, so each layer is limited.
func decompress(ctx context.Context, r io.Reader) (*bufio.Reader, error) {
	for layers := 0; ; layers++ {
		content := bufio.NewReaderSize(limitBytes(ctx, r, MaxFileBytes, decompressedBytes), readAhead)
		magic, err := content.Peek(2)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case !isGzip(magic):
			return content, nil
		case layers == maxGzipLayers:
			return nil, &LimitError{Limit: maxGzipLayers, What: "layers of gzip"}
		}
		r, err = gzip.NewReader(content)
		if err != nil {
			return nil, err
		}
	}
}

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte{0x1f, 0x8b}) }

// head peeks at the start of a stream. A read error is left for the stream's reader to report.
func head(r *bufio.Reader) []byte {
	start, _ := r.Peek(headBytes)
	return start
}
