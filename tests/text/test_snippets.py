import unicodedata

from purebm25 import Index

from ..support import Case


class HighlightTest(Case):
    def test_spans_point_into_the_original_text(self):
        meeting = unicodedata.normalize("NFD", "회의록")
        for tokenizer, text, query, expected in (
            ("auto", "도시의 도서관에서 책을 책임", "도서관은 책", ["도서관", "책"]),
            ("auto", f"어제 {meeting}을", "회의록", [meeting]),
            (
                "auto",
                "ß İzmir (Straße), ＧＰＵ를",
                "izmir strasse gpu",
                ["İzmir", "Straße", "ＧＰＵ"],
            ),
            ("auto", "ﬁ/cafe\u0301/x", "cafe", ["cafe\u0301"]),
            ("auto", "The dogs were running", "the dog runs", ["dogs", "running"]),
            ("auto", "parseHttpHeader()", "header", ["Header"]),
            ("auto", "연\u200b차를", "연차", ["연\u200b차"]),
            ("auto", "黒い猫がいる", "猫", ["猫"]),
            ("auto", "黒い猫と子猫", "猫 子猫", ["猫", "子猫"]),
            ("auto", "한도 1,000만원", "1000만원", ["1,000만원"]),
            ("auto", "пять книгами", "книга", ["книгами"]),
            ("word", "concat,Cat", "cat", ["Cat"]),
            ("whitespace", "a, a", "a", ["a"]),
            ("bigram", "abcd", "bcd", ["bcd"]),
            (lambda text: text.lower().replace("(", " ").split(), "x (Tea", "tea", ["Tea"]),
        ):
            with self.subTest(text):
                spans = Index([text], tokenizer=tokenizer).highlight(query, 0)
                self.assertEqual([text[start:end] for start, end in spans], expected)

    def test_the_snippet_is_where_most_distinct_terms_are(self):
        text = "kettle kettle kettle " + "filler " * 100 + "a red kettle here " + "filler " * 100
        snippet = Index([text]).snippet("red kettle", 0, width=40)
        self.assertEqual(snippet.text, "filler a red kettle here filler")
        self.assertEqual(text[snippet.start : snippet.end], snippet.text)
        self.assertEqual([snippet.text[a:b] for a, b in snippet.spans], ["red", "kettle"])

    def test_without_a_match_or_a_text(self):
        index = Index(["one two three", ["tea"]])
        self.assertEqual(index.snippet("tea", 0, width=9), ("one two", 0, 7, []))
        self.assertRaisesRegex(ValueError, "tokens", index.highlight, "tea", 1)
