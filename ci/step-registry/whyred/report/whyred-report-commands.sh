#!/bin/bash

# ci-operator puts "set -eu" in front. Nothing here may turn the job red, not even a crash.
set +e

read -r -a args <<< "${WHYRED_ARGS:-}"
if [[ -f "${WHYRED_TOKEN_PATH:-}" ]]; then
  args+=(--github-token-path "${WHYRED_TOKEN_PATH}")
fi
if [[ -n "${WHYRED_GITHUB_LOGIN:-}" ]]; then
  args+=(--github-login "${WHYRED_GITHUB_LOGIN}")
fi

whyred step --timeout 5m ${args[@]+"${args[@]}"} &
pid=$!

# Prow signals this shell. Pass that on, and stay until whyred has written its files.
trap 'trap "" INT TERM; kill -TERM "${pid}"; wait "${pid}"' INT TERM
wait "${pid}"
exit 0
