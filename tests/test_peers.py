"""Our variants against the libraries that define them."""

from random import Random

from purebm25 import Index

from .support import Case, needs, random_corpus, random_tokens


class PeersTest(Case):
    def setUp(self):
        random = Random(1)
        self.docs = [[*doc, "t2"] for doc in random_corpus(random, 300)]
        self.queries = [random_tokens(random, 8, 100) for _ in range(10)]

    def assert_agrees(self, variant, their_scores, tolerance):
        index = Index(self.docs, variant=variant, k1=1.5, b=0.75)
        for query in self.queries:
            self.assert_close(index.scores(query), their_scores(query), tolerance)

    @needs("bm25s")
    def test_bm25s(self):
        import bm25s

        for variant in ("lucene", "robertson", "atire"):
            peer = bm25s.BM25(method=variant)
            peer.index(self.docs, show_progress=False)
            self.assert_agrees(variant, peer.get_scores, 1e-5)  # it keeps 32-bit floats

    @needs("rank_bm25")
    def test_rank_bm25(self):
        import rank_bm25

        self.assert_agrees("okapi", rank_bm25.BM25Okapi(self.docs).get_scores, 1e-9)
