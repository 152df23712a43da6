"""The figure to aim for: a small picture of what a plotting exercise's solution draws."""

import base64
import io
from typing import Any

import numpy as np

DOTS_PER_INCH = 64
COLOURS = 64


def draw_target(namespace: dict[str, Any], name: str) -> str:
    """The figure that the variable is part of, as a PNG in base64, or nothing if it is in none."""
    from matplotlib.figure import Figure
    from PIL import Image

    value = namespace.get(name)
    if isinstance(value, np.ndarray | list | tuple) and len(value):
        value = value.flat[0] if isinstance(value, np.ndarray) else value[0]
    if not isinstance(figure := getattr(value, "figure", None), Figure):
        return ""
    drawn, small = io.BytesIO(), io.BytesIO()
    figure.savefig(drawn, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight", facecolor="white")
    Image.open(drawn).convert("RGB").quantize(COLOURS, Image.Quantize.FASTOCTREE).save(small, "png")
    return base64.b64encode(small.getvalue()).decode()
