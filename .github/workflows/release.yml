name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          # The latest patch release, for its security fixes. 'go version BINARY' names the one that was used.
          go-version: 1.26.x
          check-latest: true
          cache: false
      - uses: goreleaser/goreleaser-action@v7
        with:
          version: v2.11.2
          install-only: true
      - run: go run ./cmd/release -url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME" "$GITHUB_REF_NAME"
      - name: Install from the archive and search
        run: |
          sh install.sh dist
          ~/.local/bin/sindexer search . "release archives" | grep -q relative_path
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md dist/* install.sh
        env:
          GH_TOKEN: ${{ github.token }}
