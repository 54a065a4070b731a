// A dense layer of 4-bit weights, in the tiles of tensors/int4.ts.
//
// WASM's widest multiply is `i32x4.dot_i16x8_s`, of eight 16-bit lanes. Each lane here holds the weights of two
// outputs, as 4096 × high + low, so one instruction does the work of two. The two sums come apart again because
// each group of 32 inputs is rounded to integers so small that the low sum cannot leave its 12 bits.
import { at, clamp, ROUNDING_SHIFT, sumLanes } from "../wasm/simd.as";

@unmanaged
export class Int4Dense {
  tiles: usize;
  steps: usize;
  scales: usize; // [outputs]
  bias: usize; // [outputs]
  inputs: i32;
  outputs: i32;
  planes: i32;
}

/** The sum of a group's magnitudes. Rounding adds at most 16, and 8 × 255 is under 2¹¹. */
const GROUP_TOTAL: f32 = 239;
/** A rounded group: 32 int16, their unit as a float, and −8 × their sum, which undoes the 8 in each low nibble. */
const GROUP_BYTES: usize = 72;
/** An unpacked tile: [16 pairs of inputs, 4 vectors], and then its 32 steps as floats. */
const PANEL_WEIGHTS: usize = 1024;
const PANEL_BYTES: usize = 1152;
/** A tile's 32 sums for one token. */
const SUMS_BYTES: usize = 128;
/** Far above any trained activation. It keeps the outputs finite, whatever a model file holds. */
const LARGEST_OUTPUT: f32 = 1e9;

function roundGroup(to: usize, x: usize): void {
  let magnitudes = f32x4.splat(1e-20);
  for (let i: usize = 0; i < 128; i += 32) {
    magnitudes = f32x4.add(magnitudes, f32x4.add(f32x4.abs(v128.load(x + i)), f32x4.abs(v128.load(x + i, 16))));
  }
  const unit = sumLanes(magnitudes) * (1 / GROUP_TOTAL);
  const factor = f32x4.splat(1 / unit);
  const shift = f32x4.splat(ROUNDING_SHIFT);
  let sums = i32x4.splat(0);
  for (let i: usize = 0; i < 64; i += 16) {
    const left = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x + 2 * i), factor), shift), shift);
    const right = i32x4.sub(f32x4.add(f32x4.mul(v128.load(x + 2 * i, 16), factor), shift), shift);
    sums = i32x4.add(sums, i32x4.add(left, right));
    v128.store(to + i, i16x8.narrow_i32x4_s(left, right));
  }
  sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
  store<f32>(to, unit, 64);
  store<i32>(to, -8 * (i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1)), 68);
}

/** Each vector has a low nibble at the bottom of its lanes, and a high one at the top. */
function unpack(panel: usize, tile: usize, steps: usize): void {
  const mask = i16x8.splat(<i16>0xf00f);
  for (let to = panel; to < panel + PANEL_WEIGHTS; to += 32, tile += 16) {
    const bytes = v128.load(tile);
    v128.store(to, v128.and(bytes, mask));
    v128.store(to, v128.and(v128.or(i16x8.shl(bytes, 8), i16x8.shr_u(bytes, 8)), mask), 16);
  }
  // `addSums` finds a low sum 20 bits up, and a high one 12.
  for (let to = panel + PANEL_WEIGHTS; to < panel + PANEL_BYTES; to += 32, steps += 8) {
    const eight = v128.load8x8_s(steps);
    v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(eight)), f32x4.splat(1.0 / 1048576)));
    v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(eight)), f32x4.splat(1.0 / 4096)), 16);
  }
}

function addField(sums: usize, steps: usize, field: v128, unit: v128): void {
  const product = f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(field), unit), v128.load(steps));
  v128.store(sums, f32x4.add(v128.load(sums), product));
}

/** The low sum stays in the high one, where it is less than half of one rounding step. */
function addSums(sums: usize, steps: usize, low: usize, high: usize, both: v128, unit: v128): void {
  addField(sums + low, steps + low, i32x4.shl(both, 20), unit);
  addField(sums + high, steps + high, both, unit);
}

