// A model on its way to a thread. Its bytes have been checked, and lie once in memory that all threads share.
import type { CheckedFile } from "@sentiglot/shared/artifact/model-file";
import { splitFile } from "@sentiglot/shared/artifact/parts";
import { sharedCopy } from "@sentiglot/shared/core/shared-copy";

export type PostedModel = Pick<CheckedFile, "version" | "manifest" | "head" | "parts">;

export function toPost({ version, manifest, head, parts }: PostedModel): PostedModel {
  const shared = new Map([...parts].map(([sha256, bytes]) => [sha256, sharedCopy(bytes)]));
  return { version, manifest, head: sharedCopy(head), parts: shared };
}

export function postedFile(posted: PostedModel): CheckedFile {
  return { ...splitFile(posted.head), ...posted };
}
