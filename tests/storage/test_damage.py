"""No damaged byte reaches a result, and the only error is IndexFileError."""

import json
import os
import sys
import unittest
from contextlib import suppress
from random import Random
from unittest import mock

from purebm25 import Index, IndexFileError
from purebm25.storage import container, format3, tables

from ..support import ROOT, Case, random_corpus
from .test_saving import loaded, saved


def corpus():
    docs = random_corpus(Random(1), 150) + [["t1"] * 300]
    return Index([{"text": " ".join(doc), "n": [n % 3]} for n, doc in enumerate(docs)])


def use(index):
    """Something of every kind that reads the file."""
    found = [index.search(f"t1 t2 t{n}", 3, where={"n": n % 3}) for n in range(1, 300, 40)]
    found += [index.scores("t1 t7"), index.vocabulary(), index.lengths(), index.sources]
    found += [index.search("t3", 99, must="t4"), index.explain("t1", next(iter(index)))]
    found += [index.suggest("t1"), index.find("t1 t2x", prefix=True)[:3]]
    index.remove(list(index)[:2])
    index.add(["t1 t9"])
    return [*found, index.search("t1 t9"), saved(index)]


class DamageTest(Case):
    def test_every_truncation_and_flipped_byte(self):
        old = (ROOT / "tests" / "fixtures" / "format-1.bm25").read_bytes()
        for data in (saved(Index([{"text": "red 책", "n": 1}])), old):
            for at in range(len(data)):
                self.assertRaisesRegex(IndexFileError, "damaged|not a purebm25", loaded, data[:at])
                flipped = data[:at] + bytes([data[at] ^ 1 << at % 8]) + data[at + 1 :]
                self.assertRaisesRegex(IndexFileError, "damaged|not a purebm25", loaded, flipped)
        self.assertRaisesRegex(IndexFileError, "past its end", loaded, old + b"x")

    def test_damage_that_leaves_the_directory_readable(self):
        data = saved(Index(["red"]))
        self.assertIn(b'": ', data[:200])
        damaged = data.replace(b'": ', b'":\t', 1)
        self.assertRaisesRegex(IndexFileError, "directory fails the checksum", loaded, damaged)

    def test_a_newer_format(self):
        with mock.patch.object(container, "FORMAT", 4):
            data = saved(Index())
        self.assertRaisesRegex(IndexFileError, "format 4.*upgrade", loaded, data)

    def test_forged_sections_under_right_checksums(self):
        index, random, refused = corpus(), Random(2), 0
        index.remove(7)
        pack, from_json = container.pack, format3.from_json

        def forged_bundle(sections):
            sections = {n: b"".join(c()) if callable(c) else c for n, c in sections.items()}
            if target in sections:
                data = bytearray(sections[target])
                for _ in range(random.choice([1, 1, 30])):
                    at = random.randrange(len(data) + 1)
                    byte = random.choice([0, 1, 255, *b'"[{,-', random.randrange(256)])
                    data[at : at + random.choice([1] * 9 + [0, 8])] = [byte]
                sections[target] = bytes(data)
            return pack(sections)

        def forged_root(root):
            root = json.loads(from_json(root))
            settings, segment = root["settings"], root["segments"][0]
            part = random.choice(
                [root, settings, settings["tokenizer"], settings["scoring"], segment]
            )
            junk = [None, -1, 1, 2**70, "x", [], {}, [[]], 1.5, float("inf"), segment["ranks"]]
            part[random.choice(list(part))] = random.choice(junk)
            return from_json(root)

        with mock.patch.object(container, "pack", wraps=pack) as packing:
            saved(index)
        names = [name for call in packing.call_args_list for name in call[0][0]]
        for _ in range(int(os.environ.get("PUREBM25_FUZZ", 250))):
            target = random.choice([*names, *["root"] * 6, "postings", "postings"])
            forging = mock.patch.object(container, "pack", forged_bundle)
            with (
                mock.patch.object(format3, "from_json", forged_root)
                if target == "root"
                else forging
            ):
                data = saved(index)
            try:
                with suppress(
                    KeyError, StopIteration
                ):  # a forged id may be unknown, or none be left
                    use(loaded(data))
            except IndexFileError:
                refused += 1
        self.assertGreater(refused, 80)


