# What names usually mean. A name is only a hint: it ranks candidates, or is used in place of
# a fact that the run has not recorded. "words" and "patterns" are as in wording.yaml.
steps:
  cleanup:
    words: [gather, mustgather, dump, deprovision, destroy, teardown, cleanup, whyred]
    patterns: ['(?:^|[-_])delete$']
  # Exceptions to cleanup: must-gather-e2e tests must-gather.
  test: {patterns: ['(?:^|[-_])(?:tests?|e2e)$']}
  # An observer runs beside the steps, and cannot fail the job.
  observer: {patterns: ['(?:^|-)observers-|^observer-|-observer$']}
  # Steps that install a cluster. The patterns also match a step's path.
  install:
    patterns:
      - 'ipi-install-install|upi-install|devscripts-setup|wait-for-cluster'
      - '(?:(?:assisted|agent)\S*-install|cluster-(?:provision|create|install)|hypershift-\S*create)(?:/|$)'
  # Steps that prepare for the install.
  setup: {words: [ipi-, upi-]}

namespaces:
  # Prow and ci-operator run their own pods here.
  buildfarm: {patterns: ['^(?:test-pods|ci-op-[a-z0-9]+)$']}
  platform: {patterns: ['^(?:openshift|kube)-']}
  # openshift-tests makes one for each test.
  test: {patterns: ['^e2e-(?:test-|.*-\d+$)']}
  # So does Kubernetes' e2e framework, as in "pods-4711".
  maybetest: {patterns: ['-\d{2,4}$']}

names:
  # Words too common in names to identify anything.
  everyday:
    words: [
      openshift, kube, kubernetes, cluster, operator, operators, controller, manager, system, default, service, server, webhook, agent,
      install, test, tests, job, pod, node, worker, master, management, open, metrics, config, admission, version,
    ]
  controller: {words: [controller-, operator-]}
  # These fail whatever goes wrong in an upgrade or a run, so their names do not identify a bug.
  umbrellatest: {words: [should remain functional during upgrade, should be upgradeable after finishing upgrade, mass test failures]}
  # When one of these fails, the suite's other tests fail with it.
  suitesetup: {patterns: ['BeforeSuite$|^TestMain$']}
  # The states of a pod that the cluster ended.
  disruption: {patterns: ['^(?:Evicted|Disrupted|Preempting|NodeLost|NodeShutdown|Shutdown|Terminated)$']}

# Tests, grouped by what their failure means. The names are those of openshift/origin's monitors and upgrade suite.
tests:
  # These say what happened to the cluster, which may have failed the others.
  cause:
    words: [
      detects unexpected not ready node, detects unreachable state on node, nodes should not go unready, should not have disk pressure,
      all nodes should be ready, all machines should be in Running state, Undiagnosed panic detected, should not be OOMKilled,
      Cluster completes upgrade, acknowledges upgrade, Machine config pools complete upgrade, should remain functional during upgrade,
    ]
    patterns: ['^install should succeed: (?:configuration|infrastructure|cluster )', '^Operator upgrade \S+$']
  # These fail as a side effect of almost any problem, or only clean up.
  effect:
    words: [
      should be available throughout the test, should not be at or above, repeat pathologically, mass test failures, alerts should be firing,
      alerts in firing state, unexpected alerts, should be upgradeable after finishing upgrade, should successfully create sandboxes,
      leader changes are not excessive, should not log excessive, should have no ci-cluster-network-liveness, mean disruption should be,
      disruption P70, disruption P85, disruption P95, zero-disruption should not be worse, verify the cluster readiness and stability,
    ]
    patterns: ['monitor test \S+ (?:collection|interval construction|test evaluation|writing to storage|cleanup)$', '/Teardown(?:/|$)|AfterSuite$']
  # These fail when an upgrade does not finish.
  upgrade: {words: [should remain functional during upgrade, should be upgradeable after finishing upgrade, Cluster completes upgrade]}

# The kinds of error, for lines that no rule matches.
errors:
  # The network or the server failed, as Go, curl, Python, Node, Java and Ruby word it. A 401, 403 or 404 will not pass by itself.
  network:
    words: [
      i/o timeout, handshake timeout, Client.Timeout exceeded, connection reset, connection refused, connection timed out, read timed out,
      fetch timed out, Timeout was reached, OpenTimeout, ReadTimeout, network is unreachable, no route to host, server misbehaving,
      failure in name resolution, unexpected EOF, GOAWAY, stream error, ETIMEDOUT, ECONNRESET, EAI_AGAIN, RemoteDisconnected,
      Internal Server Error, Bad Gateway, Service Unavailable, Gateway Timeout, Gateway Time-out, Too Many Requests, toomanyrequests,
      rate limit exceeded,
    ]
    patterns: ['(?i)(?:status(?: code)?|HTTP(?: error)?|too many):? (?:50[0234]|429)\b', 'timeout running ''\S*git fetch']
  # The other end is a package host, a registry or a git host.
  outside:
    words: [
      download*, blob, layer, manifest list, chart repository, provider registry, pull rate limit, as a dependency, Could not GET, RemoteFetcher,
      install packages, githubusercontent.com, quay.io, docker.io, gcr.io, ghcr.io, registry.k8s.io, dl.k8s.io,
      redhat.io, access.redhat.com, mirror.openshift.com, ci.openshift.org, storage.googleapis.com,
    ]
    patterns: ['^go: .*https://', '(?:://|connect to |host='')(?:\w+\.)?git(?:hub|lab)\.com']
  # The other end is the job's own cluster or process, which the change may have broken.
  inside:
    words: [localhost, 127.0.0.1, cluster.local, Error from server, connect to the server, connection to the server]
    patterns: ['\.svc\b|:6443\b|\.apps\.']
  # A wait says what it was for.
  namedwait:
    patterns: ['(?i)wait(?:ing)? for \w']
  buildtool:
    words: [
      but does not contain package, build constraints exclude all, ambiguous import, No rule to make target, not all generators ran,
      CMake Error, "configure: error", "error: linking with",
    ]
    patterns: ['pattern \S+: no matching files found', 'Execution failed for task ''\S*:(?:compile|kapt|lint|spotless|checkstyle|javadoc)']

# The reasons of Normal events.
events:
  succeeded: {patterns: ['^(?:Successful|Ensured)|(?:Succeeded|Completed)$']}
  # The pod is past scheduling, mounting or pulling.
  gotfurther: {patterns: ['^(?:Scheduled|Pulled|Created|Started|NodeReady)$']}

kinds:
  # Their pods' names begin with theirs.
  workloads: [deployment, replicaset, statefulset, daemonset, job, clusterserviceversion, catalogsource]
  # Any wait may be held up by one of these.
  cluster: [node, machine, machineconfigpool, clusterversion, hostedcluster, nodepool, clusterdeployment]
  # Their messages are about other objects, and may hold stale errors.
  reporters: [operator, clusterversion, machineconfigpool, hostedcluster, nodepool, clusterdeployment, node]
  # Their names differ in every run.
  generated: [node, machine, hostedcluster, nodepool, clusterdeployment]

# The healthy pods whose logs say why machines never came, or a node never drained. By subject, or by kind.
controllers:
  operator/machine-api: {workload: machine-api-controllers, container: machine-controller}
  machine: {workload: machine-api-controllers, container: machine-controller}
  operator/machine-config: {workload: machine-config-controller, container: machine-config-controller}
  nodepool: {workload: capi-provider, container: manager}
