// Coral waits only 800 ms and then publishes the comment. So the deep reader reads only so much of a comment, where the
// fast readers point, and the fast reader covers the rest.
import { type Classification, type Classifier, countTokens } from "@sentiglot/shared/classifier/classifier";
import { Encodings } from "@sentiglot/shared/families/network/encodings";
import type { Reading } from "@sentiglot/shared/families/network/network";
import { ApiError } from "../../http/api-error.ts";
import type { Limits } from "../../http/limits.ts";

/** Deep pieces for one comment. Spans get some of what the summary leaves, so they change none of its scores. */
export const PIECES = { total: 360, spans: 64 };
/** What a model needs of `maxPieces`, after another's reading, to add a whole window of its own choice. */
const TURN = 200;
/** A longer text leaves too little of the summary's pieces for second looks, if all its windows are read. */
const FITS = 0.8;

/** Past this many tokens, each pass of the fast reader takes as long as dozens of deep pieces do. */
const MANY_TOKENS = 2500;
/** Past this many, the fast reader takes half the time by itself, and the deep reader gets one window and second looks. */
const HUGE = { tokens: 6000, pieces: 160 };

/** What a request has left. The comments of a batch share it. */
export interface Budget {
  pieces: number;
  tokens: number;
}

export function budgetOf({ deepPieces, requestTokens }: Limits): Budget {
  return { pieces: deepPieces, tokens: requestTokens };
}

/** One model, with the text as it reads it. */
export interface Reader {
  classifier: Classifier;
  reading: Reading;
}

/** Whether there is time for more after the summary: to score the comment again, or to read sentences deeply. */
export function hasTimeLeft(reader: Reader): boolean {
  return loadOf(reader) <= MANY_TOKENS;
}

/**
 * Gives `work` each model's answer for one comment, and charges what both read. A request's first comment is always
 * reached.
 */
export function withinBudget<Result>(
  budget: Budget,
  readers: Reader[],
  { deepPieces }: Limits,
  work: (answers: Classification[], encodings: Encodings) => Result,
): Result {
  const tokens = Math.max(0, ...readers.map(({ reading }) => countTokens(reading)));
  const most = Math.min(
    readers.some((reader) => loadOf(reader) > HUGE.tokens) ? HUGE.pieces : PIECES.total,
    deepPieces,
  );
  // Counting a long text's pieces takes time, and it is plainly over.
  const needed = tokens > 2 * most ? most : Math.max(0, ...readers.map(piecesOf));
  if (tokens > budget.tokens || Math.min(needed, most) > budget.pieces) {
    throw new ApiError("not_reached", "the comments before this one spent the batch's budget; send it again");
  }
  const encodings = new Encodings();
  const result = work(scoreInTurns(readers, encodings, needed, most), encodings);
  budget.tokens -= tokens;
  budget.pieces = Math.max(0, budget.pieces - encodings.pieces);
  return result;
}

/** Takes `encodings` no further than `maxPieces`. Only a moderation model can read a part of what it needs. */
export function scoreWithin(reader: Reader, encodings: Encodings, maxPieces: number): Classification {
  const { classifier, reading } = reader;
  const fits = classifier.moderates || piecesOf(reader) <= maxPieces - encodings.pieces;
  return classifier.score(reading, { effort: fits ? "auto" : "fast", encodings, maxPieces });
}

/** Each model has a turn if there are pieces enough, since one's fast reader sees what another's does not. */
function scoreInTurns(readers: Reader[], encodings: Encodings, needed: number, most: number): Classification[] {
  const fits = needed <= FITS * most;
  const turn = fits ? (most - needed) / readers.length : most < PIECES.total ? 0 : TURN;
  const last = readers.length - 1;
  const answers = readers.map((reader, at) => scoreWithin(reader, encodings, most - turn * (last - at)));
  // What a later model chose to read costs an earlier one nothing.
  return readers.map((reader, at) =>
    !fits && at < last && hasTimeLeft(reader) ? scoreWithin(reader, encodings, most) : answers[at],
  );
}

/** In tokens. Each sentence is also scored by itself, which takes as long as a few more would. */
function loadOf({ reading }: Reader): number {
  return countTokens(reading) + 3 * reading.tokens.sentenceEnds.length;
}

function piecesOf({ classifier, reading }: Reader): number {
  return classifier.deepNeed(reading).pieces;
}
