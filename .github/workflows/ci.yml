name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: debian:12 # for its versions of clang-format and clang-tidy
      options: --privileged --init # the sandbox's tests need namespaces
    steps:
      - run: apt-get -qq update && apt-get -qq install --yes --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # for .ci/baseline
      - run: git config --global --add safe.directory '*'
      - uses: actions/cache@v4 # the compiler's cache, and the checks that have passed
        with:
          path: ~/.cache
          key: ci-${{ github.sha }}
          restore-keys: ci-
      - run: .ci/run
