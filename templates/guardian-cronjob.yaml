# Runs `selfsense guardian` on a schedule. It calls no model, and prints nothing unless a session needs a look.
# A headless run that ended badly since the last look is reported too, and a failed notify_command is tried again.
# Schedulers have a short PATH: put the full path from `command -v selfsense` in place of `selfsense`.
name: selfsense-guardian
schedule: "*/5 * * * *"
command: [selfsense, guardian]

# For `crontab -e`. cron mails any output; or set notify_command in your own HARNESS.md.
crontab: "*/5 * * * * selfsense guardian"

# For OpenClaw's scheduler, which sends any output to a chat. Fill in your channel and chat id.
openclaw: >-
  openclaw cron add --name selfsense-guardian --every 5m
  --command-argv '["selfsense", "guardian"]'
  --announce --channel telegram --to CHAT_ID
