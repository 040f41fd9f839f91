# GitHub's hosted runners are real Azure VMs, which no other test of hvprobe can reach.
# The captures are kept, also when the answer is wrong, so that they can be judged again.
name: Azure
on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: make host windows
      - uses: actions/upload-artifact@v4
        with:
          name: hvprobe-exe
          path: build/windows/hvprobe.exe
      - run: mkdir linux
      - name: Judge this runner
        run: >-
          sudo build/host/hvprobe --all --capture linux/capture --output linux/report.json
          --expect virtual --expect brand=azure-hyperv --expect cloud=azure
      - if: ${{ !cancelled() }}
        run: sudo chmod -R a+rX linux
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: capture-linux
          path: linux

  windows:
    needs: linux
    # A wrong answer on Linux is no reason to leave Windows untried.
    if: ${{ !cancelled() }}
    runs-on: windows-latest
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: hvprobe-exe
      - run: mkdir windows
      - name: Judge this runner
        shell: cmd
        run: >-
          hvprobe.exe --all --capture windows\capture --output windows\report.json
          --expect virtual --expect brand=azure-hyperv --expect cloud=azure
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: capture-windows
          path: windows
