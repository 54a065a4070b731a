// Self-attention, with both of its products in int16. A packed matrix is [pairs, columns] words of 32 bits. Each word
// holds two values of the axis that the product sums over.
import { at, horner, ROUNDING_SHIFT } from "../wasm/simd.as";

const LARGEST_INT16: f32 = 32767;

/** 2^x for x ≤ 0, within 0.00001 of its value: 2 to the nearest integer, times a polynomial in the rest. */
function exp2(value: v128): v128 {
  // Less than this counts for nothing, and the exponent must not wrap.
  const x = f32x4.pmax(value, f32x4.splat(-40));
  const shift = f32x4.splat(ROUNDING_SHIFT);
  const shifted = f32x4.add(x, shift);
  const rest = f32x4.sub(x, f32x4.sub(shifted, shift));
  const high = horner(horner(f32x4.splat(0.0095701), rest, 0.0559179), rest, 0.2402474);
  const power = horner(horner(high, rest, 0.6931218), rest, 0.9999993);
  return i32x4.add(power, i32x4.shl(shifted, 23));
}

/** Rounds `low × factor` and `high × factor` into the halves of each word. */
function pack(low: v128, high: v128, factor: v128): v128 {
  const shift = f32x4.splat(ROUNDING_SHIFT);
  const left = v128.and(f32x4.add(f32x4.mul(low, factor), shift), i32x4.splat(0xffff));
  return v128.or(left, i32x4.shl(f32x4.add(f32x4.mul(high, factor), shift), 16));
}

/** The largest magnitude in a head's queries, keys or values. Its rows are `stride` bytes apart. */
function peakOf(x: usize, stride: usize, tokens: i32, width: i32): f32 {
  let peak = f32x4.splat(1e-10);
  for (const end = x + stride * tokens; x < end; x += stride) {
    for (let i = 0; i < width; i += 8) {
      peak = f32x4.pmax(peak, f32x4.pmax(f32x4.abs(v128.load(at(x, i))), f32x4.abs(v128.load(at(x, i), 16))));
    }
  }
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 2, 3, 0, 1));
  return max(f32x4.extract_lane(peak, 0), f32x4.extract_lane(peak, 1));
}

/** Packs queries or keys as [width / 2, padded], and returns the size of one step. */
function packByUnit(to: usize, x: usize, stride: usize, tokens: i32, padded: i32, width: i32): f32 {
  // So that no score overflows 32 bits.
  const unit = peakOf(x, stride, tokens, width) * sqrt<f32>(<f32>width / 2e9);
  const factor = f32x4.splat(1 / unit);
  const down = at(0, padded);
  for (let t = 0; t < padded; t++) {
    const row = x + stride * min(t, tokens - 1);
    for (let i = 0, word = at(to, t); i < width; i += 8, word += 4 * down) {
      const left = v128.load(at(row, i));
      const right = v128.load(at(row, i), 16);
      const words = pack(left, right, factor);
      v128.store32_lane(word, words, 0);
      v128.store32_lane(word + down, words, 1);
      v128.store32_lane(word + 2 * down, words, 2);
      v128.store32_lane(word + 3 * down, words, 3);
    }
  }
  return unit;
}

/** Packs values as [tokens / 2, width], and returns the size of one step. */
function packByToken(to: usize, x: usize, stride: usize, tokens: i32, width: i32): f32 {
  const unit = peakOf(x, stride, tokens, width) / LARGEST_INT16;
  const factor = f32x4.splat(1 / unit);
  for (let t = 0; t < tokens; t += 2, x += 2 * stride) {
    const next = t + 1 < tokens ? x + stride : x;
    for (let i = 0; i < width; i += 4, to += 16) {
      v128.store(to, pack(v128.load(at(x, i)), v128.load(at(next, i)), factor));
    }
  }
  return unit;
}

function storeEight(c: usize, left: v128, right: v128, unit: v128): void {
  v128.store(c, f32x4.mul(f32x4.convert_i32x4_s(left), unit));
  v128.store(c, f32x4.mul(f32x4.convert_i32x4_s(right), unit), 16);
}

