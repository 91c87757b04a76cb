package runfiles

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
)

// LogsOf returns where a container's logs are, or would be, given the files listed so far.
func LogsOf(pod diagnose.Pod, listed []Candidate) []Candidate {
	const gatherExtra = "gather-extra/artifacts/"
	var logs []Candidate
	var podsDir string
	for _, file := range listed {
		if log, ok := AsLogOf(pod, file.Path); ok {
			logs = append(logs, log)
		} else if step, _, ok := strings.Cut(file.Path, gatherExtra); ok {
			podsDir = step + gatherExtra + "pods/"
		}
	}
	// gather-extra's logs are too many to list, but their names follow from the pod.
	if podsDir != "" && pod.Namespace != "" {
		stem := podsDir + pod.Namespace + "_" + pod.Name + "_" + pod.Container
		logs = append(logs, podLogFile(pod, stem+"_previous.log"), podLogFile(pod, stem+".log"))
	}
	return logs
}

// AsLogOf describes a file or archive member as the log of a pod's container, and reports
// whether it is that log in the layout of any gather step.
func AsLogOf(pod diagnose.Pod, name string) (Candidate, bool) {
	_, rest, namesPod := strings.Cut(name, pod.Name)
	return podLogFile(pod, name), namesPod && strings.Contains(rest, pod.Container) && podLog.MatchString(name)
}

// podLogFile describes a pod's log. Unless the pod explains a particular subject, the log is auxiliary.
func podLogFile(pod diagnose.Pod, name string) Candidate {
	if pod.Explains.Name == "" {
		return Candidate{Path: name, Round: PodLogs, Role: diagnose.AuxiliaryLog}
	}
	return Candidate{Path: name, Round: PodLogs, Role: diagnose.PodLog, Explains: pod.Explains}
}
