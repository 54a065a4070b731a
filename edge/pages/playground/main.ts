import { byId, element } from "../common/element.ts";
import { type Answer, ask, failure, type Requests } from "./ask.ts";
import { hintCard } from "./cards.ts";
import { curlCommand } from "./curl.ts";
import { EXAMPLES } from "./examples.ts";

const PAUSE_MS = 200;

// The app may be mounted under a path, and the page reached with or without a last slash.
const url = location.origin + location.pathname.replace(/\/+$/, "");
const text = byId<HTMLTextAreaElement>("text");
const results = byId("results");
const curl = byId("curl");
const copy = byId("copy");
let asking = new AbortController();
let timer: number | undefined;
let needsKey = false;

function field(id: string): string | undefined {
  return byId<HTMLInputElement>(id).value.trim() || undefined;
}

function requests(): Requests {
  const common = { text: text.value, lang: field("lang") };
  return { classify: { ...common, model: field("model") }, moderate: { ...common, policy: field("policy") } };
}

function showCurl(): void {
  const route = (document.querySelector("[name=route]:checked") as HTMLInputElement).value as keyof Requests;
  curl.textContent = curlCommand(`${url}/v1/${route}`, requests()[route], needsKey || field("key") !== undefined);
  copy.textContent = "Copy";
}

function show(answer: Answer): void {
  results.replaceChildren(...answer.cards);
  results.ariaBusy = "false";
  byId("status").textContent = answer.summary;
  if (!answer.needsKey) return;
  needsKey = true;
  byId<HTMLDetailsElement>("options").open = true;
  showCurl();
}

/** Asks once the typing has paused, and drops the answer to any earlier text. */
function update(delay: number): void {
  showCurl();
  asking.abort();
  clearTimeout(timer);
  if (!text.value) {
    show({ cards: [hintCard("Type something, or pick an example.")], summary: "" });
    return;
  }
  asking = new AbortController();
  const { signal } = asking;
  results.ariaBusy = "true";
  timer = window.setTimeout(async () => {
    const answer = await ask({ url, key: field("key") }, requests(), signal).catch((error) =>
      failure("No answer", error),
    );
    if (!signal.aborted) show(answer);
  }, delay);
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

document.addEventListener("input", ({ target }) => {
  if ((target as HTMLInputElement).name === "route") showCurl();
  else update(PAUSE_MS);
});
byId<HTMLAnchorElement>("openapi").href = `${url}/openapi.json`;
text.value ||= EXAMPLES[0].text;
update(0);
