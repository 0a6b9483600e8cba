import io
import os
import signal
import sys
import unicodedata
import unittest
from unittest import mock

from purebm25 import Index, Tokenizer

from ..support import Case, ids, needs


class NamedTest(Case):
    def test_plain_tokenizers(self):
        for name, text, terms in (
            ("word", "Max_retry, e-mail 2x", ["max", "retry", "e", "mail", "2x"]),
            ("word", "किताब API를_É!", ["किताब", "api를", "é"]),
            ("whitespace", " A b,\tc ", ["A", "b,", "c"]),
            ("bigram", "가 B.", ["가 ", " B", "B."]),
            (lambda text: iter(text.split("/")), "a/b", ["a", "b"]),
        ):
            self.assertEqual(Tokenizer(name)(text), terms)

    def test_kiwi_without_kiwipiepy_says_how_to_install_it(self):
        with mock.patch.dict(sys.modules, kiwipiepy=None):
            self.assertRaisesRegex(ImportError, "pip install kiwipiepy", Index, tokenizer="kiwi")

    @needs("kiwipiepy")
    def test_kiwi(self):
        self.assertEqual(Tokenizer("kiwi")("책을 읽었다."), ["책", "을", "읽", "었", "다", "."])
        self.assertEqual(Tokenizer("kiwi-content")("API로 책을 읽었다."), ["api", "책", "읽"])
        index = Index(
            ["🍕 \ud800\0 도서관에서 책을 빌렸다", "물을 마신다", ""], tokenizer="kiwi-content"
        )
        file = io.BytesIO()
        index.save(file)
        loaded = Index.load(io.BytesIO(file.getvalue()))
        self.assertEqual(ids(loaded.search("도서관은 \ud800")), [0])
        self.assertEqual(loaded.highlight("도서관", 0), [(5, 8)])

    @needs("kiwipiepy")
    def test_kiwi_content_reads_text_as_people_write_it(self):
        text = unicodedata.normalize("NFD", "해리 포터와 마법사의 돌, ＡＢＣ #보드게임")
        index = Index([text], tokenizer="kiwi-content")
        for word in ("마법사", "abc", "보드게임"):
            spans = index.highlight(word, 0)
            found = unicodedata.normalize("NFKC", text[spans[0][0] : spans[-1][1]])
            self.assertEqual((ids(index.search(word)), found.lower()), ([0], word))

    @needs("kiwipiepy")
    @unittest.skipUnless(hasattr(os, "fork"), "needs fork")
    def test_kiwi_in_a_child_forked_after_the_parent_used_it(self):
        Index(["책을", "물을"], tokenizer="kiwi")
        if not (child := os.fork()):
            signal.alarm(60)
            os._exit(len(Index(["책을", "물을"], tokenizer="kiwi").search("을")))
        self.assertEqual(os.waitpid(child, 0)[1], 2 << 8)


class AdaptingTest(Case):
    def test_stop_words_leave_queries_but_never_empty_them(self):
        index = Index(["회사 규정", "회사 식당", "Acme rules"]).with_params(
            stop_words=["회사", "ACME"]
        )
        self.assertEqual(ids(index.search("회사의 규정 acme")), [0])
        self.assertEqual(ids(index.search("회사")), [0, 1])
        self.assertEqual(Tokenizer("word", stop_words="The").query("the end"), ["end"])
        self.assertEqual(Tokenizer("bigram", stop_words=["b "]).query("ab c"), ["ab", " c"])

    def test_synonyms_apply_to_the_query(self):
        synonyms = {"주담대": "주택담보대출", "car": ["automobile", "van"], "차": "tea"}
        index = Index(
            ["주택담보대출 금리", "주말 대담", "vans", "tea"],
            tokenizer=Tokenizer(synonyms=synonyms),
        )
        self.assertEqual(index.search("주담대는?")[0].id, 0)
        self.assertEqual(ids(index.search("Cars")), [2])
        self.assertEqual(index.search("차이"), [])

    def test_own_stemmer(self):
        for base in ("auto", "word"):
            index = Index(
                ["Häuser 책", "running"], tokenizer=Tokenizer(base, stemmer=lambda w: w[:2])
            )
            self.assertEqual(ids(index.search("häx rux")), [1, 0])
            self.assertEqual(index.highlight("häx", 0), [(0, 6)])
