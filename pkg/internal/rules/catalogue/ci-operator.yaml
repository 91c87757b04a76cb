# ci-operator and the build farm. A reason is a chain from outer to inner, and only
# its last part counts: utilizing_lease says that a lease was held, no more.
version: 1
shared:
  - &platform
    kind: stop
    category: ci-infrastructure
    stage: setup
    retest: "yes"
    owner: the CI platform team
    advice: The change was not tested. Retest; if it repeats, tell the CI platform team.
rules:
  - id: lease-unavailable
    <<: *platform
    match:
      - '(?P<detail>failed to acquire (?:IP pool )?lease(?: for "[\w-]+")?: .*)'
      - '(?P<detail>Failed to acquire resource, current capacity: .*)'
      - '(?P<detail>(?:failed to (?:get|acquire) (?:a )?(?:project|resource|account|host) from [Bb]oskos|boskos failed to acquire|[Ff]ailed to acquire (?:an? )?(?:AWS |GCP )?(?:account|project) .*[Bb]oskos).*)'
      - '(?P<detail>(?:error getting (?:an? )?\w+ from boskos|Acquire failed: resource|[Ff]ailed to (?:acquire|get) (?:a )?(?:CIR|host from ofcir)|init failed to get project from boskos).*)'
      - 'with reason ''[\w:]*(?P<reason>acquiring_(?:ip_pool_)?lease)'''
    unless: 'leader|leases\.coordination'
    subject: lease/cloud-account
    signature: lease
    retest: later
    owner: the owner of the cluster profile's account
    summary: 'The job got no lease on a cloud account, so no cluster was made[: {detail}]'
    advice: Every lease was taken. Retest once other runs of this job get one.
    examples:
      match: '* could not run steps: step e2e failed: failed to acquire lease for "aws-quota-slice": resources not found'
      no_match: 'Acquired 1 lease(s) for aws-quota-slice: [us-east-1--aws-quota-slice-04]'

  - id: cluster-claim
    <<: *platform
    match:
      - '(?P<detail>failed to (?:wait for (?:the )?created cluster claim|find a cluster pool|find a pool|create cluster claim).*)'
      - 'with reason ''[\w:]*(?P<reason>acquiring_cluster_claim)'''
    subject: claim/cluster-pool
    signature: claim
    retest: later
    summary: 'The claim on a cluster pool was never filled[: {detail}]'
    advice: Retest later; if the pool stays empty, tell its owners.
    examples:
      match: 'step e2e failed: failed to wait for the created cluster claim to become ready: timed out waiting for the condition'
      no_match: The claimed cluster is ready after 4m2s

  - id: ci-pod-lost
    <<: *platform
    absorbs: [workload-failure]
    match:
      - 'the pod \S+?/(?P<name>[\w.-]+) failed after \S+ \(failed containers: [^)]*\): (?P<detail>(?:Evicted|Preempting|OutOf\w+|NodeLost|NodeShutdown|Terminated|UnexpectedAdmissionError)\b.*)'
      - 'Pod (?P<name>[\w.-]+) (?P<detail>is being unexpectedly deleted)'
      - 'could not wait for pod ''(?P<name>[\w.-]+)'': (?P<detail>it is no longer present on the cluster)'
      - '(?P<detail>(?:the )?pod (?:\S+/)?(?P<name>[\w.-]+ )?was deleted (?:without completing|while ci-operator).*)'
    subject: ci-pod/lost
    signature: lost
    summary: 'The build farm lost CI''s own pod[ {name}]: {detail}'
    examples:
      match: 'could not watch pod: the pod ci-op-1a2b3c4d/release-images-latest failed after 2m50s (failed containers: ): Evicted The node was low on resource: memory.'
      no_match: 'could not watch pod: the pod ci-op-1a2b3c4d/e2e-test failed after 2m50s (failed containers: test): ContainerFailed one or more containers exited'

  - id: ci-pod-pending
    <<: *platform
    absorbs: [workload-failure, image-pull, admission-rejection]
    match:
      - '(?P<detail>pod pending for more than .*)'
      - '(?P<detail>(?:pod|build) didn''t start running within .*)'
      - 'with reason ''[\w:]*(?P<reason>pod_pending)'''
    continues: true
    subject: ci-pod/pending
    signature: pending
    summary: 'CI''s own pod never started[ for step {step}][: {detail}]'
    advice: The events after this line say whether the build farm was full, or the step's image or secret is missing. Retest for the first; the others need the job's configuration fixed.
    examples:
      match: 'pod pending for more than 1h0m0s: containers have not started in 1h0m0s: test'
      no_match: Waiting for pod e2e-test, which is pending

  - id: release-import
    <<: *platform
    absorbs: [image-pull]
    match:
      - '(?P<detail>(?:unable to import (?:tag|\S+ release image)|failed to import (?:release|tag|image)|could not import (?:image|release)|failed to resolve release|failed to (?:reimport|wait for importing) ).*)'
      - '(?P<detail>failed to (?:get|request) latest release.*)'
      - '(?P<detail>could not resolve (?:inputs: |base image|source imagestream).*)'
      - 'step \[(?:release|input|release-inputs)[^\]]*\] failed: (?P<detail>.*)'
      - '(?P<detail>release "release-[\w-]+" failed: .*)'
      - 'with reason ''[\w:]*(?P<reason>(?:resolving|importing|assembling|creating)_release|tagging_input_image|resolving_inputs|promoting_images)'''
    subject: release/import
    retest: unknown
    summary: 'CI could not import or assemble an image or release[ ({reason})][: {detail}]'
    advice: A timeout or a 5xx passes with a retest. A missing tag or a refused login stays until the job's configuration is fixed.
    examples:
      match: '* could not run steps: step [release:latest] failed: failed to import release 4.20.0 to tag release:latest: received unexpected HTTP status: 503'
      no_match: Imported release 4.20.0 created at 2026-01-05 with 190 images to tag release:latest

  - id: build-farm
    <<: *platform
    stage: build
    explained_by: [ci-infrastructure]
    absorbs: [image-pull]
    match: 'the build (?P<name>[\w.-]+) failed after \S+ with reason (?P<reason>BuildPodEvicted|BuildPodDeleted|BuildPodExists|FetchSourceFailed|FetchImageContentFailed|PullBuilderImageFailed|PushImageToRegistryFailed|CannotCreateBuildPod\w*|CannotRetrieveServiceAccount|ExceededRetryTimeout|NoBuildContainerStatus|InvalidOutputReference|InvalidImageReference):? ?(?P<detail>.*)'
    subject: build/{name}
    signature: '{reason}'
    summary: 'The build farm could not run build {name} ({reason})[: {detail}]'
    examples:
      match: 'the build src-amd64 failed after 2m with reason FetchSourceFailed: Failed to fetch the input source.'
      no_match: 'the build src-amd64 failed after 2m with reason DockerBuildFailed: Dockerfile build strategy has failed.'

  - id: build-farm-api
    <<: *platform
    match: '(?P<detail>(?:failed to create or restart \S+ pod|could not create (?:or restart (?:test )?pod|build \S+|secret|test pod)|could not get (?:build|pod) \S+|failed to (?:create|delete) (?:shared directory|credentials|secret|RBAC objects)|could not (?:watch|list) pods?): .*(?:etcdserver|connection re(?:set|fused)|i/o timeout|Timeout|unable to return a response|unable to handle the request|calling webhook|being terminated|exceeded quota|TLS handshake).*)'
    absorbs: [admission-rejection]
    subject: build-farm/api
    signature: api
    summary: 'The build farm refused or failed a request of ci-operator: {detail}'
    examples:
      match: 'failed to create or restart e2e-test pod: unable to create pod: etcdserver: request timed out'
      no_match: 'could not watch pod: the pod ci-op-1a2b3c4d/e2e-test failed after 2m50s'

  - id: ci-configuration
    <<: *platform
    match:
      - '(?P<detail>failed to load (?:config(?:uration)?|registry): .*(?:configresolver|resolver|ci-operator|invalid configuration).*)'
      - '(?P<detail>(?:step \S+ is missing dependencies|got unexpected http \d+ status code from configresolver|could not read source credential|could not initialize namespace|could not set up namespace for test|the following names were not found in the config).*)'
      - 'with reason ''[\w:]*(?P<reason>loading_config|validating_config|config_resolver|building_graph|loading_args|defaulting_config|initializing_namespace)'''
    subject: configuration/job
    retest: unknown
    owner: the owners of the job's configuration
    summary: 'ci-operator could not set the job up[ ({reason})][: {detail}]'
    advice: Fix the job's configuration or its secret. A retest helps only if a CI service was unreachable.
    examples:
      match: 'Reporting job state ''failed'' with reason ''loading_args:loading_config:config_resolver'''
      no_match: 'Reporting job state ''failed'' with reason ''executing_graph:step_failed:utilizing_lease:executing_test:executing_multi_stage_test'''

  - id: image-build-failed
    kind: stop
    weak: true
    category: build-failure
    stage: build
    explained_by: [build-failure, ci-infrastructure, merge-conflict]
    match: 'the build (?P<name>[\w.-]+) failed after \S+ with reason (?P<reason>\w+)'
    subject: build/{name}
    generic: true
    retest: "no"
    owner: the author of the change
    summary: 'The image build {name} failed ({reason})'
    advice: Read the first error in the build's log. Building the image on your machine repeats it.
    examples:
      match: 'the build app-amd64 failed after 6m35s with reason DockerBuildFailed: Dockerfile build strategy has failed.'
      no_match: Build app-amd64 succeeded after 6m35s

  - id: step-out-of-memory
    kind: stop
    category: ci-infrastructure
    match: 'Container (?P<name>\S+) (?:exited with code \d+|in pod \S+ failed, exit code \d+), reason OOMKilled'
    subject: ci-pod/memory
    retest: unknown
    owner: the owners of the job's configuration
    summary: 'CI''s own container {name}[ of step {step}] was OOMKilled'
    advice: Raise the step's memory in the job's configuration, unless the change itself made it use more.
    examples:
      match: Container test exited with code 137, reason OOMKilled
      no_match: Container test exited with code 137, reason Error

  - id: ci-operator-interrupted
    kind: stop
    category: aborted
    match:
      - '(?P<detail>Process interrupted with signal \w+), cancelling execution'
      - 'with reason ''[\w:]*(?P<detail>interrupted)'''
    subject: job/aborted
    generic: true
    retest: "yes"
    summary: 'The job was interrupted before it could finish: {detail}'
    advice: Look at the newer run, or start one.
    examples:
      match: 'error: Process interrupted with signal interrupt, cancelling execution...'
      no_match: Press Ctrl-C to have the process interrupted

  - id: step-failed
    kind: exit
    state: Stage Name=(?:Step|Test|Overall|Down|TearDown|Timeout|DumpClusterLogs|Extract|Prepare)\w*
    match:
      - '(?P<detail>could not run steps: .*)'
      - '(?P<detail>Container \S+ exited with code [1-9]\d*, reason \w+)'
      - '^(?P<detail>Step \S+ failed after \d.*)'
      - '(?P<detail>Reporting job state ''failed''.*)'
    subject: exit/step
    summary: 'A step failed[: {detail}]'
    examples:
      match: Container test exited with code 1, reason Error
      no_match: Container test exited with code 0, reason Completed

  - id: build-retried
    kind: retry
    match: 'previously failed from an infrastructure error'
    examples:
      match: Build src-amd64 previously failed from an infrastructure error (FetchSourceFailed), retrying...
      no_match: Building src

  - id: ci-operator-succeeded
    kind: healthy
    clears: all
    match: 'Reporting job state ''succeeded'''
    examples:
      match: Reporting job state 'succeeded'
      no_match: Reporting job state 'failed' with reason 'unknown'
