# For .github/workflows/. Runs Claude Code on a task, opens a pull request with its work, posts the
# receipt there, and fails if the receipt does. It needs the secret ANTHROPIC_API_KEY, the variable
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
          selfsense receipt --all --require "$REQUIRED" --markdown > "$RUNNER_TEMP/receipt.md" 2>&1 &&
            touch "$RUNNER_TEMP/passed" || true
          cat "$RUNNER_TEMP/receipt.md" >> "$GITHUB_STEP_SUMMARY"

      - name: Post it on a pull request
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
          BRANCH: agent/${{ github.run_id }}
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git switch --create "$BRANCH"
          git add --all
          git -c core.hooksPath=/dev/null commit --allow-empty --message "Work by the agent"
          gh auth setup-git
          git -c core.hooksPath=/dev/null push origin "$BRANCH"
          gh pr create --head "$BRANCH" --title "Work by the agent" --body-file "$RUNNER_TEMP/receipt.md"

      - name: Fail if the receipt does
        if: ${{ !cancelled() }}
        run: test -e "$RUNNER_TEMP/passed"
