import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

export const GITHUB = "https://raw.githubusercontent.com";
/** Sites are served from here, to prove that they work anywhere. */
const SUB_PATH = "/tools/healthtrace/";
const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".xml": "application/xml",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

export interface Server {
  url: string;
  close(): void;
}

/** A server on a free port of loopback. */
export async function listen(listener: RequestListener): Promise<Server> {
  const server = createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}

/** Serves a built site. With `github`, that origin stands wherever the site names GitHub. */
export async function serve(folder: string, github?: string): Promise<Server> {
  const server = await listen(async (request, response) => {
    const { pathname } = new URL(request.url ?? "", "http://127.0.0.1");
    const index = pathname.endsWith("/") ? "index.html" : "";
    const file = join(folder, pathname.slice(SUB_PATH.length), index);
    const found = pathname.startsWith(SUB_PATH) && (await readFile(file).catch(() => undefined));
    if (!found) return void response.writeHead(404).end();
    // No more than docs/self-hosting.md asks of a host.
    if (pathname.includes("/assets/")) response.setHeader("access-control-allow-origin", "*");
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "text/plain" });
    const rewrite = github && /\.(html|js)$/.test(file);
    response.end(rewrite ? found.toString().replaceAll(GITHUB, github) : found);
  });
  return { ...server, url: server.url + SUB_PATH };
}
