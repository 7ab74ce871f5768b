// Compiles only if the types generated from /openapi.json take what is right, and refuse each line marked as an error.
import type { components, operations, webhooks } from "./sayso.js";

type Schemas = components["schemas"];
declare const status: operations["getStatus"]["responses"][200]["content"]["application/json"];
declare const event: webhooks["event"]["post"]["requestBody"]["content"]["application/json"];
declare const response: Schemas["Response"];
declare const delivery: Schemas["Delivery"];
declare const problem: Schemas["Problem"];
declare const receipt: Schemas["Receipt"];
declare function create(body: operations["createRequest"]["requestBody"]["content"]["application/json"]): void;
declare function update(body: Schemas["UpdateInput"]): void;
declare function answer(body: Schemas["AnswerInput"]): void;
declare function list(query: operations["listRequests"]["parameters"]["query"]): void;

status.verdict === "approved" && status.status === "complete" && status.pending?.[0]?.emailStatus === "no address";
event.type === "request.completed" && event.data.response?.decision === "declined";
response.changes?.[0]?.pointer.startsWith("/");
delivery.type === "scheduled reminder" || delivery.type === "response.submitted";
problem.code === "rate_limited" && receipt.verdict === "declined";
create({ title: "Where to?" });
create({
  title: "Refund?",
  schema: { type: "object", properties: { amount: { type: "number" } } },
  prefill: { amount: 120 },
  approval: { details: { order: "A7" }, policy: { n: 2 }, verify: "email" },
  audience: { recipients: [{ email: "kim@example.com" }] },
  expiresIn: 3600,
  reminders: ["1d"],
  metadata: { ticket: 7 },
});
update({ addRecipients: [{ name: "Lee" }], sendEmail: true, expiresIn: "2035-03-05T17:00:00+01:00" });
answer({ decision: "approved", data: { amount: 100 } });
list({ status: "partial" });

// @ts-expect-error
status.verdict === "aproved";
// @ts-expect-error
status.status === "completed";
// @ts-expect-error
status.responses[0]?.decision === "rejected";
// @ts-expect-error
event.type === "request.complete";
// @ts-expect-error
event.data.verdict === "denied";
// @ts-expect-error
delivery.kind === "email";
// @ts-expect-error
delivery.type === "invite";
// @ts-expect-error
problem.code === "notfound";
// @ts-expect-error
receipt.verdict === "aproved";
// @ts-expect-error
create({ title: "a", audience: { kind: "public" } });
// @ts-expect-error
update({ addRecipients: [{ mail: "lee@example.com" }] });
// @ts-expect-error
answer({ decision: "approve" });
// @ts-expect-error
list({ status: "open" });
