# How programs word things, for the lines that no rule knows.
#
#   words     whole words or phrases in any case; a final * allows any ending
#   prose     true: a word inside a path or an identifier does not count
#   patterns  Go regular expressions, for the line without its prefix

# The line reports that something went wrong. Every plain line of a log is tried
# against these words, and is kept if it has one.
error:
  prose: true
  words: [
    error, errors, err!, fail, fails, failed, failure, failures, failing, fatal, panic, exception, abort, aborted, aborting, crash*,
    cannot, can't, can not, could not, couldn't, unable, denied, invalid, illegal, not found, no such, missing, refused, rejected, forbidden, unauthorized,
    unexpected*, expected, unbound variable, killed, segmentation, timed out, mismatch*, undefined, unknown, unrecogni*, unsupported, unresolved, unreachable,
    not set, not supported, not allowed, not permitted, not defined, not installed, not ready, not available, not match, not exist, not contain, not a valid,
    doesn't, didn't, does not, did not, isn't, is not a, must, exceeded, exceeds, insufficient, conflict*, corrupt*, broken, violat*, assert*, out of memory,
    no space left, too many, too long, too large, already exists, giving up, gave up, never, bad, wrong, incorrect, malformed, incompatible, offense*, panicked,
    timeout waiting, timeout while, timeout exceeded, timeout reached, no rule to make, ambiguous, temporarily unavailable,
    is a directory, not a directory, read-only file system, resource busy, file busy, not empty,
  ]
  patterns:
    - &none-found '(?i)\bno (?:\S+ ){1,3}found\b'
    # The go command names the module or package first, and then any error of the network or of git.
    - &go-module '^go: \S+(?:@\S+:| imports$| requires$| \(replaced by )'

# The line says why, and not only that something failed.
why:
  prose: true
  words: [
    cannot, can't, could not, couldn't, unable to, denied, invalid, illegal, not found, no such, missing, refused, forbidden, unauthorized, unexpected, expected,
    unbound variable, segmentation, mismatch*, undefined, unknown, unrecogni*, unsupported, unresolved, not set, not supported, not allowed, not permitted,
    not defined, not installed, not match, not exist, not contain, doesn't, does not, must, exceeded, exceeds, insufficient, conflict*, corrupt*, out of memory,
    no space left, too many, too long, too large, already exists, malformed, incompatible, because, caused by, due to, required, requires, syntax, killed, no rule,
    ambiguous, temporarily unavailable,
  ]
  patterns: [*none-found]

# The line has the form that tools give their errors.
errorform:
  patterns:
    - '^\W{0,4}(?i:error|fatal|panic|failed|failure|fail)\b\W{0,2}[:!\]]'   # error: …, [ERROR] …
    - '^(?:Caused by: )?[\w.:$]*(?:Error|Exception)(?: \(\w+\)| \[\w+\])?: ' # KeyError: 'name'
    - '^[\w./+-]+(?:\[\d+\])?: (?:line \d+|\d+|(?i:error|fatal)): '          # run.sh: line 4: oc: command not found
    - '\b(?i:error)(?: [A-Z]+\d+| at \S+(?: \S+)?)?: |^Exception in thread|panicked at'  # a.cs(3,1): error CS0246: …
    - '(?:^|\s)(?:FAIL|FAILED|ERROR!?)(?:\s|$)| failed on line \d'
    - '^[a-z][\w.+-]*: .*: [A-Z][a-z]+ [a-z]'                               # cat: a.txt: No such file or directory
    - '^[a-z][\w.+-]*(?: \S+)?: .*\berror$'                                 # exec /bin/sh: exec format error
    - '^(?:Unable to|Could not|Cannot|Failed to) [^:]+: '                    # Unable to connect to the server: …
    - '^\S+ \*\*\* .*\. Stop\.$|^npm error [A-Z]|^==\d+==ERROR'               # make, npm, sanitizers
    - *go-module
    - '^"(?:msg|message|error|stderr)": "'                                  # Ansible's result
    - '^(?:!+ |E: |✗|✖|✘|❌|\d+:\d+ +error )'

# The error is on the next line.
heading:
  patterns: ['^\W*(?:\d+\) )?(?:Failures?|FAILURES?):$', '(?i)^\W*(?:\d+\) )?(?:(?:\w+ ){0,2}errors?|failed tests|tests in error|issues?|offenses|caused by|what went wrong|\d+ errors? occurred)(?::| :-\()$|^\d+ failing$|^\w+ aborted!$|^error during \w+:$']

teststart:
  patterns: ['^=== (?:RUN|CONT) |^started: \(?\d']

tableheader:
  patterns: ['^(?:NAME|NAMESPACE|ID|GROUP|KIND)(?: [A-Z][A-Z()/-]+){2,}$']

