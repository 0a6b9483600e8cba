"""A search box that answers as you type. Run: python -m examples.search_box INDEX_OR_FOLDER"""

from __future__ import annotations

import argparse
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from purebm25 import Index
from purebm25.readers import read_documents

PAGE_SIZE = 5
# Documents reach the page only through textContent and append, so their text stays text.
PAGE = b"""<!doctype html><meta charset="utf-8"><title>Search</title>
<style>
  body { font: 16px/1.5 sans-serif; max-width: 42em; margin: 2em auto; padding: 0 1em }
  input { font: inherit; width: 100%; padding: .5em; box-sizing: border-box }
  button { margin: .5em .4em 0 0 } [aria-pressed=true] { font-weight: bold } h3 { margin: 1em 0 0 }
</style>
<input id="box" type="search" aria-label="Search" autofocus>
<div id="facets"></div><p id="total"></p><div id="hits"></div><div id="pages"></div>
<script>
let facet = "", page = 0, asked = 0;
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}
function button(label, isOn, action) {
  const node = element("button", label);
  node.setAttribute("aria-pressed", isOn);
  node.onclick = () => { action(); search(); };
  return node;
}
const marked = (tag, parts) => element(tag, ...parts.map((p, n) => n % 2 ? element("mark", p) : p));
async function search() {
  const mine = ++asked, query = new URLSearchParams({q: box.value, facet, page});
  const found = await (await fetch("/search?" + query)).json();
  if (mine !== asked) return;  // a later keystroke has overtaken this one
  const notes = Object.entries(found.corrected).map(([a, b]) => ` (${b}, not ${a})`);
  total.textContent = found.total + " found" + notes.join("");
  facets.replaceChildren(...found.facets.map(([value, count]) => button(`${value} ${count}`,
    value === facet, () => { facet = value === facet ? "" : value; page = 0; })));
  hits.replaceChildren(...found.hits.flatMap(h => [marked("h3", h.title), marked("div", h.text)]));
  pages.replaceChildren(...[[-1, "Previous", page > 0], [1, "Next", found.more]]
    .filter(item => item[2]).map(([step, label]) => button(label, false, () => page += step)));
}
box.oninput = () => { page = 0; search(); };  // this fires while a syllable is being composed, too
search();
</script>"""


def parts(text: str, spans: list[tuple[int, int]]) -> list[str]:
    """Plain and matching pieces in turn. JavaScript counts characters differently, so we cut."""
    edges = [0, *[edge for span in spans for edge in span], len(text)]
    return [text[start:end] for start, end in zip(edges, edges[1:])]


def answer(index: Index, key: str, text: str, facet: str, page: int) -> dict:
    results = index.find(text, prefix=True)
    counts = results.facets(key)
    if facet:
        results = index.find(text, prefix=True, where={key: [v for v in counts if str(v) == facet]})
    hits = []
    for hit in results[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]:
        title, snippet = hit.metadata.get("title"), results.snippet(hit)
        heading = parts(str(title), results.highlight(hit, "title")) if title else [str(hit.id)]
        hits.append({"title": heading, "text": parts(snippet.text, snippet.spans)})
    return {
        "hits": hits,
        "total": len(results),
        "more": (page + 1) * PAGE_SIZE < len(results),
        "facets": [(str(value), count) for value, count in counts.items()][:12],
        "corrected": results.corrected,
    }


def server_for(index: Index, key: str, port: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            # Another site could point its own name at this address, and so read the documents.
            if self.headers.get("Host", "").split(":")[0] not in ("127.0.0.1", "localhost"):
                return self.send_error(403)
            url, kind, body = urlsplit(self.path), "text/html", PAGE
            if url.path == "/search":
                given = dict(parse_qsl(url.query))
                page = given.get("page", "0")
                if not (page.isdecimal() and len(page) < 7):
                    return self.send_error(400)
                found = answer(index, key, given.get("q", ""), given.get("facet", ""), int(page))
                kind, body = "application/json", json.dumps(found).encode()
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            """Every keystroke would be a line."""

    return ThreadingHTTPServer(("127.0.0.1", port), Handler)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", help="a .bm25 index, or documents (default: a sample)")
    parser.add_argument("--facet", help="the metadata key to count by (default: path)")
    parser.add_argument("--port", type=int, default=8000)
    args = parser.parse_args()
    path = args.path or str(Path(__file__).with_name("handbook.jsonl"))
    index = Index.open(path) if path.endswith(".bm25") else Index(read_documents(path))
    server = server_for(index, args.facet or ("path" if args.path else "team"), args.port)
    print(f"http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
