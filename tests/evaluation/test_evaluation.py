import json
from math import log2
from random import Random

from purebm25 import Index
from purebm25.evaluation import (
    bootstrap,
    compare,
    evaluate,
    kendall_tau,
    load_collection,
    per_query,
    read_run,
    run_queries,
    tune,
    without_frequent_terms,
    write_run,
)

from ..support import Case, needs, random_corpus


def random_collection(seed):
    random = Random(seed)
    docs = [doc or ["t1"] for doc in random_corpus(random, 80, vocabulary=60)]
    queries, qrels = {}, {}
    for number in range(40):
        chosen = random.sample(range(80), random.randint(1, 3))
        queries[f"q{number}"] = " ".join(random.choices(docs[chosen[0]], k=4))
        qrels[f"q{number}"] = {str(at): random.randint(0, 3) for at in chosen}
    queries["q0"] = "nothing"
    return Index(map(" ".join, docs), tokenizer="whitespace"), queries, qrels


class InputTest(Case):
    def test_every_layout_gives_the_same_judgements(self):
        corpus = self.file(
            "beir/corpus.jsonl", '{"_id": "p0", "text": "tea"}\n{"_id": "p1", "text": "pot"}'
        )
        queries = self.file(
            "beir/queries.jsonl", '{"_id": "1", "text": "a?"}\n{"_id": "2", "text": "b?"}'
        )
        self.file("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\n1\tp0\t1\n2\tp1\t1\n")
        paragraphs = [
            {"context": "tea", "qas": [{"id": 1, "question": "a?"}]},
            {"context": "pot", "qas": [{"id": 2, "question": "b?"}]},
            {"context": "tea", "qas": [{"id": 3, "question": "c?", "is_impossible": True}]},
        ]
        squad = self.file(
            "squad.json", json.dumps({"version": 1, "data": [{"paragraphs": paragraphs}]})
        )
        topics = self.file("topics.tsv", "1\ta?\n2\tb?\n9\tunjudged\n")
        for path, options in (
            (self.folder() / "beir", {}),
            (squad, {}),
            (corpus, {"queries": topics, "qrels": self.file("trec", "1 0 p0 1\n\n2\tQ0\tp1\t1\n")}),
            (corpus, {"queries": queries, "qrels": self.file("bare.tsv", "1\tp0\t1\n2\tp1\t1\n")}),
            (corpus, {"queries": queries, "qrels": self.file("a.csv", "Doc ID;QID\np0;1\np1;2\n")}),
            (corpus, {"queries": self.file("b.csv", "FAQ\nQuestion;Answer ID\na?;p0\n\nb?;p1")}),
            (corpus, {"queries": self.file("c.csv", "id,question\np0,a?\np1,b?")}),
            (corpus, {"queries": self.file("d.txt", "a?\tp0\nb?\tp1")}),
        ):
            with self.subTest(options=options):
                collection = load_collection(path, **options)
                self.assertEqual([doc["id"] for doc in collection.documents], ["p0", "p1"])
                self.assertEqual(collection.queries, {"1": "a?", "2": "b?"})
                self.assertEqual(collection.qrels, {"1": {"p0": 1}, "2": {"p1": 1}})
                self.assertEqual(collection.missing(["p0"]), ["p1"])

    def test_a_question_table_with_grades_or_an_unknown_column(self):
        graded = self.file("a.csv", "query,doc_id,relevance\na?,x,2\na?,y,0")
        self.assertEqual(load_collection(queries=graded).qrels, {"1": {"x": 2, "y": 0}})
        unknown = self.file("b.csv", "id,question,where\n1,a?,x")
        self.assertRaisesRegex(ValueError, "answer_id.*'where'", load_collection, queries=unknown)

    def test_mistakes(self):
        queries = self.file("q.tsv", "1\ta?\n")
        for content, message in (
            ("1 0 a 1\n1 0 b\n", "qrels:2"),
            ("qid\tdocid\tscore\n1\ta\thigh\n", "qrels:2.*'high'"),
            ("7 0 a 1\n", "no query has a judgement"),
        ):
            qrels = self.file("qrels", content)
            self.assertRaisesRegex(
                ValueError, message, load_collection, queries=queries, qrels=qrels
            )


class MetricsTest(Case):
    def test_a_worked_example(self):
        run = {"q": [("x", 3.0), ("a", 2.0), ("zero", 1.5), ("b", 1.0)]}
        qrels = {"q": {"a": 1, "b": 2, "c": 1, "zero": 0}, "unanswered": {"a": 1}}
        ndcg = (1 / log2(3) + 2 / log2(5)) / (2 + 1 / log2(3) + 1 / 2)
        expected = [0, 2 / 3, 2 / 3, 1 / 2, ndcg, (1 / 2 + 2 / 4) / 3]
        self.assert_close(list(evaluate(run, qrels).values()), [value / 2 for value in expected])

    def test_judgements_may_name_integer_ids(self):
        index, queries, qrels = Index(["tea", "pot"]), {"q": "pot"}, {"q": {1: 1}}
        self.assertEqual(evaluate(run_queries(index, queries), qrels)["R@1"], 1)
        self.assertEqual(tune(index, queries, qrels).best.score, 1)
        self.assertEqual(len(compare({}, index, queries, qrels).won), 1)

    @needs("pytrec_eval")
    def test_trec_eval_reads_our_run_and_agrees(self):
        import pytrec_eval

        index, queries, qrels = random_collection(1)
        run, path = (
            run_queries(index.with_params(k1=0), queries),
            self.folder() / "run",
        )  # many ties
        write_run(run, path)
        with open(path) as file:
            parsed = pytrec_eval.parse_run(file)
        names = {
            "R@1": "recall_1",
            "R@10": "recall_10",
            "nDCG@10": "ndcg_cut_10",
            "MAP": "map",
            "MRR@999": "recip_rank",
        }
        theirs = pytrec_eval.RelevanceEvaluator(qrels, set(names.values())).evaluate(parsed)
        for ours, name in names.items():
            expected = [theirs.get(query_id, {}).get(name, 0) for query_id in qrels]
            self.assert_close(per_query(run, qrels, ours), expected)

    def test_a_run_file_keeps_order_and_odd_ids(self):
        names = ["a", "my notes.md:1", "z\n9 Q0 x", "b", "c", "d"]
        run, path = {"q 1": list(zip(names, [1, 1, 1 - 1e-12, 0, 0, -2]))}, self.folder() / "run"
        write_run(run, path)
        self.assertEqual([doc for doc, _ in read_run(path, ["q 1", *names])["q 1"]], names)


