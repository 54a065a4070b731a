import { matMul } from "../matmul/kernel.as";
import { at, copy, horner } from "../wasm/simd.as";

/** 2^x for x ≤ 0, within 0.00001 of its value: 2 to the nearest integer, times a polynomial in the rest. */
function exp2(value: v128): v128 {
  // Less than this counts for nothing, and would make subnormal products, which are slow.
  const x = f32x4.pmax(value, f32x4.splat(-40));
  // Adding 1.5 × 2^23 leaves the rounded integer in a float's low bits.
  const shift = f32x4.splat(12582912);
  const shifted = f32x4.add(x, shift);
  const rest = f32x4.sub(x, f32x4.sub(shifted, shift));
  const high = horner(horner(f32x4.splat(0.0095701), rest, 0.0559179), rest, 0.2402474);
  const power = horner(horner(high, rest, 0.6931218), rest, 0.9999993);
  return i32x4.add(power, i32x4.shl(shifted, 23));
}

/** The softmax of each column of `scores` [rows, columns], in base 2, but for its division by `totals` [columns]. */
function exponentiate(scores: usize, totals: usize, rows: i32, columns: i32): void {
  const stride = at(0, columns);
  const end = scores + stride * rows;
  for (let j = 0; j < columns; j += 4) {
    let peak = v128.load(at(scores, j));
    for (let p = at(scores, j); p < end; p += stride) peak = f32x4.pmax(peak, v128.load(p));
    let total = f32x4.splat(0);
    for (let p = at(scores, j); p < end; p += stride) {
      const power = exp2(f32x4.sub(v128.load(p), peak));
      v128.store(p, power);
      total = f32x4.add(total, power);
    }
    v128.store(at(totals, j), total);
  }
}

/** y [tokens, size] from qkv [tokens, 3 × size]. A head's `width` is a multiple of four. */
export function selfAttention(y: usize, qkv: usize, tokens: i32, size: i32, width: i32, scratch: usize): void {
  // Scores are [keys, queries], so that each lane has a softmax of its own.
  const padded = (tokens + 3) & ~3;
  const queries = scratch; // [width, padded]
  const values = at(queries, width * padded); // [tokens, width]
  const read = at(values, width * padded); // [padded, width]
  const totals = at(read, width * padded);
  const scores = at(totals, padded);
  const factor = <f32>Math.LOG2E / sqrt<f32>(<f32>width);
  for (let first = 0; first < size; first += width) {
    for (let t = 0; t < padded; t++) {
      const row = at(qkv, min(t, tokens - 1) * 3 * size + first);
      for (let i = 0; i < width; i++) store<f32>(at(queries, i * padded + t), factor * load<f32>(at(row, i)));
      copy(at(values, t * width), at(row, 2 * size), width);
    }
    matMul(scores, at(qkv, size + first), queries, tokens, width, padded, 3 * size, 1);
    exponentiate(scores, totals, tokens, padded);
    matMul(read, scores, values, tokens, tokens, width, 1, padded);
    for (let t = 0; t < tokens; t++) {
      const share = f32x4.splat(1 / load<f32>(at(totals, t)));
      for (let i = 0; i < width; i += 4) {
        v128.store(at(y, t * size + first + i), f32x4.mul(share, v128.load(at(read, t * width + i))));
      }
    }
  }
}
