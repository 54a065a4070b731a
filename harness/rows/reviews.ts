import { randomInt, seededRandom } from "@sentiglot/shared/core/random";

// A toy language pair: word i of each English list translates to word i of the Chinese one.
const WORDS = {
  en: {
    positive: "great lovely superb fun",
    negative: "awful dull broken rude",
    filler: "the book was and this film it story really quite",
  },
  zh: {
    positive: "优秀 可爱 精彩 有趣",
    negative: "糟糕 无聊 破损 粗鲁",
    filler: "那 书 是 和 这 电影 它 故事 真的 相当",
  },
};
/** Chinese words that no translation has, and that only unlabelled text can teach. */
export const SLANG = { positive: "给力", negative: "坑爹" };

/** Parallel rows, alternately positive and negative. With `slang`, each Chinese side ends in its label's slang. */
export function reviewPairs(count: number, seed: number, slang = false) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, i) => {
    const label = i % 2 ? "negative" : "positive";
    const picks = Array.from(
      { length: 5 + randomInt(random, 6) },
      (_, t) => ({ kind: t % 3 === 1 ? label : "filler", place: random() }) as const,
    );
    const words = (lang: "en" | "zh") =>
      picks.map(({ kind, place }) => {
        const list = WORDS[lang][kind].split(" ");
        return list[Math.floor(place * list.length)];
      });
    const translation = {
      en: `${words("en").join(" ")}.`,
      zh: `${words("zh").join("")}。${slang ? SLANG[label] : ""}`,
    };
    return { translation, label };
  });
}

export function reviews(lang: "en" | "zh", count: number, seed: number, slang = false) {
  return reviewPairs(count, seed, slang).map(({ translation, label }) => ({ text: translation[lang], label, lang }));
}
