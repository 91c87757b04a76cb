# What looks alarming and is not, and the lines that say that trouble is over.
version: 1
rules:
  - id: shown-object
    kind: context
    match:
      - '^(?:[+$#%] |\+\+ )?(?:oc|kubectl) .*?(?:describe|get) (?:-n \S+ )?(?P<shown_kind>[a-zA-Z.]+)(?: -n \S+)?[ /](?P<shown_name>[a-z0-9][\w.-]*)'
      - '[$#] (?:oc|kubectl) (?:-n \S+ describe|-n \S+ get|describe|get) (?:-n \S+ )?(?P<shown_kind>[a-zA-Z.]+)(?: -n \S+)?[ /](?P<shown_name>[a-z0-9][\w.-]*)'
    examples:
      match:
        - '$ kubectl -n shop describe pod web-1'
        - '[core@bastion ~]$ oc describe pod web-1'
      no_match: kubectl is not installed

  - id: shell-trace
    kind: ignore
    match:
      - '^\+\+? (?:echo|printf|e?grep|sed|awk|local|export|if|case|trap|\[|for|while|log)'
      - '^\+\+\++ (?:echo|printf|e?grep|sed|awk|local|export|if|case|trap|\[|for|while|log)'
      - '^\++ (?:[a-z_]+=|''\['')'
      - '^\+\([\w./-]+:\d+\): '
      - '^(?:HEAD is now at|Auto-merging|Merge pull request|Resolved source) '
    examples:
      match:
        - '+ grep -q ''admission webhook "x" denied the request'' out.txt'
        - '+++ echo ErrImagePull'
        - '+ wanted=ErrImagePull'
        - '+(./hack/e2e.sh:12): main(): grep ErrImagePull pods.txt'
        - 'HEAD is now at 1a2b3c4 Retry on ErrImagePull'
      no_match: '+ exit 1'

  # make, npm and most CI systems print a command before they run it, with the messages that it would print on failure.
  - id: echoed-script
    kind: ignore
    match:
      - '^echo (?:["''>$]|-e )'
      - '^[a-z\[(!@./][^:]*(?:\|\| echo |\|\| \(echo |\|\| \{ echo |then echo |else echo )'
    examples:
      match:
        - 'echo >&2 "ERROR: go.sum is not up to date. Run go mod tidy"'
        - 'test -f w.c || (echo "ERROR: w.c is missing"; exit 1)'
        - 'git diff --quiet || { echo "error: run make generate"; exit 1; }'
        - 'if [ -f x ]; then echo "error: x must not exist"; exit 1; fi'
      no_match: 'error: command "make || echo failed" timed out'

  - id: gather-after-failure
    kind: ignore
    match:
      - 'Attempted to (?:gather|analyze) '
      - '^(?:FAILED - RETRYING|Still waiting for the Kubernetes API|Failed to gather bootstrap logs|error: failed to execute wrapped command)'
    examples:
      match:
        - 'level=error msg=Attempted to gather ClusterOperator status after wait failure: connection refused'
        - 'FAILED - RETRYING: Wait for the API (9 retries left).'
      no_match: Gathering artifacts

  # The monitor of openshift-tests logs every test's events, amid the output of whichever test is printing.
  - id: monitor-echo
    kind: ignore
    match: '^event interval matches '
    examples:
      match: 'level=info msg="event interval matches AllowBackOffRestartingFailedContainer" message="{BackOff  Back-off restarting failed container web}"'
      no_match: 'Back-off restarting failed container web'

  - id: update-conflict
    kind: noise
    match: the object has been modified
    subject: noise/update-conflict
    summary: Two writers updated one object at once, and the loser tried again
    examples:
      match: 'Operation cannot be fulfilled on pods "web": the object has been modified; please apply your changes to the latest version and try again'
      no_match: the object has been deleted

  - id: controller-starting-or-stopping
    kind: noise
    match:
      - 'the cache is not started'
      - '(?:leader election lost|[Ff]ailed to release lock|error retrieving resource lock)'
      - 'context canceled$'
    subject: noise/controller-lifecycle
    summary: A controller complained while it started or stopped
    examples:
      match:
        - 'error listing widgets: the cache is not started, can not read objects'
        - 'error retrieving resource lock shop/widgets: connection refused'
        - 'failed to list widgets: context canceled'
      no_match: context deadline exceeded

  - id: connection-churn
    kind: noise
    match:
      - 'TLS handshake error from'
      - '(?:due to client-side throttling|Throttling request took)'
      - '(?:[Ff]ailed to watch \*?|watch of \S+ ended with|couldn''t get resource list for |Unable to decode an event from the watch stream)'
    subject: noise/connections
    summary: Connections and watches were dropped or slowed, as they are in any rollout
    examples:
      match:
        - 'http: TLS handshake error from 10.0.0.4:51234: EOF'
        - 'Waited for 1.1s due to client-side throttling, not priority and fairness'
        - 'Failed to watch *v1.Pod: connection refused'
      no_match: 'net/http: TLS handshake timeout'

  - id: policy-warning
    kind: noise
    match: ['would violate PodSecurity', 'Validation failed for ValidatingAdmissionPolicy']
    subject: noise/policy-warning
    summary: A policy warned, and blocked nothing
    examples:
      match:
        - 'Warning: would violate PodSecurity "restricted:latest": runAsNonRoot != true'
        - 'Warning: Validation failed for ValidatingAdmissionPolicy ''replicas.example.com'' with binding ''replicas'': too many'
      no_match: 'pods "web" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true'

  - id: warning-event
    kind: noise
    state: Event Type=Warning
    subject: event/{name}
    summary: 'Warning event {name}[ on {about}][: {detail}]'
    examples:
      match: Event Type=Warning BadConfig
      no_match: Event Type=Normal Pulled

  - id: command-succeeded
    kind: healthy
    clears: progress
    match:
      - '^[a-z][\w.-]*/\S+ (?:created|configured|unchanged|patched|replaced|serverside-applied|condition met)$'
      - '(?:successfully rolled out|has been upgraded\. Happy Helming|OLM has successfully installed)'
      - '^(?:STATUS: deployed|Push successful|Successfully (?:built|pushed|tagged) |Writing manifest to image destination|Apply complete!|Complete!$)'
      - 'unreachable=0 +failed=0'
    examples:
      match:
        - 'issuer.cert-manager.io/selfsigned created'
        - 'Release "shop" has been upgraded. Happy Helming!'
        - 'STATUS: deployed'
        - 'localhost : ok=12 changed=3 unreachable=0 failed=0'
      no_match: 'error when creating "issuer.yaml"'

  # Each line closes a run in which no test failed, whatever the tests printed and however they are named.
  - id: runner-passed
    kind: healthy
    clears: progress
    match:
      - '^(?:#|ℹ) fail 0$'                                                            # TAP, node:test
      - '^(?:Result: PASS|All tests successful\.|Test passed\.)$'                     # prove, doctest
      - '^Tests:? (?:\d+ (?:skipped|todo), )*\d+ passed(?:, \d+ total| \(\d+\))$'     # Jest, Vitest
      - '^\d+ passed(?:, \d+ (?:skipped|deselected|warnings?|xfailed))* in [\d.]+s'   # pytest -q
      - '^\d+ examples?, 0 failures(?:, \d+ pending)?$'                               # RSpec
      - '^\d+ runs, \d+ assertions, 0 failures, 0 errors'                             # minitest
      - '^OK \(\d+ tests?, \d+ assertions?\)'                                         # PHPUnit
      - '^100% tests passed, '                                                        # CTest
      - '^DONE \d+ tests(?:, \d+ skipped)? in '                                       # gotestsum
      - '^0 issues\.$'                                                                # golangci-lint
    examples:
      match:
        - '# fail 0'
        - 'Result: PASS'
        - 'Tests: 2 skipped, 12 passed, 14 total'
        - '12 passed, 1 skipped in 0.31s'
        - '12 examples, 0 failures'
        - '12 runs, 30 assertions, 0 failures, 0 errors, 0 skips'
        - 'OK (12 tests, 30 assertions)'
        - '100% tests passed, 0 tests failed out of 12'
        - 'DONE 12 tests in 0.310s'
        - '0 issues.'
      no_match: ['# fail 1', 'Tests: 1 failed, 12 passed, 13 total', 'DONE 12 tests, 1 failure in 0.310s', '10 issues.']

  # unittest and Mocha count their tests first. A failure is on a later line, and has a rule of its own.
  - id: runner-finished
    kind: healthy
    clears: calm
    match: ['^Ran [1-9]\d* tests? in [\d.]+s$', '^[1-9]\d* passing \(\w+\)$']
    examples:
      match: [Ran 12 tests in 0.310s, 12 passing (31ms)]
      no_match: Ran 0 tests in 0.000s

  # CMake compiles test programs to learn what the compiler can do, and many are meant to fail.
  - id: build-configured
    kind: healthy
    clears: [progress, build-failure]
    match: '^-- (?:Configuring done|Build files have been written to)'
    examples:
      match: '-- Configuring done (4.1s)'
      no_match: '-- Configuring incomplete, errors occurred!'

  - id: script-succeeded
    kind: healthy
    clears: [all, following]
    match: ['^\+ EXIT_VALUE=0$', '^Finished: SUCCESS$']
    examples:
      match:
        - '+ EXIT_VALUE=0'
        - 'Finished: SUCCESS'
      no_match: + EXIT_VALUE=2

  - id: controller-succeeded
    kind: healthy
    clears: calm
    match: '(?i)(?:successfully|succeeded|all is well|reconcile complete| is ready| are ready| is now (?:ready|available|healthy)|became (?:ready|available))'
    unless: '(?i)\bnot\b|fail|error|\bwaiting\b|until|whether|successfully (?:assigned|acquired)'
    examples:
      match: Successfully reconciled widget shop/small
      no_match: Waiting until widget shop/small is ready
