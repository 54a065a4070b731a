import { EFFORTS } from "@sentiglot/shared/classifier/effort";
import { Option } from "commander";

/** The `--effort` of every verb that classifies. */
export function effortOption(): Option {
  return new Option("--effort <effort>", "run the deep reader never, unless the fast one is sure, or always")
    .choices(EFFORTS)
    .default("auto");
}
