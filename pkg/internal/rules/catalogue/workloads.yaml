# Pods and what owns them, as the kubelet, the scheduler, the controllers and
# the tools that wait for them report it.
version: 1
shared:
  - &pod
    kind: broken
    category: workload-failure
    explained_by: [admission-rejection, cloud-provider, image-pull, install-failure, install-timeout]
    subject: pod/{name}
    signature: '{value} {reason} {container}'
  - &said
    category: workload-failure
    subject: '{about}'
  - &wait
    kind: stop
    category: workload-failure
    explained_by: [admission-rejection, cloud-provider, image-pull, workload-failure, degraded-operators]
    generic: true
rules:
  - id: pod-crash-loop
    <<: *pod
    state: Pod Status=CrashLoopBackOff
    summary: 'Pod {name} is in CrashLoopBackOff[ after {restarts} restarts][, last {reason}][, exit code {code}][: {detail}]'
    advice: 'Read the log of the run that crashed: `kubectl logs --previous {name}[ -c {container}]`.'
    examples:
      match: Pod Status=CrashLoopBackOff OOMKilled
      no_match: Pod Status=Running

  - id: pod-restarting
    <<: *pod
    state: Pod Status=Restarting
    signature: 'CrashLoopBackOff {reason} {container}'
    summary: 'Pod {name} keeps restarting[, {restarts} times][, last {reason}][, exit code {code}][: {detail}]'
    advice: 'Read `kubectl logs --previous {name}[ -c {container}]`. Exit code 137 without OOMKilled points to its liveness probe.'
    examples:
      match: Pod Status=Restarting
      no_match: Pod Status=Running

  - id: pod-out-of-memory
    <<: *pod
    state: Pod Status=OOMKilled
    summary: 'Pod {name} was OOMKilled[ in container {container}][, after {restarts} restarts]'
    advice: 'Raise resources.limits.memory[ of container {container}] in {name}, or find what makes it grow.'
    examples:
      match: Pod Status=OOMKilled
      no_match: Pod Status=Completed

  - id: pod-cannot-start
    <<: *pod
    state: Pod Status=(?:CreateContainer(?:Config)?Error|RunContainerError|ContainerCannotRun|StartError|PostStartHookError)
    signature: '{value}[ {detail}]'
    summary: 'The kubelet cannot start pod {name} ({value})[: {detail}]'
    advice: 'The events in `kubectl describe pod {name}` say which secret, command or security setting is at fault.'
    examples:
      match: Pod Status=CreateContainerConfigError
      no_match: Pod Status=ContainerCreating

  - id: pod-unschedulable
    <<: *pod
    state: Pod Status=Unschedulable
    signature: '{value}[ {detail}]'
    summary: 'Pod {name} is Unschedulable[: {detail}]'
    advice: 'Compare the requests, nodeSelector and tolerations of {name} with kubectl describe nodes.'
    examples:
      match: Pod Status=Unschedulable
      no_match: Pod Status=Pending

  - id: pod-failed
    <<: *pod
    transient: true
    state: Pod Status=(?:Error|Failed|Evicted|DeadlineExceeded|OutOf\w+|UnexpectedAdmissionError|ExitCode:\d+)
    summary: 'Pod {name} failed ({value})[ in container {container}][ with exit code {code}][: {detail}]'
    advice: 'Read the end of `kubectl logs {name}[ -c {container}]`.'
    examples:
      match: Pod Status=Error
      no_match: Pod Status=Completed

  # Rollouts and drains end pods all the time, so this counts only for a pod that something needed.
  - id: pod-disrupted
    <<: *pod
    supporting: true
    state: Pod Status=(?:Disrupted|Preempting|NodeLost|NodeShutdown|Shutdown|Terminated)
    signature: '{value} {reason}'
    summary: 'The cluster ended pod {name}[ ({reason})][: {detail}]'
    examples:
      match: [Pod Status=Disrupted PreemptionByScheduler, Pod Status=NodeShutdown]
      no_match: Pod Status=Terminating

  - id: pod-stuck
    <<: *pod
    weak: true
    state: Pod Status=Stuck
    generic: true
    summary: 'Pod {name} has been stuck in {reason} for minutes'
    advice: 'The events in `kubectl describe pod {name}` say what it waits for.'
    examples:
      match: Pod Status=Stuck ContainerCreating
      no_match: Pod Status=Pending

  - id: pod-not-ready
    <<: *pod
    supporting: true
    state: Pod Status=(?:NotReady|Pending)
    generic: true
    summary: 'Pod {name} is {value}[ after {restarts} restarts]'
    advice: 'Read `kubectl describe pod {name}`, and then its log.'
    examples:
      match: Pod Status=NotReady
      no_match: Pod Status=Running

  - id: pod-leaving
    kind: healthy
    state: Pod Status=Terminating
    subject: pod/{name}
    examples:
      match: Pod Status=Terminating
      no_match: Pod Status=Error

  - id: container-refused
    <<: *said
    match:
      - '(?P<detail>container has runAsNonRoot and image (?:will run as root|has non-numeric user)[^(]*)'
      - '(?P<detail>container''s runAsUser breaks non-root policy)'
      - '^(?:Error: )?(?P<detail>couldn''t find key \S+ in (?:Secret|ConfigMap) \S+)'
      - '(?P<detail>(?:container create failed|failed to create containerd task|OCI runtime create failed): .*)'
    retest: "no"
    summary: 'The kubelet refuses to start a container[ of {about}]: {detail}'
    advice: Correct the image's USER or command, or the securityContext, Secret or ConfigMap in the pod's spec.
    examples:
      match:
        - 'Error: container has runAsNonRoot and image will run as root (pod: "web-1_shop(1)", container: web)'
        - 'Error: container''s runAsUser breaks non-root policy (pod: "web-1_shop(1)", container: web)'
        - 'Error: container create failed: executable file `serve` not found in $PATH'
        - 'Error: couldn''t find key token in Secret shop/web'
      no_match: 'Warning: would violate PodSecurity "restricted:latest": runAsNonRoot != true'

  - id: scheduling-failed
    <<: *said
    transient: true
    match: '(?P<detail>\b0/\d+ nodes are available: .*|no nodes available to schedule pods)'
    drop: '(?: preemption:| Make sure you have sufficient) .*'
    summary: 'A pod cannot be scheduled[ ({about})]: {detail}'
    advice: 'Compare the requests, nodeSelector and tolerations[ of {about}] with kubectl describe nodes.'
    examples:
      match: '0/6 nodes are available: 3 Insufficient cpu, 3 node(s) had untolerated taint'
      no_match: 6/6 nodes are available

  - id: sandbox-or-volume
    <<: *said
    transient: true
    match:
      - '(?P<detail>MountVolume\.\w+ failed for volume .*|AttachVolume\.Attach failed for volume .*|Multi-Attach error for volume .*)'
      - '(?P<detail>Failed to create pod sandbox: .*)'
      - '^Error: (?P<detail>(?:secret|configmap) "[\w.-]+" not found)'
      - '(?P<detail>storageclass\.storage\.k8s\.io "[\w.-]+" not found)'
    summary: 'A pod cannot start[ ({about})]: {detail}'
    advice: 'Create what the message names, or read the log of the CSI or network plugin on the node[ of {about}].'
    examples:
      match:
        - 'MountVolume.SetUp failed for volume "certs" : secret "web-tls" not found'
        - 'Failed to create pod sandbox: rpc error: code = Unknown desc = no IP addresses available in range set'
        - 'storageclass.storage.k8s.io "fast" not found'
        - 'Error: secret "web-tls" not found'
      no_match: MountVolume.SetUp succeeded for volume "certs"

  - id: volumes-timed-out
    <<: *said
    transient: true
    match: '(?P<detail>Unable to (?:attach or )?mount volumes.*)'
    summary: 'A pod''s volumes were not mounted[ ({about})]: {detail}'
    advice: 'Check the claims[ of {about}] with kubectl describe pvc, and then the log of the CSI plugin on its node.'
    examples:
      match: 'Unable to attach or mount volumes: unmounted volumes=[certs], unattached volumes=[]: timed out waiting for the condition'
      no_match: MountVolume.SetUp succeeded for volume "certs"

  - id: container-backoff
    <<: *said
    kind: broken
    explained_by: [admission-rejection, cloud-provider, image-pull]
    match: '(?i:back-off (?:\w+ )?restarting failed container)(?:[ =](?P<container>[\w.-]+))?(?: in pod | pod=)?(?P<object>[a-z0-9.-]+)?'
    signature: 'CrashLoopBackOff {container}'
    summary: 'A container[ {container}][ of pod {object}] keeps crashing (CrashLoopBackOff)[ in {about}]'
    advice: 'Read the log of the run that crashed: `kubectl logs --previous[ {object}][ -c {container}]`.'
    examples:
      match: Back-off restarting failed container web in pod web-5d8c7-x2x9q_shop(1234)
      no_match: Started container web

  - id: probe-failed
    <<: *said
    transient: true
    supporting: true
    match: '(?P<detail>(?:Liveness|Readiness|Startup) probe (?:failed|errored):.*)'
    summary: 'A probe[ of {about}] fails: {detail}'
    advice: 'Compare the probe''s port and path[ in {about}] with what the container serves.'
    examples:
      match: 'Readiness probe failed: HTTP probe failed with statuscode: 500'
      no_match: 'Liveness: http-get http://:8080/healthz delay=0s'

  - id: pod-trouble-mentioned
    <<: *said
    weak: true
    transient: true
    match:
      - '(?P<detail>.*(?:[:=(,] ?"?|\b(?:in|is|was|with|state|reason|status) )(?:CrashLoopBackOff|OOMKilled|CreateContainerConfigError)\b.*)'
      - '(?P<detail>Container \S+ in pod \S+ has a restartCount > 0.*)'
      - '(?P<detail>(?:Memory cgroup out of memory: Kill(?:ed)? process|The node was low on resource: |Pod ephemeral local storage usage exceeds).*)'
    summary: 'A pod keeps failing: {detail}'
    examples:
      match:
        - 'pod web-1 is not ready: container web is waiting: CrashLoopBackOff'
        - 'Container web in pod web-1 has a restartCount > 0 (3)'
        - 'The node was low on resource: memory.'
      no_match: fix-crashloopbackoff-alert

  - id: workload-failed
    kind: broken
    category: workload-failure
    explained_by: [admission-rejection, cloud-provider, image-pull, workload-failure]
    state:
      - '(?:Deployment|DeploymentConfig|ReplicaSet|ReplicationController) (?:ReplicaFailure=True|Progressing=False ProgressDeadlineExceeded)'
      - 'Job (?:Failed=True|Phase=Failed)'
      - '(?:ClusterServiceVersion|InstallPlan) Phase=Failed'
      - 'Subscription (?:ResolutionFailed|InstallPlanFailed|BundleUnpackFailed)=True'
      - 'CatalogSource Connection=TRANSIENT_FAILURE'
    subject: '{kind}/{name}'
    summary: '{self} has {state}[ ({reason})][: {detail}]'
    advice: 'Read `kubectl describe {kind} {name}`, and then the logs of its pods.'
    examples:
      match:
        - 'Deployment Progressing=False ProgressDeadlineExceeded'
        - 'Job Failed=True BackoffLimitExceeded'
        - 'InstallPlan Phase=Failed'
        - 'Subscription ResolutionFailed=True ConstraintsNotSatisfiable'
        - 'CatalogSource Connection=TRANSIENT_FAILURE'
      no_match: Deployment Progressing=True NewReplicaSetAvailable

  - id: workload-unavailable
    kind: broken
    supporting: true
    category: workload-failure
    explained_by: [admission-rejection, cloud-provider, image-pull, workload-failure]
    state: ['Deployment (?:Available=False|AvailableReplicas=0)', PersistentVolumeClaim Phase=Pending, 'ClusterServiceVersion Phase=(?:Pending|Installing)']
    subject: '{kind}/{name}'
    generic: true
    summary: '{self} has {state}[ ({reason})][: {detail}]'
    advice: 'Read `kubectl describe {kind} {name}`, and then the events of its pods.'
    examples:
      match:
        - 'Deployment Available=False MinimumReplicasUnavailable'
        - 'PersistentVolumeClaim Phase=Pending'
        - 'ClusterServiceVersion Phase=Installing'
      no_match: Deployment Available=True MinimumReplicasAvailable

  - id: namespace-stuck
    kind: broken
    transient: true
    category: workload-failure
    explained_by: [admission-rejection, image-pull, workload-failure, degraded-operators]
    state: Namespace Namespace(?:FinalizersRemaining|Deletion\w+Failure)=True
    subject: namespace/{name}
    signature: '{aspect} {detail}'
    summary: 'Namespace {name} is stuck in Terminating[: {detail}]'
    advice: Read the log of the controller that should remove the finalizer, or that serves the API, which the message names.
    examples:
      match: [Namespace NamespaceFinalizersRemaining=True SomeFinalizersRemain, Namespace NamespaceDeletionDiscoveryFailure=True DiscoveryFailed]
      no_match: [Namespace NamespaceFinalizersRemaining=False ContentHasNoFinalizers, Namespace NamespaceContentRemaining=True SomeResourcesRemain]

  - id: build-object-failed
    kind: broken
    category: build-failure
    explained_by: [ci-infrastructure, image-pull]
    state: Build Phase=(?:Failed|Error)
    transient: true
    subject: build/{name}
    summary: 'Build {name} failed[ ({reason})][: {detail}]'
    advice: 'Read the log of build {name} with oc logs.'
    examples:
      match: Build Phase=Failed DockerBuildFailed
      no_match: Build Phase=Complete

  - id: object-not-ready
    kind: broken
    weak: true
    category: unknown
    explained_by: all
    state: ['\w+ (?:Ready|Available|Synced|Healthy|Reconciled|Succeeded|InfrastructureReady|\w+(?:Ready|Succeeded))=False', '\w+ (?:Degraded|Failed|Failure|Error|ReconcileError|ReleaseFailed|ReplicaFailure)=True', '\w+ Phase=(?:Failed|Error)']
    unless: '^(?:Pod|Node|ClusterOperator|ClusterVersion|ClusterDeployment|HostedCluster|MachineConfigPool|Machine) '
    subject: '{kind}/{name}'
    summary: '{self} has {state}[ ({reason})][: {detail}]'
    advice: 'Read `kubectl describe {kind} {name}`, and then the log of the controller for that kind.'
    examples:
      match:
        - 'Certificate Ready=False DoesNotExist'
        - 'Widget Degraded=True ReconcileFailed'
        - 'Backup Phase=Failed'
      no_match:
        - 'Certificate Ready=True Ready'
        - 'Machine Ready=False WaitingForBootstrapData'

  - id: helm-hook
    kind: context
    match: 'Watching for changes to Job (?P<hook>[\w.-]+)'
    examples:
      match: 'client.go:528: [debug] Watching for changes to Job migrate with timeout of 10m0s'
      no_match: 'client.go:128: [debug] creating 1 resource(s)'

  - id: job-failed
    <<: *said
    kind: broken
    explained_by: [admission-rejection, cloud-provider, image-pull]
    match:
      - '(?P<detail>(?:[\w-]+ hooks? failed: .*)?job (?:(?P<object>[\w.-]+) )?failed: (?:BackoffLimitExceeded|DeadlineExceeded))'
      - '(?P<detail>Job (?:has reached the specified backoff limit|was active longer than specified deadline))'
    summary: 'A Job[ ({hook})][ ({about})] failed on every attempt: {detail}'
    advice: 'Read kubectl logs on a pod of the Job[ {object}][ {hook}].'
    examples:
      match:
        - 'Error: UPGRADE FAILED: post-upgrade hooks failed: job failed: BackoffLimitExceeded'
        - 'Job has reached the specified backoff limit'
      no_match: 'backoffLimit: 6'

  - id: rollout-stuck
    <<: *wait
    transient: true
    match:
      - '(?P<kind>deployment) "(?P<name>[\w.-]+)" (?P<detail>exceeded its progress deadline)'
      - '(?P<detail>timed out waiting for the condition) on (?P<kind>deployments|pods|jobs|statefulsets|daemonsets)/(?P<name>[\w.-]+)'
    subject: 'rollout/{name}'
    summary: 'The wait for {name} expired: {detail}'
    advice: 'Run kubectl describe on the pods of {name}. If it has none, the events of its ReplicaSet or Job say why.'
    examples:
      match:
        - 'error: deployment "web" exceeded its progress deadline'
        - 'error: timed out waiting for the condition on deployments/web'
      no_match: deployment "web" successfully rolled out

  - id: rollout-waits
    <<: *wait
    weak: true
    transient: true
    match: '^Waiting for (?P<kind>deployment|daemon set) "(?P<name>[\w.-]+)" rollout to finish: (?P<detail>.*)'
    subject: 'rollout/{name}'
    summary: 'The rollout of {name} did not finish: {detail}'
    advice: 'Run kubectl describe on the pods of {name}. If it has none, the events of its ReplicaSet say why.'
    examples:
      match: 'Waiting for deployment "web" rollout to finish: 0 of 1 updated replicas are available...'
      no_match: deployment "web" successfully rolled out

  - id: rollout-finished
    kind: healthy
    match:
      - '(?:deployment|daemon set) "(?P<name>[\w.-]+)" successfully rolled out'
      - '^(?:deployment\.apps|job\.batch)/(?P<name>[\w.-]+) condition met'
    subject: deployment/{name}
    clears: progress
    examples:
      match:
        - 'deployment "web" successfully rolled out'
        - 'deployment.apps/web condition met'
      no_match: 'error: deployment "web" exceeded its progress deadline'

  - id: pod-became-ready
    kind: healthy
    match: '^pod/(?P<name>[\w.-]+) condition met'
    subject: pod/{name}
    clears: progress
    examples:
      match: pod/web-1 condition met
      no_match: pod/web-1 created

  - id: release-not-ready
    <<: *wait
    weak: true
    match:
      - '(?P<detail>(?:(?:INSTALLATION|UPGRADE) FAILED:|Helm (?:install|upgrade) failed for release) .*(?:timed out waiting|context deadline exceeded|not ready).*)'
      - '(?P<detail>(?:error waiting for CSV to install: |install plan is not available for the subscription |install (?:strategy )?failed: [Dd]eployment |ReplicaSet "\S+" has timed out progressing|resource not ready, name: ).*)'
    subject: rollout/release
    summary: 'A release''s workloads did not become ready: {detail}'
    advice: In the release's namespace, kubectl get pods and kubectl get events show what is not ready.
    examples:
      match:
        - 'Error: INSTALLATION FAILED: context deadline exceeded'
        - 'error waiting for CSV to install: context deadline exceeded'
      no_match: 'STATUS: deployed'

  - id: go-panic
    kind: stop
    weak: true
    category: workload-failure
    match: '^(?P<detail>(?:panic: |fatal error: (?:concurrent map|runtime|all goroutines)).*)'
    unless: 'test timed out|\[recovered\]'
    absorbs: [workload-failure]
    subject: process/panic
    retest: unknown
    summary: 'A Go program crashed: {detail}'
    advice: Start from the first frame outside the runtime, under the quoted line.
    examples:
      match: 'panic: runtime error: invalid memory address or nil pointer dereference'
      no_match:
        - 'Observed a panic: "x"'
        - 'panic: test timed out after 10m0s'

  - id: wait-announced
    kind: context
    match: '^(?:[^\x00-\x7f] )?[Ww]aiting (?:up to \S+ )?(?:for|until) (?P<awaited>.{3,120}?)\.*$'
    unless: '(?i)(?::|\.\.\.) *(?:ok|done)$'
    examples:
      match: [Waiting for cert-manager to be available..., '⠙ waiting for DNS: no ready pods']
      no_match: ['error: timed out waiting for the condition', 'waiting for etcd to be healthy: OK']

  - id: dumped-log-begins
    kind: context
    match: '^==== START logs for container \S+ of pod \S+/(?P<logging_pod>\S+) ===='
    examples:
      match: ==== START logs for container web of pod shop/web-0 ====
      no_match: ==== END logs for container web of pod shop/web-0 ====

  - id: dumped-log-ends
    kind: context
    forgets: [logging_pod]
    match: '^==== END logs for container '
    examples:
      match: ==== END logs for container web of pod shop/web-0 ====
      no_match: ==== START logs for container web of pod shop/web-0 ====

  - id: wait-expired
    kind: stop
    weak: true
    transient: true
    category: unknown
    explained_by: all
    match:
      - '(?i)^(?P<detail>.{0,200}\b(?:timed out |timeout |gave up |giving up )(?:\(?after \w+\)? )?(?:while )?(?:waiting|on |for |reached|exceeded|expired).*)'
      - '(?i)^(?P<detail>.{0,200}(?:\bnever became |did not (?:become|come up|reach)|did not \w+(?: \w+)? (?:with)?in (?:\d|time)|does not get ready|not (?:all )?(?:ready|stable|healthy|available) (?:after|within|in time)|failed to become |failed to wait for |failed waiting for ).*)'
      - '^(?P<detail>(?:[Ee]rror: .{0,200}context deadline exceeded|context deadline exceeded$|Unable to connect to the server: |The connection to the server \S+ was refused).*)'
    unless: '(?i)^\+|retrying|will retry|trying again|with (?:a )?timeout|--timeout|default timeout|setting timeout'
    subject: wait/expired
    generic: true
    summary: 'A wait expired: {detail}[; the last wait announced was for {awaited}]'
    examples:
      match:
        - 'error: timed out waiting for the condition'
        - 'ERROR: gave up on deployment/web in namespace shop'
        - 'deployment web never became ready'
        - 'The connection to the server localhost:8080 was refused - did you specify the right host or port?'
      no_match:
        - 'Watching for changes to Job migrate with timeout of 10m0s'
        - 'timed out waiting for the lock, retrying'
