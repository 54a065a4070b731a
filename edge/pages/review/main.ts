import { createClient, type ReviewClient, SentiglotError } from "../../client/index.ts";
import { byId } from "../common/element.ts";
import { listenForKeys } from "./keys.ts";
import { showQuality } from "./quality-view.ts";
import { startQueue } from "./queue-view.ts";

/** Apps that are mounted under one origin have keys of their own. */
const KEY_ITEM = `key ${location.pathname}`;
const REPORT_TIMEOUT_MS = 60_000;

const VIEWS = ["sign-in", "queue", "quality"] as const;
const keyField = byId<HTMLInputElement>("key");

function show(view: (typeof VIEWS)[number]): void {
  for (const other of VIEWS) byId(other).hidden = other !== view;
  for (const tab of ["queue", "quality"]) byId(`to-${tab}`).ariaCurrent = String(tab === view);
  byId("views").hidden = view === "sign-in";
}

const isRefusal = (error: unknown): boolean =>
  error instanceof SentiglotError && [401, 403].includes(error.status ?? 0);

/** A reload leaves no text in memory. */
function signOut(): void {
  sessionStorage.removeItem(KEY_ITEM);
  location.reload();
}

function describe(error: unknown): string {
  if (error instanceof TypeError || isRefusal(error)) return "That is not a reviewer key of this server.";
  const { status, message } = error as SentiglotError;
  return status === undefined ? "The server could not be reached." : `The server says: ${message}.`;
}

function explain(error: unknown): string {
  if (isRefusal(error) && byId("sign-in").hidden) signOut();
  return describe(error);
}

async function signIn(key: string): Promise<void> {
  const client = (timeoutMs?: number): ReviewClient => createClient({ url: ".", key, timeoutMs }).review;
  try {
    await startQueue(client(), explain);
  } catch (error) {
    show("sign-in");
    byId("refusal").textContent = describe(error);
    keyField.value = key;
    keyField.focus();
    return;
  }
  sessionStorage.setItem(KEY_ITEM, key);
  keyField.value = "";
  const quality = (): void => {
    show("quality");
    void showQuality(client(REPORT_TIMEOUT_MS), explain);
  };
  const queue = (): void => {
    show("queue");
    byId("entry").focus({ preventScroll: true });
  };
  byId("to-queue").onclick = queue;
  byId("to-quality").onclick = quality;
  byId("weeks").onchange = quality;
  queue();
}

const form = byId("sign-in");
form.onsubmit = async (event) => {
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  await signIn(keyField.value);
  form.ariaBusy = "false";
};
byId("sign-out").onclick = signOut;
listenForKeys(byId("queue"));

const saved = sessionStorage.getItem(KEY_ITEM);
if (saved) void signIn(saved);
else {
  show("sign-in");
  keyField.focus();
}
