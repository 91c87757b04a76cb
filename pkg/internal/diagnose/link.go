package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observe"
	"github.com/whyred/whyred/pkg/report"
)

// link joins the findings that stand, each victim to its cause.
func (d *diagnosis) link() {
	d.linkMessages()
	d.foldReplicas()
	d.linkWebhooks()
	d.linkWorkloads()
	d.linkHostedClusters()
	d.linkOperators()
}

// linkMessages joins an object's state to the reason found in its own message, events or log.
func (d *diagnosis) linkMessages() {
	for _, inner := range d.standing(func(f *finding) bool { return f.kind() == causeKind || f.kind() == brokenKind || f.kind() == stopKind }) {
		for _, it := range inner.items {
			outer := d.subjects[it.about()]
			if outer == nil || outer == inner || !outer.stands() || outer.kind() == stopKind {
				continue
			}
			passing := it.Rule.Transient && (outer.is("operator") || it.file.Role == PodLog)
			switch {
			case inner.kind() == causeKind && inner.category == outer.category && !outer.is("operator") && it.file.Role != PodLog:
				outer.foldInto(inner)
			case outer.lead.Rule.ExplainedBy.Covers(inner.category) && !passing && (it.file.Role != PodLog || it.lasts(d)):
				outer.follow(inner, "Its own message or log names the cause.")
			case !inner.is("operator"):
				inner.absorbInto(outer, "It is part of that subject's trouble.")
			}
		}
	}
}

// foldReplicas makes one finding of a workload's pods that are in the same trouble.
func (d *diagnosis) foldReplicas() {
	first := map[[3]string]*finding{}
	for _, f := range d.standing(func(f *finding) bool { return (f.is("pod") || f.is("machine")) && f.parent == nil }) {
		stem := observe.Stem(f.name())
		if f.is("machine") {
			stem = observe.Normalize(f.lead.Values["detail"])
		}
		if key := [3]string{f.namespace(), stem, f.lead.Rule.ID}; first[key] == nil {
			first[key] = f
		} else {
			f.foldInto(first[key])
		}
	}
}

var webhookService = regexp.MustCompile(`https://([\w-]+)\.([\w-]+)\.svc|for service "([\w-]+)"`)

// linkWebhooks lays an unreachable webhook on its own pod, where that is broken.
func (d *diagnosis) linkWebhooks() {
	for _, webhook := range d.standing(func(f *finding) bool { return f.is("webhook") && f.lead.Rule.Transient }) {
		service := webhookService.FindStringSubmatch(webhook.text())
		if service == nil {
			continue
		}
		for _, pod := range d.standing(func(f *finding) bool { return f.is("pod") && !f.lead.Rule.Supporting && !f.lead.Rule.Weak }) {
			if pod.namespace() == service[2] && service[2] != "" || pod.namespace() == "" && shareWord(pod.name(), service[1]+service[3]) {
				webhook.follow(pod, "The pod behind the webhook's service is broken.")
			}
		}
	}
}

var owners = []string{"deployment", "replicaset", "statefulset", "daemonset", "job", "clusterserviceversion", "catalogsource"}

// linkWorkloads lays a stuck workload on the trouble of its pods, and a pod on its volume's.
func (d *diagnosis) linkWorkloads() {
	parts := d.standing(func(f *finding) bool { return (f.kind() == causeKind || f.kind() == brokenKind) && f.parent == nil })
	slices.SortStableFunc(parts, deeper)
	for _, whole := range d.standing(func(f *finding) bool { return f.kind() == brokenKind && slices.ContainsFunc(owners, f.is) }) {
		name, _, _ := strings.Cut(whole.name(), ".v") // an operator's CSV carries its version
		for _, part := range parts {
			owned := slices.ContainsFunc(part.objects(), func(object string) bool { return strings.HasPrefix(object, name+"-") })
			if owned && sameNamespace(part.namespace(), whole.namespace()) && !part.lead.Rule.Supporting {
				whole.follow(part, "That keeps its pods from running.")
			}
		}
	}
	for _, pod := range d.standing(func(f *finding) bool { return f.is("pod") && strings.Contains(f.text(), "PersistentVolumeClaim") }) {
		for _, part := range parts {
			if part.kind() == causeKind && strings.HasPrefix(part.lead.About, "persistentvolumeclaim/") && sameNamespace(part.namespace(), pod.namespace()) {
				pod.follow(part, "Its volume was never made.")
			}
		}
	}
}

// linkHostedClusters lays a hosted cluster's trouble on its control plane's pods, which
// run in the namespace NAMESPACE-NAME, and the hosted operators on missing nodes.
func (d *diagnosis) linkHostedClusters() {
	parts := d.standing(func(f *finding) bool {
		return (f.kind() == causeKind || f.kind() == brokenKind) && !f.lead.Rule.Supporting && !f.lead.Rule.Weak
	})
	slices.SortStableFunc(parts, deeper)
	for _, cluster := range d.standing(func(f *finding) bool { return f.is("hostedcluster") || f.is("nodepool") }) {
		name := cluster.name()
		for _, part := range parts {
			namespace := part.namespace()
			inControlPlane := !part.is("nodepool") && !part.is("hostedcluster") && strings.HasSuffix(namespace, "-"+name)
			noNodes := cluster.is("hostedcluster") && cluster.lead.Rule.Weak && part.is("nodepool") && strings.HasPrefix(part.name(), name)
			noMachines := cluster.is("nodepool") && part.category == report.CloudProvider && part.lead.Source > observe.Event
			noControlPlane := cluster.is("nodepool") && part.is("hostedcluster") && strings.HasPrefix(name, part.name())
			if inControlPlane || noNodes || noMachines || noControlPlane {
				cluster.follow(part, "The hosted cluster depends on it.")
			}
		}
	}
}

// everydayWords are the parts of names that tell no two things apart.
var everydayWords = strings.Fields(`openshift kube kubernetes cluster operator operators controller manager system default service
	server webhook agent install test tests e2e job pod node worker master management open metrics config admission unnamed`)

// shareWord is true when a telling word of a name stands in a text.
func shareWord(name, text string) bool {
	stem := observe.Stem(name)
	if hasWord(text, stem) {
		return true
	}
	return slices.ContainsFunc(strings.Split(stem, "-"), func(word string) bool {
		return len(word) >= 4 && !slices.Contains(everydayWords, word) && hasWord(text, word)
	})
}

// hasWord is true when word stands in text with no letter or digit beside it.
func hasWord(text, word string) bool {
	isPart := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' }
	for at := 0; word != ""; at++ {
		next := strings.Index(text[at:], word)
		if next < 0 {
			return false
		}
		at += next
		if end := at + len(word); (at == 0 || !isPart(text[at-1])) && (end == len(text) || !isPart(text[end])) {
			return true
		}
	}
	return false
}
