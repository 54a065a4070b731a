import { expect, it } from "vitest";
import { languagesAfter } from "./languages.ts";

it("lists a new language that has enough rows, and no second tag for a listed one", () => {
  const rows = Object.entries({ tl: 50, ta: 49, no: 80, und: 80 }).flatMap(([lang, count]) =>
    Array(count).fill({ lang }),
  );
  expect(languagesAfter(["en", "nb"], [...rows, {}])).toEqual(["en", "nb", "tl"]);
});
