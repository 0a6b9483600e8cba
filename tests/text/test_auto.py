"""The default tokenizer."""

import unicodedata
from collections import Counter
from random import Random

from purebm25 import Index, Tokenizer
from purebm25.text import auto, porter2
from purebm25.text.characters import normalize
from purebm25.text.scripts import default_word_terms, runs

from ..support import DATA, Case, ids, needs


def nfd(text):
    return unicodedata.normalize("NFD", text)


def parse(text):
    found = [run for piece in text.split() for run in runs(normalize(piece), default_word_terms)]
    return [term for _, _, terms in found for term in terms]


LATIN_PIECES = [*"aBs1.,.,-_&+# '/(\n\0\x1f\xa0\xadéÉÿþ²½´–’‑", "000", "++", "ing", "US"]
FOUND_BY = {
    "도서관에서 책을 빌렸다": ["도서관", "책", "도서관은 어디인가요?", "빌리다"],
    "API를 호출한다": ["api", "호출했습니다"],
    "연차휴가 신청": ["휴가"],
    "검사결과": ["결과"],
    "권한 안내": ["접근권한"],
    "대출이자": ["이자"],
    "an advertisement, colourful and centred": ["advertising", "centre", "centered"],
    "10² or 1½": ["10"],
    "전자결재 안내": ["결재", "전자 결재"],
    "삼성 전자 실적": ["삼성전자"],
    "고양이 사료": ["고양이", "고양이가"],
    "제주도 여행": ["제주도", "제주"],
    "물을 마신다": ["물"],
    "黒い猫がいる": ["猫", "猫はどこですか？"],
    "北京是中国的首都": ["首都", "中国的首都是什么"],
    nfd("회의록"): ["회의록"],
    "연\u200b차": ["연차"],
    "수입ㆍ수출": ["수입", "수출"],
    "किताब पानी": ["किताब", "किताबें"],
    "น้ำดื่มเย็น": ["น้ำ", "เย็น"],
    "ភាសាខ្មែរ": ["ខ្មែរ"],
    "မြန်မာစာ": ["မြန်မာ"],
    "كِتَاب": ["كتاب"],
    "İzmir": ["izmir", "IZMIR"],
    "Straße": ["strasse"],
    "ＧＰＵ": ["gpu"],
    "café": ["cafe", nfd("café")],
    "naive": ["naïve"],
    "книгами": ["книга"],
    "Die Regierungen der Länder": ["Wo ist die Regierung"],
    "parseHttpHeader": ["parseHttpHeader", "parsehttpheader", "header"],
    "max_retry_count": ["max_retry_count", "retry", "maxRetryCount"],
    "send e-mail": ["email"],
    "The Who played Leeds": ["The Who", "playing"],
    "To be or not to be": ["to be or not to be"],
    "IT 보안": ["IT"],
    "한도 1,000만원": ["1000만원"],
    "children wrote colours": ["child", "write", "color"],
    "١٢٣": ["123"],
    "🍕\ufe0f": ["🍕"],
    "lone \ud800 surrogate \0 nul": ["surrogate", "nul"],
}
ALPHABET = [
    *"aB3 -_.,'+#()가를은제조ㆍ猫かน้ำเİßéＧ㈜ﬁ\u0301\u200b\u1100\u1161\ud800\0",
    "'s",
    "The",
    "ing",
]


class FindingTest(Case):
    def test_each_document_is_the_first_hit_for_its_queries(self):
        index = Index({text: text for text in FOUND_BY})
        for text, queries in FOUND_BY.items():
            for query in queries:
                with self.subTest(query):
                    self.assertEqual(ids(index.search(query, 1)), [text])

    def test_near_twins_each_rank_their_own_first(self):
        for twins in (
            ["C++", "C#", "C"],
            ["제3조", "제3조의2", "제30조"],
            ["물리", "물가", "물"],
            ["bán", "bàn"],
            ["3.14", "314", "14.3"],
            ["かき", "がき"],
            ["결국", "결과"],
            ["parse a http header", "req.parseHttpHeader"],
            ["咖啡", "吗啡"],
            ["首乌", "何首乌"],
            ["いぬ", "いか"],
            ["사랑해", "언제나 사랑해"],
            ["John Smith", "Will Smith"],
            ["TAX LAW", "US TAX LAW"],
        ):
            index = Index([twin + " 설명" * at for at, twin in enumerate(twins)])
            for at, twin in enumerate(twins):
                self.assertEqual(index.search(twin)[0].id, at, twin)

    def test_what_a_query_leaves_out(self):
        tokenizer = Tokenizer()
        for query, same_as in (
            ("수도는 어디인가요?", "수도"),
            ("What is the capital of Peru?", "capital Peru"),
            ("WHAT IS THE CAPITAL", "capital"),
            ("How do I get WHO advice", "WHO advice"),
            ("it 보안", "it 보안"),
            ("the vitamin A", "vitamin A"),
            ("누구", "누구"),
            ("누가복음", "누가복음"),
        ):
            self.assertEqual(tokenizer.query(query), tokenizer(same_as))

    def test_particles_follow_the_sound_before_them(self):
        self.assertEqual(
            Tokenizer()("사과 국가를 학생들에게"), ["사", "사과", "국", "국가", "학", "학생"]
        )

    def test_a_name_after_a_dot_is_a_term(self):
        self.assertIn("maxretrycount", Tokenizer()("self.max_retry_count"))

    def test_respelling_keeps_a_family_together(self):
        for family in ("colour colourful colors", "organise organisational organization"):
            self.assertEqual(len(set(Tokenizer()(family))), 1)

    def test_english_gets_no_word_beginnings(self):
        self.assertEqual(Index(["the international café of Bern"]).search("internet"), [])


