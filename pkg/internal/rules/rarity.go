package rules

import (
	"strings"
	"sync"
)

// everydayWords fill Kubernetes logs, so a gram inside one would be hit all the time.
const everydayWords = " cluster controller namespace openshift kubernetes operator reconcile reconciler deployment " +
	"resource container install installer error failed failure level message request response version " +
	"status condition create created creating update service config waiting image machine provision " +
	"provisioning object metadata annotations example debug certificate successfully complete " +
	"the unknown not found elapsed server limit ready for resolution initializing apply already exists " +
	"failed to update the cluster reconciling cluster internal kubeconfig lasttransitiontime creating configured configuration " +
	"monitortest hypershift waiting for is not containerstatuses reconcile complete k8s.io available "

var everydayGrams = sync.OnceValue(func() map[string]bool {
	grams := map[string]bool{}
	for at := range len(everydayWords) - gramBytes + 1 {
		grams[everydayWords[at:at+gramBytes]] = true
	}
	return grams
})

// rarestWindow picks the part of a literal whose grams are least common in ordinary log lines.
func rarestWindow(literal string) int {
	const lettersByFrequency = "pmudlcsnoriate"
	costs := make([]int, len(literal)-gramBytes+1)
	for at := range costs {
		if everydayGrams()[literal[at:at+gramBytes]] {
			costs[at] = 100
		}
		// Words recur in a log far more than the joins between them.
		if !strings.ContainsAny(literal[at+1:at+gramBytes-1], " :(") {
			costs[at] += 30
		}
		costs[at] += strings.IndexByte(lettersByFrequency, literal[at]) + strings.IndexByte(lettersByFrequency, literal[at+gramBytes-1])
	}
	best, bestCost := 0, 0
	for at := range len(costs) - stride + 1 {
		cost := 0
		for _, part := range costs[at : at+stride] {
			cost += part
		}
		if at == 0 || cost < bestCost {
			best, bestCost = at, cost
		}
	}
	return best
}
