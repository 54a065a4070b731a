// LibreTranslate's `POST /translate`, which takes a list as `q` and answers with a list.
import { primaryLanguage } from "@sentiglot/shared/text/language";
import * as z from "zod";
import { endpoint, poster } from "./post.ts";
import { Refusal, type ServerOptions, type Translator } from "./translator.ts";

const BATCH_SIZE = 16;

/** Where the Argos models that it serves have another code than the canonical one. */
const MODEL_CODES: Record<string, string> = { no: "nb", fil: "tl" };

const replySchema = z.object({ translatedText: z.array(z.string().regex(/\S/)) });

/** It has two variants (`aliases` in its language.py), and knows other languages by their primary tag alone. */
function code(tag: string): string {
  try {
    const locale = new Intl.Locale(tag);
    if (locale.language === "zh" && locale.maximize().script === "Hant") return "zh-Hant";
    if (locale.language === "pt" && locale.region === "BR") return "pt-BR";
    return MODEL_CODES[locale.language] ?? locale.language;
  } catch {
    return primaryLanguage(tag);
  }
}

export function libreTranslate(options: ServerOptions): Translator {
  const post = poster(endpoint(options.url, "/translate"), {}, options);
  return {
    id: "libretranslate",
    batchSize: options.batchSize ?? BATCH_SIZE,
    concurrency: 1,
    async translate(texts, from, to) {
      const body = { q: texts, source: code(from), target: code(to), format: "text", api_key: options.key };
      const translations = replySchema.safeParse(await post(body)).data?.translatedText;
      // Only their order ties translations to texts, so no part of a list of another length can be trusted.
      if (translations?.length !== texts.length)
        throw new Refusal("the reply does not hold a translation for each text");
      return translations;
    },
  };
}
