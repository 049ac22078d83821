// The bridge from opencode to the selfsense engine. It forwards events and delivers answers; it holds no rules.
// opencode refuses the whole file if it exports anything but the plugin.
import { chatCommand, hook } from "./selfsense/engine.js";

const COMMANDS = {
  selfsense: "The selfsense dashboard; or receipt, restore, handoff, rules, review, explain, snooze, doctor",
  reservoir: "Read your cognitive reservoir",
  wip: "Count the live sessions",
};
const GUARDED_TOOLS = ["bash", "edit", "multiedit", "write", "apply_patch", "patch"];
const LARGEST_OUTPUT_ALLOWANCE = 32000; // tokens; opencode compacts when only that is left
const TOAST_MS = 10000;
const isHeadless = process.argv.slice(2).find((word) => ["run", "serve", "web", "acp"].includes(word)) === "run";

// What the engine says to the model, marked so that a replay can tell it from a tool's own output.
const marked = (text) => `\n\n<selfsense>\n${text}\n</selfsense>`;

// A throw would block a tool or replace its result. Only a `Stop` is meant.
class Stop extends Error {}
const safely = (handler) => async (input, output) => {
  try {
    await handler(input, output);
  } catch (error) {
    if (error instanceof Stop) throw error;
  }
};

export const Selfsense = async ({ client, directory }) => {
  const sessions = new Map();
  const ownCommands = [];
  let isOff = false;

  function session(id) {
    if (!sessions.has(id)) sessions.set(id, { id, failed: [], forwarded: new Set(), held: [], notes: [], queue: Promise.resolve() });
    return sessions.get(id);
  }

  // A subagent's session has a parent. One that was resumed has sent no event that says so.
  async function rootOf(state) {
    state.info ??= (await client.session.get({ path: { id: state.id } })).data;
    return state.info?.parentID ? rootOf(session(state.info.parentID)) : state;
  }

  const isAttended = (root) => !isHeadless && !root.info?.permission?.some((rule) => rule.permission === "question" && rule.action === "deny");

  // One at a time for each session, so that events reach the engine in order.
  function forward(state, event, fields = {}, name = "opencode") {
    const asked = state.queue.then(async () => {
      const root = await rootOf(state);
      const payload = {
        session_id: root.id,
        agent_id: root === state ? undefined : state.id,
        hook_event_name: event,
        cwd: directory,
        attended: isAttended(root),
        permission_mode: state.agent,
        process: process.pid,
        program: process.execPath,
        model: root.model,
        ...fields,
      };
      const isBeforeCall = event === "PreToolUse";
      const answer = await hook(name, payload, { isBeforeCall, isGated: isBeforeCall, cwd: directory });
      tell(root, answer.systemMessage ?? (isOff ? undefined : answer.off));
      isOff ||= Boolean(answer.off);
      return { ...answer, ...answer.hookSpecificOutput };
    });
    return (state.queue = asked.catch(() => ({})));
  }

  // A toast soon goes, so the conversation gets it too, once that cannot set the model to work.
  function tell(root, message) {
    if (!message) return;
    if (!isAttended(root)) return console.error(message);
    root.notes.push(message);
    client.tui.showToast({ body: { message, variant: "warning", duration: TOAST_MS } }).catch(() => {});
  }

  // Without the agent and the model, opencode would go on with its defaults, and so leave plan mode.
  function message(state, text, mark) {
    return { path: { id: state.id }, body: { agent: state.agent, model: state.model, variant: state.variant, parts: [{ type: "text", text, [mark]: true }] } };
  }

  function post(state, text, mark) {
    const request = message(state, text, mark);
    return client.session.prompt({ ...request, body: { ...request.body, noReply: true } });
  }

  function hold(state, { additionalContext }) {
    if (additionalContext) state.held.push(additionalContext);
  }

  const takeHeld = (state) => state.held.splice(0).join("\n\n");

  // A call that fails fires no hook after it, so it goes along with the next that does.
  async function forwardCalls(state, ...ended) {
    const parts = [...state.failed.splice(0), ...ended].filter((part) => !state.forwarded.has(part.callID) && state.forwarded.add(part.callID));
    if (!parts.length) return;
    const { tokens, window, narration, step } = state;
    state.narration = undefined;
    hold(state, await forward(state, "PostToolUse", { parts, tokens, window, narration, step }));
  }

  async function endTurn(state) {
    const { text, tokens, window, isSentBack } = state;
    state.text = undefined;
    const { decision, reason } = await forward(state, "Stop", { last_assistant_message: text, stop_hook_active: isSentBack, tokens, window });
    state.isSentBack = decision === "block";
    return state.isSentBack && reason;
  }

  async function onIdle(state) {
    if (!state.isWorking) return;
    state.isWorking = false;
    await forwardCalls(state);
    if ((await rootOf(state)) !== state) return sessions.delete(state.id);
    if (state.wasStopped) await forward(state, "Interrupt");
    const reason = !state.wasStopped && state.text && (await endTurn(state));
    if (reason && isAttended(state)) {
      state.isWorking = true;
      return client.session.promptAsync(message(state, reason, "synthetic"));
    }
    if (reason) tell(state, reason); // the run is over
    if (!isAttended(state)) return;
    await forward(state, "Stop", {}, "opencode-reservoir");
    if (state.notes.length && !state.isWorking) await post(state, state.notes.splice(0).join("\n"), "ignored");
  }

  async function afterCompaction(state) {
    state.tokens = state.text = undefined;
    hold(state, await forward(state, "SessionStart", { source: "compact" }));
  }

  function onMessage(state, { id, role, tokens, finish, summary }) {
    if (role !== "assistant") return;
    state.step = id;
    if (finish && !summary) state.tokens = tokens;
    if (id !== state.textOf || !(summary || finish === "tool-calls")) return;
    state.narration = summary ? undefined : (state.text ?? state.narration);
    state.text = undefined;
  }

  const events = {
    "session.created": (state, { info }) => Object.assign(state, { info, isNew: true }),
    "session.error": (state) => (state.wasStopped = true),
    "session.idle": (state) => (state.ending = Promise.all([state.ending, onIdle(state)]).catch(() => {})),
    "session.compacted": (state) => (state.isRestored ? (state.isRestored = false) : afterCompaction(state)),
    "message.updated": (state, { info }) => onMessage(state, info),
    "message.part.updated": (state, { part }) => part.state?.status === "error" && state.failed.push(part),
  };

  const hooks = {
    event({ event: { type, properties } }) {
      const id = properties?.sessionID ?? properties?.info?.sessionID ?? properties?.part?.sessionID ?? properties?.info?.id;
      return id && events[type]?.(session(id), properties);
    },
    config(config) {
      config.command ??= {};
      for (const [name, description] of Object.entries(COMMANDS)) {
        if (name in config.command) continue;
        config.command[name] = { template: `/${name} $ARGUMENTS`, description };
        ownCommands.push(name);
      }
    },
    async "command.execute.before"({ command, sessionID, arguments: args }) {
      const state = session(sessionID);
      if (!ownCommands.includes(command)) return (state.command = `/${command} ${args}`);
      const text = await chatCommand({ name: command, args: isHeadless ? args.replace(/^"(.*)"$/s, "$1") : args, session: sessionID, workspace: directory });
      await (isHeadless ? console.log(text) : post(state, text, "ignored"));
      throw new Stop("selfsense has answered that, with no model call."); // or the model would get it too
    },
    async "chat.message"({ sessionID }, { message: sent, parts }) {
      const typed = parts.filter((part) => !part.synthetic && !part.ignored);
      if (!typed.length) return; // it is ours, or the host's
      const state = session(sessionID);
      await state.ending;
      Object.assign(state, { agent: sent.agent, model: sent.model, variant: sent.variant ?? sent.model?.variant });
      Object.assign(state, { isWorking: true, wasStopped: false, isSentBack: false, text: undefined, forwarded: new Set() });
      if ((await rootOf(state)) !== state) return;
      if (!state.hasBegun) hold(state, await forward(state, "SessionStart", { source: state.isNew ? "startup" : "resume" }));
      const { command } = state;
      Object.assign(state, { hasBegun: true, command: undefined });
      hold(state, await forward(state, "UserPromptSubmit", { parts: typed.filter((part) => part.type === "text"), command }));
      const text = takeHeld(state);
      if (text) parts.push({ id: `${parts.at(-1).id}z`, sessionID, messageID: sent.id, type: "text", text, synthetic: true });
    },
    "chat.params"({ sessionID, agent, model: { limit } }) {
      const state = session(sessionID);
      if (agent === state.agent) state.window = limit.input || limit.context - Math.min(limit.output, LARGEST_OUTPUT_ALLOWANCE);
    },
    async "shell.env"({ sessionID }, { env }) {
      if (sessionID) env.SELFSENSE_SESSION_ID = (await rootOf(session(sessionID))).id;
    },
    // A plugin could ask the person only by loosening their permissions, so the engine refuses once.
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      if (!GUARDED_TOOLS.includes(tool)) return;
      const state = session(sessionID);
      const answer = await forward(state, "PreToolUse", { tool_name: tool, tool_input: { file_path: args.filePath, ...args } });
      if (answer.permissionDecision === "deny") throw new Stop(answer.permissionDecisionReason);
      hold(state, answer);
    },
    async "tool.execute.after"({ tool, sessionID, callID, args }, result) {
      const state = session(sessionID);
      const { exit, dir, answers } = result.metadata ?? {};
      const output = result.output ?? result.content?.map((block) => block.text ?? "").join("\n");
      await forwardCalls(state, { tool, callID, state: { status: "completed", input: args, output, metadata: { exit, dir, answers } } });
      const text = takeHeld(state);
      if (text && typeof result.output === "string") result.output += marked(text);
      else if (text) result.content.push({ type: "text", text: marked(text) });
    },
    // Before each request. What is added here is not stored.
    async "experimental.chat.messages.transform"(input, { messages }) {
      const { info, parts } = messages.at(-1);
      const state = session(info.sessionID);
      const failed = parts.filter((part) => part.state?.status === "error");
      if (!failed.length) return;
      await forwardCalls(state, ...failed);
      const text = takeHeld(state);
      if (text) failed.at(-1).state.error += marked(text);
    },
    // A headless run ends as soon as it is idle, so there each text is tried as if it were the reply.
    async "experimental.text.complete"({ sessionID, messageID }, { text }) {
      const state = session(sessionID);
      Object.assign(state, { text, textOf: messageID });
      if (!text || state.isSentBack || (await rootOf(state)) !== state || isAttended(state)) return;
      const { decision } = await forward(state, "Stop", { last_assistant_message: text, is_trial: true });
      const reason = decision === "block" && (await endTurn(state));
      if (reason) await post(state, reason, "synthetic");
    },
    async "experimental.compaction.autocontinue"({ sessionID }) {
      const state = session(sessionID);
      state.isRestored = true;
      await afterCompaction(state);
      const text = takeHeld(state);
      if (text) await post(state, text, "synthetic");
    },
    async dispose() {
      for (const state of [...sessions.values()].filter((each) => each.hasBegun)) {
        await state.ending;
        state.wasStopped ||= !isHeadless; // they have quit in mid-turn, if it is still at work
        await onIdle(state);
        await forward(state, "SessionEnd");
      }
    },
  };
  return Object.fromEntries(Object.entries(hooks).map(([name, handler]) => [name, safely(handler)]));
};
