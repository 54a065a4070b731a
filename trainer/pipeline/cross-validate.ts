// Holds out each fold in turn, to choose how to fit, and to score and calibrate that choice.
import { singleSides } from "../corpus/examples.ts";
import { assignFolds } from "../corpus/splits.ts";
import type { Fitted, OutOfFold } from "../fitting/learner.ts";
import { SILENT } from "../host/progress.ts";
import type { HeldOut } from "../objectives/objective.ts";
import { isOptional, type Plan } from "./plan.ts";

/** Folds are held out until this many texts have been, so a small file is scored on all of its rows. */
const ENOUGH_HELD_OUT = 1000;

/** With fewer rows a score says nothing. */
export const MIN_SCORED_ROWS = 20;

export interface Choice {
  plan: Plan;
  /** Each from a fit that never saw the row. Empty if there were too few rows. */
  answers: OutOfFold[];
}

/** The objective's score, and about one standard error of it. */
function scoreOf(plan: Plan, answers: HeldOut[]): { value: number; error: number } {
  const { activate, calibrate, measure } = plan.run.corpus.objective;
  const { temperature, thresholds } = calibrate(answers);
  const rows = answers.map(({ target, logits }) => ({ target, probabilities: activate(logits, temperature) }));
  const { value, low, high } = measure(rows, thresholds).score;
  return { value, error: (high - low) / 4 };
}

type Attempt = Choice & ReturnType<typeof scoreOf>;

const reaches = ({ value, error }: Attempt, bar: number): boolean => value + error >= bar;

/**
 * Takes the most regularised learner that is not plainly worse than the best, since held-out rows cannot show what a
 * looser one costs the other languages. For the same reason, optional steps are taken unless they plainly do harm.
 */
export async function crossValidate(plan: Plan, fit: (plan: Plan) => Promise<Fitted>): Promise<Choice> {
  const { recipe, run } = plan;
  if (recipe.data.folds === 0) return { plan, answers: [] };
  const required = { ...plan, steps: plan.steps.filter((step) => !isOptional(step)) };
  const rows = run.corpus.train.filter(({ origin }) => !origin);
  const folds = assignFolds(rows, recipe.data.folds, run.random);
  if (rows.length < MIN_SCORED_ROWS || new Set(folds).size < 2) return { plan: required, answers: [] };

  const task = run.progress.task("Validating");
  /** Goes on from the folds that have `answers`. */
  async function attempt(tried: Plan, enough = ENOUGH_HELD_OUT, answers: OutOfFold[] = []): Promise<Attempt> {
    for (let fold = (answers.at(-1)?.fold ?? -1) + 1; fold < recipe.data.folds && answers.length < enough; fold++) {
      const corpus = { ...run.corpus, train: rows.filter((_, i) => folds[i] !== fold) };
      const held = singleSides(rows.filter((_, i) => folds[i] === fold));
      const fitted = await fit({ ...tried, run: { ...run, corpus, progress: SILENT } });
      const logits = await fitted.floatLogits(held.map(({ sides }) => sides[0]));
      for (const [i, { sides, target }] of held.entries())
        answers.push({ target, logits: logits[i], lang: sides[0].lang, side: sides[0], fold });
      task.advance(1);
    }
    return { plan: tried, answers, ...scoreOf(tried, answers) };
  }

  const tried: Attempt[] = [];
  for (const learner of [plan.learner, ...(plan.learner.looser ?? [])]) {
    tried.push(await attempt({ ...required, learner }));
    const [before, latest] = tried.slice(-2).map(({ value }) => value);
    if (latest <= before) break;
  }
  const best = Math.max(...tried.map(({ value }) => value));
  let chosen = tried.find((choice) => reaches(choice, best)) as Attempt;
  if (required.steps.length < plan.steps.length) {
    const whole = await attempt({ ...chosen.plan, steps: plan.steps });
    if (reaches(whole, chosen.value)) chosen = whole;
  }
  if (plan.learner.needsEveryFold) chosen = await attempt(chosen.plan, Infinity, chosen.answers);
  task.finish();
  return chosen;
}
