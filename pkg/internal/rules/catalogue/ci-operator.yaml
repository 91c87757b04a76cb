# ci-operator and the build farm. A reason is a chain from outer to inner, and only
# its last part counts: utilizing_lease says only that a lease was held.
version: 1
shared:
  - &platform
    kind: stop
    category: ci-infrastructure
    stage: setup
    retest: "yes"
    owner: the CI platform team
rules:
  - id: lease-unavailable
    <<: *platform
    match:
      - '(?P<detail>failed to acquire (?:IP pool )?lease(?: for "(?P<pool>[\w-]+)")?: .*)'
      - '(?P<detail>Failed to acquire resource, current capacity: .*)'
      - '(?P<detail>(?:failed to (?:get|acquire) (?:a )?(?:project|resource|account|host) from [Bb]oskos|boskos failed to acquire|[Ff]ailed to acquire (?:an? )?(?:AWS |GCP )?(?:account|project) .*[Bb]oskos).*)'
      - '(?P<detail>(?:error getting (?:an? )?\w+ from boskos|Acquire failed: resource|[Ff]ailed to (?:acquire|get) (?:a )?(?:CIR|host from ofcir)).*)'
      - 'with reason ''[\w:]*(?P<reason>acquiring_(?:ip_pool_)?lease)'''
    unless: 'leader|leases\.coordination'
    subject: lease/cloud-account
    signature: 'lease[ {pool}]'
    retest: later
    owner: the owner of the cluster profile's account
    summary: 'The job got no lease on a cloud account[: {detail}]'
    advice: 'Every lease[ of {pool}] was taken. Its size is set in core-services/prow/02_config/generate-boskos.py of openshift/release.'
    examples:
      match:
        - '* could not run steps: step e2e failed: failed to acquire lease for "aws-quota-slice": resources not found'
        - 'error: Failed to acquire resource, current capacity: 0 free, 40 leased'
        - 'boskos failed to acquire project: resources not found'
        - 'error getting project from boskos: resources not found'
        - 'Reporting job state ''failed'' with reason ''executing_graph:step_failed:utilizing_lease:acquiring_lease'''
      no_match:
        - 'Acquired 1 lease(s) for aws-quota-slice: [us-east-1--aws-quota-slice-04]'
        - 'leaderelection.go:260] leader: failed to acquire lease: shop/widgets is held by another'

  - id: lease-lost
    <<: *platform
    stage: test
    match: '(?P<detail>exceeded number of retries for lease "[^"]*")'
    subject: lease/heartbeat
    signature: heartbeat
    summary: 'ci-operator could not renew its lease, and cancelled the test: {detail}'
    examples:
      match: 'level=warning msg="Failed to update leases." error="exceeded number of retries for lease \"us-east-1--aws-quota-slice-04\""'
      no_match: Failed to update lease "us-east-1--aws-quota-slice-04"

  - id: lease-not-released
    <<: *platform
    # If the test failed as well, the test's failure is reported instead.
    weak: true
    stage: cleanup
    match:
      - 'step \S+ failed: (?P<detail>(?:status .*statusCode \d+ releasing |Post "\S*boskos\S*/release\?|failed to delete cluster claim ).*)'
      - 'with reason ''[\w:]*(?P<reason>releasing_(?:(?:ip_pool_)?lease|cluster_claim))'''
    subject: lease/release
    signature: release
    summary: 'ci-operator could not give back its lease or cluster claim[: {detail}]'
    examples:
      match:
        - '* could not run steps: step e2e failed: status 500 Internal Server Error, statusCode 500 releasing us-east-1--aws-quota-slice-04'
        - 'Reporting job state ''failed'' with reason ''executing_graph:step_failed:utilizing_lease:releasing_lease'''
      no_match: Releasing leases for test e2e

  - id: cluster-claim
    <<: *platform
    match:
      - '(?P<detail>failed to (?:wait for (?:the )?created cluster claim|find a cluster pool|find a pool|create cluster claim).*)'
      - 'with reason ''[\w:]*(?P<reason>acquiring_cluster_claim)'''
    subject: claim/cluster-pool
    signature: claim
    retest: later
    summary: 'The claim on a cluster pool was never filled[: {detail}]'
    advice: If the pool stays empty, tell the owners of the one that the job's cluster_claim selects.
    examples:
      match:
        - 'step e2e failed: failed to wait for the created cluster claim to become ready: timed out waiting for the condition'
        - 'Reporting job state ''failed'' with reason ''executing_graph:step_failed:utilizing_cluster_claim:acquiring_cluster_claim'''
      no_match: The claimed cluster is ready after 4m2s

  - id: ci-pod-lost
    <<: *platform
    absorbs: [workload-failure]
    match:
      - 'the pod \S+?/(?P<name>[\w.-]+) failed after \S+ \(failed containers: [^)]*\): (?P<detail>(?P<reason>Evicted|Preempting|OutOf\w+|NodeLost|NodeShutdown|Terminated|UnexpectedAdmissionError)\b.*)'
      - 'Pod (?P<name>[\w.-]+) (?P<detail>is being unexpectedly deleted)'
      - 'could not wait for pod ''(?P<name>[\w.-]+)'': (?P<detail>it is no longer present on the cluster)'
      - '(?P<detail>(?:the )?pod (?:\S+/)?(?P<name>[\w.-]+ )?was deleted (?:without completing|while ci-operator).*)'
    subject: ci-pod/lost
    signature: 'lost[ {reason}]'
    summary: 'The build farm lost CI''s own pod[ {name}]: {detail}'
    examples:
      match:
        - 'could not watch pod: the pod ci-op-1a2b3c4d/release-images-latest failed after 2m50s (failed containers: ): Evicted The node was low on resource: memory.'
        - 'Pod e2e-test is being unexpectedly deleted'
        - 'could not wait for pod ''e2e-test'': it is no longer present on the cluster'
        - 'the pod ci-op-1a2b3c4d/e2e-test was deleted without completing after 12m'
      no_match: 'could not watch pod: the pod ci-op-1a2b3c4d/e2e-test failed after 2m50s (failed containers: test): ContainerFailed one or more containers exited'

  - id: ci-container-failed
    <<: *platform
    explained_by: [ci-infrastructure]
    # The containers that ci-operator adds to a step's pod. The step's own is "test".
    match: 'the pod \S+ failed after \S+ \(failed containers: (?P<name>cp-(?:entrypoint|secret)-wrapper|place-entrypoint|inject-cli|sidecar)\)'
    subject: ci-container/{name}
    generic: true
    summary: 'CI''s own container {name} failed[ in step {step}]'
    advice: 'If it repeats, show the CI platform team the output of {name} in build-log.txt.'
    examples:
      match: 'could not watch pod: the pod ci-op-1a2b3c4d/e2e-test failed after 9s (failed containers: inject-cli): ContainerFailed one or more containers exited'
      no_match: 'could not watch pod: the pod ci-op-1a2b3c4d/e2e-test failed after 9m (failed containers: sidecar, test): ContainerFailed one or more containers exited'

  - id: ci-namespace-deleted
    <<: *platform
    match: The namespace in which this test is executing has been deleted
    subject: build-farm/namespace
    summary: The job's namespace on the build farm was deleted while the job ran
    examples:
      match: The namespace in which this test is executing has been deleted, cancelling the test...
      no_match: Creating namespace ci-op-1a2b3c4d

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
    advice: Read the pod's events under the quoted line. FailedScheduling means a full build farm; a missing image or secret needs the job's configuration fixed.
    examples:
      match:
        - 'pod pending for more than 1h0m0s: containers have not started in 1h0m0s: test'
        - 'pod didn''t start running within 30m0s:'
        - 'Reporting job state ''failed'' with reason ''executing_graph:step_failed:executing_multi_stage_test:pod_pending'''
      no_match: Waiting for pod e2e-test, which is pending

  - id: promotion-failed
    <<: *platform
    stage: cleanup
    explained_by: [ci-infrastructure]
    absorbs: [image-pull]
    match:
      - 'unable to run promotion(?:-quay)? pod: '
      - 'with reason ''[\w:]*promoting_images'
    subject: release/promotion
    generic: true
    summary: The images were built, and ci-operator could not promote them
    advice: Read the output of the promotion pod in build-log.txt.
    examples:
      match:
        - 'unable to run promotion pod: could not watch pod: the pod ci-op-1a2b3c4d/promotion failed after 3m (failed containers: promotion)'
        - 'Reporting job state ''failed'' with reason ''executing_post:promoting_images:running_pod'''
      no_match: 'Promoting tags to ocp/4.20:${component}: cli, tools'

  - id: release-import
    <<: *platform
    absorbs: [image-pull]
    match:
      - '(?P<detail>(?:unable to import (?:tag|\S+ release image)|failed to import (?:release|tag|image)|could not import (?:image|release)|failed to resolve release|failed to (?:reimport|wait for importing) ).*)'
      - '(?P<detail>failed to (?:get|request) latest release.*)'
      - '(?P<detail>could not resolve (?:inputs: |base image|source imagestream).*)'
      - 'step \[(?:release|input|release-inputs)[^\]]*\] failed: (?P<detail>.*)'
      - '(?P<detail>release "release-[\w-]+" failed: .*)'
      - 'with reason ''[\w:]*(?P<reason>(?:resolving|importing|assembling|creating)_release|tagging_input_image|resolving_inputs)'''
    subject: release/import
    retest: unknown
    summary: 'CI could not import an image or release[ ({reason})][: {detail}]'
    advice: A timeout or a 5xx passes by itself. For a missing tag or a refused login, correct base_images or releases in the job's configuration.
    examples:
      match:
        - '* could not run steps: step [release:latest] failed: failed to import release 4.20.0 to tag release:latest: received unexpected HTTP status: 503'
        - 'failed to request latest release: server responded with 503'
        - 'could not resolve base image: imagestreamtags.image.openshift.io "base:9" not found'
        - 'step [input:root] failed: failed to create imagestreamtag for input image'
        - 'release "release-latest" failed: could not watch pod'
        - 'Reporting job state ''failed'' with reason ''executing_graph:step_failed:importing_release'''
      no_match: Imported release 4.20.0 created at 2026-01-05 with 190 images to tag release:latest

  - id: build-farm
    <<: *platform
    stage: build
    explained_by: [ci-infrastructure]
    absorbs: [image-pull]
    # The reasons that ci-operator itself counts as infrastructure, and retries five times.
    match:
      - 'the build (?P<name>[\w.-]+) failed after \S+ with reason (?P<reason>BuildPodEvicted|BuildPodDeleted|BuildPodExists|FetchSourceFailed|FetchImageContentFailed|PullBuilderImageFailed|PushImageToRegistryFailed|CannotCreateBuildPod\w*|CannotRetrieveServiceAccount|ExceededRetryTimeout|NoBuildContainerStatus|InvalidOutputReference|InvalidImageReference|FailedContainer|GenericBuildFailed|OutOfMemoryKilled):? ?(?P<detail>.*)'
      - 'handling build (?P<name>[\w.-]+): build not successful after \d+ attempts: \[?the build \S+ failed after \S+ with reason (?P<reason>\w+)'
    subject: 'build-farm/{reason}'
    signature: '{reason}'
    summary: 'The build farm failed to build {name} ({reason})[: {detail}]'
    examples:
      match:
        - 'the build src-amd64 failed after 2m with reason FetchSourceFailed: Failed to fetch the input source.'
        - 'the build app-amd64 failed after 9m with reason OutOfMemoryKilled: The build pod was killed due to an out of memory condition.'
        - 'the build app-amd64 failed after 1m with reason GenericBuildFailed: Generic Build failure - check logs for details.'
        - 'the build app-amd64 failed after 4s with reason FailedContainer: The pod for this build has at least one container with a non-zero exit status.'
        - 'error occurred handling build app-amd64: build not successful after 5 attempts: [the build app-amd64 failed after 3m with reason DockerBuildFailed: Dockerfile build strategy has failed.'
      no_match: 'the build src-amd64 failed after 2m with reason DockerBuildFailed: Dockerfile build strategy has failed.'

  - id: build-farm-api
    <<: *platform
    match:
      - '(?P<detail>(?:failed to create or restart \S+ pod|could not create (?:or restart (?:test )?pod|build \S+|secret|test pod)|could not get (?:build|pod) \S+|failed to (?:create|delete) (?:shared directory|credentials|secret|RBAC objects)|could not (?:watch|list) pods?): .*?(?P<reason>etcdserver|connection re(?:set|fused)|i/o timeout|Timeout|unable to return a response|unable to handle the request|calling webhook|being terminated|exceeded quota|TLS handshake).*)'
      - '(?P<detail>failed to create or restart \S+ pod: unable to create pod: (?P<reason>.*))'
    absorbs: [admission-rejection]
    subject: build-farm/api
    signature: '{reason}'
    summary: 'The build farm failed a request of ci-operator: {detail}'
    examples:
      match:
        - 'failed to create or restart e2e-test pod: unable to create pod: etcdserver: request timed out'
        - 'failed to create or restart e2e-test pod: unable to create pod: pods "e2e-test" is forbidden: error looking up service account ci-op-1a2b3c4d/e2e'
      no_match: 'could not watch pod: the pod ci-op-1a2b3c4d/e2e-test failed after 2m50s'

  - id: ci-operator-file-invalid
    category: build-failure
    stage: setup
    match: '(?P<detail>(?:invalid|failed to read|failed to unmarshal) \.ci-operator\.yaml(?: file)?: .*)'
    subject: file/.ci-operator.yaml
    retest: "no"
    summary: 'ci-operator cannot find the build root: {detail}'
    advice: Give build_root_image a namespace, a name and a tag in the repository's .ci-operator.yaml.
    examples:
      match: 'failed to read buildRootImageStream from repository: invalid .ci-operator.yaml: all build_root_image members (namespace, name, tag) must be non-empty'
      no_match: Reading the build root from .ci-operator.yaml

  - id: ci-configuration
    <<: *platform
    match:
      - '(?P<detail>failed to load (?:config(?:uration)?|registry): .*(?:configresolver|resolver|ci-operator|invalid configuration).*)'
      - '(?P<detail>(?:step \S+ is missing dependencies|got unexpected http \d+ status code from configresolver|could not read source credential|could not initialize namespace|could not set up namespace for test|the following names were not found in the config).*)'
      - 'with reason ''[\w:]*(?P<reason>loading_config|validating_config|config_resolver|building_graph|loading_args|defaulting_config|initializing_namespace)'''
      - 'failed to generate steps from config: (?P<detail>.*)'
      - '(?P<detail>(?:step \S+ sets no_kubeconfig but the test has STS enabled|could not determine image pull spec for image|failed to resolve credentials: ).*)'
    subject: configuration/job
    retest: unknown
    owner: the owners of the job's configuration
    explained_by: [build-failure]
    summary: 'ci-operator could not set the job up[ ({reason})][: {detail}]'
    advice: Unless a CI service was unreachable, correct the job's file under ci-operator/config in openshift/release.
    examples:
      match:
        - 'Reporting job state ''failed'' with reason ''loading_args:loading_config:config_resolver'''
        - '* failed to generate steps from config: failed to get steps from configuration: failed to parse pull spec'
        - '"e2e" post steps failed: step e2e-notify sets no_kubeconfig but the test has STS enabled (home_role_arn=a, hub_role_arn=b, target_role_arn=c); STS requires kubeconfig'
        - 'failed to load configuration: invalid configuration: tests[0].as: is required'
        - 'the following names were not found in the config or were duplicates: e2e-gcp'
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
    summary: 'The image build {name} failed ({reason})'
    advice: 'Read the first error in artifacts/build-logs for {name}, or repeat it with podman build.'
    examples:
      match: 'the build app-amd64 failed after 6m35s with reason DockerBuildFailed: Dockerfile build strategy has failed.'
      no_match: Build app-amd64 succeeded after 6m35s

  - id: operator-bundle-invalid
    kind: stop
    category: build-failure
    stage: build
    explained_by: [build-failure]
    match: failed to generate operator index due to invalid bundle info
    subject: build/operator-index
    generic: true
    retest: "no"
    summary: The operator index cannot be built, since its bundle is invalid
    advice: Run operator-sdk bundle validate on the bundle's directory.
    examples:
      match: 'step ci-index failed: failed to generate operator index due to invalid bundle info: the build ci-index-amd64 failed after 1m with reason DockerBuildFailed'
      no_match: Building ci-index

  - id: step-out-of-memory
    kind: stop
    category: ci-infrastructure
    match: 'Container (?P<name>\S+) (?:exited with code \d+|in pod \S+ failed, exit code \d+), reason OOMKilled'
    subject: ci-pod/memory
    retest: unknown
    owner: the owners of the job's configuration
    signature: '{name}[ {step}]'
    summary: 'CI''s own container {name}[ of step {step}] was OOMKilled'
    advice: 'Raise resources.limits.memory[ of step {step}] in the job''s configuration, unless the change itself made it use more.'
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
    advice: Look at the job's newer run.
    examples:
      match:
        - 'error: Process interrupted with signal interrupt, cancelling execution...'
        - 'Reporting job state ''failed'' with reason ''executing_graph:interrupted'''
      no_match: Press Ctrl-C to have the process interrupted

  # With no pod or build behind a step's failure, the error is ci-operator's own.
  - id: ci-operator-error
    <<: *platform
    weak: true
    absorbs: [admission-rejection]
    match:
      - 'could not run steps: step \S+ failed: (?P<detail>\w.*)'
      - '(?P<detail>(?:could not resolve the node architectures|failed to initialize GSM client): .*)'
    unless: 'steps failed|(?:pod|test|build) \S+ (?:failed|exceeded)|could not wait for (?:build|template)|cancell?ed'
    subject: ci-operator/error
    retest: unknown
    summary: 'ci-operator stopped with an error of its own: {detail}'
    advice: If the error names a secret, an image or a profile, correct the job's file under ci-operator/config in openshift/release.
    examples:
      match:
        - '* could not run steps: step [output:stable:app] failed: could not upsert output imagestreamtag: etcdserver: leader changed'
        - '* could not resolve the node architectures: failed to list nodes: Unauthorized'
      no_match:
        - '* could not run steps: step unit failed: test "unit" failed: could not watch pod: the pod ci-op-1a2b3c4d/unit failed after 2m'
        - '* could not run steps: step e2e failed: "e2e" test steps failed: "e2e" pod "e2e-test" failed'
        - '* could not run steps: step e2e failed: context canceled'

  - id: step-failed
    kind: exit
    state: Stage Name=(?:Step|Overall|Timeout)\w*
    match:
      - '(?P<detail>could not run steps: .*)'
      - '(?P<detail>Container \S+ exited with code [1-9]\d*, reason \w+)'
      - '^(?P<detail>Step \S+ failed after \d.*)'
      - '(?P<detail>Reporting job state ''failed''.*)'
    subject: exit/step
    summary: 'A step failed[: {detail}]'
    examples:
      match:
        - 'Container test exited with code 1, reason Error'
        - '* could not run steps: step e2e failed: "e2e" test steps failed'
        - 'Step e2e-test failed after 3m2s.'
        - 'Reporting job state ''failed'' with reason ''executing_graph:step_failed'''
        - 'Stage Name=Step'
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
