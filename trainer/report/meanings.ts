/** By a column's title. */
export const MEANINGS = new Map([
  ["Accuracy", "The share of rows that the model got right."],
  ["Balanced accuracy", "The same, but each label counts equally, however few rows it has."],
  ["Precision", "Of the rows that the model gave a label, the share that truly have it."],
  ["Recall", "Of the rows that truly have a label, the share that the model found."],
  ["F1", "Precision and recall in one figure, which is high only if both are."],
  ["Micro F1", "The F1 of all labels together, so that common labels count most."],
  ["Macro F1", "The mean F1 of the labels that some row has, so that each counts equally."],
  ["Exact match", "The share of rows with every known label right."],
  ["ROC AUC", "How often a row with a label scores higher for it than a row without. Guessing gives 50."],
  ["Log loss", "A penalty that grows with the confidence of a wrong answer. Lower is better."],
  ["Calibration error", "How far the scores lie from how often they come true. Lower is better."],
]);
