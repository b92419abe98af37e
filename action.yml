name: hookward
description: Scans the commits of a pull request or a push for secrets, and uploads the findings to code scanning.

inputs:
  range:
    description: The commits to scan. By default those of the pull request or the push, or else all of history.
    default: ""
  upload:
    description: "Whether to upload the SARIF report, which needs `security-events: write`."
    default: "true"

outputs:
  report:
    description: The path of the SARIF report.
    value: ${{ steps.scan.outputs.report }}

runs:
  using: composite
  steps:
    - name: Get hookward
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        SOURCE: ${{ github.action_repository }}
        RELEASE: ${{ github.action_ref }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/get"'

    - name: Scan
      id: scan
      shell: bash
      env:
        RANGE: ${{ inputs.range }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
      run: '"$GITHUB_ACTION_PATH/packaging/action/scan"'

    - name: Upload the report
      if: inputs.upload == 'true'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.scan.outputs.report }}
        category: hookward

    - name: Fail on findings
      if: steps.scan.outputs.findings == 'true'
      shell: bash
      run: exit 1
