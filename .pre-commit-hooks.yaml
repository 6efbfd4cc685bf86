# A change to one file can break a reconciler in another, so the whole repository is always judged.
- id: ctrlvet
  name: ctrlvet
  description: Fails a commit that introduces an error.
  language: node
  entry: ctrlvet check --base HEAD --no-untracked
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: ctrlvet-all
  name: ctrlvet, old errors included
  description: Fails on any error, new or old. For `pre-commit run --all-files`, where there is no commit to judge.
  language: node
  entry: ctrlvet check --no-untracked
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
