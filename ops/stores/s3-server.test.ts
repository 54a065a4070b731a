import { Hono } from "hono";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { scratchFile } from "../../harness/host/files.ts";
import { listen } from "../../harness/host/listen.ts";
import { localFiles } from "../retraining/remote-files.ts";
import { openStore } from "./open-store.ts";
import { locateServer } from "./s3-server.ts";

afterEach(() => vi.unstubAllEnvs());

function configure(config, variables = {}) {
  for (const name of Object.keys(process.env)) if (/^AWS_(?!EC2)/.test(name)) vi.stubEnv(name, undefined);
  const files = { AWS_CONFIG_FILE: scratchFile("config", config), AWS_SHARED_CREDENTIALS_FILE: scratchFile("c", "") };
  for (const [name, value] of Object.entries({ ...files, ...variables })) vi.stubEnv(name, value);
}

const CONFIG = `
[default]
endpoint_url = http://default
[profile plain]
endpoint_url = http://plain
[profile sectioned]
endpoint_url = http://plain
services = own
[services own]
s3 =
  endpoint_url = http://section
[profile aws]
region = eu-west-1
[profile ignoring]
endpoint_url = http://plain
ignore_configured_endpoint_urls = true
[profile mistyped]
services = onw
`;
const VARIABLE = { AWS_ENDPOINT_URL: "http://variable" };

test.each([
  [{ profile: "plain" }, {}, "http://plain"],
  [{ profile: "sectioned" }, {}, "http://section"],
  [{ profile: "plain" }, { ...VARIABLE, AWS_PROFILE: "sectioned" }, "http://plain"],
  [{ profile: "plain", endpoint: "http://typed" }, {}, "http://typed"],
  [{ profile: "aws" }, { AWS_PROFILE: "plain" }, undefined],
  [{ profile: "aws" }, VARIABLE, "http://variable"],
  [{ profile: "ignoring" }, VARIABLE, undefined],
  [{}, {}, "http://default"],
  [{}, { AWS_PROFILE: "sectioned" }, "http://section"],
  [{}, { ...VARIABLE, AWS_PROFILE: "plain" }, "http://variable"],
  [{}, { ...VARIABLE, AWS_ENDPOINT_URL_S3: "http://s3" }, "http://s3"],
])("%j with %j means %s", async (address, variables, endpoint) => {
  configure(CONFIG, variables);
  expect((await locateServer(address)).endpoint).toBe(endpoint);
});

test("a services section that is missing is an error, and not a way to AWS", async () => {
  configure(CONFIG);
  await expect(locateServer({ profile: "mistyped" })).rejects.toThrow("[services onw]");
});

test("stores, data files and roles all go to the profile's server, signed with its keys", async () => {
  const requests = [];
  const role = `<AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>assumed</AccessKeyId>
    <SecretAccessKey>s</SecretAccessKey></Credentials></AssumeRoleResult></AssumeRoleResponse>`;
  const { origin, close } = await listen(
    new Hono().all("*", (c) => {
      requests.push(`${c.req.path} ${/Credential=(\w+)/.exec(c.req.header("Authorization"))[1]}`);
      return c.body(c.req.method === "POST" ? role : "text", 200, { ETag: '"1"' });
    }),
  );
  onTestFinished(close);
  // The default profile would catch what went astray, so that nothing leaves loopback.
  configure(`[default]\nendpoint_url = ${origin}/astray
[profile own]\nendpoint_url = ${origin}/own\naws_access_key_id = own\naws_secret_access_key = s
[profile role]\nendpoint_url = ${origin}/role\nregion = auto\nsource_profile = own\nrole_arn = arn:aws:iam::1:role/r`);

  for (const profile of ["own", "role"])
    await (await openStore(`s3://b1b?profile=${profile}`)).get("k", { maxBytes: 9 });
  const files = localFiles();
  await files.fetch("s3://b1b/rows.csv?profile=own").finally(files.remove);
  expect(requests).toEqual(["/own/b1b/k own", "/role/ own", "/role/b1b/k assumed", "/own/b1b/rows.csv own"]);
});
