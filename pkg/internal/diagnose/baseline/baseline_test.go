package baseline_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/diagnose/baseline"
)

func TestALineIsKnownByItsWords(t *testing.T) {
	green := baseline.Lines{}
	require.NoError(t, green.Add(strings.NewReader(
		`time="2026-03-01T10:00:01Z" level=error msg="pod web-7f66856499-msswj on 10.0.0.4 took 31s"`+"\n"+
			"dump: "+strings.Repeat("field ", 20_000)+"tail of a long line\n"+
			"Sat Jan 31 10:00:01 UTC 2026 gave up\rtrying again\n"+
			"\x1b[31mcannot remove the cache\x1b[0m\r\n")))

	for message, known := range map[string]bool{
		"pod web-5d449dcb-kgnld on 10.0.7.9 took 2s": true,
		"cannot remove the cache":                    true,
		"dump: " + strings.Repeat("field ", 900):     true,
		"pod db-5d449dcb-kgnld on 10.0.7.9 took 2s":  false,
		"Sun Feb 1 09:12:40 UTC 2026 gave up":        true,
		"trying again":                               true,
		"cannot remove the lock":                     false,
		"tail of a long line":                        false,
	} {
		assert.Equal(t, known, green.Has(baseline.Of(message)), message)
	}
}

func TestALineIsKnownWithAndWithoutItsPrefix(t *testing.T) {
	for _, prefix := range []string{"[unit-tests] ", "runner-1  | ", "calc-7d9f8 tests ", "test\tRun go test\t2026-03-01T10:00:01.1234567Z "} {
		green := baseline.Lines{}
		require.NoError(t, green.Add(strings.NewReader(prefix+"starting\n"+prefix+"error: upload failed\n"+prefix+"all done\n")))
		assert.True(t, green.Has(baseline.Of("error: upload failed")), prefix)
		assert.True(t, green.Has(baseline.Of(prefix+"error: upload failed")), prefix)
		assert.False(t, green.Has(baseline.Of("error: download failed")), prefix)
	}
}
