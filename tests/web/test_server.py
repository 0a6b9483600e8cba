import gc
import json
import os
import socket
import subprocess
import sys
import threading
import unittest
import weakref
from contextlib import closing
from http.client import HTTPConnection
from unittest import mock
from urllib.parse import urlencode, urlsplit

from purebm25 import Index
from purebm25.readers import index_files
from purebm25.web import application, server

from ..readers.office_files import archive
from ..readers.pdf_files import pdf, show, stream, written
from ..support import HANDBOOK, ROOT
from ..sync.test_sync import InAFolder


class Serving(InAFolder):
    def serve(self, *paths):
        self.server = server.Server("127.0.0.1", 0)
        self.app = application(*paths, token="sesame")
        self.server.set_app(self.app)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.stop)

    def stop(self):
        self.server.shutdown()
        self.server.server_close()
        self.app.close()

    def get(self, path, headers=(), method="GET", **given):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=20)) as connection:
            query = urlencode({"token": "sesame", **given})
            connection.request(method, f"{path}?{query}", headers=dict(headers))
            response = connection.getresponse()
            response.body = response.read()
        return response

    def api(self, name, **given):
        return json.loads(self.get(f"/api/{name}", **given).body)


class ServerTest(Serving):
    def setUp(self):
        super().setUp()
        self.file("d/hr/연차.md", "# 연차\n\n앞 문단\n\n🍕 <b>kettle</b> 신청\n\n뒤 문단")
        self.file("d/hr/복사본.txt", "🍕 <b>kettle</b> 신청")
        self.file("d/old.txt", "kettle of 2001")
        self.file("d/hidden.html", "<p>kettle<p hidden>salary")
        self.file("d/keys.zip", archive({"a.txt": "kettle zip", "id_rsa": "key"}))
        self.file("d/rows.csv", "text,path\nkettle row,d/old.txt")
        self.file("d/redone.pdf", written({11: stream(show("new"))}, pdf(show("withdrawn"))))
        self.file("d/lost.doc", b"\0\1")
        os.utime("d/old.txt", (1e9, 1e9))
        index_files("d", to="i.bm25", notice=len)
        self.serve("i.bm25")

    def test_no_one_gets_in_without_the_token_or_under_another_name(self):
        for path in ("/", "/app.js", "/api/search", "/api/status", "/api/file"):
            self.assertEqual(
                [self.get(path, token=t).status for t in ("", "sesam", "é")], [403] * 3
            )
            self.assertEqual(self.get(path, {"Host": "other.example"}).status, 403)
        self.assertEqual(self.get("/api/status", method="POST").status, 405)

    def test_the_token_moves_to_a_cookie(self):
        response = self.get("/", q="a b")
        self.assertEqual((response.status, response.headers["Location"]), (303, "/?q=a+b"))
        self.assertIn("HttpOnly", response.headers["Set-Cookie"])
        page = self.get("/", {"Cookie": response.headers["Set-Cookie"].split(";")[0]}, token="")
        self.assertEqual(page.status, 200)
        self.assertIn("default-src 'none'", page.headers["Content-Security-Policy"])

    def test_hits_fold_narrow_sort_and_open(self):
        found = self.api("search", q="ketle 신청")
        self.assertEqual((found["total"], found["corrected"]), (5, {"ketle": "kettle"}))
        hit = found["hits"][0]
        self.assertEqual([hit["snippet"][a:b] for a, b in hit["marks"]], ["kettle", "신청"])
        self.assertEqual(
            sorted(each["place"] for each in (hit, *hit["copies"])),
            ["d/hr/복사본.txt:1", "d/hr/연차.md:5"],
        )
        self.assertEqual(self.api("search", q="ketle", exact=1)["total"], 0)
        for narrowing, total in (({"folder": "d/hr"}, 1), ({"type": "csv"}, 1), ({"days": 7}, 4)):
            self.assertEqual(self.api("counts", q="kettle", **narrowing)["total"], total)
        self.assertEqual(self.api("counts", q="kettle")["folders"], [["d", 6], ["d/hr", 2]])
        self.assertEqual(
            self.api("search", q="kettle", sort="date")["hits"][-1]["file"], "d/old.txt"
        )
        around = self.api("passage", id='"d/hr/연차.md:5"', q="kettle", after=0)
        self.assertEqual([len(p["marks"]) for p in around["passages"]], [0, 1])
        self.assertEqual((around["earlier"], around["later"]), (False, True))
        self.assertEqual(self.api("suggest", q="ket")["suggestions"], ["kettle"])
        self.assertEqual([name for name, _ in self.api("status")["unread"]][-1], "d/lost.doc")

    def test_only_whole_listed_files_are_handed_out(self):
        response = self.get("/api/file", name="d/old.txt")
        self.assertEqual(response.body, b"kettle of 2001")
        self.assertRegex(response.headers["Content-Disposition"], "^attachment")
        with Index.open("i.bm25") as index, index.transaction() as draft:
            draft.remove("d/hr/연차.md:3")
            draft.add([{"id": "x", "text": "planted", "path": "i.bm25"}])
        self.file("d/old.txt", "changed since")
        for name in (
            "d/hidden.html",
            "d/keys.zip",
            "d/redone.pdf",
            "d/hr/연차.md",
            "i.bm25",
            "d/../i.bm25",
            "d/old.txt",
        ):
            self.assertEqual(self.get("/api/file", name=name).status, 404, name)
        self.assertFalse(self.api("search", q="planted")["hits"][0]["download"])

    @unittest.skipUnless(os.name == "posix", "needs links")
    def test_nothing_is_handed_out_through_a_link(self):
        os.rename("d/hr", "outside")
        os.symlink("../outside", "d/hr")
        self.assertEqual(self.get("/api/file", name="d/hr/복사본.txt").status, 404)

    @unittest.skipUnless(sys.implementation.name == "cpython", "needs reference counts")
    def test_a_replaced_index_file_is_let_go_at_once(self):
        self.addCleanup(gc.enable)
        gc.disable()
        self.api("search", q="title:연차 kettle")
        old = weakref.ref(self.app._source.current().index._snapshot().saved.file)
        self.file("d/new.txt", "zebra")
        self.sync()
        self.assertEqual((self.api("search", q="zebra")["total"], old()), (1, None))

    def test_huge_slow_and_bad_requests_hold_up_no_one(self):
        with mock.patch.object(server, "REQUEST_TIME", 1):  # noqa: SIM117
            with socket.create_connection(("127.0.0.1", self.port), 20) as slow:
                slow.sendall(b"GET / HT")
                for given, status in (
                    ({"q": "a" * 20_000}, 414), ({"q": "a" * 1001}, 400),
                    ({"k": "-1"}, 400), ({}, 200),
                ):  # fmt: skip
                    self.assertEqual(self.get("/api/search", **given).status, status)
                self.assertEqual(slow.recv(9), b"")
        self.assertEqual(self.get("/api/passage", id='"nope"').status, 404)

    def test_the_command_prints_its_link_first(self):
        command = [sys.executable, "-m", "purebm25", "serve", HANDBOOK, "--port", "0"]
        environment = {**os.environ, "PUREBM25_TOKEN": "sesame"}
        with subprocess.Popen(
            command, cwd=ROOT, env=environment, stdout=subprocess.PIPE
        ) as process:
            try:
                link = urlsplit(process.stdout.readline().decode().strip())
                self.port = link.port
                self.assertEqual((link.hostname, link.query), ("127.0.0.1", "token=sesame"))
                while self.api("status")["progress"] is not None:
                    pass
                self.assertEqual(self.api("search", q="법인카드 한도")["hits"][0]["id"], "card-ko")
            finally:
                process.kill()
