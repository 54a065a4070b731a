import type { ReviewEntry } from "../../client/index.ts";
import { element } from "../common/element.ts";
import { topicBadges } from "./entry-card.ts";
import { languageName, since } from "./words.ts";

const EXCERPT = 120;

export function waitingItem(entry: ReviewEntry, isCurrent: boolean, isHidden: boolean, open: () => void): HTMLElement {
  const facts = element("small", "", [`${languageName(entry.language)} · ${since(entry.at)}`]);
  const button = element("button", "", [element("span", "row", [...topicBadges(entry), facts])]);
  if (!isHidden) button.append(element("bdi", "excerpt", [entry.text.slice(0, EXCERPT).toWellFormed()]));
  button.ariaCurrent = String(isCurrent);
  // Back and Skip reach them all, so Tab need not pass through each.
  button.tabIndex = -1;
  button.onclick = open;
  return element("li", "", [button]);
}
