// What Claude Code lets only a module do: answering a command as a command, and lending its model.
// It holds no rules. Older versions ignore it, and then the hooks do both jobs in their own way.
const SHELL = "/bin/sh";
const COMMANDS = ["selfsense:selfsense", "selfsense:wip"];
const MODEL_TIMEOUT_MS = 120000;
const ENGINE_TIMEOUT_MS = 290000;
const MOST_TOKENS = 1000;

export const register = (on) => {
  let signal; // a file, which the Stop hook makes when a turn is due to be read
  let isAtTerminal = false;

  on("session.start", async ($, event, next) => {
    isAtTerminal = event.isInteractive;
    // A headless run ends before anything in the background can.
    if (event.isInteractive && (await $.fs.exists(SHELL))) {
      const folder = (await $.env.get("TMPDIR")) || "/tmp";
      signal = `${folder}/selfsense-${await $.session.id()}`;
      await $.env.set("SELFSENSE_TURN_IS_DUE", signal);
    }
    return next(event);
  });

  // The reservoir is left to the hook, whose answer can never reach the model. So is `setup`,
  // which needs the plugin's data folder.
  on("command.run", async ($, event, next) => {
    const isOurs = COMMANDS.includes(event.command) && !/^\s*setup\b/.test(event.args);
    const text = isOurs && (await answer($, event).catch(() => undefined));
    if (!text) return next(event);
    const own = text.replace(/^selfsense: /, ""); // the host puts our name first
    return { text: isAtTerminal ? fenced(own) : own, isTextDisplayOnly: true };
  });

  on("turn.complete", async ($, event, next) => {
    const result = await next(event);
    if (signal && !event.agentId) $.clock.after(0, () => readTurn($, signal).catch(() => {}));
    return result;
  });
};

// The terminal reads an answer as Markdown, which would eat the marks in a glob or a path.
function fenced(text) {
  let fence = "```";
  while (text.includes(fence)) fence += "`";
  return `\n${fence}text\n${text}\n${fence}`;
}

async function engine($, name, payload) {
  const words = [SHELL, `${$.plugin.root}/hooks/selfsense`, "hook", name];
  const env = {
    CLAUDE_PLUGIN_ROOT: $.plugin.root,
    CLAUDE_PROJECT_DIR: await $.session.root(),
    CLAUDE_CODE_SESSION_ID: await $.session.id(),
  };
  const { stdout } = await $.process.run(words, { env, stdin: JSON.stringify(payload), timeoutMs: ENGINE_TIMEOUT_MS });
  return JSON.parse(stdout || "{}");
}

async function answer($, { command, args }) {
  const typed = { session_id: await $.session.id(), command_name: command, command_args: args, by_module: true };
  return (await engine($, "command", typed)).reason;
}

async function readTurn($, signal) {
  if (!(await $.fs.exists(signal))) return;
  const about = { session: await $.session.id(), signal, shows: true };
  let { question, say } = await engine($, "review", about);
  if (question) ({ say } = await engine($, "review", { ...about, question, ...(await ask($, question)) }));
  // Only the person sees these lines.
  for (const line of say ? say.replaceAll(" selfsense review", " /selfsense review").split("\n") : []) {
    $.ui.log(line.replace(/^selfsense: /, ""));
  }
}

async function ask($, { model, prompt }) {
  try {
    const reply = await $.model.complete({ model, prompt, maxTokens: MOST_TOKENS, timeoutMs: MODEL_TIMEOUT_MS });
    if (!reply.isAnswered) return { error: `the model gave no answer (${reply.status ?? reply.reason})` };
    const counts = Object.values(reply.usage ?? {}).filter(Number.isInteger);
    return { text: reply.text, tokens: counts.reduce((sum, each) => sum + each, 0) };
  } catch (error) {
    return { error: String(error?.message ?? error) };
  }
}
