export interface VocabularyLimits {
  minCount: number;
  maxSize: number;
}

/** The commonest keys, commonest first, in the form that a model file stores. Negative keys are not counted. */
export function commonKeys(documents: Int32Array[], { minCount, maxSize }: VocabularyLimits): Int32Array {
  const counts = new Map<number, number>();
  for (const keys of documents) {
    for (let i = 0; i < keys.length; i++) if (keys[i] >= 0) counts.set(keys[i], (counts.get(keys[i]) ?? 0) + 1);
  }
  const ranked = [...counts].filter(([, count]) => count >= minCount).sort(([a, m], [b, n]) => n - m || a - b);
  return Int32Array.from(ranked.slice(0, maxSize), ([key]) => key);
}
