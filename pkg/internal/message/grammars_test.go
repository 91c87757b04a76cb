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

func TestEachGrammarReadsItsMessageAndNoFurther(t *testing.T) {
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
		{"git", "remote: Counting objects: 100% (5/5), done.\nremote: " + inner + "\nfatal: early EOF", inner + "; early EOF"},
		{"kubectl", "error when retrieving current configuration of:\nResource: \"shop/v1, Resource=widgets\"\nName: \"blue\"\n" +
			"from server for: \"widget.yaml\": " + inner, `error when retrieving current configuration of: "widget.yaml": ` + inner},
		{"pytest", "E\tValueError: " + inner, "ValueError: " + inner},
		{"git status", "Changes not staged for commit:\n\tmodified:   Makefile\n\tmodified:   api (new commits)", "Makefile; api"},
		{"logfmt", `level=ERROR msg=sync err="` + inner + `"`, "sync: " + inner},
		{"logfmt", `level=ERROR msg="Sync failed" err=EOF pod=web`, "Sync failed: EOF"},
		{"klog", `E0105 10:00:00.000000 1 main.go:9] "Sync failed" err=<` + "\n\tcannot sync:\n\t" + inner + "\n >",
			"Sync failed: cannot sync: " + inner},
		{"klog", "Leak check: <\n\tfound unexpected goroutines:\n\t[Goroutine 7 in state select, with shop.serve on top of the stack:\n" +
			"\tgoroutine 7 [select]:\n\tshop.serve()\n\t\t/s/shop.go:9 +0x1\n\t]\n >",
			"Leak check: found unexpected goroutines: Goroutine 7 in state select, with shop.serve on top of the stack"},
		{"terraform", "│ Error: creating the widget:\n│ it was refused\n│\n│   on main.tf line 5:\n" +
			"│   (source code not available)\n│\n│ " + inner, "creating the widget: it was refused; " + inner},
		{"pending-pod", "pod pending:\n* Container test is not ready with reason\nFound 2 events for Pod e2e:\n" +
			"* 1x kubelet: cannot mount:\n" + inner + "\n* 1x kubelet: Pulling image", "pod pending: cannot mount: " + inner},
		{"conditions", "degraded: DNSReady=False (: the record is in no zone)", "DNSReady=False: the record is in no zone"},
		{"Go modules", "go: package a imports b from implicitly required module; to add missing requirements, run:\n\tgo get b@v1",
			"go: package a imports b from implicitly required module"},
		{"Python exception group", "+ Exception Group Traceback (most recent call last):\n|   File \"a.py\", line 2, in f\n" +
			"| ExceptionGroup: no stock (2 sub-exceptions)\n+-+---- 1 ----\n  | ValueError: " + inner +
			"\n  +---- 2 ----\n  | KeyError: 'lever'\n  +----",
			"ExceptionGroup: no stock (2 sub-exceptions): ValueError: " + inner + "; KeyError: 'lever'"},
		{"exception", "TypeError: no stock\n    at a.js:1:2\n    ... 4 lines matching cause stack trace ...\n    at b.js:1:2 {\n" +
			"  [cause]: RangeError: " + inner + "\n      at c.js:1:2", "TypeError: no stock: RangeError: " + inner},
		{"exception", "TypeError: no stock\n  at f (a.js:1:2)\n\nCause:\nRangeError: " + inner + "\n  at g (a.js:3:4)",
			"TypeError: no stock: RangeError: " + inner},
		{"audit violation", "0ebee566-e5c2-48e3-8148-28035dbf74b6: pods shop/web: admin - would violate PodSecurity \"baseline\": hostPort",
			`pods shop/web; would violate PodSecurity "baseline": hostPort`},
		{"Gomega", "Unexpected error:\n    <*errors.errorString | 0xc0>: \n    expected \"rw-r\" in container output: Expected\n" +
			"        <string>: mode 0600\n    to contain substring\n        <string>: rw-r\noccurred",
			"Expected mode 0600 to contain substring rw-r"},
		{"Gomega", "Unexpected error:\n    <*errors.errorString | 0xc0>: \n    bad output: Expected\n        <string>: type: tmpfs\n" +
			"        mode of the file: rw\n    to contain substring\n        <string>: mode of the file: rx\noccurred",
			"bad output; Expected mode of the file: rw to contain substring mode of the file: rx"},
		{"conditions", "ShopDegraded: cannot update: the object has been modified WidgetDegraded: no " + inner,
			"WidgetDegraded: no " + inner + "; ShopDegraded: cannot update: the object has been modified"},
		{"curl", "  0     0    0 --:--:-- --:--:--     0curl: (6) Could not resolve host: example.com",
			"curl: (6) Could not resolve host: example.com"},
	} {
		m, lines := Read(append(Lines(test.text), "the next line of the log"))
		assert.Equal(t, test.grammar, m.Grammar, test.text)
		assert.Equal(t, test.want, m.String())
		assert.Len(t, Lines(test.text), lines, test.text)
	}
}

