# OpenShift's cluster operators, their version, nodes and machine pools.
version: 1
shared:
  - &operator
    kind: broken
    category: degraded-operators
    explained_by: [cloud-provider, admission-rejection]
    subject: operator/{name}
    drop: '(?:DegradedConditions: )?One or more other status conditions indicate a degraded state: '
    advice: Read the conditions of {name} in gather-extra's clusteroperators.json, and then its operator's log in pods/.
rules:
  - id: operator-degraded
    <<: *operator
    state: ClusterOperator (?:Degraded|Failing)=True
    match:
      - 'Cluster operator (?P<name>[\w-]+) (?P<aspect>Degraded|Failing) is True with (?P<reason>\S*): ?(?P<detail>.*)'
      - 'clusteroperator/(?P<name>[\w-]+) is (?P<aspect>[Dd]egraded) (?:for \S+ )?because (?P<detail>.*)'
      - 'cluster operators (?:never became|are not) ready: (?P<name>[\w-]+) \((?P<aspect>Degraded)=True (?P<reason>\S*): (?P<detail>.*)\)'
    summary: 'Operator {name} is degraded[ ({reason})][: {detail}]'
    examples:
      match:
        - ClusterOperator Degraded=True IngressDegraded
        - 'level=error msg=Cluster operator ingress Degraded is True with IngressDegraded: The "default" ingress controller reports Degraded=True'
        - 'Cluster operator authentication Degraded is True with RouteHealth_FailedGet: failed to GET route'
        - 'clusteroperator/dns is degraded because DNS default is degraded'
        - 'clusteroperator/dns is Degraded for 7m2.1s because "DNS default is degraded"'
        - 'Some cluster operators are not ready: dns (Degraded=True DNSDegraded: DNS default is degraded)'
      no_match: [ClusterOperator Degraded=False AsExpected, 'Cluster operator network ManagementStateDegraded is False with : ']

  - id: operator-unavailable
    <<: *operator
    state: ClusterOperator Available=False
    match:
      - 'Cluster operator (?P<name>[\w-]+) (?P<aspect>Available) is False with (?P<reason>\S*): ?(?P<detail>.*)'
      - 'clusteroperator/(?P<name>[\w-]+) is not (?P<aspect>available) \((?P<detail>.*?)(?:\) because |$)'
      - 'clusteroperator/(?P<name>[\w-]+) is not (?P<aspect>Available) for \S+ because (?P<detail>.*)'
      - 'cluster operators (?:never became|are not) ready: (?P<name>[\w-]+) \((?P<aspect>Available)=False (?P<reason>\S*): (?P<detail>.*)\)'
    summary: 'Operator {name} is unavailable[ ({reason})][: {detail}]'
    examples:
      match:
        - 'Cluster operator console Available is False with RouteHealth_RouteNotAdmitted: console route is not admitted'
        - 'clusteroperator/console is not available (RouteHealthAvailable: console route is not admitted) because RouteHealthDegraded: console route is not admitted'
        - 'clusteroperator/console is not Available for 5m1.2s because "RouteHealthAvailable: console route is not admitted"'
        - 'Some cluster operators never became ready: console (Available=False RouteHealth_FailedGet: failed to GET route)'
        - 'ClusterOperator Available=False NoReplicasAvailable'
      no_match: 'Cluster operator insights SCAAvailable is False with Forbidden: no token'

  - id: api-disrupted
    <<: *operator
    state: APIServer Available=False
    signature: '{aspect}'
    summary: 'The API of operator {name} stopped answering[: {detail}]'
    advice: Read the logs of the API server's and etcd's pods in gather-extra's pods/, and the control-plane nodes' journals in nodes/.
    examples:
      match: APIServer Available=False
      no_match: APIService Available=False MissingEndpoints

  # The next rules give only names. The operator's own message is added from whichever file has it.
  # The cluster-version-operator words these in pkg/cvo/status.go and pkg/cvo/internal/operatorstatus.go.
  - id: operator-awaited
    <<: *operator
    split: true
    match: '(?:did not complete (?:aborted )?upgrade|clusterversion is (?:failing|progressing)): .*?waiting (?:up to \d+ minutes )?on (?P<name>[a-z][\w-]*(?:, [a-z][\w-]*)*)'
    generic: true
    summary: 'The upgrade is stuck on operator {name}'
    examples:
      match:
        - 'Cluster did not complete upgrade: timed out waiting for the condition: Working towards 4.20.1: 700 of 950 done (73% complete), waiting on dns, network'
        - 'Cluster did not complete upgrade: context deadline exceeded: Working towards 4.20.1: 90 of 950 done (9% complete), waiting up to 40 minutes on etcd'
        - 'clusterversion is failing: Unknown | SlowClusterOperator | waiting on dns over 30 minutes which is longer than expected'
      no_match: 'cluster upgrade is Progressing: Working towards 4.20.1: 700 of 950 done (73% complete), waiting on dns'

  - id: operator-named-unavailable
    <<: *operator
    split: true
    match:
      - '(?:[Cc]luster operators?|^Operator) (?P<name>[a-z][\w-]*(?:, [a-z][\w-]*)*) (?:is|are) not (?:yet )?available'
      - 'clusteroperators/(?P<name>[\w-]+) (?:became|is still|is) unavailable'
    unless: &only-asks '(?i)\bno cluster operator|(?:if|whether) (?:the |any )?cluster operator'
    generic: true
    summary: 'Operator {name} is not available'
    examples:
      match:
        - Cluster operators authentication, console are not available
        - Operator dns is not yet available
        - clusteroperators/console is still unavailable after 1m0s
      no_match: Checking whether the cluster operator dns is not available

  - id: operator-named-degraded
    <<: *operator
    split: true
    match:
      - '(?:[Cc]luster operators?|^Operator) (?P<name>[a-z][\w-]*(?:, [a-z][\w-]*)*) (?:is|are) (?:degraded|reporting a failure)'
      - 'clusteroperators/(?P<name>[\w-]+) (?:became|is still|is) degraded'
    unless: *only-asks
    generic: true
    summary: 'Operator {name} is degraded'
    examples:
      match:
        - 'Error while reconciling 4.20.1: the cluster operator dns is degraded'
        - Operator dns is degraded
        - clusteroperators/console became degraded at 2026-01-05T10:00:00Z
      no_match:
        - 'clusteroperators/console stabilized at 2026-01-05T10:00:00Z after 2m'
        - 'Checking whether the cluster operator dns is degraded'

  - id: operator-named
    <<: *operator
    split: true
    match:
      - '[Cc]luster operators? (?P<name>[a-z][\w-]*(?:, [a-z][\w-]*)*) (?:(?:is|are) (?:still updating|updating versions)|has not yet successfully rolled out)'
      - '(?:cluster operators are still updating|cluster operators were not stable|for these operators): \[?(?P<name>[a-z][\w-]*(?:,? [a-z][\w-]*)*)'
      - 'timed out waiting for the condition on clusteroperators/(?P<name>[\w-]+)'
      - 'clusteroperator/(?P<name>[\w-]+) is Progressing for \S+ because (?P<detail>.*)'
    unless: *only-asks
    generic: true
    summary: 'Operator {name} has not settled[: {detail}]'
    examples:
      match:
        - 'Unable to apply 4.20.1: the cluster operator dns has not yet successfully rolled out'
        - 'These cluster operators were not stable: [kube-apiserver, etcd]'
        - 'error: timed out waiting for the condition on clusteroperators/dns'
        - 'clusteroperator/dns is Progressing for 6m2s because "DNS default reports Progressing=True"'
      no_match: Checking if the cluster operator dns is still updating

  - id: ingress-controller-degraded
    <<: *operator
    transient: true
    state: IngressController (?:Degraded=True|Available=False)
    match: 'IngressController is degraded: (?P<detail>.*)'
    subject: operator/ingress
    owner: the team of the ingress operator
    summary: 'Operator ingress reports its controller degraded[: {detail}]'
    advice: Read the conditions in oc -n openshift-ingress-operator get ingresscontroller -o yaml, and the pods in openshift-ingress.
    examples:
      match:
        - 'got retryable error; requeueing: IngressController is degraded: CanaryChecksSucceeding=False'
        - IngressController Degraded=True DegradedConditions
      no_match: 'IngressController may become degraded soon: DeploymentReplicasAllAvailable=False'

  - id: dns-record-unpublished
    <<: *operator
    state: DNSRecord (?:Failed=True|Published=False)
    subject: dnsrecord/{name}
    owner: the team of the ingress operator
    signature: '{reason}'
    summary: 'DNS record {name} is not published[: {detail}]'
    advice: Check that the ingress operator can reach the cloud's DNS API and the zone, and read its log.
    examples:
      match: [DNSRecord Published=False ProviderError, DNSRecord Failed=True ProviderError]
      no_match: [DNSRecord Published=True ProviderSuccess, DNSRecord Failed=False ProviderSuccess]

  - id: node-config-degraded
    <<: *operator
    transient: true
    match: 'Marking (?P<reason>Degraded|Unreconcilable) due to: (?P<detail>.*)'
    subject: operator/machine-config
    owner: the team of the machine-config operator
    summary: 'The machine-config daemon cannot update its node: {detail}'
    advice: Read the log of that node's machine-config-daemon above the quoted line.
    examples:
      match: 'E0105 10:00:01.000000 2222 writer.go:226] Marking Degraded due to: unexpected on-disk state validating against rendered-worker-1'
      no_match: 'Marking node as done'

  - id: operator-status-changed
    <<: *operator
    match: 'Status for clusteroperator/(?P<name>[\w-]+) changed: .*?(?:Degraded changed from \w+ to True|Available changed from True to False)(?: \("(?P<detail>.*?)"\))?'
    transient: true
    summary: 'Operator {name} became degraded or unavailable[: {detail}]'
    examples:
      match: 'Status for clusteroperator/etcd changed: Degraded changed from False to True ("EtcdMembersDegraded: 2 of 3 members are available")'
      no_match: 'Status for clusteroperator/etcd changed: Degraded changed from True to False ("No unhealthy members found")'

  - id: operator-alert
    <<: *operator
    transient: true
    match: '(?:alert (?P<alert>ClusterOperator(?:Down|Degraded)) fired for |alertname="(?P<alert>ClusterOperator(?:Down|Degraded))", ?alertstate="firing").*?\bname="(?P<name>[\w-]+)"(?:.*?\breason="(?P<reason>[^"]+)")?'
    # "version" is the ClusterVersion, which only repeats an operator's error.
    unless: '\bname="version"|result=allow'
    signature: '{reason}'
    summary: 'Alert {alert} fired for operator {name}[ ({reason})]'
    examples:
      match: 'alert ClusterOperatorDegraded fired for 1800 seconds with labels: {name="dns", namespace="openshift-cluster-version", reason="DNSDegraded", severity="warning"}'
      no_match:
        - 'ALERTS{alertname="ClusterOperatorDown", alertstate="pending", name="dns", severity="critical"}'
        - 'alert ClusterOperatorDegraded fired for 1800 seconds with labels: {name="version", reason="ClusterOperatorDegraded"}'

  # The monitor of openshift-tests prints every change of a condition, and a healthy upgrade has many.
  - id: operator-condition-changed
    <<: *operator
    supporting: true
    transient: true
    match:
      - 'clusteroperator/(?P<name>[\w-]+) condition/(?P<aspect>Available) (?:reason/(?P<reason>\S+) )?status/(?P<value>False) (?:reason/(?P<reason>\S+) )?(?:changed: )?(?P<detail>.*)'
      - 'clusteroperator/(?P<name>[\w-]+) condition/(?P<aspect>Degraded) (?:reason/(?P<reason>\S+) )?status/(?P<value>True) (?:reason/(?P<reason>\S+) )?(?:changed: )?(?P<detail>.*)'
    drop: ' ?\(exception: .*'
    summary: 'Operator {name} had {aspect} {value}[ ({reason})]: {detail}'
    examples:
      match:
        - 'Jan 05 10:00:00.000 - 95s E clusteroperator/console condition/Available reason/RouteHealth_FailedGet status/False RouteHealthAvailable: failed to GET route'
        - 'Jan 05 10:00:00.000 E clusteroperator/dns condition/Degraded status/True reason/DNSDegraded changed: DNS default is degraded'
      no_match: 'Jan 05 10:02:00.000 W clusteroperator/console condition/Available reason/AsExpected status/True All is well'

  - id: operator-progressing
    <<: *operator
    supporting: true
    state: ClusterOperator (?:Progressing=True|Available=Unknown)
    match: 'Cluster operator (?P<name>[\w-]+) (?P<aspect>Progressing) is True with (?P<reason>\S*): ?(?P<detail>.*)'
    summary: 'Operator {name} has not finished rolling out[ ({reason})][: {detail}]'
    examples:
      match:
        - 'Cluster operator monitoring Progressing is True with RollOutInProgress: Rolling out the stack.'
        - 'ClusterOperator Progressing=True RollOutInProgress'
      no_match: ClusterOperator Progressing=False AsExpected

  - id: operator-recovered
    kind: healthy
    match:
      - 'clusteroperators/(?P<name>[\w-]+) stabilized'
      - 'clusteroperator\.config\.openshift\.io/(?P<name>[\w-]+) condition met'
      - 'Status for clusteroperator/(?P<name>[\w-]+) changed: .*?(?:Degraded changed from True to False|Available changed from False to True)'
    subject: operator/{name}
    examples:
      match:
        - 'clusteroperators/console stabilized at 2026-01-05T10:00:00Z after 2m'
        - 'clusteroperator.config.openshift.io/dns condition met'
        - 'Status for clusteroperator/etcd changed: Degraded changed from True to False ("No unhealthy members found")'
      no_match: clusteroperators/console is still degraded after 1m0s

  - id: all-operators-recovered
    kind: healthy
    clears: degraded-operators
    match: ['^All clusteroperators (?:are|became) stable', '^Cluster version is \d', 'All cluster operators have completed progressing', '^(?:Operators are stable|All operators are available)']
    examples:
      match:
        - 'All clusteroperators are stable'
        - 'Cluster version is 4.20.1'
        - 'level=info msg=All cluster operators have completed progressing'
        - 'All operators are available'
      no_match: Waiting until all clusteroperators are stable

  - id: manifest-not-applied
    kind: stop
    category: degraded-operators
    explained_by: [admission-rejection]
    match: 'Cluster did not complete upgrade: .*?(?P<detail>Could not update (?P<kind>\w+) "(?P<name>[^"]+)".*)'
    drop: ' \(\d+ of \d+\)'
    subject: manifest/{name}
    summary: 'The upgrade stopped at a manifest: {detail}'
    advice: Search the cluster-version-operator's log for {name}; it has the API server's whole answer.
    examples:
      match: 'Cluster did not complete upgrade: timed out waiting for the condition: Could not update deployment "openshift-dns-operator/dns-operator" (700 of 950): the object is invalid'
      no_match: 'Cluster did not complete upgrade: timed out waiting for the condition: Working towards 4.20.1: 700 of 950 done'

  - id: operators-wait-expired
    kind: stop
    category: degraded-operators
    explained_by: [degraded-operators, cloud-provider, admission-rejection]
    match:
      - '(?P<detail>timed out waiting for the condition on (?:clusteroperators|machineconfigpools)/.*)'
      - '(?P<detail>(?:[Cc]luster did not (?:complete (?:aborted )?upgrade|acknowledge request to upgrade)|ClusterOperators did not settle|[Ss]ome cluster operators never became|Pools did not complete upgrade|cluster operators are (?:still )?not (?:stable|ready|healthy)).*)'
    continues: true
    subject: cluster/operators
    generic: true
    drop: 'timed out waiting for the condition: '
    summary: 'The wait for the operators expired: {detail}'
    advice: Find the operators that are not done in gather-extra's clusteroperators.json. In an upgrade, the blocker is the earliest one still on the old version.
    examples:
      match:
        - 'error: timed out waiting for the condition on clusteroperators/dns'
        - 'Cluster did not complete upgrade: timed out waiting for the condition: Working towards 4.20.1'
      no_match: clusteroperator.config.openshift.io/dns condition met

  # The steps that make a hosted cluster print its conditions when they give up, and so does HyperShift's own e2e.
  - id: hosted-rollout-unfinished
    kind: stop
    category: degraded-operators
    stage: install
    explained_by: [degraded-operators, cloud-provider, admission-rejection, install-timeout]
    match: '(?:^ClusterVersionSucceeding: |got ClusterVersionSucceeding=False: \w+\()(?P<detail>Cluster operators? [^()]*)'
    subject: hostedcluster/rollout
    owner: HyperShift
    summary: 'The hosted cluster did not finish rolling out: {detail}'
    advice: When most operators are missing, no node has joined. Read the node pool's conditions and the machines' console logs.
    examples:
      match:
        - 'ClusterVersionSucceeding: Cluster operators console, dns, ingress are not available'
        - 'incorrect condition: wanted ClusterVersionSucceeding=True, got ClusterVersionSucceeding=False: ClusterOperatorNotAvailable(Cluster operator dns is not available)'
      no_match: 'ClusterVersionSucceeding: '

  - id: cluster-version-failing
    kind: broken
    weak: true
    category: degraded-operators
    explained_by: [degraded-operators, cloud-provider, admission-rejection, image-pull]
    state: ClusterVersion (?:Failing=True|ReleaseAccepted=False)
    match: '^(?:Failing=True|ReleaseAccepted=False):?$'
    continues: true
    subject: clusterversion/version
    summary: 'The cluster version cannot be applied[ ({reason})][: {detail}]'
    advice: The log of the cluster-version-operator pod has the whole error. With ReleaseAccepted False, the upgrade never began.
    examples:
      match: [ClusterVersion Failing=True ClusterOperatorsDegraded, 'Failing=True:']
      no_match: ClusterVersion RetrievedUpdates=False NoChannel

  - id: machine-pool-degraded
    kind: broken
    category: degraded-operators
    state: MachineConfigPool (?:Node|Render)?Degraded=True
    explained_by: [admission-rejection, image-pull]
    subject: machineconfigpool/{name}
    owner: the team of the machine-config operator
    summary: 'Machine config pool {name} is degraded[ ({reason})][: {detail}]'
    advice: 'Find the node in `oc describe machineconfigpool {name}`, and read the log of its machine-config-daemon. A drain blocked by a disruption budget, and content on disk that differs, are the usual causes.'
    examples:
      match: MachineConfigPool NodeDegraded=True
      no_match: MachineConfigPool Updating=True

  - id: node-not-ready
    kind: broken
    category: workload-failure
    state: ['Node Ready=(?:False|Unknown)', 'Node (?:Disk|Memory|PID)Pressure=True']
    subject: node/{name}
    signature: '{aspect} {reason}'
    owner: the Node team, or the OS team if the machine never came back
    summary: 'Node {name} has {state}[ ({reason})][: {detail}]'
    advice: 'Read the journal of {name}, in gather-extra''s nodes/ or with oc adm node-logs. If it just ends, read the machine''s console log.'
    examples:
      match:
        - 'Node Ready=Unknown NodeStatusUnknown'
        - 'Node DiskPressure=True KubeletHasDiskPressure'
      no_match: Node MemoryPressure=False KubeletHasSufficientMemory
