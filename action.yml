name: ctrlvet
description: Reviews a Kubernetes controller for ignored pause, mixed certificate issuers and unbounded pruning.
branding:
  icon: shield
  color: blue

inputs:
  token:
    description: Reads the pull request. Read-only is enough, so forks work.
    default: ${{ github.token }}
  path:
    description: A checked-out folder to check. Without it, a pull request is read through the API.
    default: ""
  base:
    description: With a checkout, the git ref to compare with. Defaults to the pull request's or merge group's base.
    default: ""
  config:
    description: A config file to use instead of the base branch's .github/ctrlvet.yml.
    default: ""
  policy:
    description: A policy file. Without it, only a pull request that is read through the API gets its owner's policy.
    default: ""
  sarif-file:
    description: Also write the report here, as SARIF.
    default: ""
  fail-on:
    description: The least severity that fails the step. One of error, warning and note.
    default: error

runs:
  using: composite
  steps:
    # Values go through the environment, so that none is ever read as shell code.
    - name: Check
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        CHECK_PATH: ${{ inputs.path }}
        CHECK_BASE: ${{ inputs.base }}
        CHECK_CONFIG: ${{ inputs.config }}
        CHECK_POLICY: ${{ inputs.policy }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        FAIL_ON: ${{ inputs.fail-on }}
        HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        PULL_NUMBER: ${{ github.event.pull_request.number }}
        EVENT_BASE: ${{ github.event.pull_request.base.ref && format('origin/{0}', github.event.pull_request.base.ref) || github.event.merge_group.base_sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
