package inspect

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
)

// round says when a file is worth reading. Names only choose what to open;
// content decides how it is read.
type round int8

const (
	never round = iota
	// first is the failed step's own account.
	first
	forOperators
	forWorkloads
	forIntervals
	// onRequest is a pod's log, read only when that pod is suspected.
	onRequest
)

// choice is a file, and what is to be made of it.
type choice struct {
	path  string
	part  diagnose.Role
	round round
	step  string
	pod   string
}

var (
	useless = regexp.MustCompile(`(?i)\.(?:png|jpe?g|gif|svg|ico|pdf|html?|css|js|zip|pcap\w*|prof|pprof|bin|iso|db|mp4|webm|crt|pem|key|csv|out)$|` +
		`(?:^|/)(?:(?:sidecar-logs|started|finished|prowjob|podinfo|metadata|whyred|ci-operator-step-graph|ci-operator-metrics)\.json|` +
		`ci-operator\.log|junit_(?:whyred|symptoms)\.xml|clone-log\.txt|\.git|(?:build-resources|audit_logs|audit-logs|metrics|network|nodes/[^/]+)/.*)$|` +
		`(?:^|/)e2e-(?:events|timelines|intervals)[^/]*$|prometheus\.tar`)
	// intervalFile is the monitor's whole record, or the part of it that Spyglass draws.
	intervalFile = regexp.MustCompile(`(?:^|/)e2e-(?:events|(?:timelines|intervals)_spyglass)[^/]*\.json(?:\.gz)?$`)
	podLog       = regexp.MustCompile(`(?:^|/)(?:pods|containers)/.*\.log(?:\.gz)?$`)
	operatorFile = regexp.MustCompile(`(?i)(?:^|[/._-])(?:cluster-?operators?|cluster-?versions?|co|cv|nodes?|machines?|machineconfigpools?|mcp|` +
		`hostedclusters?|nodepools?|clusterdeployments?|clusterprovisions?|awsmachines?)(?:\.(?:json|ya?ml|txt))?(?:\.gz)?$|` +
		`/(?:clusteroperators?|clusterversions|nodes|machines|machineconfigpools|hostedclusters|nodepools|clusterdeployments)/[^/]+\.(?:json|ya?ml)$`)
	workloadFile = regexp.MustCompile(`(?i)(?:^|[/._-])(?:pods?|events?|deployments?)(?:\.(?:json|ya?ml|txt))?(?:\.gz)?$|` +
		`/(?:pods?|events|deployments)/(?:[^/]+/)?[^/]+\.(?:json|ya?ml)$`)
	objectFile = regexp.MustCompile(`\.(?:json|ya?ml)(?:\.gz)?$`)
	storyFile  = regexp.MustCompile(`\.xml(?:\.gz)?$|build-log\.txt$|\.openshift_install[^/]*$|(?:^|/)(?:e2e|test_output|create|clone-records)\.(?:log|json)$|/build-logs/`)
	dumpFile   = regexp.MustCompile(`(?:must-gather|hostedcluster|hypershift-dump|log-bundle[^/]*|inspect[^/]*)\.(?:tar|tgz|tar\.gz)$`)
	// bundleLog is what says why a bootstrap host failed.
	bundleLog = regexp.MustCompile(`journals/(?:release-image|bootkube)\.log$|serial/[^/]+$`)
	gatherDir = regexp.MustCompile(`(?:^|/)(?:[\w-]*gather[\w-]*|dump[\w-]*|namespaces|cluster-scoped-resources|oc_cmds)/`)
)

// classify says, by a path below a step's directory or the run's, what a file is and when to read it.
func classify(name string) (diagnose.Role, round) {
	switch {
	case intervalFile.MatchString(name):
		return diagnose.ClusterState, forIntervals
	case useless.MatchString(name):
		return diagnose.AuxiliaryLog, never
	case podLog.MatchString(name):
		return diagnose.PodLog, onRequest
	case dumpFile.MatchString(name):
		return diagnose.ClusterState, forWorkloads
	case strings.Contains(name, "log-bundle"):
		if bundleLog.MatchString(name) {
			return diagnose.AuxiliaryLog, forWorkloads
		}
		return diagnose.AuxiliaryLog, never
	case path.Base(name) == "junit_install_status.xml":
		return diagnose.ClusterState, forOperators
	case storyFile.MatchString(name):
		return diagnose.PrimaryLog, first
	case operatorFile.MatchString(name):
		return diagnose.ClusterState, forOperators
	case workloadFile.MatchString(name):
		return diagnose.ClusterState, forWorkloads
	case gatherDir.MatchString(name):
		return diagnose.ClusterState, never
	case objectFile.MatchString(name):
		return diagnose.ClusterState, forWorkloads
	}
	return diagnose.AuxiliaryLog, forWorkloads
}

// withoutWholeRecords drops the monitor's whole record where the much smaller part of it will do.
func withoutWholeRecords(choices []choice) []choice {
	isPart := func(c choice) bool {
		return c.round == forIntervals && strings.Contains(path.Base(c.path), "_spyglass")
	}
	if !slices.ContainsFunc(choices, isPart) {
		return choices
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return c.round == forIntervals && !isPart(c) })
}

// clusterOf tells HyperShift's two clusters apart by where their dumps lie.
func clusterOf(name string) string {
	switch {
	case strings.Contains(name, "hostedcluster-") && !strings.Contains(name, "/hostedclusters/"), strings.Contains(name, "hostedcluster.tar"):
		return "hosted"
	case strings.Contains(name, "hypershift.openshift.io/"), strings.Contains(name, "dump-management-cluster/"),
		strings.Contains(name, "hypershift-dump"), strings.Contains(name, "namespaces/clusters-"), strings.Contains(name, "namespaces/e2e-clusters-"):
		return "management"
	}
	return ""
}

// podLogChoice reads a log that speaks for no one subject like any controller's.
func podLogChoice(path string, pod diagnose.Pod) choice {
	if pod.Explains == "" {
		return choice{path: path, part: diagnose.AuxiliaryLog}
	}
	return choice{path: path, part: diagnose.PodLog, pod: pod.Explains}
}

func isPrevious(file diagnose.File) int {
	if strings.Contains(file.Path+file.Member, "previous.log") {
		return 1
	}
	return 0
}

// isLogOf is true when a path is the log of a pod's container, in any of the gathers' layouts.
func isLogOf(name string, pod diagnose.Pod) bool {
	return podLog.MatchString(name) && strings.Contains(name, pod.Name) &&
		strings.Contains(name[strings.Index(name, pod.Name)+len(pod.Name):], pod.Container)
}
