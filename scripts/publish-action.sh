#!/usr/bin/env bash
# Pushes the prebuilt Action to a remote, as the tag action-vX.Y.Z and the moving tag action-vX.
# Usage, at the top of a clone that has had `npm ci`: scripts/publish-action.sh REMOTE
set -euo pipefail

remote=${1:?Usage: scripts/publish-action.sh REMOTE}
version=$(node --print 'require("./package.json").version')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

node scripts/build-action.js "$scratch/action"

# The commit has no parent and an index of its own, so the clone's branches and files are not touched.
export GIT_INDEX_FILE="$scratch/index"
git --work-tree="$scratch/action" add --all --force
commit=$(git commit-tree -m "Build the Action of $version" -m "From $(git rev-parse HEAD)." "$(git write-tree)")

# Only the moving tag is forced: a version that was published stays as it is.
git push --atomic "$remote" "$commit:refs/tags/action-v$version" "+$commit:refs/tags/action-v${version%%.*}"
