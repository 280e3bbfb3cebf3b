import init, { mountPage } from "#app";
import * as manifest from "#manifest";
import { compile } from "./assets.ts";
import { engineModule } from "./engine.ts";
import { firstLink } from "./links.ts";

try {
  const [app] = await Promise.all([compile(manifest.app), engineModule(), firstLink()]);
  await init({ module_or_path: app });
  const root = document.getElementById("app");
  if (root) mountPage(root);
} catch (cause) {
  const message = document.getElementById("loading");
  message?.setAttribute("role", "alert");
  message?.replaceChildren(
    `The WebAssembly that healthtrace runs on did not load (${cause}). ` +
      "Reload the page. If that does not help, check that this browser allows WebAssembly " +
      "and that no proxy blocks .wasm files.",
  );
}
