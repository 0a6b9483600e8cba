import math
import pickle
from collections import Counter
from random import Random

from purebm25 import rank_bm25 as ours
from purebm25.score_array import ScoreArray

from .support import Case, needs, random_corpus, random_tokens

CLASSES = (ours.BM25Okapi, ours.BM25L, ours.BM25Plus)


class StandInTest(Case):
    @needs("rank_bm25")
    def test_scores_and_attributes_equal_the_original(self):
        import rank_bm25

        random = Random(1)
        for size in (3, 200):
            docs = [[*doc, "t1"] for doc in random_corpus(random, size)]
            for name, extra in (("BM25Okapi", {"epsilon": 0.4}), ("BM25Plus", {"delta": 0.7})):
                for options in ({}, {"k1": 0.4, "b": 0.3, **extra}):
                    new, old = (
                        getattr(module, name)(docs, **options) for module in (ours, rank_bm25)
                    )
                    for attribute in (
                        "corpus_size",
                        "avgdl",
                        "doc_len",
                        "doc_freqs",
                        "k1",
                        "b",
                        *extra,
                    ):
                        self.assertEqual(getattr(new, attribute), getattr(old, attribute))
                    self.assert_close([new.idf[term] for term in old.idf], list(old.idf.values()))
                    self.assertAlmostEqual(
                        getattr(new, "average_idf", 0), getattr(old, "average_idf", 0)
                    )
                    new.k1 = old.k1 = old.k1 + 0.1
                    query = random_tokens(random, 6, 400)
                    self.assert_close(new.get_scores(query), old.get_scores(query))
                    some = [2, 0, 2, -1]
                    self.assert_close(
                        new.get_batch_scores(query, some), old.get_batch_scores(query, some)
                    )

    def test_bm25l_follows_the_mended_formula(self):
        docs, query = random_corpus(Random(2), 50), ["t1", "t7", "t7", "unknown"]
        mean_length = sum(map(len, docs)) / 50
        dfs = Counter(term for doc in docs for term in set(doc))
        expected = [0.0] * 50
        for at, doc in enumerate(docs):
            for term in query[:3]:
                c = doc.count(term) / (0.25 + 0.75 * len(doc) / mean_length)
                expected[at] += math.log(51 / (dfs[term] + 0.5)) * 2.5 * (c + 0.5) / (2 + c)
        self.assert_close(ours.BM25L(docs).get_scores(query), expected)

    def test_top_n_is_a_reversed_stable_sort_with_padding(self):
        random = Random(3)
        for size, vocabulary in ((4, 3), (150, 300)):
            docs = random_corpus(random, size, vocabulary)
            for model in (kind(docs) for kind in CLASSES):
                for query in (["t1"], ["t200"], ["unknown"], [], random_tokens(random, 6, 300)):
                    ranked = model.get_scores(query).argsort()[::-1].tolist()
                    for n in (0, 1, 5, 999, -2):
                        self.assertEqual(model.get_top_n(query, range(size), n), ranked[:n])

    def test_what_callers_also_do(self):
        model = ours.BM25Okapi(
            iter(["1 2", "3", "4"]), tokenizer=lambda text: map(int, text.split())
        )
        self.assertEqual(model.get_top_n([3], "abc", n=1), ["b"])
        self.assertRaises(AssertionError, model.get_top_n, [3], "ab")
        self.assertRaises(TypeError, model.idf.__setitem__, 3, 0.0)
        model.tokenizer = None
        self.assertEqual(pickle.loads(pickle.dumps(model)).get_scores([3]), model.get_scores([3]))


class ScoreArrayTest(Case):
    def test_arithmetic_is_item_by_item(self):
        a, b = ScoreArray([2.0, 0.0, 4.0]), ScoreArray([1.0, 1.0, 2.0])
        self.assertEqual(0.5 * a + b * 2, [3, 2, 6])
        self.assertEqual([1, 1, 1] + a, [3, 1, 5])
        self.assertEqual(sum([a, b]), [3, 1, 6])
        self.assertEqual((a - a.min()) / a.max(), [0.5, 0, 1])
        self.assertEqual(1 - 2 / b, [-1, -1, 0])
        self.assertEqual(a[(-a).argsort()[:2]] * 2, [8, 4])
        self.assertTrue(math.isnan((a / a.min())[1]))
        a += b
        self.assertEqual(a.tolist(), [3, 1, 6])
        self.assertRaises(ValueError, lambda: a + [1])
        self.assertRaises(TypeError, lambda: a == 0)
        self.assertRaises(TypeError, lambda: a > b)
        self.assertRaises(TypeError, lambda: a[[True, False, True]])

    @needs("numpy")
    def test_with_numpy(self):
        import numpy

        scores = ScoreArray([2.0, 0.0, 4.0])
        self.assertEqual(scores[numpy.argsort(scores)[::-1][:2]], [4, 2])
        self.assertEqual(
            (numpy.max(scores), numpy.argmax(scores), scores[numpy.int64(0)]), (4, 2, 2)
        )
        self.assertEqual((numpy.float64(2) * scores + numpy.ones(3)).tolist(), [5, 1, 9])
        self.assertEqual(scores * numpy.float64(2) + numpy.ones(3), [5, 1, 9])
