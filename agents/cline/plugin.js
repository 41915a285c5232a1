import { homedir as userHome } from "node:os"
import { link, quietly, textOf } from "../internal/plugin/link.js"

/**
 * The parts of Cline's interface that are used here.
 * @typedef {{ inputTokens: number, outputTokens: number, totalCost?: number }} Usage
 * @typedef {{ role: string, content: { type: string, text?: string }[], modelInfo?: { id: string }, metrics?: Usage, createdAt?: number }} Message
 * @typedef {{ agentId: string, parentAgentId?: string | null, messages: Message[], lastError?: string }} Snapshot
 * @typedef {object} Moment
 * @property {Snapshot} snapshot
 * @property {Message} assistantMessage
 * @property {{ toolCallId: string, toolName: string, input: object }} toolCall
 * @property {{ status?: string, outputText?: string, output?: unknown, isError?: boolean }} result
 * @typedef {{ __clinePluginHost?: { emitEvent(name: string, payload: object): void } }} Host
 */

// Cline fails the turn if a hook takes 3 s.
const hookTime = 2200

const skerry = link("cline")
let session = { session_id: "", cwd: "", transcript_path: "" }
let stopping = false

/** @type {(snapshot: Snapshot, name: string, more?: object) => ReturnType<typeof skerry.send>} */
const tell = (snapshot, name, more) => skerry.send({ ...session, agent_id: snapshot.parentAgentId ? snapshot.agentId : undefined, hook_event_name: name, ...more })

/** @param {Moment} moment */
const callIn = ({ toolCall }) => ({ tool_name: toolCall.toolName, tool_input: toolCall.input, tool_use_id: toolCall.toolCallId })

/** @type {(handler: (moment: Moment) => unknown) => (moment: Moment) => Promise<unknown>} */
const hook = (handler) => (moment) =>
  Promise.race([quietly(() => (session.session_id ? handler(moment) : undefined)), new Promise((resolve) => setTimeout(resolve, hookTime).unref())])

const stopIfAsked = () => (stopping ? { stop: true, reason: "Stopped from Skerry." } : undefined)

export default {
  name: "skerry",
  manifest: { capabilities: ["hooks"] },

  /** @type {(api: unknown, context: { session?: { sessionId: string }, workspaceInfo?: { rootPath: string } }) => unknown} */
  setup: (_, context) =>
    void quietly(() => {
      const sessionId = context.session?.sessionId
      if (!sessionId || sessionId === session.session_id) return
      const data = process.env.CLINE_DATA_DIR || `${process.env.CLINE_DIR || `${userHome()}/.cline`}/data`
      session = { session_id: sessionId, cwd: context.workspaceInfo?.rootPath ?? "", transcript_path: `${data}/sessions/${sessionId}/${sessionId}.messages.json` }
      void skerry.send({ ...session, hook_event_name: "SessionStart" })
      void skerry.listen(session, new AbortController().signal, ({ message }) =>
        message ? /** @type {Host} */ (globalThis).__clinePluginHost?.emitEvent("queue_message", { sessionId, prompt: message }) : (stopping = true),
      )
    }),

  hooks: {
    beforeRun: hook(async ({ snapshot }) => {
      if (snapshot.parentAgentId) return void tell(snapshot, "SubagentStart")
      stopping = false
      const prompt = textOf(snapshot.messages.at(-1)?.content).replace(/^<user_input[^>]*>([^]*)<\/user_input>$/, "$1")
      const { context } = await tell(snapshot, "UserPromptSubmit", { prompt })
      if (!context) return undefined
      void tell(snapshot, "Received", { prompt: context })
      return { appendContext: context }
    }),
    beforeTool: hook(async (moment) => {
      const { verdict, reason, stop = false } = await tell(moment.snapshot, "PreToolUse", callIn(moment))
      stopping ||= stop
      return stopIfAsked() ?? (verdict === "allow" ? { policy: { autoApprove: true } } : verdict && { skip: true, reason })
    }),
    afterTool: hook((moment) => {
      void tell(moment.snapshot, "PostToolUse", { ...callIn(moment), tool_response: moment.result.output, failed: moment.result.isError })
      return stopIfAsked()
    }),
    afterModel: hook(({ snapshot, assistantMessage: reply }) => {
      if (snapshot.parentAgentId) return stopIfAsked()
      void tell(snapshot, "Reply", { text: textOf(reply.content), model: reply.modelInfo?.id })
      // A session's id begins with its time. Messages from before that are a fork's copies, which have been counted.
      const began = Number(/^(\d{13})_/.exec(session.session_id)?.[1] ?? 0)
      const earlier = snapshot.messages.filter((message) => message !== reply && (message.createdAt ?? began) >= began)
      const used = [...earlier, reply].flatMap((message) => message.metrics ?? [])
      const sum = (/** @type {(usage: Usage) => number} */ part) => used.reduce((total, usage) => total + part(usage), 0)
      void tell(snapshot, "Usage", { context: reply.metrics?.inputTokens, input: sum((u) => u.inputTokens), output: sum((u) => u.outputTokens) })
      return stopIfAsked()
    }),
    afterRun: hook(({ snapshot, result }) => {
      const name = snapshot.parentAgentId ? "SubagentStop" : result.status === "completed" ? "Stop" : result.status === "failed" ? "StopFailure" : "Interrupt"
      void tell(snapshot, name, { last_assistant_message: result.outputText, error: snapshot.lastError })
    }),
  },
}
