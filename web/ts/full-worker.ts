import init, * as engine from "#full";
import { serve } from "./serve.ts";

serve(init, engine);
