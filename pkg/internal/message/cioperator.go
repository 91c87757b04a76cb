package message

import (
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

var (
	pendingPodItem = search.MustCompile(`(?:^| )(?:Found \d+ events for Pod \S+:|` +
		`\* Container \S+ is not ready with reason(?: [A-Z]\w*| unknown)?(?: and message)?|` +
		`\* (?:\d{4}-\S+ )?\d+x [\w./-]*:)`)
	// pendingPodVague matches the kubelet's events that only repeat a container's state.
	pendingPodVague = search.MustCompile(`^(?:Error: \w+$|Back-off )`)
)

// pendingPodLength counts the first line and the items below it. An item's message may have several lines, as that of a failed mount does.
func pendingPodLength(block Block) int {
	const mostOfMessage = 6
	lines := 1
	for i := 1; i < len(block) && i <= lines+mostOfMessage; i++ {
		isNextItem := i == lines || strings.HasPrefix(block.trimmed(i), "* ") || strings.HasPrefix(block.trimmed(i), "Found ")
		if isNextItem && pendingPodItem.MatchString(block[i]) {
			lines = i + 1
		} else if lines == 1 {
			break
		}
	}
	return lines
}

// parsePendingPod reads the error for a pod that never started, with its containers' reasons and its events
// (getReasonsForUnreadyContainers and getEventsForPod in pkg/util/pods.go of openshift/ci-tools).
func parsePendingPod(block Block) (Message, int) {
	lines := pendingPodLength(block)
	if !slices.ContainsFunc(block[:lines], pendingPodItem.MatchString) {
		return Message{}, 0
	}
	// ci-operator logs all of it as one message, which may have lost its line breaks.
	items := pendingPodItem.Regexp().Split(oneLine(block[:lines].String()), -1)
	var why string
	for _, item := range items[1:] {
		item = strings.TrimSpace(item)
		isVague := pendingPodVague.MatchString(item)
		if isVague && why == "" || !isVague && soundsWrong(item) {
			why = item
		}
	}
	head := strings.TrimRight(items[0], ": ")
	if why == "" {
		return Message{Errors: Split(head)}, lines
	}
	// The list of containers that have not started adds nothing once there is a reason.
	head, _, _ = strings.Cut(head, ": containers have not started")
	return Message{Errors: Split(head + ":\n" + why)}, lines
}
