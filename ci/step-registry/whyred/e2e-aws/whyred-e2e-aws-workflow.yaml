workflow:
  as: whyred-e2e-aws
  steps:
    # Without this, best_effort on a post step is ignored.
    allow_best_effort_post_steps: true
    pre:
    - chain: ipi-aws-pre
    test:
    - ref: openshift-e2e-test
    # A "post" list replaces the one it inherits. Leave out the teardown chain, and
    # every run leaks a cluster.
    post:
    - chain: ipi-aws-post
    - ref: whyred-report
  documentation: |-
    An example: an end-to-end test on AWS that gathers, tears down, and then has
    whyred say why it failed.
