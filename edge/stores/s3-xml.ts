import { parseXml, XmlElement } from "@rgrove/parse-xml";

function children(parent: XmlElement | null, name: string): XmlElement[] {
  return (
    parent?.children.filter((child): child is XmlElement => child instanceof XmlElement && child.name === name) ?? []
  );
}

function textOf(parent: XmlElement | null, name: string): string | undefined {
  return children(parent, name)[0]?.text;
}

export interface Listing {
  keys: string[];
  token?: string;
}

/** One page of ListObjectsV2. It throws for anything else, so that a cut page is never taken for the last. */
export function parseListing(xml: string): Listing {
  const { root } = parseXml(xml);
  if (root?.name !== "ListBucketResult") throw new Error("the reply is no listing: is this an S3 endpoint?");
  const keys = children(root, "Contents").flatMap((object) => textOf(object, "Key") ?? []);
  return { keys, token: textOf(root, "NextContinuationToken") };
}

/** Empty for a body that is not XML, such as a proxy's page. */
export function parseError(xml: string): { code?: string; message?: string } {
  try {
    const { root } = parseXml(xml);
    return { code: textOf(root, "Code"), message: textOf(root, "Message") };
  } catch {
    return {};
  }
}
