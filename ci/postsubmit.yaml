# Waits for other postsubmits on the same commit, and tells the PR that it merged
# if they fail. Replace REGISTRY, ORG, REPO, APP_ID and the names after --job.
postsubmits:
  ORG/REPO:
  - name: post-REPO-whyred
    branches:
    - ^main$
    always_run: true
    skip_report: true
    # A build cluster that runs no PR's code, so that the key is never near any.
    cluster: trusted
    decorate: true
    decoration_config:
      skip_cloning: true
      # Longer than --wait and --timeout together.
      timeout: 4h30m
      grace_period: 30s
    spec:
      containers:
      - image: REGISTRY/ci/whyred:latest
        command:
        - whyred
        args:
        - step
        - --job=branch-ci-ORG-REPO-main-e2e
        - --wait=4h15m
        - --timeout=5m
        - --github-app-id=APP_ID
        - --github-app-private-key-path=/var/run/whyred/key.pem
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
          secretName: whyred-github-app
