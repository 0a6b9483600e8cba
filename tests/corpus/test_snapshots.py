"""Every call sees one whole state, and nothing but an edit changes it."""

import datetime
import decimal
import gc
import os
import sys
import threading
import unittest
import uuid
from itertools import count

from purebm25 import Index, Tokenizer

from ..support import Case, ids


def state(index):
    return [index[doc_id] for doc_id in index], index.search("tea pot cup", 99)


class InterruptTest(Case):
    def test_an_edit_stopped_at_any_line_happened_wholly_or_not_at_all(self):
        start = Index(["tea", "tea pot", "pot"] * 3, tokenizer="whitespace")
        for edit in (
            lambda index: index.add(["cup", "tea cup"]),
            lambda index: index.update({0: "cup", 4: "cup tea"}),
            lambda index: index.remove([1, 5]),
        ):
            whole = start.with_params()
            edit(whole)
            seen = []
            for stop in count():
                index = start.with_params()
                if self.runs_to_its_end(edit, index, stop):
                    break
                seen.append([state(start), state(whole)].index(state(index)))
                index.add(["tea"])  # and no lock is left held
            self.assertEqual((seen[0], seen[-1], seen), (0, 1, sorted(seen)))

    def runs_to_its_end(self, edit, index, stop):
        steps = count()

        def trace(frame, event, argument):
            if event == "line" and next(steps) == stop:
                raise KeyboardInterrupt
            return trace

        before = sys.gettrace()
        gc.disable()  # or the interrupt may land in another object's finalizer, which drops it
        sys.settrace(trace)
        try:
            edit(index)
        except KeyboardInterrupt:
            return False
        finally:
            sys.settrace(before)
            gc.enable()
        return True

    def test_a_generator_may_edit_the_index_that_it_feeds(self):
        index = Index(["tea", "pot"])

        def documents():
            yield "cup"
            index.remove(0)
            index.add({"x": "lid"})
            yield "saucer"

        self.assertEqual(index.add(documents()), [2, 3])
        found = [ids(index.search(word)) for word in ("tea", "pot", "cup", "lid", "saucer")]
        self.assertEqual(found, [[], [1], [2], ["x"], [3]])


class ThreadsTest(Case):
    def test_readers_see_whole_states_and_no_writer_is_lost(self):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)
        index, seen = Index({"a": "tea 0", "b": "tea 0"}), set()

        def write(name):
            for n in range(60):
                index.update({"a": f"tea {name}{n}", "b": f"tea {name}{n}"})
                index.add({f"{name}{n}": "pot"})

        threads = [threading.Thread(target=write, args=[name]) for name in "xyz"]
        for thread in threads:
            thread.start()
        while not seen or any(thread.is_alive() for thread in threads):
            first, second = index.search("tea")
            seen.add(first[1:] == second[1:])
        self.assertEqual((seen, len(index), len(index.search("pot", 999))), ({True}, 182, 180))

    @unittest.skipUnless(hasattr(os, "fork"), "needs fork")
    def test_a_child_forked_in_the_middle_of_a_search_and_an_edit(self):
        index, statuses = Index([{"text": "tea"}] * 50), []

        def fork(_):
            if not (child := os.fork()):
                index.add(["pot"])
                os._exit(len(index.search("tea pot", 99)))
            statuses.append(os.WEXITSTATUS(os.waitpid(child, 0)[1]))

        index.search("tea", 1, where=lambda m: statuses or fork(m))
        index.add(fork(None) or "cup" for _ in range(1))
        self.assertEqual(statuses, [51, 51])


class IsolationTest(Case):
    def test_nothing_given_or_got_back_can_change_the_index(self):
        record = {"text": "tea", "acl": ["hr"], "deep": {"a": [{1}]}}
        index = Index([record], tokenizer=Tokenizer(synonyms={"pot": "tea"}))
        handed = [record, index[0], index.search("tea")[0].metadata, index.context(0)[0]]
        index.select(handed.append)
        index.search("tea", where=handed.append)
        for metadata in handed:
            metadata["acl"].append("public")
            metadata["deep"]["a"][0].add(2)
        index.tokenizer.synonyms["pot"].append("cup")
        index.fields.clear()
        self.assertEqual(index[0], {"id": 0, "text": "tea", "acl": ["hr"], "deep": {"a": [{1}]}})
        self.assertEqual((index.tokenizer.synonyms, len(index.fields)), ({"pot": ["tea"]}, 2))

    def test_values_that_print_as_text_are_searched(self):
        values = datetime.date(2024, 3, 5), decimal.Decimal("19.90"), uuid.UUID(int=77)
        index = Index([{"text": "", "title": value} for value in (*values, None, {"a": 1}, b"a")])
        self.assertEqual([index.search(str(value))[0].id for value in values], [0, 1, 2])
        self.assertEqual(index.search("None a"), [])
