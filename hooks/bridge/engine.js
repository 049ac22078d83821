// Starts the Python engine. Every promise here resolves, whatever goes wrong, and none outlasts its timeout.
// The answer is null if the engine could not be started.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const HOOK_TIMEOUT_MS = 5000;
const COMMAND_TIMEOUT_MS = 20000;
export const REVIEW_TIMEOUT_MS = 130000;
const LONGEST_TEXT = 24000;
const LONGEST_ARGUMENT = 4000000;
const OFF = "selfsense is off: it could not start Python. Run `selfsense install` for this host again.";

function start(flags, args, { input = "", cwd, timeout, withErrors = false, isGated = false }) {
  return new Promise((resolve) => {
    try {
      const { python, script, gate } = JSON.parse(readFileSync(new URL("./engine.json", import.meta.url), "utf8"));
      // The gate is a shell script, which starts Python only for a call that a rule or the guard may be about.
      const before = isGated && process.platform !== "win32" ? ["/bin/sh", gate] : [];
      const [program, ...words] = [...before, process.env.SELFSENSE_PYTHON || python, ...flags, script, ...args];
      const child = spawn(program, words, { cwd, windowsHide: true });
      let output = "";
      const finish = (text) => { clearTimeout(timer); resolve(text); };
      const timer = setTimeout(() => { child.kill("SIGKILL"); finish(""); }, timeout);
      child.stdout.setEncoding("utf8").on("data", (chunk) => { output += chunk; });
      child.stderr.setEncoding("utf8").on("data", (chunk) => { if (withErrors) output += chunk; });
      child.on("error", () => finish(null)).on("close", (code) => finish(code && !output ? null : output));
      child.stdin.on("error", () => {}).end(input);
    } catch {
      resolve(null);
    }
  });
}

// Rules are held against all of a call. The engine says so if one is too long for it.
const whole = (key, value) => (typeof value === "string" ? value.slice(0, LONGEST_ARGUMENT) : value);

function bothEnds(key, value) {
  if (typeof value !== "string" || value.length <= LONGEST_TEXT) return value;
  // The middle of a command or a patch names files too.
  if (key === "command" || value.trimStart().startsWith("*** Begin Patch")) return whole(key, value);
  return `${value.slice(0, LONGEST_TEXT / 2)}\n\n${value.slice(-LONGEST_TEXT / 2)}`;
}

// `isBeforeCall` keeps the call whole.
export async function hook(name, payload, { isBeforeCall, isGated, cwd } = {}) {
  try {
    const input = JSON.stringify(payload, isBeforeCall ? whole : bothEnds);
    const output = await start(["-I", "-S"], ["hook", name], { input, cwd, isGated, timeout: HOOK_TIMEOUT_MS });
    return output === null ? { off: OFF } : (JSON.parse(output) ?? {});
  } catch {
    return {};
  }
}

export async function chatCommand(request) {
  const options = { input: JSON.stringify(request), timeout: COMMAND_TIMEOUT_MS, withErrors: true };
  const output = await start(["-E", "-X", "utf8"], ["task", "chat"], options);
  return output?.trim() || "selfsense could not start Python. Run `selfsense doctor` in a terminal.";
}

// The second reader. The engine gives a question, unless it has a model of its own to ask.
export async function review(payload) {
  const options = { input: JSON.stringify(payload), timeout: REVIEW_TIMEOUT_MS };
  return JSON.parse((await start(["-I", "-S"], ["hook", "review"], options)) || "{}");
}
