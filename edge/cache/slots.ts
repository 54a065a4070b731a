// What an isolate knows about each name that it was asked for, within a budget of memory.
import { type BodyParts, sharedSize } from "@sentiglot/shared/artifact/parts";
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import type { Log } from "../http/log.ts";
import type { Canary } from "./canary.ts";
import { isRunning, type Job } from "./jobs.ts";

/** What a model takes of the budget. A body counts once, however many models have it. */
export interface Size {
  /** Of the head. */
  bytes: number;
  bodies: BodyParts[];
}

export interface Loaded extends Size {
  model: NamedModel;
}

export interface Slot extends Size {
  readonly name: string;
  model?: NamedModel;
  /** Only beside a `model`. */
  canary?: Loaded & Canary;
  /** Higher is more recent. */
  lastUse: number;
  /** The store has been seen to hold a release of this name. It outlives the model. */
  released: boolean;
  /** The latest check failed. */
  failed: boolean;
  check?: Job;
  /** In epoch milliseconds. */
  nextCheck: number;
  /** Until then, the check that is running is a cold start. */
  coldUntil: number;
  /** Requests that wait for the model. One that the platform ends is never subtracted, hence `waitersGoneBy`. */
  waiters: number;
  waitersGoneBy: number;
}

export type FilledSlot = Slot & { model: NamedModel };

export interface Slots {
  /** The name's slot, made if need be, and now the most recently used. */
  touch(name: string): Slot;
  filled(): FilledSlot[];
  /** Every model, canaries too. */
  loaded(): Loaded[];
  /** The bytes that are free now or, given a slot, that would be if every other were dropped. */
  room(spared?: Slot): number;
  /**
   * Drops idle models, least recently used first and never that of `spared`, until one more of this size would fit.
   * If it never would, it throws and drops none.
   */
  makeRoom(size: Size, spared: Slot, signal: AbortSignal): Promise<void>;
  /** Puts a model in, and disposes the one that was there. */
  fill(slot: Slot, loaded: Loaded): void;
  fillCanary(slot: Slot, canary: Loaded & Canary): void;
  /** The canary takes the place of the model if it is of the version `stable`, and is disposed if not. */
  endCanary(slot: Slot, stable?: string): void;
}

/** Callers choose the names, so those that led to nothing are forgotten once there are this many. */
const MAX_SLOTS = 1024;

export function createSlots(budgetBytes: number, log: Log): Slots {
  const slots = new Map<string, Slot>();
  let uses = 0;

  function touch(name: string): Slot {
    const slot = slots.get(name) ?? add(name);
    slot.lastUse = ++uses;
    return slot;
  }

  function add(name: string): Slot {
    if (slots.size >= MAX_SLOTS) {
      for (const old of slots.values())
        if (!old.model && !old.released && !isRunning(old.check)) slots.delete(old.name);
    }
    const slot = {
      name,
      bytes: 0,
      bodies: [],
      lastUse: 0,
      released: false,
      failed: false,
      nextCheck: 0,
      coldUntil: 0,
      waiters: 0,
      waitersGoneBy: 0,
    };
    slots.set(name, slot);
    return slot;
  }

  function filled(): FilledSlot[] {
    return [...slots.values()].filter((slot): slot is FilledSlot => slot.model !== undefined);
  }

  function loaded(among: Slot[] = filled()): Loaded[] {
    return among.flatMap(({ model, bytes, bodies, canary }) =>
      model ? [{ model, bytes, bodies }, ...(canary ? [canary] : [])] : [],
    );
  }

  function room(spared?: Slot): number {
    return budgetBytes - sharedSize(loaded(spared && [spared]));
  }

  async function makeRoom(size: Size, spared: Slot, signal: AbortSignal): Promise<void> {
    const least = sharedSize([size, ...loaded([spared])]);
    if (least > budgetBytes) throw new Error(`no room: it takes ${least} bytes, and cacheBytes is ${budgetBytes}`);
    while (sharedSize([size, ...loaded()]) > budgetBytes) {
      signal.throwIfAborted();
      const idle = filled().filter((slot) => slot !== spared && !isAwaited(slot));
      const [oldest] = idle.sort((a, b) => a.lastUse - b.lastUse);
      if (oldest) drop(oldest);
      // Those who waited for a model that has just loaded are about to run.
      else await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }

  function drop(slot: Slot): void {
    endCanary(slot);
    log({ level: "info", event: "model_dropped", model: slot.name, version: slot.model?.classifier.version });
    slot.model?.classifier.dispose();
    Object.assign(slot, { model: undefined, bytes: 0, bodies: [], nextCheck: 0 });
  }

  function fill(slot: Slot, { model, bytes, bodies }: Loaded): void {
    slot.model?.classifier.dispose();
    Object.assign(slot, { model, bytes, bodies });
    const { name, source, classifier } = model;
    log({ level: "info", event: "model_loaded", model: name, version: classifier.version, source, bytes });
  }

  function fillCanary(slot: Slot, canary: Loaded & Canary): void {
    slot.canary = canary;
    const { version, percent, bytes } = canary;
    log({ level: "info", event: "canary_loaded", model: slot.name, version, percent, bytes });
  }

  function endCanary(slot: Slot, stable?: string): void {
    const { canary } = slot;
    if (!canary) return;
    slot.canary = undefined;
    log({ level: "info", event: "canary_ended", model: slot.name, version: canary.version });
    if (canary.version === stable) fill(slot, canary);
    else canary.model.classifier.dispose();
  }

  return { touch, filled, loaded, room, makeRoom, fill, fillCanary, endCanary };
}

function isAwaited({ waiters, waitersGoneBy }: Slot): boolean {
  return waiters > 0 && Date.now() <= waitersGoneBy;
}
