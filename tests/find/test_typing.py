"""Half-typed and mistyped words."""

import io
import json
from random import Random

from purebm25 import Index
from purebm25.text import hangul

from ..support import ROOT, Case, ids

TEXTS = [
    "노트북을 대여한다",
    "노트 필기",
    "과일과 닭갈비, 괜찮은 의자",
    "값싼 쇠고기를 읽었다",
    "mechanical keyboards",
    "a key for running shoes",
    "rung of a ladder",
    "the international organisation went happily",
    "콘텐츠 제작과 중앙선거관리위원회",
]


def versions(texts):
    """Built, edited, and read from a file."""
    edited, file = Index(["zebra", *texts[:2]]), io.BytesIO()
    edited.remove([0, 1, 2])
    edited.add(dict(enumerate(texts)))
    edited.save(file)
    return Index(texts), edited, Index.load(io.BytesIO(file.getvalue()))


class KnownFailuresTest(Case):
    def test_queries_that_other_search_tools_get_wrong(self):
        for line in (ROOT / "tests" / "fixtures" / "queries.jsonl").read_bytes().splitlines():
            case = json.loads(line)
            for call in {case["call"], "find"}:
                with self.subTest(case["kind"], call=call):
                    ask = getattr(Index(case["documents"]), call)
                    hits = ask(case["query"], **case.get("options", {}))
                    self.assertEqual(hits[0].id if hits else None, case["first"])


class PrefixTest(Case):
    def test_every_keystroke_on_the_way_to_a_word_finds_it_and_marks_it(self):
        for index in versions(TEXTS):
            for at, text in enumerate(TEXTS):
                for word in text.replace(",", "").split():
                    keys = hangul.keys_of(word)
                    for typed in (hangul.typed(keys[:n]) for n in range(1, len(keys) + 1)):
                        results = index.find(typed, prefix=True)
                        self.assertIn(at, ids(results), (word, typed))
                        self.assertEqual(results.corrected, {})
                        spans, start = results.highlight(at), text.index(word)
                        self.assertTrue(any(a <= start < b for a, b in spans), (word, typed))

    def test_the_keystrokes_are_an_input_method_s(self):
        keys = hangul.keys_of("노트북")
        typed = [hangul.typed(keys[:n]) for n in range(1, 8)]
        self.assertEqual(typed, "ㄴ 노 놑 노트 노틉 노트부 노트북".split())
        self.assertEqual(
            [hangul.typed(keys) for keys in ("ㄷㅏㄹㄱ", "ㄷㅏㄹㄱㅗㅏ")], ["닭", "달과"]
        )

    def test_only_words_as_written_match(self):
        index = Index(TEXTS)
        for typed, expected in (("runni", [5]), ("노트부", [0]), ("keyb", [4]), ("rungi", [])):
            self.assertEqual(ids(index.find(typed, prefix=True, fuzzy=False)), expected)
        self.assertEqual(ids(index.find("key ", prefix=True)), [5])
        self.assertEqual(ids(index.find("shoes ke", prefix=True, match="all")), [5])

    def test_codes_numbers_and_other_ways_to_write(self):
        index = Index(
            ["rtx4090 card", "40 cats", "python 3.11.4", "50,000원", "무선 키보드", "keyboard"]
        )
        for typed, expected in (
            ("rtx40", 0),
            ("3.11", 2),
            ("50,0", 3),
            ("무선킵", 4),
            ("ｋｅｙ", 5),
        ):
            self.assertEqual(ids(index.find(typed, prefix=True, match="all")), [expected], typed)
        self.assertEqual(index.suggest("rtx4"), ["rtx4090"])
        self.assertEqual(len(Index(["Keyboard"], tokenizer=str.split).find("Keyb", prefix=True)), 1)

    def test_a_finished_word_outranks_its_completions(self):
        for word, longer in (("노트", "노트북"), ("key", "keyboard"), ("책", "책상")):
            texts = [{"title": longer, "text": f"{longer} {longer}"}] * 90
            results = Index([*texts, f"{word} " + "기타 " * 50]).find(word, prefix=True)
            self.assertEqual((results[0].id, len(results)), (90, 91))


