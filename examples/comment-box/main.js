// A hint as the user types. It is only a hint: the server must still moderate what is sent.
import { createModerator } from "sentiglot/web/worker";

const HINTS = {
  allow: "Looks fine.",
  review: "A moderator may have to read this first.",
  block: "This may hurt someone. Could you put it another way?",
};

const box = document.querySelector("textarea");
const bar = document.querySelector("progress");
const hint = document.querySelector("#hint");
const words = new Intl.Segmenter(undefined, { granularity: "word" });

/** The text without the word that is being typed: "Thanks for the ass" may be on its way to "assistance". */
function finishedText() {
  const { value, selectionEnd } = box;
  const word = document.activeElement === box && words.segment(value).containing(selectionEnd - 1);
  return word?.isWordLike ? value.slice(0, word.index) + value.slice(word.index + word.segment.length) : value;
}

let loading;
function moderator() {
  loading ??= createModerator({
    models: "/models/",
    onProgress: ({ loaded, total }) => Object.assign(bar, { max: total, value: loaded, hidden: false }),
  })
    .catch((error) => {
      loading = undefined; // The next word tries again.
      throw error;
    })
    .finally(() => {
      bar.hidden = true;
    });
  return loading;
}

let judged;
/** One text at a time, and then the newest, so that fast typing builds no queue. */
async function update() {
  if (hint.ariaBusy === "true") return;
  hint.ariaBusy = "true";
  while (judged !== finishedText()) {
    judged = finishedText();
    const text = judged;
    try {
      const { moderate } = await moderator();
      hint.textContent = text.trim() ? HINTS[(await moderate(text)).action] : "";
    } catch (error) {
      hint.textContent = `No hints for now: ${error.message}`;
    }
  }
  hint.ariaBusy = "false";
}

box.addEventListener("input", update);
box.addEventListener("blur", update);
update();

// Sentiglot keeps the models. To open offline, the page must keep itself too.
async function keepPage() {
  await (await caches.open("page")).addAll([location.pathname, import.meta.url]);
  await navigator.serviceWorker.register("/offline.js");
}
// Offline this fails, and the copy from before stays.
if (import.meta.env.PROD) keepPage().catch(() => {});
