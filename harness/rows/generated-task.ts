import { writeFile } from "node:fs/promises";
import { join } from "node:path";

const THINGS = { book: "书", film: "电影", phone: "手机", hotel: "酒店", song: "歌", game: "游戏" };
const OPENINGS = { "I think": "我觉得", "They say": "他们说", Honestly: "老实讲", "In the end": "最后", Well: "嗯" };
const VERDICTS = {
  positive: { great: "很棒", lovely: "可爱", perfect: "完美", fun: "有趣" },
  negative: { awful: "糟糕", boring: "无聊", broken: "坏了", ugly: "难看" },
};

const RECIPE = `
[data]
train = "train.jsonl"

[model]
family = "attention"
size = 16
units = 8
epochs = 15
rate = 0.02
`;

/** Writes a recipe and its parallel rows, which train in seconds, and gives Chinese rows that they leave out. */
export async function writeGeneratedTask(
  folder: string,
): Promise<{ recipe: string; test: { text: string; label: string }[] }> {
  const rows = Object.entries(VERDICTS).flatMap(([label, verdicts]) =>
    Object.entries(verdicts).flatMap((verdict) =>
      Object.entries(THINGS).flatMap((thing) =>
        Object.entries(OPENINGS).map((opening) => ({
          label,
          translation: {
            en: `${opening[0]} the ${thing[0]} is ${verdict[0]}.`,
            zh: `${opening[1]}，这${thing[1]}${verdict[1]}。`,
          },
        })),
      ),
    ),
  );
  const heldOut = (_: unknown, index: number): boolean => index % 7 === 0;
  const train = rows.filter((row, index) => !heldOut(row, index));
  await writeFile(join(folder, "train.jsonl"), train.map((row) => `${JSON.stringify(row)}\n`).join(""));
  const recipe = join(folder, "recipe.toml");
  await writeFile(recipe, RECIPE);
  return { recipe, test: rows.filter(heldOut).map(({ label, translation }) => ({ text: translation.zh, label })) };
}
