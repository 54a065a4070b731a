/** Any scheme, so that `r2://bucket` is refused and does not become a path. One letter would be a Windows drive. */
export function isUrl(text: string): boolean {
  return /^[a-z][a-z\d+.-]+:\//i.test(text);
}
