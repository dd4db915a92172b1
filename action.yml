name: psifi check
description: Fail when simulated patients talk less like real people than they did. Needs no Node project.
branding: { icon: message-circle, color: blue }

inputs:
  input:
    description: The new run's transcripts, as a file, folder or glob. Default is check's `input` in psifi.yaml.
    default: ""
  against:
    description: The snapshot, or the old run's transcripts. Default is check's `against` in psifi.yaml.
    default: ""
  config:
    description: A file to read in place of psifi.yaml.
    default: ""
  args:
    description: More options for psifi check. They are split at spaces and line ends, and no shell reads them.
    default: ""
  working-directory:
    description: The folder that holds psifi.yaml, and from which paths start.
    default: .
  artifact-name:
    description: The name under which the report is kept. Leave it empty to keep none.
    default: psifi-report
  package:
    description: A tarball from npm pack, to install in place of this action's own copy of psifi.
    default: ""
  node-version:
    description: The version of Node to set up.
    default: "24"

outputs:
  status:
    description: 0 if the check passed, 1 if it failed, and 2 if it could not be made.
    value: ${{ steps.check.outputs.status }}
  report:
    description: The folder that holds report.html and result.json.
    value: ${{ steps.check.outputs.report }}

# Inputs reach the scripts only through `env`, so that no file or branch name can run as a command.
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: ${{ inputs.node-version }}
        package-manager-cache: false

    - name: Name this copy of psifi
      id: copy
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PACKAGE: ${{ inputs.package }}
      run: |
        # By content, since a branch or tag can move.
        if [ -n "$PACKAGE" ]; then
          hash=$(git hash-object --stdin <"$PACKAGE")
        else
          hash=$(cd "$GITHUB_ACTION_PATH" && find . \( -name node_modules -o -name .git \) -prune -o -type f -print |
            LC_ALL=C sort | git hash-object --no-filters --stdin-paths | git hash-object --stdin)
        fi
        name="psifi-$RUNNER_OS-$(node --version)-$hash"
        printf 'name=%s\nfolder=%s\n' "$name" "$RUNNER_TEMP/$name" >>"$GITHUB_OUTPUT"

    - uses: actions/cache/restore@v6
      with:
        key: ${{ steps.copy.outputs.name }}
        path: ${{ steps.copy.outputs.folder }}

    - name: Install psifi outside the repository
      id: install
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PACKAGE: ${{ inputs.package }}
        FOLDER: ${{ steps.copy.outputs.folder }}
      run: |
        [ ! -f "$FOLDER/.installed" ] || exit 0
        mkdir -p "$FOLDER"
        if [ -n "$PACKAGE" ]; then
          tar -xzf - -C "$FOLDER" --strip-components=1 <"$PACKAGE"
        else
          tar -cf - -C "$GITHUB_ACTION_PATH" --exclude=node_modules --exclude=.git . | tar -xf - -C "$FOLDER"
        fi
        cd "$FOLDER"
        # A tarball comes built. A checkout is built by npm ci.
        [ ! -d src ] || npm ci --include=dev --no-audit --no-fund --loglevel=error
        npm install --omit=dev --ignore-scripts --no-audit --no-fund --loglevel=error
        touch .installed
        echo "fresh=true" >>"$GITHUB_OUTPUT"

    # Saved now, because the cache action by itself saves nothing once a check has failed.
    - if: steps.install.outputs.fresh == 'true'
      uses: actions/cache/save@v6
      with:
        key: ${{ steps.copy.outputs.name }}
        path: ${{ steps.copy.outputs.folder }}

    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FOLDER: ${{ steps.copy.outputs.folder }}
        INPUT: ${{ inputs.input }}
        AGAINST: ${{ inputs.against }}
        CONFIG: ${{ inputs.config }}
        ARGS: ${{ inputs.args }}
      run: |
        report=$(mktemp -d "$RUNNER_TEMP/psifi-report-XXXXXX")
        read -r -d '' -a more <<<"$ARGS" || true
        status=0
        node "$FOLDER/dist/cli/main.js" check --out "$report" --markdown "$GITHUB_STEP_SUMMARY" \
          ${AGAINST:+"--against=$AGAINST"} ${CONFIG:+"--config=$CONFIG"} "${more[@]}" -- ${INPUT:+"$INPUT"} || status=$?
        if [ "$status" -gt 1 ]; then
          printf '## psifi check could not be made\n\nThe log of this step says why.\n' >>"$GITHUB_STEP_SUMMARY"
        fi
        printf 'status=%s\nreport=%s\n' "$status" "$report" >>"$GITHUB_OUTPUT"
        exit "$status"

    - if: ${{ !cancelled() && steps.check.outputs.report != '' && inputs.artifact-name != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact-name }}
        path: ${{ steps.check.outputs.report }}
        if-no-files-found: ignore
