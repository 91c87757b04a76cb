package table

import (
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/whyred/whyred/pkg/internal/read/kube"
)

// pod reads "[NAMESPACE] NAME READY STATUS RESTARTS [(5m ago)] AGE [IP NODE …]".
func (t *Reader) pod(r row) bool {
	at := slices.IndexFunc(r.words, func(word string) bool { return isFraction([]byte(word)) })
	status := r.word(at + 1)
	restarts, err := strconv.Atoi(r.word(at + 2))
	if at < 1 || at > 2 || err != nil || status[0] < 'A' || status[0] > 'Z' {
		return false
	}
	ready, wanted, _ := strings.Cut(r.word(at), "/")
	if status == "Running" && ready == wanted && restarts == 0 && t.collector.SkipHealthyPod(r.word(at-2), r.word(at-1)) {
		t.countRow()
		return true
	}
	pod := kube.Pod{Name: r.word(at - 1), Deleted: status == "Terminating"}
	ageAt := at + 3
	if ago, found := strings.CutPrefix(r.word(ageAt), "("); found {
		// Clock skew prints "(<invalid> ago)", which counts as just now.
		since, _ := parseAge(ago)
		pod.SinceRestart, ageAt = &since, ageAt+2
	}
	pod.Age, _ = parseAge(r.word(ageAt))
	if node := r.word(ageAt + 2); isPodIP(r.word(ageAt+1)) && node != none {
		pod.Node = node
	}
	pod.Status = podStatus(pod.Name, status, kube.Container{Ready: ready == wanted, RestartCount: restarts})
	t.record(r, pod.Judge(), r.word(at-2))
	return true
}

const none = "<none>"

func isPodIP(word string) bool {
	if word == "" {
		return false
	}
	_, err := netip.ParseAddr(word)
	return err == nil || word == none
}

// deploymentPod matches the name of a Deployment's pod, which should never complete.
var deploymentPod = regexp.MustCompile(`-[bcdf4-9]{8,10}-[a-z0-9]{5}$`)

// podStatus undoes what kubectl does to print the STATUS column. One container represents them all.
func podStatus(name, column string, c kube.Container) kube.Status {
	reason, isInit := strings.CutPrefix(column, "Init:")
	phase := "Running"
	switch word, code, _ := strings.Cut(reason, ":"); {
	case reason == "Succeeded", reason == "Completed" && !deploymentPod.MatchString(name):
		return kube.Status{Phase: "Succeeded"}
	case reason == "Pending":
		return kube.Status{Phase: "Pending"}
	case reason == "Running", reason == "NotReady":
	case isFraction([]byte(reason)): // Init:0/2
		phase = "Pending"
	case kube.IsStarting(reason):
		phase, c.State.Waiting = "Pending", &kube.Stopped{Reason: reason}
	case word == "ExitCode":
		c.State.Enter("terminated").Set(word, code)
	case slices.Contains(terminatedReasons, reason):
		c.State.Terminated = &kube.Stopped{Reason: reason}
	default:
		c.State.Waiting = &kube.Stopped{Reason: reason}
	}
	if isInit {
		return kube.Status{Phase: "Pending", InitContainers: []kube.Container{c}}
	}
	return kube.Status{Phase: phase, Containers: []kube.Container{c}}
}

// terminatedReasons are the reasons that container runtimes give for a terminated container.
var terminatedReasons = []string{"Completed", "Error", "OOMKilled", "ContainerCannotRun", "StartError"}
