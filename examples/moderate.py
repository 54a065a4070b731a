"""Moderates a text, and prints the words that counted.

python3 moderate.py http://127.0.0.1:8787 "🙂🙂 Nice photos. You are a moron."
"""

import json
import os
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen


def moderate(url: str, text: str) -> dict:
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("SENTIGLOT_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    request = Request(f"{url}/v1/moderate", json.dumps({"text": text}).encode(), headers)
    with urlopen(request, timeout=60) as reply:
        return json.load(reply)


def words_at(text: str, span: dict) -> str:
    """Offsets count UTF-16 units, of which an emoji has two, so text[start:end] would be wrong after one."""
    units = text.encode("utf-16-le", "surrogatepass")
    return units[2 * span["start"] : 2 * span["end"]].decode("utf-16-le", "surrogatepass")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    url, text = sys.argv[1:]
    try:
        verdict = moderate(url, text)
    except HTTPError as error:
        sys.exit(f"HTTP {error.code}: {error.read().decode()}")
    words = [words_at(text, span) for reason in verdict["reasons"] for span in reason.get("spans", [])]
    print(json.dumps({"action": verdict["action"], "words": words}, ensure_ascii=False))
