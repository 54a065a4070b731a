// The steps that train on the user's labels.
import * as z from "zod";
import type { Corpus } from "../corpus/corpus.ts";
import { type Example, inLanguages, languagesOf } from "../corpus/examples.ts";
import type { Step } from "./step.ts";

export const labelsRecipe = z.strictObject({ use: z.literal("labels") });

/** Plain rows, and the source side of parallel ones. */
function originals({ train, source }: Corpus): Example[] {
  return train.flatMap((example) => (example.sides.length === 1 ? [example] : inLanguages([example], [source])));
}

export const labelsStep: Step<z.infer<typeof labelsRecipe>> = {
  missing: (_, { corpus }) => (originals(corpus).length ? undefined : `rows in data.source, "${corpus.source}"`),
  run: (_, { corpus, give }) => give(originals(corpus)),
};

export const translationsRecipe = z.strictObject({
  use: z.literal("translations"),
  /** The sides to train on; all if absent. */
  languages: z.array(z.string()).min(1).optional(),
});

/** A translation takes the label of its original. */
export const translationsStep: Step<z.infer<typeof translationsRecipe>> = {
  missing({ languages = [] }, { corpus }) {
    const present = languagesOf(corpus.train);
    const missing = languages.find((lang) => !present.includes(lang));
    return missing && `labelled rows in "${missing}": data.train has ${present.join(", ")}`;
  },
  run: ({ languages }, { corpus, give }) => give(languages ? inLanguages(corpus.train, languages) : corpus.train),
};
