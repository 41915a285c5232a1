import { mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs"
import { connect } from "node:net"
import { homedir } from "node:os"
import { basename, dirname } from "node:path"

/**
 * @typedef {{ session_id: string, hook_event_name: string } & Record<string, unknown>} Report
 * @typedef {{ verdict?: "allow" | "deny" | "answer", reason?: string, answers?: string[], context?: string, message?: string, stop?: boolean, approvals?: boolean }} Answer
 * @typedef {{ event?: string, signal?: AbortSignal, idle?: boolean, onHeld?: () => void }} Options
 */

// The path is from the home, so that this file can be copied to a machine with another.
const socketPath = "SOCKET".replace(/^~(?=\/)/, homedir)
const answerTime = 1700
const silentTime = 4000
const restTime = 3000
const forwarded = [
  "HOME", "TMUX", "TMUX_PANE", "WINDOWID", "KITTY_WINDOW_ID", "KITTY_LISTEN_ON", "WEZTERM_PANE", "WEZTERM_UNIX_SOCKET",
  "PI_CODING_AGENT_DIR", "CLINE_DIR", "XDG_DATA_HOME", // the account's folder
]

/** @param {string} text */
function field(text) {
  const bytes = Buffer.from(text)
  const length = Buffer.alloc(4)
  length.writeUInt32BE(bytes.length)
  return [length, bytes]
}

/** A long path does not fit a socket's address, so it goes through a passing link. */
function dial() {
  if (process.platform === "win32") return connect(readFileSync(socketPath, "utf8")) // the pipe's name
  if (Buffer.byteLength(socketPath) <= 103) return connect(socketPath)
  const folder = mkdtempSync("/tmp/skerry")
  symlinkSync(dirname(socketPath), `${folder}/d`)
  const remove = () => quietly(() => rmSync(folder, { recursive: true }))
  return connect(`${folder}/d/${basename(socketPath)}`).once("connect", remove).once("close", remove)
}

/**
 * Runs work, and gives undefined in place of any error.
 * @template T
 * @param {() => T} work
 */
export async function quietly(work) {
  try {
    return await work()
  } catch {
    return undefined
  }
}

/**
 * The way to Skerry. Nothing here throws or rejects, and with Skerry closed or frozen every answer is empty.
 * @param {string} agent
 */
export function link(agent) {
  let line = Promise.resolve()
  let frozenUntil = 0

  /**
   * @param {Report} report
   * @param {Options} options
   * @param {() => void} taken
   * @returns {Promise<Answer | undefined>}
   */
  const exchange = (report, options, taken) =>
    new Promise((resolve) => {
      const env = forwarded.map((name) => (process.env[name] ? `${name}=${process.env[name]}\0` : "")).join("")
      const fields = [agent, options.event ?? "skerry/plugin", env, "", JSON.stringify(report)].flatMap(field)
      const socket = dial()
      let received = Buffer.alloc(0)
      let held = false
      const leave = () => socket.destroy()
      options.signal?.addEventListener("abort", leave)
      socket.setTimeout(answerTime, () => {
        frozenUntil = Date.now() + restTime
        leave()
      })
      socket.on("error", leave).on("data", (/** @type {Buffer} */ data) => {
        // Not before it is taken: the agent may be waiting on a later report, and would exit with nothing else to do.
        if (options.idle) socket.unref()
        socket.setTimeout(silentTime)
        taken()
        received = Buffer.concat([received, data])
        const start = received.indexOf("R")
        if (start < 0 && !held) void quietly(() => options.onHeld?.())
        held = true
        received = received.subarray(start < 0 ? received.length : start)
      })
      socket.on("close", () => {
        options.signal?.removeEventListener("abort", leave)
        resolve(quietly(() => JSON.parse(received.subarray(6).toString())))
      })
      socket.write(Buffer.concat([Buffer.of(1), ...fields]))
    })

  /**
   * Sends a report after all earlier ones.
   * @param {Report} report
   * @param {Options} [options]
   * @returns {Promise<Answer>}
   */
  async function send(report, options = {}) {
    const earlier = line
    let taken = () => {}
    line = new Promise((resolve) => (taken = resolve))
    await earlier
    const skip = Date.now() < frozenUntil || options.signal?.aborted
    const answer = skip ? undefined : await quietly(() => exchange(report, options, taken))
    taken()
    return answer ?? {}
  }

  /**
   * Takes a session's orders until the signal. It never keeps the agent from exiting.
   * @param {Omit<Report, "hook_event_name"> & { session_id: string }} session
   * @param {AbortSignal} signal
   * @param {(order: Answer) => unknown} obey
   */
  async function listen(session, signal, obey) {
    while (!signal.aborted) {
      const order = await send({ ...session, hook_event_name: "Listen" }, { signal, idle: true })
      if (order.message || order.stop) void quietly(() => obey(order))
      else await new Promise((resolve) => setTimeout(resolve, restTime).unref())
    }
  }

  return { send, listen }
}

/**
 * Gives the text in a message's parts.
 * @param {readonly { type: string, text?: string }[] | undefined} parts
 */
export function textOf(parts) {
  return (parts ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n")
}