# The line points into a source file, as a compiler or a linter does.
location:
  patterns: ['^\W{0,6}\S+\.[a-z]\w*(?::\d+(?::\d+)?:? |\(\d+,\d+\): )']

# The line names a place in a source file somewhere in its text.
mentionsplace:
  patterns: ['[\w-]\.[a-z]{1,5}(?::\d+| line \d+)|on line \d']

# Something else did not happen in time, or did not answer. The reason lies elsewhere.
wait:
  words: [
    timed out, time out, deadline exceeded, in time, gave up, giving up, never, not ready, not yet ready, not available, not yet available, not running,
    to be ready, to become ready, to be available, to become available, to be running, to become running, failed to wait, failed waiting, failure waiting, error waiting,
    connection refused, connection reset, no route to host, unable to connect, unable to handle the request, service unavailable, serviceunavailable, no endpoints,
    "etcdserver:", EOF, did not become, didn't become, did not reach, did not start, did not come, didn't come,
  ]
  patterns:
    - 'did(?: not|n''t) \w+ within'
    # Not "wrong default for field timeout: got 3".
    - &timeout '(?i)(?:i/o|handshake|gateway|after|with|\ba|suite|client\.|condition) ?timeout\b|\btimeout ?(?:\S+ )?(?:waiting|while|after|exceeded|expired|reached|elapsed|occurred|on|for|error|exception)\b|(?:^|: )timeout(?:$|[^:\w])'

# A wait ran out.
expired:
  words: [timed out, time out, deadline exceeded, in time, gave up, never, failed to wait, failed waiting, did not become, didn't become, did not come up, didn't come up, waiting for]
  patterns: [*timeout]

# The scheduler's reason, when nodes are lost.
lostnode:
  words: [node.kubernetes.io/unreachable, node.kubernetes.io/not-ready, NodeLost]

# What a script prints each time round a loop in which it waits.
poll:
  words: [wait*, ready, available, attempt*, retry*, retries, pending, state, status, sleep*]

retry:
  words: [retrying, will retry, trying again, try again in, retry in, retries remaining, retries left, will try again]
  patterns: ['(?i)\b(?:attempt|try|retry) #?\d+(?: of |/)\d+']

# The program says that it goes on in spite of the error.
tolerated:
  words: [ignoring, continuing, non-fatal, as expected, is expected, falling back]

# The line is not an error, whatever other words it has.
harmless:
  words: [ignored, skipping, AsExpected, deprecat*, warning, warnings, warn, optional dependency]
  patterns:
    - '^\W{0,4}(?i:ok|pass(?:ed)?|success|note|hint|info|debug|notice)\b'
    - '^(?:✓|✔|√)|\bXFAIL\b|(?i:expected failed test)|[a-z]Warning: '
    - '(?i)\b(?:0|no|without) (?:errors?|failures?|failed|failing|offenses)\b|(?:errors?|failures?|failed)"? ?[:=] ?(?:0\b|null|false|\[\]|"")'
    - '(?:\.\.\.? ?|\s)(?:ok|OK|PASSED|[Dd]one\.?)(?: +[(\[][^()]*[)\]])?\.?$|^[\d.]+m?s - '
    - '^(?:Downloading|Download|Downloaded|Installing|Fetching|Using|Compiling|Collecting|Unpacking|Selecting|Setting up|Preparing|Checking|checking|Running|Starting|Building|Copying|Removing|Get:\d+|go: downloading) '

# The line says that the error above it does not matter.
excuse:
  patterns: ['^\.\.\.ignoring$', '^g?make.* Error \d+ \(ignored\)$']

# The line only counts failures, or says that a program failed.
summary:
  patterns:
    - '(?i)^\W*(?:[\w./-]+:? ){0,4}(?:has |have |was )?(?:failed|failure|errored|aborted|aborting)\W*(?:(?:in|after) [\w. ]+)?$'
    - '(?i)\b(?:exit(?:ed|ing)?|return(?:ed)?|failed|completed|finished|terminated|ended)(?: with)?(?: an?)?(?: non-?zero)?(?: (?:exit|error|return))?(?: (?:status|code|value))[ :=(]*-?\d+\W*$|non-?zero (?:exit|status|code|return)'
    - '(?i)^\W*(?:\w+:? ){0,3}\d+ (?:\w+ )?(?:errors?|failures?|failed|failing|problems?|tests?|examples?|specs?|files?|offenses?)\b'
    - '(?i)^\W*(?:errors?|failures?|failed \w+|fatal)\W*$|errors? occurred:?$|one or more \w+ failed|completed with (?:phase|status)|failed \(rc=\d+\)|failed with message:$'
    - '(?i)see also|see previous error|broken pipe|(?:see|check) (?:the )?(?:\w+ )?(?:logs?|output|above)|for (?:more|further) (?:details|information)|for logs run|re-?run with|complete log of this run'
    - '(?i)\b\d+ (?:\w+ )?(?:failed|failures?|errors?|problems?|violations?)[,.)]|\b(?:failed|failures?|errors?):? \d+[,/]|(?:compilation|build|tests?|suite) (?:failed|failure)\W*$|failed test summary|^failed \w+: '
    - '^(?:npm|yarn) ERR!|(?i)^\W*(?:error: )?command failed(?:: +[#/$]| with (?:status|exit code))'
    - '\bexited with \d+\.?$|(?i)failed with an exception|encountered one or more errors\b[^:]*$|^(?:try running|please refer to) '
    # The closing lines of prove, sbt, xcodebuild, Cabal and Common Test.
    - '^Result: FAIL|^Failed \d+/\d+ |^Total time: |\*\* [A-Z ]+ FAILED \*\*|^Executed \d+ tests?, |^Test suite \S+ FAIL|FAILED test case \d'

