/** A translation server. Languages are lower-case tags. */
export interface Translator {
  /** Tells its translations from another translator's, when a run resumes. */
  id: string;
  /** Texts in one request. */
  batchSize: number;
  /** Requests at once. */
  concurrency: number;
  /** One translation for each text, in order, or else a `Refusal`. Any other error ends the run. */
  translate(texts: string[], from: string, to: string): Promise<string[]>;
}

export interface ServerOptions {
  url: string;
  key?: string;
  /** For a chat server. One that has a single model needs none. */
  model?: string;
  /** Texts in one request to LibreTranslate; requests at once to a chat server. */
  batchSize?: number;
  /** Hears of each wait. */
  warn?: (message: string) => void;
  /** Tests replace this, to see the waits without sitting through them. */
  sleep?: (milliseconds: number) => Promise<unknown>;
}

/** The server gave no usable answer for these texts, but may for fewer, or for others. */
export class Refusal extends Error {
  override readonly name: string = "Refusal";
  /** Set if it turned the request down, as it does one that is too large, rather than answering it badly. */
  readonly status?: number;

  constructor(message: string, status?: number) {
    super(message);
    this.status = status;
  }
}
