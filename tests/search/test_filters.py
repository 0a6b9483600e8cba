import datetime
import unicodedata
from random import Random

from purebm25 import Index
from purebm25.text import phrases

from ..support import Case, ids


class WhereTest(Case):
    def setUp(self):
        self.index = Index(
            [
                {"text": "tea tea", "year": 2023, "tags": ["hot", "green"]},
                {"text": "tea", "year": 2024, "tags": ["hot", ("a", [])], "extra": {"a": 1}},
                {"text": "tea pot lid", "year": 2025, "tags": "green"},
                {"text": "tea cup and saucer"},
            ]
        )

    def test_equality_membership_and_predicates(self):
        for where, expected in (
            ({"year": 2025}, [2]),
            ({"year": [2024, 2025]}, [1, 2]),
            ({"year": []}, []),
            ({"year": {"x": 2024}.values()}, [1]),
            ({"year": "2024"}, []),
            ({"tags": "green"}, [0, 2]),
            ({"tags": {"hot"}, "year": 2024}, [1]),
            ({}, [0, 1, 2, 3]),
            ({"yaer": 1}, []),
            ({"id": [3, 1, "x"]}, [1, 3]),
            ({"year": {"gt": 2023}}, [1, 2]),
            ({"year": {"gte": 2023, "lt": 2025}, "tags": {"lte": "green"}}, [0]),
            (lambda metadata: metadata.get("year", 0) > 2023, [1, 2]),
        ):
            with self.subTest(where=where):
                self.assertEqual(ids(self.index.search("tea", 4, where=where)), expected)
                self.assertEqual(self.index.select(where), expected)

    def test_many_queries_share_a_filter_that_can_be_read_only_once(self):
        found = self.index.search_many(["tea", "tea"], where={"year": iter([2024])})
        self.assertEqual(list(map(ids, found)), [[1], [1]])

    def test_dates_with_the_year_first_compare_and_sort_however_they_are_written(self):
        values = ["2024. 10. 5.", "2024/02/01", "2024년 1월 31일", "2024.3.1 09:00", "2024-02-02"]
        index = Index([{"text": "", "v": value} for value in values])
        self.assertEqual(index.select({"v": {"gte": "2024-02", "lte": "2024-03-01"}}), [1, 3, 4])
        self.assertEqual(index.select({"v": {"lt": "2024/2"}}), [2])
        self.assertEqual(ids(index.find("").sorted_by("v")), [2, 1, 4, 3, 0])

    def test_a_day_as_a_bound_takes_in_all_its_hours(self):
        values = ["2024-06-30 09:00", datetime.datetime(2024, 6, 30, 9), "2024-07-01 00:00"]
        index = Index([{"text": "", "v": value} for value in values])
        for day in ("2024-06-30", datetime.date(2024, 6, 30)):
            for bound, expected in (("lte", [0, 1]), ("gt", [2]), ("gte", [0, 1, 2]), ("lt", [])):
                self.assertEqual(index.select({"v": {bound: day}}), expected)
        self.assertEqual(index.select({"v": {"lt": "2024-06-30 09:01"}}), [0])

    def test_ranges_compare_dates_with_their_text_and_numbers_with_theirs(self):
        values = [datetime.date(2024, 6, 30), "2024-07-01", "12,000", "900", 950.5, None, {}]
        index = Index([{"text": "", "v": value} for value in values])
        self.assertEqual(index.select({"v": {"gte": "2024-01-15", "lt": "2024-07"}}), [0])
        self.assertEqual(index.select({"v": {"gt": values[0], "lt": "2025"}}), [1])
        self.assertEqual(index.select({"v": {"gt": 900}}), [2, 4])

    def test_a_key_that_no_document_has_any_more(self):
        index = Index([{"text": "tea", "team": "hr"}, "tea"])
        index.remove(0)
        for each in (index, Index()):
            self.assertEqual(each.search("tea", where={"team": "hr"}), [])

    def test_paths_compare_in_nfc_and_with_slashes(self):
        index = Index([{"text": "", "path": "notes/연차.md"}])
        self.assertEqual(
            index.select({"path": unicodedata.normalize("NFD", "notes\\연차.md")}), [0]
        )

    def test_where_applies_beside_a_korean_must(self):
        index = Index([{"text": "법인카드 한도", "n": n} for n in range(3)])
        self.assertEqual(ids(index.search("한도", must="법인카드", where={"n": 1})), [1])

    def test_mistakes(self):
        search = self.index.search
        self.assertRaisesRegex(TypeError, "function", search, "tea", where={"year": {"$gt": 1}})
        self.assertRaises(TypeError, search, "tea", where="year")
        self.assertRaises(TypeError, search, "tea", where={"year": bool})
        self.assertRaisesRegex(ValueError, "blank", search, "tea", must=" ")


class PhraseTest(Case):
    def test_phrases_match_the_normalised_text(self):
        for phrase, text, expected in (
            ("카드", "법인카드를", True),
            ("카드", "카메라", False),
            ("카드", unicodedata.normalize("NFD", "카드"), True),
            ("red car", "Red \n car", True),
            ("red car", "red carpet", False),
            ("red car", "bored car, red car", True),
            ("red car", "bored car", False),
            ("api", "ＡＰＩ를", True),
            ("don't", "Don’t", True),
            ("C", "C++ and C#", False),
            ("3조", "제13조", False),
            ("猫", "黒い猫が", True),
            ("น้ำ", "ที่น้ำดื่ม", True),
            ("कित", "किताब", False),
        ):
            with self.subTest(phrase=phrase, text=text):
                index = Index([f"x {text}"])
                self.assertEqual(bool(index.search("x", must=phrase)), expected)
                self.assertEqual(bool(index.search("x", must_not=[phrase])), not expected)

    def test_the_postings_never_rule_out_a_text_that_has_the_phrase(self):
        random = Random(1)
        pieces = [*"카드들의는에서를물책1a )", "했다", "에서는"]
        texts = ["x " + "".join(random.choices(pieces, k=12)) for _ in range(150)]
        index = Index(texts)
        for _ in range(400):
            phrase = "".join(random.choices("카드들의는에서를물책했다", k=random.randint(2, 3)))
            expected = [at for at, text in enumerate(texts) if phrase in text]
            self.assertEqual(sorted(ids(index.search("x", 150, must=phrase))), expected)

    def test_overlapping_matches_take_linear_time_and_none_is_passed_over(self):
        index = Index(["x " + "a" * 400_000, "x " + "ab " * 100_000 + "a"])
        self.assertEqual(index.search("x", must="a" * 200_000), [])
        self.assertEqual(ids(index.search("x", must="ab " * 50_000 + "a")), [1])
        random = Random(2)
        for _ in range(2000):
            text, phrase = ("".join(random.choices("ab", k=size)) for size in (14, 3))
            expected = [at for at in range(14) if text.startswith(phrase, at)]
            self.assertEqual(list(phrases._occurrences(phrase, text)), expected)

    def test_titles_count_and_token_lists_match_single_tokens(self):
        index = Index([{"title": "red", "text": "car x"}, ["x", "red car"], ["x", "red"]])
        self.assertEqual(sorted(ids(index.search(["x"], must="red"))), [0, 2])
        self.assertEqual(
            list(map(ids, index.search_many([["x"]] * 2, must=iter(["red car"])))), [[1], [1]]
        )
