// Arithmetic on vectors of four floats. Sizes count floats; addresses are bytes.
// A row need not be a multiple of four long: loads may run up to three floats past it, and stores never do.

/** Adding 1.5 × 2^23 leaves the rounded integer in a float's low bits. */
export const ROUNDING_SHIFT: f32 = 12582912;

/** The address of float number `index` from `base`. */
export function at(base: usize, index: i32): usize {
  return base + ((<usize>index) << 2);
}

/** Stores the first `count` lanes, or all four. */
export function storeSome(address: usize, value: v128, count: i32): void {
  if (count >= 4) {
    v128.store(address, value);
    return;
  }
  if (count > 0) v128.store32_lane(address, value, 0);
  if (count > 1) v128.store32_lane(address + 4, value, 1);
  if (count > 2) v128.store32_lane(address + 8, value, 2);
}

export function clear(address: usize, count: i32): void {
  memory.fill(address, 0, (<usize>count) << 2);
}

export function copy(to: usize, from: usize, count: i32): void {
  const end = at(from, count & ~3);
  for (; from < end; from += 16, to += 16) v128.store(to, v128.load(from));
  if (count & 3) storeSome(to, v128.load(from), count & 3);
}

/** y += a·x */
export function addScaled(y: usize, a: f32, x: usize, count: i32): void {
  const factor = f32x4.splat(a);
  for (let i = 0; i < count; i += 4) {
    storeSome(at(y, i), f32x4.add(v128.load(at(y, i)), f32x4.mul(factor, v128.load(at(x, i)))), count - i);
  }
}

/** y *= a */
export function scale(y: usize, a: f32, count: i32): void {
  const factor = f32x4.splat(a);
  for (let i = 0; i < count; i += 4) storeSome(at(y, i), f32x4.mul(factor, v128.load(at(y, i))), count - i);
}

export function sumLanes(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3);
}

export function dot(x: usize, y: usize, count: i32): f32 {
  let sums = f32x4.splat(0);
  let i = 0;
  for (; i + 4 <= count; i += 4) sums = f32x4.add(sums, f32x4.mul(v128.load(at(x, i)), v128.load(at(y, i))));
  let sum = sumLanes(sums);
  for (; i < count; i++) sum += load<f32>(at(x, i)) * load<f32>(at(y, i));
  return sum;
}

/** To the range from −`limit` to `limit`. */
export function clamp(x: v128, limit: f32): v128 {
  return f32x4.pmax(f32x4.pmin(x, f32x4.splat(limit)), f32x4.splat(-limit));
}

export function horner(sum: v128, x: v128, coefficient: f32): v128 {
  return f32x4.add(f32x4.mul(sum, x), f32x4.splat(coefficient));
}

/** Lambert's continued fraction to nine terms, which is within 1e-5 everywhere once clamped. */
export function tanh(value: v128): v128 {
  const x = clamp(value, 6.29);
  const s = f32x4.mul(x, x);
  const above = horner(horner(horner(f32x4.add(s, f32x4.splat(990)), s, 135135), s, 4729725), s, 34459425);
  const below = horner(horner(horner(horner(f32x4.splat(45), s, 13860), s, 945945), s, 16216200), s, 34459425);
  return f32x4.div(f32x4.mul(x, above), below);
}

export function sigmoid(x: v128): v128 {
  const half = f32x4.splat(0.5);
  return f32x4.add(f32x4.mul(tanh(f32x4.mul(x, half)), half), half);
}

// One activation a loop: its constants then stay in registers, and the processor overlaps the iterations.
export function mapTanh(to: usize, from: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) storeSome(at(to, i), tanh(v128.load(at(from, i))), count - i);
}

export function mapSigmoid(to: usize, from: usize, count: i32): void {
  for (let i = 0; i < count; i += 4) storeSome(at(to, i), sigmoid(v128.load(at(from, i))), count - i);
}

/** The derivative of tanh, from its output. */
export function tanhSlope(y: v128): v128 {
  return f32x4.sub(f32x4.splat(1), f32x4.mul(y, y));
}

/** The derivative of the sigmoid, from its output. */
export function sigmoidSlope(y: v128): v128 {
  return f32x4.sub(y, f32x4.mul(y, y));
}

/** e^x for x ≤ 0, as 2^k times a Taylor series. The standard library's version needs a table in memory. */
export function exp(x: f32): f32 {
  if (x < -80) return 0;
  const k = nearest<f32>(x * <f32>Math.LOG2E);
  const r = x - k * <f32>Math.LN2;
  const series: f32 =
    1 +
    r * (1 + r * (0.5 + r * (<f32>(1 / 6.0) + r * (<f32>(1 / 24.0) + r * (<f32>(1 / 120.0) + r * <f32>(1 / 720.0))))));
  return series * reinterpret<f32>((<i32>k + 127) << 23);
}
