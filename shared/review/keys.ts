// Where the review queue lies in a store. Listings are in key order, so each key starts with what it is sorted by.
import { sha256 } from "../artifact/model-file.ts";
import { feedbackFile, feedbackFolder } from "../store/feedback.ts";
import type { Change, Entry } from "./records.ts";

export const ENTRIES_FOLDER = "review/entries/";
export const OPEN_FOLDER = "review/open/";
export const EVENTS_FOLDER = "review/events/";
export const QUALITY_FOLDER = "review/quality/";

/** In place of a language or a topic, for all of them. */
export const ANY = "_";

async function digest(text: string): Promise<string> {
  return (await sha256(new TextEncoder().encode(text))).slice(0, 16);
}

export function randomToken(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Epoch milliseconds, in digits that sort as the times do. */
function stamp(time: number): string {
  return String(time).padStart(13, "0");
}

/** How the name of every entry with this id starts. */
export function entryPrefix(id: string | number): Promise<string> {
  return digest(String(id));
}

/** A request with an id may be sent again, and finds its entry. An edited text gets another. */
export async function entryName(
  source: Pick<Entry, "policy" | "id" | "subject" | "text" | "verdict">,
): Promise<string> {
  const { policy, id, subject, text, verdict } = source;
  if (id === undefined) return randomToken() + randomToken();
  return (await entryPrefix(id)) + (await digest(JSON.stringify([policy, subject?.toString(), text, verdict])));
}

export function entryKey(name: string): string {
  return `${ENTRIES_FOLDER}${name}.json`;
}

export function historyKey({ serial }: Entry): string {
  return `review/decisions/${serial}.json`;
}

/** A topic may be any label, so it is hashed. */
export async function openFolder(language: string | undefined, topic: string | undefined): Promise<string> {
  return `${OPEN_FOLDER}${language ?? ANY}/${topic === undefined ? ANY : await digest(topic)}/`;
}

/** The most urgent first, then the oldest. */
export const PLACE = /^\d{2}\.\d{13}\.([0-9a-f]{32})$/;

export function placeOf({ urgency, at, entry }: Entry): string {
  return `${String(99 - urgency).padStart(2, "0")}.${stamp(Date.parse(at))}.${entry}`;
}

/** An undecided entry has a marker for each filter that finds it, so that any filter is one listing. It holds the topic. */
export function markersOf(entry: Entry): Promise<{ key: string; topic?: string }[]> {
  const markers = [undefined, entry.language].flatMap((language) =>
    [undefined, ...entry.topics].map(async (topic) => ({
      key: (await openFolder(language, topic)) + placeOf(entry),
      topic,
    })),
  );
  return Promise.all(markers);
}

export const EVENT_ID = /^\d{13}-[0-9a-f]{16}$/;

export function eventId({ at, token }: Change): string {
  return `${stamp(Date.parse(at))}-${token}`;
}

export function eventKey(id: string): string {
  return `${EVENTS_FOLDER}${id}.json`;
}

/** Apart from the app's own feedback, which an undo must leave alone. It ends as that does, for `forget --id`. */
export async function lessonKey({ serial, id, entry }: Entry, model: string): Promise<string> {
  return `${feedbackFolder(model)}review/${serial}.${await feedbackFile(String(id ?? entry))}`;
}

/** Work that is due at some time, as an empty object. Any instance may do it, and doing it twice does no harm. */
export type TaskKind = "settle" | "deliver" | "expire";

export function taskFolder(kind: TaskKind): string {
  return `review/tasks/${kind}/`;
}

export function taskKey(kind: TaskKind, due: number, ...about: string[]): string {
  return taskFolder(kind) + [stamp(due), ...about].join(".");
}

export function expiryKey({ expires, entry }: Entry): string {
  return taskKey("expire", Date.parse(expires), entry);
}
