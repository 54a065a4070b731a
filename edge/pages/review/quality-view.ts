import type { QualityReply, ReviewClient } from "../../client/index.ts";
import { byId, type Child, element } from "../common/element.ts";
import { duration, languageName } from "./words.ts";

type Figures = QualityReply["total"];
type Estimate = NonNullable<Figures["waitSeconds"]>["median"];

const count = (value: number): string => Math.round(value).toLocaleString("en");
const share = (value: number): string => `${(100 * value).toFixed(value > 0 && value < 0.1 ? 1 : 0)}%`;

function figure(value: string, note: string): Child[] {
  return [element("strong", "", [value]), element("small", "", [note])];
}

function estimated(
  estimate: (Estimate & { of?: number }) | null | undefined,
  write: (value: number) => string,
): Child[] {
  if (!estimate) return figure("–", "no data");
  if (estimate.high === null) return figure(write(estimate.value), "too few for a range");
  const range = `${write(estimate.low)} to ${write(estimate.high)}`;
  return figure(write(estimate.value), estimate.of ? `${range}, of ${count(estimate.of)}` : range);
}

const COLUMNS: [name: string, meaning: string, cell: (figures: Figures) => Child[]][] = [
  [
    "Sent to review",
    "Texts that needed a person.",
    ({ queued, sampled }) => figure(count(queued), `and ${count(sampled)} spot checks`),
  ],
  [
    "Decided",
    "Spot checks included.",
    ({ queued, sampled, decided }) => figure(count(decided), `of ${count(queued + sampled)}`),
  ],
  ["Typical wait", "Half were decided sooner.", ({ waitSeconds }) => estimated(waitSeconds?.median, duration)],
  [
    "False alarms",
    "The model asked for a review, and a moderator allowed the text.",
    ({ overturned }) => estimated(overturned.review, share),
  ],
  [
    "Wrongly blocked",
    "Spot checks of blocked texts that a moderator allowed.",
    ({ overturned }) => estimated(overturned.block, share),
  ],
  [
    "Wrongly allowed",
    "Spot checks of allowed texts that a moderator blocked.",
    ({ overturned }) => estimated(overturned.allow, share),
  ],
  ["Texts missed", "That share of all allowed texts, as an estimate.", ({ missed }) => estimated(missed, count)],
];

function table<Row extends Figures>(title: string, rows: Row[], nameOf: (row: Row) => Child[]): HTMLElement {
  const heading = (scope: string, children: Child[]): HTMLElement =>
    Object.assign(element("th", "", children), { scope });
  const lines = rows.map((row) => {
    const cells = COLUMNS.map(([name, , cell]) => {
      const made = element("td", "", cell(row));
      made.dataset.name = name;
      return made;
    });
    return element("tr", "", [heading("row", nameOf(row)), ...cells]);
  });
  const head = element("tr", "", [element("td", ""), ...COLUMNS.map(([name]) => heading("col", [name]))]);
  const parts = [element("caption", "", [title]), element("thead", "", [head]), element("tbody", "", lines)];
  return element("div", "card", [element("table", "", parts)]);
}

const DAY = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });
const day = (date: string): string => DAY.format(new Date(date));

function reportOf({ total, weeks, languages, models }: QualityReply): HTMLElement[] {
  if (weeks.length === 0) return [element("p", "card empty", ["Nothing was queued in this period."])];
  const tiles = COLUMNS.map(([name, meaning, cell]) =>
    element("div", "card tile", [element("h2", "title", [name]), ...cell(total), element("p", "hint", [meaning])]),
  );
  const ranges =
    "The range under a figure is its 95% interval. Where two ranges overlap widely, the gap may be chance.";
  return [
    element("div", "tiles", tiles),
    element("p", "hint", [ranges]),
    table("By week", weeks, ({ week }) => [`Week of ${day(week)}`]),
    table("By language", languages, ({ language }) => [languageName(language)]),
    table("By model version", models, ({ name, version, firstWeek }) => [
      name,
      element("small", "", [version]),
      element("small", "", [`since the week of ${day(firstWeek)}`]),
    ]),
  ];
}

let loads = 0;

export async function showQuality(review: ReviewClient, explain: (error: unknown) => string): Promise<void> {
  const [report, link] = [byId("report"), byId<HTMLAnchorElement>("json")];
  const mine = ++loads;
  link.hidden = true;
  report.replaceChildren(element("p", "card empty", ["Counting…"]));
  try {
    const reply = await review.quality({ weeks: Number(byId<HTMLSelectElement>("weeks").value) });
    if (mine !== loads) return;
    report.replaceChildren(...reportOf(reply));
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([JSON.stringify(reply, null, 2)], { type: "application/json" }));
    link.hidden = false;
  } catch (error) {
    if (mine === loads) report.replaceChildren(element("p", "card problem", [`No figures. ${explain(error)}`]));
  }
}
