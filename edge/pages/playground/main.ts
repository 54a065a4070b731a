import { byId, element } from "../common/element.ts";
import { ask, type Requests } from "./ask.ts";
import { curlCommand } from "./curl.ts";
import { EXAMPLES } from "./examples.ts";
import { emptyView, problemsIn, repliesView, type View, waitingView } from "./results.ts";

const PAUSE_MS = 200;
const SLOW_MS = 3_000;
const RETRY_MS = { first: 1_000, longest: 15_000 };

// The app may be mounted under a path, and the page reached with or without a last slash.
const url = location.origin + location.pathname.replace(/\/+$/, "");
const text = byId<HTMLTextAreaElement>("text");
const [results, retrying, curl, copy] = ["results", "retrying", "curl", "copy"].map(byId<HTMLElement>);
/** Ends the requests and timers of the question that is being asked. */
let asking = new AbortController();
let question: string | undefined;
let needsKey = false;

function field(id: string): string | undefined {
  return byId<HTMLInputElement>(id).value.trim() || undefined;
}

function requests(): Requests {
  const common = { text: text.value, lang: field("lang"), effort: field("effort") as Requests["classify"]["effort"] };
  return { classify: { ...common, model: field("model") }, moderate: { ...common, policy: field("policy") } };
}

function showCurl(): void {
  const route = (document.querySelector("[name=route]:checked") as HTMLInputElement).value as keyof Requests;
  const withKey = needsKey || field("key") !== undefined;
  curl.textContent = curlCommand(`${url}/v1/${route}`, requests()[route], withKey);
  byId("key-hint").hidden = !withKey;
  copy.textContent = "Copy";
}

function show({ cards, summary = "" }: View, { busy = false, willRetry = false } = {}): void {
  // What lies below stays in place until the next answer comes.
  results.style.minHeight = busy ? `${results.offsetHeight}px` : "";
  results.replaceChildren(...cards);
  results.ariaBusy = String(busy);
  if (!willRetry && retrying.contains(document.activeElement)) text.focus();
  retrying.hidden = !willRetry;
  if (byId("status").textContent !== summary) byId("status").textContent = summary;
}

function after(ms: number, signal: AbortSignal, work: () => void): void {
  setTimeout(() => signal.aborted || work(), ms);
}

/** Asks until there is an answer, or an error that asking again would not mend. */
async function answer(failures = 0): Promise<void> {
  const signal = startOver();
  const replies = await ask({ url, key: field("key") }, requests(), signal);
  if (signal.aborted) return;
  const problems = problemsIn(replies);
  const waits = problems.flatMap(({ retryAfterMs }) => retryAfterMs ?? []);
  show(repliesView(text.value, replies), { willRetry: waits.length > 0 });
  if (waits.length > 0) {
    const backoff = Math.min(RETRY_MS.first * 2 ** failures, RETRY_MS.longest);
    after(Math.max(backoff, ...waits), signal, () => document.hidden || answer(failures + 1));
  }
  if (problems.some((problem) => problem.needsKey)) {
    needsKey = true;
    byId<HTMLDetailsElement>("options").open = true;
    showCurl();
  }
}

function startOver(): AbortSignal {
  asking.abort();
  asking = new AbortController();
  const { signal } = asking;
  after(SLOW_MS, signal, () => results.ariaBusy === "true" && showWaiting(true));
  return signal;
}

function showWaiting(isSlow: boolean): void {
  show(waitingView(field("model") ?? "sentiment", isSlow), { busy: true });
}

/** Brings the page into line with its fields. An answer goes the moment that its question changes. */
function update(delay: number): void {
  showCurl();
  const now = JSON.stringify([requests(), field("key")]);
  if (now === question) return;
  question = now;
  const signal = startOver();
  if (text.value.trim()) {
    showWaiting(false);
    after(delay, signal, answer);
  } else show(emptyView());
}

function retryNow(): void {
  if (!retrying.hidden && !document.hidden) answer();
}

for (const example of EXAMPLES) {
  const button = element("button", "", [example.name]);
  button.lang = example.lang;
  button.onclick = () => {
    text.value = example.text;
    update(0);
  };
  byId("examples").append(button);
}

copy.onclick = async () => {
  try {
    await navigator.clipboard.writeText(curl.textContent ?? "");
    copy.textContent = "Copied";
  } catch {
    // A page on plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(curl);
    copy.textContent = "Selected";
  }
};

byId("retry").onclick = retryNow;
for (const event of ["online", "visibilitychange"]) addEventListener(event, retryNow);
for (const event of ["input", "change"]) addEventListener(event, () => update(PAUSE_MS));
// After Back or a reload, the browser fills the fields in again once this script has run, and sends no `input`.
addEventListener("pageshow", () => setTimeout(update, 0, 0));
byId<HTMLAnchorElement>("openapi").href = `${url}/openapi.json`;
text.value ||= EXAMPLES[0].text;
