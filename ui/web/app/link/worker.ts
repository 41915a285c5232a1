// Runs the Go client, away from the thread that scrolls and draws.
import { decompress } from "fzstd";
// oxlint-disable-next-line import/no-unassigned-import
import "go-loader";
import { type Catalogue, lookUp, type ToPage, type ToWorker } from "./messages";

declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

type Stored = (item: string | null, failure: string) => void;

let catalogue: Catalogue;
let serve: ((request: ToWorker) => void) | undefined;
const early: ToWorker[] = [];
const awaitingStorage = new Map<number, Stored>();
let storageSerial = 0;

const post = (message: ToPage) => postMessage(message);

/** Go writes an empty list as null. It leaves out every other value that is missing, so each null is a list. */
function withEmptyLists(value: unknown): unknown {
  if (value === null) return [];
  if (typeof value !== "object") return value;
  const fields = value as Record<string, unknown>;
  for (const name in fields) fields[name] = withEmptyLists(fields[name]);
  return value;
}

const decode = (value: string | Uint8Array) => (typeof value === "string" ? withEmptyLists(JSON.parse(value)) : value);

// The Go code calls these.
Object.assign(globalThis, {
  skerryText: (key: string, count: string) => lookUp(catalogue, key, count),
  skerryReport: (call: number, value: string | Uint8Array) => post({ kind: "report", call, value: decode(value) }),
  skerryFinish: (call: number, value: string) => post({ kind: "finish", call, value: decode(value) }),
  skerryFail: (call: number, text: string, key: string) => post({ kind: "fail", call, text, key }),
  skerryStorage(path: string, text: string | null, done: Stored) {
    storageSerial++;
    awaitingStorage.set(storageSerial, done);
    post({ kind: "storage", serial: storageSerial, path, text });
  },
  skerryStarted(take: (request: ToWorker) => void) {
    serve = take;
    for (const request of early.splice(0)) take(request);
  },
});

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch("client.wasm.zst");
  const program = decompress(new Uint8Array(await response.arrayBuffer()));
  return WebAssembly.compile(program as Uint8Array<ArrayBuffer>);
}

const compiled = compile();

async function run() {
  try {
    const go = new Go();
    await go.run(await WebAssembly.instantiate(await compiled, go.importObject));
    post({ kind: "stopped", text: "" });
  } catch (error) {
    post({ kind: "stopped", text: String(error) });
  }
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("catalogue" in data) {
    catalogue = data.catalogue;
    void run();
  } else if ("stored" in data) {
    awaitingStorage.get(data.stored)?.(data.item, data.failure);
    awaitingStorage.delete(data.stored);
  } else if (serve) {
    serve(data);
  } else {
    early.push(data);
  }
});