# A summary line that at least names what failed.
namesfailure:
  patterns: ['(?i)[^:] failed\W*(?:exit (?:status|code):? \d+)?$']

# What runners print around any failure.
wrapper:
  patterns:
    - '^[\W_\d]*$'
    - '^g?make(?:\[\d+\])?: (?:Leaving|Entering|Target .* not remade)|^\S+:\d+: recipe for target'
    - '^(?:Link to (?:step|job) on registry|Some steps failed|Ran for \d|Step (?:phase )?\S+ (?:failed|succeeded) after|Running (?:step|multi-stage)|Logs for container|Releasing leases|Reporting job state)'
    - '^(?:Container \S+ (?:in pod \S+ failed, exit|exited with) code|Process (?:gracefully exited|did not exit)|Error executing test process|Another process exited)'
    - '\(failed containers: |because a previous step failed|^The command ".*" (?:failed|exited)|^(?:Done\. )?Your build (?:exited|has been)'
    - '^(?:#\d+ ERROR: process|-> \[Help|Cleaning up|Done cleaning|Copying artifacts|Copied [\d.]+|travis_(?:time|fold):)'

# A command that a shell echoes, under "set -x" or at a prompt.
trace:
  patterns: ['^\++(?: [\d:.]{8,} \S+:\d+| ?\([^)]*\):)? ', '^\$ ', '^\+\++[a-z]']

# The line quotes other text, and is not the program's own message.
quoted:
  patterns:
    - '^(?:\d+ ?)?\|(?: |$)'                                                  # source code, from gcc, clang, rustc or Babel
    - '^[0-9a-f]{7,40} [A-Z(]|^\[\S+ (?:\(root-commit\) )?[0-9a-f]{7,}\] '    # git log --oneline, git commit
    - '^ok \d+ |^# Subtest: | \.\.\. (?:ok$|skipped |expected failure$)|\| PASS \|$'  # the name of a test that did not fail
    - '^[-dl][-r][-w][-xsS][-r][-w][-xsS][-r][-w][-xtT][.+@]? +\d'            # ls -l
    - '^--?[A-Za-z][\w-]*(?:, --[\w-]+)?(?:[= ]\S+)? [a-zA-Z(]'               # an option in a help text
    - '^[a-z\[(!@./][^:]*&& [({]? ?echo '                                     # a script, as make echoes it

# The line shows progress. An error may follow on the same line.
meter:
  patterns: ['--:--:--|\d% ?[\[|(]|\[[=#]{3,}>? *\]|\d ?[kKM]i?B/s']

# A script turns from its work to cleaning up, or to collecting what may explain a failure.
cleanup:
  patterns:
    - '^\++ (?:\S+ \S+ +)?[\w:./-]*(?i:clean_?up|tear_?down|on_?exit|exit_?handler|post_?mortem|gather|collect|dump)[\w:.-]*(?: |$)'
    - '(?i)^\W*(?:cleaning up|tearing down|(?:running|starting) (?:clean-?up|teardown)|post-mortem|(?:collecting|gathering|dumping) .*(?:logs|artifacts|debug|diagnostics|state))'

# What is indented below this line is a commit's message or a help text.
opensquotation:
  patterns: ['^Date: [A-Z][a-z][a-z] ', '^(?:Usage|usage|USAGE):', '^(?:(?:Global |Available )?(?:Flags|Options|Commands)|Examples):$']

# A program and its first option, or the start of a shell's compound command.
command:
  patterns: ['^[a-z./][\w./+-]* (?:[a-z][\w-]* ){0,2}--?[A-Za-z]', '^(?:if|elif|while|until|for) .*; ?(?:then|do)\b']

