"""Markdown, for documents and policies."""

import re

import nh3
from markdown_it import MarkdownIt

from documents.values import Extraction

# Front matter holds the file's properties, and a comment a reviewer's note. Either may carry an earlier verdict.
FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)


def extract(source: str) -> Extraction:
    from documents.formats import html  # It brings Pillow, which a policy has no use for.

    return html.extract(_render(COMMENT.sub("", FRONT_MATTER.sub("", source))), kind="markdown")


def policy_html(source: str) -> str:
    """A policy as safe HTML. Its headings sit below the page's own, and its pictures are left out."""
    return nh3.clean(
        _render(source, heading_shift=2),
        tags=nh3.ALLOWED_TAGS - {"img"},
        attributes={"a": {"href"}, "li": {"value"}},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


def _render(source: str, heading_shift: int = 0) -> str:
    # Contracts and policies indent their sub-clauses, and do not mean them as code.
    parser = MarkdownIt("js-default").disable("code")
    # Text pasted from a web page has no-break spaces, which would not end a list number.
    tokens = parser.parse(source.replace("\xa0", " "))
    previous = {}
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(int(token.tag[1]) + heading_shift, 6)}"
        elif token.type == "table_open":
            token.attrSet("border", 1)
        elif token.type == "ordered_list_open":
            previous[token.level + 1] = -1
        elif token.type == "list_item_open" and token.info:
            # Keep a clause's number as it was typed, but count on through a list that repeats "1.".
            previous[token.level] = max(int(token.info), previous[token.level] + 1)
            token.attrSet("value", previous[token.level])
    return parser.renderer.render(tokens, parser.options, {})