/** One tile by two tokens. With the six vectors that a step loads, that fills x86's registers. */
function multiply(sums: usize, panel: usize, groups: usize): void {
  let a0 = v128.load32_splat(groups, 68);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = v128.load32_splat(groups, GROUP_BYTES + 68);
  let b1 = b0;
  let b2 = b0;
  let b3 = b0;
  const steps = panel + PANEL_WEIGHTS;
  let pair = groups;
  do {
    const b = v128.load32_splat(pair, GROUP_BYTES);
    const a = v128.load32_splat(pair);
    const w3 = v128.load(panel, 48);
    const w2 = v128.load(panel, 32);
    const w1 = v128.load(panel, 16);
    const w0 = v128.load(panel);
    a0 = i32x4.add(a0, i32x4.dot_i16x8_s(a, w0));
    a1 = i32x4.add(a1, i32x4.dot_i16x8_s(a, w1));
    a2 = i32x4.add(a2, i32x4.dot_i16x8_s(a, w2));
    a3 = i32x4.add(a3, i32x4.dot_i16x8_s(a, w3));
    b0 = i32x4.add(b0, i32x4.dot_i16x8_s(b, w0));
    b1 = i32x4.add(b1, i32x4.dot_i16x8_s(b, w1));
    b2 = i32x4.add(b2, i32x4.dot_i16x8_s(b, w2));
    b3 = i32x4.add(b3, i32x4.dot_i16x8_s(b, w3));
    pair += 4;
    panel += 64;
  } while (panel !== steps);
  // Written out, since a function of four vectors would be too long to be inlined.
  let unit = v128.load32_splat(groups, 64);
  addSums(sums, steps, 0, 48, a0, unit);
  addSums(sums, steps, 32, 16, a1, unit);
  addSums(sums, steps, 64, 112, a2, unit);
  addSums(sums, steps, 96, 80, a3, unit);
  unit = v128.load32_splat(groups, GROUP_BYTES + 64);
  addSums(sums + SUMS_BYTES, steps, 0, 48, b0, unit);
  addSums(sums + SUMS_BYTES, steps, 32, 16, b1, unit);
  addSums(sums + SUMS_BYTES, steps, 64, 112, b2, unit);
  addSums(sums + SUMS_BYTES, steps, 96, 80, b3, unit);
}

/** Writes a tile's 32 outputs, from `first` on, for every token. */
function finish(y: usize, layer: Int4Dense, first: i32, sums: usize, tokens: i32): void {
  const stride = at(0, layer.outputs);
  for (let i = 0; i < 32; i += 4) {
    const scale = v128.load(at(layer.scales, first + i));
    const bias = v128.load(at(layer.bias, first + i));
    for (let t = 0, from = at(sums, i), to = at(y, first + i); t < tokens; t++, from += SUMS_BYTES, to += stride) {
      v128.store(to, clamp(f32x4.add(f32x4.mul(v128.load(from), scale), bias), LARGEST_OUTPUT));
    }
  }
}

/** y [tokens, outputs] = x [tokens, inputs] · Wᵀ + bias. `y` may be `x`. */
export function int4Dense(y: usize, x: usize, layer: Int4Dense, tokens: i32, scratch: usize): void {
  const even = (tokens + 1) & ~1;
  const panel = scratch;
  const sums = panel + PANEL_BYTES;
  const rounded = sums + SUMS_BYTES * even; // [inputs / 32, even] groups
  const stride = GROUP_BYTES * even;
  const end = rounded + stride * (layer.inputs >> 5);
  for (let t = 0; t < even; t++) {
    let from = at(x, min(t, tokens - 1) * layer.inputs);
    for (let to = rounded + GROUP_BYTES * t; to < end; to += stride, from += 128) roundGroup(to, from);
  }

  let tile = layer.tiles;
  let steps = layer.steps;
  for (let first = 0; first < layer.outputs; first += 32) {
    memory.fill(sums, 0, SUMS_BYTES * even);
    for (let plane = 0; plane < layer.planes; plane++) {
      for (let groups = rounded; groups < end; tile += 512, steps += 32) {
        unpack(panel, tile, steps);
        for (let to = sums; to < rounded; to += 2 * SUMS_BYTES, groups += 2 * GROUP_BYTES) multiply(to, panel, groups);
      }
    }
    finish(y, layer, first, sums, tokens);
  }
}
