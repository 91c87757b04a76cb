package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

const pendingPodDoc = "A pod that never started, with its containers' reasons and its events, as getReasonsForUnreadyContainers " +
	"and getEventsForPod print them in pkg/util/pods.go of openshift/ci-tools."

var (
	pendingPodItem = search.MustCompile(`(?:^| )(?:Found \d+ events for Pod \S+:|` +
		`\* Container \S+ is not ready with reason \w+(?: and message)?|` +
		`\* (?:\d{4}-\S+ )?\d+x [\w./-]*:)`)
	// pendingPodVague matches the kubelet's events that only repeat a container's state.
	pendingPodVague = search.MustCompile(`^(?:Error: \w+$|Back-off )`)
)

func parsePendingPod(block Block) (Message, int) {
	lines := 1
	for lines < len(block) && pendingPodItem.MatchString(block[lines]) {
		lines++
	}
	if !slices.ContainsFunc(block[:lines], pendingPodItem.MatchString) {
		return Message{}, 0
	}
	// ci-operator logs all of it as one message, which may have lost its line breaks.
	items := pendingPodItem.Regexp().Split(oneLine(block[:lines].String()), -1)
	var why string
	for _, item := range items[1:] {
		item = strings.TrimSpace(item)
		if pendingPodVague.MatchString(item) && why == "" || soundsWrong(item) && !pendingPodVague.MatchString(item) {
			why = item
		}
	}
	head := strings.TrimRight(items[0], ": ")
	if why == "" {
		return Message{Errors: Split(head)}, lines
	}
	// The list of containers that have not started says nothing beside a reason.
	head, _, _ = strings.Cut(head, ": containers have not started")
	return Message{Errors: Split(head + ":\n" + why)}, lines
}
