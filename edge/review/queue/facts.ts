// An entry's quality record is an empty object whose key says it all, so one listing reads a thousand of them.
// It holds no text, id or subject, and is never erased:
// review/quality/MONDAY/MODEL.VERSION.FLAGGED/…/SERIAL.REVISION.LANGUAGE.VERDICT.DAYS.SAMPLE.DECISION.SECONDS
import { QUALITY_FOLDER } from "@sentiglot/shared/review/keys";
import type { Change, Entry } from "@sentiglot/shared/review/records";

export const DAY_MS = 86_400_000;

/** A share is stored in billionths, which need no dot. */
const BILLION = 1e9;

export interface Fact {
  serial: string;
  revision: number;
  language: string;
  verdict: string;
  /** How long the entry was kept. */
  days: number;
  /** The chance that a text like it was queued. */
  share: number;
  /** `flagged`: its score was one of the reasons. */
  models: { name: string; version: string; flagged: boolean }[];
  decision?: { action: string; seconds: number };
}

/** The Monday of a time's week in UTC, as `2026-01-05`. */
export function weekOf(time: number): string {
  const date = new Date(time);
  return new Date(time - ((date.getUTCDay() + 6) % 7) * DAY_MS).toISOString().slice(0, 10);
}

export function factKey(entry: Entry, changes: Change[]): string {
  const { serial, language, verdict, sample = 1, reasons } = entry;
  const queued = Date.parse(entry.at);
  const models = entry.models.map(({ name, version }) => {
    const flagged = reasons.some(({ kind, model }) => kind === "score" && model === name);
    return `${name}.${version}.${Number(flagged)}/`;
  });
  const days = Math.ceil((Date.parse(entry.expires) - queued) / DAY_MS);
  const last = changes.at(-1);
  const decision = last?.action ? [last.action, Math.round((Date.parse(last.at) - queued) / 1000)] : [];
  const share = Math.max(1, Math.round(sample * BILLION));
  const name = [serial, changes.length, language, verdict, days, share, ...decision].join(".");
  return `${QUALITY_FOLDER}${weekOf(queued)}/${models.join("")}${name}`;
}

const FACT = /^([0-9a-f]{16})\.(\d+)\.([a-z]+)\.(allow|review|block)\.(\d+)\.([1-9]\d*)(?:\.(allow|block)\.(\d+))?$/;

export function parseFact(key: string): Fact | undefined {
  const segments = key.slice(QUALITY_FOLDER.length).split("/").slice(1);
  const [, serial, revision, language, verdict, days, share, action, seconds] = FACT.exec(segments.pop() ?? "") ?? [];
  if (!serial) return undefined;
  const models = segments.map((segment) => {
    const parts = segment.split(".");
    const [version, flagged] = parts.splice(-2);
    return { name: parts.join("."), version, flagged: flagged === "1" };
  });
  return {
    serial,
    revision: Number(revision),
    language,
    verdict,
    days: Number(days),
    share: Number(share) / BILLION,
    models,
    decision: action ? { action, seconds: Number(seconds) } : undefined,
  };
}
