# Audits all of an owner's repositories each night. Copy it to .github/workflows in a private repository.
name: ctrlvet audit
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    env:
      CTRLVET: ctrlvet
    steps:
      - uses: actions/checkout@v5
        with:
          repository: OWNER/ctrlvet # where you keep ctrlvet
          token: ${{ secrets.AUDIT_TOKEN }}
          persist-credentials: false
          path: ${{ env.CTRLVET }}
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
        working-directory: ${{ env.CTRLVET }}

      # Brings back the last audit that could read every repository.
      - uses: actions/cache@v4
        with:
          path: audit.json
          key: ctrlvet-audit-${{ github.run_id }}
          restore-keys: ctrlvet-audit-

      - name: Audit
        env:
          # It must read the contents of every repository, which the workflow's own token can't.
          GITHUB_TOKEN: ${{ secrets.AUDIT_TOKEN }}
        run: |
          audit() { node "$CTRLVET/dist/ctrlvet.js" audit "$@"; }
          since=()
          if [ -f audit.json ]; then
            mv audit.json earlier.json
            since=(--since earlier.json)
          fi
          status=0
          audit --org "$GITHUB_REPOSITORY_OWNER" "${since[@]}" --format json >audit.json || status=$?
          audit --from audit.json --format html >audit.html || true
          audit --from audit.json --format markdown >>"$GITHUB_STEP_SUMMARY" || true
          # Findings don't fail the job. A repository that could not be read does.
          [ "$status" -le 1 ]

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: ctrlvet-audit
          path: |
            audit.html
            audit.json
