name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - run: GOBIN="$PWD/target/tools/bin" go install github.com/zricethezav/gitleaks/v8@v8.26.0
      - run: .ci/run

  archive:
    needs: test
    strategy:
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: scripts/build-release
      - run: scripts/try-release
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.os }}
          # Each platform makes the same launcher, and a formula for itself alone.
          path: |
            dist
            !dist/hookward.rb
            ${{ matrix.os != 'ubuntu-latest' && '!dist/hookward-[0-9]*.tgz' || '' }}

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Write one formula for all platforms
        run: python3 packaging/package.py formula dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
