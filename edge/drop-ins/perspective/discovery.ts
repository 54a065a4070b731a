// Google's clients read this document first, and send every call to the `rootUrl` in it.
import * as z from "zod";
import { appUrl, type Route } from "../../routes/route.ts";
import { PERSPECTIVE } from "./messages.ts";

const PATH = "/$discovery/rest";
const MESSAGE = { $ref: "Message" };

function method(name: string): object {
  const path = `v1alpha1/comments:${name}`;
  const id = `commentanalyzer.comments.${name}`;
  return { id, path, httpMethod: "POST", parameters: {}, parameterOrder: [], request: MESSAGE, response: MESSAGE };
}

export function discoveryRoute(): Route {
  return {
    method: "get",
    path: PATH,
    operationId: "perspectiveDiscovery",
    summary: "Point Google's API clients at the Perspective routes",
    dialect: PERSPECTIVE,
    reply: z.looseObject({ rootUrl: z.string() }),
    errors: [],
    handle: ({ c }) => ({
      kind: "discovery#restDescription",
      discoveryVersion: "v1",
      id: "commentanalyzer:v1alpha1",
      name: "commentanalyzer",
      version: "v1alpha1",
      protocol: "rest",
      rootUrl: `${appUrl(c, PATH)}/`,
      servicePath: "",
      batchPath: "batch",
      parameters: { key: { type: "string", location: "query" } },
      schemas: { Message: { id: "Message", type: "object", additionalProperties: { type: "any" } } },
      resources: { comments: { methods: { analyze: method("analyze"), suggestscore: method("suggestscore") } } },
    }),
  };
}
