# A failure that no other rule knows. The diagnosis finds the likeliest line of the failed
# output, and reports it as a state: who printed it, and whether it gives a reason.
version: 1
shared:
  - &unmatched
    kind: stop
    explained_by: all
    subject: '{self}'
  - &install
    kind: stop
    stage: install
    subject: install/error
    explained_by: [cloud-provider, image-pull, admission-rejection, install-failure, install-timeout, ci-infrastructure, degraded-operators, workload-failure]
    advice: 'Read the provisioner''s output above this line[, in step {step}].'

rules:
  - id: script-failed
    <<: *unmatched
    category: script-failure
    state: Output Reason=(?:Error|Wait)
    summary: 'The run failed[ in step {step}]: {detail}'
    examples:
      match: [Output Reason=Error, Output Reason=Wait]
      no_match: Output Reason=None

  - id: install-stopped
    <<: *install
    category: install-failure
    state: Install Reason=Error
    summary: 'The install stopped with an error: {detail}'
    examples:
      match: Install Reason=Error
      no_match: Output Reason=Error

  - id: install-gave-up
    <<: *install
    category: install-timeout
    state: Install Reason=(?:Wait|BareWait)
    summary: 'The install gave up waiting[ for {awaited}]: {detail}'
    examples:
      match: [Install Reason=Wait, Install Reason=BareWait]
      no_match: Output Reason=Wait

  - id: unknown
    <<: *unmatched
    category: unknown
    state: ['(?:Output|Install) Reason=None', Output Reason=BareWait]
    generic: true
    summary: 'The run failed[ in step {step}], and its files do not say why[: {detail}]'
    advice: Read the quoted lines in their log.
    examples:
      match: [Output Reason=None, Install Reason=None, Output Reason=BareWait]
      no_match: Output Reason=Error

  - id: unknown-outcome
    <<: *unmatched
    category: unknown
    explained_by: []
    state: Input Outcome=None
    generic: true
    summary: The input shows neither a failure nor a success
    advice: Give whyred the job's URL, or the whole log of the step that failed.
    examples:
      match: Input Outcome=None
      no_match: Input Outcome=Unread

  - id: unknown-ending
    <<: *unmatched
    category: unknown
    explained_by: []
    state: Input Outcome=Unclear
    generic: true
    summary: 'The log reports success, but later output may be a failure: {detail}'
    advice: Check the exit status, or give whyred the job's URL.
    examples:
      match: Input Outcome=Unclear
      no_match: Input Outcome=None

  - id: unknown-unread
    <<: *unmatched
    category: unknown
    explained_by: []
    state: Input Outcome=Unread
    generic: true
    summary: No failure shows in what was read, but some of the input could not be read
    advice: See what was not read, and try again.
    examples:
      match: Input Outcome=Unread
      no_match: Input Outcome=None
