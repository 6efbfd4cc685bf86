#!/usr/bin/env bash
# The Action's only step. action.yml passes its inputs as environment variables.
set -euo pipefail

action_root=$(dirname "$0")/..

refuse() {
  echo "::error title=ctrlvet::$1"
  exit 2
}

# A checkout that lacks the pull request would be compared with the base, which it is, and pass.
require_pull_request_in() {
  local folder=$1 base=$2
  contains() { git -C "$folder" merge-base --is-ancestor --end-of-options "$2" "$1" 2>/dev/null; }
  contains HEAD "${HEAD_SHA:-}" && return
  if [ "${GITHUB_EVENT_NAME:-}" = pull_request_target ] || { [ -n "${PULL_NUMBER:-}" ] && contains "$base" HEAD; }; then
    refuse "The checkout does not hold the pull request. Leave out path and base, so that it is read through the API, or check out its head with fetch-depth: 0."
  fi
}

options=(--format=github)
[ -z "${CHECK_CONFIG:-}" ] || options+=("--config=$CHECK_CONFIG")
[ -z "${CHECK_POLICY:-}" ] || options+=("--policy=$CHECK_POLICY")
[ -z "${SARIF_FILE:-}" ] || options+=("--sarif-file=$SARIF_FILE")
[ -z "${FAIL_ON:-}" ] || options+=("--fail-on=$FAIL_ON")

if [ -n "${PULL_NUMBER:-}" ] && [ -z "${CHECK_PATH:-}${CHECK_BASE:-}" ]; then
  # The result goes on the event's commit, which is no longer the newest after a push or in a re-run.
  options+=("--pr=$GITHUB_REPOSITORY#$PULL_NUMBER" ${HEAD_SHA:+"--head=$HEAD_SHA"})
else
  folder=${CHECK_PATH:-.}
  base=${CHECK_BASE:-${EVENT_BASE:-}}
  # An empty workspace would pass with nothing checked.
  if [ -d "$folder" ] && [ -z "$(ls -A -- "$folder")" ]; then
    refuse "There is nothing to check. Run actions/checkout with fetch-depth: 0 before ctrlvet."
  fi
  require_pull_request_in "$folder" "$base"
  options+=(${base:+"--base=$base"} -- "$folder")
fi

if [ ! -e "$action_root/dist/ctrlvet.js" ]; then
  echo "Building ctrlvet from source. The tags action-v* are prebuilt, and skip this."
  (cd "$action_root" && unset GITHUB_TOKEN && npm ci --ignore-scripts --include=dev --no-audit --no-fund && npm run --silent build) || exit 2
fi
exec node "$action_root/dist/ctrlvet.js" check "${options[@]}"
