package shell_test

import (
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/textutil/shell"
)

func TestAShellReadsAQuotedWordAsItWas(t *testing.T) {
	pieces := []string{
		"a", "é", " ", "'", `"`, "`", "$(echo x)", "$HOME", `\`, ";", "|", "&", "*", "~", "!", "#", "{a,b}", ">x", "=", "(", "-",
	}
	random := rand.New(rand.NewPCG(1, 2))
	script, want := "printf '%s\\n'", ""
	for range 500 {
		var text string
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		if word, ok := shell.Quote(text); ok {
			script, want = script+" "+word, want+text+"\n"
		}
	}
	require.Greater(t, strings.Count(want, "\n"), 400)
	command := exec.Command("sh", "-c", script)
	command.Dir = t.TempDir()
	got, err := command.Output()
	require.NoError(t, err)
	assert.Equal(t, want, string(got))
}

func TestWhatQuotingCannotMakeSafeIsRefused(t *testing.T) {
	for _, text := range []string{"", "a\nb", "a\x1b[201~", "a\u202eb", "\xff", `a\`, `a\'b`, "--server=example.com"} {
		_, ok := shell.Operand(text)
		assert.False(t, ok, "%q", text)
	}
	word, _ := shell.Operand("./pkg/web-1")
	assert.Equal(t, "./pkg/web-1", word)
}
