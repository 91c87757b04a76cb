# Waits for other postsubmits on the same commit, and tells the PR that it merged
# if they fail. Replace ORG, REPO, the image and the names after --job.
postsubmits:
  ORG/REPO:
  # A job whose name ends in "-whyred" is never listed in a comment.
  - name: post-REPO-whyred
    branches:
    - ^main$
    always_run: true
    skip_report: true
    # A build cluster that runs no PR's code, so that the token is never near any.
    cluster: trusted
    decorate: true
    decoration_config:
      skip_cloning: true
      # Longer than --wait and --timeout together.
      timeout: 4h30m
      grace_period: 30s
    spec:
      containers:
      - image: registry.example.com/ci/whyred:latest
        command:
        - whyred
        args:
        - step
        - --job=branch-ci-ORG-REPO-main-e2e
        - --wait=4h15m
        - --timeout=5m
        - --github-token-path=/var/run/whyred/token
        resources:
          requests:
            cpu: 10m
            memory: 300Mi
        volumeMounts:
        - name: github
          mountPath: /var/run/whyred
          readOnly: true
      volumes:
      - name: github
        secret:
          secretName: whyred-github
