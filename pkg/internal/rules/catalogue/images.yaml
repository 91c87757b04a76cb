# Image pulls, as the kubelet, CRI-O, containerd and the container tools report them.
version: 1
shared:
  - &pull
    category: image-pull
    transient: true
    advice: 'Try the reference[ {image}] with skopeo inspect. If that works, check the pull secret, and whether the registry only timed out.'
rules:
  - id: image-pull-failed
    <<: *pull
    match:
      - 'Failed to pull image "(?P<image>[^" ]+)": (?P<detail>.*)'
      - 'Back-off pulling image "(?P<image>[^" ]+)": ErrImagePull: (?P<detail>.*)'
      - 'Failed to (?:apply default image tag|inspect image) "(?P<image>[^"]*)": (?P<detail>.*)'
      - 'failed to (?:pull and unpack|pull|resolve) (?:image|reference) "(?P<image>[^" ]+)": (?P<detail>.*)'
      - 'Container image "(?P<image>[^" ]+)" (?P<detail>is not present with pull policy of Never)'
    drop: '(?:rpc error: code = \w+ desc = |failed to (?:pull and unpack image|resolve reference) "[^"]+": |initializing source docker://\S+ |(?:Error )?reading manifest \S+ in \S+: )'
    subject: image/{image}
    summary: 'Image[ {image}] cannot be pulled[ for {about}]: {detail}'
    examples:
      match:
        - 'Failed to pull image "registry.example.com/app:v2": rpc error: code = NotFound desc = manifest unknown'
        - 'Back-off pulling image "registry.example.com/app:v2": ErrImagePull: manifest unknown'
        - 'Failed to apply default image tag "App:v2": couldn''t parse image name "App:v2": invalid reference format'
        - 'failed to resolve reference "registry.example.com/app:v2": 401 Unauthorized'
        - 'Container image "app:v2" is not present with pull policy of Never'
      no_match: Successfully pulled image "registry.example.com/app:v2" in 2.1s

  - id: image-pull-backoff
    <<: *pull
    match: 'Back-off pulling image "(?P<image>[^" ]+)"'
    subject: image/{image}
    signature: pull
    summary: 'Image {image} cannot be pulled[ for {about}] (ImagePullBackOff)'
    examples:
      match: Back-off pulling image "registry.example.com/app:v2"
      no_match: Pulling image "registry.example.com/app:v2"

  - id: tool-pull-failed
    <<: *pull
    match:
      - '(?:error: )?(?:unable to read )?image "?(?P<image>[^" ]+?)"?(?: not found)?: (?P<detail>(?:manifest unknown|unauthorized: |name unknown).*)'
      - '(?:[Ee]rror:? )?(?:[Ii]nitializing source|reading manifest \S+ in|[Ee]rror pulling image) "?(?:docker://)?(?P<image>[^" ]+?)"?: (?P<detail>.*)'
      - 'Error response from daemon: (?P<detail>(?:manifest for|pull access denied for) (?P<image>[^ ,]+).*)'
    subject: image/{image}
    summary: 'Image {image} cannot be pulled: {detail}'
    examples:
      match:
        - 'error: image "mirror.example.com:5000/release:4.20" not found: manifest unknown: manifest unknown'
        - 'Error: initializing source docker://registry.example.com/release:4.20: pinging container registry registry.example.com: i/o timeout'
        - 'Error response from daemon: pull access denied for app, repository does not exist or may require ''docker login'''
      no_match: Trying to pull registry.example.com/release:4.20...

  - id: pod-cannot-pull
    <<: *pull
    kind: broken
    transient: false
    state: Pod Status=(?:ErrImagePull|ImagePullBackOff|InvalidImageName|ErrImageNeverPull|ImageInspectError|RegistryUnavailable|SignatureValidationFailed)
    explained_by: [image-pull]
    subject: pod/{name}
    signature: 'pull[ {image}]'
    summary: 'Pod {name} cannot pull its image[ {image}] ({value})[: {detail}]'
    advice: 'The events in `kubectl describe pod {name}` have the registry''s answer.'
    examples:
      match: Pod Status=ImagePullBackOff
      no_match: Pod Status=ContainerCreating

  - id: image-pull-mentioned
    <<: *pull
    weak: true
    match:
      - '(?P<detail>.*(?:[:=(,] ?"?|\b(?:in|is|with|state|reason|status) )(?:ImagePullBackOff|ErrImagePull)\b.*)'
      - '(?P<detail>.*(?:trying and failing to pull image|image can''t be pulled).*)'
    subject: '{about}'
    signature: pull
    generic: true
    summary: 'A pod cannot pull its image: {detail}'
    advice: The registry's answer is in kubectl get events --field-selector reason=Failed.
    examples:
      match:
        - 'container "web" in pod "web-1" is waiting to start: trying and failing to pull image'
        - 'pod web-1 is not ready, reason: ImagePullBackOff'
      no_match: 'Merge pull request #12 from dev/fix-imagepullbackoff-event'
