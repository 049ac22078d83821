// The bridge from OpenClaw to the selfsense engine. It forwards events and delivers answers; it holds no rules.
import { setTimeout } from "node:timers/promises";
import { chatCommand, hook, review, REVIEW_TIMEOUT_MS } from "./engine.js";

const COMMANDS = {
  selfsense: "The selfsense dashboard; or receipt, restore, check, claims, explain, rules, review, goal, pins, snooze, annotate, doctor",
  reservoir: "Read your cognitive reservoir",
  wip: "Count the live sessions",
};
const RUNTIMES = ["openclaw", "codex"];
const MOST_REMEMBERED = 200;
const MOST_HELD = 4;
const GUARDED_TOOLS = ["exec", "write", "edit", "apply_patch"];
const GUARD_TIMEOUT_MS = 6000;
const END_TIMEOUT_MS = 1500; // at shutdown, all plugins together get two seconds
const APPROVAL = { title: "selfsense: may this run?", severity: "warning", allowedDecisions: ["allow-once", "deny"] };
const LONGEST_QUESTION = 512;
const NO_APPROVALS = /approvals? (?:are |is )?unavailable|no approval route/i;
const NOT_ASKED = "That call was not run, because this chat cannot show approvals. Ask the person in your reply.";
const OPTIONS = { agent_end: { timeoutMs: 2 * REVIEW_TIMEOUT_MS } };

// `register` runs on several copies of this module, which share only globalThis.
const sessions = (globalThis[Symbol.for("selfsense.sessions")] ??= new Map());

function session(ctx) {
  const key = ctx?.sessionKey ?? "";
  const state = sessions.get(key) ?? { calls: [], handled: [], notes: [], warnings: [], queue: Promise.resolve() };
  sessions.delete(key);
  sessions.set(key, state);
  if (sessions.size > MOST_REMEMBERED) sessions.delete(sessions.keys().next().value);
  state.workspace = ctx?.workspaceDir ?? state.workspace;
  state.conversation = ctx?.sessionId ?? state.conversation;
  return state;
}

// One at a time for each session, so that events reach the engine in order.
function forward(name, event, ctx) {
  const state = session(ctx);
  const { sessionKey, runId } = ctx;
  const { usage, window, workspace, narration, parent, conversation } = state;
  const payload = { hook: name, event, ctx: { ...state.origin, sessionKey, runId, cannotAsk: state.cannotAsk }, workspace, parent, conversation };
  if (name !== "reply_payload_sending") {
    Object.assign(payload, { calls: state.calls, usage, window, narration });
    Object.assign(state, { calls: [], usage: undefined, narration: undefined });
  }
  state.queue = state.queue.then(() => hook("openclaw", payload, { isBeforeCall: name === "before_tool_call" })).then((answer) => {
    const note = answer.person ?? (state.isOff ? undefined : answer.off);
    state.isOff = Boolean(answer.off);
    state.isDue ||= answer.read;
    if (note) state.notes = [...state.notes, note].slice(-MOST_HELD);
    return answer;
  });
  return state.queue;
}

// A throw would block a tool or destroy its output.
const safely = (handler) => (...args) => {
  try {
    const result = handler(...args);
    return result instanceof Promise ? result.catch(() => undefined) : result;
  } catch {
    return undefined;
  }
};

// What the model cannot be told now waits for the next result or prompt that can carry it.
function hold(state, text) {
  if (text) state.warnings = [...state.warnings, text].slice(-MOST_HELD);
}

const withHeld = (state, text) => [...state.warnings.splice(0), text].filter(Boolean).join("\n\n");

// Only a refused question shows that a chat has no approvals. From then on the model is warned.
function stopAsking(state) {
  hold(state, `${state.asked}\n${NOT_ASKED}`);
  state.notes = [...state.notes, "selfsense: a call was stopped, since this chat cannot ask you. Turn on OpenClaw's approvals to be asked."];
  state.cannotAsk = true;
  state.asked = undefined;
}

function queueCall(state, call) {
  state.calls = [...state.calls, { ...call, batch: state.batch }].slice(-MOST_REMEMBERED);
}

function answer(api, name, args, ctx) {
  const workspace = session(ctx).workspace ?? (ctx.config ?? api.config)?.agents?.defaults?.workspace;
  return chatCommand({ name, args: args ?? "", session: ctx.sessionKey, workspace });
}

// The engine keeps what is found until the person can be shown it.
async function readTurn(api, key) {
  const { question } = await review({ session: key });
  if (!question) return;
  const messages = [{ role: "user", content: question.prompt }];
  const request = { messages, purpose: "selfsense.review", signal: AbortSignal.timeout(REVIEW_TIMEOUT_MS) };
  try {
    const { text, usage } = await api.runtime.llm.complete(question.model ? { ...request, model: question.model } : request);
    await review({ session: key, question, text, tokens: usage?.totalTokens });
  } catch (error) {
    await review({ session: key, question, error: String(error?.message ?? error) });
  }
}

