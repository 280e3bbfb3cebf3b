/** The address of a file that was built with this bundle. */
export function assetUrl(name: string): string {
  return new URL(name, import.meta.url).href;
}

export async function fetchAsset(name: string): Promise<Response> {
  const response = await fetch(assetUrl(name));
  if (!response.ok) throw new Error(`${name}: HTTP ${response.status}`);
  return response;
}

export async function compile(name: string): Promise<WebAssembly.Module> {
  const response = await fetchAsset(name);
  // Streaming insists on a content type that not every static host knows.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
