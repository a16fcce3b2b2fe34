name: Sightline
description: Fails on the lifecycle warnings that a pull request or a push introduces.
inputs:
  since:
    description: The revision to compare with. By default a pull request's base branch, or the commit before a push.
    required: false
  sarif-file:
    description: Where to also write the new warnings as SARIF.
    required: false
  working-directory:
    description: The project's folder.
    default: .
runs:
  using: composite
  steps:
    - name: Install Sightline
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --no-audit --no-fund
    - name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script as variables, so that no branch's name is ever run as code.
      env:
        SINCE: ${{ inputs.since }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        BEFORE_PUSH: ${{ github.event.before }}
        BASE_BRANCH: ${{ github.base_ref }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
