// Lists and calls every tool of `<omh> mcp serve` with the official client, and prints the answers by name.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command: process.argv[2], args: ["mcp", "serve"] }));
const answers = {};
for (const { name, inputSchema } of (await client.listTools()).tools) {
  const args = inputSchema.required?.includes("message") ? { message: "review this pull request" } : {};
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(result.content[0].text);
  answers[name] = result.content[0].text;
}
await client.close();
console.log(JSON.stringify(answers));
