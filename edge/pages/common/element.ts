export type Child = Node | string;

/** A string child becomes a text node, so nothing that a user or a server wrote is ever parsed as markup. */
export function element(tag: string, className: string, children: Child[] = []): HTMLElement {
  const made = document.createElement(tag);
  made.className = className;
  // One at a time: a long text has more spans than a call has room for arguments.
  for (const child of children) made.append(child);
  return made;
}

export function byId<Type extends HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}
