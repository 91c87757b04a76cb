package artifact_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/artifact"
)

func TestWhatInflatesSuspiciouslyWell(t *testing.T) {
	const size = 16 << 20
	part := gzipped(t, strings.Repeat("\n", size))
	inflate := func(stored io.Reader) (int64, error) {
		content, err := artifact.Decode(stored)
		require.NoError(t, err)
		return io.Copy(io.Discard, content)
	}

	n, err := inflate(strings.NewReader(strings.Repeat(part, artifact.MaxFileBytes/size+1)))
	require.EqualError(t, err, "over the limit of 2 GiB in a decompressed file")
	assert.Less(t, n, int64(size), "a bomb is refused before its readers have to get through it")

	n, err = inflate(strings.NewReader(strings.Repeat(part, 8)))
	require.NoError(t, err)
	assert.EqualValues(t, 8*size, n, "below the limit nothing is lost")

	broken := errors.New("the download broke")
	n, err = inflate(io.MultiReader(strings.NewReader(strings.Repeat(part, 8)), iotest.ErrReader(broken)))
	require.ErrorIs(t, err, broken)
	assert.EqualValues(t, 8*size, n)
}
