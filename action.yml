name: Set up hipify-rs
description: Puts the released hipify-rs of this action's version on PATH. Needs no Rust.
outputs:
  path:
    description: Where the program is
    value: ${{ steps.fetch.outputs.path }}
runs:
  using: composite
  steps:
    - id: fetch
      shell: bash
      run: |
        program=$("$GITHUB_ACTION_PATH/tools/released" --print-path)
        dirname "$program" >>"$GITHUB_PATH"
        echo "path=$program" >>"$GITHUB_OUTPUT"
