name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    # The tests drive Debian's own apps and Chromium, and isolate the network.
    container: ${{ matrix.os == 'ubuntu-latest' && fromJSON('{"image":"rust:1-bookworm","options":"--init --cap-add SYS_ADMIN --cap-add NET_ADMIN --shm-size 2g"}') || null }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: rustup component add clippy rustfmt
      - run: scripts/lint
      - run: scripts/test
      - if: runner.os == 'Linux'
        run: scripts/demo && scripts/check-install

  v8:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo build --locked --no-default-features --features v8
      - run: test "$(target/debug/jev-bot js -e 'let six = await 6; six * 7')" = 42
