// A real OpenID Connect provider on loopback. Its one argument is a JSON file with the website's
// callback and each person's claims, which it reads at the first request.
const { readFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { pathToFileURL } = require("node:url");

async function open(issuer) {
  const { default: Provider } = await import(pathToFileURL(require.resolve("oidc-provider")));
  const { callback, people } = JSON.parse(readFileSync(process.argv[2]));
  const client = { client_id: "labjudge", client_secret: "made-up", redirect_uris: [callback] };
  return new Provider(issuer, {
    clients: [{ ...client, token_endpoint_auth_method: "client_secret_post" }],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } }, // Those pages load a font from elsewhere.
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
  });
}

async function interact(provider, request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const accountId = new URL(request.url, provider.issuer).searchParams.get("who");
  if (accountId === null) {
    response.setHeader("Content-Type", "text/html");
    return response.end("<form><input name=who></form>");
  }
  if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

let opened;
const issuer = () => `http://localhost:${server.address().port}`;
const server = createServer(async (request, response) => {
  const provider = await (opened ??= open(issuer()));
  if (request.url.startsWith("/interaction/")) return interact(provider, request, response);
  return provider.callback()(request, response);
}).listen(0, "127.0.0.1", () => console.log(`Issuer ${issuer()}\n`));
