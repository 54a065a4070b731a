// `BlockLSTM` runs a whole batch in one op, but knows nothing of lengths. So it gets one more input, which is 1 in a
// gap between sequences and shuts every gate there: the state becomes zero, and no gradient passes.
import type { LstmAttrs } from "@sentiglot/shared/kernels/lstm-sequence/op";
import type { GradientAttrs } from "@sentiglot/shared/kernels/op/op";
import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "../common/segment-kernels.ts";
import { execute, gather, int64, reduce } from "./binding.ts";
import { packLanes } from "./lanes.ts";

/** The extra input's weight. The sigmoid of this is 0, whatever a trained model adds to it. */
const SHUT = -1e4;

/** The inputs that both ops begin with. The state starts at zero, and there are no peepholes. */
function blockInputs(x: tf.Tensor, weights: tf.Tensor, bias: tf.Tensor): tf.Tensor[] {
  const [steps, lanes] = x.shape;
  const [state, peephole] = [tf.zeros([lanes, bias.size / 4]), tf.zeros([bias.size / 4])];
  return [int64(steps), x, state, state, weights, peephole, peephole, peephole, bias];
}

/** [steps, lanes, columns] → [tokens, columns] */
function unpack(packed: tf.Tensor, slots: Int32Array): tf.Tensor {
  return gather(tf.reshape(packed, [-1, packed.shape[2] as number]), slots);
}

export const lstmKernels: Kernels = {
  LstmSequence({ x, input, recurrent, bias }, { lengths, direction }: LstmAttrs) {
    const { steps, lanes, slots, tokens, gaps } = packLanes(lengths, direction);
    const columns = [gather(x, tokens), tf.tensor(gaps, [gaps.length, 1])];
    const packed = tf.reshape(tf.concat(columns, 1), [steps, lanes, -1]);
    const weights = tf.concat([input, tf.fill([1, bias.size], SHUT), recurrent]);
    const attributes = { forget_bias: 0, cell_clip: -1, use_peephole: false };
    const states = execute("BlockLSTM", blockInputs(packed, weights, bias), attributes, 7); // i, cs, f, o, ci, co, h
    return [unpack(states[6], slots), packed, weights, ...states];
  },

  LstmSequenceGradient({ dy, x, bias }, { lengths, direction, outputs }: GradientAttrs<LstmAttrs>) {
    const [, packed, weights, ...states] = outputs;
    const { steps, lanes, slots } = packLanes(lengths, direction);
    const [inputs, units] = [x.shape[1] as number, bias.size / 4];
    const dH = tf.reshape(reduce("sum", dy, slots, steps * lanes), [steps, lanes, units]);
    const given = [...blockInputs(packed, weights, bias), ...states, tf.zerosLike(dH), dH];
    const [dPacked, , , dWeights, , , , dBias] = execute("BlockLSTMGrad", given, { use_peephole: false }, 8);
    const [dInput, , dRecurrent] = tf.split(dWeights, [inputs, 1, units]);
    return [tf.slice(unpack(dPacked, slots), [0, 0], [-1, inputs]), dInput, dRecurrent, dBias];
  },
};
