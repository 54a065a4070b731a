// The models that one isolate holds, and its promises about them:
// - A request sees one whole version, and no model is disposed while in use, because `use` lends it synchronously.
// - A warm request never waits for the store. When a check is due it starts one, and is answered by the model at hand.
// - A new version is loaded and warmed beside the old one. Any failure leaves the old one serving.
// - A canary is loaded beside the stable version. Until it is, and if it cannot be, its callers get the stable one.
// - A cold request whose store fails gets a 503, never a bundled model in place of the user's own.
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { isModelName } from "@sentiglot/shared/store/keys";
import { type ObjectStore, StoreError } from "@sentiglot/shared/store/object-store";
import { ApiError } from "../http/api-error.ts";
import type { Limits } from "../http/limits.ts";
import type { Log } from "../http/log.ts";
import type { BundledModels } from "../stores/bundled-models.ts";
import { isOnCanary } from "./canary.ts";
import { createMutex, isRunning, type Job, jobOf, waitFor, withDeadline } from "./jobs.ts";
import { createLoader, type LoaderOptions } from "./loader.ts";
import { createSlots, type Slot } from "./slots.ts";
import { type Candidate, findBundled, findReleased } from "./sources.ts";

/** How long a request waits for the store to give a model that is not loaded. The load goes on without it. */
const COLD_WAIT_MS = 4_000;
/** How long a name with no model keeps its answer, 404 or 503, before the store is asked again. */
const RETRY_MS = 2_000;
const FIND_MS = 10_000;
/** Finding, queueing and loading together. Workers give `waitUntil` 30 s. */
const CHECK_MS = 25_000;

/** Keeps the runtime from ending work that outlives the request. */
export type KeepAlive = (work: Promise<void>) => void;

export interface ModelCache {
  /**
   * Calls `work` with the named model, or throws an `ApiError`. The model is good until `work` returns, so `work` must
   * not be async. A loaded model is lent at once, without a promise. Calls with one `canaryKey` stay on one side of a
   * canary, and a call without is placed at random.
   */
  use<Result>(
    name: string,
    keepAlive: KeepAlive,
    work: (model: NamedModel) => Result,
    canaryKey?: string,
  ): Result | Promise<Result>;
  /** Starts the checks that are due, for every loaded model. */
  refresh(keepAlive: KeepAlive): void;
  /** A canary follows its stable version, and has its percent. */
  loaded(): { model: NamedModel; stale: boolean; canary?: number }[];
}

export interface CacheOptions extends LoaderOptions {
  store?: ObjectStore;
  bundled?: BundledModels;
  models?: NamedModel[];
  refreshSeconds: number;
  limits: Pick<Limits, "modelBytes" | "cacheBytes">;
  log: Log;
}

