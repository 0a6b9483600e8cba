import asyncio
import json
import sys

from purebm25 import Index
from purebm25.mcp import protocol, tools

from .support import HANDBOOK, ROOT, Case, needs


def request(method, **params):
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def call(name, **arguments):
    return request("tools/call", name=name, arguments=arguments)


class ServerTest(Case):
    def ask(self, path, *lines):
        status, out, _ = self.cli("mcp", path, stdin="\n".join(lines))
        self.assertEqual(status, 0)
        return list(map(json.loads, out.splitlines()))

    def test_search_then_read(self):
        path = self.file(
            "a.md", "# Leave\n\nfirst\n\nsecond line\nwith a kettle\n\nthird\n\nfourth"
        )
        lines = call("search", query="ketle"), call("read", id=f"{path}:5")
        found, read = (answer["result"]["structuredContent"] for answer in self.ask(path, *lines))
        self.assertEqual((found["total"], found["corrected"]), (1, {"ketle": "kettle"}))
        self.assertEqual(
            [found["hits"][0][key] for key in ("id", "place")], [f"{path}:5", f"{path}:6"]
        )
        self.assertEqual([p["text"][:5] for p in read["passages"]], ["first", "secon", "third"])

    def test_bad_input_gets_an_error_and_the_server_goes_on(self):
        too_new = request("tools/list", _meta={"io.modelcontextprotocol/protocolVersion": "2099"})
        mistakes = {
            "{oops": -32700,
            "[" * 99_999: -32700,
            "[]": -32600,
            '{"id": 1}': -32600,
            " " * protocol.MAX_MESSAGE + "{}": -32600,
            request("resources/list"): -32601,
            call("delete"): -32602,
            too_new: -32022,
        }
        unanswered = '{"jsonrpc": "2.0", "method": "notifications/initialized"}'
        *errors, last = self.ask(HANDBOOK, unanswered, *mistakes, request("ping"))
        self.assertEqual(
            ([e["error"]["code"] for e in errors], last["result"]), ([*mistakes.values()], {})
        )
        wrong = call("search"), call("search", query="a", k=99), call("search", query=5)
        answers = self.ask(
            HANDBOOK, *wrong, call("read", id=HANDBOOK), call("search", query="a", where={"a": {}})
        )
        self.assertEqual([answer["result"]["isError"] for answer in answers], [True] * 5)

    def test_each_revision_s_own_rules(self):
        meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}
        whole = {**meta, "io.modelcontextprotocol/clientCapabilities": {}}
        lines = "{oops", request("ping", _meta=whole), request("tools/list", _meta=meta)
        answers = self.ask(HANDBOOK, *lines, f"[{request('ping')}]")
        self.assertEqual([a["error"]["code"] for a in answers], [-32700, -32601, -32602, -32600])
        self.assertNotIn("id", answers[0])
        opening = request("initialize", protocolVersion="2025-03-26")
        _, batch, error = self.ask(HANDBOOK, opening, f"[{request('ping')}, 5]", "{oops")
        self.assertEqual([answer["id"] for answer in (*batch, error)], [1, None, None])

    def test_a_wildcard_in_a_plain_value_points_to_globs(self):
        index = Index([{"text": "tea", "path": "src/a.py"}])
        for path, total in (("src/*.py", 0), ({"glob": "src/*.py"}, 1)):
            arguments = {"query": "tea", "where": {"path": path}}
            answer = tools.call(index, "search", arguments)["structuredContent"]
            self.assertEqual(
                (answer["total"], "glob" in answer.get("hint", "")), (total, not total)
            )

    def test_answers_keep_to_their_size_and_say_how_to_go_on(self):
        text = "tea " * 12_000
        index = Index([{"text": text, "title": "t" * 999, "path": "p"}] * 50)
        answer = tools.call(index, "search", {"query": "tea", "k": 50})
        self.assertLessEqual(len(answer["content"][0]["text"]), tools.MAX_ANSWER)
        self.assertEqual(
            answer["structuredContent"]["next_offset"], len(answer["structuredContent"]["hits"])
        )
        pieces, start = [], 0
        while start is not None:
            answer = tools.call(index, "read", {"id": "7", "start": start})["structuredContent"]
            pieces += [passage["text"] for passage in answer["passages"]]
            start = answer.get("next_start")
        self.assertEqual("".join(pieces), text)

    @needs("mcp")
    def test_the_official_client_in_both_eras_and_a_saved_index_that_changes(self):
        from mcp import Client, StdioServerParameters

        path = self.folder() / "a.bm25"
        arguments = ["-m", "purebm25", "mcp", str(path)]
        server = StdioServerParameters(command=sys.executable, args=arguments, cwd=ROOT)

        async def session(mode):
            Index({"old": "연차 신청"}).save(path)
            async with Client(server, mode=mode) as client:
                seen = [
                    client.protocol_version,
                    *[t.name for t in (await client.list_tools()).tools],
                ]
                found = await client.call_tool("search", {"query": "연차"})
                Index({"new": "병가"}).save(path)
                read = await client.call_tool("read", {"id": "new"})
            return [
                *seen,
                found.structured_content["hits"][0]["id"],
                read.structured_content["passages"][0]["text"],
            ]

        for mode, version in (("auto", "2026-07-28"), ("legacy", "2025-11-25")):
            self.assertEqual(asyncio.run(session(mode)), [version, "search", "read", "old", "병가"])
