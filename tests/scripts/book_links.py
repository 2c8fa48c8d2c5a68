"""Checks what mdBook lets pass in a built book: anchors, links, unlisted pages and uncompiled code."""

import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit


class Page(HTMLParser):
    """The ids of a rendered page, and the links and images in its content."""

    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.in_main = set(), [], False
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.in_main |= tag == "main"
        self.ids.add(attrs.get("id"))
        if self.in_main:
            self.links += [attrs[key] for key in ("href", "src") if key in attrs]

    def handle_endtag(self, tag):
        self.in_main &= tag != "main"


def source_faults(source):
    text = source.read_text(encoding="utf-8")
    for spec in re.findall(r"(?<!\\)\{\{#(?:rustdoc_)?include\s+(\S+?)\s*\}\}", text):
        name, _, anchor = spec.partition(":")
        file = source.parent / name
        if not file.is_file():
            yield f"includes {name}, which does not exist"
        elif re.fullmatch(r"[\d:]+", anchor):
            yield f"includes {spec} by line numbers, which drift; use an anchor"
        elif anchor:
            for mark in ("ANCHOR", "ANCHOR_END"):
                if anchor not in re.findall(rf"{mark}:\s*([\w-]+)", file.read_text(encoding="utf-8")):
                    yield f"{name} has no `{mark}: {anchor}`"
    for block in re.findall(r"^```rust,\s*ignore\n(.*?)^```", text, re.M | re.S):
        if "{{#" not in block:
            yield f"nothing compiles the block that starts `{block.splitlines()[0]}`"


def link_faults(path, pages):
    for link in pages[path].links:
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = (path.parent / unquote(url.path)).resolve() if url.path else path
        if not (target.is_file() and target.is_relative_to(built)):
            yield f"links to {link}, which is not in the book"
        elif url.fragment and target in pages and unquote(url.fragment) not in pages[target].ids:
            yield f"links to {link}, but that page has no such heading"


book = Path(sys.argv[1]).resolve()
sources, built = book / "src", book / "book"
pages = {path: Page(path) for path in built.rglob("*.html")}
chapters = sorted(set(sources.rglob("*.md")) - {sources / "SUMMARY.md"})
faults = []
for source in chapters:
    name = source.relative_to(sources)
    page = built / name.with_suffix(".html")
    found = link_faults(page, pages) if page in pages else ["is not in SUMMARY.md"]
    faults += [f"book/src/{name}: {fault}" for fault in [*source_faults(source), *found]]
if faults:
    sys.exit("\n".join(faults))
print(f"book: {len(chapters)} pages; every include, anchor and internal link resolves")
