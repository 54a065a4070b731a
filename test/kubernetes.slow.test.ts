// infra/kubernetes on a real API server. With no node to run a pod, each container's command is run directly.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { SENTIGLOT, start, succeed } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { missing } from "../harness/host/programs.ts";
import { type Cluster, startCluster } from "../harness/servers/kubernetes.ts";

const manifests = packageFile("infra/kubernetes");
const ROWS = Number(process.env.SHARDED_ROWS ?? 10_001);

/** The kubelet's part: `$(NAME)` comes from the environment, and a volume lies where `mounts` says. */
function commandOf({ args }, env, mounts = {}) {
  const placed = (arg) => Object.entries(mounts).reduce((arg, [from, to]) => arg.replace(from, () => to), arg);
  const expand = (_, name) => env[name] ?? expect.unreachable(`${name} is not set`);
  return [...SENTIGLOT, ...args.map((arg) => placed(arg).replace(/\$\((\w+)\)/g, expand))];
}

describe.skipIf(["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"].some(missing))("Kubernetes", () => {
  let cluster: Cluster;
  let objects: object[];
  const json = async (...args) => JSON.parse(await cluster.kubectl(...args, "--output=json"));
  const found = (kind) => objects.find((object) => object.kind === kind);
  const settings = () => objects.find(({ metadata }) => metadata.name.startsWith("settings-")).data;
  // A pod that the namespace's `restricted` standard would refuse is a warning.
  const strictly = ["--validate=strict", "--warnings-as-errors"];

  beforeAll(async () => {
    cluster = await startCluster();
    await cluster.kubectl("apply", "--filename", join(manifests, "namespace.yaml"));
    objects = (await json("apply", "--kustomize", manifests, "--dry-run=server", ...strictly)).items;
  });
  afterAll(() => cluster?.stop());

  test("the dry run catches a misspelt field and a pod that could become root", async () => {
    for (const [right, wrong, message] of [
      ["concurrencyPolicy", "concurrencyPolice", "unknown field"],
      ["runAsNonRoot: true", "runAsNonRoot: false", "violate PodSecurity"],
    ]) {
      const file = join(scratchFolder(), "retrain.yaml");
      writeFileSync(file, readFileSync(join(manifests, "retrain.yaml"), "utf8").replace(right, wrong));
      await expect(cluster.kubectl("apply", "-f", file, "--dry-run=server", ...strictly)).rejects.toThrow(message);
    }
  });

  test("the CronJob asks for a GPU, never overlaps, and its command releases a model", async () => {
    const { concurrencyPolicy, jobTemplate } = found("CronJob").spec;
    const [container] = jobTemplate.spec.template.spec.containers;
    expect(concurrencyPolicy).toBe("Forbid");
    expect(container).toMatchObject({
      image: expect.stringMatching(/-gpu$/),
      resources: { limits: { "nvidia.com/gpu": "1" } },
    });

    const store = scratchFolder();
    mkdirSync(join(store, "data"));
    cpSync(packageFile("examples/reviews.csv"), join(store, "data/train.csv"));
    const env = { ...settings(), SENTIGLOT_STORE: store };
    const briefly = ["--backend=wasm", "--set=model.units=8", "--set=model.epochs=1", "--floor=0"];
    await succeed([...commandOf(container, env, { "/etc/sentiglot": manifests }), ...briefly], { env });
    expect(readdirSync(join(store, "models", env.MODEL))).toContain("release.json");
  });

  test("the Deployment's command passes its probes, which need no key", async () => {
    const [container] = found("Deployment").spec.template.spec.containers;
    const env = { ...settings(), SENTIGLOT_STORE: scratchFolder() };
    expect(container.args).toContain(`--port=${container.ports[0].containerPort}`);
    expect(found("Deployment").spec.template.metadata.labels).toMatchObject(found("Service").spec.selector);

    const command = [...commandOf(container, env), "--host=127.0.0.1", "--port=0"];
    const { child, printed } = start(command, { env: { ...env, SENTIGLOT_KEYS: "a-key-for-this-test" } });
    onTestFinished(() => void child.kill("SIGKILL"));
    const url = (await printed(/http:\S+\n/)).trim();
    for (const probe of [container.readinessProbe, container.livenessProbe]) {
      await vi.waitFor(async () => expect((await fetch(url + probe.httpGet.path)).status).toBe(200), 60_000);
    }
  });

  test("the pods of the Indexed Job cover each row exactly once", { timeout: 600_000 }, async () => {
    const { spec } = await json("apply", "--kustomize", join(manifests, "predict"), ...strictly);
    const pods = await vi.waitFor(
      async () => {
        const { items } = await json("get", "pods");
        expect(items).toHaveLength(spec.completions);
        return items;
      },
      { timeout: 100_000, interval: 1000 },
    );

    const data = scratchFolder();
    const texts = ["Good value", '"Broke, twice.\nNever again"', "", "这本书很好看", '"She said ""fine"""'];
    const ids = Array.from({ length: ROWS }, (_, id) => id);
    writeFileSync(join(data, "rows.csv"), `id,text\r\n${ids.map((id) => `${id},${texts[id % 5]}\r\n`).join("")}`);
    for (const { metadata, spec } of pods) {
      const [container] = spec.containers;
      const field = ({ fieldRef }) => metadata.labels[/^metadata.labels\['(.+)'\]$/.exec(fieldRef.fieldPath)[1]];
      const env = Object.fromEntries(
        container.env.map(({ name, value, valueFrom }) => [name, value ?? field(valueFrom)]),
      );
      await succeed(commandOf(container, env, { "/data": data }));
    }

    const shards = readdirSync(data).filter((file) => file.startsWith("scored-"));
    const rows = shards.flatMap((file) => parse(readFileSync(join(data, file)), { bom: true, columns: true }));
    expect(shards).toHaveLength(spec.completions);
    expect(rows.map(({ id }) => Number(id)).sort((a, b) => a - b)).toEqual(ids);
    expect(rows.filter(({ text, predicted_label }) => !text !== !predicted_label)).toEqual([]);
  });
});
