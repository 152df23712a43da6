"""Turns what students wrote, and what their code showed, into HTML that can do nothing."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from heldout_grader.files import writable
from heldout_grader.sandbox.protocol import Output
from heldout_grader.student.notices import plain_markdown

# Longer text is shown as it is: parsers can be made slow.
LONGEST_PARSED = 40_000
LONGEST_FORMULA = 500
# No links and no images: they would fetch from, or lead to, an address of the student's choosing.
_TAGS = {
    *("p", "br", "hr", "div", "span", "pre", "code", "blockquote", "ul", "ol", "li", "small"),
    *("b", "i", "em", "strong", "s", "sub", "sup", "h1", "h2", "h3", "h4", "h5", "h6"),
    *("table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"),
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "mstyle"),
    *("msub", "msup", "msubsup", "mover", "munder", "munderover", "mtable", "mtr", "mtd"),
}
_SPANS = {"colspan", "rowspan"}
_CLEANER = nh3.Cleaner(
    tags=_TAGS, attributes={"*": set(), "th": _SPANS, "td": _SPANS, "math": {"display"}}
)
_LOOKALIKES = str.maketrans({"<": "‹", ">": "›", '"': "”", "'": "’", "\\": "⧵"})


def tag_free(text: str) -> str:
    """One line that stays text even where nbgrader puts it in a page unescaped."""
    line = " ".join(writable(text).split())
    return line.translate(_LOOKALIKES).replace("](", "] (")


def clean_output(output: Output) -> Output:
    """A worker's output is the student's to forge, whatever kind it claims to be."""
    if output.kind == "png" and not re.fullmatch(r"[A-Za-z0-9+/]+=*", output.content):
        return Output("text", "(An image that could not be read.)")
    if output.kind != "html":
        return output
    if len(output.content) > LONGEST_PARSED:
        return Output("text", output.content[:LONGEST_PARSED])
    return Output("html", _CLEANER.clean(output.content))


def _typeset(formula: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert

    try:
        return str(convert(formula, display="block" if options["display_mode"] else "inline"))
    except Exception:  # Its errors share no base class.
        return f"<code>{escape(formula)}</code>"


def _typeset_if_plain(formula: str, options: dict[str, Any]) -> str:
    """Macros can expand without end."""
    if len(formula) > LONGEST_FORMULA or re.search(r"\\(def|(re)?new|Declare)", formula):
        return f"<code>{escape(formula)}</code>"
    return _typeset(formula, options)


@cache
def _markdown(trusted: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    if not trusted:
        parser.disable(["link", "autolink", "reference"])
    renderer = _typeset if trusted else _typeset_if_plain
    # No digit may follow the closing sign, so that "$14k-$48k" stays dollars.
    options = {"allow_labels": False, "allow_space": False, "allow_digits": trusted}
    return parser.use(dollarmath_plugin, renderer=renderer, **options)


def lesson_html(markdown: str) -> Markup:
    """An author's or instructor's markdown, with its mathematics as MathML."""
    return Markup(_markdown(trusted=True).render(plain_markdown(markdown)))


def student_html(markdown: str) -> Markup:
    if len(markdown) > LONGEST_PARSED:
        return Markup("<pre>{}</pre>").format(markdown)
    return Markup(_CLEANER.clean(_markdown(trusted=False).render(plain_markdown(markdown))))


def images_html(addresses: Sequence[str]) -> Markup:
    """`addresses` must come from `PastedImages`."""
    image = Markup('<img alt="A pasted image" style="max-width: 100%" src="{}">')
    return Markup().join(map(image.format, addresses))


def student_markdown(markdown: str, images: Sequence[str] = ()) -> str:
    """The text as one block of clean HTML, which neither markdown nor MathJax will look into."""
    text = re.sub(r"[\r\n`$\\\[]", lambda found: f"&#{ord(found[0])};", str(student_html(markdown)))
    return f'<div class="tex2jax_ignore mathjax_ignore">{text}{images_html(images)}</div>'


@lru_cache(maxsize=256)
def _highlighted(source: str) -> str:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    return str(highlight(source, PythonLexer(), HtmlFormatter(nowrap=True)))


def code_html(source: str) -> Markup:
    body = _highlighted(source) if len(source) <= LONGEST_PARSED else escape(source)
    return Markup(f'<pre class="code">{body}</pre>')


def output_html(output: Output) -> Markup:
    """`output` must have been through `clean_output`."""
    if output.kind == "png":
        return Markup('<img alt="Your figure" src="data:image/png;base64,{}">').format(
            output.content
        )
    if output.kind == "html":
        return Markup(f'<div class="output">{output.content}</div>')
    return Markup('<pre class="output {}">{}</pre>').format(output.kind, output.content)
