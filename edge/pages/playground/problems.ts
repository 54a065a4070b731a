import { SentiglotError } from "../../client/index.ts";

export interface Problem {
  title: string;
  message: string;
  needsKey?: boolean;
  /** Set if the same request may succeed later: the least wait. */
  retryAfterMs?: number;
}

/** `title` says what is missing, for an error that has no better one. */
export function problemOf(error: Error, title: string): Problem {
  const message = `${error.message.replace(/^./, (first) => first.toUpperCase())}.`;
  if (!(error instanceof SentiglotError)) return { title, message };
  const { code, status, retryAfterSeconds = 0 } = error;
  if (code === "wrong_origin") {
    return { title: "This key is for another site", message: `Add ${location.origin} to its origins.`, needsKey: true };
  }
  if (status === 401 || status === 403)
    return { title: "Enter a valid API key under Options", message, needsKey: true };
  const retryAfterMs = retryAfterSeconds * 1000;
  if (status === undefined || code === "unexpected_reply") {
    return { title: "The server is not answering", message: "It may be down, or you may be offline.", retryAfterMs };
  }
  return status === 408 || status === 429 || status >= 500 ? { title, message, retryAfterMs } : { title, message };
}
