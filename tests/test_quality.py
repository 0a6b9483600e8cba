"""Default settings must keep their lead over bm25s on the public collections."""

from purebm25 import Index
from purebm25.evaluation import evaluate, load_collection, run_queries

from .support import DATA, Case, needs

# The collections, the metric, bm25s's mean on them, and the least that search and find must add.
FLOORS = (
    ("korquad", "R@1", 0.8971, 0.008, 0.0199),
    ("mrtydi-ko", "nDCG@10", 0.5306, 0.025, 0.16),
    ("msmarco-ko-mt", "nDCG@10", 0.8866, 0.01, 0.01),
    ("cranfield", "nDCG@10", 0.365, -0.013, 0.01),
    ("cranfield npl scifact xquad-en", "nDCG@10", 0.61095, 0.005, 0.017),
    ("jsquad-ja cmrc2018-zh", "nDCG@10", 0.9609, 0.005, 0.005),
    ("xquad-hi xquad-th", "nDCG@10", 0.7982, 0.1, 0.1),
    ("xquad-de", "nDCG@10", 0.9142, 0, 0),
    ("xquad-ru", "nDCG@10", 0.8717, 0, 0),
    ("xquad-tr", "nDCG@10", 0.8926, 0, 0),
    ("xquad-vi", "nDCG@10", 0.9568, 0, 0),
)


@needs(data=True)
class QualityTest(Case):
    def test_floors(self):
        for names, metric, peer, *leads in FLOORS:
            rows = []
            for name in names.split():
                data = load_collection(DATA / name)
                index = Index(data.documents)
                runs = [run_queries(index, data.queries, 10, find=find) for find in (False, True)]
                rows.append([evaluate(run, data.qrels, [metric])[metric] for run in runs])
                self.assertGreater(rows[-1][1], rows[-1][0] - 0.003, name)
            for scores, lead in zip(zip(*rows), leads):
                with self.subTest(names):
                    self.assertGreaterEqual(sum(scores) / len(scores), peer + lead)
