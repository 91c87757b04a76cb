ref:
  as: whyred-report
  # A missing image tag fails the whole test, whatever best_effort says.
  # Create it before any job uses this step.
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
  # No credentials: a PR's author can read any secret that a presubmit's step mounts.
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
    Says why the job failed, on its page. It posts nothing unless a GitHub token is mounted.
    Make it the last post step, so that it sees what the gather steps collected.
    It always exits 0.
