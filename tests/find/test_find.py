"""`find` and `Results`, against a plain implementation on words that need no rules."""

import math
import pickle
from collections import Counter
from random import Random
from unittest import mock

import purebm25
from purebm25 import Index, Tokenizer
from purebm25.find import ordering, reranking

from ..support import VARIANTS, Case, ids, plain_scores, random_corpus, random_tokens


def in_letters(tokens):
    """t12 would be a name with parts, and tcd is one word."""
    return [token.translate(str.maketrans("0123456789", "bcdfghjkmn")) for token in tokens]


def plain_matches(docs, words, share):
    counts = {word: sum(word in doc for doc in docs) for word in words}
    weights = {w: math.log(1 + (len(docs) - n + 0.5) / (n + 0.5)) for w, n in counts.items()}
    held = [sum(weight for word, weight in weights.items() if word in doc) for doc in docs]
    return [at for at, h in enumerate(held) if h and h >= share * sum(weights.values()) - 1e-9]


class PlainTest(Case):
    def record(self, random, tokens):
        record = {"text": " ".join(tokens), "tags": random.sample("abc", random.randrange(3))}
        prices = [1, 2.5, "100", random.randrange(99)]
        return {**record, "price": random.choice(prices)} if random.random() < 0.8 else record

    def test_everything_that_results_can_do(self):
        for seed, variant in enumerate(VARIANTS):
            random = Random(seed)
            docs = list(map(in_letters, random_corpus(random, 260, 40, 12)))
            records = [self.record(random, doc) for doc in docs]
            index = Index(records[:230] + [{"id": "x", "text": "tc"}], variant=variant)
            index.add(records[230:])  # so that there are two segments, and a dead document
            index.remove("x")
            for _ in range(8):
                with self.subTest(variant), mock.patch.object(ordering, "BATCH", 5):
                    self.check(random, index, docs, records)

    def check(self, random, index, docs, records):
        words = in_letters(random_tokens(random, random.randint(1, 5), 45))
        match, share = random.choice([("any", 0), ("all", 1), (0.3, 0.3), (0.7, 0.7)])
        where = random.choice([None, {"tags": "a"}, lambda m: "a" in m["tags"]])
        barred = in_letters(random_tokens(random, random.randrange(2), 20))
        allowed = [
            at
            for at, record in enumerate(records)
            if (not where or "a" in record["tags"]) and not set(barred) & set(docs[at])
        ]
        expected = [allowed[at] for at in plain_matches([docs[at] for at in allowed], words, share)]

        def find():
            return index.find(" ".join(words), match=match, where=where, must_not=barred)

        hits, paged = list(find()), find()
        self.assertEqual((sorted(ids(hits)), len(find())), (expected, len(expected)))
        self.assertEqual([hit for at in range(0, 280, 7) for hit in paged[at : at + 7]], hits)
        self.assertEqual((find()[25:40], find()[-3:]), (hits[25:40], hits[-3:]))
        scores = [hit.score for hit in hits]
        self.assertEqual(scores, sorted(scores, reverse=True))
        plain, rest = plain_scores(docs, words, index.variant), hits[reranking.DEPTH :]
        self.assert_close([hit.score for hit in rest], [plain[hit.id] for hit in rest])

        tags = Counter(tag for hit in hits for tag in hit.metadata["tags"])
        self.assertEqual(
            list(find().facets("tags").items()), sorted(sorted(tags.items()), key=lambda t: -t[1])
        )
        priced = [hit for hit in hits if "price" in hit.metadata]
        unpriced = [hit for hit in hits if "price" not in hit.metadata]
        for reverse in (False, True):
            in_order = sorted(priced, key=lambda h: float(h.metadata["price"]), reverse=reverse)
            self.assertEqual(list(find().sorted_by("price", reverse)), in_order + unpriced)
        firsts = {hit.metadata.get("price", -hit.id - 1): hit for hit in reversed(hits)}
        best, one_per = [hit for hit in hits if hit in firsts.values()], find().one_per("price")
        self.assertEqual((len(one_per), list(one_per)), (len(best), best))
        self.assertEqual(set(one_per.facets("price").values()) - {1}, set())
        self.assertEqual(ids(one_per.sorted_by("id", reverse=True)), sorted(ids(best))[::-1])


