name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  run:
    # Ubuntu has Chromium only as a snap, so the checks run on Debian.
    runs-on: ubuntu-24.04
    container: rust:1.100-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # The bench count is checked against the history.
          fetch-depth: 0
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: git config --global --add safe.directory "$PWD"
      - run: rustup component add clippy rustfmt
      - run: .ci/run