func TestAMonitorsIntervalMayNameATestOrHaveNoLocator(t *testing.T) {
	for _, locator := range []string{`e2e-test/"the shop opens"`, ""} {
		m := Parse("1 interval failed:\n\nJan 05 10:00:00.000 E " + locator + " reason/Broken " + inner)
		assert.Equal(t, "1 interval failed: reason/Broken: "+inner, m.String())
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

func TestEveryGrammarHasItsOwnName(t *testing.T) {
	names := map[string]bool{"": true}
	for _, grammar := range grammars() {
		assert.False(t, names[grammar.name], "two grammars are called %q", grammar.name)
		names[grammar.name] = true
	}
}

func TestAStackGoesOnPastWrappersAndElidedFrames(t *testing.T) {
	m, lines := Read(Lines("panic: no spring\n\ngoroutine 1 [running]:\nshop.(*Cart).Add(0x1)\n\t<autogenerated>:1 +0x25\n" +
		"shop.fill()\n\t/s/cart.go:3 +0x1\n...12 frames elided...\nshop.Open()\n\t/s/shop.go:9 +0x1"))
	assert.Equal(t, 10, lines)
	assert.Equal(t, "shop.fill", m.Identity)
	assert.Equal(t, []Position{
		{File: "/s/cart.go", Line: 3, Function: "shop.fill"},
		{File: "/s/shop.go", Line: 9, Function: "shop.Open"},
	}, m.Positions)
}

func TestLabelledValuesOfSeveralLinesAreCompared(t *testing.T) {
	for text, want := range map[string]string{
		"got:\n{\n  \"size\": 3\n}\nwanted:\n{\n  \"size\": 4\n}": `got: { "size": 3 } wanted: { "size": 4 }`,
		"wrong cart, got:\nsize: 3\nwanted:\nsize: 4":             "wrong cart; got: size: 3 wanted: size: 4",
		"got:\n\nred\n\nblue\nwanted:\n\nred\n\ngreen\n\nP.S.":    "got: red blue wanted: red green",
		"got:\n\nwanted:\nred":                                    "got: wanted: red",
	} {
		entry := "a_test.go:8: " + strings.ReplaceAll(text, "\n", "\n    ")
		assert.Equal(t, want, reasonOf(entry), text)
	}
	assert.Equal(t, "got: red wanted: blue", reasonOf("a_test.go:8: got:\n    red\na_test.go:9: wanted:\n    blue"))
}

func TestAValueBelowALabelWithoutAColonIsKept(t *testing.T) {
	for text, want := range map[string]string{
		"wanted\nred\nblue\ngot\nred":                       "wanted red blue got red",
		"expected\nred\n, but got\nblue":                    "expected red but got blue",
		"wrong cart, got\n\tred\nblue\nwant\n\tred":         "wrong cart; got red blue want red",
		"Fill() returned\nred\nblue\nbut expected\nblue":    "Fill() returned red blue but expected blue",
		"step 2: expected the cart to be:\n3\n4\ngot:\n3":   "step 2; expected the cart to be: 3 4 got: 3",
		"wanted\nred\ngot\nblue\ndiff:\n\nred to blue":      "wanted red got blue",
		"wanted\nred\ngot":                                  "wanted red got",
		"cannot read the cart\nits words are\nwant\nbuy it": "cannot read the cart; its words are; want; buy it",
	} {
		assert.Equal(t, want, reasonOf("a_test.go:8: "+strings.ReplaceAll(text, "\n", "\n    ")), text)
	}
}

func TestOnlyTheEndsOfALongLineClassifyIt(t *testing.T) {
	dump := strings.Repeat("widget ", 1000)
	assert.True(t, looksLikeError("error: "+dump))
	assert.True(t, looksLikeError(dump+"was not found"))
	assert.False(t, looksLikeError(dump+"error "+dump))
	assert.Equal(t, "got 3", reasonOf("a_test.go:7: got 3\na_test.go:8: cart: "+dump+"error "+dump))
}
