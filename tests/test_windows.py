"""What Windows does otherwise. CI runs these under Wine."""

import os
import subprocess
import sys
import threading
import time
import unittest
from unittest import mock

from purebm25 import Index, platforms
from purebm25.readers import command, index_files, read_documents
from purebm25.storage.swap import beside
from purebm25.sync import stamps

from .support import ROOT
from .sync.test_sync import InAFolder

READER = """
import os, sys
from purebm25 import Index
print(flush=True)
while not os.path.exists(sys.argv[2]):
    assert Index.open(sys.argv[1]).search("tea")
"""


class EverywhereTest(InAFolder):
    def test_no_reader_makes_a_save_fail_and_nothing_stays_behind(self):
        Index(["tea"]).save("i.bm25")
        arguments = [os.path.abspath(name) for name in ("i.bm25", "stop")]
        process = subprocess.Popen([sys.executable, "-c", READER, *arguments], cwd=ROOT, stdout=-1)
        with process as reader, Index.open("i.bm25") as lasting:
            try:
                reader.stdout.readline()
                for n in range(30):
                    Index([f"tea {n}"]).save("i.bm25")
            finally:
                self.file("stop", "")
            self.assertEqual(lasting[0]["text"], "tea")
        self.assertEqual((reader.returncode, self.texts()), (0, ["tea 29"]))
        self.assertEqual(sorted(os.listdir()), ["i.bm25", "stop"])

    def test_a_brief_hold_by_another_program_is_waited_out(self):
        Index(["old"]).save("i.bm25")
        with open("i.bm25", "rb") as scanner:
            threading.Timer(0.2, scanner.close).start()
            Index(["new"]).save("i.bm25")
        self.assertEqual(self.texts(), ["new"])

    def test_a_pattern_in_single_quotes_is_obeyed(self):
        for name in ("a.txt", "b.md", "$RECYCLE.BIN/c.txt", "desktop.ini"):
            self.file(f"d/{name}", name)
        self.cli("index", "d", "--exclude", "'*.md'", "-o", "i.bm25", "--processes", 62)
        self.assertEqual(self.texts(), ["a.txt"])

    def test_a_share_that_refuses_chmod(self):
        self.file("d/a.txt", "old")
        index_files("d", to="i.bm25")
        self.file("d/a.txt", "newer")
        with mock.patch("os.chmod", side_effect=PermissionError(1, "Operation not permitted")):
            self.sync()
        self.assertEqual(self.texts(), ["newer"])

    def test_a_path_past_260_characters(self):
        deep = os.path.join("d", *["긴 폴더 " + "x" * 50] * 6)
        path = platforms.long_path(os.path.join(deep, "a.txt"))
        os.makedirs(os.path.dirname(path))
        self.addCleanup(lambda: [os.remove(path), os.removedirs(os.path.dirname(path))])
        for text in ("old", "newer"):
            with open(path, "w") as file:
                file.write(text)
            self.sync() if text == "newer" else index_files("d", to="i.bm25")
            self.assertEqual(self.texts(), [text])


@unittest.skipUnless(platforms.WINDOWS, "needs Windows")
class WindowsTest(InAFolder):
    def test_a_reader_or_the_next_writer_finishes_an_interrupted_swap(self):
        for finish in (self.texts, lambda: self.cli("remove", "i.bm25", "--where", "a=b")):
            Index(["new"]).save("i.bm25")
            os.rename("i.bm25", beside(os.path.abspath("i.bm25"), "new"))
            self.file(os.path.basename(beside(os.path.abspath("i.bm25"), "1.old")), "old")
            finish()
            self.assertIn("i.bm25", os.listdir())
        self.assertEqual((self.texts(), os.listdir()), (["new"], ["i.bm25"]))

    def test_wildcards_are_expanded(self):
        self.file("내 문서/[공지] a.txt", "연차")
        self.assertEqual(self.cli("search", "연차", "내 문서\\[공지]*.txt")[0], 0)
        self.assertRegex(self.cli("search", "연차", "내 문서\\*.hwp")[2], "No such file")

    def test_the_hidden_attribute(self):
        self.file("d/a.txt", "shown")
        os.mkdir("d/sub")
        for name in ("b.txt", "sub/c.txt"):
            self.file(f"d/{name}", "hidden")
        real = platforms._of_entry

        def marked(entry, name):  # Wine keeps no attributes on most file systems
            is_marked = entry.name in ("b.txt", "sub") and name == "st_file_attributes"
            return real(entry, name) | (2 if is_marked else 0)

        with mock.patch.object(platforms, "_of_entry", marked):
            self.assertEqual([record["text"] for record in read_documents("d")], ["shown"])

    def test_an_edit_that_keeps_size_and_time(self):
        os.utime(self.file("d/a.txt", "old"), (1e9, 1e9))
        with mock.patch.multiple(stamps, _FINE_TICK=0, _COARSE_TICK=0):
            index_files("d", to="i.bm25")
            time.sleep(0.05)
            os.utime(self.file("d/a.txt", "new"), (1e9, 1e9))
            self.sync()
        self.assertEqual(self.texts(), ["new"])

    def test_names_that_differ_only_in_case_are_one_file(self):
        self.file("d/a.txt", "tea")
        index_files("d", "D", "d/A.TXT", to="i.bm25")
        with Index.open("I.BM25") as index, index.transaction() as draft:
            self.assertRaises(ValueError, Index.open("i.bm25").transaction().__enter__)
            draft.add(["pot"])
        os.rename("d/a.txt", "between")
        os.rename("between", "d/A.txt")
        self.assertEqual(self.sync().renamed, [("d/a.txt", "d/A.txt")])
        self.assertEqual(self.texts(), ["tea", "pot"])

    def test_a_name_is_never_run_and_an_error_is_readable(self):
        self.file("show.bat", "@type %1")
        self.file("D.bat", "@echo ran > ran.txt")
        convert = command([os.path.abspath("show.bat"), "{}"])
        self.assertEqual(convert(self.file("R&D.bat", "tea")).strip(), "tea")
        self.assertFalse(os.path.exists("ran.txt"))
        script = (
            "import sys; sys.stderr.buffer.write('é없음'.encode('mbcs', 'ignore')); sys.exit(1)"
        )
        with self.assertRaises(ValueError) as caught:
            command([sys.executable, "-c", script, "{}"])("show.bat")
        self.assertIn("é없음".encode("mbcs", "ignore").decode("mbcs"), str(caught.exception))

    def test_a_share_s_long_path(self):
        share = "\\\\server\\share\\" + "x" * 300
        self.assertEqual(platforms.long_path(share), "\\\\?\\UNC" + share[1:])
