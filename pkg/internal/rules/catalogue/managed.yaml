# Clusters that a controller installs: HyperShift's and Hive's conditions.
version: 1
shared:
  - &managed
    kind: broken
    stage: install
    explained_by: [cloud-provider, admission-rejection, image-pull, install-failure, install-timeout, degraded-operators]
rules:
  - id: hosted-cluster-invalid
    <<: *managed
    category: install-failure
    state: '(?:HostedCluster|NodePool|HostedControlPlane) (?:Valid(?:Configuration|ReleaseImage|ReleaseInfo|OIDCConfiguration|AWSIdentityProvider|HostedControlPlaneConfiguration|GeneratedPayload|PlatformImage|MachineConfig|ArchPlatform|PlatformConfig)|SupportedHostedCluster|PlatformCredentialsFound|ReconciliationSucceeded)=False'
    subject: '{kind}/{name}'
    retest: "no"
    owner: HyperShift
    summary: '{self} has {state}[ ({reason})][: {detail}]'
    advice: Correct what the condition names. The HyperShift operator's log has the rest.
    examples:
      match: HostedCluster ValidReleaseImage=False InvalidImage
      no_match: HostedCluster ValidAWSKMSConfig=Unknown StatusUnknown

  - id: hosted-control-plane-down
    <<: *managed
    category: install-timeout
    state: 'Hosted(?:Cluster|ControlPlane) (?:InfrastructureReady|EtcdAvailable|KubeAPIServerAvailable)=False'
    subject: hostedcluster/{name}
    owner: HyperShift
    summary: 'The control plane of hosted cluster {name} never came up: {state}[ ({reason})][: {detail}]'
    advice: Read the pods in the management cluster's namespace for this hosted cluster.
    examples:
      match: HostedCluster EtcdAvailable=False EtcdWaitingForQuorum
      no_match: HostedCluster EtcdAvailable=True QuorumAvailable

  - id: hosted-cluster-degraded
    <<: *managed
    category: degraded-operators
    state: HostedCluster Degraded=True
    subject: hostedcluster/{name}
    owner: HyperShift
    summary: 'Hosted cluster {name} is degraded[ ({reason})][: {detail}]'
    advice: Read the pods of the deployments named, in the management cluster.
    examples:
      match: HostedCluster Degraded=True UnavailableReplicas
      no_match: HostedCluster Degraded=False AsExpected

  - id: node-pool-not-ready
    <<: *managed
    category: install-timeout
    state: NodePool (?:AllMachinesReady|AllNodesHealthy|ReachedIgnitionEndpoint)=False
    subject: nodepool/{name}
    owner: HyperShift
    summary: 'Node pool {name} has not got its nodes: {state}[ ({reason})][: {detail}]'
    advice: With no machines read the HyperShift operator's log; with machines that are not provisioned, capi-provider's; with machines but no nodes, their console logs.
    examples:
      match: NodePool AllMachinesReady=False InstanceProvisionFailed
      no_match: NodePool AutoscalingEnabled=False AsExpected

  - id: hosted-cluster-unavailable
    <<: *managed
    weak: true
    category: install-timeout
    state: HostedCluster (?:Available|ClusterVersionSucceeding)=False
    subject: hostedcluster/{name}
    generic: true
    owner: HyperShift
    summary: 'Hosted cluster {name} has {state}[ ({reason})][: {detail}]'
    advice: Read the HostedCluster's other conditions, and then its node pool's.
    examples:
      match: HostedCluster Available=False WaitingForAvailable
      no_match: HostedCluster Available=True AsExpected

  - id: hive-credentials
    <<: *managed
    category: cloud-provider
    state: ['ClusterDeployment (?:AuthenticationFailure|DNSNotReady)=True', 'ClusterDeployment ProvisionFailed=True \w*(?:Quota|LimitExceeded|Capacity|Permissions|Credentials|RateLimit|Throttl|Route53|AccessDenied|Blocked)\w*']
    subject: clusterdeployment/{name}
    retest: later
    owner: the owner of the cloud account
    summary: 'The cloud keeps Hive from installing {name}: {state}[ ({reason})][: {detail}]'
    advice: Tell the account's owners what the condition says.
    examples:
      match: ClusterDeployment ProvisionFailed=True AWSVPCLimitExceeded
      no_match: ClusterDeployment DNSNotReady=False DNSReady

  - id: hive-wait-expired
    <<: *managed
    category: install-timeout
    state: ClusterDeployment ProvisionFailed=True (?:KubeAPIWait\w+|\w*Bootstrap\w*)
    subject: clusterdeployment/{name}
    generic: true
    owner: the installer team for the platform
    summary: 'Hive''s install of {name} gave up waiting ({reason})[: {detail}]'
    advice: Read the provision pod's install log. Hive retries by itself until ProvisionStopped is True.
    examples:
      match: ClusterDeployment ProvisionFailed=True KubeAPIWaitFailed
      no_match: ClusterDeployment ProvisionFailed=False ProvisionSucceeded

  - id: hive-operators
    <<: *managed
    category: degraded-operators
    state: ClusterDeployment ProvisionFailed=True \w*(?:Operator|NoWorkerNodes)\w*
    subject: clusterdeployment/{name}
    owner: the team of the operator named
    summary: 'Hive''s install of {name} gave up on its operators ({reason})[: {detail}]'
    advice: Read the provision pod's install log for the operators' conditions.
    examples:
      match: ClusterDeployment ProvisionFailed=True GeneralOperatorDegraded
      no_match: ClusterDeployment ProvisionFailed=Unknown Initialized

  - id: hive-provision-failed
    <<: *managed
    category: install-failure
    state: ['ClusterDeployment (?:RequirementsMet=False|(?:InstallLaunchError|ProvisionFailed|InstallImagesNotResolved)=True|Phase=Provision(?:Stopped|Failed))', AgentClusterInstall Failed=True]
    subject: clusterdeployment/{name}
    owner: Hive
    summary: 'The install of {name} failed with {state}[ ({reason})][: {detail}]'
    advice: Read the condition's message; for UnknownError, the provision pod's install log.
    examples:
      match: ClusterDeployment ProvisionFailed=True InvalidInstallConfig
      no_match: ClusterDeployment RequirementsMet=True AllRequirementsMet

  - id: hive-provision-stopped
    <<: *managed
    weak: true
    category: install-failure
    state: ClusterDeployment ProvisionStopped=True
    subject: clusterdeployment/{name}
    generic: true
    owner: Hive
    summary: 'Hive has stopped trying to install {name}[ ({reason})][: {detail}]'
    advice: Read the last provision pod's install log.
    examples:
      match: ClusterDeployment ProvisionStopped=True InstallAttemptsLimitReached
      no_match: ClusterDeployment ProvisionStopped=False Provisioned
