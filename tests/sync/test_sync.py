import json
import os
import shutil
import stat
import subprocess
import sys
import unittest
from random import Random
from unittest import mock

from purebm25 import Index
from purebm25.readers import add_files, files, index_files, read_documents, sync
from purebm25.sync import stamps

from ..support import ROOT, Case, ids, random_tokens


class InAFolder(Case):
    def setUp(self):
        self.folder()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder())
        self.notices = []

    def sync(self, **options):
        return sync("i.bm25", notice=self.notices.append, **options)

    def texts(self):
        index = Index.load(self.folder() / "i.bm25")
        return [index[doc_id]["text"] for doc_id in index]


class RandomChangesTest(InAFolder):
    def content(self, random, name):
        texts = [" ".join(random_tokens(random, 4, 30)) for _ in range(random.randrange(5))]
        if name.endswith(".csv"):  # whose ids clash with those of the other tables
            return "id,text\n" + "".join(
                f"{n},{t}\n" for n, t in zip(random.sample(range(6), 5), texts)
            )
        return "# Title\n" + "\n\n".join(texts)

    def test_the_result_is_that_of_a_fresh_index(self):
        names = [
            f"d/{folder}{n}.{kind}"
            for folder in ("", "sub/")
            for n in "ab"
            for kind in ("csv", "md")
        ]
        for seed in range(4):
            random, options = Random(seed), {"size": 12} if seed == 3 else {}
            shutil.rmtree("d", ignore_errors=True)
            self.file("d/sub/keep.txt", "t1 t2\n\n" * 40 * seed + "t3")
            index_files("d", to="i.bm25", **options)
            for _ in range(25):
                for name in random.sample(names, 2):
                    self.change(random, name, names)
                self.sync()
                ours, fresh = Index.load("i.bm25"), Index(read_documents("d", **options))
                self.assertEqual([ours[i] for i in ours], [fresh[i] for i in fresh])
                self.assertEqual(ours.vocabulary(), fresh.vocabulary())
                self.assertEqual(ours.search("t1 t2 t9", 99), fresh.search("t1 t2 t9", 99))
                self.assertEqual([ours.context(i) for i in ours], [fresh.context(i) for i in fresh])
        self.assertEqual(self.notices, [])

    def change(self, random, name, names):
        action = random.randrange(5) if os.path.exists(name) else 0
        if action < 2:
            self.file(name, self.content(random, name))
        elif action == 2:
            os.remove(name)
        elif action == 3:
            os.replace(name, random.choice([n for n in names if n[-2:] == name[-2:]]))
        else:  # the same size, and the same time of modification
            before = os.stat(name)
            self.file(name, (self.folder() / name).read_text().replace("t1", "t7"))
            os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))


