"""The export; and, where PUREBM25_OPENSEARCH names a conda environment with it, a real server."""

import json
import os
import shutil
import socket
import subprocess
import time
import unittest
from contextlib import suppress
from pathlib import Path
from unittest import mock
from urllib.request import ProxyHandler, Request, build_opener

from purebm25 import Index, Tokenizer, opensearch
from purebm25.evaluation import evaluate, load_collection, run_queries

from .support import DATA, HANDBOOK, Case, needs

PREFIX = os.environ.get("PUREBM25_OPENSEARCH")


class ExportTest(Case):
    def lines(self):
        files = sorted((self.folder() / "out").glob("*.ndjson"))
        return [json.loads(line) for path in files for line in path.read_bytes().splitlines()]

    def test_files_and_a_saved_index_give_the_same_terms_and_settings(self):
        out, saved, flags = (
            self.folder() / "out",
            self.folder() / "a.bm25",
            ("--k1", 2, "--field", "title=2"),
        )
        with mock.patch.object(opensearch, "BULK_SIZE", 1000):
            self.assertEqual(self.cli("export", HANDBOOK, "-o", out, *flags)[0], 0)
        direct = self.lines()
        self.cli("index", HANDBOOK, "-o", saved, *flags)
        self.cli("export", saved, "-o", out)
        self.assertEqual(
            (self.lines(), sorted(os.listdir(out))), (direct, ["00001.ndjson", "mapping.json"])
        )
        lengths = {source["id"]: len(source["terms"].split()) for source in direct[1::2]}
        self.assertEqual(lengths, Index.load(saved).lengths())
        self.assertIn('"k1": 2.0', (out / "mapping.json").read_text())
        self.assertIn("holds", self.cli("export", saved, "-o", self.folder())[2])

    def test_odd_terms_and_ids_stay_apart(self):
        like = Index(tokenizer=lambda text: text.split("/"))
        opensearch.export({1: "a b/a%20b/" + "x" * 300, "1": ""}, self.folder() / "out", like=like)
        first, source, second, _ = self.lines()
        self.assertNotEqual(first, second)
        self.assertRegex(source["terms"], "^a%20b a%2520b %[0-9a-f]{64}$")
        self.assertIn(
            '"a%20b"', json.dumps(opensearch.query("a b", tokenizer=Tokenizer(like.tokenizer.base)))
        )

    def test_a_failed_export_leaves_the_earlier_one(self):
        opensearch.export(["tea"], self.folder() / "out")
        self.assertRaises(TypeError, opensearch.export, ["pot", 5], self.folder() / "out")
        self.assertEqual(self.lines()[1]["text"], "tea")


@unittest.skipUnless(PREFIX, "needs OpenSearch, in the environment named by PUREBM25_OPENSEARCH")
@needs(data=True)
class ServerTest(Case):
    def setUp(self):
        home = self.folder() / "home"
        shutil.copytree(Path(PREFIX) / "libexec" / "opensearch", home)
        for name in ("plugins", "logs"):
            (home / name).mkdir(exist_ok=True)
        user = {"user": "nobody"} if os.geteuid() == 0 else {}  # it refuses to run as root
        for path in [self.folder(), *self.folder().rglob("*")] if user else ():
            shutil.chown(path, "nobody")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        settings = "discovery.type=single-node network.host=127.0.0.1"
        settings += (
            f" http.port={self.port} cluster.routing.allocation.disk.threshold_enabled=false"
        )
        environment = {**os.environ, "OPENSEARCH_JAVA_HOME": f"{PREFIX}/lib/jvm"}
        environment.pop("JAVA_TOOL_OPTIONS", None)
        command = [home / "bin" / "opensearch", "--quiet", *[f"-E{s}" for s in settings.split()]]
        server = subprocess.Popen(
            command, env=environment, cwd=home, stdout=subprocess.DEVNULL, **user
        )
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        for _ in range(180):
            self.assertIsNone(server.poll())
            with suppress(OSError):
                return self.send("GET", "_cluster/health?wait_for_status=yellow")
            time.sleep(1)
        self.fail("OpenSearch did not start")

    def send(self, method, path, body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        url, headers = f"http://127.0.0.1:{self.port}/{path}", {"Content-Type": "application/json"}
        with build_opener(ProxyHandler({})).open(
            Request(url, data, headers, method=method)
        ) as answer:
            return json.load(answer)

    def upload(self, name, folder):
        mapping = json.loads((folder / "mapping.json").read_bytes())
        mapping["settings"]["index"].update(number_of_shards=2, number_of_replicas=0)
        self.send("PUT", name, mapping)
        for path in folder.glob("*.ndjson"):
            self.assertFalse(
                self.send("POST", f"{name}/_bulk?refresh=true", path.read_bytes())["errors"]
            )

    def search(self, name, text):
        path = f"{name}/_search?search_type=dfs_query_then_fetch"
        hits = self.send("POST", path, opensearch.query(text))["hits"]["hits"]
        return [(hit["_source"]["id"], hit["_score"]) for hit in hits]

    def test_two_shards_rank_as_we_do(self):
        for name in ("korquad", "xquad-vi"):
            collection, out = load_collection(DATA / name), self.folder() / name
            self.assertEqual(self.cli("export", DATA / name / "corpus.jsonl", "-o", out)[0], 0)
            self.upload(name, out)
            ours = run_queries(Index(collection.documents), collection.queries, 10)
            theirs = {q: self.search(name, text) for q, text in collection.queries.items()}
            same = sum([h[0] for h in ours[q][:1]] == [h[0] for h in theirs[q][:1]] for q in ours)
            a, b = (evaluate(run, collection.qrels)["nDCG@10"] for run in (ours, theirs))
            print(
                f"\n{name}: the same first hit for {same / len(ours):.2%}; nDCG@10 {a:.4f}, {b:.4f}"
            )
            self.assertGreaterEqual(same / len(ours), 0.99 if name == "korquad" else 0.98)
            self.assertLess(abs(a - b), 0.003)

        odd = [{"text": "세월호", "v": [1, {"a": None}], "": 1}, {"text": "세금", "v": "x"}, "세"]
        odd.append({"id": "", "text": "끝", "note": "가" * 11_000})
        opensearch.export(odd, self.folder() / "odd")
        self.upload("odd", self.folder() / "odd")
        self.assertEqual(
            [[i for i, _ in self.search("odd", q)] for q in ("세월호", "?")], [[0], []]
        )
