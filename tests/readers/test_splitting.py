from random import Random

from purebm25 import Index
from purebm25.readers import read_documents, split_documents

from ..support import Case


class SplittingTest(Case):
    def test_pieces_are_in_bounds_and_lose_nothing(self):
        random = Random(1)
        for _ in range(300):
            text = "".join(random.choices(["word", "가", " ", ". ", "\n", "\n\n", "。"], k=90))
            size = random.randint(1, 60)
            overlap, covered, end = random.randrange(size), set(), 0
            for piece in split_documents({"a": text}, size=size, overlap=overlap):
                start, length = piece["offset"], len(piece["text"])
                self.assertEqual(text[start : start + length], piece["text"])
                self.assertTrue(0 < length <= size and start >= end - overlap)
                covered.update(range(start, end := start + length))
            self.assertLessEqual({at for at, c in enumerate(text) if not c.isspace()}, covered)

    def test_cuts_fall_at_paragraph_and_sentence_ends(self):
        text = "One two. Three.\n\nFour five. Six seven! Eight nine ten."
        pieces = list(split_documents([{"id": 7, "text": text, "team": "hr"}], size=28))
        texts = ["One two. Three.", "Four five. Six seven!", "Eight nine ten."]
        self.assertEqual([piece["text"] for piece in pieces], texts)
        expected = {"id": "7#2", "text": texts[1], "team": "hr", "source": 7, "parent": 7}
        self.assertEqual(pieces[1], {**expected, "offset": 17})
        overlapping = list(split_documents([text], size=28, overlap=12))
        self.assertEqual(overlapping[-1]["text"], "Six seven! Eight nine ten.")
        self.assertRaisesRegex(ValueError, "overlap", split_documents, [], size=5, overlap=5)

    def test_context_stays_within_a_source(self):
        index = Index(split_documents({"a": "one. two. six.", "b": "ten. few."}, size=5))
        index.update([{**index["a#2"], "text": "new."}])
        self.assertEqual([r["text"] for r in index.context("a#3", 5, 5)], ["one.", "new.", "six."])
        self.assertEqual([r["id"] for r in index.context("b#1", after=0)], ["b#1"])
        path = self.file("a.txt", "one.\ntwo.\n\nsix.")
        index = Index(read_documents(path, self.file("b.txt", "ten."), size=5))
        self.assertEqual([r["line"] for r in index.context(f"{path}:4", 9, 9)], [1, 2, 4])
