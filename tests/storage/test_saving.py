import datetime
import decimal
import errno
import io
import json
import os
import stat
import subprocess
import sys
import unittest
import uuid
from binascii import crc32
from unicodedata import unidata_version
from unittest import mock

from purebm25 import Index, IndexFileError, Tokenizer
from purebm25.text import korean, tokenizer

from ..support import ROOT, Case, ids
from ..text.test_auto import FOUND_BY

posix_only = unittest.skipUnless(os.name == "posix", "needs POSIX permissions and links")


def sample():
    """What each file in fixtures/ holds."""
    index = Index(
        [
            {
                "id": "ko",
                "title": "도서관",
                "text": "도서관에서 책을 빌렸다",
                "tags": ["a", 1, None],
            },
            "The red kettle \ud83d\ude00 \0",
            ["tea"] * 300,
            "secret words",
        ],
        tokenizer=Tokenizer(stop_words=["red"], synonyms={"pot": "kettle"}),
        variant="bm25l",
        k1=1.2,
        fields={"title": 2, "text": 1},
    )
    index.remove(2)
    return index


def saved(index):
    file = io.BytesIO()
    index.save(file)
    return file.getvalue()


def loaded(data, **options):
    return Index.load(io.BytesIO(data), **options)


class RoundTripTest(Case):
    def assert_is_the_sample(self, index):
        expected = sample()
        self.assertEqual([index[i] for i in index], [expected[i] for i in expected])
        self.assertEqual((index.parameters, index.fields), (expected.parameters, expected.fields))
        for query, found in (("도서관은", ["ko"]), ("red pot", [0]), ("tea", [1])):
            terms = index.tokenizer.query(query)
            self.assertEqual(ids(index.search(terms)), found)
            self.assertEqual(index.search(terms), expected.search(query))
        self.assertEqual(index.add(["new"]), [3])

    def test_everything_comes_back(self):
        path = self.folder() / "a.bm25"
        sample().save(path)
        self.assert_is_the_sample(Index.load(path))
        self.assertNotIn(b"secret", path.read_bytes())
        self.assertEqual(os.listdir(self.folder()), ["a.bm25"])
        self.assertEqual(len(loaded(saved(Index()))), 0)

    def test_every_format_opens_and_the_next_save_upgrades_it(self):
        for version in (1, 2, 3):
            for read in (Index.load, Index.open):
                with read(ROOT / "tests" / "fixtures" / f"format-{version}.bm25") as index:
                    data = saved(index)
                    self.assert_is_the_sample(index)
                self.assertEqual((data[8], loaded(data).retokenized), (3, False))
                self.assert_is_the_sample(loaded(data))

    def test_dates_and_the_like_come_back_as_they_were(self):
        when = datetime.datetime(2024, 1, 2, 3, 4, tzinfo=datetime.timezone.utc)
        values = [when, when.date(), when.time(), decimal.Decimal("1.50"), uuid.UUID(int=5)]
        index = loaded(saved(Index([{"text": "", "v": {"all": values}, "day": when.date()}])))
        self.assertEqual(repr(index[0]["v"]), repr({"all": values}))
        self.assertEqual(index.select({"day": when.date()}), [0])

    def test_a_removed_integer_id_is_not_given_out_after_a_save(self):
        index = Index({1: "tea"})
        index.remove(1)
        self.assertEqual(loaded(saved(index)).add(["a", "b"]), [0, 2])

    def test_nothing_of_a_removed_document_stays_in_a_file_that_was_opened(self):
        index = loaded(saved(Index([{"id": "zid", "text": "zebra", "k": "zmeta"}] + ["tea"] * 99)))
        index.remove("zid")
        self.assertNotRegex(saved(index), b"zebra|zid|zmeta")

    def test_a_file_that_takes_short_writes(self):
        class Slow(io.RawIOBase):
            data, room = b"", 7

            def write(self, data):
                self.data += bytes(data[: self.room])
                return min(len(data), self.room) or None

        file = Slow()
        sample().save(file)
        self.assert_is_the_sample(loaded(file.data))
        file.room = 0
        self.assertRaisesRegex(OSError, "cut short", sample().save, file)

    def test_a_token_index_still_refuses_strings(self):
        self.assertRaises(TypeError, loaded(saved(Index([["tea"]]))).search, "tea")


