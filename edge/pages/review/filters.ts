import type { ReviewFilters } from "../../client/index.ts";
import { byId } from "../common/element.ts";
import { languageName, topicName } from "./words.ts";

export const filters = { lang: byId<HTMLSelectElement>("lang"), reason: byId<HTMLSelectElement>("reason") };

/** The chosen option stays, even once nothing has it. */
function fill(select: HTMLSelectElement, all: string, values: string[], nameOf: (value: string) => string): void {
  const chosen = select.value;
  const options = [...new Set([...values, chosen])].filter(Boolean).map((value) => new Option(nameOf(value), value));
  options.sort((a, b) => a.text.localeCompare(b.text)).unshift(new Option(all, ""));
  // Replacing them would close a list that is open.
  if (String(options.map(({ value }) => value)) === String([...select.options].map(({ value }) => value))) return;
  select.replaceChildren(...options);
  select.value = chosen;
}

export function fillFilters({ languages, reasons }: ReviewFilters): void {
  fill(filters.lang, "All languages", languages, languageName);
  fill(filters.reason, "All reasons", reasons, topicName);
}
