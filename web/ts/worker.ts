import init, { check } from "#engine";
import { serve } from "./serve.ts";

serve(init, { check });
