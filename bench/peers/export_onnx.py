"""Writes the deep reader's encoder as an int8 ONNX model, the way that ONNX Runtime's guide to quantisation has it.

python bench/peers/export_onnx.py OUT.onnx
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnx import TensorProto
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.optimizer import optimize_model
from transformers import BertModel

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class MeanPooled(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = BertModel.from_pretrained(ENCODER, attn_implementation="eager", add_pooling_layer=False)

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        states: torch.Tensor = self.bert(ids).last_hidden_state
        return states.mean(1)


with TemporaryDirectory() as folder:
    floats = str(Path(folder) / "floats.onnx")
    torch.onnx.export(
        MeanPooled().eval(),
        (torch.arange(26)[None],),
        floats,
        input_names=["ids"],
        dynamic_axes={"ids": {0: "texts", 1: "tokens"}},
        dynamo=False,
    )
    fused = optimize_model(floats, "bert", num_heads=12, hidden_size=384, opt_level=0)
    print(fused.get_fused_operator_statistics(), file=sys.stderr)
    fused.save_model_to_file(floats)
    quantize_dynamic(
        floats, sys.argv[1], weight_type=QuantType.QInt8, extra_options={"DefaultTensorType": TensorProto.FLOAT}
    )
