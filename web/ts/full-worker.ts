import { strToU8, zipSync } from "fflate";
import init, * as engine from "#full";
import type { TextFile } from "./output.ts";
import { serve } from "./serve.ts";

/** It is here to stay out of the first load. */
function zip(files: TextFile[]): Uint8Array {
  return zipSync(Object.fromEntries(files.map(({ name, text }) => [name, strToU8(text)])));
}

serve(init, { ...engine, zip });