@mock.patch.object(container, "BLOCK", 64)
@mock.patch.object(tables, "ROWS_AT_ONCE", 7)
class OpenTest(Case):
    def path(self):
        return self.file("a.bm25", saved(corpus()))

    def test_it_answers_as_a_built_index_does(self):
        with Index.open(self.path()) as index:
            self.assertEqual(use(index), use(corpus()))
        self.assertRaisesRegex(IndexFileError, "closed", index.search, "t55 t56")

    def test_it_saves_as_a_built_index_does_whichever_rows_are_removed(self):
        for ids in ([0], [6, 7], [150], [151], range(14, 21), range(3, 151, 9)):
            indexes = corpus(), Index.open(self.path())
            for index in indexes:
                index.add(["t1 new", "t2 newer"])
                index.remove(ids)
            self.assertEqual(*map(saved, indexes))

    def test_saving_over_its_own_file_through_a_stream(self):
        path = self.path()
        with Index.open(path) as index, open(path, "r+b", buffering=0) as file:
            index.add(["t1 new"] * 20)
            index.save(file)
        self.assertEqual(len(Index.load(path)), 171)

    def test_a_damaged_text_is_not_copied_under_a_new_checksum(self):
        data = saved(Index(["a" * 200, "pad " * 99, "a secret"] * 9))
        path = self.file("a.bm25", data.replace(b"a secret", b"a secreT", 1))
        with Index.open(path) as index:
            self.assertRaisesRegex(IndexFileError, "checksum", index.save, path)
        self.assertEqual(os.listdir(os.path.dirname(path)), ["a.bm25"])
        self.assertRaisesRegex(IndexFileError, "checksum", Index.load, path)

    @unittest.skipUnless(hasattr(os, "pread") and sys.implementation.name == "cpython", "tracing")
    def test_saving_does_not_hold_the_texts(self):
        import tracemalloc

        with mock.patch.object(container, "BLOCK", 8192):
            path = self.file("a.bm25", saved(Index(["word" + " " * 9000] * 500)))
            with Index.open(path) as index:
                index.remove(3)
                index.save(path + "2")  # imports are not counted
                tracemalloc.start()
                self.addCleanup(tracemalloc.stop)
                index.save(path)
        self.assertLess(tracemalloc.get_traced_memory()[1], 1_500_000)

    def test_a_flipped_byte_gives_an_error_or_plays_no_part(self):
        random, data, outcomes = Random(3), saved(corpus()), set()
        expected = corpus().search("t1 t5 t90")
        for at in random.sample(range(len(data)), 300):
            path = self.file("a.bm25", data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :])
            try:
                with Index.open(path) as index:
                    outcomes.add(index.search("t1 t5 t90") == expected)
            except IndexFileError:
                outcomes.add("error")
        self.assertEqual(outcomes, {True, "error"})

    def test_a_file_replaced_cut_short_or_rewritten_under_it(self):
        expected, path = corpus().search("t3"), self.path()
        with Index.open(path) as index:
            Index(["t3"]).save(path)
            self.assertEqual(index.search("t3"), expected)
        for data in (b"", saved(Index(["t3 t4"] * 900))):
            with Index.open(self.path()) as index:
                self.file("a.bm25", data)
                self.assertRaises(IndexFileError, index.search, "t3")

    def test_without_pread_as_on_windows(self):
        with mock.patch.dict(vars(os)), Index.open(self.path()) as index:
            vars(os).pop("pread", None)
            self.assertEqual(index.search("t3"), corpus().search("t3"))
