// Stands in for an agent that has changed its interface: each handler gets nothing, too little, and things that throw.
import { pathToFileURL } from "node:url"

const plugin = await import(pathToFileURL(process.argv[2]))
const handlers = []
const host = { on: (_, handler) => handlers.push(handler) }
const stale = new Proxy({}, { get: (_, name) => (name === "then" ? undefined : undefined[name]) })
const context = { cwd: process.cwd(), sessionManager: { getSessionId: () => "s" } }
const event = { sessionID: "s", thread: { id: "s" }, session: { sessionId: "s" }, snapshot: { messages: [] }, message: {}, parts: [] }

if (plugin.Skerry) {
  handlers.push(...Object.values(await plugin.Skerry({ client: stale, directory: process.cwd() })))
  handlers.pop() // dispose, which a crash would not call
} else if (plugin.default.hooks) {
  plugin.default.setup({}, event)
  handlers.push(plugin.default.setup, ...Object.values(plugin.default.hooks))
} else {
  plugin.default(host)
}
for (const handler of handlers) {
  for (const args of [[{}], [stale, stale], [event, context], [event, event], [{ event: { type: "permission.asked", properties: event } }, {}]]) {
    await handler(...args)
  }
}
if (handlers.length > 0) console.log("survived")
