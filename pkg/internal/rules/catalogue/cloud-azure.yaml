# Azure, by the error codes of Resource Manager and of Entra ID.
version: 1
shared:
  - &azure
    category: cloud-provider
    owner: the owner of the cluster profile's Azure subscription
rules:
  - id: azure-quota
    <<: *azure
    match:
      - '(?P<detail>(?:Operation could not be completed as it results in )?exceeding approved (?P<code>[\w ]+?) quota.*)'
      - '(?P<detail>Operation results in exceeding quota limits of (?P<code>\w+).*)'
      - '(?P<detail>\b(?P<code>\w+(?:Count)?LimitReached|ResourceGroupQuotaExceeded|ResourceQuotaExceeded|RoleAssignmentLimitExceeded|ErrCode_InsufficientVCPUQuota|InsufficientVCPUQuota)\b.*)'
    subject: azure/quota
    signature: '{code}'
    retest: later
    summary: 'An Azure quota is used up[ for {about}]: {detail}'
    advice: Tell the subscription's owners, who can remove leaked resources or raise the quota.
    examples:
      match:
        - 'Code="OperationNotAllowed" Message="Operation could not be completed as it results in exceeding approved standardDSv3Family Cores quota."'
        - 'Code="PublicIPCountLimitReached" Message="Cannot create more than 100 public IP addresses for this subscription in this region."'
      no_match: Checking the approved Cores quota

  - id: azure-capacity
    <<: *azure
    match:
      - '(?P<detail>\b(?P<code>SkuNotAvailable|ZonalAllocationFailed|Overconstrained\w*AllocationRequest|AKSCapacityHeavyUsage)\b.*)'
      - '(?P<detail>(?:\bAllocationFailed\b.*)?(?P<code>Allocation failed)\. (?:We do not have|VM).*)'
      - '(?P<detail>The requested (?:VM )?size for resource .* is currently (?P<code>not available) in location.*)'
    subject: azure/capacity
    signature: '{code}'
    retest: "yes"
    summary: 'Azure has no room[ for {about}]: {detail}'
    advice: Retest, which may pick another region. If it repeats, change the machine size or zone.
    examples:
      match: 'Code="ZonalAllocationFailed" Message="Allocation failed. We do not have sufficient capacity for the requested VM size in this zone."'
      no_match: Allocation succeeded in zone 2

  - id: azure-credentials
    <<: *azure
    match:
      - '(?P<detail>(?P<code>AADSTS[15-79]\d\d+): .*)'
      - '(?P<detail>\b(?P<code>AuthorizationFailed|InvalidAuthenticationToken\w*|ExpiredAuthenticationToken|RequestDisallowedByPolicy|ReadOnlyDisabledSubscription|SubscriptionNotFound|MissingSubscriptionRegistration|Authorization_RequestDenied)\b.*)'
      - '(?P<detail>.*(?P<code>does not have authorization to perform action).*)'
    subject: azure/credentials
    signature: '{code}'
    retest: "no"
    summary: 'Azure refuses the credentials or the action: {detail}'
    advice: Tell the subscription's owners to renew the service principal's secret or grant it the role.
    examples:
      match: 'AADSTS7000222: The provided client secret keys for app ''1234'' are expired.'
      no_match: Credentials loaded from file "osServicePrincipal.json"

  - id: azure-service
    <<: *azure
    transient: true
    match: '(?P<detail>\b(?P<code>OSProvisioningTimedOut|SubscriptionRequestsThrottled|ResourceRequestsThrottled|InternalExecutionError|VMStartTimedOut|RetryableErrorDueToAnotherOperation)\b.*)'
    subject: azure/service
    signature: '{code}'
    retest: "yes"
    summary: 'Azure throttled or failed a request: {detail}'
    advice: Retest. If a machine never finished provisioning, read its serial console.
    examples:
      match: 'Code="OSProvisioningTimedOut" Message="OS Provisioning for VM ''ci-master-0'' did not finish in the allotted time."'
      no_match: OS provisioning finished
