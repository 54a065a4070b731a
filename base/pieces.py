"""Texts to piece ids, by the tokenizer that serves."""

import hashlib
import json
import subprocess
from pathlib import Path

from workspace import BASE

Ids = list[int]
WINDOW = 128


def run_script(name: str, *arguments: str | Path, stdin: str = "") -> str:
    command = ["node", "--import", "tsx", str(BASE / name), *map(str, arguments)]
    return subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, cwd=BASE).stdout


def tokenise(work: Path, groups: list[list[str]]) -> list[list[Ids]]:
    """The ids of each group's texts. A group is cached under the hash of its texts and the vocabulary."""
    vocabulary = (work / "vocabulary.safetensors").resolve()
    version = hashlib.sha256(vocabulary.read_bytes()).digest()
    (work / "ids").mkdir(exist_ok=True)
    files = [work / "ids" / hashlib.sha256(version + json.dumps(texts).encode()).hexdigest() for texts in groups]
    missing = {file: texts for file, texts in zip(files, groups, strict=True) if not file.exists()}
    if missing:
        lines = "".join(json.dumps(text) + "\n" for texts in missing.values() for text in texts)
        answers = iter(run_script("tokenise.ts", vocabulary, stdin=lines).splitlines())
        for file, texts in missing.items():
            file.write_text("[" + ",".join(next(answers) for _ in texts) + "]")
    return [json.loads(file.read_text()) for file in files]


def head_and_tail(ids: Ids) -> Ids:
    """One window of a long text: its verdict is mostly at the start or the end."""
    return ids if len(ids) <= WINDOW else ids[: WINDOW // 2] + ids[-WINDOW // 2 :]
