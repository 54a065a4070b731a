// The Web Worker behind `sentiglot/web/worker`.
import { type Classifier, createModerator, load, type Moderator, type ModeratorOptions } from "./index.ts";
import type { Ask, Told, WithId } from "./messages.ts";

const handles = new Map<number, { loading: AbortController; opened: Promise<Classifier | Moderator> }>();

function tell(id: number, told: Told): void {
  postMessage({ id, ...told });
}

async function answer(ask: WithId<Ask>): Promise<unknown> {
  if (!("handle" in ask)) {
    const loading = new AbortController();
    const onProgress: ModeratorOptions["onProgress"] = (progress) => tell(ask.id, { progress });
    const options = { ...(ask.options as ModeratorOptions), signal: loading.signal, onProgress };
    const opened = ask.kind === "load" ? load(ask.source, options) : createModerator(options);
    handles.set(ask.id, { loading, opened });
    const { version, manifest } = (await opened) as Partial<Classifier>;
    return { version, manifest };
  }
  const handle = handles.get(ask.handle);
  if (ask.kind !== "dispose") return Reflect.get(Object(await handle?.opened), ask.kind)(ask.input, ask.options);
  handles.delete(ask.handle);
  handle?.loading.abort();
  return (await handle?.opened)?.dispose();
}

addEventListener("message", ({ data }: MessageEvent<WithId<Ask>>) =>
  answer(data).then(
    (result) => tell(data.id, { result }),
    ({ name, message }) => tell(data.id, { error: { name, message } }),
  ),
);