class TokenizerIdentityTest(Case):
    def test_a_function_must_be_given_again_and_be_the_same(self):
        data = saved(Index(["Tea/pot zebra"], tokenizer=lambda text: text.split()))
        self.assertEqual(ids(loaded(data, tokenizer=str.split).search("zebra")), [0])
        self.assertRaisesRegex(ValueError, "give it again", loaded, data)
        for other in ("whitespace", lambda text: text.replace("zebra", "").split()):
            self.assertRaisesRegex(ValueError, "differently", loaded, data, tokenizer=other)
        self.assertRaisesRegex(ValueError, "without", loaded, saved(Index()), tokenizer=str.split)

    def test_a_stemmer_too(self):
        data = saved(
            Index(
                ["kettle"], tokenizer=Tokenizer(stemmer=lambda w: w[:3], synonyms={"pot": "kettle"})
            )
        )
        with mock.patch.dict(tokenizer.REVISIONS, auto=99):
            index = loaded(data, tokenizer=Tokenizer(stemmer=lambda word: word[:3]))
        self.assertEqual(list(map(ids, index.search_many(["ketch", "pot"]))), [[0], [0]])
        self.assertRaises(ValueError, loaded, data, tokenizer=Tokenizer(stemmer=str.upper))

    def test_an_index_from_an_older_tokenizer_is_tokenized_again(self):
        for extra in ([], [["tea"]]):
            documents = ["도서관에서 책을", "물을 마신다", *extra]
            with mock.patch.object(korean, "terms", lambda word: (word,)):
                data = saved(Index(documents, tokenizer="auto"))
            index = loaded(data)
            self.assertEqual(index.vocabulary(), Index(documents).vocabulary())
            self.assertEqual(index.search("도서관 tea"), Index(documents).search("도서관 tea"))

    def test_each_tokenizer_has_a_revision_and_a_unicode_version_of_its_own(self):
        files = [saved(Index(["tea"], tokenizer=name)) for name in ("auto", "word")]
        for data in files:
            self.assertIn(unidata_version.encode(), data)
        for patch in (
            mock.patch.dict(tokenizer.REVISIONS, auto=99),
            mock.patch.object(tokenizer.Auto, "version", "99.0"),
        ):
            with patch:
                self.assertEqual([loaded(data).retokenized for data in files], [True, False])

    def test_tokens_made_by_older_rules_are_not_matched_with_new_ones(self):
        with mock.patch.dict(tokenizer.REVISIONS, auto=0):
            data = saved(Index([["tea"]], tokenizer="auto"))
        self.assertRaises(TypeError, loaded(data).search, "tea")
        self.assertEqual(ids(loaded(data).search(["tea"])), [0])

    def test_the_revision_goes_up_when_the_rules_change(self):
        terms = json.dumps([Tokenizer()(text) for text in FOUND_BY])
        self.assertEqual((tokenizer.REVISIONS["auto"], crc32(terms.encode())), (2, 3851563516))


class AtomicTest(Case):
    def setUp(self):
        self.path = self.folder() / "a.bm25"
        Index(["old"]).save(self.path)

    def assert_the_old_file_is_alone(self):
        self.assertEqual(Index.load(self.path)[0]["text"], "old")
        self.assertEqual(os.listdir(self.folder()), ["a.bm25"])

    def test_a_full_disk(self):
        with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space")):
            self.assertRaisesRegex(OSError, "a.bm25", Index(["new"]).save, self.path)
        self.assert_the_old_file_is_alone()

    def test_metadata_that_cannot_be_stored(self):
        loop = []
        loop.append(loop)
        for value in ({"\0date": "x"}, {1: "a"}, [{"a"}], b"", loop):
            index = Index([{"id": "x", "text": "new", "value": value}])
            self.assertRaisesRegex(TypeError, "'x'", index.save, self.path)
        self.assert_the_old_file_is_alone()

    def test_a_kill(self):
        code = "import os, sys, purebm25; os.fsync = lambda _: os._exit(9)\n"
        code += "purebm25.Index(['new']).save(sys.argv[1])"
        self.assertEqual(subprocess.call([sys.executable, "-c", code, str(self.path)], cwd=ROOT), 9)
        self.assertEqual(Index.load(self.path)[0]["text"], "old")
        self.assertEqual(len(os.listdir(self.folder())), 3)  # with its lock and its temporary file
        Index(["old"]).save(self.path)
        self.assert_the_old_file_is_alone()

    def test_a_save_does_not_undo_another_writer(self):
        ours, theirs = Index.load(self.path), Index.open(self.path)
        theirs.add(["theirs"])
        theirs.save(self.path)
        theirs.save(self.path)
        self.assertRaisesRegex(IndexFileError, "someone else.*overwrite", ours.save, self.path)
        self.assertEqual(len(Index.load(self.path)), 2)
        ours.save(self.path, overwrite=True)
        theirs.close()
        self.assert_the_old_file_is_alone()

    @posix_only
    def test_the_temporary_file_of_a_private_index_is_private_from_the_start(self):
        self.path.chmod(0o600)
        modes, chmod = [], os.chmod
        with mock.patch("os.chmod", lambda p, m: (modes.append(os.stat(p).st_mode), chmod(p, m))):
            Index(["new"]).save(self.path)
        self.assertEqual(list(map(stat.S_IMODE, modes)), [0o600])

    @posix_only
    def test_permissions_and_links(self):
        ordinary = os.stat(self.file("ordinary", "")).st_mode
        self.assertEqual(self.path.stat().st_mode, ordinary)
        self.path.chmod(0o640)
        link = self.folder() / "link"
        link.symlink_to(self.path)
        Index(["new"]).save(link)
        self.assertTrue(link.is_symlink())
        self.assertEqual(stat.S_IMODE(self.path.stat().st_mode), 0o640)
        self.assertEqual(Index.load(self.path)[0]["text"], "new")
