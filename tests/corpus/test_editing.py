import copy
import io
import os
import pickle
from random import Random
from unittest import mock

from purebm25 import Index
from purebm25.corpus import indexing, tiers, workers

from ..support import VARIANTS, Case, ids, plain_scores, random_tokens

OPTIONS = {"tokenizer": "whitespace", "fields": {"title": 2, "text": 1}}


def terms_of(record):
    text = record["text"]
    return text if isinstance(text, list) else text.split() + [record["title"]] * 2


class ModelTest(Case):
    """Edits, copies, saves and filters in any order, against a dict and the plain scorer."""

    def test_every_variant(self):
        for seed, variant in enumerate(VARIANTS):
            with self.subTest(variant), mock.patch.object(tiers, "TIER_SIZE", 3):
                self.random = Random(seed)
                self.run_model(variant)

    def record(self, doc_id):
        random = self.random
        tokens = random_tokens(random, random.randrange(12), 80)
        tokens += ["t2"] * random.choice([0] * 9 + [300])
        text = tokens if random.random() < 0.2 else " ".join(tokens)
        return {"id": doc_id, "text": text, "title": f"t{doc_id % 9}", "n": random.randrange(3)}

    def run_model(self, variant):
        random, fresh_ids = self.random, iter(range(200, 10**6))
        model = {doc_id: self.record(doc_id) for doc_id in range(200)}
        pairs = [(Index(model.values(), variant=variant, **OPTIONS), model)]
        for step in range(60):
            index, model = random.choice(pairs[-3:])
            count, action = random.choice([1, 1, 2, 10, 50]), random.randrange(10)
            some = random.sample(list(model), min(count, len(model)))
            if action < 2:
                index.remove(some)
                list(map(model.pop, some))
            elif action < 6:
                chosen = some if action < 4 else [next(fresh_ids) for _ in range(count)]
                records = list(map(self.record, chosen))
                (index.update if action < 4 else index.add)(records)
                model.update((item["id"], item) for item in records)
            elif action == 6:
                index.reorder(some)
                for doc_id in [*some, *[doc_id for doc_id in model if doc_id not in some]]:
                    model[doc_id] = model.pop(doc_id)
            else:
                pairs.append((self.copy_of(index, step), dict(model)))
            for pair in pairs[-3:]:
                self.check(*pair)

    def copy_of(self, index, step):
        path = self.folder() / f"{step}.bm25"
        index.save(path)
        return self.random.choice([
            lambda: index.with_params(k1=self.random.uniform(0.1, 3)),
            lambda: copy.copy(index),
            lambda: pickle.loads(pickle.dumps(index)),
            lambda: Index.load(path),
            lambda: Index.open(path),
        ])()  # fmt: skip

    def check(self, index, model):
        random, records = self.random, list(model.values())
        docs, query = list(map(terms_of, records)), random_tokens(random, 4, 80)
        fresh, scores = Index(records, **index.parameters, **OPTIONS), index.scores(query)
        self.assertEqual(list(index), list(model))
        self.assertEqual(index.vocabulary(), fresh.vocabulary())
        self.assertEqual(scores, fresh.scores(query))
        self.assert_close(scores, plain_scores(docs, query, index.variant, index.k1))
        where = random.choice([None, {"n": 1}, {"n": {"lt": 2, "gt": 0}}, lambda m: m["n"] == 1])
        must, must_not = (random_tokens(random, random.randrange(2), 9) for _ in range(2))
        expected = [
            (record["id"], score)
            for record, doc, score in zip(records, docs, scores)
            if set(doc) & set(query) and (where is None or record["n"] == 1)
            if set(doc) >= set(must) and not set(doc) & set(must_not)
        ]
        hits = index.search(query, 5, where=where, must=must, must_not=must_not)
        self.assertEqual([hit[:2] for hit in hits], sorted(expected, key=lambda h: -h[1])[:5])


