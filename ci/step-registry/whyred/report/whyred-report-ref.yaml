ref:
  as: whyred-report
  # A missing image tag or secret fails the whole test, whatever best_effort says.
  # Create both before any job uses this step.
  from_image:
    namespace: ci
    name: whyred
    tag: latest
  commands: whyred-report-commands.sh
  resources:
    requests:
      cpu: 100m
      memory: 300Mi
  # whyred needs no kubeconfig, but do not set no_kubeconfig. On a cluster profile with
  # AWS STS, ci-operator would then refuse every post step, the teardown included.
  best_effort: true
  timeout: 10m0s
  grace_period: 30s
  # The author of a PR can read a secret that a presubmit's step mounts. Use an
  # account that can do nothing but comment, or delete these lines: without a
  # token the step still writes its files.
  credentials:
  - namespace: test-credentials
    name: whyred-github
    mount_path: /var/run/whyred
  env:
  - name: WHYRED_TOKEN_PATH
    default: /var/run/whyred/token
    documentation: The file that holds the GitHub token. If there is none, nothing is posted.
  - name: WHYRED_GITHUB_LOGIN
    default: ""
    documentation: The account that the token comments as. An App's token needs it, as "SLUG[bot]".
  - name: WHYRED_ARGS
    default: ""
    documentation: More flags for "whyred step", separated by spaces, such as "--history 40".
  - name: GITHUB_API_URL
    default: ""
    documentation: The base of the API, for GitHub Enterprise or ghproxy.
  documentation: |-
    Says why the job failed, on its page and in one comment on the pull request.
    Make it the last post step, so that it sees what the gather steps collected.
    It always exits 0.
