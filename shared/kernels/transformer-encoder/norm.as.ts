import { at, sumLanes } from "../wasm/simd.as";

/** x = LayerNorm(x + y), for each of its rows. `size` is a multiple of four. */
export function addAndNorm(x: usize, y: usize, gain: usize, bias: usize, rows: i32, size: i32): void {
  const bytes = at(0, size);
  for (const end = x + bytes * rows; x < end; x += bytes, y += bytes) {
    let sums = f32x4.splat(0);
    for (let i: usize = 0; i < bytes; i += 16) {
      const value = f32x4.add(v128.load(x + i), v128.load(y + i));
      v128.store(x + i, value);
      sums = f32x4.add(sums, value);
    }
    const mean = f32x4.splat(sumLanes(sums) / <f32>size);
    let squares = f32x4.splat(0);
    for (let i: usize = 0; i < bytes; i += 16) {
      const centred = f32x4.sub(v128.load(x + i), mean);
      squares = f32x4.add(squares, f32x4.mul(centred, centred));
    }
    const factor = f32x4.splat(1 / sqrt<f32>(sumLanes(squares) / <f32>size + 1e-12));
    for (let i: usize = 0; i < bytes; i += 16) {
      const unit = f32x4.mul(f32x4.sub(v128.load(x + i), mean), factor);
      v128.store(x + i, f32x4.add(f32x4.mul(unit, v128.load(gain + i)), v128.load(bias + i)));
    }
  }
}
