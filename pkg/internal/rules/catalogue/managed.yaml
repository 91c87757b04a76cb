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
    advice: 'Correct what the condition names in the spec of {name}. The log of deployment/operator in namespace hypershift has the rest.'
    examples:
      match: HostedCluster ValidReleaseImage=False InvalidImage
      no_match: HostedCluster ValidAWSKMSConfig=Unknown StatusUnknown

  - id: hosted-control-plane-down
    <<: *managed
    category: install-timeout
    state: 'Hosted(?:Cluster|ControlPlane) (?:InfrastructureReady|EtcdAvailable|KubeAPIServerAvailable)=False'
    subject: hostedcluster/{name}
    owner: HyperShift
    summary: 'Hosted cluster {name} has no control plane: {state}[ ({reason})][: {detail}]'
    advice: 'In the management cluster, run oc get pods in the namespace whose name ends in {name}.'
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
    advice: 'In the management cluster, read the logs of those deployments, in the namespace whose name ends in {name}.'
    examples:
      match: HostedCluster Degraded=True UnavailableReplicas
      no_match: HostedCluster Degraded=False AsExpected

  - id: node-pool-not-ready
    <<: *managed
    category: install-timeout
    state: NodePool (?:AllMachinesReady|AllNodesHealthy|ReachedIgnitionEndpoint)=False
    subject: nodepool/{name}
    owner: HyperShift
    summary: 'Node pool {name} is missing nodes: {state}[ ({reason})][: {detail}]'
    advice: 'If {name} has no machines, read the HyperShift operator''s log; if they are not provisioned, capi-provider''s; if they are but are no nodes, their console logs.'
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
    advice: 'Read the other conditions in `oc get hostedcluster {name} -o yaml`, and then its node pool''s.'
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
    summary: 'A cloud error stops Hive from installing {name}: {state}[ ({reason})][: {detail}]'
    examples:
      match:
        - 'ClusterDeployment ProvisionFailed=True AWSVPCLimitExceeded'
        - 'ClusterDeployment AuthenticationFailure=True PlatformAuthError'
      no_match: ClusterDeployment DNSNotReady=False DNSReady

  - id: hive-wait-expired
    <<: *managed
    category: install-timeout
    state: ClusterDeployment ProvisionFailed=True (?:KubeAPIWait\w+|\w*Bootstrap\w*)
    subject: clusterdeployment/{name}
    generic: true
    owner: the installer team for the platform
    summary: 'Hive''s install of {name} gave up waiting ({reason})[: {detail}]'
    advice: 'Read the hive container''s log in the provision pod of {name}. Hive retries by itself until ProvisionStopped is True.'
    examples:
      match: ClusterDeployment ProvisionFailed=True KubeAPIWaitFailed
      no_match: ClusterDeployment ProvisionFailed=False ProvisionSucceeded

  - id: hive-operators
    <<: *managed
    category: degraded-operators
    state: ClusterDeployment ProvisionFailed=True \w*(?:Operator|NoWorkerNodes)\w*
    subject: clusterdeployment/{name}
    summary: 'Hive''s install of {name} gave up on its operators ({reason})[: {detail}]'
    advice: 'The operators'' conditions are in the hive container''s log, in the provision pod of {name}.'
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
    advice: 'For UnknownError, read the hive container''s log in the provision pod of {name}.'
    examples:
      match:
        - 'ClusterDeployment ProvisionFailed=True InvalidInstallConfig'
        - 'AgentClusterInstall Failed=True InstallationFailed'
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
    advice: 'Read the hive container''s log in the last provision pod of {name}.'
    examples:
      match: ClusterDeployment ProvisionStopped=True InstallAttemptsLimitReached
      no_match: ClusterDeployment ProvisionStopped=False Provisioned
