name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.os }}
    env:
      ARCHIVE: jev-bot-${{ github.ref_name }}-${{ matrix.target }}.tar.gz
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --release
      - name: Check that it runs, and that the tag is its version
        run: |
          test "$(target/release/jev-bot --version)" = "jev-bot ${GITHUB_REF_NAME#v}"
          test "$(target/release/jev-bot js -e '6 * 7')" = 42
      - run: tar -czf "$ARCHIVE" README.md CHANGELOG.md LICENSE NOTICE -C target/release jev-bot
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: ${{ env.ARCHIVE }}

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum jev-bot-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes jev-bot-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
