# openshift-install, and the other programs that provision a cluster and wait for it.
version: 1
shared:
  - &timeout
    kind: stop
    category: install-timeout
    stage: install
    retest: unknown
    owner: the installer team for the platform
    # Operators that are down after such a wait are its symptoms.
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure]
  - &failure
    category: install-failure
    stage: install
    retest: "no"
    owner: the installer team for the platform
  - &operators
    kind: stop
    category: degraded-operators
    stage: install
    explained_by: [degraded-operators, cloud-provider, admission-rejection]
rules:
  - id: installer-waits
    kind: wait
    match: '^Waiting up to (?P<limit>\w+) (?:\(until [^)]*\) )?for (?P<wait>the Kubernetes API|bootstrapping to complete|the cluster|network infrastructure|machines|the bootstrap-complete event|bootstrap etcd member)'
    subject: install/wait
    summary: 'The log ends while the installer is waiting for {wait}, so it does not say how the install went.'
    examples:
      match: 'level=info msg=Waiting up to 45m0s (until 4:09PM UTC) for bootstrapping to complete...'
      no_match: Waiting up to 5m0s for pod "web" in namespace "shop" to be "running"

  - id: installer-run
    kind: retry
    match: ['^OpenShift Installer v?\d', '^Install attempt \d+ of \d+', '^Plan: [1-9]\d* to add, \d+ to change, \d+ to destroy']
    examples:
      match:
        - 'time="2026-01-05T10:00:00Z" level=debug msg="OpenShift Installer 4.20.1"'
        - 'Install attempt 2 of 3'
        - 'Plan: 12 to add, 0 to change, 0 to destroy.'
      no_match: Downloading the OpenShift Installer

  - id: next-command
    kind: context
    forgets: installer
    match: '^[+$%] (?:kubectl|oc|helm|make|go|ginkgo|pytest|docker|podman|\./|hack/)'
    examples:
      match: + kubectl apply -f deploy/
      no_match: + kind create cluster

  - id: installer-speaks
    kind: context
    match:
      - '^(?P<installer>OpenShift Installer v?\d|Consuming (?:Install|Agent) Config from target directory|Creating infrastructure resources|Credentials loaded from|Obtaining RHCOS image|Using Terraform|Started local control plane with envtest)'
      - '^(?P<installer>Creating cluster "|Creating node .k3d-|eksctl version|waiting for CloudFormation stack|Tasks: \d+ done|Validating cluster |Starting CRC VM|Started Bootstrap a Kubernetes cluster|bootstrapping cluster|INSTALLER STATUS|\[(?:init|preflight|kubelet-start|wait-control-plane|discovery)\] |TASK \[(?:openshift_|kubernetes/(?:control-plane|master|kubeadm|node)))'
      - '(?P<installer>minikube v\d|Preparing Kubernetes v)'
      - '^[+$#%] .*(?P<installer>(?:eksctl|kind|rosa|hypershift|hcp|kops|openshift-install) create cluster|k3d cluster create|minikube start|kubeadm (?:init|join)|crc start|container clusters create|az aks create|talosctl cluster create|clusterctl init)'
    examples:
      match:
        - 'level=info msg=Consuming Install Config from target directory'
        - 'Creating cluster "kind" ...'
        - '* minikube v1.35.0 on Debian 12'
        - '+ kind create cluster --name e2e'
      no_match: Downloading the OpenShift Installer

  - id: infrastructure-ready
    kind: healthy
    clears: [cloud-provider, install-failure]
    match: ['^Waiting up to \w+ (?:\(until [^)]*\) )?for the Kubernetes API', '^Control-plane machines are ready']
    examples:
      match:
        - 'INFO Waiting up to 20m0s for the Kubernetes API at https://api.ci.example.com:6443...'
        - 'level=info msg=Control-plane machines are ready'
      no_match: Creating infrastructure resources...

  - id: install-config-accepted
    kind: healthy
    clears: install-failure
    match: '^(?:Consuming "?Install Config"? from target directory|Generating "?Bootstrap Ignition Config|(?:Manifests|Ignition-Configs) created in)'
    examples:
      match: level=debug msg=Generating Bootstrap Ignition Config...
      no_match: level=debug msg=Loading Install Config...

  - id: install-progressed
    kind: healthy
    clears: all
    forgets: installer
    match:
      - '(?:Done! kubectl is now configured|Cluster ''[\w-]+'' created successfully|EKS cluster .* region is ready|Your management cluster has been initialized|This node has joined the cluster)'
      - '^Your cluster \S+ is ready'
      - '^(?:Install complete!|Bootstrap status: complete|It is now safe to remove the bootstrap resources|Destroying the bootstrap resources|(?:cluster )?[Bb]ootstrap is complete|Cluster is installed$)'
      - '^Installer exit with code 0'
      - '(?:Your Kubernetes control-plane has initialized successfully|Cluster ''[\w-]+'' is now ready|Set kubectl context to "kind-|bootkube\.service complete)'
    examples:
      match:
        - 'level=info msg=Install complete!'
        - '* Done! kubectl is now configured to use "minikube" cluster'
        - 'Your cluster ci.example.com is ready'
        - 'Installer exit with code 0'
        - 'Your Kubernetes control-plane has initialized successfully!'
      no_match: Installer exit with code 5

  # crc says this even after it has given up on the operators.
  - id: crc-started
    kind: healthy
    clears: [install-timeout, install-failure]
    forgets: installer
    match: Started the OpenShift cluster
    examples:
      match: Started the OpenShift cluster.
      no_match: Starting OpenShift cluster...

  - id: installer-destroyed
    kind: healthy
    clears: [progress, unknown]
    match: ['^Uninstallation complete!', '^Time elapsed: \d']
    examples:
      match:
        - 'level=info msg="Time elapsed: 2m11s"'
        - 'level=info msg=Uninstallation complete!'
      no_match: 'Time elapsed per stage:'

  - id: api-wait-expired
    <<: *timeout
    match:
      - 'Failed waiting for Kubernetes API'
      - '(?:Bootstrap failed to complete: )?(?:failed )?waiting for Kubernetes API: (?P<detail>.*)'
    unless: 'Still waiting'
    subject: install/bootstrap
    signature: api
    generic: true
    summary: 'Bootstrap failed: the Kubernetes API never came up[ in {limit}][: {detail}]'
    advice: Open the installer's log-bundle archive. An empty bootstrap/journals/bootkube.log points to the release image's pull, and a healthy API on the bootstrap host to DNS or the load balancer.
    examples:
      match:
        - 'level=error msg=Failed waiting for Kubernetes API. This error usually happens when there is a problem on the bootstrap host'
        - 'level=fatal msg=waiting for Kubernetes API: context deadline exceeded'
      no_match:
        - 'Still waiting for the Kubernetes API: Get "https://api.ci.example.com:6443/version": EOF'
        - 'Still waiting for Kubernetes API: connection refused'

  - id: bootstrap-wait-expired
    <<: *timeout
    match:
      - 'Bootstrap failed to complete(?:[: ]+(?P<detail>.*))?'
      - '(?i)failed to wait for bootstrapping to complete'
      - 'waiting for bootstrap-complete: (?P<detail>.*)'
      - '(?P<detail>error while checking pod status: .*)'
    subject: install/bootstrap
    signature: bootstrap
    generic: true
    summary: 'Bootstrap failed to complete[ in {limit}][: {detail}]'
    advice: In the installer's log-bundle archive, resources/nodes.json shows whether three control-plane nodes joined. If not, read serial/; if so, the logs of etcd and then kube-apiserver.
    examples:
      match:
        - 'level=error msg=Bootstrap failed to complete: timed out waiting for the condition'
        - 'level=fatal msg=Bootstrap failed to complete'
        - 'Failed to wait for bootstrapping to complete. This error usually happens when there is a problem with control plane hosts'
        - 'level=fatal msg=waiting for bootstrap-complete: timed out waiting for the condition'
        - 'error while checking pod status: timed out waiting for the condition'
      no_match: Waiting up to 45m0s for bootstrapping to complete...

  - id: infrastructure-wait-expired
    <<: *timeout
    match:
      - '(?P<detail>(?P<what>infrastructure was not ready|(?:control-plane )?machines were not provisioned|failed to provision control-plane machines) within \w+.*)'
      - '(?P<detail>(?P<what>infrastructure is not ready|failed to provision control-plane machines)[^:]*: .*(?:timed out|deadline).*)'
    subject: install/infrastructure
    signature: '{what}'
    generic: true
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, install-timeout]
    summary: 'The installer gave up on the infrastructure: {detail}'
    advice: Look for the provider's error in .openshift_install.log, often at debug level.
    examples:
      match:
        - 'failed to create cluster: infrastructure was not ready within 15m0s: client rate limiter Wait returned an error: context deadline exceeded'
        - 'failed to create cluster: failed to provision control-plane machines within 15m0s'
        - 'failed to create cluster: infrastructure is not ready: context deadline exceeded'
      no_match: Network infrastructure is ready

  # The installer prints Cluster API's unmet conditions just before it gives up.
  - id: infrastructure-condition
    category: install-timeout
    stage: install
    match: '^Condition (?P<name>\w+) has status: "False", reason: "(?P<reason>\w*)", message: "(?P<detail>.+)"'
    # A quota is left to cloud-quota, which is a catch-all and would otherwise lose to this rule.
    unless: 'Condition (?:Paused|Deleting) |message: "\d+ of \d+ completed"|[Qq]uota'
    subject: install/condition
    owner: the installer team for the platform
    summary: 'The installer gave up waiting for {name}[ ({reason})]: {detail}'
    advice: Search .openshift_install.log for {name}; the provider's whole error is there at debug level.
    examples:
      match: 'level=warning msg=Condition VMProvisioned has status: "False", reason: "CloningFailed", message: "unable to find template rhcos-9"'
      no_match:
        - 'level=warning msg=Condition Ready has status: "False", reason: "InstanceProvisionStarted", message: "1 of 3 completed"'
        - 'level=warning msg=Condition Paused has status: "False", reason: "NotPaused", message: ""'

  - id: nodes-never-joined
    <<: *timeout
    match: '(?P<detail>Timed out waiting for node count .*)'
    subject: install/nodes
    generic: true
    summary: 'A machine never became a node: {detail}'
    advice: Find the machine that has no node in gather-extra's machines.json, and read its console log and any pending request in csr.json.
    examples:
      match: Timed out waiting for node count (4) to equal or exceed machine count (6).
      no_match: node count (6) now matches or exceeds machine count (6)

  - id: operators-not-ready
    <<: *operators
    match: 'failed to initialize the cluster: (?P<detail>.*(?:[Cc]luster operators? \S|operators are still updating: ).*)'
    subject: install/operators
    summary: 'The install gave up on its operators[ after {limit}]: {detail}'
    advice: Read those operators' conditions in gather-extra's clusteroperators.json. With no workers in nodes.json, start from machines.json.
    examples:
      match:
        - 'failed to initialize the cluster: Cluster operators authentication, console, ingress are not available'
        - 'failed to initialize the cluster: Cluster operator monitoring is still updating'
        - 'failed to initialize the cluster: Some cluster operators are still updating: authentication, console'
      no_match: 'Still waiting for the cluster to initialize: Cluster operator monitoring is not available'

  - id: operators-not-stable
    <<: *operators
    match: '(?P<detail>These cluster operators were not stable: .*)'
    subject: install/operators
    summary: 'The install gave up on its operators: {detail}'
    advice: Count the operator's Progressing changes in .openshift_install.log, to tell one slow rollout from flapping.
    examples:
      match: 'These cluster operators were not stable: [kube-apiserver, etcd]'
      no_match: All cluster operators have completed progressing

  - id: init-wait-expired
    <<: *timeout
    explained_by: [degraded-operators, cloud-provider, admission-rejection, image-pull]
    continues: true
    match:
      - 'failed to initialize the cluster:? ?(?P<detail>.*)'
      - '(?P<detail>waiting for openshift-console (?:URL|route): .*)'
    subject: install/operators
    generic: true
    summary: 'The cluster did not finish initializing[ in {limit}][: {detail}]'
    advice: The conditions in gather-extra's clusterversion.json name the manifest or operator that it waits for.
    examples:
      match:
        - 'failed to initialize the cluster: Working towards 4.20.1: 99% complete'
        - 'level=fatal msg=waiting for openshift-console URL: context deadline exceeded'
      no_match: 'Still waiting for the cluster to initialize: Working towards 4.20.1'

  - id: kubeadm-timeout
    <<: *timeout
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, workload-failure]
    match:
      - '(?P<detail>error execution phase (?:wait-control-plane|kubelet-start|control-plane-join)\S*: .*)'
      - '(?P<detail>(?:The (?:kubelet|API server) is not healthy after|couldn''t initialize a Kubernetes cluster|abort connecting to API servers after timeout).*)'
    subject: install/kubeadm
    generic: true
    owner: ''
    summary: 'kubeadm gave up waiting for the control plane: {detail}'
    advice: On the node, read journalctl -u kubelet, and then the containers in crictl ps -a.
    examples:
      match:
        - 'error execution phase wait-control-plane: couldn''t initialize a Kubernetes cluster'
        - 'The kubelet is not healthy after 4m0.001s'
      no_match: '[wait-control-plane] Waiting for the kubelet to boot up the control plane'

  - id: provisioner-timeout
    <<: *timeout
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, workload-failure]
    match:
      - '(?P<detail>failed to create cluster: .*(?:could not find a log line that matches|timed out|deadline exceeded).*)'
      - '(?P<detail>(?:Cluster failed to initialize within|not all nodes became ready|[Vv]alidation failed: wait time exceeded|wait time exceeded during validation).*)'
      - '(?i)(?P<detail>(?:timed? ?out|gave up) (?:while )?waiting for (?:the )?(?:\w+ )?(?:cluster(?:deployment|pool)? (?:\S+ )?to (?:be(?:come)? )?(?:ready|installed|provision|available|have)|control[ -]plane (?:machines? )?to |(?:cluster )?install(?:ation)? to (?:complete|finish)|\d+ (?:nodes|machines) to be created|cluster .{0,60} to provision).*)'
      - '(?P<detail>Exiting due to (?:GUEST_START|K8S_\w+|DRV_CREATE_TIMEOUT)\b.*(?:wait|timed out|deadline).*)'
      - '(?P<detail>(?:[Ff]ailed Cluster Start: |Failed waiting for log message .* from node|exceeded max wait time for Stack|timed out (?:\(after \w+\) )?waiting for at least \d+ nodes to join|Error waiting for apiserver|Waiting for SSH.*timeout|[Tt]imed out waiting for (?:the cluster|(?:the )?control plane|the API server|the apiserver)\b).*)'
      - '(?P<detail>timed out waiting for the condition on (?:clusters|hostedclusters|clusterdeployments|kubeadmcontrolplanes|agentclusterinstalls)/.*)'
      - '(?P<detail>No Control Plane machines came into existence.*)'
      - '(?P<detail>(?:Host|Cluster) failed to install (?:because its installation stage|due to (?:a )?timeout).*)'
      - '(?P<detail>Timeout of \d+ seconds expired waiting for (?:[Cc]luster|[Nn]odes|[Hh]osts).*)'
      - '(?P<detail>(?:bootstrap process timed out|[Cc]luster installation (?:has )?timed out).*)'
    subject: install/provisioner
    generic: true
    summary: 'The wait for the cluster expired: {detail}'
    examples:
      match:
        - 'validation failed: wait time exceeded during validation'
        - 'Timed out waiting for ClusterPool pool-a to have 1 ready cluster'
        - 'failed to create cluster: could not find a log line that matches "Reached target .*Multi-User System.*"'
        - 'X Exiting due to GUEST_START: failed to start node: wait 6m0s for node'
        - 'exceeded max wait time for StackCreateComplete waiter'
        - 'timed out waiting for the condition on hostedclusters/ci-1'
        - 'No Control Plane machines came into existence.'
        - 'Host failed to install because its installation stage Rebooting took longer than expected 40m0s'
        - 'Timeout of 3600 seconds expired waiting for cluster to be in status installed'
        - 'bootstrap process timed out: context deadline exceeded'
      no_match: Waiting for the cluster to be ready

  - id: install-config-invalid
    <<: *failure
    kind: stop
    explained_by: [cloud-provider, ci-infrastructure]
    match:
      - '(?:failed to create install config|invalid "install-config\.yaml" file|failed to (?:load|fetch) asset "(?:Install|Agent) Config"): (?:failed to create install config: )?(?:invalid "install-config\.yaml" file: )?(?P<detail>.*)'
    subject: install/config
    owner: ''
    summary: 'The installer refuses the install config: {detail}'
    advice: Correct that field in install-config.yaml, or in the ipi-conf step that writes it.
    examples:
      match:
        - 'failed to fetch Master Machines: failed to load asset "Install Config": failed to create install config: invalid "install-config.yaml" file: networking.machineNetwork: Required value'
        - 'failed to create install config: platform.aws.subnets: Invalid value: []string{"subnet-0a1"}: No public subnet provided for zones [us-east-1b]'
        - 'failed to create install config: platform.aws.subnets[3]: Invalid value: "subnet-0a1": private subnet subnet-0b2 is also in zone us-east-1a'
        - 'failed to create install config: platform.aws.subnets[0]: Invalid value: "subnet-0a1": subnet''s CIDR range start 10.1.0.0 is outside of the specified machine networks'
      no_match: Consuming Install Config from target directory

  - id: proxy-unreachable
    <<: *failure
    transient: true
    match: '(?P<detail>proxyconnect tcp: .*(?:i/o timeout|connection refused|no route to host|no such host|x509: ).*)'
    subject: install/proxy
    signature: proxy
    retest: unknown
    owner: the owners of the job's proxy
    summary: 'The proxy does not answer, or its certificate is not trusted: {detail}'
    advice: Check that the proxy is up, and that its CA is in additionalTrustBundle of install-config.yaml.
    examples:
      match:
        - 'Get "https://api.example.com": proxyconnect tcp: dial tcp 10.0.0.5:3128: i/o timeout'
        - 'proxyconnect tcp: x509: certificate signed by unknown authority'
      no_match: Using proxy http://10.0.0.5:3128

  # The assisted and agent installers report each host's own error before the cluster gives up.
  - id: host-install-failed
    <<: *failure
    retest: unknown
    match: 'Host (?P<name>[\w.-]+): updated status from \S+ to "?error"? \((?P<detail>.*)\)'
    # A host that only waited says no more than the cluster's own timeout.
    unless: 'part of a cluster that failed to install|took longer than expected|timeout'
    subject: install/host
    summary: 'Host {name} could not be installed: {detail}'
    examples:
      match: 'level=info msg=Host master-0: updated status from installing to error (Failed - coreos-installer: found busy partitions)'
      no_match: 'Host worker-0: updated status from installing to error (Host is part of a cluster that failed to install)'

  - id: stack-resource-failed
    <<: *failure
    weak: true
    retest: unknown
    match: '(?P<name>(?:AWS|OS)::[\w:/]+): CREATE_FAILED\W+(?P<detail>.*)'
    unless: Resource creation cancelled
    subject: stack/{name}
    summary: 'The stack could not create {name}: {detail}'
    advice: 'Read the events of {name} with aws cloudformation describe-stack-events, or openstack stack failures list.'
    examples:
      match: 'AWS::EKS::Nodegroup/Workers: CREATE_FAILED - "Instances failed to join the kubernetes cluster"'
      no_match: 'AWS::IAM::Role/ServiceRole: CREATE_FAILED - "Resource creation cancelled"'

  - id: provisioner-failed
    <<: *failure
    kind: stop
    retest: unknown
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, ci-infrastructure]
    match:
      - '(?P<detail>Provisioning Error (?:Code|Message): +\S.*)'
      - '(?P<detail>(?:Cluster ''[\w-]+'' is in (?:an? )?error|[Cc]luster (?:is in|state is) ''?error|There was an error installing cluster|[Cc]luster (?:installation|install) (?:has )?failed|cluster has stopped installing|clusterdeployment has failed|Host failed to install|error execution phase preflight).*)'
      - '(?P<detail>Failed to create cluster: status is \d+.*)'
      - '(?P<detail>Exiting due to (?:GUEST|DRV|PROVIDER|RUNTIME|HOST|K8S|RSRC)_\w+: .*)'
    # junit_install.xml only names the stage, which the install-stage rules read.
    unless: 'cluster install failed (?:with |overall)'
    continues: true
    subject: install/provisioner
    summary: 'The install failed: {detail}'
    examples:
      match:
        - 'Provisioning Error Code: OCM3013'
        - 'Cluster ''ci-1'' is in error state'
        - 'Failed to create cluster: status is 400, identifier is ''400'''
        - 'X Exiting due to DRV_AS_ROOT: The "docker" driver should not be used with root privileges.'
      no_match: ['Provisioning Error Code:', openshift cluster install failed with cluster creation]

  - id: terraform-plugin-crashed
    <<: *failure
    kind: stop
    retest: unknown
    match: '^Error: (?P<detail>Plugin did not respond|The terraform-provider-\S+ plugin crashed)'
    subject: install/terraform-plugin
    generic: true
    summary: 'A Terraform provider died: {detail}'
    advice: Read the provider's stack trace under the quoted line. Without one, it may have run out of memory.
    examples:
      match: ['Error: Plugin did not respond', 'Error: The terraform-provider-vsphere plugin crashed!']
      no_match: 'provider.stdio: received EOF, stopping recv loop'

  - id: terraform-error
    <<: *failure
    kind: stop
    weak: true
    retest: unknown
    explained_by: [cloud-provider, install-failure]
    match:
      - '^Error: (?P<detail>(?:[Ee]rror (?:creating|applying plan|launching|waiting for|cloning|reading|updating)|creating [A-Z]|waiting for [A-Z]|could not inspect|[Cc]ould not contact Ironic).*)'
    unless: 'Error creating: |container|libpod'
    continues: true
    subject: install/infrastructure
    summary: 'Terraform could not create the infrastructure: {detail}'
    examples:
      match: 'level=error msg="Error: could not inspect: could not inspect node, node is currently ''inspect failed''"'
      no_match: 'Error: error creating container storage: name is in use'

  - id: installer-error
    <<: *failure
    kind: stop
    weak: true
    retest: unknown
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, ci-infrastructure]
    state: Installer Level=Fatal
    match:
      - '(?:failed to (?:fetch|generate|load|write) (?:asset |dependency of )"[^"]+": )+(?P<detail>.*)'
      - 'failed to fetch (?:Cluster|Metadata|Terraform Variables|Install Config|(?:Master|Worker) Machines|Common Manifests|Openshift Manifests|Bootstrap Ignition Config|Agent Installer \w+): (?P<detail>.*)'
      - '(?i:failed to create cluster): (?P<detail>.*)'
      - '(?P<detail>failed to create cluster(?:\(s\))? "[\w.-]+".*)'
      - '(?P<detail>(?:error destroying bootstrap resources|failed to apply Terraform|[Ff]ailed (?:while preparing )?to destroy cluster|Failed to create infrastructure).*)'
    unless: '(?i)retrying|will retry'
    subject: install/error
    summary: 'The installer failed: {detail}'
    examples:
      match:
        - 'level=fatal msg=failed to fetch Agent Installer ISO: failed to generate asset "NMState Config": exec: "nmstatectl": executable file not found in $PATH'
        - 'failed to fetch Metadata: open metadata.json: permission denied'
        - 'failed to create cluster: node(s) already exist for a cluster with the name "kind"'
        - 'failed to create cluster "ci-1"'
        - 'error destroying bootstrap resources: failed to delete bootstrap machine'
        - 'Installer Level=Fatal'
      no_match:
        - 'level=debug msg=Fetching Agent Installer ISO...'
        - 'failed to create cluster: port is in use, retrying'

  - id: bootstrap-host-stuck
    <<: *timeout
    weak: true
    transient: true
    match:
      - '(?P<detail>(?:bootkube|release-image)\.service: (?:[Mm]ain process exited|Failed with result).*)'
      - '(?P<detail>GET (?:error: Get "?)?https://\S+:22623/config/.*(?:attempt #\d\d|refused|timeout|no such host|EOF).*)'
      - '(?P<detail>etcdctl failed\. Retrying.*|The bootstrap machine (?:failed to download the release image|did not execute|is unable to resolve).*)'
    subject: install/bootstrap-host
    generic: true
    summary: 'The bootstrap never finishes: {detail}'
    advice: On the bootstrap host, read journalctl -u release-image -u bootkube, and check that the nodes reach api-int on port 22623.
    examples:
      match:
        - 'bootkube.service: Main process exited, code=exited, status=1/FAILURE'
        - 'GET https://api-int.ci.example.com:22623/config/master: attempt #42'
        - 'The bootstrap machine failed to download the release image'
      no_match: 'bootkube.service: Deactivated successfully.'

  - id: install-stage-timeout
    <<: *timeout
    weak: true
    state: Stage Name=Install cluster bootstrap
    match: '^Installer exit with code (?P<code>5)\b'
    subject: install/exit
    generic: true
    summary: The install failed in its bootstrap stage
    advice: Read the end of .openshift_install.log, and the installer's log-bundle archive.
    examples:
      match: [Installer exit with code 5, Stage Name=Install cluster bootstrap]
      no_match: Installer exit with code 0

  - id: install-stage-operators
    <<: *operators
    weak: true
    state: Stage Name=Install cluster (?:creation|operator stability)
    match: ['^Installer exit with code (?P<code>[67])\b', '^Cluster initialization failed because one or more operators']
    subject: install/exit
    generic: true
    summary: The install failed while it waited for its operators
    advice: Read the conditions in gather-extra's clusteroperators.json.
    examples:
      match:
        - 'Installer exit with code 6'
        - 'Stage Name=Install cluster creation'
        - 'Cluster initialization failed because one or more operators are not functioning properly.'
      no_match: Installer exit with code 0

  - id: install-stage-failed
    <<: *failure
    kind: stop
    weak: true
    retest: unknown
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, ci-infrastructure]
    state: ['Stage Name=Install (?:configuration|infrastructure)', Stage Name=Up]
    match: ['^Installer exit with code (?P<code>[134])\b', 'error during \S*(?P<detail>(?:e2e|kube)-up\.sh: .*)']
    subject: install/exit
    generic: true
    summary: 'The cluster could not be brought up[ ({reason})][: {detail}]'
    examples:
      match:
        - 'Installer exit with code 4'
        - 'Stage Name=Up'
        - 'error during ./hack/e2e-internal/e2e-up.sh: exit status 1'
        - 'Stage Name=Install infrastructure'
      no_match: Stage Name=Down

  - id: install-failed
    kind: exit
    state: Stage Name=Install (?:overall|other)
    subject: exit/install
    summary: The install did not succeed
    examples:
      match: Stage Name=Install overall
      no_match: Stage Name=Test
