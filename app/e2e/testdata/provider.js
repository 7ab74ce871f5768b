// A real OpenID Connect provider on loopback, with a plain page on which anyone signs in by typing their name.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

const server = createServer();
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
// Another host name than Sayso's, so that the browser treats the way back as coming from another site.
const issuer = `http://localhost:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [{ client_id: "sayso", client_secret: "made up", redirect_uris: [process.argv[1]] }],
  claims: { email: ["email", "email_verified"], groups: ["groups"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, name) => ({
    accountId: name,
    claims: () => ({ sub: name, email: `${name}@acme.example`, email_verified: true, groups: name === "ava" ? ["platform"] : [] }),
  }),
  async loadExistingGrant({ oidc }) {
    const grant = new provider.Grant({ clientId: oidc.client.clientId, accountId: oidc.session.accountId });
    grant.addOIDCScope(oidc.params.scope);
    await grant.save();
    return grant;
  },
});

const page = `<!DOCTYPE html><html lang="en"><title>Provider</title><link rel="icon" href="data:,">
<form method="post"><label for="name">Account</label><input id="name" name="name"><button>Continue</button></form>`;
const protocol = provider.callback();

server.on("request", async (request, response) => {
  if (!request.url.startsWith("/interaction/")) return protocol(request, response);
  if (request.method === "GET") return response.writeHead(200, { "Content-Type": "text/html" }).end(page);
  const accountId = new URLSearchParams(await text(request)).get("name");
  await provider.interactionFinished(request, response, { login: { accountId } });
});
console.error(`Issuer ${issuer}`);
