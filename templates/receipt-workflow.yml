# For .github/workflows/. Runs Claude Code on a task, and opens a pull request with its work and the
# receipt. The verdict is the commit status `selfsense/receipt`: require it in a branch rule. If it
# fails, the pull request is a draft. This needs the secret ANTHROPIC_API_KEY, the variable
# SELFSENSE_SOURCE (selfsense's git URL, as pip takes it), and Actions' permission to open pull requests.
name: agent

on:
  workflow_dispatch:
    inputs:
      task:
        description: What the agent is to do
        required: true

permissions:
  contents: write
  pull-requests: write
  statuses: write

env:
  REQUIRED: tests # or: tests,lint,types,build
  TOOLS: Bash,Edit,Write,Read

jobs:
  work:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false # so that the agent cannot push

      # Set up your project's own tools here, so that the agent can run its tests.

      - name: Install Claude Code and selfsense
        env:
          SOURCE: ${{ vars.SELFSENSE_SOURCE }}
        run: |
          npm install --global @anthropic-ai/claude-code
          pipx install "$SOURCE"

      - name: Run the agent
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          TASK: ${{ inputs.task }}
        run: |
          selfsense install claude-code --yes
          printf %s "$TASK" | claude --print --allowedTools "$TOOLS"

      # The receipt goes outside the checkout, since a new file there would be a change.
      - name: Write the receipt
        if: ${{ !cancelled() }}
        run: |
          receipt=$RUNNER_TEMP/receipt.md
          if selfsense receipt --all --require "$REQUIRED" --markdown > "$receipt"; then
            touch "$RUNNER_TEMP/passed"
          elif [ ! -s "$receipt" ]; then
            echo "### selfsense receipt: FAIL: none could be made. See this run's log." > "$receipt"
          fi
          cat "$receipt" >> "$GITHUB_STEP_SUMMARY"

      - name: Open a pull request, and set its status
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          branch=agent/$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git switch --create "$branch"
          git add --all
          git -c core.hooksPath=/dev/null commit --allow-empty --message "Work by the agent"
          gh auth setup-git
          git -c core.hooksPath=/dev/null push origin "$branch"
          if [ -e "$RUNNER_TEMP/passed" ]; then state=success draft=false; else state=failure draft=true; fi
          gh api "repos/$GITHUB_REPOSITORY/statuses/$(git rev-parse HEAD)" \
            -f state="$state" -f context=selfsense/receipt \
            -f target_url="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
          gh pr create --draft="$draft" --base "$GITHUB_REF_NAME" --head "$branch" \
            --title "Work by the agent" --body-file "$RUNNER_TEMP/receipt.md"

      - name: Fail if the receipt does
        if: ${{ !cancelled() }}
        run: test -e "$RUNNER_TEMP/passed"
