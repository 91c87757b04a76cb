# As in unmatched.yaml, no pattern matches the line. These two rules apply when the words under "errors" in
# vocabulary/conventions.yaml show what kind of error it is.
version: 1
rules:
  - id: transfer-failed
    kind: stop
    category: ci-infrastructure
    state: Transfer Reason=Network
    explained_by: [ci-infrastructure, cloud-provider, image-pull]
    subject: '{self}'
    retest: "yes"
    owner: the CI platform team
    summary: 'A network transfer failed[ in step {step}]: {detail}'
    examples:
      match: Transfer Reason=Network
      no_match: Output Reason=Error

  - id: build-tool-failed
    kind: stop
    category: build-failure
    stage: build
    state: BuildTool Reason=Error
    explained_by: all
    subject: '{self}'
    retest: "no"
    summary: 'The build failed[ in step {step}]: {detail}'
    examples:
      match: BuildTool Reason=Error
      no_match: Output Reason=Error
