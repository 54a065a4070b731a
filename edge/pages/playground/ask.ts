import {
  type ClassifyRequest,
  type ClientOptions,
  createClient,
  type ModerateRequest,
  SentiglotError,
} from "../../client/index.ts";
import { givenLabels, modelCard, NO_LABEL, problemCard, verdictCard } from "./cards.ts";

export interface Requests {
  classify: ClassifyRequest;
  moderate: ModerateRequest;
}

export interface Answer {
  cards: HTMLElement[];
  /** One line, for a screen reader. */
  summary: string;
  needsKey?: boolean;
}

/** Either request may fail alone, as when a policy's model is missing, and the other's answer is still shown. */
export async function ask(server: ClientOptions, requests: Requests, signal: AbortSignal): Promise<Answer> {
  const { text } = requests.classify;
  const client = createClient({ ...server, retries: 1 });
  const [verdict, scores] = await Promise.allSettled([
    client.moderate({ ...requests.moderate, explain: true }, { signal }),
    client.classify({ ...requests.classify, explain: true }, { signal }),
  ]);
  if (verdict.status === "rejected" && scores.status === "rejected") return failure("No answer", scores.reason);

  const parts: Answer[] = [
    verdict.status === "rejected"
      ? failure("No verdict", verdict.reason)
      : { cards: [verdictCard(text, verdict.value)], summary: verdict.value.action },
  ];
  if (scores.status === "rejected") parts.push(failure("No scores", scores.reason));
  const replies = [
    ...(scores.status === "fulfilled" ? [scores.value] : []),
    ...(verdict.status === "fulfilled" ? Object.values(verdict.value.results) : []),
  ];
  for (const [name, reply] of new Map(replies.map((reply) => [reply.model.name, reply]))) {
    parts.push({ cards: [modelCard(text, reply)], summary: `${name}: ${givenLabels(reply).join(", ") || NO_LABEL}` });
  }
  return { cards: parts.flatMap(({ cards }) => cards), summary: parts.map(({ summary }) => summary).join("; ") };
}

export function failure(title: string, error: Error): Answer {
  const needsKey = error instanceof SentiglotError && (error.status === 401 || error.status === 403);
  const heading = needsKey ? "Enter a valid API key under Options" : title;
  return { cards: [problemCard(heading, error.message)], summary: `${heading}: ${error.message}`, needsKey };
}
