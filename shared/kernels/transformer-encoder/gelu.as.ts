import { at, clamp, horner } from "../wasm/simd.as";

/** x = x Φ(x), within 0.0006. Φ is a minimax polynomial that reaches 0 and 1 at ±3.75. `count` is a multiple of four. */
export function gelu(x: usize, count: i32): void {
  for (const end = at(x, count); x < end; x += 16) {
    const value = v128.load(x);
    const near = clamp(value, 3.75);
    const s = f32x4.mul(near, near);
    const high = horner(horner(f32x4.splat(-4.6688904e-7), s, 2.6011598e-5), s, -6.0525679e-4);
    const slope = horner(horner(horner(high, s, 0.007772323), s, -0.062384092), s, 0.3963037);
    v128.store(x, f32x4.mul(value, horner(slope, near, 0.5)));
  }
}