class MechanicsTest(Case):
    def test_shortcuts_give_what_the_full_parse_gives(self):
        random, split = Random(1), auto.Auto(None, set())
        for _ in range(12_000):
            alphabet = random.choice([ALPHABET, "abAB-'s1", "aÉéßЯя", "12년을제가(·)a猫"])
            chunk = "".join(random.choices(alphabet, k=random.randrange(7)))
            for piece in chunk.split():
                self.assertEqual(Counter(split.plain_terms(piece)), Counter(parse(piece)), piece)

    def test_latin_text_is_cut_where_the_full_parse_cuts_it(self):
        random, split = Random(4), auto.Auto(None, set())
        for _ in range(8000):
            pieces = random.choice([LATIN_PIECES, "aabAB1-_&.", ["1", "000", ",", ".", "-", "a"]])
            text = "".join(random.choices(pieces, k=random.randrange(9)))
            self.assertEqual(split.plain_terms(text), parse(text), repr(text))

    def test_an_invisible_character_does_not_part_a_number(self):
        self.assertEqual(Tokenizer()("1,\xad000 3.\xad14"), ["1000", "3.14", "3", "14"])

    def test_any_text_finds_itself_and_has_spans_within_it(self):
        random = Random(2)
        for _ in range(500):
            text = "".join(random.choices(ALPHABET, k=random.randrange(14)))
            index = Index([text])
            has_terms = bool(index.tokenizer(text))
            self.assertEqual(bool(index.search(text)), has_terms, repr(text))
            edges = [edge for span in index.highlight(text, 0) for edge in span]
            self.assertEqual(bool(edges), has_terms, repr(text))
            self.assertEqual(edges, sorted({edge for edge in edges if 0 <= edge <= len(text)}))

    def test_long_input_without_spaces(self):
        # Quadratic time on any of these would hold the suite up for many minutes.
        tokenizer = Tokenizer()
        for unit in (
            "가나",
            "a",
            "A",
            "aB",
            "1,",
            "1.",
            "1가",
            "_",
            "a-",
            "猫",
            "น้",
            "\u0301\u0316",
            "A\u0301",
        ):
            text = "x" + unit * 60_000
            self.assertTrue(0 < len(tokenizer(text)) <= 3 * len(text))
            self.assertTrue(tokenizer.query(text))

    def test_highlighting_a_long_run_with_itself(self):
        random = Random(3)
        text = "".join(chr(0x4E00 + random.randrange(3000)) for _ in range(60_000))
        self.assertEqual(Index([text]).highlight(Tokenizer()(text), 0), [(0, 60_000)])

    def test_the_word_cache_is_bounded(self):
        split = auto.Auto(None, set())
        split.documents.limit = 100
        split(" ".join(map(str, range(1000))) + " " + "x" * 100)
        self.assertLessEqual(len(split.documents), 100)
        self.assertNotIn("x" * 100, split.documents)


class Porter2Test(Case):
    def test_a_word_for_each_step(self):
        pairs = """caresses caress, ties tie, gas gas, agreed agre, hopping hop, hoping hope,
            cry cri,
            saying say, relational relat, generously generous, hopeful hope, adoption adopt,
            controlling control, skies sky, herring herring, dog's dog, analogies analog,
            general general, communing commune, innings inning, sayyid sayyid,
            feed feed, troubled troubl, formative format, fluently fluentli, debate debat,
            arsenal arsenal"""
        for word, stem in map(str.split, pairs.split(",")):
            self.assertEqual(porter2.stem(word), stem)

    @needs(data=True)
    def test_the_whole_snowball_vocabulary(self):
        folder = DATA / "snowball-english"
        words, stems = (
            (folder / name).read_text().split("\n") for name in ("voc.txt", "output.txt")
        )
        self.assertGreater(len(words), 42_000)
        self.assertEqual([(w, s) for w, s in zip(words, stems) if porter2.stem(w) != s], [])
