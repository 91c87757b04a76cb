# Google Cloud, as googleapi, gcloud and the operations of Compute Engine word it.
version: 1
shared:
  - &gcp
    category: cloud-provider
    owner: the owner of the cluster profile's Google Cloud project
rules:
  - id: gcp-throttling
    <<: *gcp
    transient: true
    match:
      - '(?P<detail>.*\b(?:rateLimitExceeded|userRateLimitExceeded|RATE_LIMIT_EXCEEDED)\b.*)'
      - '(?P<detail>googleapi: Error (?:429|50[0-3]): .*)'
    unless: 'RESOURCE_POOL_EXHAUSTED|enough resources|Maximum number of service accounts'
    subject: gcp/throttling
    signature: throttled
    retest: "yes"
    summary: 'Google Cloud throttles or fails the project''s API calls: {detail}'
    advice: If it repeats, the project runs too many jobs at once; lower its number of leases.
    examples:
      match:
        - 'googleapi: Error 403: Quota exceeded for quota metric ''Queries'' of service ''compute.googleapis.com'', rateLimitExceeded'
        - 'googleapi: Error 503: The service is currently unavailable., backendError'
      no_match:
        - 'client rate limiter Wait returned an error: context canceled'
        - 'googleapi: Error 429: Maximum number of service accounts on project reached., rateLimitExceeded'

  - id: gcp-quota
    <<: *gcp
    match:
      - '(?P<detail>Quota ''?(?P<code>[A-Z][A-Z0-9_]+)''? exceeded.*)'
      - '(?P<detail>(?:googleapi: Error 429: )?Maximum number of (?P<code>service accounts) on project reached.*)'
      - '(?P<detail>Your project already has the maximum number of (?P<code>\w+).*)'
      - '(?P<detail>\b(?P<code>QUOTA_EXCEEDED|quotaExceeded)\b.*)'
      - '(?P<detail>Insufficient (?:regional |project )?quota to satisfy request: resource "(?P<code>\w+)".*)'
    subject: gcp/quota
    signature: '{code}'
    retest: later
    summary: 'A Google Cloud quota is used up[ for {about}]: {detail}'
    advice: Ask the project's owners to remove leaked resources or raise the quota; gcloud compute regions describe shows it.
    examples:
      match:
        - 'Quota ''CPUS'' exceeded. Limit: 2400.0 in region us-east1.'
        - 'Error waiting for instance to create: Quota ''SSD_TOTAL_GB'' exceeded. Limit: 500.0 in region us-east1.'
        - 'googleapi: Error 429: Maximum number of service accounts on project reached., rateLimitExceeded'
        - 'Your project already has the maximum number of clusters.'
        - 'code: QUOTA_EXCEEDED'
        - 'Insufficient regional quota to satisfy request: resource "CPUS": request requires ''12.0'' and is short ''4.0''.'
      no_match: 'Quota CPUS: 40 of 2400 in use'

  - id: gcp-capacity
    <<: *gcp
    match:
      - '(?P<detail>(?:The zone ''\S+'' )?does not have enough resources available to fulfill the request.*)'
      - '(?P<detail>\b(?:ZONE_RESOURCE_POOL_EXHAUSTED|GCE_STOCKOUT|IP_SPACE_EXHAUSTED)\w*.*)'
      - '(?P<detail>A \S+ VM instance .*is currently unavailable in the.*)'
    subject: gcp/capacity
    signature: capacity
    retest: "yes"
    summary: 'Google Cloud has no capacity in the zone[ for {about}]: {detail}'
    advice: If it repeats, change the machine type or zone in the cluster's configuration.
    examples:
      match:
        - 'code: ZONE_RESOURCE_POOL_EXHAUSTED_WITH_DETAILS'
        - 'The zone ''projects/ci/zones/us-east1-b'' does not have enough resources available to fulfill the request.'
        - 'A n2-standard-4 VM instance is currently unavailable in the us-east1-b zone.'
      no_match: Starting cluster in zone us-east4-b

  - id: gcp-credentials
    <<: *gcp
    match:
      - '(?P<detail>googleapi: Error (?P<code>40[13]): .*)'
      - '(?P<detail>oauth2: (?P<code>cannot fetch token).*(?:invalid_grant|invalid_client|Invalid JWT).*)'
      - '(?P<detail>(?P<code>invalid_grant)\W+(?:error_description\W+)?(?:Invalid JWT|Invalid grant|account not found).*)'
      - '(?P<detail>\(gcloud\.[\w.-]+\) .*(?P<code>PERMISSION_DENIED|ResponseError: code=40[13]|does not have permission|problem refreshing your current auth).*)'
      - '(?P<detail>(?:Required ''(?P<code>[\w.]+)'' permission for |Constraint constraints/(?P<code>[\w.]+) violated).*)'
    # The login never reached Google.
    unless: '(?i)name resolution|name or service not known|no such host|dial tcp|i/o timeout|handshake timeout|connection (?:re(?:set|fused)|timed out)|network is unreachable|max retries exceeded'
    subject: gcp/permissions
    retest: "no"
    summary: 'Google Cloud refuses the credentials or the action: {detail}'
    advice: Ask the project's owners to renew the service account's key, grant the role or enable the API.
    examples:
      match:
        - 'googleapi: Error 403: Required ''compute.instances.create'' permission for ''projects/ci/zones/us-east1-b/instances/m0'', forbidden'
        - 'oauth2: cannot fetch token: 400 Bad Request Response: {"error":"invalid_grant"}'
        - 'invalid_grant: Invalid JWT Signature.'
        - 'ERROR: (gcloud.compute.instances.list) PERMISSION_DENIED: Compute Engine API has not been used in project ci'
        - 'Constraint constraints/compute.vmExternalIpAccess violated for project ci.'
      no_match:
        - 'googleapi: Error 404: The resource was not found, notFound'
        - 'ERROR: (gcloud.auth.login) There was a problem refreshing your current auth tokens: [Errno -2] Name or service not known'

  - id: gcp-bad-input
    category: install-failure
    match:
      - '(?P<detail>platform\.gcp\.(?:project|projectID): (?:Invalid value|Not found).*)'
      - '(?P<detail>(?:platform\.gcp\.type: Invalid value|Invalid value for field ''resource\.machineType''|Machine type with name ''\S+'' does not exist).*)'
    subject: install/gcp-input
    retest: "no"
    owner: the owners of the job's configuration
    summary: 'Google Cloud has no such project or machine type: {detail}'
    advice: Correct platform.gcp in install-config.yaml, or the step that writes it.
    examples:
      match:
        - 'platform.gcp.project: Invalid value: "ci-x": invalid project ID'
        - 'compute[0].platform.gcp.type: Invalid value: "n9-standard-4": instance type n9-standard-4 not found'
      no_match: 'platform.gcp.project: ci-x'

  - id: gcp-precondition
    <<: *gcp
    match: '(?P<detail>googleapi: Error (?P<code>412|409): .*)'
    transient: true
    subject: gcp/precondition
    retest: "yes"
    summary: 'Google Cloud refuses a conflicting change: {detail}'
    examples:
      match: 'googleapi: Error 412: Precondition not met for ''entity.change.deletions[0]'', conditionNotMet'
      no_match: Checking preconditions
