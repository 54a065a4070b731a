import { readBundled } from "@sentiglot/trainer/host/model-files";
import { expect, test } from "vitest";
import { readModelFile } from "../artifact/model-file.ts";
import { takeTrie } from "./piece-trie.ts";
import { splitSubwords } from "./subwords.ts";

test("a long text, which is split a stretch at a time, has the pieces of its phrases", async () => {
  const { tensors } = readModelFile(await readBundled("sentiment"));
  const trie = takeTrie(tensors);
  const phrase = "unbelievably (good) 这本书很好看 정말 좋아요 😡 ";
  const one = splitSubwords(trie, phrase);
  const repeated = (values, step) =>
    Array.from({ length: 200 }, (_, i) => values.map((value) => value + i * step)).flat();
  expect(one.keys.length).toBeGreaterThan(6);
  expect(splitSubwords(trie, phrase.repeat(200))).toEqual({
    keys: repeated(one.keys, 0),
    starts: repeated(one.starts, phrase.length),
    ends: repeated(one.ends, phrase.length),
  });
});