class WordsTest(Case):
    def test_a_document_holds_a_word_whatever_its_particle_inflection_or_spacing(self):
        for query, text, is_held in (
            ("무선키보드", "무선 키보드를 샀다", True),
            ("무선 키보드를", "무선키보드 판매", True),
            ("무선 키보드", "무료 키보드", False),
            ("세월호", "세월이 흐른다", False),
            ("연차휴가 신청", "연차 휴가를 신청했다", True),
            ("책을 어디서 빌리다", "책의 표지를 빌렸다", True),
            ("책", "책임", False),
            ("같은", "같은 색", True),
            ("연차 신청은 어떻게 하나요", "연차 신청", True),
            ("읽는", "읽었다", True),
            ("정의", "어느 정도", False),
            ("새 차", "새차를 샀다", True),
            ("5만원", "50,000원", True),
            ("5만원", "5개월", False),
            ("10.0.3.9", "10.0.9.3", False),
            ("What is running?", "he ran", True),
            ("e-mail server", "email servers", True),
            ("helpdesk hours", "help desk hour", True),
            ("O'Connell", "oconnell", True),
            ("北京首都", "首都是北京", True),
            ("北京首都", "北京很大", False),
            ("Regierungen", "Die Regierung ist nicht da", True),
        ):
            with self.subTest(query=query, text=text):
                self.assertEqual(len(Index([text]).find(query, match="all", fuzzy=False)), is_held)

    def test_a_noun_that_ends_like_a_particle_is_not_its_first_syllable(self):
        texts = [
            "3회 이상 일정",
            "주간회의를 여는 일정",
            "서울에서 온 손님",
            "온도 조절",
            "32평 아파트",
        ]
        index = Index([*texts, "평가를 받다", "물을 끓인다", "물이 차다", "책을 샀다"])
        for query, expected in (
            ("회의", [1]),
            ("온도", [3]),
            ("평가", [5]),
            ("물이", [7, 6]),
            ("책도", [8]),
        ):
            self.assertEqual(ids(index.find(query)), expected, query)
            self.assertEqual(ids(index.search(query)), expected, query)
        self.assertEqual(ids(index.find("회의 일정", match="all")), [1])
        self.assertEqual(ids(index.find("일정 -회의", syntax=True)), [0])
        self.assertEqual(ids(index.find("책의 샀다", match="all")), [8])
        wider = index.with_params(synonyms={"회의": "손님"})
        self.assertEqual(sorted(ids(wider.find("회의"))), [1, 2])

    def test_a_word_that_no_document_holds_is_searched_by_its_parts(self):
        index = Index(["연차 규정", "신청 방법", "신발 연습"])
        results = index.find("연차신청")
        self.assertEqual((sorted(ids(results)), results.corrected), ([0, 1], {}))
        self.assertEqual(len(index.find("연차신청", match="all")), 0)

    def test_synonyms_and_other_tokenizers(self):
        index = Index(["paid vacation", "paid"], tokenizer=Tokenizer(synonyms={"pto": "vacation"}))
        self.assertEqual(ids(index.find("paid pto", match="all")), [0])
        index = Index(["a-b c", "a b"], tokenizer="whitespace")
        self.assertEqual(ids(index.find("c a-b", match="all")), [0])

    def test_syntax_is_read_only_when_asked_for_and_never_fails(self):
        index = Index(["red car", "car red", "red bikes", "blue car"])
        for text, expected in (
            ('"red car"', [0]),
            ("“red car” bike", [0]),
            ("+cars red", [0, 1, 3]),
            ("red -bike", [0, 1]),
            ('car -"red car"', [1, 3]),
            ("-red", [3]),
            ('"bike', [2]),
        ):
            self.assertEqual(sorted(ids(index.find(text, syntax=True))), expected, text)
        self.assertEqual(len(index.find("red -bike")), 3)
        random = Random(1)
        for _ in range(400):
            text = "".join(
                random.choices(['"', "+", "-", " ", "red", "ㄴ", "노", "\u200b", "(", "1"], k=6)
            )
            results = index.find(text, syntax=True, prefix=random.random() < 0.5)
            self.assertEqual(len(list(results)), len(results), text)

    def test_blank_text_is_every_document_in_insertion_order(self):
        index = Index([{"text": "x", "n": n % 2} for n in range(200)])
        index.update({1: {"text": "y", "n": 1}})
        self.assertEqual(ids(index.find(" ", where={"n": 1})), list(range(1, 200, 2)))
        self.assertEqual((len(index.find("?!")), ids(Index([["a"]]).find(""))), (0, [0]))

    def test_results_keep_their_state_and_check_their_arguments(self):
        index = Index(["tea", "tea pot"])
        results = index.find("tea")
        index.remove(0)
        self.assertIsInstance(results, purebm25.Results)
        self.assertEqual((len(results), results[0].id, results[-1].id), (2, 0, 1))
        self.assertEqual(pickle.loads(pickle.dumps(results[:])), list(results))
        self.assertRaises(IndexError, results.__getitem__, 2)
        self.assertRaisesRegex(ValueError, "share", index.find, "tea", match=1.5)
        self.assertRaisesRegex(TypeError, "tokens", index.find, ["tea"])

    def test_values_sort_and_group_as_a_person_would_have_them(self):
        names = ["Zebra", "apple", "Éclair", "Mango"]
        results = Index([{"text": "", "name": name} for name in names]).find("").sorted_by("name")
        self.assertEqual(ids(results), [1, 2, 3, 0])
        results = Index([{"text": "", "n": n} for n in ("", " ", None, 5, "5", "05")]).find("")
        self.assertEqual(
            (ids(results.one_per("n")), len(results.one_per("n"))), ([0, 1, 2, 3, 5], 5)
        )
        self.assertEqual((results.facets("n")[5], "5" in results.facets("n")), (2, False))

    def test_highlights_in_any_searched_field(self):
        index = Index([{"title": "연차 안내", "text": "규정", "team": "hr"}])
        self.assertEqual(index.find("연차를").highlight(0, "title"), [(0, 2)])
        self.assertEqual(index.highlight("안내", 0, field="title"), [(3, 5)])
        self.assertRaisesRegex(ValueError, "not searched", index.highlight, "hr", 0, "team")


