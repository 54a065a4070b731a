// Hono's template tag escapes every value that is not itself markup, so a user's text stays text.
import { html } from "hono/html";

export type Markup = ReturnType<typeof html>;

export function section(title: string, note: string, body: Markup | Markup[]): Markup {
  return html`<section><h2>${title}</h2>${note && html`<p class="note">${note}</p>`}${body}</section>`;
}

/** A table that is wider than the screen scrolls, by keyboard too. */
export function scrolling(name: string, table: Markup): Markup {
  return html`<div class="scroll" role="group" aria-label="${name}" tabindex="0">${table}</div>`;
}

export function headerCells(names: string[]): Markup[] {
  return names.map((name) => html`<th scope="col"><bdi>${name}</bdi></th>`);
}

export function bodyRow(name: string, cells: Markup[], badge: Markup | "" = ""): Markup {
  return html`<tr><th scope="row"><bdi>${name}</bdi>${badge}</th>${cells}</tr>\n`;
}