class StatisticsTest(Case):
    def test_the_bootstrap_equals_plain_resampling(self):
        random = Random(1)
        for values in (
            [0] * 150 + [1] * 30 + [-1] * 20,
            [random.gauss(0, 0.5) for _ in range(200)],
        ):
            means = sorted(sum(random.choices(values, k=200)) / 200 for _ in range(2000))
            interval = bootstrap(values, 2000)
            self.assert_close(interval, [sum(values) / 200, means[50], means[-51]], 0.011)
            self.assertEqual(interval, bootstrap(values, 2000))
        self.assertEqual(bootstrap([0, 0]), (0, 0, 0))

    @needs("scipy")
    def test_kendall_tau_equals_scipy(self):
        from scipy.stats import kendalltau

        random = Random(2)
        for _ in range(30):
            a, b = (random.choices(range(5), k=15) for _ in range(2))
            self.assertAlmostEqual(kendall_tau(a, b), kendalltau(a, b)[0])
        self.assertIsNone(kendall_tau([1, 1], [1, 2]))


class TuneTest(Case):
    def test_each_cell_equals_a_full_evaluation(self):
        index, queries, qrels = random_collection(2)
        for metric in ("R@1", "nDCG@10", "MAP"):
            tuning = tune(
                index, queries, qrels, metric=metric, k1=[0, 1, 3], b=[0, 1], extend=False
            )
            self.assertEqual(len(tuning.grid), 6)
            self.assertEqual(tuning.best.score, max(cell.score for cell in tuning.grid))
            for cell in (*tuning.grid, tuning.default):
                run = run_queries(index.with_params(k1=cell.k1, b=cell.b), queries)
                self.assertAlmostEqual(cell.score, evaluate(run, qrels, [metric])[metric])

    def test_the_grid_grows_past_an_edge_and_a_real_gain_is_called_real(self):
        # The right answer repeats one term, and beats a rival that has both only at a high k1.
        docs, queries, qrels = {}, {}, {}
        for n in range(30):
            docs[f"right{n}"], docs[f"rival{n}"] = f"a{n} " * (4 + n % 6), f"a{n} b{n}"
            docs[f"other{n}"] = f"b{n}"
            queries[str(n)], qrels[str(n)] = f"a{n} b{n}", {f"right{n}": 1}
        index = Index(docs, tokenizer="whitespace", b=0)
        tuning = tune(index, queries, qrels, metric="R@1", k1=[0, 1.5], b=[0])
        self.assertEqual((tuning.best.k1, tuning.best.score, tuning.is_real), (2.25, 1, True))
        self.assertEqual([cell.k1 for cell in tuning.grid], [0, 1.5, 2.25, 3.375])

    def test_a_gain_on_the_choosing_queries_alone_is_not_real(self):
        tuning = tune(*random_collection(3))
        self.assertGreater(tuning.best.score, tuning.default.score)
        self.assertLess(tuning.gain.value, tuning.best.score - tuning.default.score)
        self.assertFalse(tuning.is_real)


class CompareTest(Case):
    def test_a_flip_with_its_reasons(self):
        index = Index(
            {"long": "a " * 9, "both": "a b c", "x": "b", "y": "z"}, tokenizer="word", b=0
        )
        queries, qrels = {"1": "a b", "2": "z"}, {"1": {"both": 1}, "2": {"y": 1}}
        result = compare(
            index.with_params(k1=9), index.with_params(k1=0), queries, qrels, metric="R@1"
        )
        self.assertEqual((result.a, result.b, result.difference.value), (0.5, 1, 0.5))
        self.assertEqual((result.same_first, result.first_hit_length), (0.5, (5, 2)))
        self.assertEqual(
            (result.won, result.lost), ([("1", "a b", ("long", 0.5, 9), ("both", 1, 1))], [])
        )
        self.assertAlmostEqual(result.kendall_tau, 0)
        self.assertAlmostEqual(result.largest_score_difference, 1.8 * 0.6931471805599453)

    def test_frequent_terms_as_stop_words(self):
        index = without_frequent_terms(Index(["a b", "a c", "a c", "d"], tokenizer="word"), 0.5)
        self.assertEqual(index.tokenizer.query("a b c"), ["b", "c"])


class OtherPeoplesFormsTest(Case):
    def test_a_run_as_a_mapping_and_map_s_depth(self):
        scores = {f"d{n}": -n for n in reversed(range(1001))}
        for doc, expected in (("d1", 0.5), ("d999", 0.001), ("d1000", 0)):
            self.assertEqual(evaluate({"q": scores}, {"q": {doc: 1}}, ["MAP"]), {"MAP": expected})

    def test_a_trec_grade_with_a_decimal_point(self):
        queries, qrels = self.file("q.csv", "id,query\n1,tea"), self.file("qrels", "1 0 d 1.0\n")
        self.assertEqual(load_collection(queries=queries, qrels=qrels).qrels, {"1": {"d": 1}})
