// Large requests are scored on worker threads, so that the main one stays free for all others.
import { extname } from "node:path";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import type { AppOptions } from "@sentiglot/edge/config/options";
import { ApiError } from "@sentiglot/edge/http/api-error";
import type { Call } from "@sentiglot/edge/http/call";
import type { Offload, TaskResult } from "@sentiglot/edge/http/offload";
import { type ModelInfo, modelInfo, type NamedModel } from "@sentiglot/shared/classifier/named-model";
import { Tinypool } from "tinypool";

/**
 * The smallest body of each size class, in bytes. A class has a thread and a queue of its own, so that a long comment
 * never waits behind the largest batches. A thread starts with its first request.
 */
const SIZE_CLASSES = [4 * 1024, 64 * 1024];

/** The same path leads there from `cli/` and from `dist/`. */
const ENTRY = new URL(`./scoring-thread${extname(import.meta.url)}`, import.meta.url).href;

/** Run from source, a thread needs tsx, which on Node 20 registers itself only in the main one. */
function loaderArguments(): string[] {
  if (!ENTRY.endsWith(".ts")) return [];
  const script = `import { register } from ${JSON.stringify(import.meta.resolve("tsx/esm/api"))}; register()`;
  return ["--import", `data:text/javascript,${encodeURIComponent(script)}`];
}

export type ThreadOptions = Pick<AppOptions, "defaultModel" | "limits" | "policy" | "region">;

/** A thread asks which model a name stands for, and says which versions it holds. */
export interface ModelQuery {
  name: string;
  held: string[];
}

export type ModelReply = (ModelInfo & Pick<NamedModel, "file" | "parts">) | Extract<TaskResult, { error: unknown }>;

export function createThreads({
  defaultModel,
  limits,
  policy,
  region,
}: ThreadOptions): Offload & { close(): Promise<unknown> } {
  const workerData: ThreadOptions = { defaultModel, limits, policy, region };
  const pools = new Map<number, Tinypool>();

  function startPool(sizeClass: number): Tinypool {
    const pool = new Tinypool({
      filename: ENTRY,
      minThreads: 1,
      maxThreads: 1,
      workerData,
      execArgv: loaderArguments(),
    });
    // A thread that dies in a task fails that task, and is replaced. One that cannot start ends its pool.
    pool.on("error", () => {
      if (pools.get(sizeClass) === pool) pools.delete(sizeClass);
      void pool.destroy();
    });
    pools.set(sizeClass, pool);
    return pool;
  }

  function poolFor(bytes: number): Tinypool {
    const sizeClass = SIZE_CLASSES.findLastIndex((least) => bytes >= least);
    return pools.get(sizeClass) ?? startPool(sizeClass);
  }

  return {
    minBytes: SIZE_CLASSES[0],
    run(task, use) {
      const { port1, port2 } = new MessageChannel();
      const running = poolFor(task.body.length).run({ task, port: port2 }, { transferList: [port2] });
      lendModels(port1, use);
      return running.finally(() => port1.close());
    },
    close: () => Promise.all([...pools.values()].map((pool) => pool.destroy())),
  };
}

function lendModels(port: MessagePort, use: Call["use"]): void {
  async function replyTo({ name, held }: ModelQuery): Promise<ModelReply> {
    try {
      return await use(name, (model) => ({
        ...modelInfo(model),
        ...(!held.includes(model.classifier.version) && { file: model.file, parts: model.parts }),
      }));
    } catch (error) {
      const { code, message, headers } =
        error instanceof ApiError ? error : new ApiError("internal_error", "the model could not be looked up");
      return { error: { code, message, headers } };
    }
  }
  port.on("message", async (query) => port.postMessage(await replyTo(query)));
}
