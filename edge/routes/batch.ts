// A batch's items are checked one by one, so that a bad one fails alone.
import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import * as z from "zod";
import { ApiError, type ErrorReply, errorReply } from "../http/api-error.ts";
import type { Limits } from "../http/limits.ts";
import { checkItems, checkText, validate } from "../http/request.ts";
import { batchItemSchema, itemIdSchema } from "../http/schemas.ts";

/** Stands for a batch's list while the rest of its body is checked. */
export const uncheckedItems = z.custom<unknown[]>(Array.isArray, "expected an array");

type AnswerAll<Result> = (inputs: TextInput[]) => (Result | ApiError)[] | Promise<(Result | ApiError)[]>;

/** Each item's result or error, in order. `answer` is called once, with all the items that `parse` accepts. */
export async function answerEach<Result>(
  items: unknown[],
  limits: Limits,
  parse: (item: unknown) => TextInput,
  answer: AnswerAll<Result>,
): Promise<(Result | ApiError)[]> {
  checkItems(items, limits);
  const inputs = items.map((item) => {
    try {
      const input = parse(item);
      checkText("text", input.text, limits);
      return input;
    } catch (error) {
      if (error instanceof ApiError) return error;
      throw error;
    }
  });
  const results = await answer(inputs.filter((input): input is TextInput => !(input instanceof ApiError)));
  let next = 0;
  return inputs.map((input) => (input instanceof ApiError ? input : results[next++]));
}

/** The same for items of the form `{id?, text, lang?}`. */
export async function answerItems<Result extends object>(
  items: unknown[],
  limits: Limits,
  answer: AnswerAll<Result>,
  itemSchema: z.ZodType<z.output<typeof batchItemSchema>> = batchItemSchema,
): Promise<((Result | ErrorReply) & { id?: string | number })[]> {
  function parseItem(item: unknown): TextInput {
    const { text, lang } = validate(itemSchema, item);
    return { text, lang: lang ?? undefined };
  }
  return (await answerEach(items, limits, parseItem, answer)).map((result, index) => ({
    id: idOf(items[index]),
    ...(result instanceof ApiError ? errorReply(result) : result),
  }));
}

/** An item's id comes back with its error too, unless the id is what was wrong. */
function idOf(item: unknown): string | number | undefined {
  const id = (item as { id?: unknown } | null)?.id;
  return id === undefined ? undefined : itemIdSchema.safeParse(id).data;
}
