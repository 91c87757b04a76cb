# Prow: cloning, the entrypoint that wraps every job and step, and the job's own pod.
version: 1
shared:
  - &aborted
    kind: stop
    category: aborted
    subject: job/aborted
    generic: true
    retest: "yes"
    advice: A new push or a person stopped this run. Look at the job's newer run.
rules:
  - id: merge-conflict
    category: merge-conflict
    stage: clone
    match: '(?P<detail>CONFLICT \([\w/ ]+\): (?:Merge conflict in )?(?P<name>\S+).*)'
    subject: file/{name}
    signature: conflict
    retest: "no"
    summary: 'The PR does not merge into its base branch: {detail}'
    advice: 'Rebase on the base branch, resolve the conflict in {name} and push. No test ran.'
    examples:
      match: 'CONFLICT (content): Merge conflict in pkg/api/types.go'
      no_match: 'HTTP 409 Conflict (resource exists)'

  - id: merge-failed
    kind: stop
    category: merge-conflict
    stage: clone
    explained_by: [merge-conflict]
    match: '(?P<detail>Automatic merge failed; fix conflicts|fatal: refusing to merge unrelated histories|error: could not apply [0-9a-f]{7}.*|error: Failed to merge in the changes|(?:Your local changes to the following files|untracked working tree files) would be overwritten by merge|Merge with strategy \w+ failed|Merge conflict \(HTTP 409\))'
    subject: merge/base
    retest: "no"
    summary: 'The PR does not merge into its base branch: {detail}'
    advice: Rebase on the base branch, resolve the conflict and push. No test ran.
    examples:
      match: Automatic merge failed; fix conflicts and then commit the result.
      no_match: Merge made by the 'ort' strategy.

  - id: git-host
    category: ci-infrastructure
    stage: clone
    transient: true
    match:
      - '(?P<detail>fatal: unable to access ''[^'']*'': (?:(?P<lookup>Could not resolve)|Failed (?:to )?connect|The requested URL returned error: (?:5\d\d|429)|Empty reply|Recv failure|Operation timed out|Connection|OpenSSL|gnutls|GnuTLS|SSL|TLS).*)'
      - '(?P<detail>ssh: (?P<lookup>Could not resolve) hostname (?:\S*git\S*).*)'
      - '(?P<detail>(?:error: RPC failed; |fatal: [Tt]he remote end hung up unexpectedly|fatal: early EOF|remote: Internal Server Error|fatal: Could not read from remote repository|fetch-pack: unexpected disconnect|fatal: remote error: upload-pack).*)'
    unless: 'Permission (?:to \S+ )?denied'
    subject: git/host
    signature: 'unreachable[ {lookup}]'
    retest: "yes"
    owner: the CI platform team
    summary: 'A request to the git host failed: {detail}'
    examples:
      match:
        - 'fatal: unable to access ''https://git.example.com/org/app.git/'': The requested URL returned error: 502'
        - 'ssh: Could not resolve hostname git.example.com: Temporary failure in name resolution'
        - 'fetch-pack: unexpected disconnect while reading sideband packet'
      no_match:
        - From https://git.example.com/org/app
        - 'push: fatal: Could not read from remote repository., output: ERROR: Permission to org/app.git denied to deploy key'

  - id: clone-failed
    kind: stop
    weak: true
    category: ci-infrastructure
    stage: clone
    explained_by: [merge-conflict, ci-infrastructure]
    state: Clone Result=Failed
    match: '^# FAILED!?$'
    subject: clone/sources
    generic: true
    retest: "yes"
    owner: the CI platform team
    summary: 'Prow could not clone the sources[: {detail}]'
    advice: If it repeats, read clone-log.txt.
    examples:
      match: ['# FAILED', Clone Result=Failed]
      no_match: '# Cloning org/app at main'

  - id: job-timeout
    kind: stop
    category: job-timeout
    explained_by: [cloud-provider, admission-rejection, image-pull, workload-failure, degraded-operators]
    match:
      - 'Process did not finish before (?P<limit_of_job>\w+) timeout'
      - '(?:Build timed out \(after (?P<limit_of_job>\d+ minutes)\)|has exceeded the maximum execution time of (?P<limit_of_job>\w+ ?\w*))'
      - '^(?:Timeout has been exceeded|Cancelling nested steps due to timeout)'
      - '(?:execution took longer than (?P<limit_of_job>\w+) seconds|(?:Pipeline|Task)Run "\S+" failed to finish within "(?P<limit_of_job>\w+)"|Terminate \d+ on timeout|[Cc]aught timeout)'
      - 'pod "\S+" exceeded the configured timeout'
      - 'build \S+ completed with status "TIMEOUT"'
    state: ProwJob State=\w+ Pod running timeout
    subject: job/timeout
    signature: '{step}'
    generic: true
    owner: the owners of the job's configuration
    summary: 'The job timed out[ in step {step}][ (its timeout is {limit_of_job})]'
    advice: 'See in the timeline where the time went[ in step {step}]. If nothing hung, raise timeout in the job''s configuration.'
    examples:
      match:
        - '{"component":"entrypoint","level":"error","msg":"Process did not finish before 4h0m0s timeout","severity":"error"}'
        - '"e2e" test steps failed: "e2e" pod "e2e-test" exceeded the configured timeout activeDeadlineSeconds=7200: could not watch pod'
        - 'ERROR: (gcloud.builds.submit) build 5f0c2f6e completed with status "TIMEOUT"'
        - 'Build timed out (after 90 minutes). Marking the build as aborted.'
        - 'Cancelling nested steps due to timeout'
        - 'Job failed: execution took longer than 1h0m0s seconds'
        - 'ProwJob State=aborted Pod running timeout'
      no_match: Process gracefully exited before 15s grace period

  # The entrypoint's last line, for a log whose start is lost.
  - id: entrypoint-timed-out
    kind: stop
    weak: true
    category: job-timeout
    explained_by: [cloud-provider, admission-rejection, image-pull, workload-failure, degraded-operators]
    match: 'Error executing test process\W+process timed out'
    subject: job/timeout
    signature: '{step}'
    generic: true
    summary: 'The job timed out[ in step {step}]'
    advice: 'See in the timeline where the time went[ in step {step}]. If nothing hung, raise timeout in the job''s configuration.'
    examples:
      match: '{"component":"entrypoint","error":"process timed out","level":"error","msg":"Error executing test process"}'
      no_match: '{"component":"entrypoint","error":"wrapped process failed: exit status 1","level":"error","msg":"Error executing test process"}'

  - id: job-aborted
    <<: *aborted
    state: ProwJob State=aborted
    summary: 'The job was aborted[: {detail}]'
    examples:
      match: ProwJob State=aborted
      no_match: ProwJob State=failure

  - id: entrypoint-interrupted
    <<: *aborted
    match:
      - '(?P<detail>Entrypoint received interrupt: \w+)'
      - '^(?P<detail>Received interrupt signal|Interrupted by User|Aborted by trigger plugin.*|Aborted as the newer version.*|Finished: ABORTED|The operation was canceled\.|The runner has received a shutdown signal.*|Canceling since a higher priority.*|Job failed: canceled)$'
    summary: 'The job was interrupted before it could finish: {detail}'
    examples:
      match:
        - '{"component":"entrypoint","level":"error","msg":"Entrypoint received interrupt: terminated"}'
        - 'Finished: ABORTED'
      no_match: Exiting... Interrupt again to exit immediately.

  - id: job-pod-failed
    kind: stop
    category: ci-infrastructure
    stage: schedule
    absorbs: [ci-infrastructure, workload-failure, image-pull]
    state: ProwJob State=error
    match:
      - '(?P<detail>Pod (?:scheduling|pending) timeout\.|Job pod was (?:evicted|OOM killed) by the cluster\.|Pod got deleted unexpectedly)'
      - '(?P<detail>(?:There are no nodes that your pod can schedule to|The job may have executed on an unhealthy node|The pod could not start because it could not mount the volume).*)'
      - 'Job execution failed: (?P<detail>(?:Pod can ?not be created|Job cannot be|Unable to).*)'
    subject: job/pod
    retest: "yes"
    owner: the CI platform team
    summary: 'Prow could not run the job''s pod[: {detail}]'
    advice: If it repeats, show the CI platform team the pod's events in podinfo.json.
    examples:
      match:
        - 'ProwJob State=error'
        - 'Pod scheduling timeout.'
        - 'There are no nodes that your pod can schedule to - check your requests, tolerations, and node selectors'
        - 'Job execution failed: Pod can not be created: pods "1a2b" is forbidden'
      no_match: ProwJob State=pending

  - id: runner-broken
    category: ci-infrastructure
    weak: true
    match:
      - '(?P<detail>.*(?P<reason>Cannot connect to the Docker daemon|[Dd]ocker daemon failed to start|[Nn]o space left on device).*)'
    subject: runner/host
    retest: "yes"
    owner: the CI platform team
    signature: '{reason}'
    summary: 'The job''s machine is out of order: {detail}'
    examples:
      match: 'write /tmp/go-build123/b001/exe/a.out: no space left on device'
      no_match: 'Filesystem /dev/sda1: 40G of space left'

  # The entrypoint says this after a timeout and after an interrupt alike, so it names no cause.
  - id: grace-period-ended
    kind: exit
    match: '(?P<detail>Process did not exit before \w+ grace period|Could not (?:kill|interrupt) process after .*)'
    subject: exit/grace-period
    summary: 'Prow told the process to stop, and then killed it: {detail}'
    examples:
      match: '{"component":"entrypoint","level":"error","msg":"Process did not exit before 15s grace period","severity":"error"}'
      no_match: Process gracefully exited before 15s grace period

  # kubetest and kubetest2 write a JUnit case for each stage. Any error in the output says more than this.
  - id: kubetest-stage-failed
    kind: stop
    weak: true
    category: unknown
    explained_by: all
    state: Stage Name=(?:Test|PreTestCmd|PostTestCmd|Down|TearDown|DumpClusterLogs|Extract|Prepare)\w*
    subject: stage/{name}
    generic: true
    summary: 'Stage {name} of kubetest failed[: {detail}]'
    advice: Read that stage's output in build-log.txt.
    examples:
      match: [Stage Name=PreTestCmd, Stage Name=Test, Stage Name=Down]
      no_match: Stage Name=Up

  # Python prints the same for an exception that ends it and for one that it logs and survives.
  - id: python-traceback
    kind: exit
    transient: true
    match: '^(?P<detail>Traceback \(most recent call last\))'
    subject: exit/python
    summary: 'Python raised an exception: {detail}'
    examples:
      match: 'Traceback (most recent call last):'
      no_match: 'see the Traceback (most recent call last) above'

  - id: process-failed
    kind: exit
    state: ProwJob State=failure
    match:
      - '(?P<detail>wrapped process failed: .*|could not start the process: .*)'
      - '^(?P<detail>make(?:\[\d+\])?: \*\*\* .*)'
      - '^(?P<detail>(?:\+|\+\+|\+\+\+|\+\+\+\+) (?:exit [1-9]\d*|EXIT_VALUE=[1-9]\d*)$)'
      - '^(?P<detail>(?:# )?(?:[Ee]rror: )?exit (?:status|code):? [1-9]\d*)$'
      - '(?P<detail>(?:[Pp]rocess completed with exit code|[Cc]ommand terminated with exit code|script returned exit code|Command failed with exit code|process \d+ exited with code|Job failed: exit code) [1-9]\d*)'
      - '(?P<detail>Something went wrong: encountered \d+ errors.*|marked build as failure|Failed to run some build jobs.*|FINISHED STAGE: FAILURE.*|Test started .* (?:failed|error) after \d.*)'
      - '^The command ".*" (?P<detail>(?:failed and )?exited with [1-9]\d*)'
      - '^(?P<detail>Finished: FAILURE)'
      - '(?P<detail>unreachable=\d+ +failed=[1-9]\d*|unreachable=[1-9])'
    unless: '\(ignored\)'
    subject: exit/process
    summary: 'A process failed[: {detail}]'
    examples:
      match:
        - 'make: *** [Makefile:64: e2e] Error 1'
        - '+ exit 1'
        - 'wrapped process failed: exit status 2'
        - 'exit status 2'
        - 'command terminated with exit code 2'
        - 'Build step ''Execute shell'' marked build as failure'
        - 'The command "make test" exited with 2.'
        - 'Finished: FAILURE'
        - 'localhost : ok=12 changed=3 unreachable=0 failed=1'
        - 'ProwJob State=failure'
      no_match:
        - 'make: [Makefile:64: clean] Error 1 (ignored)'
        - '+ exit 0'
        - 'make: *** [Makefile:64: clean] Error 1 (ignored)'
