// The entry on show changes only when the moderator acts, so a key never lands on a text that they have not seen.
import { type ReviewClient, type ReviewEntry, SentiglotError } from "../../client/index.ts";
import { byId, element } from "../common/element.ts";
import type { Choice } from "./choices.ts";
import { entryCard } from "./entry-card.ts";
import { fillFilters, filters } from "./filters.ts";
import { waitingItem } from "./waiting-list.ts";
import { PAST } from "./words.ts";

const REFRESH_MS = 30_000;
/** With fewer entries left than this, more are fetched. */
const FEW = 5;

const [view, card, notice] = ["queue", "entry", "notice"].map((id) => byId(id));
const [undoButton, reopen, previous, next] = ["undo", "reopen", "previous", "next"].map(byId<HTMLButtonElement>);
const hide = byId<HTMLInputElement>("hide");

/** Resolves once the first page is on show. `explain` words an error, and signs out if the key was refused. */
export async function startQueue(review: ReviewClient, explain: (error: unknown) => string): Promise<void> {
  let entries: ReviewEntry[] = [];
  let current: ReviewEntry | undefined;
  let after: string | undefined;
  let loads = 0;
  /** The latest revision that this page knows of, since a listing may be older than a decision. */
  const known = new Map<string, number>();
  const decided: ReviewEntry[] = [];

  function say(message: string, isProblem = false): void {
    notice.textContent = message;
    notice.className = isProblem ? "problem" : "";
    reopen.hidden = true;
  }

  function showList(): void {
    const at = current ? entries.indexOf(current) : -1;
    byId("waiting").hidden = !current;
    byId("count").textContent = `${entries.length}${after ? "+" : ""} waiting`;
    byId("list").replaceChildren(
      ...entries.map((entry) => waitingItem(entry, entry === current, hide.checked, () => open(entry))),
    );
    previous.disabled = at <= 0;
    next.disabled = at === entries.length - 1;
    undoButton.disabled = decided.length === 0;
  }

  function show(entry: ReviewEntry | undefined): void {
    current = entry;
    const isFiltered = filters.lang.value || filters.reason.value;
    const empty = after ? "Loading…" : isFiltered ? "Nothing waits under these filters." : "Nothing is waiting.";
    const decide = (choice: Choice): unknown => entry && change(entry, choice);
    card.replaceChildren(...(entry ? entryCard(entry, hide.checked, decide) : [element("p", "empty", [empty])]));
    showList();
  }

  function open(entry: ReviewEntry | undefined): void {
    show(entry);
    card.focus({ preventScroll: true });
    if (view.getBoundingClientRect().top < 0) byId("bar").scrollIntoView();
    if (after && entries.length - (entry ? entries.indexOf(entry) : 0) <= FEW) loadQuietly(after);
  }

  /** From the top, it keeps the entry on show, whether or not the listing still has it. */
  async function load(from?: string): Promise<void> {
    const mine = ++loads;
    const page = await review.list({ lang: filters.lang.value, reason: filters.reason.value, after: from });
    if (mine !== loads) return;
    const listed = page.entries.filter(({ entry, revision }) => revision >= (known.get(entry) ?? 0));
    const all = new Map([...(from ? entries : []), ...listed].map((entry) => [entry.entry, entry]));
    const isListed = !current || all.has(current.entry);
    if (current && isListed) all.set(current.entry, current);
    entries = [...(current && !isListed ? [current] : []), ...all.values()];
    after = page.next;
    if (current) showList();
    else show(entries[0]);
    if (after && listed.length === 0) await load(after);
  }

  function loadQuietly(from?: string): void {
    load(from).catch((error) => say(`The queue could not be loaded. ${explain(error)}`, true));
  }

  function loadFilters(): void {
    review
      .filters()
      .then(fillFilters, () => "The next refresh asks again, and the list's own request tells of an outage.");
  }

  function putFirst(entry: ReviewEntry): void {
    entries = [entry, ...entries.filter((other) => other.entry !== entry.entry)];
    open(entry);
  }

  /** With `scatter`, it goes to any entry, so that moderators who work down one list stop meeting. */
  function moveOn(done: ReviewEntry, scatter = false): void {
    const at = entries.findIndex(({ entry }) => entry === done.entry);
    entries = entries.filter(({ entry }) => entry !== done.entry);
    if (current?.entry !== done.entry) showList();
    else open(entries[scatter ? Math.floor(Math.random() * entries.length) : at] ?? entries[0]);
    if (entries.length === 0 && !after) loadQuietly();
  }

  async function tellOfConflict(seen: ReviewEntry): Promise<void> {
    const now = await review.entry(seen.entry);
    known.set(now.entry, now.revision);
    if (!now.decision) {
      putFirst(now);
      return say("Not saved: someone else changed this one meanwhile, and it is undecided. Please choose again.", true);
    }
    moveOn(seen, true);
    say(`Not saved: ${now.decision.reviewer} had already ${PAST[now.decision.action]} that one.`, true);
    reopen.hidden = false;
    reopen.onclick = () => {
      say("");
      putFirst(now);
    };
  }

  /** A decision, or with no `choice` an undo. */
  async function send(seen: ReviewEntry, choice?: Choice): Promise<void> {
    const { entry, revision } = seen;
    try {
      const now = await (choice ? review.decide(entry, { ...choice, revision }) : review.undo(entry, { revision }));
      known.set(entry, now.revision);
      if (choice) {
        decided.push(now);
        say(`You ${PAST[choice.action]} the last one.`);
        moveOn(seen);
      } else {
        decided.pop();
        say("Undone. It is back in the queue.");
        putFirst(now);
      }
    } catch (error) {
      if (!(error instanceof SentiglotError) || !["conflict", "entry_not_found"].includes(error.code)) throw error;
      if (!choice) decided.pop();
      if (error.code === "conflict") return tellOfConflict(seen);
      moveOn(seen);
      say("Not saved: that one has expired or been erased.", true);
    }
  }

  async function change(seen: ReviewEntry, choice?: Choice): Promise<void> {
    if (card.ariaBusy === "true") return;
    card.ariaBusy = "true";
    await send(seen, choice).catch((error) => say(`That may not be saved. ${explain(error)} Please try again.`, true));
    card.ariaBusy = "false";
  }

  fillFilters({ languages: [], reasons: [] });
  hide.checked = localStorage.getItem("hide") === "true";
  await load();
  loadFilters();

  undoButton.onclick = () => change(decided[decided.length - 1]);
  previous.onclick = () => open(current && entries[entries.indexOf(current) - 1]);
  next.onclick = () => open(current && entries[entries.indexOf(current) + 1]);
  hide.onchange = () => {
    localStorage.setItem("hide", String(hide.checked));
    show(current);
  };
  for (const select of Object.values(filters)) {
    // The deciding keys do not work in a list, but someone who steps through it by keyboard must keep the focus.
    let isByKey = false;
    select.onkeydown = select.onpointerdown = ({ type }: Event) => {
      isByKey = type === "keydown";
    };
    select.onchange = () => {
      if (!isByKey) card.focus({ preventScroll: true });
      [entries, after] = [[], undefined];
      show(undefined);
      card.replaceChildren(element("p", "empty", ["Loading…"]));
      loadQuietly();
    };
  }
  setInterval(() => {
    if (document.hidden || view.hidden) return;
    loadQuietly();
    loadFilters();
  }, REFRESH_MS);
}