# What runners and shells print after their verdict.
closing:
  patterns:
    - '^\? \S+ \[no test files\]$|^(?:\S+ )?coverage: |^Ginkgo ran \d|^--- SKIP'    # go test, Ginkgo
    - '^(?:#|ℹ) \w+ [\d.]+$|^1\.\.\d+$|^Files=\d+, Tests=\d'                        # TAP
    - '^OK(?:$| \()|^\d+ (?:pending|skipped)$|^\d+ steps? \(|^Randomized with seed' # unittest, Mocha, Cucumber, RSpec
    - '^(?:Snapshots:|Time:|Duration|Start at|Done in|Total Test time \(real\) =) \d|^Ran all test suites|^\d+ actionable tasks?: '
    - '^Tests Summary\.\.\.$|^- (?:Passed tests \d+|Skipped tests \d+|Failed tests 0)$|^FLAKY \d+/\d+ \['  # Chainsaw, nextest
    - '(?i)\b(?:done|finished|completed?|succeeded)[.!]*$'
    - '^go: (?:downloading|finding) '
    - '^==== END logs for container '                                             # kubectl cluster-info dump
    - '^(?:real|user|sys) \d+m|^\d+m[\d.]+s$|^g?make(?:\[\d+\])?: (?:Nothing to be done|.* is up to date)'

# The job's own steps are over, and what follows is the CI system's. GitHub Actions prints this.
epilogue:
  patterns: ['^Post job cleanup\.$']

# A test's result in the JSON that an extension of openshift-tests prints.
passed:
  patterns: ['^"result": "passed"']

# A line of a JSON or YAML document.
field:
  patterns: ['^"[\w./-]+": |^(?:- )?[\w./-]+:(?: \S+)?$|^(?:true|false|null),?$']

# A traced shell builtin, which runs no other program.
builtin:
  patterns: ['^(?:(?:echo|printf|sleep|for|while|local|test|date|seq|grep|wc|true|continue)\b|\W|\w+=)']

echo:
  patterns: ['^\++ (?:\S+ \S+ +)?(?:echo|printf) ']

# A script notes a failure, to exit with it after its clean-up.
savedexit:
  patterns: ['^\++ (?i:\w*(?:rc|ret|status|result|code))=[1-9]\d*$']

stack:
  patterns:
    - '^(?:at |from |File ")\S.*[:( ]\d+|^\S+:\d+:in `[^'']*''$|^at \S+\(.*\)$'
    - '^(?:goroutine \d|created by |#\d+ +0x|# \S+:\d+:in |\.\.\. \d+ more|Traceback \(most)'
    - '^\S+\.go:\d+(?: \+0x\w+)?$|^[\w./-]+\.[\w.(*)]+\(.*\)$'

# The script's final exit; what follows is clean-up. "exit status 1" does not count, since a retry may follow.
finalexit:
  patterns:
    - '^g?make(?:\[\d+\])?: \*\*\* '
    - '^\++ (?:\S+ \S+ +)?(?:exit|EXIT_VALUE=) ?[1-9]'
    - 'wrapped process failed|could not start the process|[Pp]rocess completed with exit code|Job failed: exit code|script returned exit code|marked build as failure'
    - '(?i)(?:clean-?up|trap|handler).*\bexit (?:code|status):? [1-9]'
    - '^The command ".*" (?:failed and )?exited with [1-9]|Something went wrong: encountered|unreachable=\d+ +failed=[1-9]'

# A script or a build tool names a command that has failed.
commandexit:
  patterns: ['\S (?:failed|exited) with (?:exit )?(?:code|status):? [1-9]']

# A script gives up on purpose, so what it printed last is its reason, whatever the words.
ownexit:
  patterns: ['^\++ (?:\S+ \S+ +)?(?:exit|return) [1-9]']

# A step that has failed leaves files unwritten, and what comes next complains of that.
missingfile:
  words: [no such file, cannot stat, does not exist, not found]

# The name of a test that expects a request to be refused, or a pod to fail.
negativetest:
  words: [
    reject*, deny*, denies, denied, forbid*, disallow*, prevent*, should block, blocks, blocked, invalid, should not, shouldn't, cannot, should fail, negative,
    exceeded quota, resourcequota, resource quota, immutab*, nonexist*, non-exist*, unschedulable, predicates, crashloop*, crash loop*, oom*, backoff, back-off,
  ]
  patterns: ['(?i)fails? (?:to|when|if|with)|ShouldNot|ShouldFail']

# A failure that holds an error only as a value, compared with another.
comparison:
  words: [to contain substring, to match error, to match regular, want, wanted, does not contain, "not equal:", error message not equal, did not raise]
  patterns: ['(?i)expected (?:an )?(?:error|err\b)(?:[^:]|$)|assert .* in ']

# A failure that says that an error was not expected.
unexpected:
  words: [unexpected error, expected success, to succeed, not to have occurred]
