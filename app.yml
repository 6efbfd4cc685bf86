# The GitHub App's manifest, which `ctrlvet setup` registers. GitHub reads it only then: later changes
# are made in the App's settings.
name: ctrlvet
description: Reviews pull requests of Kubernetes controllers for ignored pause, mixed certificate issuers and unbounded pruning.
public: false

default_permissions:
  checks: write # the check run
  contents: read # the code, the config and OWNERS
  issues: write # creating labels, and the event for a comment
  merge_queues: read # the event for a merge group
  metadata: read # people's roles
  pull_requests: write # reviews, labels and reactions
  # Only /retest, /test and /ok-to-test need this:
  # actions: write

default_events:
  - check_run
  - check_suite
  - issue_comment
  - merge_group
  - pull_request
  - pull_request_review
  - pull_request_review_comment
  - push # a changed config judges the open pull requests anew
