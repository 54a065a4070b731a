// A key does what a click on the button with that `data-key` does, so the two cannot differ.
import { type Child, element } from "../common/element.ts";

export function keyButton(
  className: string,
  children: Child[],
  key: string | undefined,
  press: () => void,
): HTMLElement {
  const button = element("button", className, children);
  button.onclick = press;
  if (!key) return button;
  const cap = element("kbd", "", [key.toUpperCase()]);
  cap.ariaHidden = "true";
  button.append(cap);
  button.ariaKeyShortcuts = key;
  button.dataset.key = key;
  return button;
}

export function listenForKeys(within: HTMLElement): void {
  document.addEventListener("keydown", (event) => {
    // A key that is held would decide on texts that nobody has seen. In a list, a letter picks an option.
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || within.hidden) return;
    if (event.target instanceof HTMLSelectElement) return;
    // On a keyboard of another script, the key in the same place.
    const key = /^[a-z\d]$/i.test(event.key) ? event.key : /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
    const button = key && within.querySelector<HTMLElement>(`[data-key="${key.toLowerCase()}"]`);
    if (!button) return;
    event.preventDefault();
    button.click();
  });
}
