// The bundled models without their deep readers, for tests that must be quick.
import { type ModelFile, readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { fastReaderOf } from "@sentiglot/shared/families/transformer/file";
import { readBundled } from "@sentiglot/trainer/host/model-files";

export async function bundledFastFile(name: string): Promise<ModelFile> {
  return fastReaderOf(readModelFile(await readBundled(name)));
}

export async function bundledFastModel(name: string): Promise<Uint8Array> {
  return writeModelFile(await bundledFastFile(name));
}
