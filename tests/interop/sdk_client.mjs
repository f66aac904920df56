// An app on the TypeScript SDK that knows only the MCP URL. For each line of input it calls who_am_i, and prints
// one line of JSON: the answer, or the page that it would open. An input line may hold the answer from that page.
import { createInterface } from "node:readline";

const [sdk, mode, url, callback] = process.argv.slice(2);
const { Client, StreamableHTTPClientTransport } =
  sdk === "2"
    ? await import("@modelcontextprotocol/client")
    : {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      };

const kept = {};
const authProvider = {
  redirectUrl: callback,
  clientMetadata: { client_name: "TypeScript SDK", redirect_uris: [callback], token_endpoint_auth_method: "none" },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  invalidateCredentials: () => void delete kept.tokens,
  redirectToAuthorization: (page) => void (kept.page = String(page)),
};

async function whoAmI(answer) {
  const transport = new StreamableHTTPClientTransport(new URL(url), { authProvider });
  const client = new Client({ name: "check", version: "1" }, { versionNegotiation: { mode } });
  delete kept.page;
  try {
    if (answer) await transport.finishAuth(sdk === "2" ? new URLSearchParams(answer) : answer.code);
    await client.connect(transport);
    await client.listTools();
    const { structuredContent } = await client.callTool({ name: "who_am_i", arguments: {} });
    // The SDK checks an error against the tool's output schema too, and throws if it does not fit.
    const missing = await client.callTool({ name: "get_page", arguments: { source: "profile", slug: "nope" } });
    if (missing.structuredContent.error !== "not_found") throw new Error("A missing page was not reported.");
    return { ...structuredContent, revision: transport.protocolVersion, refresh_token: kept.tokens.refresh_token };
  } catch (error) {
    return { error: String(error), page: kept.page };
  } finally {
    await client.close();
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(await whoAmI(JSON.parse(line))));
}
