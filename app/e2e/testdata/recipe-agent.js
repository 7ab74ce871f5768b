// Runs the recipe in its argument once for each line of input, with a model that asks for one refund and then repeats what it was told.
import { createInterface } from "node:readline";
import { refunds } from "./shop.js";

/** @typedef {(callId: string, args: object, signal: AbortSignal) => Promise<unknown>} Run */

/** @type {Record<string, () => Promise<Run>>} */
const frameworks = {
  async "openai-agents.js"() {
    const { Runner, Usage } = await import("@openai/agents");
    const { agent } = await import("./openai-agents.js");
    return async (callId, args, signal) => {
      /** @type {import("@openai/agents").Model} */
      const model = {
        async getResponse({ input }) {
          const told = input.find((item) => item.type === "function_call_result");
          const item = told
            ? { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text: told.output.text }] }
            : { type: "function_call", callId, name: "refund", arguments: JSON.stringify(args) };
          return { usage: new Usage(), output: [item] };
        },
      };
      const runner = new Runner({ modelProvider: { getModel: () => model }, tracingDisabled: true });
      const result = await runner.run(agent, "Refund my order.", { signal });
      return result.finalOutput;
    };
  },

  async "langgraph.js"() {
    const { AIMessage } = await import("@langchain/core/messages");
    const { MessagesAnnotation, START, StateGraph } = await import("@langchain/langgraph");
    const { toolsCondition } = await import("@langchain/langgraph/prebuilt");
    const { toolNode } = await import("./langgraph.js");
    return async (callId, args, signal) => {
      /** @param {typeof MessagesAnnotation.State} state */
      const model = (state) => {
        const told = state.messages.find((message) => message.type === "tool");
        return { messages: [new AIMessage(told ? told.text : { content: "", tool_calls: [{ id: callId, name: "refund", args }] })] };
      };
      const graph = new StateGraph(MessagesAnnotation)
        .addNode("model", model)
        .addNode("tools", toolNode)
        .addEdge(START, "model")
        .addConditionalEdges("model", toolsCondition)
        .addEdge("tools", "model")
        .compile();
      const state = await graph.invoke({ messages: ["Refund my order."] }, { signal });
      return state.messages.at(-1)?.text;
    };
  },
};

const run = await frameworks[process.argv[2]]();
let cancel = new AbortController();
createInterface({ input: process.stdin }).on("line", async (line) => {
  if (line === "cancel") return cancel.abort();
  /** @type {{url: string, key: string, callId: string, amount: number}} */
  const { url, key, callId, amount } = JSON.parse(line);
  process.env.SAYSO_GATE_URL = url;
  process.env.SAYSO_API_KEY = key;
  cancel = new AbortController();
  const told = await run(callId, { order: 7, amount }, cancel.signal).catch(String);
  console.log(JSON.stringify({ callId, told, refunds: refunds.splice(0) }));
});
