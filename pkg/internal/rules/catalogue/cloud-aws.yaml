# AWS, by the error codes of its APIs and the sentences that the installer,
# Terraform, Cluster API and the machine controller put around them.
version: 1
shared:
  - &aws
    category: cloud-provider
    owner: the owner of the cluster profile's AWS account
  - &stays
    retest: "no"
rules:
  - id: aws-throttling
    <<: *aws
    transient: true
    match: '(?P<detail>(?P<code>Throttling(?:Exception)?|RequestLimitExceeded|TooManyRequestsException|RequestThrottled|PriorRequestNotComplete|SlowDown): .*)'
    subject: aws/throttling
    signature: '{code}'
    retest: "yes"
    summary: 'AWS throttles the account''s API calls: {detail}'
    advice: If it repeats, the account runs too many jobs at once; lower its number of leases.
    examples:
      match:
        - 'failed to create role: Throttling: Rate exceeded'
        - 'error simulating policy: Throttling: Rate exceeded status code: 400'
      no_match: 'Throttling request took 1.19s, request: GET:https://api.example.com/apis'

  - id: aws-dns-not-synchronised
    <<: *aws
    match: '(?P<detail>(?:[Ee]rror )?waiting for Route ?53 .*(?:INSYNC|sync|creation).*time.*|timeout while waiting for state to become ''INSYNC''.*)'
    subject: aws/route53-sync
    retest: "yes"
    summary: 'A Route 53 change never synchronised: {detail}'
    examples:
      match: 'Error: error waiting for Route53 Hosted Zone (Z0123) creation: timeout while waiting for state to become ''INSYNC'' (last state: ''PENDING'', timeout: 15m0s)'
      no_match: Route53 change is INSYNC

  - id: aws-quota
    <<: *aws
    match:
      - '(?P<detail>\b(?P<code>[A-Z]\w*LimitExceeded(?:Exception)?|LimitExceeded(?:Exception)?|TooMany(?:Buckets|LoadBalancers|HostedZones|TargetGroups|Tags)\w*|MaxSpotInstanceCountExceeded|ServiceQuotaExceededException|TagsPerRole)\b[:,"''].*)'
      - '(?P<detail>You have requested more (?P<code>vCPU) capacity than your current vCPU limit.*)'
      - '(?P<detail>The maximum number of (?P<code>[\w ]+?) (?:has been|is) reached.*)'
      - '(?P<detail>Your quota allows for \d+ more running (?P<code>instance).*)'
      - '(?P<detail>(?:You have exceeded your maximum (?P<code>\w+) storage limit|Cannot exceed quota for (?P<code>\w+)).*)'
    unless: 'RequestLimitExceeded|[rR]ateLimitExceeded|BackoffLimitExceeded|BackOffLimitExceeded|RetryLimitExceeded'
    subject: aws/quota
    signature: '{code}'
    retest: later
    summary: 'An AWS quota is used up[ for {about}]: {detail}'
    advice: 'Ask the account''s owners to remove leaked resources, or to raise the limit behind {code} in Service Quotas.'
    examples:
      match:
        - 'error launching instance: VcpuLimitExceeded: You have requested more vCPU capacity than your current vCPU limit of 640 allows'
        - 'InstanceLimitExceeded: Your quota allows for 0 more running instance(s).'
        - 'Error creating VPC: VpcLimitExceeded: The maximum number of VPCs has been reached.'
        - 'api error NatGatewayLimitExceeded: The maximum number of NAT Gateways has been reached.'
        - 'AddressLimitExceeded: The maximum number of addresses has been reached.'
        - 'TooManyLoadBalancers: The quota for the number of load balancers has been reached'
        - 'TooManyBuckets: You have attempted to create more buckets than allowed'
        - 'TooManyHostedZones: Limit of 500 hosted zones reached'
        - 'VolumeLimitExceeded: You have exceeded your maximum gp3 storage limit of 50 TiB in this region.'
        - 'LimitExceeded: Cannot exceed quota for TagsPerRole: 50'
        - 'could not add tags to subnets: TagLimitExceeded: The maximum number of Tags for a resource has been reached.'
        - 'You have requested more vCPU capacity than your current vCPU limit of 640 allows'
        - 'The maximum number of internet gateways has been reached.'
        - 'Your quota allows for 0 more running instance(s).'
        - 'Cannot exceed quota for RolesPerAccount: 1000'
      no_match: 'Job has reached the specified backoff limit: BackoffLimitExceeded: 6'

  - id: aws-capacity
    <<: *aws
    match:
      - '(?P<detail>(?P<code>Insufficient(?:Instance|Host|ReservedInstance|Volume)?Capacity|InsufficientFreeAddressesInSubnet)\b.*)'
      - '(?P<detail>We currently do not have sufficient \S+ (?P<code>capacity).*)'
      - '(?P<detail>Your requested instance type \(\S+\) is (?P<code>not supported) in your requested Availability Zone.*)'
    subject: aws/capacity
    signature: '{code}'
    retest: "yes"
    summary: 'AWS has no capacity[ for {about}]: {detail}'
    advice: Another run may get another zone. If it repeats, change the instance type, zone or subnet size in install-config.yaml.
    examples:
      match:
        - 'InsufficientInstanceCapacity: We currently do not have sufficient m6a.xlarge capacity in the Availability Zone you requested (us-east-1a).'
        - 'InsufficientFreeAddressesInSubnet: There are not enough free addresses in subnet subnet-0a1 to satisfy the requested number of instances.'
        - 'We currently do not have sufficient m6a.xlarge capacity in the Availability Zone you requested'
        - 'Unsupported: Your requested instance type (m6a.xlarge) is not supported in your requested Availability Zone (us-east-1e).'
      no_match: '0/6 nodes are available: 3 Insufficient cpu.'

  - id: aws-credentials
    <<: [*aws, *stays]
    match:
      - '(?P<detail>\b(?P<code>InvalidClientTokenId|AuthFailure|SignatureDoesNotMatch|ExpiredToken(?:Exception)?|UnrecognizedClientException|InvalidAccessKeyId|NoCredentialProviders|InvalidIdentityToken|WebIdentityErr)\b[:,)].*)'
      - '(?P<detail>(?P<code>Unable to locate credentials|no EC2 IMDS role found|The security token included in the request is (?:invalid|expired)|AWS was not able to validate the provided access credentials).*)'
    subject: aws/credentials
    signature: '{code}'
    summary: 'AWS refuses the credentials: {detail}'
    advice: Ask the cluster profile's owners to replace .awscred in its secret.
    examples:
      match:
        - 'InvalidClientTokenId: The security token included in the request is invalid.'
        - 'Unable to locate credentials. You can configure credentials by running "aws configure".'
      no_match: Credentials loaded from the "default" profile

  - id: aws-permissions
    <<: [*aws, *stays]
    match:
      - '(?P<detail>(?:\b(?:AccessDenied\w*|UnauthorizedOperation)\b.*)?is not authorized to perform:? (?P<code>[\w:]+).*)'
      - '(?P<detail>(?:API: (?P<code>[\w:]+) )?You are not authorized to perform this operation.*)'
      - '(?P<detail>\b(?P<code>AccessDenied(?:Exception)?|UnauthorizedOperation)\b[:)].*)'
      - '(?P<detail>(?P<code>current credentials insufficient for performing cluster installation|AWS credentials cannot be used to either create new creds or use as-is).*)'
    subject: aws/permissions
    signature: '{code}'
    summary: 'AWS denies an action[ for {about}]: {detail}'
    advice: Grant the action to the role or user in IAM, and check the organisation's service control policies. If the change makes a new AWS call, add it to the CredentialsRequest.
    examples:
      match:
        - 'AccessDenied: User: arn:aws:iam::111122223333:user/ci is not authorized to perform: iam:CreateRole with an explicit deny in a service control policy'
        - 'AccessDenied: User is not authorized to perform: iam:CreateServiceLinkedRole on resource: AWSServiceRoleForElasticLoadBalancing'
        - 'validate AWS credentials: current credentials insufficient for performing cluster installation'
        - 'API: ec2:RunInstances You are not authorized to perform this operation.'
        - 'An error occurred (AccessDenied) when calling the PutObject operation: Access Denied'
      no_match: Checking that the user is authorized to perform each action

  - id: aws-account
    <<: [*aws, *stays]
    match:
      - '(?P<detail>\b(?P<code>PendingVerification|OptInRequired|Client\.InvalidKMSKey\.\w+|InvalidKMSKey\.\w+|DeleteConflict)\b[:,].*)'
      - '(?P<detail>(?:Blocked: )?This account is currently (?P<code>blocked).*)'
      - '(?P<detail>(?P<code>Client\.InternalError): Client error on launch.*)'
    subject: aws/account
    signature: '{code}'
    summary: 'The AWS account cannot be used: {detail}'
    examples:
      match:
        - 'PendingVerification: Your request for accessing resources in this region is being validated'
        - 'Blocked: This account is currently blocked and not recognized as a valid account.'
        - 'Error waiting for instance (i-0a1) to become ready: Client.InternalError: Client error on launch'
        - 'Error deleting IAM Role ci-bootstrap-role: DeleteConflict: Cannot delete entity, must detach all policies first.'
      no_match: Account verification is complete

  - id: aws-network-input
    <<: [*aws, *stays]
    match:
      - '(?P<detail>(?P<code>InvalidVpcID\.NotFound|InvalidSubnetID\.NotFound|InvalidAMIID\.\w+)\b.*)'
      - '(?P<detail>The (?P<code>vpc|subnet) ID ''[\w-]+'' does not exist.*)'
    transient: true
    subject: aws/network
    signature: '{code}'
    summary: 'AWS does not have a resource that the install was given: {detail}'
    advice: Correct the VPC, subnet or AMI in install-config.yaml, or the step that creates it.
    examples:
      match:
        - 'InvalidVpcID.NotFound: The vpc ID ''vpc-0a1'' does not exist'
        - 'InvalidSubnetID.NotFound: The subnet ID ''subnet-0a1'' does not exist'
        - 'The subnet ID ''subnet-0a1'' does not exist'
      no_match: Using VPC vpc-0a1

  - id: aws-dns-zone
    <<: [*aws, *stays]
    match:
      - '(?P<detail>(?:InvalidChangeBatch: .*)?Tried to create resource record set .* but it (?P<code>already exists).*)'
      - '(?P<detail>(?i:(?P<code>no|multiple) (?:matching )?(?:public )?Route ?53 ?(?:hosted )?zones? found).*)'
      - '(?P<detail>(?P<code>NoSuchHostedZone|ConflictingDomainExists|HostedZoneAlreadyExists)\b.*)'
    subject: aws/dns-zone
    signature: '{code}'
    summary: 'The install cannot use the Route 53 zone: {detail}'
    advice: Ask the account's owners to remove the leftover record or zone, or correct baseDomain in install-config.yaml.
    examples:
      match:
        - 'InvalidChangeBatch: [Tried to create resource record set [name=''api.ci.example.com.'', type=''A''] but it already exists]'
        - 'getting public zone for "ci.example.com": No public route53 zone found matching name "ci.example.com"'
        - 'Error: multiple Route53Zone found please use vpc_id option to filter'
        - 'NoSuchHostedZone: No hosted zone found with ID: Z0123'
      no_match: Found Route53 zone Z0123

  - id: aws-bad-input
    category: install-failure
    <<: *stays
    match:
      - '(?P<detail>(?P<code>AccessControlListNotSupported|InvalidBucketAclWithObjectOwnership|InvalidTag)\b.*)'
      - '(?P<detail>platform\.aws\.(?P<code>userTags)[^:]*: Invalid value.*)'
    subject: install/aws-input
    signature: '{code}'
    owner: the owners of the job's configuration
    summary: 'AWS refuses a value that the install gave it: {detail}'
    advice: Correct platform.aws.userTags in install-config.yaml, or use an installer that sets no bucket ACL.
    examples:
      match:
        - 'error creating S3 bucket ACL: AccessControlListNotSupported: The bucket does not allow ACLs'
        - 'platform.aws.userTags[a b]: Invalid value: "x": key contains invalid characters'
      no_match: Tagging bucket with userTags

  - id: aws-misbehaves
    <<: *aws
    match:
      - '(?P<detail>(?i:error waiting for (?:EC2 )?(?P<code>NAT Gateway) .*(?:unexpected state|failed|timeout)).*)'
      - '(?P<detail>(?i:error (?:waiting for|reading|finding) (?P<code>route) (?:in Route Table|after creating it)).*)'
      - '(?P<detail>(?P<code>TargetGroupNotFound)\b.*)'
      - '(?P<detail>(?i:error creating (?:network |application |ELBv2 )*(?P<code>Load Balancer)).*(?:InternalFailure|ServiceUnavailable|timeout).*)'
      - '(?P<detail>(?i:error waiting for (?:EC2 )?(?P<code>instance) \(\S+\) (?:to become ready|create)).*)'
      - '(?P<detail>(?P<code>Client\.UserInitiatedShutdown|Server\.InternalError|Server\.SpotInstanceTermination)\b.*)'
    subject: aws/service
    signature: '{code}'
    retest: "yes"
    summary: 'AWS did not deliver a resource: {detail}'
    advice: 'If it repeats, search CloudTrail for the resource: a clean-up job may remove what is in use.'
    examples:
      match:
        - 'Error waiting for NAT Gateway (nat-0a1) to become available: unexpected state ''failed'', wanted target ''available'''
        - 'Error: error waiting for Route in Route Table (rtb-0a1) with destination (0.0.0.0/0) to become available: couldn''t find resource'
        - 'Error: error updating LB Target Group tags: TargetGroupNotFound: One or more target groups not found'
        - 'Error: Error creating network Load Balancer: InternalFailure: status code: 500'
        - 'Error waiting for instance (i-0a1) to become ready: timeout while waiting for state to become ''running'''
        - 'Failed to reach target state. Reason: Client.UserInitiatedShutdown: User initiated shutdown'
      no_match: Waiting for NAT Gateway nat-0a1 to become available
