# Pushing a tag such as v0.1.0 drafts a release with the program and the C library for each system.
name: Release
on:
  push: { tags: ["v*"] }
  workflow_dispatch:
permissions: { contents: read }
defaults: { run: { shell: bash } }

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, runner: ubuntu-22.04 }
          - { name: linux-aarch64, runner: ubuntu-22.04-arm }
          - { name: macos-aarch64, runner: macos-latest }
          - { name: windows-x86_64, runner: windows-latest }
    runs-on: ${{ matrix.runner }}
    env: { PACKAGE: "seasonc-${{ matrix.name }}" }
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked
      - run: cargo build --locked --release
      - name: Pack
        run: |
          mkdir -p "$PACKAGE/lib" out
          cp -R README.md CHANGELOG.md LICENSE docs schema compiler/capi/include "$PACKAGE"
          find target/release -maxdepth 1 \( -name seasonc -o -name seasonc.exe \) -exec cp {} "$PACKAGE" \;
          find target/release -maxdepth 1 -name '*seasonc_capi*' ! -name '*.d' -exec cp {} "$PACKAGE/lib" \;
          tar -czf "out/$PACKAGE.tar.gz" "$PACKAGE"
      - name: Build the sample with what was packed
        run: |
          "$PACKAGE/seasonc" init "$RUNNER_TEMP/sample"
          "$PACKAGE/seasonc" -C "$RUNNER_TEMP/sample" approve season-7
          cp "$RUNNER_TEMP/sample/seasons/season-7/manifest.json" "out/$PACKAGE.json"
      - uses: actions/upload-artifact@v4
        with: { name: "${{ matrix.name }}", path: out }

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/download-artifact@v4
        with: { merge-multiple: true }
      - name: Every system gave the sample the same hash
        run: for manifest in ./*.json; do cmp "$manifest" seasonc-linux-x86_64.json; done
      - if: github.ref_type == 'tag'
        env: { GH_TOKEN: "${{ github.token }}" }
        run: |
          tar -xzf seasonc-linux-x86_64.tar.gz
          test "$(seasonc-linux-x86_64/seasonc --version)" = "seasonc ${GITHUB_REF_NAME#v}"
          sha256sum ./*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft \
            --notes-file seasonc-linux-x86_64/CHANGELOG.md ./*.tar.gz SHA256SUMS
