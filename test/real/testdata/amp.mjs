// Stands in for Amp: it takes an event from each line of its input, and prints what the plugin does.
import { createInterface } from "node:readline"
import { fileURLToPath, pathToFileURL } from "node:url"

const handlers = { state: ({ state }) => watchers.forEach((watch) => watch(state)) }
const watchers = []
const plugin = await import(pathToFileURL(process.argv[2]))
plugin.default({
  on: (name, handler) => (handlers[name] = handler),
  onDispose() {},
  system: { workspaceRoot: pathToFileURL(process.cwd()) },
  helpers: {
    filePathFromURI: fileURLToPath,
    shellCommandFromToolCall: ({ input }) => (input.cmd ? { command: input.cmd } : null),
    filesModifiedByToolCall: ({ input }) => (input.path ? [pathToFileURL(input.path)] : null),
  },
  threads: {
    get: () => ({
      appendUserMessage: async ({ content }) => console.log("appended", JSON.stringify(content)),
      cancel: async () => console.log("cancelled"),
      state: { subscribe: (watch) => watchers.push(watch) },
    }),
  },
})
for await (const line of createInterface({ input: process.stdin })) {
  const event = JSON.parse(line)
  console.log(event.name, handlers[event.name] ? JSON.stringify(await handlers[event.name](event)) : "has no handler")
}
