package kube

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/whyred/whyred/pkg/internal/read/collect"
	"github.com/whyred/whyred/pkg/internal/rules"
)

const (
	// loopRestarts is the number of restarts from which a failing container is in a crash loop.
	loopRestarts = 3
	// stuckAfter is the age from which a pod that has not started is no longer just starting.
	stuckAfter = 5 * time.Minute
	// recoveredAfter is how long a container must be ready for its crash loop to count as over.
	recoveredAfter = time.Minute
	// backOffReset is how long a container must run for the kubelet to forget its crashes.
	backOffReset = 10 * time.Minute
)

// Pod holds what a table row, a description or an object says of a pod.
type Pod struct {
	Name, Node string
	Deleted    bool
	Status     Status
	// Age is how old the pod is known to be. Only a table is printed relative to the present.
	Age time.Duration
	// SinceRestart is nil where the format does not say.
	SinceRestart *time.Duration
}

// Judge derives a pod's state much as "oc get pods" does. Every reader calls it,
// so that a pod has the same state whichever format it came in.
func (p *Pod) Judge() collect.Object {
	states := p.states()
	for i := range states {
		state := &states[i]
		state.Aspect = "Status"
		if p.Node == "" {
			continue
		}
		if state.Extra == nil {
			state.Extra = rules.Values{}
		}
		state.Extra["node"] = p.Node
	}
	isHealthy := states[0].Value == "Completed" || states[0].Value == "Running" && !p.mayStillLoop()
	return collect.Object{Kind: "Pod", Name: p.Name, States: states, HealthUnknown: !isHealthy}
}

// states returns one state for the pod, or one for each container in trouble.
func (p *Pod) states() []collect.State {
	status := &p.Status
	switch {
	case p.Deleted:
		return append([]collect.State{{Value: "Terminating"}}, p.disruption()...)
	case status.Phase == "Succeeded":
		return []collect.State{{Value: "Completed"}}
	case status.Reason != "" && status.Phase != "Running":
		return []collect.State{{Value: status.Reason, Message: status.Message}}
	case status.Phase == "Failed" && p.disruption() != nil:
		return p.disruption()
	}
	for _, c := range status.Conditions {
		if c.Type == "PodScheduled" && c.Status == "False" {
			if c.Reason == "SchedulingGated" {
				return []collect.State{{Value: c.Reason}}
			}
			return []collect.State{{Value: "Unschedulable", Message: c.Message, Since: parseTime(c.LastTransitionTime)}}
		}
	}
	var troubled []collect.State
	for _, container := range slices.Concat(status.InitContainers, status.Containers) {
		if state, ok := p.trouble(container); ok {
			troubled = append(troubled, state)
		}
	}
	if troubled != nil {
		return troubled
	}
	return []collect.State{p.phaseState()}
}

// disruption is set when the cluster ended the pod, by a drain, a preemption or a lost node. A plain delete leaves none.
func (p *Pod) disruption() []collect.State {
	for _, c := range p.Status.Conditions {
		if c.Type == "DisruptionTarget" && c.Status == "True" {
			return []collect.State{{Value: "Disrupted", Reason: c.Reason, Message: c.Message, Since: parseTime(c.LastTransitionTime)}}
		}
	}
	return nil
}

// phaseState is the state of a pod none of whose containers has failed.
func (p *Pod) phaseState() collect.State {
	status := &p.Status
	switch {
	case status.Phase == "Pending" && p.Age >= stuckAfter:
		return collect.State{Value: "Stuck", Reason: p.waitingFor()}
	case status.Phase != "Running" && status.Phase != "":
		return collect.State{Value: status.Phase, Message: status.Message}
	}
	if len(status.Containers) > 0 && !slices.ContainsFunc(status.Containers, func(c Container) bool { return c.State.Terminated == nil }) {
		// The kubelet also restarts a server that exits with 0.
		if first := status.Containers[0]; status.Phase == "Running" && first.RestartCount >= loopRestarts {
			return collect.State{Value: "CrashLoopBackOff", Reason: "Completed", Extra: captures(first, nil)}
		}
		return collect.State{Value: "Completed"}
	}
	for _, c := range status.Containers {
		if !c.Ready {
			return collect.State{Value: "NotReady", Extra: captures(c, c.LastState.Terminated)}
		}
	}
	return collect.State{Value: "Running"}
}

func (p *Pod) waitingFor() string {
	if slices.ContainsFunc(p.Status.InitContainers, func(c Container) bool { return c.State.Terminated == nil }) {
		return "Init"
	}
	for _, c := range p.Status.Containers {
		if c.State.Waiting != nil {
			return cmp.Or(c.State.Waiting.Reason, "Pending")
		}
	}
	return "Pending"
}

// mayStillLoop is true for "1/1 Running 7 (9s ago)": one good sample is no recovery.
func (p *Pod) mayStillLoop() bool {
	loops := slices.ContainsFunc(p.Status.Containers, func(c Container) bool { return c.RestartCount >= loopRestarts })
	return loops && p.SinceRestart != nil && *p.SinceRestart < recoveredAfter
}

// trouble is the state of a container that cannot start or has failed.
func (p *Pod) trouble(c Container) (collect.State, bool) {
	var state collect.State
	waiting, ended := c.State.Waiting, c.State.Terminated
	switch {
	case waiting != nil && !IsStarting(waiting.Reason):
		state.Value, state.Message = waiting.Reason, waiting.Message
		ended = c.LastState.Terminated
		if waiting.Reason == "CrashLoopBackOff" {
			state.Message = "" // it only repeats the state
		}
	case ended != nil && ended.failed() && c.RestartCount >= loopRestarts:
		state.Value = "CrashLoopBackOff"
	case ended != nil && ended.failed():
		state.Value = cmp.Or(ended.Reason, "Error")
	case waiting == nil && ended == nil && p.isBetweenCrashes(c):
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

// isBetweenCrashes is true for a running container that is "0/1 Running 4 (20s ago)".
func (p *Pod) isBetweenCrashes(c Container) bool {
	longAgo := p.SinceRestart != nil && *p.SinceRestart >= backOffReset
	return !c.Ready && c.RestartCount >= loopRestarts && !longAgo
}

// IsStarting is true for the reasons for which every container waits at first.
func IsStarting(reason string) bool {
	return reason == "" || reason == "ContainerCreating" || reason == "PodInitializing"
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
