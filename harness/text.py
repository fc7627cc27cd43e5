"""Making a target's own words safe to show and to store."""

import os
import re
import socket
from pathlib import Path

_PATH = re.compile(r"(?<![\w:/.])/(?:[^\s/'\"]+/)+")
_HOME = re.compile(r"/(?:home|Users)/[^\s/:'\"]+")
_NODE_TAG = re.compile(r"\{\{function_node .*?\}\}")  # TensorFlow's, which says nothing
_SHORTEST_SECRET = 8
_BRACKETED = re.compile(r"\{\{.*?\}\}|\[.*?\]|\(.*?\)|'.*?'")
_WORD = re.compile(r"\b(?!(?:nan|inf|True|False|None|bool|half|float|double)\b)[A-Za-z]{3,}\b")
_GIST_WORDS = 6


def printable(text: str) -> str:
    """One line, with each control character spelt out."""
    text = " ".join(text.split())
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def gist(message: str) -> tuple[str, ...]:
    """What stays the same in an error message when one fault meets other inputs."""
    return tuple(_WORD.findall(_BRACKETED.sub("", message))[:_GIST_WORDS])


def scrub(text: str, limit: int = 300) -> str:
    """`text` on one line, without folders, the host's name or environment values."""
    for folder in sorted({str(Path.cwd()), str(Path.home())} - {"/"}, key=len, reverse=True):
        text = text.replace(folder, "/folder")
    text = _HOME.sub("/folder", _NODE_TAG.sub("", text))
    text = _PATH.sub("", text).replace("/folder", "<folder>")
    for name, value in os.environ.items():
        # Plain words are left: they are far more often a message's own than a setting's.
        if len(value) >= _SHORTEST_SECRET and not value.isalpha() and not value.isdigit():
            text = text.replace(value, f"${name}")
    text = printable(re.sub(rf"\b{re.escape(socket.gethostname())}\b", "<host>", text))
    return text if len(text) <= limit else text[: limit - 3] + "..."
