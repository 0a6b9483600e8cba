import errno
import gc
import os
import subprocess
import sys
import threading
from itertools import count
from random import Random
from unittest import mock

from purebm25 import Index, IndexFileError
from purebm25.storage import saving

from ..support import ROOT, Case, ids, random_tokens

COUNTER = """
import sys
from purebm25 import Index
index = Index.open(sys.argv[1])
for _ in range(15):
    with index.transaction() as draft:
        draft.update([{**draft["a"], "views": draft["a"]["views"] + 1}])
"""
# Ends the process before the given step of a write, or halfway through it.
KILLED = """
import builtins, os, sys
from purebm25 import Index
from purebm25.storage import saving
index, left, real_open = Index.open(sys.argv[1]), [int(sys.argv[2])], builtins.open
saving.MAX_WASTE = float(sys.argv[3])
def step(call):
    def stepped(*arguments):
        left[0] -= 1
        return call(*arguments) if left[0] >= 0 else os._exit(9)
    return stepped
class Dying:
    def __init__(self, file): self.file = file
    def __getattr__(self, name): return getattr(self.file, name)
    def __enter__(self): return self
    def __exit__(self, *error): self.file.close()
    def writelines(self, pieces): self.write(b"".join(pieces))
    def write(self, data):
        half = len(data) // 2 if self.file.tell() else 0  # the head is within one sector
        self.file.write(data[:half]), self.file.flush()
        return half + (step if len(data) > 200 or not half else id_)(self.file.write)(data[half:])
id_ = lambda call: call
builtins.open = lambda *arguments, **options: Dying(real_open(*arguments, **options))
os.fsync, os.replace, os.rename = map(step, (os.fsync, os.replace, os.rename))
with index.transaction() as draft:
    draft.remove("b")
    draft.add({"c": "새 문서"})
"""


def records(index):
    return [index[doc_id] for doc_id in index]