class EditingTest(Case):
    def test_a_failed_call_changes_nothing(self):
        def split(text):
            if text == "boom":
                raise RuntimeError
            return text.split()

        index = Index({"a": "tea", "b": "tea pot"}, tokenizer=split)
        before = index.search("tea pot cup")
        for error, call, argument in (
            (ValueError, index.add, {"c": "cup", "a": "cup"}),
            (TypeError, index.add, ["cup", None]),
            (RuntimeError, index.add, ["cup", "boom"]),
            (KeyError, index.update, {"a": "cup", "z": "cup"}),
            (RuntimeError, index.update, {"a": "cup", "b": "boom"}),
            (ValueError, index.update, ["cup"]),
            (KeyError, index.remove, ["a", "z"]),
            (ValueError, index.remove, ["a", "a"]),
        ):
            self.assertRaises(error, call, argument)
            self.assertEqual(index.search("tea pot cup"), before)
        self.assertEqual(index.add(["cup"]), [0])

    def test_removal_does_not_rely_on_the_tokenizer_repeating_itself(self):
        suffix = ["1"]
        index = Index([f"w{n}" for n in range(60)], tokenizer=lambda text: [text + suffix[0]])
        suffix[0] = "2"
        index.remove(5)
        self.assertEqual(index.search(["w51"]), [])
        self.assertNotIn("w51", index.vocabulary())

    def test_a_bare_string_is_one_id(self):
        index = Index({"ab": "tea", "a": "tea", "b": "tea"})
        index.remove("ab")
        self.assertEqual(list(index), ["a", "b"])

    def test_a_record_of_a_token_list_changes_metadata_and_keeps_the_terms(self):
        index = Index([{"text": ["tea"], "n": 1}, {"text": "tea pot"}])
        index.update([{**index[0], "n": 2}])
        self.assertEqual(ids(index.search(["tea"], where={"n": 2})), [0])
        self.assertRaisesRegex(TypeError, "None", index.update, [{"id": 1, "text": None}])

    def test_ids_that_come_and_go_leave_a_small_file_and_are_not_given_out(self):
        index, file = Index(["tea"] * 10), io.BytesIO()
        for doc_id in range(11, 9000, 3):
            index.add({doc_id: "pot"})
            index.remove(doc_id)
        index.save(file)
        self.assertLess(file.tell(), 4000)
        loaded = Index.load(io.BytesIO(file.getvalue()))
        self.assertFalse(set(loaded.add(["cup"] * 900)) & set(range(11, 9000, 3)))

    def test_the_term_cache_outlives_an_edit(self):
        index = Index([["tea", f"n{n % 50}"] for n in range(900)])
        index.search(["tea", "n1"])
        lanes = index._versions.current().ranker().runs[0].lanes
        index.update({5: ["tea", "n2"]})
        self.assertIs(index._versions.current().ranker().runs[0].lanes, lanes)


@mock.patch.multiple(indexing, JOB_SIZE=50_000, LEAST_JOB=2000)
class ProcessesTest(Case):
    RECORDS = [
        {"text": f"도서관 {n} {n % 40} " + "tea " * (n % 300), "title": n % 7, "unsent": lambda: 0}
        for n in range(400)
    ]

    def assert_same_as_one_process(self):
        one, two = Index(self.RECORDS), Index(iter(self.RECORDS), processes=2)
        self.assertEqual(one.vocabulary(), two.vocabulary())
        self.assertEqual(one.search("tea 3 도서관", 400), two.search("tea 3 도서관", 400))
        self.assertEqual(one.suggest("1", 99), two.suggest("1", 99))

    def test_the_result_is_that_of_one_process(self):
        with mock.patch.object(workers, "in_processes", wraps=workers.in_processes) as used:
            self.assert_same_as_one_process()
        self.assertEqual(used.call_count, 1)
        self.assertRaisesRegex(TypeError, "not 5", Index, [*self.RECORDS, [5]], processes=2)

    def test_where_processes_cannot_start(self):
        with mock.patch("multiprocessing.Process.start", side_effect=OSError):
            self.assert_same_as_one_process()

    def test_workers_do_the_work_and_that_of_a_killed_one_is_done_again(self):
        jobs = [(os.getpid(), is_fatal) for is_fatal in (False, True, False)]
        results = list(workers.in_processes(dying_halfway, jobs, 2))
        self.assertEqual(results, [["worker", "end"], ["parent", "end"], ["worker", "end"]])


def dying_halfway(job):
    parent, is_fatal = job
    yield "parent" if os.getpid() == parent else "worker"
    if is_fatal and os.getpid() != parent:
        os._exit(9)
    yield "end"
