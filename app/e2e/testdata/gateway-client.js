// The official TypeScript SDK's client takes the steps in its argument, and prints a line for each.
import { EventEmitter, once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * @typedef {object} Step
 * @property {string} do A method of the client's, or one of ownSteps.
 * @property {any} [with]
 * @property {string} [until] A notification. The step is repeated until that has come, since a stream for it opens in its own time.
 */
/** @type {{url?: string, key?: string, command?: string[], env?: string[], protocol: string, steps: Step[]}} */
const { url, key, command = [], env = [], protocol, steps } = JSON.parse(process.argv[1]);
const isStateless = protocol >= "2026-07-28";

const transport = url
  ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: key ? { Authorization: `Bearer ${key}` } : {} } })
  : new StdioClientTransport({ command: command[0], args: command.slice(1), env: Object.fromEntries(env.map((entry) => entry.split(/=(.*)/))) });
const client = new Client(
  { name: "tour", version: "1" },
  isStateless ? { versionNegotiation: { mode: { pin: protocol } } } : { supportedProtocolVersions: [protocol] },
);
await client.connect(transport);

// Messages are taken from the transport, before the client drops or adds anything.
/** @type {any[]} */
let received = [];
const notifications = new EventEmitter();
const deliver = transport.onmessage;
transport.onmessage = (/** @type {any} */ message) => {
  received.push(structuredClone(message));
  notifications.emit(message.method ?? "reply");
  deliver?.(message);
};

/** @type {Record<string, (params: any) => unknown>} */
const ownSteps = {
  describe() {
    const { logging, tasks, extensions, ...capabilities } = client.getServerCapabilities() ?? {}; // a gate passes on none of these three
    return { info: client.getServerVersion(), instructions: client.getInstructions(), capabilities };
  },
  async listen({ uri }) {
    if (isStateless) await client.listen({ toolsListChanged: true, resourcesListChanged: true, resourceSubscriptions: [uri] });
    else await client.subscribeResource({ uri });
    received = []; // the two protocols acknowledge in ways of their own
  },
  async callTwice(params) {
    await client.callTool(params);
    await client.callTool(params);
  },
  callWithProgress: (params) => client.callTool(params, { onprogress() {} }),
  // It says when it is ready, so that the test can bring the notification about.
  async hear({ method }) {
    console.error(`Waiting for ${method}`);
    await once(notifications, method);
  },
};

/** @param {Step} step */
async function take(step) {
  try {
    return { value: await (ownSteps[step.do] ?? client[step.do].bind(client))(step.with) };
  } catch (error) {
    return { thrown: String(error) };
  }
}

/** @param {Step} step */
async function takeUntilHeard(step) {
  for (;;) {
    await take(step);
    const heard = () => received.find((message) => message.method === step.until);
    if (!heard()) await once(notifications, step.until, { signal: AbortSignal.timeout(500) }).catch(() => {});
    if (heard()) return { notification: heard().params ?? {} };
  }
}

/**
 * Returns the reply as it came, and whether the client refused it. The value that the client makes of it differs by protocol.
 * @param {Step} step
 */
async function observe(step) {
  const { value, thrown } = await take(step);
  const reply = received.findLast((message) => !message.method);
  const progress = received
    .filter((message) => message.method === "notifications/progress" && message.params.progressToken === reply?.id)
    .map(({ params }) => [params.progress, params.total, params.message].join(" "));
  return { result: reply ? reply.result : value, error: reply?.error, thrown, progress };
}

for (const step of steps) {
  received = [];
  console.log(JSON.stringify(await (step.until ? takeUntilHeard(step) : observe(step))));
}
await client.close();
