import { BACKENDS } from "@sentiglot/trainer/backends/common/names";
import { Option } from "commander";

/** The `--backend` of every verb that trains. */
export function backendOption(): Option {
  return new Option("--backend <name>", "where to train; auto takes a GPU if one works, else the CPU")
    .choices(["auto", ...BACKENDS])
    .default("auto");
}
