/** The labels of the bundled model `harms`, for a tiny one that stands in for it. */
export const HARMS = ["insult", "threat", "identity_attack", "profanity", "severe", "sexual", "self_harm"];
