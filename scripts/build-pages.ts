// Builds each edge/pages/NAME/ that has an index.html into one page, as a module for any runtime: dist/NAME/page.js.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { writeWhole } from "@sentiglot/trainer/data/write";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const source = `${root}edge/pages`;

/** esbuild escapes `</script` and `</style`, so the result can stand inline. */
async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`${source}/${entry}`],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
  });
  return outputFiles[0].text.trim();
}

function allowInline(text: string): string {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

async function buildPage(name: string): Promise<void> {
  const [script, style] = await Promise.all([bundle(`${name}/main.ts`), bundle(`${name}/style.css`)]);
  const html = (await readFile(`${source}/${name}/index.html`, "utf8"))
    .replace('<link rel="stylesheet" href="style.css">', () => `<style>${style}</style>`)
    .replace('<script type="module" src="main.ts"></script>', () => `<script type="module">${script}</script>`);
  const contentSecurityPolicy = [
    "default-src 'none'",
    `script-src ${allowInline(script)}`,
    `style-src ${allowInline(style)}`,
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'self'",
    "require-trusted-types-for 'script'",
  ].join("; ");

  await mkdir(`${root}dist/${name}`, { recursive: true });
  await writeWhole(`${root}dist/${name}/page.js`, [
    `export default ${JSON.stringify({ html, contentSecurityPolicy })};\n`,
  ]);
}

for (const name of await readdir(source)) if (existsSync(`${source}/${name}/index.html`)) await buildPage(name);
