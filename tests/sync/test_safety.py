"""What could lose text, show it to the wrong people, or mix up two folders."""

import json
import os
import shutil
import stat
import time
import unittest
from contextlib import ExitStack
from functools import partial
from unittest import mock

from purebm25 import Index
from purebm25.corpus import indexing, workers
from purebm25.platforms import patiently
from purebm25.readers import index_files, read_documents, sync
from purebm25.readers.files import Readers
from purebm25.storage import saving, spool
from purebm25.sync import apply, manifest, reading, stamps, watching

from ..readers.office_files import archive, hwp
from ..support import ROOT, ids
from .test_sync import InAFolder


def dies_while_sending(job):
    yield job[0]
    if os.getpid() != job[1]:
        os._exit(1)
    yield "whole"


class SafetyTest(InAFolder):
    def setUp(self):
        super().setUp()
        self.file("d/a.txt", "kettle\n\nlid")
        self.file("d/sub/b.txt", "pot")
        index_files("d", to="i.bm25")

    def test_a_file_that_is_rewritten_while_it_is_read(self):
        def racing(call):
            def with_half_the_file(*arguments):
                self.file("d/a.txt", "kettle")
                result = call(*arguments)
                time.sleep(0.02)
                self.file("d/a.txt", "kettle\n\nlid")
                return result

            return with_half_the_file

        # A large file is opened twice, and may be whole for its digest and not for its records.
        for held, owner, name in ((10**6, apply, "fetch"), (0, Readers, "leniently")):
            for tick in (0, 10**10):  # whether or not its times are old enough to vouch for it
                with ExitStack() as stack:
                    stack.enter_context(
                        mock.patch.object(owner, name, racing(getattr(owner, name)))
                    )
                    stack.enter_context(mock.patch.object(reading, "HELD", held))
                    stack.enter_context(
                        mock.patch.multiple(stamps, _FINE_TICK=tick, _COARSE_TICK=tick)
                    )
                    time.sleep(0.03)
                    index_files("d", to="i.bm25")
                self.sync()
                self.assertEqual(self.texts(), ["kettle", "lid", "pot"])

    def test_the_job_of_a_worker_that_dies_is_done_again(self):
        jobs = [(n, os.getpid()) for n in range(3)]
        done = list(workers.in_processes(dies_while_sending, jobs, 2))
        self.assertEqual(done, [[n, "whole"] for n in range(3)])

    def test_scores_do_not_depend_on_how_the_segments_fell(self):
        self.file("d/c.txt", "\n\n".join(f"연차 {n % 7}일 신청 word{n % 31}" for n in range(300)))
        fresh = Index(read_documents("d"))
        for processes in (1, 2):
            with mock.patch.multiple(indexing, JOB_SIZE=2000, LEAST_JOB=500):  # noqa: SIM117
                with mock.patch.object(spool, "LEAST_JOB", 500):
                    index_files("d", to="i.bm25", processes=processes)
            index = Index.load("i.bm25")
            self.assertGreater(len(index._snapshot().segments), 1)
            self.assertEqual(index.search("연차 3일 word5", 99), fresh.search("연차 3일 word5", 99))

    def test_a_bad_option_stops_before_anything_is_read(self):
        for option in (["--encoding", "auto"], ["--format", "x"], ["--overlap", "5"]):
            self.assertEqual(self.cli("index", "d", "-o", "i.bm25", *option)[0], 2)
        self.assertEqual(self.texts(), ["kettle", "lid", "pot"])

    def test_an_option_that_no_file_fits_overwrites_nothing(self):
        self.file("tables/a.csv", "id,text\n1,tea")
        self.assertEqual(self.cli("index", "tables", "-o", "i.bm25", "--text-column", "x")[0], 2)
        self.assertEqual(self.texts(), ["kettle", "lid", "pot"])

    def test_sync_leaves_no_trace_of_what_a_transaction_removed(self):
        with mock.patch.object(saving, "MAX_WASTE", 1), Index.open("i.bm25") as index:
            with index.transaction() as draft:
                draft.add([f"filler {n}" for n in range(500)])
            self.sync()
            with index.transaction() as draft:
                draft.add({"x": "zebra"})
            with index.transaction() as draft:
                draft.remove("x")
        for is_there in (True, False):
            self.assertEqual(b"zebra" in (self.folder() / "i.bm25").read_bytes(), is_there)
            self.sync()
        with mock.patch.object(saving, "save", side_effect=AssertionError("it is tidy now")):
            self.sync()

    def test_members_whose_rows_have_the_same_ids_stay_apart(self):
        self.file("z/a.zip", archive({"a.csv": "id,text\n1,apple", "b.csv": "id,text\n1,cherry"}))
        index_files("z", to="i.bm25")
        self.sync()
        with Index.open("i.bm25") as index, index.transaction() as draft:
            draft.remove("1")
        self.sync(full=True)
        self.assertEqual(self.texts(), ["cherry"])

    @unittest.skipUnless(os.name == "posix", "needs POSIX permissions")
    def test_a_closed_folder_above_the_files_closes_the_index(self):
        self.addCleanup(os.umask, os.umask(0o022))
        os.chmod("d/sub", 0o755)
        os.chmod("d/sub/b.txt", 0o644)
        for mode, expected in ((0o755, 0o644), (0o700, 0o600)):
            os.chmod("d", mode)
            index_files("d/sub", to=f"{mode}.bm25")
            self.assertEqual(stat.S_IMODE(os.stat(f"{mode}.bm25").st_mode), expected)

    def test_an_index_that_is_moved_or_saved_elsewhere_keeps_to_its_own_files(self):
        self.file("other/d/a.txt", "a stranger")
        shutil.copy("i.bm25", "other/moved.bm25")
        Index.load("i.bm25").save("other/saved.bm25")
        self.file("d/sub/b.txt", "cup")
        for name in ("other/moved.bm25", "other/saved.bm25"):
            self.assertEqual(sync(name).changed, ["d/sub/b.txt"])
            self.assertEqual(ids(Index.load(name).search("stranger cup")), ["d/sub/b.txt:1"])

    @unittest.skipUnless(os.name == "posix", "needs POSIX permissions")
    def test_a_closed_subfolder_closes_the_index_and_its_copies(self):
        os.chmod("d/sub", 0o700)
        self.sync()
        Index.load("i.bm25").save("copy.bm25")
        for name in ("i.bm25", "copy.bm25"):
            self.assertEqual(stat.S_IMODE(os.stat(name).st_mode), 0o600)

    def test_a_file_that_gets_a_password_loses_its_text_and_keeps_its_name(self):
        self.file("d/급여.hwp", hwp("기밀 내용"))
        self.sync()
        self.file("d/급여.hwp", hwp("기밀 내용", 3))
        self.sync()
        index = Index.load("i.bm25")
        self.assertEqual((ids(index.find("기밀")), ids(index.find("급여"))), ([], ["d/급여.hwp"]))
        unread = json.loads(self.cli("info", "i.bm25", "--json")[1])["unread"]
        self.assertRegex(unread["d/급여.hwp"], "password")

    def test_edits_and_removals_hold_until_the_content_changes(self):
        with Index.open("i.bm25") as index, index.transaction() as draft:
            draft.remove("d/a.txt:1")
            draft.update([{**draft["d/a.txt:3"], "text": "edited"}])
        os.utime("d/a.txt", (1e9, 1e9))
        for options in ({}, {"full": True}):
            self.sync(**options)
            self.assertEqual(self.texts(), ["edited", "pot"])
        self.assertEqual(Index.load("i.bm25")["d/a.txt:3"]["modified"][:10], "2001-09-09")
        self.assertNotIn(b"kettle", (self.folder() / "i.bm25").read_bytes())
        self.file("d/a.txt", "kettle\n\nlids")
        self.sync()
        self.assertEqual(self.texts(), ["kettle", "lids", "pot"])

    def test_a_document_that_is_added_under_a_removed_passage_s_id_is_kept(self):
        index = Index.load("i.bm25")
        index.remove("d/a.txt:1")
        index.add({"d/a.txt:1": "mine"})
        index.save("i.bm25")
        os.remove("d/a.txt")
        self.sync()
        self.assertEqual(sorted(self.texts()), ["mine", "pot"])

    def test_an_index_of_files_that_the_last_release_saved_syncs(self):
        self.file("old/d/a.txt", "연차 신청\n\nkettle")
        self.file("old/d/b.csv", "id,text\n1,pot\n2,lid\n")
        os.chdir("old")
        shutil.copy(ROOT / "tests" / "fixtures" / "format-2-of-files.bm25", "i.bm25")
        self.assertEqual(ids(Index.load("i.bm25").find("ketle")), ["d/a.txt:3"])
        self.sync()
        ours, fresh = Index.load("i.bm25"), Index(read_documents("d"))
        self.assertEqual([ours[i] for i in ours], [fresh[i] for i in fresh])

    def test_a_folder_is_not_within_one_whose_name_its_own_starts_with(self):
        pairs = ("docs2", "docs"), (os.path.join("docs", "a"), "docs"), ("docs", "docs")
        self.assertEqual([manifest.is_within(*pair) for pair in pairs], [False, True, True])

    def test_a_watcher_keeps_up_and_outlives_a_folder_that_is_away(self):
        def until(condition):
            deadline = time.monotonic() + 20
            while not condition(watcher.current()) and time.monotonic() < deadline:
                time.sleep(0.01)
            self.assertTrue(condition(watcher.current()))

        watcher = watching.Watcher(["d", self.file("named.txt", "cup")], notice=self.notices.append)
        self.addCleanup(watcher.close)
        with mock.patch.multiple(watching, PAUSE=0.02, REST=1):
            watcher.start()
            until(lambda served: len(served.index) == 4 and served.progress is None)
            patiently(partial(os.remove, "named.txt"))
            self.file("d/c.py", "def added_later():\n    pass\n")
            until(lambda served: served.index.find("added_later"))
            until(lambda served: not served.index.find("cup"))
            patiently(partial(os.rename, "d", "unmounted"))
            until(lambda served: served.problem == "d is missing")
            self.assertTrue(watcher.current().index.find("kettle"))
            os.rename("unmounted", "d")
            until(lambda served: not served.problem and len(served.index) == 4)
