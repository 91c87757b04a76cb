# One large sweep on four pods. Replace the image, BUCKET and JOB; docs/sweep.md
# has the commands. The cluster needs a storage class that many pods can write to.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: whyred-sweep
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: whyred-sweep
spec:
  completionMode: Indexed
  # The same number as after the slash in --shard.
  completions: 4
  parallelism: 4
  backoffLimit: 4
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        # On OpenShift, delete fsGroup from both jobs: the project assigns one.
        fsGroup: 65532
      containers:
      - name: shard
        image: registry.example.com/ci/whyred:latest
        command: [bash, -euc]
        # The rename keeps a shard that failed out of the merge.
        args:
        - |
          whyred sweep gs://BUCKET/logs/JOB --limit=10000 --shard="$JOB_COMPLETION_INDEX/4" --output=ndjson > "$JOB_COMPLETION_INDEX.part"
          mv "$JOB_COMPLETION_INDEX.part" "$JOB_COMPLETION_INDEX.ndjson"
        workingDir: /results
        resources:
          requests:
            cpu: "1"
            memory: 1Gi
        volumeMounts:
        - name: results
          mountPath: /results
      volumes:
      - name: results
        persistentVolumeClaim:
          claimName: whyred-sweep
---
apiVersion: batch/v1
kind: Job
metadata:
  name: whyred-sweep-merge
spec:
  # Resume it when the shards are complete.
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 65532
      containers:
      - name: merge
        image: registry.example.com/ci/whyred:latest
        command: [bash, -euc]
        # Naming each file makes a missing shard an error.
        args:
        - whyred sweep --merge {0..3}.ndjson --html=sweep.html
        workingDir: /results
        resources:
          requests:
            cpu: 100m
            memory: 200Mi
        volumeMounts:
        - name: results
          mountPath: /results
      volumes:
      - name: results
        persistentVolumeClaim:
          claimName: whyred-sweep