/** C = unit × Aᵀ B, as floats, four rows by eight columns at a time. Each matrix comes with the bytes of its rows. */
function product(
  c: usize,
  cRow: usize,
  a: usize,
  aRow: usize,
  b: usize,
  bRow: usize,
  pairs: i32,
  rows: i32,
  unit: f32,
): void {
  const factor = f32x4.splat(unit);
  for (let i = 0; i < rows; i += 4, c += 4 * cRow) {
    for (let column: usize = 0; column < bRow; column += 32) {
      let left0 = i32x4.splat(0);
      let left1 = left0;
      let left2 = left0;
      let left3 = left0;
      let right0 = left0;
      let right1 = left0;
      let right2 = left0;
      let right3 = left0;
      let p = at(a, i);
      let q = b + column;
      const end = q + bRow * pairs;
      do {
        const left = v128.load(q);
        const right = v128.load(q, 16);
        const four = v128.load(p);
        let x = i32x4.shuffle(four, four, 0, 0, 0, 0);
        left0 = i32x4.add(left0, i32x4.dot_i16x8_s(x, left));
        right0 = i32x4.add(right0, i32x4.dot_i16x8_s(x, right));
        x = i32x4.shuffle(four, four, 1, 1, 1, 1);
        left1 = i32x4.add(left1, i32x4.dot_i16x8_s(x, left));
        right1 = i32x4.add(right1, i32x4.dot_i16x8_s(x, right));
        x = i32x4.shuffle(four, four, 2, 2, 2, 2);
        left2 = i32x4.add(left2, i32x4.dot_i16x8_s(x, left));
        right2 = i32x4.add(right2, i32x4.dot_i16x8_s(x, right));
        x = i32x4.shuffle(four, four, 3, 3, 3, 3);
        left3 = i32x4.add(left3, i32x4.dot_i16x8_s(x, left));
        right3 = i32x4.add(right3, i32x4.dot_i16x8_s(x, right));
        p += aRow;
        q += bRow;
      } while (q !== end);
      storeEight(c + column, left0, right0, factor);
      storeEight(c + column + cRow, left1, right1, factor);
      storeEight(c + column + 2 * cRow, left2, right2, factor);
      storeEight(c + column + 3 * cRow, left3, right3, factor);
    }
  }
}

/** The softmax in base 2 of each column of `scores`, which is square. It packs them in place. */
function softmax(scores: usize, rows: i32, stride: usize): void {
  for (let j = 0; j < rows; j += 4) {
    const top = at(scores, j);
    const end = top + stride * rows;
    let peak = v128.load(top);
    for (let p = top; p < end; p += stride) peak = f32x4.pmax(peak, v128.load(p));
    let total = f32x4.splat(0);
    for (let p = top; p < end; p += stride) {
      const power = exp2(f32x4.sub(v128.load(p), peak));
      v128.store(p, power);
      total = f32x4.add(total, power);
    }
    if (rows & 1) v128.store(end, f32x4.splat(0));
    const factor = f32x4.div(f32x4.splat(LARGEST_INT16), total);
    for (let p = top, to = top; p < end; p += 2 * stride, to += stride) {
      v128.store(to, pack(v128.load(p), v128.load(p + stride), factor));
    }
  }
}

/** y [tokens, size] from qkv [tokens, 3 × size]. It writes rows in fours. A head's `width` is a multiple of eight. */
export function selfAttention(y: usize, qkv: usize, tokens: i32, size: i32, width: i32, scratch: usize): void {
  const padded = (tokens + 7) & ~7;
  const queries = scratch;
  const keys = queries + 2 * width * padded;
  const values = keys + 2 * width * padded;
  // Scores are [keys, queries], so that each lane has a softmax of its own.
  const scores = values + 2 * width * padded;
  const stride = at(0, 3 * size);
  const across = at(0, padded);
  for (let first = 0; first < size; first += width) {
    const queryUnit = packByUnit(queries, at(qkv, first), stride, tokens, padded, width);
    const keyUnit = packByUnit(keys, at(qkv, size + first), stride, tokens, padded, width);
    const valueUnit = packByToken(values, at(qkv, 2 * size + first), stride, tokens, width);
    const scoreUnit = (queryUnit * keyUnit * <f32>Math.LOG2E) / sqrt<f32>(<f32>width);
    product(scores, across, keys, across, queries, across, width >> 1, tokens, scoreUnit);
    softmax(scores, tokens, across);
    product(
      at(y, first),
      at(0, size),
      scores,
      across,
      values,
      at(0, width),
      (tokens + 1) >> 1,
      tokens,
      valueUnit / LARGEST_INT16,
    );
  }
}
