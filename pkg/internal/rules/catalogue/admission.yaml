# The API server refuses an object. The wordings are those of kube-apiserver's
# admission plugins, of pod-security-admission and of OpenShift's SCC plugin.
version: 1
shared:
  - &refused
    category: admission-rejection
    retest: "no"
rules:
  - id: webhook-denied
    <<: *refused
    match:
      - 'admission webhook "?(?P<name>[\w./-]+)"? denied the request(?: without explanation)?:? ?(?P<detail>.*)'
      - 'admission webhook "?(?P<name>[\w./-]+)"? (?P<detail>does not support dry run)'
      - 'Error from server \(\[?(?P<name>denied by [\w-]+)\]? ?(?P<detail>.*)'
    unless: '(?i)\bas expected\b|\bexpected(?:ly)? (?:error|denial|rejection|failure)[:,]|--dry-run'
    continues: true
    subject: webhook/{name}
    summary: 'Webhook {name} denied the request[ of {about}][: {detail}]'
    advice: 'Change the object so that it passes, or change the rule of webhook {name}. To try a fix, use kubectl apply --dry-run=server.'
    examples:
      match:
        - 'Error creating: admission webhook "limits.example.com" denied the request: container "proxy" has no memory limit'
        - 'level=error msg="Reconciler error" error="admission webhook \"widgets.example.com\" denied the request: spec.size is immutable"'
        - 'admission webhook "limits.example.com" does not support dry run'
        - 'Error from server ([denied by must-have-owner] you must provide labels: {"owner"})'
      no_match:
        - 'Registering admission webhook "limits.example.com"'
        - 'rejected as expected: admission webhook "limits.example.com" denied the request: no memory limit'

  - id: webhook-unreachable
    category: admission-rejection
    transient: true
    match: 'failed calling (?:admission )?webhook "?(?P<name>[\w./-]+)"?: ?(?:failed to call webhook: ?)?(?P<detail>(?:.*(?P<untrusted>x509): )?.*)'
    continues: true
    unless: '(?i)failing open'
    subject: webhook/{name}
    # One outage shows as a refused connection, a timeout or missing endpoints, so the signature ignores the message.
    signature: 'unreachable[ {untrusted}]'
    summary: 'The API server cannot call webhook {name}[ for {about}]: {detail}'
    advice: 'Find the service of {name} with kubectl get validatingwebhookconfigurations,mutatingwebhookconfigurations -o yaml. Check that its pod is ready before the first request, and for an x509 error its caBundle.'
    examples:
      match: 'Internal error occurred: failed calling webhook "pools.example.com": failed to call webhook: Post "https://hook.lb.svc:443/validate": no endpoints available for service "hook"'
      no_match: 'Failed calling webhook, failing open pools.example.com: failed calling webhook "pools.example.com": context deadline exceeded'

  - id: conversion-webhook-failed
    category: admission-rejection
    transient: true
    match: 'conversion webhook for (?P<name>[\w./-]+), Kind=\w+ failed: (?P<detail>.*)'
    subject: webhook/{name}
    signature: conversion
    summary: 'The conversion webhook of {name} fails: {detail}'
    advice: 'In the CRD of {name}, spec.conversion names the service and holds the caBundle. Check that service''s pod.'
    examples:
      match: 'conversion webhook for shop.example.com/v1, Kind=Cart failed: Post "https://shop.shop.svc:443/convert": EOF'
      no_match: Starting conversion webhook for shop.example.com/v1

  - id: pod-security
    <<: *refused
    match: '(?:pods? "(?P<object>[\w.-]+)" is forbidden: )?violates PodSecurity "?(?P<level>\w+):[\w.]+"?:? ?(?P<detail>.*)'
    subject: podsecurity/{level}
    summary: 'PodSecurity level {level} refuses the pod[ {object}][ of {about}]: {detail}'
    advice: 'Set the securityContext[ of {about}] as the message asks, or lower the namespace''s label pod-security.kubernetes.io/enforce from {level}.'
    examples:
      match: 'Error creating: pods "web-5d8-" is forbidden: violates PodSecurity "restricted:latest": allowPrivilegeEscalation != false (container "web")'
      no_match: 'Warning: would violate PodSecurity "restricted:latest": seccompProfile (pod or container "web")'

  - id: scc-refused
    <<: *refused
    match: '(?:pods "(?P<object>[\w.-]+)" is forbidden: )?unable to validate against any (?P<name>security context constraint|pod security policy):? ?(?P<detail>.*)'
    drop: '(?:,? )?provider "?[\w-]+"?: Forbidden: not usable by user or serviceaccount(?:,? |,$)?'
    subject: scc/{name}
    summary: 'No {name} admits the pod[ {object}][ of {about}][: {detail}]'
    advice: 'Drop the refused field from the securityContext[ of {about}], or grant its service account a constraint with oc adm policy add-scc-to-user.'
    examples:
      match: 'pods "db-0" is forbidden: unable to validate against any security context constraint: [provider "anyuid": Forbidden: not usable by user or serviceaccount, provider restricted-v2: .spec.securityContext.fsGroup: Invalid value: []int64{26}: 26 is not an allowed group]'
      no_match: 'openshift.io/scc: restricted-v2 validated against security context constraint'

  - id: admission-policy
    <<: *refused
    match:
      - 'ValidatingAdmissionPolicy ''(?P<name>[^'']+)''(?: with binding ''[^'']*'')? denied request:? ?(?P<detail>.*)'
      # A wrapped message may leave only the binding's name on the line.
      - '^(?:with )?(?:binding )?''(?P<name>[^'']+)'' denied request: (?P<detail>.*)'
    subject: policy/{name}
    summary: 'ValidatingAdmissionPolicy {name} denied the request[ of {about}]: {detail}'
    advice: 'Change the object so that it passes the expression, which `kubectl get validatingadmissionpolicy {name} -o yaml` shows.'
    examples:
      match:
        - 'deployments.apps "web" is forbidden: ValidatingAdmissionPolicy ''replicas.example.com'' with binding ''replicas'' denied request: failed expression: object.spec.replicas <= 5'
        - 'binding ''replicas'' denied request: too many'
      no_match: 'Warning: Validation failed for ValidatingAdmissionPolicy ''replicas.example.com'' with binding ''replicas'': too many'

  - id: resource-quota
    <<: *refused
    match:
      - '(?:"(?P<object>[\w.-]+)" )?is forbidden: (?P<how>[Ee]xceeded quota): (?P<name>[\w.-]+), (?P<detail>.*)'
      - '(?:"(?P<object>[\w.-]+)" )?is forbidden: (?P<how>[Ff]ailed quota): (?P<name>[\w.-]+): (?P<detail>.*)'
      - '(?P<how>exceeded quota): (?P<name>[\w.-]+), (?P<detail>requested: .*)'
    subject: resourcequota/{name}
    summary: 'ResourceQuota {name} refuses the request[ for {object}] ({how}): {detail}'
    advice: 'Compare the request with `kubectl describe resourcequota {name}`, and ask for less or raise it. This is not the cloud''s quota.'
    examples:
      match:
        - 'pods "web-1" is forbidden: exceeded quota: compute, requested: cpu=2, used: cpu=3, limited: cpu=4'
        - 'pods "web-1" is forbidden: failed quota: compute: must specify limits.cpu for: web'
        - 'Internal error occurred: exceeded quota: storage, requested: requests.storage=5Gi, used: requests.storage=8Gi, limited: requests.storage=10Gi'
      no_match: ReplicaSet should surface a failure condition on a common issue like exceeded quota

  - id: quota-scope
    <<: *refused
    match: '(?P<detail>insufficient quota to (?:match these scopes|consume): .*)'
    subject: resourcequota/scope
    summary: 'No ResourceQuota covers the request[ of {about}]: {detail}'
    advice: Add a ResourceQuota with that scopeSelector to the namespace, or change the pod's priorityClassName. This is not the cloud's quota.
    examples:
      match: 'Error creating: insufficient quota to match these scopes: [{PriorityClass In [system-node-critical]}]'
      no_match: insufficient quota in region westus

  - id: limit-range
    <<: *refused
    match: '"(?P<object>[\w.-]+)" is forbidden: \[?(?P<detail>(?:(?:maximum|minimum) [\w-]+ usage per \w+ is|\w+ max limit to request ratio per) .*)'
    subject: limitrange/namespace
    summary: 'A LimitRange refuses {object}: {detail}'
    advice: 'Bring the resources of {object} within what kubectl describe limitrange shows.'
    examples:
      match: 'pods "web-1" is forbidden: maximum memory usage per Container is 1Gi, but limit is 2Gi'
      no_match: maximum memory usage per Container was 1Gi

  - id: service-account-missing
    <<: *refused
    transient: true
    match: 'is forbidden: (?P<detail>error looking up service account (?P<name>[\w./-]+): .*)'
    subject: serviceaccount/{name}
    summary: 'The API server refuses the pods[ of {about}]: {detail}'
    advice: 'Create service account {name} before the workload, or correct serviceAccountName.'
    examples:
      match: 'pods "web-5d8-" is forbidden: error looking up service account shop/web: serviceaccount "web" not found'
      no_match: looking up service account shop/web

  - id: namespace-terminating
    <<: *refused
    transient: true
    # Only a client's own error counts: controllers say this of every namespace that a test deletes.
    match: '(?:Error from server \(Forbidden\)|(?:INSTALLATION|UPGRADE) FAILED): .*unable to create new content in namespace (?P<name>[\w.-]+) because it is being terminated'
    subject: namespace/{name}
    signature: terminating
    retest: unknown
    summary: 'The API server refuses new objects in namespace {name}, because it is being terminated'
    advice: 'Wait for the deletion with `kubectl wait --for=delete namespace {name}`. If it never ends, the namespace''s conditions name the finalizer.'
    examples:
      match: 'Error from server (Forbidden): error when creating "web.yaml": secrets "tls" is forbidden: unable to create new content in namespace shop because it is being terminated'
      no_match: 'Error creating: pods "web-" is forbidden: unable to create new content in namespace shop because it is being terminated'

  - id: built-in-admission
    <<: *refused
    match:
      - '"(?P<object>[\w.-]+)" is forbidden: (?P<detail>(?:no PriorityClass with name|pod rejected: |PodSecurityPolicy: unable to admit|pod node label selector|image policy webhook backend denied|pods with [\w-]+ priorityClass is not permitted|insufficient quota to match|only dynamically provisioned pvc|autoscaling\.openshift\.io/ManagementCPUsOverride).*)'
    subject: admission/plugin
    summary: 'An admission plugin refuses {object}: {detail}'
    examples:
      match: 'pods "web-1" is forbidden: no PriorityClass with name urgent was found'
      no_match: 'pods "web-1" is forbidden: User "dev" cannot get resource "pods" in API group ""'

  # The API server says "is forbidden" for its admission plugins and for RBAC, which names a user.
  - id: admission-refused
    <<: *refused
    weak: true
    match:
      - '(?:Error from server \(Forbidden\)|(?:INSTALLATION|UPGRADE) FAILED): .*?"(?P<object>[^" ]+)" is forbidden: (?P<detail>.*)'
      - '(?P<detail>admission plugin "\w+" failed to complete .*)'
      - 'Internal error occurred: (?P<detail>(?:add|remove|replace) operation does not apply: .*)'
    unless: 'forbidden: [Uu]ser \\?"|attempt(?:ing)? to grant'
    subject: admission/refused
    summary: 'Admission refuses the request[ for {object}]: {detail}'
    examples:
      match:
        - 'Error from server (Forbidden): pods "web" is forbidden: status unknown for quota: compute, resources: limits.cpu'
        - 'Internal error occurred: admission plugin "MutatingAdmissionWebhook" failed to complete mutation in 13s'
        - 'Error creating: Internal error occurred: add operation does not apply: doc is missing path: "/spec/volumes/-"'
      no_match: 'Error from server (Forbidden): pods "web" is forbidden: User "kim" cannot get resource "pods" in API group ""'

  - id: schema-invalid
    <<: *refused
    match:
      - '(?P<name>[A-Z]\w+)(?:\.[\w.-]+)? "(?P<object>[^" ]*)" is invalid: ?(?P<detail>.*)'
    unless: '"Install Config"|install-config'
    continues: true
    drop: ',? <nil>: Invalid value: "null": some validation rules were not checked[^\]]*'
    subject: schema/{name}
    summary: 'The API server refuses {name}[ {object}] as invalid: {detail}'
    advice: 'Correct that field of the {name}; `kubectl explain {name}` shows its schema. If the type is yours and the code is right, regenerate and apply its CRD.'
    examples:
      match:
        - 'Widget.shop.example.com "small" is invalid: spec.size: Required value'
        - 'The Deployment "web" is invalid: spec.selector: Invalid value: v1.LabelSelector{}: field is immutable'
      no_match:
        - 'the token is invalid, logging in again'
        - 'ConfigMap "install-config" is invalid: data: Required value'

  # YAML folds a long message, which may leave the kind on the line above.
  - id: schema-invalid-folded
    <<: *refused
    weak: true
    match: '^(?:"[^" ]*" )?(?:is )?invalid: (?P<detail>\[?(?:spec|metadata)\.\S+: (?:Required|Invalid|Unsupported|Duplicate) value.*)'
    subject: schema/object
    summary: 'The API server refuses an object as invalid: {detail}'
    examples:
      match: 'is invalid: [spec.replicas: Required value, spec.selector:'
      no_match: 'the flag is invalid: --replicas'

  - id: unknown-field
    <<: *refused
    match:
      - '(?P<name>\w+) in version "\w+" cannot be handled as a \w+: (?P<detail>.*)'
      - 'error validating data: \[?ValidationError\((?P<name>\w+)[\w.\[\]]*\): (?P<detail>.*)'
      - 'failed to create typed patch object \([^)]*Kind=(?P<name>\w+)\): (?P<detail>.*)'
    subject: schema/{name}
    summary: 'The schema of {name} refuses the object: {detail}'
    advice: 'Compare the field with `kubectl explain {name}`. If the type is yours, regenerate and apply its CRD.'
    examples:
      match:
        - 'Widget in version "v1" cannot be handled as a Widget: strict decoding error: unknown field "spec.colour"'
        - 'error validating data: ValidationError(Deployment.spec): unknown field "replica" in io.k8s.api.apps.v1.DeploymentSpec'
        - 'failed to create typed patch object (shop/small; shop.example.com/v1, Kind=Widget): .spec.colour: field not declared in schema'
      no_match: 'Warning: unknown field "spec.colour"'
