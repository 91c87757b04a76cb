# Compilers, linters, verify scripts and image builds, and the downloads that they make.
version: 1
shared:
  - &broken-code
    category: build-failure
    stage: build
    retest: "no"
  - &download
    category: ci-infrastructure
    stage: build
    retest: "yes"
    owner: the CI platform team
rules:
  - id: dependency-download
    <<: *download
    match:
      - '(?:^|: )go: (?:downloading )?(?P<detail>.*(?:i/o timeout|connection re(?:set|fused)|handshake timeout|unexpected EOF|no such host|Service Unavailable|Bad Gateway|Gateway Time-?out|Internal Server Error|Too Many Requests|stream error|server misbehaving|name resolution).*)'
      - '(?P<detail>\S+@v[\w.+-]+: (?:Get|reading|read|verifying \S+) .*(?:i/o timeout|connection re(?:set|fused)|handshake timeout|unexpected EOF|no such host|Service Unavailable|Bad Gateway|Gateway Time-?out|Internal Server Error|Too Many Requests|stream error|server misbehaving|name resolution).*)'
      - '(?P<detail>(?:Failed to download (?:metadata for repo|packages)|Error downloading packages|Cannot download repomd\.xml|Cannot retrieve (?:repository metadata|metalink)|Could not retrieve mirrorlist|Failed to synchronize cache for repo|\[Errno 256\] No more mirrors to try).*)'
      - '(?P<detail>(?:E: Failed to fetch http|Temporary failure resolving ).*)'
      - '(?P<detail>npm (?:ERR!|error) (?:network .*|code (?:ETIMEDOUT|ECONNRESET|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ERR_SOCKET_TIMEOUT|E50\d|E429)))'
      - '(?P<detail>(?:error (?:An unexpected error occurred: "|Error: )?https://.*(?:ESOCKETTIMEDOUT|ETIMEDOUT|ECONNRESET|Request failed "50\d)|ReadTimeoutError: HTTPSConnectionPool|Could not transfer artifact .*(?:timed out|Connection reset|50\d|Unknown host)|Error downloading \[http).*)'
    subject: download/dependency
    summary: 'A dependency could not be downloaded: {detail}'
    examples:
      match:
        - 'go: example.com/lib@v1.2.3: Get "https://modules.example.com/example.com/lib/@v/v1.2.3.zip": dial tcp 192.0.2.1:443: i/o timeout'
        - 'Error: Failed to download metadata for repo ''baseos'': Cannot download repomd.xml: All mirrors were tried'
        - 'main.go:8:2: example.com/lib@v1.2.3: reading https://modules.example.com/example.com/lib/@v/v1.2.3.zip: 502 Bad Gateway'
        - 'E: Failed to fetch http://mirror.example.com/pool/main/j/jq.deb Connection timed out'
        - 'npm error code ECONNRESET'
        - 'ReadTimeoutError: HTTPSConnectionPool(host=''files.example.com'', port=443): Read timed out.'
      no_match: 'go: downloading example.com/lib v1.2.3'

  # Go prints a proxy's answer on the line below the module (HTTPError in src/cmd/go/internal/web/api.go).
  - id: module-requested
    kind: context
    match: '(?P<module>[\w./~-]+)@v[\w.+/-]+: reading https?://\S+: \d{3} '
    examples:
      match: 'go: example.com/lib@v1.2.3: reading https://modules.example.com/example.com/lib/@v/v1.2.3.mod: 404 Not Found'
      no_match: 'go: downloading example.com/lib v1.2.3'

  - id: module-proxy-failed
    <<: *download
    match: '^(?P<detail>server response: .*(?:timed out|timeout|temporarily unavailable).*)'
    subject: download/dependency
    summary: 'The Go module proxy failed[ to serve {module}]: {detail}'
    examples:
      match: 'server response: not found: fetch timed out'
      no_match: 'server response: not found: example.com/lib@v9.0.0: invalid version: unknown revision v9.0.0'

  # This matches only well-known hosts that should always resolve, and a resolver that times out on the cluster's own API.
  - id: name-lookup-failed
    category: ci-infrastructure
    weak: true
    transient: true
    match:
      - '(?P<detail>lookup api\.\S+ on \S+:53: (?:read|write|dial) udp \S+ i/o timeout)'
      - '(?P<detail>lookup (?:[\w.-]*\.)?(?:googleapis\.com|github\.com|quay\.io|docker\.io|k8s\.io|redhat\.(?:com|io)|microsoftonline\.com|management\.azure\.com|(?:sts|iam|ec2|s3|route53)(?:\.[\w-]+)?\.amazonaws\.com)(?: on \S+:53)?: (?:no such host|server misbehaving|.*i/o timeout|Temporary failure in name resolution))'
      - '(?P<detail>HTTPSConnectionPool\(host=''(?:[\w.-]*\.)?(?:googleapis\.com|github\.com|quay\.io|redhat\.com|microsoftonline\.com|amazonaws\.com)''.*(?:Name or service not known|Temporary failure in name resolution).*)'
      - '(?P<detail>curl: \(6\) Could not resolve host: (?:[\w.-]*\.)?(?:github|githubusercontent|google|googleapis|openshift|redhat)\.com)\b'
    subject: dns/lookup
    signature: lookup
    retest: "yes"
    owner: the CI platform team
    summary: 'A DNS lookup failed: {detail}'
    examples:
      match:
        - 'Get "https://api.ci.example.com:6443/api": dial tcp: lookup api.ci.example.com on 172.30.0.10:53: read udp 10.1.2.3:4711->172.30.0.10:53: i/o timeout'
        - 'failed to refresh cached credentials: dial tcp: lookup sts.us-east-1.amazonaws.com on 172.30.0.10:53: no such host'
        - 'There was a problem refreshing your current auth tokens: HTTPSConnectionPool(host=''oauth2.googleapis.com'', port=443): Max retries exceeded with url: /token (Caused by NewConnectionError(''[Errno -2] Name or service not known''))'
        - 'curl: (6) Could not resolve host: github.com'
      no_match:
        - 'dial tcp: lookup api.ci.example.com on 172.30.0.10:53: no such host'
        - 'dial tcp: lookup web.shop.svc on 172.30.0.10:53: read udp 10.1.2.3:4711->172.30.0.10:53: i/o timeout'

  - id: tool-download
    <<: *download
    weak: true
    transient: true
    match:
      - '(?P<detail>curl: \((?:6|18|35|56|92)\) .*)'
      - '(?P<detail>curl: \(22\) The requested URL returned error: (?:50\d|429).*)'
      - '(?P<detail>wget: (?:unable to resolve host|download timed out|server returned error: HTTP/\S+ (?:50[0234]|429)).*)'
      - '(?P<detail>(?:Error response from daemon: (?:toomanyrequests|Get "?https://\S+ .*(?:[Tt]imeout|no such host)|received unexpected HTTP status: 50\d)|ServiceException: 50\d).*)'
      # GNU wget's "DATE TIME ERROR 502: Bad Gateway.", once its time and level are taken off.
      - '^(?P<detail>(?:500: Internal Server Error|502: Bad Gateway|503: Service (?:Temporarily )?Unavailable|504: Gateway Time-?out|429: Too Many Requests))\.$'
    unless: 'pull image|localhost|127\.0\.0\.1|\.svc\b|\.apps\.|cluster\.local'
    subject: download/tool
    summary: 'A download failed: {detail}'
    examples:
      match:
        - 'curl: (6) Could not resolve host: downloads.example.com'
        - 'wget: server returned error: HTTP/1.1 503 Service Unavailable'
        - '2026-01-05 10:00:00 ERROR 502: Bad Gateway.'
        - 'curl: (22) The requested URL returned error: 503'
        - 'Error response from daemon: received unexpected HTTP status: 502 Bad Gateway'
      no_match:
        - 'curl: (6) Could not resolve host: web.shop.svc'
        - '2026-01-05 10:00:00 ERROR 404: Not Found.'

  - id: builder-registry
    <<: *download
    match:
      - '(?P<detail>(?:error: build error: )?(?:[Ff]ailed to (?:push|pull) image: |(?:error )?creating build(?:ah builder| container): |failed to resolve source metadata for |failed to copy: httpReadSeeker|[Ee]rror (?:pushing|committing) image).*(?:i/o timeout|connection re(?:set|fused)|handshake timeout|unexpected EOF|no such host|network is unreachable|no route to host|Service Unavailable|Bad Gateway|Gateway Time-?out|Internal Server Error|toomanyrequests|Too Many Requests|unauthorized|status(?: code)?:? 50\d).*)'
      - '(?P<detail>error: build error: no such image.*)'
    unless: 'Failed to pull image "'
    subject: registry/build
    summary: 'The image build could not reach its registry: {detail}'
    examples:
      match:
        - 'error: build error: Failed to push image: writing blob: received unexpected HTTP status: 504 Gateway Time-out'
        - 'error: build error: no such image'
      no_match:
        - 'Warning: Pull failed, retrying in 5s ...'
        - 'Failed to pull image "registry.example.com/app:v2": failed to copy: httpReadSeeker: failed open: 503 Service Unavailable'

  # containerd's fetcher, as BuildKit reports it. The registry or its mirror has the manifest, but not a blob that it lists.
  - id: image-layer-missing
    <<: *download
    match: '(?P<detail>could not fetch content descriptor \S+ .*from remote: not found)'
    unless: 'Failed to pull image "'
    subject: registry/build
    signature: layer missing
    summary: 'The registry is missing an image layer that the build needs: {detail}'
    advice: If it repeats, push that image again, or pull it from its own registry instead of a mirror.
    examples:
      match: 'error: failed to solve: failed to compute cache key: failed to copy: httpReadSeeker: failed open: could not fetch content descriptor sha256:0a1b2c (application/vnd.oci.image.layer.v1.tar+gzip) from remote: not found'
      no_match:
        - 'error: failed to solve: failed to compute cache key: "/bin/app": not found'
        - 'Failed to pull image "registry.example.com/app:v2": could not fetch content descriptor sha256:0a1b2c (application/json) from remote: not found'

  # oc, and the tools built on go-containerregistry: ko, crane, cosign.
  - id: registry-unavailable
    <<: *download
    transient: true
    match:
      - 'unable to (?:read image|retrieve source image|connect to image repository|push|upload blob \S+ to) (?:\w+://)?(?P<host>[\w.:-]+)/\S*.*?: (?P<detail>[^:]*(?:Client\.Timeout|i/o timeout|handshake timeout|connection reset|no such host|deadline exceeded|toomanyrequests|unexpected HTTP status: 50\d).*)'
      - '(?:GET|HEAD|PUT|POST|PATCH) https://(?P<host>[\w.:-]+)/v2/\S*: (?P<detail>(?:unexpected status code (?:50\d|429)|TOOMANYREQUESTS).*)'
    subject: registry/{host}
    signature: unavailable
    summary: 'Registry {host} did not serve an image: {detail}'
    advice: 'If it repeats, tell the owners of {host}.'
    examples:
      match:
        - 'error: unable to read image registry.example.com/ci/release:4.20: Get "https://registry.example.com/v2/": net/http: TLS handshake timeout'
        - 'Error: GET https://images.example.com/v2/static/manifests/latest: unexpected status code 503 Service Unavailable'
      no_match: 'error: unable to read image registry.example.com/ci/release:4.20: manifest unknown'

  # A SIGKILL in a build nearly always comes from the kernel's OOM killer.
  - id: process-killed
    category: ci-infrastructure
    transient: true
    match:
      - '^(?P<detail>make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(?P<name>[^\]]+)\] (?:Killed|Error 137))'
      - ': line \d+: +\d+ (?P<detail>Killed +(?P<name>\S+).*)'
      - '(?P<detail>\S+/(?P<name>compile|link|vet): signal: killed)'
      - '(?P<detail>Killed signal terminated program (?P<name>\S+))'
    # A script kills its own helpers when it is done with them.
    unless: 'Killed +(?:sleep|tail|watch|timeout) |port-forward| proxy\b| logs? -f| --watch| -w\b'
    subject: process/{name}
    signature: killed
    owner: the owners of the job's configuration
    summary: 'A process was killed, most likely because memory ran out: {detail}'
    advice: Raise the step's memory in the job's configuration, unless the change itself made {name} use more.
    examples:
      match:
        - 'make: *** [Makefile:40: vet] Killed'
        - 'hack/build.sh: line 31: 412 Killed go build ./...'
        - 'example.com/app/pkg/api: /usr/lib/go/pkg/tool/linux_amd64/compile: signal: killed'
        - 'g++: fatal error: Killed signal terminated program cc1plus'
      no_match:
        - 'hack/e2e.sh: line 80: 412 Killed kubectl port-forward svc/web 8080'
        - 'make: *** [Makefile:40: e2e] Terminated'

  - id: lint-error
    <<: *broken-code
    state: Diagnostic Severity=error Lint
    subject: file/{name}
    summary: 'The linter reports: {detail}'
    examples:
      match: Diagnostic Severity=error Lint
      no_match: Diagnostic Severity=error

  - id: compiler-error
    <<: *broken-code
    state: Diagnostic Severity=error
    explained_by: [ci-infrastructure]
    subject: file/{name}
    summary: 'The compiler or linter reports: {detail}'
    examples:
      match: Diagnostic Severity=error
      no_match: Diagnostic Severity=warning

  - id: not-formatted
    <<: *broken-code
    state: Changes Form=Gofmt
    subject: file/{name}
    summary: 'A file is not formatted with gofmt: {detail}'
    advice: 'Run `gofmt -w {name}`, and commit the result.'
    examples:
      match: Changes Form=Gofmt
      no_match: Changes Form=Diff

  # Many scripts print a diff or git status and go on, so this counts only when it is the likeliest reason in the failed output.
  - id: files-changed
    <<: *broken-code
    weak: true
    state: Changes Form=(?:Diff|Status)
    subject: file/{name}
    summary: 'A check found uncommitted changes: {detail}'
    advice: Run the step's generator or formatter on your machine, and commit what git status then lists.
    examples:
      match: [Changes Form=Diff, Changes Form=Status]
      no_match: Changes Form=Gofmt

  - id: go-module
    <<: *broken-code
    # What follows "; to add it:" is a command, and not part of the reason.
    match:
      - '(?P<detail>go: inconsistent vendoring in \S+:?)'
      - '(?P<detail>(?:go: )?updates to go\.(?:mod|sum) needed)'
      - '(?P<detail>(?:\S+: )?missing go\.sum entry[^;\n]*)'
      - '(?P<detail>go: errors parsing \S*go\.mod:?)'
      - '(?P<detail>(?:no required module provides package|cannot find module providing package|cannot find package ")[^;\n]*)'
      - '(?P<detail>\S+@\S+: (?:invalid version: |checksum mismatch|.*unknown revision ).*)'
      - '(?P<detail>.*import cycle not allowed.*)'
    continues: true
    subject: module/go.mod
    summary: 'The Go modules do not resolve: {detail}'
    advice: Run go mod tidy, and go mod vendor if the repository vendors, and commit the result.
    examples:
      match:
        - 'go: inconsistent vendoring in /src/app:'
        - 'go: updates to go.mod needed; to update it:'
        - 'main.go:8:2: missing go.sum entry for module providing package example.com/lib'
        - 'go: errors parsing go.mod:'
        - 'main.go:8:2: no required module provides package example.com/lib; to add it:'
        - 'example.com/lib@v1.9.9: invalid version: unknown revision v1.9.9'
        - 'imports example.com/app/pkg/api: import cycle not allowed'
      no_match: 'go: finding module for package example.com/lib'

  - id: wrong-toolchain
    <<: *broken-code
    match:
      - '(?P<detail>(?:go: )?\S+ requires go ?>= ?[\d.]+.*)'
      - '(?P<detail>(?:note: module requires Go|go: unknown subcommand|invalid go version|go: download go[\d.]+ .*toolchain not available|requires rustc \d|The engine "node" is incompatible|requires a different Python|invalid target release: |the Go language version \(go).*)'
      - '(?P<detail>package \S+ is not in (?:GOROOT|std) \(.*)'
    subject: toolchain/version
    summary: 'The build image has the wrong toolchain: {detail}'
    advice: Raise the build image's version (for ci-operator, in .ci-operator.yaml), or lower the one that the code asks for.
    examples:
      match:
        - 'go: go.mod requires go >= 1.24.0 (running go 1.23.9; GOTOOLCHAIN=local)'
        - 'note: module requires Go 1.24'
        - 'main.go:6:2: package iter is not in std (/usr/lib/go/src/iter)'
      no_match: go version go1.24.0 linux/amd64

  - id: package-missing
    <<: *broken-code
    match:
      - '(?P<detail>(?:Unable to find a match: |No match for argument: |Unable to locate package |nothing provides \S+ needed by|No matching distribution found for |unable to select packages:|error: Failed build dependencies:|has no installation candidate|Could not resolve dependencies for project).*)'
      - '(?P<detail>No package \S+ available\.?)'
      - '(?P<detail>npm (?:ERR!|error) (?:code (?:ERESOLVE|ETARGET|E404)|.npm ci. can only install .*|notarget No matching version.*))'
      - '(?P<detail>(?:Your lockfile needs to be updated|The lockfile would have been modified).*)'
    continues: true
    subject: package/missing
    summary: 'A package cannot be installed: {detail}'
    advice: Correct the package in the Dockerfile, or regenerate and commit the lock file.
    examples:
      match:
        - 'Error: Unable to find a match: libwidget-devel'
        - 'No package libwidget-devel available.'
        - 'npm error code ERESOLVE'
        - 'error Your lockfile needs to be updated, but yarn was run with --frozen-lockfile.'
      no_match: Package libwidget-devel is already installed.

  - id: rust-compiler
    <<: *broken-code
    match:
      - '(?P<detail>error\[E0\d+\]: .*)'
      - '(?P<detail>error: could not compile .*)'
    subject: compiler/rustc
    summary: 'The Rust build fails: {detail}'
    advice: Run cargo check, and fix its first error.
    examples:
      match:
        - 'error: could not compile `widget` (lib) due to 2 previous errors'
        - 'src/cart.rs:12:9: error[E0308]: mismatched types'
      no_match: 'warning: `widget` (lib) generated 2 warnings'

  - id: linker-or-bundler
    <<: *broken-code
    match:
      - '(?P<detail>.*undefined reference to .*)'
      - '(?P<detail>(?:ld: cannot find -l|Module not found: Error: |FATAL ERROR: .*JavaScript heap out of memory).*)'
    subject: compiler/link
    summary: 'The build fails: {detail}'
    examples:
      match:
        - '/usr/bin/ld: cannot find -lgpgme: No such file or directory'
        - 'cart.c:(.text+0x1a): undefined reference to `total'''
      no_match: linking with -lgpgme

  - id: dockerfile-error
    <<: *broken-code
    match:
      - '(?P<detail>(?:COPY failed: |checking on sources under |failed to compute cache key: |[Dd]ockerfile parse error).*)'
    subject: dockerfile/instruction
    summary: 'The Dockerfile cannot be built: {detail}'
    advice: Correct the instruction, or commit the file that it copies and check .dockerignore.
    examples:
      match: 'error: build error: building at STEP "COPY bin/app /app": checking on sources under "/tmp/build": copier: stat: "/bin/app": no such file or directory'
      no_match: 'STEP 4/6: COPY bin/app /app'

  - id: generated-files-stale
    <<: *broken-code
    match:
      - '(?i)^(?P<detail>.{0,200}(?:(?:is|are) out[ -]of[ -]date|(?:is|are) not up[ -]to[ -]date|needs? to be (?:re)?generated|need to be updated|differs? from).{0,200}(?:\brun |update-|generat|\bmake ).*)'
      - '(?i)^(?P<detail>.{0,200}(?:please|try|you (?:must|need to|should)) (?:re-?)?run(?:ning)?:? .?(?:make (?:update|generate|manifests|fmt|bundle|vendor)|\S*hack/update|go mod (?:tidy|vendor)|gofmt).*)'
      - '(?i)^(?P<detail>.{0,100}(?:uncommitted changes (?:found|detected|after)|found uncommitted changes|(?:working|git) (?:tree|directory|state) is (?:dirty|not clean)|files? (?:is|are) not (?:properly |correctly )?formatted|gofmt needs to be run|boilerplate header is wrong).*)'
    unless: '(?i)^(?:warn|npm|browserslist)|\bpip\b|caniuse'
    subject: verify/generated
    summary: 'A verify step found files out of date: {detail}'
    advice: Run the command that the message names, or else the repository's update target, and commit what git status then lists.
    examples:
      match:
        - 'api/openapi.json is out of date. Please run hack/update-openapi.sh'
        - 'Please run ''make generate'' and commit the result'
        - 'gofmt needs to be run on the following files:'
      no_match:
        - 'api/openapi.json is up to date.'
        - 'Browserslist: caniuse-lite is out of date. Please run npx update-browserslist-db'

  - id: verify-deps-failed
    kind: stop
    <<: *broken-code
    explained_by: [build-failure, ci-infrastructure]
    match:
      - 'An? discrepancy was found in go dependency metadata'
      - 'go list -mod=readonly -m all failed with the message listed above'
    subject: verify/deps
    generic: true
    summary: The check of Go dependencies found go.mod, go.sum or vendor out of date
    advice: Run go mod tidy and go mod vendor, and commit all that git status --porcelain --ignored lists.
    examples:
      match:
        - 'ERROR: An discrepancy was found in go dependency metadata or it could not'
        - 'ERROR: go list -mod=readonly -m all failed with the message listed above.'
      no_match: Checking that vendor/ is correct

  - id: module-not-on-proxy
    kind: stop
    <<: *broken-code
    match: go\.mod pins one or more Go module pseudo-versions that the Go
    subject: verify/module-proxy
    summary: go.mod pins a pseudo-version that the Go module proxy cannot resolve
    advice: The log lists the modules under this line. Have each commit tagged, and require the tag with go get MODULE@TAG.
    examples:
      match: 'ERROR: go.mod pins one or more Go module pseudo-versions that the Go'
      no_match: Checking that pinned Go module versions are resolvable on the Go module proxy

  - id: security-scan-failed
    kind: stop
    # Many builds print a scan's findings and go on.
    weak: true
    <<: *broken-code
    match:
      - '(?P<detail>Tested \d+ dependencies for known (?:issues|vulnerabilities), found [1-9].*)'
      - '(?P<detail>\b[1-9]\d* Code issues found)'
    subject: verify/security
    generic: true
    summary: 'The Snyk scan fails: {detail}'
    advice: Upgrade or fix what the scan lists above this line, or record the exception in the repository's .snyk file.
    examples:
      match: ['Tested 212 dependencies for known issues, found 2 issues, 5 vulnerable paths.', 3 Code issues found]
      no_match: Tested 212 dependencies for known issues, no vulnerable paths found.

  - id: verify-failed
    kind: stop
    <<: *broken-code
    explained_by: [build-failure, ci-infrastructure]
    match:
      - '^FAILED +(?P<name>\S*verify\S+)'
      - '^make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(?P<name>(?:[\w-]+[-.])?(?:verify|lint|golangci|vet|g?o?fmt|typecheck|staticcheck|shellcheck|tidy|licen[cs]e|check-(?:generate|diff|format))[\w.-]*)\] Error'
      - '(?P<detail>(?P<code>Code style issues found|files? would be reformatted|Your code is affected by \d|files were modified by this hook|[Ii]nvalid commit message|Running error: |can.t run linter).*)'
      - '(?P<detail>\d+ problems? \([1-9]\d* errors?, \d+ (?P<code>warning)s?\))'
    subject: verify/[{name}][{code}]
    generic: true
    summary: 'The check[ {name}] failed[: {detail}]'
    advice: Run the same check on your machine, and fix what it reports or commit what it regenerates.
    examples:
      match:
        - 'make: *** [Makefile:88: verify-codegen] Error 1'
        - 'FAILED verify-gofmt.sh 12s'
        - 'Code style issues found in 2 files.'
        - '3 problems (2 errors, 1 warning)'
      no_match: 'SUCCESS verify-codegen.sh 12s'

  - id: go-build-failed
    kind: stop
    <<: *broken-code
    explained_by: [build-failure, ci-infrastructure]
    match: '^FAIL +(?P<name>\S+) \[(?:build|setup) failed\]'
    subject: package/{name}
    generic: true
    summary: 'Package {name} does not build, so its tests did not run'
    advice: 'Run `go vet {name}` to see the compile error.'
    examples:
      match: FAIL example.com/app/pkg/api [build failed]
      no_match: FAIL example.com/app/pkg/api 0.412s

  - id: image-build-step
    kind: stop
    <<: *broken-code
    explained_by: [build-failure, ci-infrastructure]
    match:
      - '(?:error )?building at STEP "(?P<instruction>.*?)": (?P<detail>.*)'
      - 'failed to solve: .*?process "(?:/bin/\w+ -c )?(?P<instruction>.*)" did not complete successfully: (?P<detail>.*)'
      - 'The command ''(?:/bin/\w+ -c )?(?P<instruction>.*)'' returned a non-zero code: (?P<detail>\d+)'
      - '(?:executor failed running|error: build error: running) [\[''](?P<instruction>.*)[\]''](?::| failed with) (?P<detail>.*)'
    subject: build/image
    signature: '{instruction}'
    generic: true
    summary: 'The image build fails at {instruction}: {detail}'
    advice: 'Repeat it with podman build; the output of {instruction} is just above the quoted line.'
    examples:
      match:
        - 'error: build error: building at STEP "RUN make build": while running runtime: exit status 2'
        - 'failed to solve: process "/bin/sh -c make build" did not complete successfully: exit code: 2'
        - 'The command ''/bin/sh -c make build'' returned a non-zero code: 2'
        - 'error: build error: running ''make build'' failed with exit code 2'
      no_match: 'STEP 5/6: RUN make build'

  - id: cloud-build-failed
    kind: stop
    weak: true
    <<: *broken-code
    explained_by: [build-failure, ci-infrastructure, cloud-provider]
    match: 'build step (?P<number>\d+) "[^"]+" failed: step exited with non-zero status'
    subject: build/cloud-build
    generic: true
    summary: The Cloud Build failed in its step {number}
    advice: Run the command of step {number} in cloudbuild.yaml on your machine.
    examples:
      match: 'ERROR: build step 0 "builders.example.com/docker" failed: step exited with non-zero status: 2'
      no_match: 'Finished Step #0'

  - id: build-stage-failed
    kind: stop
    weak: true
    <<: *broken-code
    explained_by: [build-failure, ci-infrastructure]
    state: Stage Name=Build
    match:
      - '^make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(?P<name>build|compile|cross|binaries|docker-build|images?|build-[\w-]+)\] Error'
      - '(?P<name>Build did NOT complete successfully|Compilation failure|Failed to execute goal \S+(?:compiler|checkstyle|spotless|enforcer|formatter)\S* .*|COMPILATION ERROR|ninja: build stopped: subcommand failed|RPM build errors|error during build:|Bad exit status from \S+ \(%\w+\)|Failed to compile)'
      - 'failed to solve: (?P<name>.*)'
    subject: build/target
    generic: true
    summary: 'The build failed: {name}'
    examples:
      match:
        - 'make: *** [Makefile:20: build] Error 2'
        - 'ninja: build stopped: subcommand failed.'
        - 'failed to solve: failed to read dockerfile: open Dockerfile: no such file or directory'
        - 'Stage Name=Build'
      no_match: 'make: *** [Makefile:20: e2e] Error 2'
