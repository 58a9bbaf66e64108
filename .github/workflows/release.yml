name: Release
on:
  push:
    tags: ["v*.*.*"]
permissions:
  contents: write
  issues: write
  pull-requests: read
concurrency: release-${{ github.ref }}
jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # The archives go on a draft, because a published release may be immutable.
      - uses: ./
        with:
          draft: true
      - run: |
          # A second run leaves the archives of a published release alone.
          draft=$(gh release view "$GITHUB_REF_NAME" --json isDraft --jq .isDraft)
          [ "$draft" = true ] || exit 0
          make dist
          find dist -maxdepth 1 -type f -exec gh release upload --clobber "$GITHUB_REF_NAME" {} +
        env:
          GH_TOKEN: ${{ github.token }}
      - uses: ./
        with:
          announce: true
