# vSphere, OpenStack, libvirt, IBM Cloud, managed OpenShift, Terraform's own
# troubles, and the catch-alls for any provider.
version: 1
shared:
  - &cloud
    category: cloud-provider
    owner: the owner of the cluster profile's infrastructure
rules:
  - id: vsphere-credentials
    <<: *cloud
    match:
      - '(?P<detail>(?:ServerFaultCode: )?(?P<code>Cannot complete login due to an incorrect user name or password|Permission to perform this operation was denied).*)'
      - '(?P<detail>ServerFaultCode: (?P<code>NoPermission|NotAuthenticated).*)'
    subject: vsphere/permissions
    signature: '{code}'
    retest: "no"
    summary: 'vCenter refuses the login or the action: {detail}'
    advice: Ask the vCenter's owners to renew the password or grant the privilege.
    examples:
      match:
        - 'Error: error cloning virtual machine: ServerFaultCode: Permission to perform this operation was denied.'
        - 'ServerFaultCode: NotAuthenticated'
      no_match: Connecting to vCenter vcenter.example.com

  - id: vsphere-capacity
    <<: *cloud
    match:
      - '(?P<detail>(?P<code>Insufficient disk space on datastore|Insufficient resources to satisfy|The host does not have sufficient \w+ resources|The amount of \w+ resource available in the parent resource pool is insufficient|No host is compatible with the virtual machine|Insufficient capacity on each physical CPU).*)'
    subject: vsphere/capacity
    signature: '{code}'
    retest: later
    summary: 'vSphere has no capacity[ for {about}]: {detail}'
    advice: Ask the vCenter's owners to remove leaked machines.
    examples:
      match: 'error cloning virtual machine: Insufficient disk space on datastore ''ci-1''.'
      no_match: Using datastore ci-1

  - id: openstack-capacity
    <<: *cloud
    match:
      - '(?P<detail>(?P<code>No valid host was found|No more IP addresses available on network|Exceeded maximum number of retries\. Exhausted all hosts)[^''"]*)'
      - '(?P<detail>Quota exceeded for (?:resources: )?(?P<code>\[?''?\w+).*)'
      - '(?P<detail>\b(?P<code>OverQuota|VolumeSizeExceedsAvailableQuota|IpAddressGenerationFailure)\b.*)'
    subject: openstack/capacity
    signature: '{code}'
    retest: later
    summary: 'The cloud has no capacity or quota left[ for {about}]: {detail}'
    advice: Ask the cloud's owners to remove leaked resources; openstack limits show --absolute shows what is used.
    examples:
      match:
        - 'fault: No valid host was found. There are not enough hosts available.'
        - 'Quota exceeded for cores: Requested 8, but already used 96 of 100 cores'
        - '{"NeutronError": {"type": "IpAddressGenerationFailure"}} from the network service'
      no_match: Found a valid host

  - id: openstack-client
    <<: *cloud
    match:
      - '(?P<detail>(?:failed to create a network client|creating an? (?:OpenStack \w+|\w+ OpenStack) client): .*)'
      - '(?P<detail>The request you have made requires authentication.*)'
    subject: openstack/credentials
    retest: "no"
    summary: 'The installer cannot log in to OpenStack: {detail}'
    advice: Ask the cluster profile's owners to correct clouds.yaml or its CA certificate.
    examples:
      match:
        - 'failed to create a network client: Authentication failed'
        - 'failed to create a network client: error parsing CA Cert from /etc/openstack/ca.pem'
        - 'The request you have made requires authentication. (HTTP 401)'
      no_match: Creating a network client

  - id: libvirt-host
    <<: *cloud
    match:
      - '(?P<detail>[Ee]rror (?:creating|defining) libvirt (?:domain|volume|network): .*)'
      - '(?P<detail>(?:could not|failed to) (?:connect to|dial) libvirt.*)'
      - '(?P<detail>virError\(Code=38, Domain=7, .*)'
    subject: libvirt/host
    retest: later
    summary: 'The libvirt host is unreachable or cannot create the machine: {detail}'
    advice: Try the job's URI with virsh -c, and check the hypervisor's memory with virsh nodememstats.
    examples:
      match:
        - 'libvirt_domain.master: Error creating libvirt domain: virError(Code=1, Domain=10, Message=''cannot set up guest memory: Cannot allocate memory'')'
        - 'platform.baremetal.libvirtURI: Internal error: could not connect to libvirt: virError(Code=38, Domain=7, Message=''No route to host'')'
        - 'could not connect to libvirt: virError(Code=38, Domain=7, Message=''Cannot recv data: Permission denied (publickey,password).'')'
        - 'virError(Code=38, Domain=7, Message=''unable to connect to server at 192.0.2.1:16509: Connection refused'')'
      no_match: 'libvirt_domain.bootstrap: Creation complete after 7s'

  - id: terraform-inconsistent
    <<: *cloud
    match:
      - '(?P<detail>Provider produced inconsistent (?:result after apply|final plan).*)'
      - '(?P<detail>(?:terraform destroy: )?failed to destroy using Terraform.*)'
      - '(?P<detail>Error: (?:[Ee]rror )?deleting [A-Z].*)'
    continues: true
    subject: terraform/provider
    retest: "yes"
    summary: 'The cloud did not keep or remove what Terraform asked: {detail}'
    examples:
      match:
        - 'Error: Provider produced inconsistent result after apply'
        - 'terraform destroy: failed to destroy using Terraform'
        - 'level=error msg=Error: deleting EC2 Subnet (subnet-0a1): DependencyViolation'
      no_match: 'Destroy complete! Resources: 12 destroyed.'

  - id: installer-quota-check
    <<: *cloud
    match: '(?P<detail>(?:error\(MissingQuota\): )?(?P<code>\S+) is not available (?:in \S* ?)?because the required number of resources.*)'
    subject: cloud/quota
    signature: '{code}'
    retest: later
    summary: 'The installer finds too little cloud quota: {detail}'
    advice: 'Ask the account''s owners to remove leaked resources or raise the quota of {code}.'
    examples:
      match:
        - 'error(MissingQuota): compute.googleapis.com/cpus is not available in us-east1 because the required number of resources (24) is more than remaining quota of 4'
        - 'error(MissingQuota): RAM is not available because the required number of resources (98304) is more than the limit of 51200'
      no_match: Generating Platform Quota Check...

  - id: cloud-quota
    <<: *cloud
    weak: true
    match:
      - '(?i)(?P<detail>.*(?:\bquota (?:has been |was |is )?(?:exceeded|reached|exhausted)|quotas?exceeded|due to missing quota|insufficient (?:\w+ )?quota|exceeds? (?:the |your )?quota|exceeds? (?:the|your|available) \w+ quota|over quota|service quota is|resource limit exceeded|out of (?:host )?capacity|not enough (?:available )?quota).*)'
    unless: '(?i)disk quota|resourcequota|is forbidden|should |STEP: |waiting until|toomanyrequests|pull QPS|etcd|database space'
    subject: cloud/quota
    retest: later
    summary: 'A quota or limit of the cloud is used up[ for {about}]: {detail}'
    advice: Ask the account's owners to remove leaked resources or raise the quota.
    examples:
      match:
        - 'ERR: Failed to create cluster: status is 400, code is ''CLUSTERS-MGMT-400'': Insufficient quota to create the cluster'
        - 'creating a new network would put the user over quota'
        - 'Error: resource limit exceeded for floating addresses'
      no_match: 'write /tmp/x: disk quota exceeded'

  - id: cloud-capacity
    <<: *cloud
    weak: true
    match: '(?i)(?P<detail>.{0,200}(?:(?:insufficient|not enough) (?:\w+ )?capacity (?:in|for|to|available)|no provisionable |resource_unavailable|resource_limit_exceeded|exceed your (?:droplet|server|instance) limit|no available (?:hosts|floating ips|ip addresses)).*)'
    unless: '(?i)nodes are available|should |buffer|slice'
    subject: cloud/capacity
    retest: later
    summary: 'The cloud has no capacity[ for {about}]: {detail}'
    examples:
      match: 'error creating device: The facility da11 has no provisionable m3.large.x86 servers matching your criteria'
      no_match: 'should report not enough capacity in the queue'

  - id: cloud-credentials
    <<: *cloud
    weak: true
    match: '(?P<detail>(?:could not find default credentials|DefaultAzureCredential: failed to acquire a token|failed to refresh cached credentials|no valid credential sources|Provided API key could not be found|Error retrieving (?:an )?IAM token).*)'
    # The login never reached the cloud. A timeout may be the metadata service's, which is the last place to look for credentials.
    unless: '(?i)name resolution|no such host|dial tcp: lookup'
    subject: cloud/credentials
    retest: "no"
    summary: 'The cloud''s credentials are missing or refused: {detail}'
    advice: Ask the cluster profile's owners to supply or renew the credentials in its secret.
    examples:
      match: 'failed to create client: google: could not find default credentials'
      no_match: [Using default credentials, 'failed to refresh cached credentials: dial tcp: lookup sts.amazonaws.com: no such host']

  - id: machine-failed
    <<: *cloud
    kind: broken
    state: ['\w*Machine Phase=Failed', '\w*Machine (?:MachineCreation|MachineCreated|InstanceReady)=False \w*(?:Failed|Terminated)']
    explained_by: [cloud-provider, install-failure, admission-rejection]
    subject: machine/{name}
    summary: 'The cloud did not create an instance for machine {name}[ ({reason})][: {detail}]'
    advice: 'Read status.errorMessage of {name} in machines.json, and the machine controller''s log.'
    examples:
      match:
        - 'Machine Phase=Failed InvalidConfiguration'
        - 'AWSMachine InstanceReady=False InstanceProvisionFailed'
      no_match: Machine Phase=Running
