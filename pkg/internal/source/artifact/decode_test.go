package artifact_test

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/whyred/whyred/pkg/internal/source/artifact"
)

func decode(r io.Reader) (string, error) {
	content, err := artifact.Decode(r)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(content)
	return string(data), err
}

func TestDecodeGivesTheSameTextForEveryForm(t *testing.T) {
	for _, text := range []string{"ok\n", strings.Repeat("error: größe ✗\n", 100)} {
		utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
			encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
			require.NoError(t, err)
			return encoded
		}
		for name, stored := range map[string]string{
			"plain":          text,
			"BOM":            "\ufeff" + text,
			"gzip":           gzipped(t, text),
			"gzip twice":     gzipped(t, gzipped(t, text)),
			"gzip, appended": gzipped(t, text[:1]) + gzipped(t, text[1:]),
			"UTF-16LE":       utf16(unicode.LittleEndian, unicode.UseBOM),
			"UTF-16BE":       utf16(unicode.BigEndian, unicode.UseBOM),
		} {
			got, err := decode(iotest.OneByteReader(strings.NewReader(stored)))
			require.NoError(t, err, name)
			assert.Equal(t, text, got, name)
		}
	}
}

func TestDecodeLeavesZerosAndArchivesAlone(t *testing.T) {
	for _, stored := range []string{"", "a log\x00with a stray zero", tarred(t, files{"a": gzipped(t, "b")})} {
		got, err := decode(strings.NewReader(stored))
		require.NoError(t, err)
		assert.Equal(t, stored, got)
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	whole := gzipped(t, strings.Repeat("line\n", 20))
	for stored, want := range map[string]string{
		whole[:len(whole)-6]:                      "cut short",
		"\x1f\x8b" + strings.Repeat("junk", 10):   "damaged gzip data",
		whole[:10] + strings.Repeat("\xff", 10):   "damaged gzip data",
		gzipped(t, gzipped(t, gzipped(t, whole))): "over the limit of 3 layers of gzip",
	} {
		_, err := decode(strings.NewReader(stored))
		require.Error(t, err)
		assert.Equal(t, want, artifact.Reason(err))
	}
}

func TestDecodeStopsAtTheLimit(t *testing.T) {
	bomb := strings.Repeat(gzipped(t, strings.Repeat("x", 16<<20)), 1200) // 19 GiB
	content, err := artifact.Decode(strings.NewReader(bomb))
	require.NoError(t, err)
	size, err := io.Copy(io.Discard, content)
	assert.Equal(t, int64(artifact.MaxFileBytes), size)
	assert.EqualError(t, err, "over the limit of 2 GiB in a decompressed file")
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfea\x00"))
	f.Add([]byte(gzipped(f, "\ufefftext")))
	f.Fuzz(func(t *testing.T, stored []byte) {
		want, wantErr := decode(strings.NewReader(string(stored)))
		got, err := decode(iotest.OneByteReader(strings.NewReader(string(stored))))
		require.Equal(t, wantErr == nil, err == nil)
		if err == nil {
			assert.Equal(t, want, got, "the size of the reads makes no difference")
		}
	})
}
