import copy
import pickle

from purebm25 import Index, Tokenizer, fuse

from .support import Case, ids, plain_scores


class DocumentsTest(Case):
    def test_every_form(self):
        records = iter(["tea", {"_id": "x", "text": "pot", "title": "tea", "year": 1}, ["tea"]])
        hits = sorted(Index(records).search("tea"), key=lambda hit: str(hit.id))
        expected = [(0, "tea", {}), (1, None, {}), ("x", "pot", {"title": "tea", "year": 1})]
        self.assertEqual([(hit.id, hit.text, hit.metadata) for hit in hits], expected)

    def test_a_generator_may_reuse_its_list(self):
        def documents(tokens):
            for tokens[:] in (["a"], ["b"]):
                yield tokens

        self.assertEqual(Index(documents([])).vocabulary(), {"a": 1, "b": 1})

    def test_it_reads_like_a_dict(self):
        index = Index({"b": "tea", 7: {"text": "pot", "year": 1}})
        self.assertEqual(
            (len(index), list(index), "b" in index, "7" in index), (2, ["b", 7], True, False)
        )
        self.assertEqual(index[7], {"id": 7, "text": "pot", "year": 1})
        self.assertRaisesRegex(KeyError, "'z'", index.__getitem__, "z")

    def test_no_id_is_given_twice(self):
        index = Index(["a", {"id": 0, "text": "b"}, {"id": 3, "text": "c"}])
        self.assertEqual(list(index), [1, 0, 3])
        index.remove([1, 3])
        self.assertEqual(index.add(["d", "e"]), [2, 4])

    def test_errors_name_the_value(self):
        nan, inf = float("nan"), float("inf")
        for error, message, documents, options in (
            (TypeError, r"\['tea'\]", "tea", {}),
            (TypeError, "one record", {"text": "tea"}, {}),
            (TypeError, "position 1 is None", ["tea", None], {}),
            (TypeError, "'x' is None", [{"id": "x", "text": None}], {}),
            (TypeError, "not 5", [["tea", 5]], {}),
            (TypeError, r"not \['a'\]", [[["a"]]], {}),
            (TypeError, "True", [{"id": True, "text": ""}], {}),
            (TypeError, "list of strings", ["tea"], {"tokenizer": str.lower}),
            (TypeError, "'1'", [], {"k1": "1"}),
            (ValueError, "'body'", [{"body": "tea"}], {}),
            (ValueError, "'x' is given twice", [{"id": "x", "text": ""}] * 2, {}),
            (ValueError, "k1.*-1", [], {"k1": -1}),
            (ValueError, "k1.*nan", [], {"k1": nan}),
            (ValueError, "k1.*inf", [], {"k1": inf}),
            (ValueError, "b .*1.5", [], {"b": 1.5}),
            (ValueError, "'bm26'.*lucene", [], {"variant": "bm26"}),
            (ValueError, "'mecab'.*bigram", [], {"tokenizer": "mecab"}),
            (ValueError, "1.5", [], {"fields": {"title": 1.5}}),
            (ValueError, "nothing to search", [], {"fields": {}}),
        ):
            with self.subTest(message):
                self.assertRaisesRegex(error, message, Index, documents, **options)

    def test_query_errors(self):
        self.assertRaisesRegex(TypeError, "token lists", Index([["tea"]]).search, "tea")
        self.assertEqual(ids(Index([["tea"]], tokenizer="auto").search("Tea")), [0])
        index = Index(["tea"])
        for query in (None, b"tea", [1], [["tea"]]):
            self.assertRaisesRegex(TypeError, "a query must be", index.search, query)
        self.assertRaisesRegex(TypeError, "search", index.search_many, "tea")
        self.assertRaisesRegex(ValueError, "limit", index.search, "a " * 2_000_001)

    def test_callers_cannot_change_the_index_by_accident(self):
        record = {"text": "tea", "year": 1}
        index = Index([record, "tea"])
        record["year"] = 2
        for hit in index.search("tea"):
            hit.metadata["year"] = 3
        self.assertEqual([hit.metadata for hit in index.search("tea")], [{"year": 1}, {}])

    def test_fields_are_weighted_before_saturation(self):
        records = [
            {"title": "a b", "text": "a c", "tags": ["d", "e"]},
            {"text": "a a d", "note": "b"},
        ]
        index = Index(records, tokenizer="whitespace", fields={"title": 3, "text": 1, "tags": 2})
        docs = ["a b a b a b a c d e d e".split(), "a a d".split()]
        self.assert_close(index.scores("a b d"), plain_scores(docs, ["a", "b", "d"]))
        self.assertEqual(ids(Index([{"name": "tea"}], fields={"name": 1}).search("tea")), [0])


class CopiesTest(Case):
    def test_with_params_is_independent_and_does_not_tokenize(self):
        calls = []
        index = Index(["a b", "a a c"], tokenizer=lambda text: calls.append(text) or text.split())
        other = index.with_params(k1=2, variant="atire")
        self.assertEqual(calls, ["a b", "a a c"])
        docs = [["a", "b"], ["a", "a", "c"]]
        index.add(["c"])
        self.assert_close(other.scores("c"), plain_scores(docs, ["c"], "atire", 2))
        other.remove(1)
        self.assert_close(index.scores("c"), plain_scores([*docs, ["c"]], ["c"]))

    def test_pickle_and_copies_of_a_used_index(self):
        tokenizer = Tokenizer(synonyms={"차": "tea"})
        index = Index([{"text": "green tea", "n": 1}, {"text": "물", "n": 2}], tokenizer=tokenizer)
        expected = index.search("차", where={"n": 1})
        self.assertEqual(ids(expected), [0])
        for other in (pickle.loads(pickle.dumps(index)), copy.deepcopy(index), copy.copy(index)):
            self.assertEqual(other.search("차", where={"n": 1}), expected)
            other.remove(0)
            self.assertIn(0, index)


class ExplainTest(Case):
    def test_shares_sum_to_the_score(self):
        index = Index([["a", "a", "b"], ["b"], ["c", "c"]], variant="bm25+")
        query = ["a", "c", "a", "z", "b"]
        rows = index.explain(query, 0)
        self.assertEqual(
            [row[:4] for row in rows],
            [("a", 2, 2, 1), ("c", 1, 0, 1), ("z", 1, 0, 0), ("b", 1, 1, 2)],
        )
        self.assertEqual(rows[0].length_factor, 1.25)
        self.assertAlmostEqual(sum(row.share for row in rows), index.scores(query)[0], places=12)


class FusionTest(Case):
    def test_hits_with_other_ids(self):
        hits = Index({"a": "tea tea", "b": "tea pot"}).search("tea")
        self.assertEqual(fuse(hits, ["c", "b", "b"]), [("b", 2 / 62), ("a", 1 / 61), ("c", 1 / 61)])
        self.assertEqual(fuse([("a", 0.3)], [("a", 0.9)]), [("a", 2 / 61)])
        self.assertEqual(fuse(["a"], ["b"], constant=0, weights=[1, 3]), [("b", 3), ("a", 1)])

    def test_refusals(self):
        self.assertRaises(ValueError, fuse, ["a"], weights=[1, 2])
        self.assertRaises(TypeError, fuse, "abc")
        self.assertRaisesRegex(TypeError, "own argument", fuse, [["a"], ["b"]])
