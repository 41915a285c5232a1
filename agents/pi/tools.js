import { link, quietly } from "../internal/plugin/link.js"

/**
 * Pi has no MCP client, so these stand in for Skerry's server.
 * @typedef {{ question?: string, options?: string[], message?: string, title?: string }} Input
 * @typedef {{ cwd: string, sessionManager: { getSessionId(): string } }} Context
 * @param {{ registerTool(tool: object): void }} pi
 */
export default function (pi) {
  const skerry = link("pi")
  const text = { type: "string", maxLength: 4000 }

  /** @type {(name: string, description: string, properties: object, call: (input: Input) => object) => unknown} */
  const register = (name, description, properties, call) =>
    quietly(() =>
      pi.registerTool({
        name: `skerry_${name}`,
        label: name,
        description,
        parameters: { type: "object", properties, required: Object.keys(properties).slice(0, 1) },
        /** @type {(id: string, input: Input, signal: AbortSignal, update: unknown, context: Context) => Promise<object>} */
        execute: async (_id, input, signal, _update, context) => {
          const thread = context.sessionManager.getSessionId()
          const id = crypto.randomUUID().replaceAll("-", "").slice(0, 16)
          const answer = await skerry.send({ session_id: thread, hook_event_name: name, id, thread, cwd: context.cwd, ...call(input) }, { event: "skerry/tool", signal })
          const unanswered = name === "ask_user" ? "There was no answer. Ask in the conversation." : "Passed on to Skerry, if it is running."
          return { content: [{ type: "text", text: answer.answers?.join("\n") ?? answer.reason ?? unanswered }], details: {} }
        },
      }),
    )

  const options = { type: "array", maxItems: 4, items: { type: "string", maxLength: 200 } }
  register("ask_user", "Ask the user a question wherever they are, and wait for the answer.", { question: text, options }, (input) => ({
    question: { text: input.question, options: input.options?.map((label) => ({ label })), free_text: true },
  }))
  register("notify_user", "Tell the user something wherever they are, without waiting.", { message: text, title: text }, ({ message, title }) => ({ message, title }))
}
