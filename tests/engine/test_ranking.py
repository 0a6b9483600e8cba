"""Search is exact: every path through the ranker, against the plain scorer."""

import sys
import threading
from random import Random
from unittest import mock

from purebm25 import Index
from purebm25.engine import grades, lanes, ranker, runs
from purebm25.engine.terms import Term

from ..support import VARIANTS, Case, ids, plain_scores, random_corpus, random_tokens


class ExactTest(Case):
    def check(self, index, docs, query, ks=(1, 10), allowed=None, where=None):
        scores = index.scores(query)
        self.assert_close(scores, plain_scores(docs, query, index.variant, index.k1, index.b))
        terms = set(query)
        holders = [at for at, doc in enumerate(docs) if not terms.isdisjoint(doc)]
        holders = [at for at in holders if allowed is None or allowed(at)]
        ranked = sorted(holders, key=lambda at: (-scores[at], at))
        for k in ks:
            found = [(hit.id, hit.score) for hit in index.search(query, k, where=where)]
            self.assertEqual(found, [(at, scores[at]) for at in ranked[:k]])

    def test_every_variant_size_and_query_length(self):
        random = Random(1)
        for size in (1, 2, 5, 41, 300, 1100):
            docs = random_corpus(random, size, vocabulary=2000)
            built = Index(docs)
            for variant in VARIANTS:
                for k1, b in (
                    (0, 0.75),
                    (1.5, 0.75),
                    (random.uniform(0, 40), random.choice([0, 1])),
                ):
                    index = built.with_params(variant=variant, k1=k1, b=b)
                    for length in (1, 3, 15, ranker.MERGE_ABOVE + 1, 400)[: 3 + 2 * (k1 == 1.5)]:
                        query = random_tokens(random, length, 2500)
                        with self.subTest(size=size, variant=variant, k1=k1, b=b, length=length):
                            self.check(index, docs, query, (1, 10, size // 4, size + 1))

    def test_terms_in_nearly_every_document(self):
        random = Random(2)
        for variant in VARIANTS:
            docs = [
                doc + ["t1", "t2"] * random.randrange(9) for doc in random_corpus(random, 200, 5)
            ]
            docs[7] = [*docs[7], "rare"]
            index = Index(docs, variant=variant)
            for query in (["t1"], ["t1", "t2"], ["rare", "t1"], ["t3", "t4", "t1"]):
                self.check(index, docs, query, (1, 5, 50))

    def test_filters_apply_before_the_cut(self):
        random = Random(3)
        docs = random_corpus(random, 600)
        records = [{"text": doc, "n": at % 100} for at, doc in enumerate(docs)]
        for variant in ("lucene", "robertson", "okapi"):
            index = Index(records, variant=variant)
            for share in (0, 1, 90):
                for length in (1, 2, 12):
                    query = random_tokens(random, length, 300)
                    for where in ({"n": list(range(share))}, lambda m, s=share: m["n"] < s):
                        self.check(
                            index, docs, query, (3, 200), lambda at, s=share: at % 100 < s, where
                        )

    def test_lanes_that_fill_up(self):
        # A query of hundreds of rare terms takes the lanes of many documents past 255.
        random = Random(4)
        docs = [[f"r{random.randrange(1500)}" for _ in range(12)] for _ in range(800)]
        index = Index(docs)
        for count in (3, 12, 60):
            self.check(index, docs, [term for doc in docs[:count] for term in doc])

    def test_a_full_lane_stands_for_any_score(self):
        docs = [["pad"] * 5 for _ in range(400)]
        docs[:3] = [[f"r{n}" for n in range(size)] for size in (20, 30, 40)]
        docs.append(docs[1] + ["last"])
        index = Index(docs[:400], b=0)
        index.add(docs[400:] + [["pad"]] * 9)  # the tail starts with the base's best to beat
        docs[400:] += [["pad"]] * 9
        self.check(index, docs, [*docs[1], "last"], (1, 2))

    def test_sums_of_frequent_terms_that_would_overflow_a_lane(self):
        random = Random(10)
        docs = [[f"f{n}" for n in range(40) if random.random() < 0.1] for _ in range(900)]
        docs[5:9] = [[f"f{n}" for n in range(size)] * 9 for size in (12, 16, 25, 40)]
        index = Index(docs, b=0)
        for size in range(8, 41, 4):
            self.check(index, docs, [f"f{n}" for n in range(size)], (1, 3))

    def test_a_lane_overflows_in_any_one_of_the_sums_and_at_either_end(self):
        random, query = Random(15), [f"f{n}" for n in range(36)]
        docs = [random.sample(query, 3) for _ in range(900)]
        docs[400:403] = [query[at : at + 12] * 9 for at in (0, 12, 24)]
        for first, last in ((query[:18], query[18:]), (query[::2], query[1::2]), (query, query)):
            docs[0], docs[-1] = first * 9, last * 9
            index = Index(docs, b=0)
            self.check(index, docs, query, (1, 2, 5))
            asked = []
            self.assertEqual(index.search(query, where=asked.append), [])
            self.assertEqual(len(asked), len(docs))

    def test_an_overflow_makes_no_hit_of_the_next_document(self):
        random, words = Random(16), [f"f{n}" for n in range(12)]
        for _ in range(12):
            docs = [[random.choice(words)] for _ in range(900)]
            for at in range(0, 20, 5):  # runs of lanes that overflow once or more, and then none
                heavy = [random.sample(words, random.randint(7, 12)) * 9 for _ in range(2)]
                docs[at : at + 5] = [heavy[0], *random.choices([heavy[1], ["x"], ["f1"]], k=4)]
            index = Index([{"text": doc, "n": at} for at, doc in enumerate(docs)], b=0)
            for times in (1, 2, 3):
                where = {"n": list(range(20))}
                self.check(index, docs, words * times, (1, 25), lambda at: at < 20, where)

    def test_lanes_add_up_exactly_until_they_are_nearly_full(self):
        random, adder = Random(17), Index([["x"]] * 5)._versions.current().ranker().runs[0].lanes
        for _ in range(500):
            rows = [bytes(random.choices([0, 0, 1, 127, 128, 255], k=5)) for _ in range(3)]
            terms = [Term("x", 1.0, max(row)) for row in rows]
            for term, row in zip(terms, rows):
                term.lanes = int.from_bytes(row, "little")
            found = adder._add(terms)[0]
            self.assertEqual(len(found), 5)
            for lane, total in zip(found, map(sum, zip(*rows))):  # a carry may fill one
                self.assertIn(lane, [total] if total < 254 else [total, 255])

    def test_sums_that_would_fill_many_lanes_leave_most_documents_unscored(self):
        random, query = Random(14), [f"f{n}" for n in range(24)]
        docs = [query * random.randint(1, 4) + ["x"] * random.randrange(200) for _ in range(200)]
        docs += [["x"] * 100] * 2400
        asked = []
        self.check(Index(docs), docs, query, (3,), where=lambda m: not asked.append(m))
        self.assertLess(len(asked), 60)

    def test_a_grade_bounds_every_tf_and_length_that_gets_it(self):
        for length in (*range(1, 300), 1023, 1024, 5000, 10**6):
            for tf in range(1, min(length, 255) + 1):
                most, least = grades.GRADES[grades.grades_at(length)[tf]]
                self.assertTrue(most >= tf and least <= length, (tf, length))
        self.assertEqual(len(grades.GRADES), 256)

    def test_bounds_stay_bounds_while_edits_move_the_statistics(self):
        random = Random(11)
        for growth in (1, 3, 40):
            docs = random_corpus(random, 700)
            index = Index(docs, k1=3, b=1)
            queries = [random_tokens(random, 6, 300) for _ in range(8)]
            for _ in range(6):
                for query in queries:
                    self.check(index, docs, query)
                added = [["new"] * 15 * growth for _ in range(25)]
                index.add(added)
                docs += added

    def test_terms_that_edits_make_frequent_or_rare_add_up_as_in_a_fresh_build(self):
        random = Random(12)
        shares = {f"m{n}": 0.04 + n / 400 for n in range(20)}  # on both sides of a column's

        def document():
            terms = [term for term, share in shares.items() if random.random() < share]
            return ["pad"] * random.randrange(1, 30) + terms * random.randrange(1, 4)

        docs = {at: document() for at in range(900)}
        index, query = Index(docs), ["pad", *random.sample(list(shares), 20)]
        for step in range(8):
            self.assertEqual(index.search(query, 150), Index(docs).search(query, 150))
            gone = [at for at, doc in docs.items() if query[1 + step] in doc][:20]
            added = {1000 + 9 * step + n: query[-8:] * (1 + n % 3) + document() for n in range(9)}
            index.remove(gone)
            index.add(added)
            docs = {at: doc for at, doc in {**docs, **added}.items() if at not in gone}

    def test_common_terms_alone_leave_most_documents_unscored(self):
        random = Random(13)
        docs = [
            ["the"] * random.randrange(1, 9) + ["was"] * (at % 2) + ["x"] * random.randrange(300)
            for at in range(2000)
        ]
        index = Index(docs)
        docs.append(["new"])
        index.add(docs[-1:])
        for query in (["the"], ["was"], ["the", "was"], ["the", "new"]):
            asked = []
            self.check(index, docs, query, (5,), where=lambda m, a=asked: not a.append(m))
            self.assertLess(len(asked), 200, query)

    def test_huge_tf_and_a_whole_document_as_the_query(self):
        docs = random_corpus(Random(5), 100)
        docs[3:6] = [["t1"] * 70_000 + ["x"] * 255, ["t1"] * 254, ["x"] * 256 + ["t2"]]
        for variant in ("lucene", "bm25+"):
            index = Index(docs, variant=variant)
            for query in (["t1"], ["x", "t1", "t9"], docs[3], ["t2"] * ranker.LANES_TERMS):
                self.check(index, docs, query)

    def test_over_65536_documents(self):
        # Their numbers pass through the surrogates and the byte-order mark as characters.
        docs = [[f"a{at % 7}", f"b{at % 1009}"] for at in range(66_000)]
        docs[0xFEFF] = docs[0xD800] = docs[65_999] = ["rare", "a1"]
        docs[0xFEFF] = ["rare", "first"]
        self.check(Index(docs), docs, ["rare", "first", "a1", "b5", "b900"])

    def test_more_documents_than_one_run_takes(self):
        docs = random_corpus(Random(6), 120)
        with mock.patch.object(runs, "MAX_SLOTS", 50):
            index = Index(docs)
            self.check(index, docs, docs[0] + docs[1])
            self.assertEqual(index.coverage(docs[1], [1]).ratios, [1.0])
            sizes = [run.lanes.slots for run in index._versions.current().ranker().runs]
            self.assertEqual(sizes, [50, 50, 20])

    def test_the_scores_are_the_same_floats_however_the_segments_fell(self):
        random = Random(21)
        for variant in VARIANTS:
            docs = random_corpus(random, 700)
            docs[5] = docs[650] = ["t1"] * 300
            whole, index = Index(docs, variant=variant), Index(variant=variant)
            while len(index) < len(docs):
                size = random.choice([1, 1, 3, 40, 150])
                index.add(docs[len(index) : len(index) + size])
                index.update({n: docs[n] for n in random.sample(range(len(index)), 1)})
            for query in [random_tokens(random, length, 300) for length in (1, 2, 9, 9, 60)]:
                self.check(index, docs, query)
                self.assertEqual(index.scores(query), whole.scores(query))

    def test_a_small_cache_stays_in_bounds_and_changes_no_score(self):
        random = Random(7)
        docs = random_corpus(random, 500)
        roomy = Index(docs)
        queries = [random_tokens(random, 8, 300) for _ in range(100)]
        expected = roomy.search_many(queries)
        with mock.patch.multiple(lanes, CACHE_BASE=9000, CACHE_PER_BYTE=0):
            cramped = Index(docs)
            self.assertEqual(cramped.search_many(queries), expected)
        held = cramped._versions.current().ranker().runs[0].lanes.cache.terms.values()
        self.assertTrue(0 < sum(term.size for term in held) <= 9000)

    def test_many_threads_on_one_cold_index(self):
        random = Random(8)
        texts = [" ".join(doc) for doc in random_corpus(random, 400)]
        queries = [" ".join(random_tokens(random, 6, 300)) for _ in range(40)]
        expected = Index(texts).search_many(queries)
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)
        index, results, start = Index(texts), [], threading.Barrier(8)

        def read():
            start.wait()
            results.append(index.search_many(queries))

        with mock.patch.multiple(lanes, CACHE_BASE=20_000, CACHE_PER_BYTE=0):
            threads = [threading.Thread(target=read) for _ in range(8)]
            for thread in threads:
                thread.start()
            for thread in threads:
                thread.join()
        self.assertEqual(results, [expected] * 8)

    def test_scores_of_some_documents_are_the_same_numbers(self):
        random = Random(9)
        docs = random_corpus(random, 720)
        docs[5], docs[710] = ["t1"] * 300, ["t1", "t2"] * 40  # beyond a byte, and beyond a table
        for count in (0, 1, 5, 20, 700) * 2:
            index = Index(docs[:700])
            index.add(docs[700:])  # a second run
            query = ["t1", *random_tokens(random, 5, 300)]
            chosen = list({*random.sample(range(720), count), *[5, 710][:count]})
            some, everything = index.scores(query, chosen), index.scores(query)
            self.assertEqual(some, [everything[at] for at in chosen])
            self.assert_close(everything, plain_scores(docs, query))


class KnownCasesTest(Case):
    def test_nothing_to_find(self):
        for documents in ([], ["", " "], ["red kettle"]):
            for variant in VARIANTS:
                index = Index(documents, variant=variant)
                for query in ("tea", "", "?!", []):
                    self.assertEqual(index.search(query), [])
                    self.assertEqual(index.scores(query), [0.0] * len(documents))

    def test_k(self):
        index = Index(["red kettle", "blue teapot"])
        (hit,) = index.search("kettle", k=10**30)
        self.assertEqual((hit.id, hit.text, hit.metadata), (0, "red kettle", {}))
        self.assertAlmostEqual(hit.score, 0.6931471805599453 / 1.9)
        self.assertEqual(index.search("kettle", k=0), [])
        self.assertRaisesRegex(ValueError, "-1", index.search, "kettle", k=-1)
        self.assertRaisesRegex(TypeError, "2.5", index.search, "kettle", k=2.5)

    def test_a_match_is_a_hit_whatever_its_score(self):
        for variant, sign in (("lucene", 1), ("robertson", 0), ("okapi", -1)):
            hits = Index(["tea cup", "tea cup", "pot cup"], variant=variant).search("tea")
            self.assertEqual(ids(hits), [0, 1])
            self.assertEqual((hits[0].score > 0) - (hits[0].score < 0), sign)

    def test_identical_documents(self):
        self.assertEqual(ids(Index(["same words"] * 5000).search("words", 3)), [0, 1, 2])

    def test_k1_of_0_scores_presence_alone(self):
        docs = [["a"] * tf + ["b"] * (tf % 5) for tf in range(60, 0, -1)] + [["c"]] * 60
        for variant in VARIANTS:
            self.assertEqual(
                ids(Index(docs, variant=variant, k1=0).search(["a"], 9)), list(range(9))
            )

    def test_a_query_has_no_syntax(self):
        index = Index(["what's new", "a draft note", "send e-mail", "a and b"])
        for at, query in enumerate(("what's new?", "note: (draft", "e-mail", "a AND")):
            self.assertEqual(index.search(query)[0].id, at)

    def test_delta_and_epsilon(self):
        docs = [["a", "b"], ["a"], ["a", "c"], ["d"]]
        plus = [Index(docs, variant="bm25+", delta=delta).scores(["d"])[3] for delta in (0, 2)]
        self.assertAlmostEqual(plus[1] - plus[0], 2 * 1.6094379124341003)
        okapi = [Index(docs, variant="okapi", epsilon=e).scores(["a"])[0] for e in (0.25, 100)]
        self.assertAlmostEqual(okapi[1], 400 * okapi[0])