class TyposTest(Case):
    def test_corrections(self):
        for index in versions(TEXTS):
            for typed, meant, first in (
                ("keybaords", "keyboards", 4),
                ("Mechnical", "mechanical", 4),
                ("ladderr", "ladder", 6),
                ("intrenatoinal", "international", 7),
                ("컨텐츠를", "콘텐츠를", 8),
                ("노트ㅂㄱ", "노트북", 0),
                ("중앙성거괸리위원회", "중앙선거관리위원회", 8),
                ("shxmqnr", "노트북", 0),
                ("ㅣㅁㅇㅇㄷㄱ", "ladder", 6),
                ("ㄷㄱㅂ", "닭갈비", 2),
            ):
                results = index.find(typed)
                self.assertEqual((results.corrected, ids(results[:1])), ({typed: meant}, [first]))
                self.assertTrue(results.highlight(first), typed)
                self.assertEqual(index.find(typed, fuzzy=False).corrected, {})

    def test_beside_a_likely_mistake(self):
        for typed, meant, texts in (
            ("populaton", "population", ["Aton"]),
            ("케잌", "케이크", ["케이블"]),
            ("회수", "횟수", ["회사"]),
            ("쥬스", "주스", []),
            ("ㄳ", "감사", []),
            ("cor", "책", []),
        ):
            self.assertEqual(Index([*texts, meant]).find(typed).corrected, {typed: meant})
        self.assertEqual(Index(["장미꽃이 핀다"]).find("꽃").corrected, {"꽃": "장미꽃"})

    def test_what_is_left_alone(self):
        index = Index([*TEXTS, "model x200a", "ladders latter", "노트북 가방", "가방끈"])
        for typed in (
            "kay",
            "rang",
            "x200b",
            "ladder2",
            "latter",
            "mchnicl",
            "노트필기",
            "shoesladder",
            "laddar2",
            "laddar@example.com",
        ):
            self.assertEqual(index.find(typed).corrected, {}, typed)

    def test_a_word_whose_parts_are_all_there_is_no_slip(self):
        self.assertEqual(Index(["연차신정"]).find("연차신청").corrected, {"연차신청": "연차신정"})
        self.assertEqual(Index(["연차신정", "연차", "청소"]).find("연차청소").corrected, {})
        self.assertEqual(Index(["연차신정", "연차", "신청"]).find("연차신청").corrected, {})
        self.assertEqual(Index(["handbooks", "hard", "books"]).find("hardbooks").corrected, {})

    def test_the_commoner_word_wins_a_tie(self):
        for common, rare in (("batter", "better"), ("better", "batter")):
            self.assertEqual(
                Index([rare, common, common]).find("bitter").corrected, {"bitter": common}
            )

    def test_in_a_sentence_a_correction_must_fit_the_other_words(self):
        index = Index(["the red wooden garden chair", "a small village"])
        self.assertEqual(index.find("red wooden garden pillage").corrected, {})
        self.assertEqual(index.find("red wooden garden chiar").corrected, {"chiar": "chair"})

    def test_a_syllable_finds_every_word_that_it_ends(self):
        results = Index(["김밥을", "비빔밥", "김밥", "밤"]).find("밥")
        self.assertEqual((results.corrected, sorted(ids(results))), ({"밥": "김밥"}, [0, 1, 2]))

    def test_a_thousand_unknown_words(self):
        random = Random(1)
        words = ["".join(random.choices("abcdefgh", k=10)) for _ in range(1000)]
        self.assertEqual(ids(Index(TEXTS).find(" ".join([*words, "ladder"]))), [6])


class SuggestTest(Case):
    def test_commonest_first_and_fitting_the_earlier_words(self):
        index = Index(
            ["노트북을 샀다", "노트북은", "노트 정리", "고양이", "Keyboard", "keyboard", "red key"]
        )
        self.assertEqual(index.suggest("놑"), ["노트북", "노트"])
        self.assertEqual(index.suggest("ㄱㅇ"), ["고양이"])
        self.assertEqual(index.suggest("KE", k=1), ["keyboard"])
        self.assertEqual(index.suggest("red k"), ["red key", "red keyboard"])
        self.assertEqual([index.suggest(text) for text in ("", "red ", "zz")], [[], [], []])

    def test_after_edits_the_words_are_those_of_a_fresh_build(self):
        random = Random(1)
        words = ["ke" + a + b for a in "bcdfg" for b in "klmnp"]
        docs = {n: " ".join(random.sample(words, 2)) for n in range(400)}
        index = Index(docs)
        for step in range(6):
            changed = {n: random.choice(words) for n in random.sample(list(docs), 30)}
            gone = random.sample(list(docs), 10)
            index.update(changed)
            index.remove(gone)
            docs = {n: text for n, text in {**docs, **changed}.items() if n not in gone}
            if step == 4:
                index.reorder(list(docs)[::-1])
                docs = {n: docs[n] for n in list(docs)[::-1]}
            fresh = Index(docs)
            self.assertEqual(index.suggest("ke", 9), fresh.suggest("ke", 9))
            self.assertEqual(index.find("ke", prefix=True)[:9], fresh.find("ke", prefix=True)[:9])

    def test_no_word_comes_from_a_removed_or_hidden_document(self):
        secret = {"id": "s", "text": "takeover running 인수합병", "open": False}
        records = [secret, *[{"text": "run 인수 합병 table", "open": True}] * 99]
        removed = Index(records)
        removed.remove("s")
        hidden = Index(records)
        for index, where in (
            (removed, None),
            (hidden, {"open": True}),
            (hidden, lambda m: m["open"]),
        ):
            self.assertEqual(
                [index.suggest(t, where=where) for t in ("ta", "runn", "인")],
                [["table"], [], ["인수"]],
            )
            for typed in ("takeovre", "runnnig", "ㅅ맫ㄷㅐㅍㄷㄱ"):
                self.assertEqual(index.find(typed, where=where).corrected, {}, typed)
        self.assertEqual(hidden.find("takeovre").corrected, {"takeovre": "takeover"})
