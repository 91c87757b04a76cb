package runfiles

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/diagnose"
)

// JobPod is the file in which Prow describes the job's own pod.
var JobPod = Candidate{Path: "podinfo.json", Role: diagnose.JobPod, Round: Results}

var (
	useless = regexp.MustCompile(`(?i)\.(?:png|jpe?g|gif|svg|ico|pdf|html?|css|js|zip|pcap\w*|` +
		`prof|pprof|bin|iso|db|mp4|webm|crt|pem|key|csv|out)$|` +
		`(?:^|/)(?:(?:sidecar-logs|started|finished|prowjob|podinfo|metadata|whyred|ci-operator-step-graph|ci-operator-metrics)\.json|` +
		`ci-operator\.log|junit_(?:whyred|symptoms)\.xml|clone-log\.txt|\.git|` +
		`(?:build-resources|audit_logs|audit-logs|metrics|network|nodes/[^/]+)/.*)$|` +
		`(?:^|/)e2e-(?:events|timelines|intervals)[^/]*$|prometheus\.tar`)
	// intervalFile is the monitor's whole record, or the part of it that Spyglass draws.
	intervalFile = regexp.MustCompile(`(?:^|/)e2e-(?:events|(?:timelines|intervals)_spyglass)[^/]*\.json(?:\.gz)?$`)
	podLog       = regexp.MustCompile(`(?:^|/)(?:pods|containers)/.*\.log(?:\.gz)?$`)
	operatorFile = regexp.MustCompile(`(?i)(?:^|[/._-])(?:cluster-?operators?|cluster-?versions?|co|cv|nodes?|machines?|` +
		`machineconfigpools?|mcp|` +
		`hostedclusters?|nodepools?|clusterdeployments?|clusterprovisions?|awsmachines?)(?:\.(?:json|ya?ml|txt))?(?:\.gz)?$|` +
		`/(?:clusteroperators?|clusterversions|nodes|machines|machineconfigpools|` +
		`hostedclusters|nodepools|clusterdeployments)/[^/]+\.(?:json|ya?ml)$`)
	workloadFile = regexp.MustCompile(`(?i)(?:^|[/._-])(?:pods?|events?|deployments?)(?:\.(?:json|ya?ml|txt))?(?:\.gz)?$|` +
		`/(?:pods?|events|deployments)/(?:[^/]+/)?[^/]+\.(?:json|ya?ml)$`)
	objectFile = regexp.MustCompile(`\.(?:json|ya?ml)(?:\.gz)?$`)
	resultFile = regexp.MustCompile(`\.xml(?:\.gz)?$|build-log\.txt$|\.openshift_install[^/]*$|` +
		`(?:^|/)(?:e2e|test_output|create|clone-records)\.(?:log|json)$|/build-logs/`)
	// dumpFile is an archive of cluster state. HyperShift's dump-management-cluster step names its own artifacts.tar.
	dumpFile = regexp.MustCompile(`(?:must-gather|hostedcluster|hypershift-dump|/artifacts/artifacts|` +
		`log-bundle[^/]*|inspect[^/]*)\.(?:tar|tgz|tar\.gz)$`)
	// bundleLog matches the logs in a log bundle that explain why a bootstrap host failed.
	bundleLog = regexp.MustCompile(`journals/(?:release-image|bootkube)\.log$|serial/[^/]+$`)
	gatherDir = regexp.MustCompile(`(?:^|/)(?:[\w-]*gather[\w-]*|dump[\w-]*|namespaces|cluster-scoped-resources|oc_cmds)/`)
	// resultsDir is a directory where test runners usually leave their JUnit.
	resultsDir = regexp.MustCompile(`^(?:_?artifacts|junit|(?:test[-_])?(?:results|reports))$`)
)

// classify returns a file's role and when to read it, given its path below the step's or the run's directory.
func classify(name string) (diagnose.FileRole, Round) {
	switch {
	case intervalFile.MatchString(name):
		return diagnose.ClusterState, Intervals
	case useless.MatchString(name):
		return diagnose.AuxiliaryLog, Never
	case podLog.MatchString(name):
		return diagnose.PodLog, PodLogs
	case dumpFile.MatchString(name):
		return diagnose.ClusterState, Workloads
	case strings.Contains(name, "log-bundle"):
		if bundleLog.MatchString(name) {
			return diagnose.AuxiliaryLog, Workloads
		}
		return diagnose.AuxiliaryLog, Never
	case path.Base(name) == "junit_install_status.xml", strings.Contains(name, "gather-extra/artifacts/junit/junit_e2e_analysis"):
		return diagnose.ClusterState, Operators
	case resultFile.MatchString(name):
		return diagnose.PrimaryLog, Results
	case operatorFile.MatchString(name):
		return diagnose.ClusterState, Operators
	case workloadFile.MatchString(name):
		return diagnose.ClusterState, Workloads
	case gatherDir.MatchString(name):
		return diagnose.ClusterState, Never
	case objectFile.MatchString(name):
		return diagnose.ClusterState, Workloads
	}
	return diagnose.AuxiliaryLog, Workloads
}

// withoutFullIntervals drops e2e-events if the much smaller Spyglass timeline is there.
func withoutFullIntervals(files []Candidate) []Candidate {
	isTimeline := func(file Candidate) bool {
		return file.Round == Intervals && strings.Contains(path.Base(file.Path), "_spyglass")
	}
	if !slices.ContainsFunc(files, isTimeline) {
		return files
	}
	return slices.DeleteFunc(files, func(file Candidate) bool { return file.Round == Intervals && !isTimeline(file) })
}

// IsDump is true for an archive of cluster state, which may hold pod logs too.
func IsDump(name string) bool { return dumpFile.MatchString(name) }

// Member describes a file inside an archive, and reports whether to read it on the first pass over the archive.
func Member(archive Candidate, name string) (Candidate, bool) {
	role, round := classify(archive.Path + "/" + name)
	member := Candidate{Path: name, Round: round, Role: max(role, diagnose.AuxiliaryLog), Step: archive.Step}
	return member, round == Operators || (round == Workloads && !IsDump(name))
}

// ClusterOf returns which of HyperShift's two clusters a dumped file belongs to, judging by its path, or "".
func ClusterOf(name string) string {
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("hostedcluster-") && !has("/hostedclusters/"), has("hostedcluster.tar"):
		return "hosted"
	case has("hypershift.openshift.io/"), has("dump-management-cluster/"), has("hypershift-dump"),
		has("namespaces/clusters-"), has("namespaces/e2e-clusters-"):
		return "management"
	}
	return ""
}
