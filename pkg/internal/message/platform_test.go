package message

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ansibleFailure(t *testing.T, indent string, result map[string]any) string {
	t.Helper()
	text, err := json.MarshalIndent(result, "", indent)
	require.NoError(t, err)
	if indent == "" {
		return "fatal: [builder]: FAILED! => " + strings.NewReplacer(",\n", ", ", "\n", "").Replace(string(text))
	}
	return "fatal: [builder]: FAILED! => " + string(text)
}

func TestThePlatformsGrammars(t *testing.T) {
	module := map[string]any{"ansible_facts": map[string]any{"pkg_mgr": "dnf"}, "changed": false, "msg": inner, "rc": 1}
	command := map[string]any{
		"msg": "non-zero return code", "stderr": "warning: slow\nerror: " + inner, "stderr_lines": []string{"warning: slow", "error: " +
			inner},
	}
	const events = "pod pending for more than 1h0m0s: containers have not started in 1h0m0s: test:\n" +
		"* Container test is not ready with reason ImagePullBackOff and message Back-off pulling image \"shop\"\n" +
		"Found 3 events for Pod e2e-test:\n* 2026-01-05T10:00:00Z 1x kubelet: Pulling image \"shop\"\n" +
		"* 2026-01-05T10:00:01Z 4x kubelet: Failed to pull image \"shop\": manifest unknown\n* 2026-01-05T10:00:02Z 4x kubelet: " +
		"Error: ErrImagePull"
	const pending = `pod pending for more than 1h0m0s: Failed to pull image "shop": manifest unknown`
	for _, test := range []struct{ grammar, text, want string }{
		{"ansible", ansibleFailure(t, "", module), inner},
		{"ansible", ansibleFailure(t, "    ", module), inner},
		{"ansible", ansibleFailure(t, "", command), inner + "; non-zero return code"},
		{"ansible", ansibleFailure(t, "    ", command), inner + "; non-zero return code"},
		{"ansible", "failed: [builder] (item=a) => changed=false\n  item: a\n  msg: 'the blue widget\n    lacks a spring'", inner},
		{"terraform", "│ Error: creating the widget\n│\n│   with shop_widget.blue,\n│   on main.tf line 5, in resource " +
			"\"shop_widget\" \"blue\":\n" +
			"│    5: resource \"shop_widget\" \"blue\" {\n│\n│ the blue widget\n│ lacks a spring", "creating the widget; " + inner},
		{"pending-pod", events, pending},
		{"pending-pod", oneLine(events), pending},
		{"conditions", "ShopProgressing: 1 of 3 pods are updated WidgetDegraded: cannot sync:\nWidgetDegraded: " + inner,
			"WidgetDegraded: cannot sync: " + inner + "; ShopProgressing: 1 of 3 pods are updated"},
		{"conditions", "One or more other status conditions indicate a degraded state: DeploymentAvailable=False (DeploymentUnavailable: " +
			"no replicas), DNSReady=False (NoZones: the record is in no zone)",
			"DNSReady=False: the record is in no zone; DeploymentAvailable=False: no replicas"},
		{"command", "error running kubectl apply:\nCommand stdout:\n\nstderr:\nWarning: old API\nerror: " + inner +
			"\n\nerror:\nexit status 1",
			"error running kubectl apply: " + inner},
		{"logfmt", `E0105 10:00:00.000000 1 main.go:9] "Sync failed" err="` + inner + `" pod="shop/web"`, "Sync failed: " + inner},
		{"kubectl", "Error from server: error when applying patch:\n{\"spec\":{\"size\":3}}\nto:\nResource: \"shop/v1, Resource=widgets\"\n" +
			"Name: \"blue\", Namespace: \"shop\"\nfor: \"widget.yaml\": " + inner,
			`Error from server: error when applying patch: "widget.yaml": ` + inner},
		{"plain", "Error: shop/templates/all.yaml:6:17\n  executing \"all.yaml\" at <.Values.tag>:\n    nil pointer evaluating interface {}.tag",
			`shop/templates/all.yaml:6:17: executing "all.yaml" at <.Values.tag>: nil pointer evaluating interface {}.tag`},
		{"git", "remote: Repository not found.\nfatal: repository 'https://example.com/shop/' not found",
			"Repository not found. repository 'https://example.com/shop/' not found"},
		{"curl", "  0     0    0 --:--:-- --:--:--     0curl: (6) Could not resolve host: example.com",
			"curl: (6) Could not resolve host: example.com"},
	} {
		m, lines := Read(append(Lines(test.text), "the next line of the log"))
		assert.Equal(t, test.grammar, m.Grammar, test.text)
		assert.Equal(t, test.want, m.String())
		assert.Len(t, Lines(test.text), lines, test.text)
	}
}

func TestTheShellsErrorHasAPositionThatIsNoPartOfItsKey(t *testing.T) {
	run := func(script string) *Message {
		output, err := exec.CommandContext(t.Context(), "bash", "-uc", script, "hack/build.sh").CombinedOutput()
		require.Error(t, err)
		return Parse(string(output))
	}
	m := run("true\necho $WIDGET_COLOUR")
	assert.Equal(t, []Position{{File: "hack/build.sh", Line: 2}}, m.Positions)
	assert.Equal(t, run("echo $WIDGET_COLOUR").Key(), m.Key())
	assert.NotEqual(t, run("echo $WIDGET_SIZE").Key(), m.Key())
}

func TestEveryGrammarHasANameAndADoc(t *testing.T) {
	names := map[string]bool{"": true}
	for _, grammar := range Grammars() {
		assert.False(t, names[grammar.Name], "two grammars are called %q", grammar.Name)
		assert.NotEmpty(t, grammar.Doc, grammar.Name)
		names[grammar.Name] = true
	}
}