class TransactionTest(Case):
    def setUp(self):
        self.path = str(self.folder() / "a.bm25")
        self.reset()

    def reset(self):
        documents = [{"id": "a", "text": "연차 신청", "views": 0}, {"id": "b", "text": "secret"}]
        Index([*documents, *[f"filler {n} " * 9 for n in range(300)]]).save(self.path)

    def open(self):
        index = Index.open(self.path)
        self.addCleanup(index.close)
        return index

    def test_random_edits_equal_a_fresh_index_for_a_writer_a_follower_and_a_newcomer(self):
        random, plain = Random(1), {}
        Index().save(self.path)
        writer, follower = self.open(), Index.load(self.path)
        for turn in range(120):
            with writer.transaction() as draft:
                for doc_id in random.sample(range(60), random.randrange(1, 5)):
                    if doc_id in plain and random.random() < 0.3:
                        draft.remove(doc_id)
                        del plain[doc_id]
                    else:
                        words = [*random_tokens(random, 5, 40), random.choice(["연차를", "휴가"])]
                        plain[doc_id] = {"id": doc_id, "text": " ".join(words), "turn": turn}
                        draft.add([plain[doc_id]], replace=True)
            if turn % 7 == 0:
                self.assertEqual([follower.refresh(), follower.refresh()], [True, False])
                fresh = Index(plain.values())
                for index in (writer, follower, Index.load(self.path)):
                    self.assertEqual(records(index), records(fresh))
                    self.assertEqual(index.search("t1 t7 연차", 99), fresh.search("t1 t7 연차", 99))
                    self.assertEqual(list(index.find("연차 t2")), list(fresh.find("연차 t2")))

    def test_nothing_shows_before_the_end_or_after_an_exception(self):
        index, other = self.open(), self.open()
        with self.assertRaises(ZeroDivisionError), index.transaction() as draft:
            draft.remove("a")
            self.assertEqual(["a" in index, other.refresh()], [True, False])
            raise ZeroDivisionError
        self.assertEqual(["a" in index, "a" in self.open()], [True, True])

    def test_refusals(self):
        self.assertRaisesRegex(ValueError, "has a path", Index(["a"]).refresh)
        index = self.open()
        with index.transaction() as draft:
            for inner in (index, draft, self.open()):
                self.assertRaises(ValueError, inner.transaction().__enter__)
        index.add(["unsaved"])
        self.assertRaisesRegex(ValueError, "unsaved", index.refresh)
        self.assertRaisesRegex(ValueError, "unsaved", index.transaction().__enter__)

    def test_a_save_sees_no_conflict_afterwards_and_leaves_no_trace(self):
        index, other = self.open(), self.open()
        with other.transaction() as draft:
            draft.remove("b")
        index.refresh()
        index.save(self.path)
        self.assertNotIn(b"secret", (self.folder() / "a.bm25").read_bytes())

    def test_a_commit_appends_little_and_the_file_tidies_itself(self):
        index, sizes = self.open(), [os.path.getsize(self.path)]
        for n in range(80):
            with index.transaction() as draft:
                draft.update([{**draft["a"], "views": n}])
            sizes.append(os.path.getsize(self.path))
        self.assertLess(sizes[1] - sizes[0], 3000)
        self.assertLess(max(sizes), 2 * sizes[0])

    def test_processes_take_turns_while_a_reader_never_meets_damage(self):
        command = [sys.executable, "-c", COUNTER, self.path]
        writers = [subprocess.Popen(command, cwd=ROOT) for _ in range(3)]
        index, seen = self.open(), []
        while any(writer.poll() is None for writer in writers):
            index.refresh()
            with Index.open(self.path) as newcomer:
                seen += [index["a"]["views"], newcomer["a"]["views"]]
        self.assertEqual([writer.wait() for writer in writers], [0, 0, 0])
        self.assertEqual((self.open()["a"]["views"], seen), (45, sorted(seen)))

    def test_a_kill_at_every_write_leaves_one_whole_state(self):
        for max_waste in ("0.4", "0"):  # a commit that appends, and one that writes the file anew
            states = []
            for step in count():
                self.reset()
                command = [sys.executable, "-X", "utf8", self.file("k.py", KILLED)]
                with Index.open(self.path):  # on Windows a reader makes the swap take more steps
                    status = subprocess.call(
                        [*command, self.path, str(step), max_waste],
                        env={**os.environ, "PYTHONPATH": str(ROOT)},
                    )
                with Index.open(self.path) as index:
                    states.append(("b" in index, "c" in index))
                    with index.transaction() as draft:
                        draft.add(["the next writer goes on"])
                if status != 9:
                    break
            self.assertEqual((status, states[0], states[-1]), (0, (True, False), (False, True)))
            self.assertEqual(set(states), {(True, False), (False, True)})

    def test_a_full_disk_at_every_write_leaves_the_state_before(self):
        index, before = self.open(), records(self.open())
        for failing in count():
            calls = count()

            def fail_once(*_):
                if next(calls) == failing:  # noqa: B023
                    raise OSError(errno.ENOSPC, "No space left on device")

            class Disk:
                def __init__(self, *arguments):
                    self.file = open(*arguments)  # noqa: SIM115

                def __getattr__(self, name):
                    return getattr(self.file, name)

                def __enter__(self):
                    return self

                def __exit__(self, *_):
                    self.file.close()

                def write(self, data):
                    fail_once()
                    return self.file.write(data[:200])

            try:
                with mock.patch.object(saving, "open", Disk, create=True):  # noqa: SIM117
                    with mock.patch("os.fsync", fail_once), index.transaction() as draft:
                        draft.update({"a": "병가"})
                break
            except OSError as error:
                self.assertEqual((error.errno, index["a"]), (errno.ENOSPC, before[0]))
                self.assertEqual(records(Index.load(self.path)), before)
        self.assertGreater(failing, 5)
        self.assertEqual(ids(self.open().search("병가")), ["a"])

    def test_a_cut_at_any_length_is_an_error_and_bytes_beyond_the_end_are_not(self):
        Index({"a": "one"}).save(self.path)
        with mock.patch.object(saving, "MAX_WASTE", 1), self.open().transaction() as draft:
            draft.add({"b": "two"})
        data, cut = (self.folder() / "a.bm25").read_bytes(), self.folder() / "cut.bm25"
        cut.write_bytes(data + b"half a commit")
        self.assertEqual(list(Index.load(cut)), ["a", "b"])
        with mock.patch("time.sleep"):
            for size in reversed(range(len(data))):
                os.truncate(cut, size)
                self.assertRaises(IndexFileError, Index.open, cut)

    def test_an_older_format_is_rebuilt_by_the_first_commit(self):
        for version in (1, 2):
            old = (ROOT / "tests" / "fixtures" / f"format-{version}.bm25").read_bytes()
            with Index.open(path := self.file(f"{version}.bm25", old)) as index:
                before = records(index)
                with index.transaction() as draft:
                    draft.add({"new": "text"})
            after = Index.load(path)
            self.assertEqual((records(after)[:-1], after.retokenized), (before, False))
        gc.collect()

    def test_closing_while_other_threads_search(self):
        index, errors, started = self.open(), [], threading.Barrier(4)

        def search():
            started.wait()
            try:
                while True:
                    index.vocabulary()
                    index._file.read_at(8, 0)
            except Exception as error:
                errors.append(type(error))

        threads = [threading.Thread(target=search) for _ in range(3)]
        for thread in threads:
            thread.start()
        started.wait()
        index.close()
        for thread in threads:
            thread.join()
        self.assertEqual(errors, [IndexFileError] * 3)
