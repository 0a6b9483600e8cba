"""Each rule of the default tokenizer that keyword queries lean on, through `search`."""

from random import Random

from purebm25 import Index, Tokenizer
from purebm25.text.phrases import Phrase, comparable

from ..support import Case, ids

FINDS = """
    크다 키가 컸다 | 바쁘다 바빠서 | 보다 봤다 | 주다 줬어요
    마시다 마셨다 | 배우다 배웠다 | 춥다 추운 날 | 듣다 들었다
    걷다 걸어서 | 짓다 지었다 | 모르다 몰랐다 | 돕다 도와서
    만들다 만든 | 하얗다 하얀 눈 | 살다 삽니다 | 썼다 쓰고
    추워서 춥다 | 나라 우리나라는 | 결과 검사결과는 | 도로 고속도로의
    사랑 첫사랑 | 평가 재평가 | 라면 컵라면 | 물한잔 물 한 잔
    35000원 3만5천원 | 1.5억 150,000,000 | 2천원 2,000원 | 제12조의3 12조의3
    01012345678 010-1234-5678 | 010.1234.5678 01012345678 | v2.10 python2.10 | dangelo D’Angelo
    cpu CPUs | ネコ ねこ | 猫 我的猫 | login log in
    regierungen die Regierung ist
    cpus CPU | 025550199 (02) 555-0199 | kitaplar bu bir kitap"""
MISSES = """휴가 휴게실 | 정의 정도 | 바다 발을
    手机 机场 | ปลา ปาก | 3.1.4 3 or 1.4 | carpet a pet car"""


def pairs(table):
    return [
        item.strip().split(" ", 1) for line in table.strip().split("\n") for item in line.split("|")
    ]


class RulesTest(Case):
    def test_what_is_found(self):
        for query, text in pairs(FINDS):
            with self.subTest(query):
                self.assertEqual(ids(Index(["기타", text]).search(query)), [1])

    def test_a_part_of_a_word_makes_no_hit(self):
        for query, text in pairs(MISSES):
            with self.subTest(query):
                self.assertEqual(Index([text]).search(query), [])

    def test_a_helper_still_adds_to_the_score_on_every_path(self):
        for size in (3, 90, 900):
            index = Index(["세금 신고", "세월호", "세월호 세금", "기타 세상"] * size)
            for k in (2, 9999):
                hits = index.search("세월호", k)
                self.assertEqual({hit.id % 4 for hit in hits} - {1, 2}, set())
                self.assertEqual([hit.score for hit in hits], index.scores("세월호", ids(hits)))
            self.assertEqual(len(hits), 2 * size)
            self.assertEqual(len(index.search(index.tokenizer.query("세월호"), 9999)), 4 * size)

    def test_a_closed_compound_and_an_acronym_rank_first(self):
        self.assertEqual(Index(["help", "desk", "the helpdesk"]).search("help desk")[0].id, 2)
        self.assertEqual(Index(["first aid", "research on AIDS today"]).search("aids")[0].id, 1)

    def test_an_amount_outweighs_its_digits(self):
        self.assertEqual(Index(["1만 명", "15,000원"]).search("1만5천원")[0].id, 1)

    def test_a_text_with_an_english_phrase_has_its_sure_terms(self):
        random, tokenizer = Random(1), Tokenizer()
        pieces = [*"aBsSx1 -_.&+#'@é를ß", "ing", "Http", "ＡＢ", "\xad"]
        for _ in range(6000):
            text = "".join(random.choices(pieces, k=7))
            start = random.randrange(5)
            phrase = Phrase(comparable(text)[start : start + random.randint(2, 7)])
            if phrase.text and phrase.is_in(comparable(text)):
                self.assertLessEqual(
                    set(tokenizer.sure_terms(phrase.text)), set(tokenizer(text)), text
                )