class SecondStageTest(Case):
    def assert_lifts(self, signal, documents, query):
        """BM25 does not put the last document first, and this signal does."""
        index = Index(documents)
        results, last = index.find(query), len(documents) - 1
        self.assertEqual((index.search(query)[0].id != last, results[0].id), (True, last))
        self.assertGreater(results.signals(last)[signal][0], results.signals(0)[signal][0])

    def test_title(self):
        others = [
            {"title": f"일본 제{n}함대", "text": "일본 해군은 일본의 함대"} for n in range(20)
        ]
        self.assert_lifts(
            "title", [*others, {"title": "일본", "text": "동아시아의 섬나라"}], "일본"
        )

    def test_a_shared_title_counts_as_far_as_it_makes_up_the_query(self):
        passages = [{"title": "leave", "text": text} for text in ("by email", "by form")]
        others = [{"title": "card", "text": "a lost card"}, {"text": "leave lost property here"}]
        index = Index([*passages, *others])

        def title(query, doc_id):
            return index.find(query).signals(doc_id)["title"][0]

        self.assertEqual((title("leave", 0), title("lost card property", 2)), (1, 1))
        self.assertTrue(0 < title("leave lost property", 0) < 0.2)

    def test_sentence_and_neighbours(self):
        self.assert_lifts(
            "sentence", ["red one two. three four car", "red one two three four car."], "red car"
        )
        self.assert_lifts("neighbours", ["car one two red", "one two red car"], "red car")

    def test_a_word_as_it_was_typed(self):
        self.assert_lifts("typed", ["universal", "on how the universe began"], "universe")
        scores = [hit.score for hit in Index(["연차를 신청", "연차는 신청"]).find("연차를 신청")]
        self.assertEqual(scores[0], scores[1])

    def test_each_signal_has_its_weight(self):
        index = Index([{"title": "red", "text": "red cars. one car"}, "a car. all red", "blue"])
        results = index.find("red car")
        weights = {"title": 1.5, "sentence": 1.2, "neighbours": 0.8, "repeats": 1.0, "typed": 1.0}
        bm25 = index.scores("red car")
        for hit in results:
            bonus = sum(value * weights[name] for name, (value, _) in results.signals(hit).items())
            self.assertAlmostEqual(hit.score, bm25[hit.id] + max(bm25) * bonus)
