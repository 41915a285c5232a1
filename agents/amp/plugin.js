import { link, quietly, textOf } from "../internal/plugin/link.js"

/**
 * The parts of Amp's interface that are used here.
 * @typedef {{ role: string, content: { type: string, text?: string }[] }} Message
 * @typedef {{ thread: { id: string }, message?: string, messages?: Message[], status?: string, toolUseID?: string, tool?: string, input?: object, output?: unknown, error?: string }} Event
 * @typedef {{ appendUserMessage(message: object): Promise<void>, cancel(): Promise<void>, state: { subscribe(next: (state: string) => void): unknown } }} Thread
 * @typedef {object} Amp
 * @property {(name: string, handler: (event: Event) => unknown) => unknown} on
 * @property {(dispose: () => void) => unknown} onDispose
 * @property {{ get(id: string): Thread }} threads
 * @property {{ workspaceRoot: unknown }} system
 * @property {Helpers} helpers
 * @typedef {object} Helpers
 * @property {(event: Event) => { command: string, dir?: string } | null} shellCommandFromToolCall
 * @property {(event: Event) => unknown[] | null} filesModifiedByToolCall
 * @property {(uri: unknown) => string} filePathFromURI
 */

/** @param {Amp} amp */
export default function (amp) {
  const skerry = link("amp")
  const over = new AbortController()
  /** @type {Set<string>} */
  const followed = new Set()
  let gating = false

  /** @type {(id: string, name: string, more?: object) => ReturnType<typeof skerry.send>} */
  const tell = (id, name, more) =>
    skerry.send({ session_id: id, cwd: amp.system.workspaceRoot ? amp.helpers.filePathFromURI(amp.system.workspaceRoot) : "", hook_event_name: name, ...more })

  /** @type {(name: string, handler: (event: Event) => unknown) => unknown} */
  const on = (name, handler) => quietly(() => amp.on(name, (event) => quietly(() => handler(event))))

  /** @param {Event} event */
  const callIn = (event) => ({
    tool_name: event.tool,
    tool_input: event.input,
    tool_use_id: event.toolUseID,
    shell: amp.helpers.shellCommandFromToolCall(event),
    files: amp.helpers.filesModifiedByToolCall(event)?.map((uri) => amp.helpers.filePathFromURI(uri)),
  })

  /** @param {string} id */
  function follow(id) {
    if (followed.has(id)) return
    followed.add(id)
    const thread = amp.threads.get(id)
    void skerry.listen({ session_id: id }, over.signal, ({ message }) => (message ? thread.appendUserMessage({ type: "user-message", content: message }) : thread.cancel()))
    thread.state.subscribe((state) => void quietly(() => tell(id, state === "awaiting-approval" ? "Waiting" : "Resumed")))
  }

  // A handler of tool.call has no neutral answer, so there is none until the user turns approvals on.
  async function gateIfWanted() {
    const { approvals } = await skerry.send({ session_id: "", hook_event_name: "" }, { event: "skerry/settings" })
    if (gating || !approvals) return
    gating = true
    amp.on("tool.call", async (event) => {
      const answer = await quietly(() => tell(event.thread.id, "PermissionRequest", callIn(event)))
      return answer?.verdict === "deny" ? { action: "reject-and-continue", message: answer.reason } : { action: "allow" }
    })
  }

  void quietly(gateIfWanted)
  void quietly(() => amp.onDispose(() => over.abort()))
  on("session.start", (event) => follow(event.thread.id))
  on("agent.start", async ({ thread, message }) => {
    const [{ context }] = await Promise.all([tell(thread.id, "UserPromptSubmit", { prompt: message }), quietly(gateIfWanted)])
    void quietly(() => follow(thread.id))
    if (!context) return {}
    void tell(thread.id, "Received", { prompt: context })
    return { message: { content: context, display: false } }
  })
  on("tool.result", (event) => void tell(event.thread.id, "PostToolUse", { ...callIn(event), tool_response: event.error ?? event.output, failed: event.status !== "done" }))
  on("agent.end", ({ thread, status, messages }) => {
    const reply = textOf(messages?.findLast((message) => message.role === "assistant")?.content)
    void tell(thread.id, status === "error" ? "StopFailure" : status === "cancelled" ? "Interrupt" : "Stop", { last_assistant_message: reply })
  })
}