class SyncTest(InAFolder):
    def setUp(self):
        super().setUp()
        self.file("d/a.txt", "kettle")
        self.file("d/b.txt", "pot")
        self.assertEqual(self.cli("index", "d", "-o", "i.bm25")[0], 0)

    def test_it_reads_only_what_changed_from_any_folder_and_says_what_it_did(self):
        self.file("d/c.txt", "cup")
        os.rename("d/b.txt", "d/e.txt")
        os.chdir("d")
        lines = ["added    d/c.txt", "renamed  d/b.txt -> d/e.txt"]
        out = self.cli("sync", "../i.bm25", "--dry-run")[1]
        self.assertEqual((out.split("\n")[:2], self.texts()), (lines, ["kettle", "pot"]))
        with mock.patch.object(files, "read_file", wraps=files.read_file) as read:
            out = self.cli("sync", "../i.bm25")[1]
            self.assertIn("up to date", self.cli("sync", "../i.bm25")[1])
        self.assertEqual([call[0][0].name for call in read.call_args_list], ["d/c.txt", "d/e.txt"])
        self.assertEqual(out.split("\n")[2], "../i.bm25: 2 added, 0 replaced, 1 removed; 3 in all")

    def test_old_times_vouch_for_a_file_and_a_new_change_time_does_not(self):
        with mock.patch.multiple(stamps, _FINE_TICK=0, _COARSE_TICK=0):
            index_files("d", to="i.bm25")
            with mock.patch("hashlib.sha256", side_effect=AssertionError):
                self.assertEqual(self.sync().changed, [])
        with mock.patch("time.time_ns", return_value=os.stat("d/a.txt").st_ctime_ns):
            self.assertIsNone(stamps.state_of("d/a.txt", os.stat("d/a.txt")))

    def test_the_index_and_its_files_may_move_together(self):
        os.mkdir("new")
        for name in ("d", "i.bm25"):
            os.rename(name, f"new/{name}")
        self.file("new/d/a.txt", "lid")
        self.assertEqual(sync("new/i.bm25").changed, ["d/a.txt"])
        self.cli("index", "new/i.bm25", "-o", "i.bm25")
        self.assertEqual((self.sync().changed, self.texts()), ([], ["lid", "pot"]))

    def test_a_missing_root_changes_nothing_until_it_is_forgotten(self):
        add_files("i.bm25", self.file("other.txt", "cup"))
        os.rename("d", "unmounted")
        self.assertRaisesRegex(OSError, "nothing was changed", self.sync)
        self.assertEqual(self.texts(), ["kettle", "pot", "cup"])
        self.assertEqual(
            (self.sync(forget="d").deleted, self.texts()), (["d/a.txt", "d/b.txt"], ["cup"])
        )

    def test_an_empty_folder_on_another_device_is_an_unmounted_drive(self):
        for name in os.listdir("d"):
            os.remove(f"d/{name}")
        real = os.stat

        def elsewhere(path, **options):
            mode, inode, device, *rest = real(path, **options)
            moved = os.stat_result((mode, inode, device + 1, *rest))
            return moved if os.path.basename(path) == "d" else real(path, **options)

        with mock.patch("os.stat", elsewhere):
            self.assertRaisesRegex(OSError, "nothing was changed", self.sync)
        self.assertEqual(self.texts(), ["kettle", "pot"])
        self.assertEqual((self.sync().deleted, self.texts()), (["d/a.txt", "d/b.txt"], []))

    def test_what_cannot_be_read_just_now_keeps_its_passages(self):
        self.file("d/sub/c.txt", "cup")
        self.sync()
        self.file("d/a.txt", b"\xff half written")
        scandir = os.scandir

        def refusing(path):
            if path.endswith("sub"):
                raise PermissionError(13, "Permission denied")
            return scandir(path)

        with mock.patch("os.scandir", refusing):
            self.assertEqual(self.sync().stale, ["d/a.txt", "d/sub/c.txt"])
        self.assertEqual((self.texts(), len(self.notices)), (["kettle", "pot", "cup"], 2))

    def test_documents_from_the_api_stay_and_keep_their_ids(self):
        index = Index.load("i.bm25")
        index.add({"1": "mine"})
        index.remove("d/a.txt:1")
        index.save("i.bm25")
        self.file("d/c.csv", "id,text\n1,row")
        self.sync()
        add_files("i.bm25", "d/c.csv", replace=True)
        self.assertEqual(self.texts(), ["pot", "row", "mine"])
        self.assertEqual(ids(Index.load("i.bm25").search("row")), ["d/c.csv#1"])

    def test_a_converter_is_never_kept(self):
        self.file("d/c.x", "one")
        index_files("d", to="i.bm25", convert={"x": lambda path: "converted"})
        self.assertEqual(self.sync().stale, [])
        self.file("d/c.x", "two")
        self.assertEqual((self.sync().stale, self.texts()[-1]), (["d/c.x"], "converted"))
        self.file("d/c.x", "one")
        os.rename("d/c.x", "d/e.x")
        self.assertEqual((self.sync().deleted, self.texts()[-1]), ([], "converted"))
        self.sync(convert={"x": lambda path: "again"})
        self.assertEqual(self.texts()[-1], "again")

    def test_replace_keeps_other_files_rows_and_uses_the_saved_options(self):
        for name in "ab":
            self.file(f"{name}.csv", f"id,text,notes\n1,no,{name}1\n2,no,{name}2")
        self.cli("index", "a.csv", "b.csv", "--text-column", "notes", "-o", "i.bm25")
        self.file("a.csv", "id,text,notes\n1,no,new")
        self.file("b.csv", "id,text,notes\n1,no,later")
        os.chdir("d")
        self.cli("add", "../i.bm25", "../a.csv", "--replace")
        self.assertEqual(self.texts(), ["new", "b1", "b2"])
        self.assertEqual(list(Index.load("../i.bm25")), ["1", "b.csv#1", "2"])

    def test_options_given_for_one_file_hold_for_it_alone_and_exclusions_add_up(self):
        self.file("d/c.dat", "text\n똠".encode("cp949"))
        add_files("i.bm25", "d/c.dat", format="csv", encoding="cp949")
        self.file("d/c.dat", "text\n양".encode("cp949"))
        self.file("d/a.txt", "lid, 컵")
        self.sync()
        self.assertEqual(self.texts(), ["lid, 컵", "pot", "양"])
        self.file("d/[공지] x.txt", "secret")
        for glob in ("[공지] x.txt", "b.txt"):
            add_files("i.bm25", "d", replace=True, exclude=glob, notice=len)
        self.assertEqual(self.texts(), ["lid, 컵", "양"])

    def test_replace_on_an_index_that_does_not_know_its_files(self):
        Index(read_documents("d")).save("i.bm25")
        self.assertRaisesRegex(ValueError, "does not know its files", self.sync)
        self.file("d/a.txt", "\nlid")
        add_files("i.bm25", "d/a.txt", replace=True)
        self.assertEqual(sorted(self.texts()), ["lid", "pot"])
        os.remove("d/b.txt")
        add_files("i.bm25", "d", replace=True)
        self.assertEqual(self.texts(), ["lid"])

    @unittest.skipUnless(os.name == "posix", "needs POSIX permissions")
    def test_an_index_is_no_more_readable_than_its_files(self):
        os.chmod("i.bm25", 0o664)
        os.chmod("d/a.txt", 0o440)
        self.sync()
        self.assertEqual(stat.S_IMODE(os.stat("i.bm25").st_mode), 0o640)
        os.chmod("d", 0o700)
        index_files("d", to="i.bm25")
        self.assertEqual(stat.S_IMODE(os.stat("i.bm25").st_mode), 0o600)

    def test_writers_take_turns(self):
        command = [sys.executable, "-m", "purebm25", "add", str(self.folder() / "i.bm25")]
        paths = [self.file(f"{n}.txt", f"word{n}") for n in range(5)]
        writers = [
            subprocess.Popen([*command, p], cwd=ROOT, stdout=subprocess.DEVNULL) for p in paths
        ]
        self.assertEqual(([writer.wait() for writer in writers], len(self.texts())), ([0] * 5, 7))

    @unittest.skipUnless(os.name == "posix", "needs /dev/stdout")
    def test_an_index_written_into_a_pipe(self):
        command = [
            sys.executable,
            "-m",
            "purebm25",
            "index",
            self.folder() / "d",
            "-o",
            "/dev/stdout",
        ]
        self.file("i.bm25", subprocess.run(command, cwd=ROOT, capture_output=True).stdout)
        self.assertEqual(self.texts(), ["kettle", "pot"])

    def test_an_older_tokenizer_is_mentioned_until_the_index_is_saved(self):
        shutil.copy(ROOT / "tests" / "fixtures" / "format-1.bm25", "old.bm25")
        self.assertIn("index old.bm25 -o old.bm25", self.cli("info", "old.bm25")[2])
        self.cli("index", "old.bm25", "-o", "old.bm25")
        status, out, err = self.cli("info", "old.bm25", "--json")
        self.assertEqual((json.loads(out)["documents"], err), (3, ""))
