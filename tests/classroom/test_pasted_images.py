import base64
import io
import json
import re

import nbformat
import numpy as np
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from nbconvert import HTMLExporter
from PIL import Image

from heldout_grader.classroom.grading import markup
from heldout_grader.submission import images
from heldout_grader.submission.reading import MOST_SOURCE, read_submission


def photo(side=8, kind="png", seed=0):
    noise = np.random.default_rng(seed).integers(256, size=(side, side, 3), dtype=np.uint8)
    Image.fromarray(noise).save(file := io.BytesIO(), kind)
    return base64.b64encode(file.getvalue()).decode()


def shown_in(page):
    return [tag["src"] for tag in BeautifulSoup(page, "html.parser")("img", alt="A pasted image")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("![image.png](attachment:4f-1c.png)", "4f-1c.png"),
        ("![a%20(1).jpg](attachment:a%20(1).jpg)", "a%20(1).jpg"),
        ('![](attachment:a%20b.jpg "my plot")', "a b.jpg"),
        ("![](<attachment:a b.jpg>)", "a b.jpg"),
        ('<img width="300" src="attachment:a.jpg" />', "a.jpg"),
        ("![image.png](data:image/jpeg;base64,{})", "unused"),
    ],
)
def test_an_answer_that_is_only_an_image_reaches_the_marker_and_the_student(tiny, text, name):
    content = photo(kind="jpeg")
    paper = tiny.paper(why=text.format(content))
    paper.cell("why")["attachments"] = {name: {"image/jpeg": [f"{content[:76]}\n", content[76:]]}}
    paper.save(tiny.inbox / "ada.ipynb")
    tiny.grade()
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["why"]) == ("graded", "")
    for_marking, _ = HTMLExporter().from_notebook_node(
        nbformat.read(tiny.assignment.autograded("ada"), 4)
    )
    for page in (for_marking, tiny.assignment.feedback("ada").read_bytes()):
        assert shown_in(page) == [f"data:image/jpeg;base64,{content}"]


def test_an_image_in_the_wrong_place_needs_attention(tiny):
    paper = tiny.paper(why=next(c.source for c in tiny.assignment.key.cells if c.id == "why"))
    paper.add("double", f"![](data:image/png;base64,{photo()})", code=False)
    paper.save(tiny.inbox / "ada.ipynb")
    tiny.grade()
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["why"]) == ("attention", "")


def test_a_new_image_puts_a_manual_mark_in_doubt(tiny):
    tiny.hand_in("ada", why=f"![](data:image/png;base64,{photo(seed=1)})")
    tiny.grade()
    tiny.mark_by_hand("ada", "why", 1)
    tiny.hand_in("ada", why=f"![](data:image/png;base64,{photo(seed=2)})")
    tiny.grade()
    assert tiny.rows()["ada"]["status"] == "attention"


def test_a_large_photo_does_not_count_as_text_and_the_total_is_bounded():
    pasted = f"![image.png](data:image/png;base64,{photo(side=1500)})"
    assert len(pasted) > MOST_SOURCE
    notebook = {"cells": [{"cell_type": "markdown", "source": pasted}] * 3}
    submitted = read_submission(json.dumps(notebook).encode(), "a.ipynb")
    assert [cell.source for cell in submitted.cells] == [*submitted.images, images.NOT_SHOWN]
    script = read_submission(f'x = 1\n\n"""{pasted}"""\n'.encode(), "a.py")
    assert [cell.source for cell in script.cells] == ["x = 1", *script.images]


PARTS = ["image/png", "image/svg+xml", "text/html", ";base64,", "AAAA", '" onerror="x', "<b>", ")"]


@given(st.lists(st.sampled_from(PARTS), max_size=4).map("".join), st.sampled_from(PARTS))
def test_only_a_plain_picture_is_shown(content, kind):
    pasted = images.PastedImages()
    pasted.take_from(f"![](data:{kind}{content}) ![](attachment:a)", {"a": {kind: content}})
    page = BeautifulSoup(markup.images_html(list(pasted.by_label.values())), "html.parser")
    for tag in page():
        assert set(tag.attrs) == {"alt", "style", "src"}
        assert re.fullmatch(r"data:image/png;base64,[\w/+]+", tag["src"])
