"""Default settings must keep their lead over bm25s on the public collections."""

from purebm25 import Index
from purebm25.evaluation import evaluate, load_collection, run_queries

from .support import DATA, Case, needs

# The collections, the metric, bm25s's mean on them, and the least that we must add to it.
FLOORS = (
    ("korquad", "R@1", 0.8971, 0.008),
    ("mrtydi-ko", "nDCG@10", 0.5306, 0.025),
    ("msmarco-ko-mt", "nDCG@10", 0.8866, 0.01),
    ("cranfield npl scifact xquad-en", "nDCG@10", 0.61095, 0.005),
    ("jsquad-ja cmrc2018-zh", "nDCG@10", 0.9609, 0.005),
    ("xquad-hi xquad-th", "nDCG@10", 0.7982, 0.1),
    ("xquad-de", "nDCG@10", 0.9142, 0),
    ("xquad-ru", "nDCG@10", 0.8717, 0),
    ("xquad-tr", "nDCG@10", 0.8926, 0),
    ("xquad-vi", "nDCG@10", 0.9568, 0),
)


@needs(data=True)
class QualityTest(Case):
    def test_floors(self):
        for names, metric, peer, lead in FLOORS:
            scores = []
            for name in names.split():
                collection = load_collection(DATA / name)
                run = run_queries(Index(collection.documents), collection.queries, 10)
                scores.append(evaluate(run, collection.qrels, [metric])[metric])
            with self.subTest(names):
                self.assertGreaterEqual(sum(scores) / len(scores), peer + lead)