const handlers = (api) => ({
  before_message_write({ message }, ctx) {
    if (message.role !== "assistant") return;
    const narration = message.content.filter((block) => block.type === "text").map((block) => block.text).join("\n");
    Object.assign(session(ctx), { usage: message.usage, narration, batch: `${message.responseId} ${message.timestamp}` });
  },
  model_call_started(event, ctx) {
    session(ctx).window = event.contextTokenBudget;
  },
  subagent_spawned(event, ctx) {
    session({ sessionKey: event.childSessionKey }).parent = ctx?.requesterSessionKey;
  },
  async before_agent_reply({ cleanedBody }, ctx) {
    const [, name, args] = /^\/(\w+)(?:\s+(.*))?$/s.exec(cleanedBody.trim()) ?? [];
    if (Object.hasOwn(COMMANDS, name)) return { handled: true, reply: { text: await answer(api, name, args, ctx) } };
  },
  async before_prompt_build({ prompt, currentUserMessage, currentUserMessageId }, ctx) {
    session(ctx).origin = { trigger: ctx.trigger, inputProvenance: ctx.inputProvenance, senderId: ctx.senderId };
    const { model } = await forward("before_prompt_build", { prompt, currentUserMessage, currentUserMessageId }, ctx);
    const text = ctx.trigger === "heartbeat" ? model : withHeld(session(ctx), model);
    if (text) return { prependContext: text };
  },
  // Here a throw or a timeout blocks the tool, so the engine gets only so long.
  async before_tool_call({ toolName, params, toolKind }, ctx) {
    if (!GUARDED_TOOLS.includes(toolName) || toolKind === "code_mode_exec") return;
    const looked = forward("before_tool_call", { toolName, params }, ctx);
    const { block, ask, model } = await Promise.race([looked, setTimeout(GUARD_TIMEOUT_MS, {}, { ref: false })]);
    if (block) return { block: true, blockReason: block };
    if (!ask) return hold(session(ctx), model);
    session(ctx).asked = model;
    return { requireApproval: { ...APPROVAL, description: ask.slice(0, LONGEST_QUESTION) } };
  },
  // Nested, blocked and malformed calls never reach the middleware; they go along with the next event.
  after_tool_call({ toolName, params, toolCallId, result, error }, ctx) {
    const state = session(ctx);
    if (state.asked && NO_APPROVALS.test(error ?? "")) stopAsking(state);
    if (!state.handled.includes(toolCallId)) queueCall(state, { toolName, params, toolCallId, result, error });
  },
  async before_agent_finalize({ lastAssistantMessage }, ctx) {
    await forward("before_agent_finalize", { lastAssistantMessage }, ctx);
  },
  // The reply does not wait for this hook, and the host lends its model only while a hook is running.
  async agent_end(event, ctx) {
    const state = session(ctx);
    if (!state.isDue) return;
    state.isDue = false;
    await readTurn(api, ctx.sessionKey);
  },
  async reply_payload_sending(event, ctx) {
    if (event.kind !== "final" || !event.runId) return;
    const context = { sessionKey: event.sessionKey ?? ctx.sessionKey };
    await forward("reply_payload_sending", {}, context);
    const notes = session(context).notes.splice(0);
    if (notes.length) return { payload: { ...event.payload, text: [event.payload.text, ...notes].filter(Boolean).join("\n\n") } };
  },
  async after_compaction({ compactedCount }, ctx) {
    await forward("after_compaction", { compactedCount }, ctx);
  },
  async session_end({ reason }, ctx) {
    if (reason !== "compaction") session(ctx).warnings = [];
    await Promise.race([forward("session_end", { reason }, ctx), setTimeout(END_TIMEOUT_MS, {}, { ref: false })]);
  },
});

async function onToolResult({ toolName, args, toolCallId, result, isError, cwd, threadId }, ctx) {
  const state = session(ctx);
  state.workspace ??= cwd;
  state.handled = [...state.handled, toolCallId].slice(-MOST_REMEMBERED);
  queueCall(state, { toolName, params: args, toolCallId, result, isError });
  const { model } = await forward("middleware", {}, ctx);
  // Codex's own tools are only relayed, with no thread: a change to their result never reaches the model.
  if (ctx.runtime === "codex" && !threadId) return hold(state, model);
  const text = withHeld(state, model);
  if (text) return { result: { ...result, content: [...result.content, { type: "text", text }] } };
}

export default {
  id: "selfsense",
  name: "selfsense",
  register(api) {
    for (const [name, handler] of Object.entries(handlers(api))) api.on(name, safely(handler), OPTIONS[name]);
    api.registerAgentToolResultMiddleware(safely(onToolResult), { runtimes: RUNTIMES });
    for (const [name, description] of Object.entries(COMMANDS)) {
      const handler = async (ctx) => ({ text: await answer(api, name, ctx.args, ctx) });
      api.registerCommand({ name, description, acceptsArgs: true, handler });
    }
  },
};
