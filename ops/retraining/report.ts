// A run's record, for a terminal.
import { escapeControls } from "@sentiglot/trainer/data/messages";
import { count, percent } from "@sentiglot/trainer/evaluation/tables";
import { formatTable } from "@sentiglot/trainer/evaluation/terminal";
import { groups } from "d3-array";
import type { Change } from "../gate/answers.ts";
import { describeTest, type Finding, type Verdict } from "../gate/gate.ts";
import type { RunRecord } from "./run-record.ts";

/** With fewer rows, only a gross loss can be told from chance. */
const FEW_ROWS = 100;

/** Texts shown for each direction of change. */
const EXAMPLES = 5;

const SOURCES: Record<Verdict["source"], string> = {
  file: "trusted rows",
  split: "rows that the first release set aside",
  "new split": "rows set aside from this data",
  bundled: "bundled rows",
};

const UNUSED: Record<string, string> = {
  replaced: "replaced by a later decision",
  inGate: "with a text of the gate's",
  unknownLabel: "with a label that the model lacks",
  unreadable: "unreadable",
  overCap: "over --feedback-share",
  later: "sent since the interrupted run began, and left for the next",
};

function outcomeLine({ name, status, version, generation }: RunRecord): string {
  const lines: Partial<Record<RunRecord["status"], string>> = {
    released: `${name} ${version} is stable (generation ${generation}).`,
    canary: `${name} ${version} is the canary (generation ${generation}).`,
    unchanged: version
      ? `Nothing has changed since ${name} ${version}.`
      : `Nothing has changed: ${name} has no rows and no feedback to learn from.`,
    held: `These inputs give ${name} ${version}, which was rolled back and is held. Nothing is released.`,
    waiting: `${name} ${version} has passed, and waits until the present canary is promoted or rolled back.`,
    refused: `${name} ${version} is refused, and not released:`,
  };
  return lines[status] ?? status;
}

function findingRow({ of, name, texts, stable, candidate, gained, lost, p, worse }: Finding): string[] {
  const figures = [count(texts), percent(stable), percent(candidate), count(gained), count(lost), p.toFixed(3)];
  return [`${of} ${name}`, ...figures, worse ? "worse" : ""];
}

/** A table for each set of rows and threshold. A language is listed only if its answers have changed, and effort `fast` if it is worse. */
function tablesOf(findings: Finding[], against: string): string[] {
  const header = ["Texts", `Right by ${against}`, "Right now", "Gained", "Lost", "p", ""];
  const listed = findings.filter(({ of, gained, lost, effort, worse }) =>
    effort ? worse : of !== "language" || gained + lost > 0,
  );
  return groups(listed, describeTest).map(([test, own]) =>
    formatTable({ title: "", header: [`Answers${test}`, ...header], rows: own.map(findingRow) }),
  );
}

function gateLines({ source, rows, score, against, comparisons }: Verdict): string[] {
  return [
    `Gate: balanced accuracy ${percent(score)}% on ${count(rows)} ${SOURCES[source]}.`,
    ...(rows < FEW_ROWS ? ["So few rows show only a gross loss: give more with --gate."] : []),
    ...(against ? tablesOf(comparisons, against) : ["There is no stable model to compare it with."]),
  ];
}

/** The largest changes in each direction. */
function changeLines(changes: Change[]): string[] {
  const line = ({ text, label, stable, candidate }: Change): string =>
    escapeControls(`  ${label} ${stable.toFixed(2)} → ${candidate.toFixed(2)}  ${[...text].slice(0, 160).join("")}`);
  return Object.entries({ Worse: -1, Better: 1 }).flatMap(([heading, sign]) => {
    const gain = ({ stable, candidate }: Change): number => sign * (candidate - stable);
    const own = changes.filter((change) => gain(change) > 0).sort((a, b) => gain(b) - gain(a));
    return own.length > 0
      ? [`${heading}, such as (of ${count(own.length)}):`, ...own.slice(0, EXAMPLES).map(line)]
      : [];
  });
}

export function formatRun(record: RunRecord, changes: Change[] = []): string {
  const { rows = 0, feedback, gate, pruned = [] } = record;
  const unused = Object.entries(feedback ?? {}).flatMap(([key, records]) =>
    records > 0 && UNUSED[key] ? [`${count(records)} ${UNUSED[key]}`] : [],
  );
  return [
    `Rows: ${count(rows)} from files, ${count(feedback?.used ?? 0)} from feedback.`,
    ...(unused.length > 0 ? [`Feedback left out: ${unused.join(", ")}.`] : []),
    ...(gate ? gateLines(gate) : []),
    ...changeLines(changes),
    outcomeLine(record),
    ...(gate?.reasons.map((reason) => `  ${reason}`) ?? []),
    ...(pruned.length > 0 ? [`Pruned: ${pruned.join(", ")}.`] : []),
  ].join("\n");
}
