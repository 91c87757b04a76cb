package diagnose

import (
	"regexp"
	"slices"
	"strings"

	"github.com/whyred/whyred/pkg/internal/observation"
	"github.com/whyred/whyred/pkg/internal/rules/vocabulary"
	"github.com/whyred/whyred/pkg/report"
)

// The relations among Kubernetes' own objects.

// inOwnMessage returns how an object relates to a finding made in its own message, events or log.
func inOwnMessage(object, inner *Finding) (kind LinkKind, found bool) {
	at := slices.IndexFunc(inner.Items, func(it *Item) bool {
		return it.about() == object.Subject && sameNamespace(it.Namespace, object.Namespace)
	})
	if at < 0 {
		return kind, false
	}
	it := inner.Items[at]
	// An operator's message and a pod's log also mention errors that did them no harm.
	secondHand := object.isOperator() || it.File.Role == PodLog
	switch {
	case inner.hasCauseRule() && inner.Category == object.Category && !secondHand:
		return SameAs, true
	case secondHand && (it.Rule.Transient || it.Persistence == Once), !object.Rule.ExplainedBy.Covers(inner.Category):
		return PartOf, !inner.isOperator()
	}
	return CausedBy, true
}

func (f *Finding) mayBeInMessage() bool { return f.isTrouble() || f.isStop() }

var sameTrouble = &Relation{
	ID: "same-trouble", Doc: "An object's state and its event report the same problem.", Kind: SameAs,
	Effect: (*Finding).isTrouble, Cause: (*Finding).hasCauseRule,
	Strength: func(_ *IndexedRun, object, inner *Finding) Strength {
		kind, _ := inOwnMessage(object, inner)
		return Quoted.If(kind == SameAs)
	},
}

var reasonInOwnMessage = &Relation{
	ID: "reason-in-own-message", Doc: "Its own message, event or log names the cause.",
	Effect: (*Finding).isTrouble, Cause: (*Finding).mayBeInMessage,
	Strength: func(_ *IndexedRun, object, inner *Finding) Strength {
		kind, found := inOwnMessage(object, inner)
		return Quoted.If(found && kind == CausedBy)
	},
}

var detailInOwnMessage = &Relation{
	ID: "detail-in-own-message", Doc: "It is part of that object's problem.", Kind: PartOf,
	Effect: (*Finding).mayBeInMessage, Cause: (*Finding).isTrouble,
	Strength: func(_ *IndexedRun, inner, object *Finding) Strength {
		kind, found := inOwnMessage(object, inner)
		return Named.If(found && kind == PartOf)
	},
}

var alike = &Relation{
	ID: "alike", Kind: SameAs,
	Doc:      "It is a duplicate: a workload's pods in one state, machines or tests with one reason, or subtests at one assertion.",
	Effect:   func(f *Finding) bool { return f.firstAlike != nil && f.firstAlike != f },
	Cause:    func(f *Finding) bool { return f.firstAlike == f },
	Strength: func(_ *IndexedRun, f, first *Finding) Strength { return Coincident.If(f.firstAlike == first) },
}

// webhookService finds `Post "https://gate-webhook.policy.svc:443/v"`, or `no endpoints available for service "gate-webhook"`.
var webhookService = regexp.MustCompile(`https://([\w-]+)\.([\w-]+)\.svc|for service "([\w-]+)"`)

var webhookBackend = &Relation{
	ID: "webhook-backend", Doc: "The pod behind the webhook's service is broken.",
	Effect: func(f *Finding) bool { return f.is(observation.Webhook) && f.Rule.Transient },
	Cause:  func(f *Finding) bool { return f.isPod() && f.isFirm() },
	Strength: func(_ *IndexedRun, webhook, pod *Finding) Strength {
		parts := webhookService.FindStringSubmatch(webhook.text)
		if parts == nil || !sameNamespace(parts[2], pod.Namespace) {
			return Unrelated
		}
		return max(Named.If(sharesWord(pod.Subject.Name, parts[1]+parts[3])), Coincident.If(parts[2] != "" && pod.Namespace != ""))
	},
}

var workloadPods = &Relation{
	ID: "workload-pods", Doc: "That keeps the workload's pods from running.",
	Effect: func(f *Finding) bool { return f.isBroken() && vocabulary.Kind.Workloads.Has(f.Subject) },
	Cause:  func(f *Finding) bool { return f.isTrouble() && !f.Rule.Supporting },
	Strength: func(_ *IndexedRun, workload, cause *Finding) Strength {
		name, _, _ := strings.Cut(workload.Subject.Name, ".v") // an operator's CSV is "etcdoperator.v0.9.4"
		owned := slices.ContainsFunc(cause.objects, func(object string) bool { return strings.HasPrefix(object, name+"-") })
		return Named.If(owned && sameNamespace(cause.Namespace, workload.Namespace))
	},
}

var podVolume = &Relation{
	ID: "pod-volume", Doc: "The pod's volume was never provisioned.",
	Effect: func(f *Finding) bool { return f.isPod() && strings.Contains(f.text, "PersistentVolumeClaim") },
	Cause:  func(f *Finding) bool { return f.hasCauseRule() && f.About.Kind == observation.PersistentVolumeClaim },
	Strength: func(_ *IndexedRun, pod, volume *Finding) Strength {
		return Nearby.If(sameNamespace(pod.Namespace, volume.Namespace))
	},
}

var unreadyPod = &Relation{
	ID: "unready-pod", Doc: "A pod is not ready and gives no reason, and this is broken in its namespace.",
	Effect: func(f *Finding) bool {
		return f.isPod() && f.Rule.Supporting && !vocabulary.Namespace.Platform.In(f.Namespace)
	},
	Cause: func(f *Finding) bool { return f.isTrouble() && !f.Rule.Supporting },
	Strength: func(_ *IndexedRun, pod, cause *Finding) Strength {
		return Coincident.If(pod.Namespace != "" && cause.Namespace == pod.Namespace)
	},
}

var podNode = &Relation{
	ID: "pod-node", Doc: "The pod's node is lost, or no other node can take it.",
	Effect: (*Finding).isPod, Cause: func(f *Finding) bool { return f.is(observation.Node) && !f.IsInterval },
	Strength: func(_ *IndexedRun, pod, node *Finding) Strength {
		onIt := pod.any(func(it *Item) bool { return it.Facts.Node == node.Subject.Name })
		return max(Named.If(onIt && pod.Rule.Generic), Nearby.If(vocabulary.Says.LostNode.In(pod.text)))
	},
}

var hostedControlPlane = &Relation{
	ID: "hosted-control-plane", Doc: "The hosted cluster depends on it.",
	Effect: func(f *Finding) bool { return f.is(observation.HostedCluster) || f.is(observation.NodePool) },
	Cause:  func(f *Finding) bool { return f.isTrouble() && f.isFirm() },
	Strength: func(_ *IndexedRun, hosted, cause *Finding) Strength {
		name := hosted.Subject.Name
		switch {
		case cause.is(observation.NodePool):
			return Nearby.If(hosted.is(observation.HostedCluster) && hosted.Rule.Weak && strings.HasPrefix(cause.Subject.Name, name))
		case cause.is(observation.HostedCluster):
			return Nearby.If(hosted.is(observation.NodePool) && strings.HasPrefix(name, cause.Subject.Name))
		}
		noMachines := hosted.is(observation.NodePool) && cause.Category == report.CloudProvider && cause.Source.IsState()
		// The control plane of cluster NAME runs in the namespace NAMESPACE-NAME.
		return Nearby.If(noMachines || strings.HasSuffix(cause.Namespace, "-"+name))
	},
}
