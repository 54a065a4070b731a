import { accuracyEstimate, balancedAccuracyEstimate, type Estimate } from "./intervals.ts";
import { calibrationError, confusionMatrix, logLoss, macroF1, type Prediction, rocAuc } from "./metrics.ts";

/** Every measure of one set of rows. All but `rows` and `logLoss` lie between 0 and 1. */
export interface Scores {
  rows: number;
  accuracy: Estimate;
  balancedAccuracy: Estimate;
  macroF1: number;
  /** Absent when all rows have the same label. */
  rocAuc?: number;
  logLoss: number;
  calibrationError: number;
}

/** Scores one or more predictions. */
export function scorePredictions(predictions: Prediction[]): Scores {
  const confusion = confusionMatrix(predictions);
  return {
    rows: predictions.length,
    accuracy: accuracyEstimate(confusion),
    balancedAccuracy: balancedAccuracyEstimate(confusion),
    macroF1: macroF1(confusion),
    rocAuc: rocAuc(predictions),
    logLoss: logLoss(predictions),
    calibrationError: calibrationError(predictions),
  };
}
