import type { Command } from "commander";

export function addInit(program: Command): void {
  program
    .command("init")
    .description("write a deployable project: a Worker, its policy, and a retraining recipe")
    .argument("[folder]", "where to write it; no file there is replaced", ".")
    .option("--json", "print the folder and its files as JSON")
    .action(init);
}

async function init(folder: string, { json }: { json?: boolean }): Promise<void> {
  const { writeProject } = await import("../project/project.ts");
  const files = await writeProject(folder);
  console.log(json ? JSON.stringify({ folder, files }) : `Wrote, in ${folder}:\n  ${files.join("\n  ")}`);
  console.error("Next, in that folder: npm install && npm start");
}
