#!/bin/bash
# Stands in for ci-operator: runs its arguments as a test step, then the shipped
# post step. When interrupted it deletes the test's pod, and still runs the post step.

echo "Running step e2e-test."
pod -step e2e/test "$@" &
step=$!
trap 'kill -TERM "${step}"' INT TERM
wait "${step}"
status=$?
trap '' INT TERM
wait

echo "Running step e2e-whyred-report."
pod -step e2e/whyred-report bash -c "set -eu
$(< "${POST_STEP}")" || exit
exit "${status}"
