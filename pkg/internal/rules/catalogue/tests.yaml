# Tests. JUnit files and the common runners' logs have readers,
# which give each failure as the state "Test Result=Failed".
version: 1
shared:
  - &test
    kind: stop
    category: test-failure
    stage: test
    explained_by: [admission-rejection, cloud-provider, image-pull, workload-failure, degraded-operators, install-timeout, install-failure, ci-infrastructure]
rules:
  - id: test-failed
    <<: *test
    state: Test Result=Failed
    subject: test/{name}
    summary: 'Test {name} failed[: {detail}]'
    examples:
      match: Test Result=Failed
      no_match: Test Result=Passed

  - id: test-interrupted
    <<: *test
    weak: true
    state: Test Result=Interrupted
    subject: suite/interrupted
    signature: '{name}'
    generic: true
    summary: 'The tests were stopped while {name} was running[: {detail}]'
    advice: The progress report near the quoted line shows where that test was.
    examples:
      match: Test Result=Interrupted
      no_match: Test Result=Failed

  - id: other-runner-failed
    <<: *test
    match:
      - '^not ok \d+ (?:- )?(?P<name>[^#]+)$'
      - '^FAILURE after [\d.]+s: (?P<name>\S+): (?P<detail>.*)'
      - '^(?P<name>//\S+) +(?:FAILED in|TIMEOUT in) \d'
    subject: test/{name}
    summary: 'Test {name} failed[: {detail}]'
    examples:
      match:
        - 'not ok 3 cart adds items'
        - 'FAILURE after 0.31s: test/cmd/images.sh:12: executing ''oc get is'' expecting success'
        - '//pkg/api:api_test FAILED in 1.2s'
      no_match: 'not ok 3 cart adds items # TODO'

  # Playwright prints the message under the test's name.
  - id: test-failed-above-message
    <<: *test
    match: '^\d+\) \[[\w -]+\] › \S+ › (?P<name>.*?)(?: ─+)?(?P<detail>)$'
    continues: true
    subject: test/{name}
    summary: 'Test {name} failed[: {detail}]'
    examples:
      match: '1) [chromium] › tests/cart.spec.ts:3:5 › adds items ─────'
      no_match: '[chromium] › tests/cart.spec.ts:3:5 › adds items'

  - id: no-tests-found
    <<: *test
    explained_by: []
    match:
      - '^(?P<detail>No (?:tests|test files) found, exiting with code 1)'
      - '^Error: (?P<detail>No test files found.*)'
      - '^(?P<detail>Found no test suites)$'
    subject: suite/empty
    generic: true
    retest: "no"
    summary: 'The test runner found no tests to run: {detail}'
    advice: Check the path or pattern that the job gives the runner.
    examples:
      match:
        - 'No tests found, exiting with code 1'
        - 'No test files found, exiting with code 1'
        - 'Error: No test files found: "test/cart"'
        - 'Found no test suites'
      no_match: 'No tests found, exiting with code 0'

  - id: cypress-spec-failed
    <<: *test
    weak: true
    match: '^(?:│ )?✖ (?P<name>\S+) (?:\d\d:\d\d|\d+ms) \d'
    subject: test/{name}
    summary: 'The Cypress spec {name} has failing tests'
    examples:
      match: '│ ✖ app/cart.cy.ts 01:16 2 - 1 - 1 │'
      no_match: ['│ ✔ app/cart.cy.ts 01:16 2 2 - - - │', '✖ 1 of 9 failed (11%) 09:12 40 38 2 - -']

  # Where the log shows which test hung, that test is the failure.
  - id: go-test-timeout
    <<: *test
    weak: true
    match: 'panic: test timed out after (?P<limit>\w+)(?P<detail>)'
    # Go lists the running tests next, and then the goroutines.
    continues: true
    drop: '(?s)(?:^|\n)goroutine \d.*'
    subject: go-test/timeout
    generic: true
    summary: 'Go''s own limit ended the tests after {limit}[: {detail}]'
    advice: The goroutine dump under the quoted line shows where the running test hangs.
    examples:
      match: 'panic: test timed out after 10m0s'
      no_match: 'panic: runtime error: index out of range'

  # sbt logs ScalaTest's results at the level info, with the failure's message on the next line.
  - id: scalatest-failed
    <<: *test
    match: '^- (?P<name>.+) \*\*\* FAILED \*\*\*(?: \(.*\))?(?P<detail>)$'
    continues: true
    drop: '(?s)\n\s*(?:at |- ).*'
    subject: test/{name}
    summary: 'Test {name} failed[: {detail}]'
    examples:
      match: '[info] - should add an item *** FAILED *** (12 milliseconds)'
      no_match: '[info] - should add an item'

  - id: sanitizer-report
    category: test-failure
    match: '==\d+== ?(?:ERROR|WARNING): (?P<detail>(?P<name>(?:Address|Leak|Memory)Sanitizer): .*)'
    subject: sanitizer/{name}
    summary: 'A sanitizer stopped the program: {detail}'
    advice: Start from the first frame in your own code, under the quoted line.
    examples:
      match: '==412==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010'
      no_match: '==412==AddressSanitizer: failed to intercept memcpy'

  - id: assertion-failed
    <<: *test
    weak: true
    match:
      - '^(?P<detail>(?:AssertionError|CypressError|java\.lang\.AssertionError|org\.opentest4j\.AssertionFailedError)\b.*)'
      - '(?P<detail>\[FAILED\] (?:Timed out after|Expected|Unexpected error|Failed after).*)'
    continues: true
    subject: suite/assertion
    summary: 'An assertion failed: {detail}'
    examples:
      match:
        - 'AssertionError: Timed out retrying after 30000ms: Expected to find element: .banner'
        - '• [FAILED] Timed out after 60.001s.'
      no_match: 'except AssertionError:'

  - id: suite-failed
    <<: *test
    weak: true
    match:
      - '^(?P<detail>FAIL +\S+ +[\d.]+s)$'
      - '^(?P<detail>FAIL! -(?:-| Suite Timeout Elapsed) .*|Test Suite Failed|test result: FAILED.*|Tests: +\d+ failed.*)'
      - '^(?:error: |Suite run returned error: )?(?P<detail>[1-9]\d* (?:blocking )?fail, .*\d+ pass, .*)'
      - '(?P<detail>failed (?:because an invariant was violated|due to a MonitorTest failure).*)'
      - '^=+ (?P<detail>[1-9]\d* (?:failed|errors?)(?:, .*)? in [\d.]+s.*?) =+$'
      - '^(?P<detail>[1-9]\d* failing)$'
      - '(?P<detail>There (?:are|were) (?:test failures|failing tests).*)'
      - '(?P<detail>Tests run: \d+, Failures: (?:[1-9]|0, Errors: [1-9]).*)'
      - '^(?P<detail>In \[(?:It|BeforeEach|AfterEach|BeforeAll|JustBeforeEach)\] at: .*|FAILED \((?:failures|errors)=\d.*)'
    unless: '\b0 blocking fail'
    subject: suite/tests
    generic: true
    summary: 'The tests failed: {detail}[, after {panic}]'
    examples:
      match:
        - 'FAIL example.com/app/pkg/api 0.412s'
        - 'FAIL! -- 43 Passed | 1 Failed | 0 Pending | 12 Skipped'
        - 'error: 2 fail, 810 pass, 1400 skip (1h2m3s)'
        - 'error: failed because an invariant was violated, 812 pass, 1400 skip (1h2m3s)'
        - '===== 1 failed, 2 passed in 3.10s ====='
        - '2 failing'
        - 'There are test failures.'
        - 'Tests run: 12, Failures: 1, Errors: 0, Skipped: 0'
        - 'FAILED (failures=2)'
      no_match:
        - 'SUCCESS! -- 44 Passed | 0 Failed | 0 Pending | 12 Skipped'
        - 'failed due to a MonitorTest failure, 0 blocking fail'

  - id: suite-passed
    kind: healthy
    clears: [progress, image-pull, workload-failure, admission-rejection]
    match:
      - '^(?:SUCCESS! -- |Test Suite Passed|PASS$|ok +\S+ +(?:[\d.]+s|\(cached\)))'
      - '^=+ \d+ passed(?:, \d+ (?:skipped|deselected|warnings?|xfailed|xpassed|rerun))* in '
      - '^(?:BUILD SUCCESS|test result: ok\. |Summary \[.*\] \d+ tests run: \d+ passed(?: \(.*\))?(?:, \d+ skipped)?$)'
      - '^\d+ scenarios? \(\d+ passed\)'
      - '^\d+ pass, (?:\d+ flaky, )?\d+ skip \('
    examples:
      match:
        - 'SUCCESS! -- 44 Passed | 0 Failed | 0 Pending | 12 Skipped'
        - '===== 12 passed, 1 skipped in 3.10s ====='
        - 'BUILD SUCCESSFUL in 41s'
        - '4 scenarios (4 passed)'
        - '812 pass, 2 flaky, 1400 skip (1h2m3s)'
      no_match: '===== 1 failed, 2 passed in 3.10s ====='

  - id: last-panic
    kind: context
    match: '^(?P<panic>(?:panic|fatal error): .*)'
    examples:
      match: 'panic: assignment to entry in nil map'
      no_match: 'Observed a panic: "x"'
