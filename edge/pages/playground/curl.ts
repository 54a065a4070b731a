/**
 * For a POSIX shell. The key is left to a variable, so that a screenshot or a paste does not give it away. A publishable
 * key needs the `Origin` that the browser sends, and a secret one ignores it.
 */
export function curlCommand(url: string, body: object, withKey: boolean): string {
  return [
    `curl ${quote(url)}`,
    ...(withKey ? ['-H "Authorization: Bearer $SENTIGLOT_KEY"', `-H ${quote(`Origin: ${new URL(url).origin}`)}`] : []),
    `-d ${quote(JSON.stringify(body).replace(UNSEEN, jsonEscape))}`,
  ].join(" \\\n  ");
}

/** With these, a command could look like another, or give a terminal orders. */
const UNSEEN = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

function jsonEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
