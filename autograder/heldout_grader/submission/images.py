"""Take the images that a student pasted out of their text, and leave a numbered label for each."""

import re
from typing import Any
from urllib.parse import unquote

from heldout_grader.files import MEGABYTE

MOST_BYTES = 16 * MEGABYTE
MOST_IN_A_CELL = 100
LABEL = re.compile(r"\(Pasted image \d+\)")
NOT_SHOWN = "(A pasted image that is only in the submitted file)"
# JupyterLab and VS Code attach an image to its cell. Colab writes it into the text.
_REFERENCE = re.compile(
    r"!\[[^\[\]]*+\]\(<?(attachment:[^()\n]*+(?:\([^()\n]*+\)[^()\n]*+)?|data:[^()]*+)\)"
    r"""|<img\b[^<>]{0,200}?\bsrc=["']((?:attachment|data):[^"'<>]*+)["'][^<>]*+>"""
)
# No SVG, which can hold a script.
_PICTURE = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,[A-Za-z0-9+/]++={0,2}")


def _attached(name: str, attachments: Any) -> str:
    name = name.partition(' "')[0].removesuffix(">")
    if not isinstance(attachments, dict):
        return ""
    bundle = attachments.pop(name, None) or attachments.pop(unquote(name), None)
    for kind, content in bundle.items() if isinstance(bundle, dict) else ():
        parts = content if isinstance(content, list) else [content]
        return f"data:{kind};base64,{''.join(map(str, parts))}"
    return ""


class PastedImages:
    """`by_label` holds `data:` addresses that are safe in a page."""

    def __init__(self) -> None:
        self.by_label: dict[str, str] = {}
        self._room = MOST_BYTES

    def take_from(self, markdown: str, attachments: Any = None) -> str:
        def keep(found: re.Match[str]) -> str:
            address = found[1] or found[2]
            if address.startswith("attachment:"):
                address = _attached(address.partition(":")[2], attachments)
            address = "".join(address.split())
            size = len(address) * 3 // 4
            if size > self._room or not _PICTURE.fullmatch(address):
                return NOT_SHOWN
            self._room -= size
            self.by_label[label := f"(Pasted image {len(self.by_label) + 1})"] = address
            return label

        return _REFERENCE.sub(keep, markdown, count=MOST_IN_A_CELL)
