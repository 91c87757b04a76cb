package kube

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/rules"
)

// LoopRestarts is the number of restarts from which a failing container is in a crash loop.
const LoopRestarts = 3

// podStates words a pod's state as "oc get pods" does. The second result is
// true unless the pod is known to be well.
func podStates(status *Status) ([]collect.State, bool) {
	state := func(value, message string) ([]collect.State, bool) {
		return []collect.State{{Aspect: "Status", Value: value, Message: message}}, true
	}
	switch {
	case status.Phase == "Succeeded":
		return nil, false
	case status.Reason != "" && status.Phase != "Running":
		return state(status.Reason, status.Message)
	}
	for _, c := range status.Conditions {
		if c.Type == "PodScheduled" && c.Status == "False" && c.Reason != "SchedulingGated" {
			return []collect.State{{Aspect: "Status", Value: "Unschedulable", Message: c.Message, Since: parseTime(c.LastTransitionTime)}}, true
		}
	}
	var troubled []collect.State
	for _, container := range slices.Concat(status.InitContainers, status.Containers) {
		if found, ok := containerState(container); ok {
			troubled = append(troubled, found)
		}
	}
	switch {
	case troubled != nil:
		return troubled, true
	case status.Phase != "Running" && status.Phase != "":
		return state(status.Phase, status.Message)
	}
	for _, container := range status.Containers {
		if !container.Ready && container.State.Terminated == nil {
			return []collect.State{{Aspect: "Status", Value: "NotReady", Extra: captures(container, container.LastState.Terminated)}}, true
		}
	}
	return nil, false
}

func containerState(c Container) (collect.State, bool) {
	state := collect.State{Aspect: "Status"}
	waiting, ended := c.State.Waiting, c.State.Terminated
	crashed := c.LastState.Terminated != nil && c.LastState.Terminated.ExitCode != 0
	switch {
	case waiting != nil && waiting.Reason != "" && waiting.Reason != "PodInitializing" && waiting.Reason != "ContainerCreating":
		state.Value, state.Message, ended = waiting.Reason, waiting.Message, c.LastState.Terminated
		if waiting.Reason == "CrashLoopBackOff" {
			state.Message = "" // it only repeats the state
		}
	case ended != nil && (ended.ExitCode != 0 || ended.Reason == "OOMKilled"):
		if state.Value = cmp.Or(ended.Reason, "Error"); c.RestartCount >= LoopRestarts {
			state.Value = "CrashLoopBackOff"
		}
	case waiting == nil && ended == nil && !c.Ready && crashed && c.RestartCount > 1:
		// Between two crashes a container is running for a moment.
		state.Value, ended = "Restarting", c.LastState.Terminated
	default:
		return state, false
	}
	if ended != nil {
		state.Message = cmp.Or(state.Message, ended.Message)
		if ended.Reason != state.Value && ended.Reason != "Error" {
			state.Reason = ended.Reason
		}
		if c.RestartCount == 0 {
			state.Since = parseTime(ended.FinishedAt)
		}
	}
	state.Extra = captures(c, ended)
	return state, true
}

func captures(c Container, ended *Stopped) rules.Values {
	values := rules.Values{"container": c.Name, "image": c.Image}
	if c.RestartCount > 0 {
		values["restarts"] = strconv.Itoa(c.RestartCount)
	}
	if ended != nil && ended.ExitCode != 0 {
		values["code"] = strconv.Itoa(ended.ExitCode)
	}
	return values
}
