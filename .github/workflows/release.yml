# Pushing a tag such as v0.1.0 drafts a release with a binary for each platform.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # Built against glibc 2.28, so that they start on any Linux since 2018.
          - { os: ubuntu-24.04, container: "almalinux:8", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, container: "almalinux:8", target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          # Linked statically, so that it starts without the Visual C++ runtime.
          - os: windows-latest
            target: x86_64-pc-windows-msvc
            suffix: .exe
            flags: -C target-feature=+crt-static
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: target/${{ matrix.target }}/release/spielmann${{ matrix.suffix }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - if: matrix.container
        run: |
          dnf install -y gcc git tar gzip python3.12
          curl -sSf https://sh.rustup.rs | sh -s -- -y --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.100 --profile minimal --target "$TARGET"
      - run: cargo +1.100 build --release --locked --target "$TARGET"
      - name: Bench and pack
        run: |
          mkdir dist
          "$PROGRAM" bench | cut -d ' ' -f 1 > "dist/$TARGET.bench"
          cp "$PROGRAM" .
          if [[ $RUNNER_OS == Windows ]]; then
            7z a "dist/spielmann-$TARGET.zip" spielmann.exe README.md LICENSE docs
          else
            tar -czf "dist/spielmann-$TARGET.tar.gz" spielmann README.md LICENSE docs
          fi
      - name: Wheel
        run: |
          python=$(command -v python3.12 || command -v python3 || command -v python)
          "$python" -m venv venv
          PATH=$PWD/venv/bin:$PWD/venv/Scripts:$PATH
          pip install maturin
          RUSTUP_TOOLCHAIN=1.100 maturin build --release --locked --target "$TARGET" --out dist
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: dist

  npm:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v6
        with:
          node-version: 26
      - run: rustup toolchain install 1.100 --profile minimal --target wasm32-unknown-unknown
      - run: RUSTUP_TOOLCHAIN=1.100 scripts/build-npm.sh
      - uses: actions/upload-artifact@v6
        with:
          name: npm
          path: target/npm/*.tgz

  draft:
    needs: [build, npm]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Every platform searches the same nodes
        run: test "$(sort -u ./*.bench | wc -l)" -eq 1
      - if: github.ref_type == 'tag'
        run: |
          sha256sum spielmann-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes spielmann-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
