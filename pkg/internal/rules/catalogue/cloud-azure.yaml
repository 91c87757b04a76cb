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
    advice: Ask the subscription's owners to remove leaked resources or raise the quota; az vm list-usage and az network list-usages show it.
    examples:
      match:
        - 'Code="OperationNotAllowed" Message="Operation could not be completed as it results in exceeding approved standardDSv3Family Cores quota."'
        - 'Code="PublicIPCountLimitReached" Message="Cannot create more than 100 public IP addresses for this subscription in this region."'
        - 'Operation results in exceeding quota limits of Core. Maximum allowed: 100, Current in use: 96'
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
    summary: 'Azure has no capacity[ for {about}]: {detail}'
    advice: Another run may get another region. If it repeats, pick a size and zone from az vm list-skus.
    examples:
      match:
        - 'Code="ZonalAllocationFailed" Message="Allocation failed. We do not have sufficient capacity for the requested VM size in this zone."'
        - 'Code="AllocationFailed" Message="Allocation failed. We do not have sufficient capacity for the requested VM size in this region."'
        - 'The requested size for resource ''ci-master-0'' is currently not available in location ''eastus'''
      no_match: Allocation succeeded in zone 2

  - id: azure-credentials
    <<: *azure
    match:
      - '(?P<detail>(?P<code>AADSTS[15-79]\d\d+): .*)'
      - '(?P<detail>(?:\bAuthorizationFailed\b.*)?does not have authorization to perform action(?: ''(?P<code>[^'']+))?.*)'
      - '(?P<detail>\b(?P<code>AuthorizationFailed|InvalidAuthenticationToken\w*|ExpiredAuthenticationToken|RequestDisallowedByPolicy|ReadOnlyDisabledSubscription|SubscriptionNotFound|MissingSubscriptionRegistration|Authorization_RequestDenied)\b.*)'
    subject: azure/credentials
    signature: '{code}'
    retest: "no"
    summary: 'Azure refuses the credentials or the action: {detail}'
    advice: Ask the subscription's owners to renew osServicePrincipal.json in the cluster profile, or to grant the role.
    examples:
      match:
        - 'AADSTS7000222: The provided client secret keys for app ''1234'' are expired.'
        - 'Code="ReadOnlyDisabledSubscription" Message="The subscription is disabled and therefore marked as read only."'
        - 'Code="AuthorizationFailed" Message="The client ''1234'' does not have authorization to perform action ''Microsoft.Network/dnsZones/read'' over scope ''/subscriptions/1234''"'
      no_match: Credentials loaded from file "osServicePrincipal.json"

  - id: azure-service
    <<: *azure
    transient: true
    match: '(?P<detail>\b(?P<code>OSProvisioningTimedOut|SubscriptionRequestsThrottled|ResourceRequestsThrottled|InternalExecutionError|VMStartTimedOut|RetryableErrorDueToAnotherOperation)\b.*)'
    subject: azure/service
    signature: '{code}'
    retest: "yes"
    summary: 'Azure throttled or failed a request: {detail}'
    advice: If a machine never finished provisioning, read its console with az vm boot-diagnostics get-boot-log.
    examples:
      match: 'Code="OSProvisioningTimedOut" Message="OS Provisioning for VM ''ci-master-0'' did not finish in the allotted time."'
      no_match: OS provisioning finished
