# Keeps whyred's comment on every open PR of an organisation. Replace REGISTRY,
# ORG, APP_ID and PROW_NAMESPACE; docs/setup.md has the steps.
periodics:
- name: periodic-whyred
  # docs/comment.md says what a pass takes of GitHub's hourly limit.
  interval: 20m
  # A build cluster that runs no PR's code, so that the key is never near any.
  cluster: trusted
  decorate: true
  decoration_config:
    timeout: 2h
    grace_period: 30s
  spec:
    containers:
    - image: REGISTRY/ci/whyred:latest
      command:
      - whyred
      args:
      - pr
      - ORG
      - --comment
      - --github-app-id=APP_ID
      - --github-app-private-key-path=/var/run/whyred/key.pem
      env:
      # Prow's ghproxy makes unchanged reads free. It must run in this job's cluster.
      # Without it, delete this variable; that suits up to about 400 active PRs.
      - name: GITHUB_API_URL
        value: http://ghproxy.PROW_NAMESPACE.svc.cluster.local
      resources:
        requests:
          cpu: "1"
          memory: 1Gi
      volumeMounts:
      - name: github
        mountPath: /var/run/whyred
        readOnly: true
    volumes:
    - name: github
      secret:
        secretName: whyred-github-app
