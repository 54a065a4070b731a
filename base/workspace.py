"""The folders that the scripts share."""

import argparse
from pathlib import Path

BASE = Path(__file__).resolve().parent
PHRASE_ROWS = BASE / "fast-reader"


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--work",
        type=Path,
        default=Path.home() / ".cache" / "sentiglot" / "base",
        help="the folder for tokenised rows, the table and checkpoints (default: ~/.cache/sentiglot/base)",
    )
    return parser