export function createModelCache(options: CacheOptions): ModelCache {
  const { store, bundled, models = [], limits, log } = options;
  const refreshMs = options.refreshSeconds * 1000;
  const given = new Map(models.map((model) => [model.name, model]));
  const slots = createSlots(limits.cacheBytes, log);
  const load = createLoader(slots, options);
  const withLock = createMutex();
  /** When the latest load of a bundled model ended or, while it runs, its deadline. */
  let bundledUntil = 0;

  function use<Result>(
    name: string,
    keepAlive: KeepAlive,
    work: (model: NamedModel) => Result,
    canaryKey?: string,
  ): Result | Promise<Result> {
    const model = given.get(name);
    if (model) return work(model);
    if (!isModelName(name)) throw notFound();
    const slot = slots.touch(name);
    checkIfDue(slot, keepAlive);
    // In a cold start the stable version is there a moment before the canary, which a key's caller may belong to.
    const starting = canaryKey && isRunning(slot.check) && Date.now() < slot.coldUntil;
    if (slot.model && !starting) return work(choose(slot, slot.model, canaryKey));
    if (isRunning(slot.check)) return useWhenLoaded(slot, slot.check, (model) => work(choose(slot, model, canaryKey)));
    throw slot.failed ? unavailable(name) : notFound();
  }

  async function useWhenLoaded<Result>(slot: Slot, check: Job, work: (model: NamedModel) => Result): Promise<Result> {
    slot.waiters++;
    // A bundled model is slow only on a busy machine. The time that it takes, or holds up another, is not the store's.
    let until = Date.now() + COLD_WAIT_MS;
    do {
      slot.waitersGoneBy = Math.max(slot.waitersGoneBy, until);
      await waitFor(check, slot.model ? slot.coldUntil : until);
      until = Math.min(Date.now(), bundledUntil) + COLD_WAIT_MS;
    } while (!slot.model && isRunning(check) && Date.now() < until);
    slot.waiters--;
    if (slot.model) return work(slot.model);
    throw slot.failed || check.expires > 0 ? unavailable(slot.name) : notFound();
  }

  function checkIfDue(slot: Slot, keepAlive: KeepAlive): void {
    const now = Date.now();
    if (now < slot.nextCheck || isRunning(slot.check)) return;
    slot.coldUntil = slot.model ? 0 : now + COLD_WAIT_MS;
    slot.check = jobOf(check(slot, now), now + CHECK_MS);
    keepAlive(slot.check.done);
  }

  async function check(slot: Slot, started: number): Promise<void> {
    const deadline = started + CHECK_MS;
    let found: Candidate | undefined;
    try {
      found = await withDeadline(started + FIND_MS, (signal) => find(slot, signal));
      const wanted = found;
      if (wanted) followCanary(slot, wanted);
      if (wanted && nextToLoad(slot, wanted)) {
        await withLock(deadline, async () => {
          const isBundled = wanted.source === "bundled";
          if (isBundled) bundledUntil = deadline;
          try {
            await withDeadline(deadline, (signal) => loadMissing(slot, wanted, signal));
          } finally {
            if (isBundled) bundledUntil = Date.now();
          }
        });
      }
      slot.failed = false;
    } catch (error) {
      slot.failed = true;
      const { name, model } = slot;
      const cause = error instanceof Error ? error.message : String(error);
      const serving = model?.classifier.version;
      const version = found && nextToLoad(slot, found)?.version;
      log({ level: "error", event: "load_failed", model: name, version, serving, cause });
    }
    if (!slot.model) slot.nextCheck = Date.now() + Math.min(RETRY_MS, refreshMs);
    else slot.nextCheck = store ? started + refreshMs : Number.POSITIVE_INFINITY;
  }

  async function find(slot: Slot, signal: AbortSignal): Promise<Candidate | undefined> {
    const released = store && (await findReleased(store, slot.name, signal));
    slot.released ||= released !== undefined;
    if (released) return released;
    if (slot.released) throw new StoreError(`${store?.location}: the release of ${slot.name} has vanished`);
    return bundled && findBundled(bundled, slot.name, signal);
  }

  /** What needs no file takes effect at once: a canary's promotion, its withdrawal, and a new percent. */
  function followCanary(slot: Slot, wanted: Candidate): void {
    const { canary } = wanted;
    if (canary && slot.canary?.version === canary.version && holds(slot, wanted)) slot.canary.percent = canary.percent;
    else slots.endCanary(slot, wanted.version);
  }

  async function loadMissing(slot: Slot, wanted: Candidate, signal: AbortSignal): Promise<void> {
    if (!holds(slot, wanted)) slots.fill(slot, await load(slot, wanted, signal));
    if (!wanted.canary) return;
    const { version, percent } = wanted.canary;
    slots.fillCanary(slot, { ...(await load(slot, wanted.canary, signal)), version, percent });
  }

  return {
    use,
    refresh(keepAlive) {
      for (const slot of slots.filled()) checkIfDue(slot, keepAlive);
    },
    loaded: () => [
      ...models.map((model) => ({ model, stale: false })),
      ...slots
        .filled()
        .flatMap(({ model, canary, failed: stale }) => [
          { model, stale },
          ...(canary ? [{ model: canary.model, stale, canary: canary.percent }] : []),
        ]),
    ],
  };
}

function choose({ canary }: Slot, stable: NamedModel, canaryKey: string | undefined): NamedModel {
  return canary && isOnCanary(canary, canaryKey) ? canary.model : stable;
}

function holds({ model }: Slot, { source, version }: Candidate): boolean {
  return model?.source === source && (source === "bundled" || model.classifier.version === version);
}

/** The next file to load, if any. */
function nextToLoad(slot: Slot, wanted: Candidate): Candidate | undefined {
  if (!holds(slot, wanted)) return wanted;
  return slot.canary ? undefined : wanted.canary;
}

function notFound(): ApiError {
  return new ApiError("model_not_found", "no model has that name");
}

/** The cause goes to the log only, since it names the store. */
function unavailable(name: string): ApiError {
  const headers = { "Retry-After": String(RETRY_MS / 1000) };
  return new ApiError("model_unavailable", `model ${name} could not be loaded; try again shortly`, headers);
}
