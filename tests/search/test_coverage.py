import statistics
from random import Random

from purebm25 import Index

from ..support import Case, random_corpus, random_tokens


class CoverageTest(Case):
    def test_equals_set_arithmetic_before_and_after_a_search(self):
        random = Random(1)
        docs = random_corpus(random, 300)
        vocabulary = {term for doc in docs for term in doc}
        for count in (1, 2, 20):
            index, query = Index(docs), random_tokens(random, 15, 900)
            chosen, terms = random.sample(range(300), count), set(query)
            matched = [len(terms.intersection(docs[at])) for at in chosen]
            ratios = [held / len(terms) for held in matched]
            unknown = len(terms - vocabulary)
            features = [ratios[0], statistics.mean(ratios), statistics.pstdev(ratios)]
            for _ in range(2):
                found = index.coverage(query, chosen)
                self.assertEqual(found[:4], (len(terms), unknown, matched, ratios))
                self.assert_close(found[4:], [*features, unknown / len(terms)])
                index.search(query)

    def test_what_is_undefined_is_zero(self):
        index = Index({"a": "red kettle"})
        self.assertEqual(index.coverage("?!", "a"), (0, 0, [0], [0.0], 0.0, 0.0, 0.0, 0.0))
        self.assertEqual(index.coverage("red tea", []), (2, 1, [], [], 0.0, 0.0, 0.0, 0.5))

    def test_refusals(self):
        index = Index(["tea"] * 21)
        for query, chosen in (("", [0]), (" \n", [0]), ("가" * 2731, [0]), ("tea", [1, 1])):
            self.assertRaises(ValueError, index.coverage, query, chosen)
        self.assertRaisesRegex(ValueError, "max_ids=21", index.coverage, "tea", range(21))
        self.assertEqual(index.coverage("tea", range(21), max_ids=21).mean, 1)
        self.assertEqual(index.coverage("a" * 8192, [0]).unknown, 1)
        self.assertRaisesRegex(KeyError, "99", index.coverage, "tea", [0, 99])
