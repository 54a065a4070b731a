import asc from "assemblyscript/asc";
import binaryen from "assemblyscript/binaryen";

// Warning 112 is about vectors that cross into JavaScript, which only the entry file's exports could do.
// tfjs's memory starts at 256 pages. Saying so halves the work of a bounds check, where an engine has to make them.
// The maximum is what lets threads share it.
const FLAGS =
  "--importMemory --initialMemory 256 --maximumMemory 65536 --noExportMemory --runtime stub --enable simd --use abort= -O3 --noAssert --disableWarning 112";

export async function compileKernels(root: string): Promise<Uint8Array> {
  let compiled: Uint8Array = new Uint8Array();
  const { error } = await asc.main(
    ["shared/kernels/kernels.as.ts", "--baseDir", root, "--outFile", "wasm", ...FLAGS.split(" ")],
    {
      stderr: process.stderr,
      writeFile(_name, contents) {
        compiled = contents as Uint8Array;
      },
    },
  );
  if (error) throw error;

  // V8 does not inline across WASM functions, and a call spills every vector register. The `@inline` decorator would
  // do the same as this, but Biome cannot parse a decorator on a function.
  const module = binaryen.readBinary(compiled);
  const { SIMD128, BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt } = binaryen.Features;
  module.setFeatures(SIMD128 | BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt);
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setAlwaysInlineMaxSize(100);
  module.optimize();

  // The kernels run on tfjs's memory. Static data would overwrite it, and a stack or an allocator needs a global.
  const trespass = /^ \((data|global|start)\b.*|memory\.grow/m.exec(module.emitText());
  if (trespass) throw new Error(`the kernels must own no memory, but they have: ${trespass[0].slice(0, 100)}`);

  return module.emitBinary();
}
