# Keeps the comment of every open PR that the listed presubmits ran on. Replace
# the image, BUCKET and the jobs' names.
periodics:
- name: periodic-whyred-sweep
  interval: 15m
  # A build cluster that runs no PR's code, so that the token is never near any.
  cluster: trusted
  decorate: true
  decoration_config:
    timeout: 1h
    grace_period: 30s
  spec:
    containers:
    - image: registry.example.com/ci/whyred:latest
      command:
      - whyred
      args:
      - sweep
      - gs://BUCKET/pr-logs/directory/pull-ci-ORG-REPO-main-unit
      - gs://BUCKET/pr-logs/directory/pull-ci-ORG-REPO-main-e2e
      - --comment
      # Longer than your longest job and this job's interval and timeout together,
      # so that every run is seen once more after it has ended.
      - --since=12h
      - --limit=500
      - --github-token-path=/var/run/whyred/token
      # Spyglass shows a page whose name has "-summary" in it.
      - --html=/logs/artifacts/whyred-sweep-summary.html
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
        secretName: whyred-github
