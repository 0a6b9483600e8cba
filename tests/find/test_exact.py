"""What `find` matches, against a slow matcher that reads every text; and what a filter hides."""

import gzip
import json
import re
import unicodedata
from collections import Counter
from itertools import islice
from random import Random

from purebm25 import Index
from purebm25.text import hangul, korean, words

from ..storage.test_saving import loaded, saved
from ..support import DATA, Case, ids, needs

NOUNS = """스트레스 리스트 레스토랑 카이로 카이사르 직무 무선 키보드 연차 휴가 회의실 대통령
    통령 고양이
    고양 사전 회사 박영수 박영주 아인슈타인 데이터 경기도 경기""".split()
OTHERS = """드러났다 그러나 드러난 전 사 새 책을 helpdesk help desk running keyboard Tachyon
    higher""".split()


def with_particle(random, noun):
    return random.choice([noun, noun, *korean.with_particles(noun)])


def made_up(random):
    picked = [with_particle(random, n) for n in random.sample(NOUNS, 3)] + random.sample(OTHERS, 2)
    random.shuffle(picked)
    text = " ".join(picked)
    if random.random() < 0.3:
        text = random.choice(NOUNS) + text if text[0] >= "가" else text
    return unicodedata.normalize("NFD", text) if random.random() < 0.1 else text


def has_noun(noun, text):
    text = unicodedata.normalize("NFC", text)
    return bool(re.search(noun + "|(?<![가-힣])" + r"\s*".join(noun), text))


def edited(random, texts):
    """An index of these, in many segments, that has had other documents too."""
    index = Index({f"gone{n}": random.choice(texts) + " 유령단어" for n in range(len(texts) // 9)})
    at = 0
    while at < len(texts):
        size = random.choice([1, 1, 5, len(texts) // 3])
        index.add({n: {"text": "임시", "team": 0} for n in range(at, min(at + size, len(texts)))})
        at += size
    for part in (range(0, len(texts), 2), range(1, len(texts), 2)):
        index.update({n: {"text": texts[n], "team": n % 3} for n in part})
    index.remove([doc_id for doc_id in index if isinstance(doc_id, str)])
    return index


class PlainMatcherTest(Case):
    def check(self, random, texts, nouns):
        index = edited(random, texts)
        for index in (index, loaded(saved(index))):  # noqa: B020
            for noun in nouns:
                team = random.choice([None, 1])
                results = index.find(noun, match="all", fuzzy=False, where=team and {"team": team})
                allowed = [n for n in range(len(texts)) if team in (None, n % 3)]
                expected = {n for n in allowed if has_noun(noun, texts[n])}
                found = ids(results)
                self.assertEqual((set(found) - expected, len(found)), (set(), len(results)), noun)
                written = {n for n in expected if noun in unicodedata.normalize("NFC", texts[n])}
                self.assertEqual(written - set(found), set(), noun)
                for hit in results[:5]:
                    marked = [hit.text[a:b] for a, b in results.highlight(hit)]
                    self.assertTrue(marked and all(has_noun(noun, m) for m in marked), noun)
                    self.assertGreater(hit.score, 0)

    def test_made_up_text(self):
        random = Random(1)
        nouns = [*NOUNS, "직무스트레스", "무선키보드", "연차휴가"]
        nouns = [noun for noun in nouns if korean.stem(noun) == noun]
        self.check(random, [made_up(random) for _ in range(300)], nouns)

    @needs(data=True)
    def test_real_text(self):
        with gzip.open(DATA / "kowiki" / "corpus.jsonl.gz") as file:
            texts = [json.loads(line)["text"] for line in islice(file, 600)]
        random = Random(2)
        nouns = sorted(set(re.findall("(?<![가-힣])([가-힣]{2,6})[을를] ", " ".join(texts))))
        # Where a noun's last syllable starts a suffix, a document may have no term for it.
        nouns = [noun for noun in nouns if not re.search(f"[{''.join(korean.SUFFIXES)}들]$", noun)]
        self.check(random, texts, random.sample(nouns, 150))

    def test_the_word_list_is_that_of_the_live_documents(self):
        random = Random(3)
        texts = [made_up(random) for _ in range(200)]
        expected = Counter(word for text in texts for word in words.words_in([text]))
        index = edited(random, texts)
        self.assertNotIn("유령".encode(), saved(index))
        for each in (index, loaded(saved(index))):
            snapshot, listed = each._versions.current(), Counter()
            for segment in snapshot.segments:
                listed.update(segment.contents.lexicon.all())
                listed.subtract(segment.dead_words(snapshot.settings))
            self.assertEqual(+listed, expected)

    def test_mostly_ascii_text_has_the_words_that_other_text_has(self):
        random = Random(4)
        others = [*"éİßＡ가日’—²\u0301\u0307\u00ad\u200b\xa0\ud800"]
        for _ in range(2000):
            pieces = [*"aBI3_ -.'+", "-\n", "xy", *random.sample(others, random.randrange(4))]
            text = "".join(random.choices(pieces, k=12))
            quick, plain = [words.words_in([text + rest]) for rest in (" " * 900, " ·" * 9)]
            self.assertEqual(quick, plain, ascii(text))


class RulesTest(Case):
    def found(self, query, texts, **options):
        return sorted(ids(Index(texts).find(query, match="all", **options)))

    def test_a_word_is_held_only_where_it_is_written(self):
        for query, holding, lacking in (
            ("스트레스", ["스트레스를", "직무스트레스", "스트 레스가"], ["리스트 레스토랑"]),
            ("카이로", ["카이로에서", "카이로", "카이로부터"], ["카이사르", "카이 이로"]),
            ("카이로는", ["카이로의", "카이로를"], ["카이사르는"]),
            ("김정은", ["김정은이", "김정은"], ["김정일"]),
            ("드러난다", ["드러났다", "드러나는", "드러남을"], ["그러나", "드러내다", "드러 나"]),
            ("먹는다", ["먹었다", "먹은", "먹으면"], ["먹구름", "주먹은"]),
            ("경기마다", ["경기를"], ["경마"]),
            ("사전", ["국어사전을", "사 전"], ["회사 전 직원"]),
            ("제", ["제 3"], ["제도를", "제도"]),
            ("maintenance", ["maintenance", "mainte-\nnance"], ["mainte or nance"]),
            ("helpdesk", ["help desks"], ["desk help"]),
            ("corn", ["corn"], ["corner shop"]),
            ("cheaper", ["cheap", "cheapest"], ["cheat"]),
            ("München", ["Muenchen"], ["Munich"]),
            ("PO-0042", ["PO-42"], ["PO-420"]),
            ("3.1", ["3ㆍ1절", "3·1 운동"], ["3 1"]),
            ("3.1절", ["3ㆍ1절", "3·1절에"], ["3·1 운동"]),
            ("6.25전쟁", ["6·25전쟁", "6·25 전쟁"], ["6·25"]),
            ("1000원", ["1,000원을", "1000 원", "값은 1,000이다"], ["1000명", "11000"]),
            ("샤를", ["샤를이", "샤를은"], ["샤워"]),
            ("브라만", ["브라만을", "브라만은"], ["브라우저"]),
            ("사과만", ["사과만을", "사과입니다"], ["사람"]),
            ("달리다", ["달리다가", "달렸다"], ["달력"]),
        ):
            found = self.found(query, [*holding, *lacking], fuzzy=False)
            self.assertEqual(found, list(range(len(holding))), query)

    def test_every_match_is_scored_and_marked(self):
        for query, text, marked in (
            ("where is the help desk", "the helpdesk is open", "helpdesk"),
            ("누가 그 긴 보고서를 언제 쓰나요 쓴다", "어제 썼다", "썼다"),
            ("남자의신", "게르만의 신, 남자", "남자"),
            ("일", "30일로서", "일"),
            ("스트레스", unicodedata.normalize("NFD", "ß 그 스트레스"), "스트레스"),
        ):
            results = Index([text]).find(query)
            ((start, end),) = results.highlight(0)
            self.assertEqual(unicodedata.normalize("NFC", text[start:end]), marked)
            self.assertGreater(results[0].score, 0)

    def test_a_word_that_is_held_only_by_chance_is_corrected(self):
        german = "Der Tachometer ist nicht im Auto"
        texts = [
            "아이 슈타인 이슈",
            "아인슈타인",
            "a tachyon",
            german,
            "데이터",
            "데이 이타적",
            "대통령",
        ]
        for typed, meant in (("아이슈타인", None), ("tachion", "tachyon"), ("대통렁", "대통령")):
            for prefix in (False, True):
                corrected = Index(texts).find(typed, prefix=prefix).corrected
                self.assertEqual(corrected, {typed: meant} if meant else {})
        results = Index(["아이는 슈타인 이슈", "아인슈타인", "아인슈타인의"]).find("아이슈타인")
        self.assertEqual((results.corrected, ids(results)), ({"아이슈타인": "아인슈타인"}, [1, 2]))

    def test_a_slip_is_not_taken_for_a_compound_of_rare_words_or_of_fragments(self):
        texts = ["아이가", "아이", "슈타인은", "아인슈타인", "아인슈타인의", "셰익스피어", "피아노"]
        index = Index([*texts, "남자의 게르만의 신"])
        for typed, meant in (("아이슈타인", "아인슈타인"), ("셰익스피아", "셰익스피어")):
            self.assertEqual(index.find(typed).corrected, {typed: meant})
        self.assertEqual(Index([*texts, "슈타인"]).find("아이슈타인").corrected, {})
        self.assertEqual(len(Index(["게르만의 신"]).find("남자의신")), 0)

    def test_a_name_that_is_a_stop_word_outweighs_a_shorter_text(self):
        for name, rival in (("will smart", "Smart plugs on sale"), ("may lee", "Lee shore")):
            texts = [rival, f"The essay by {name.title()} appeared in spring", "Lunch is at noon"]
            self.assertEqual(Index(texts).find(name)[0].id, 1, name)

    def test_a_correction_is_a_word_that_is_written(self):
        index = Index(["they said it doesn't", "they do"])
        self.assertEqual([index.find(typed).corrected for typed in ("thees", "doezns")], [{}, {}])

    def test_a_short_word_is_not_traded_for_one_that_stands_once(self):
        texts = ["근로자를 혹사하거나", "사정으로 휴업", "cable"]
        for query in ("회사 사정으로", "회사", "table"):
            self.assertEqual(Index(texts).find(query).corrected, {})
        self.assertEqual(Index(texts * 2).find("table").corrected, {"table": "cable"})
        self.assertEqual(Index(["연차 신청"]).find("연차 신창").corrected, {"신창": "신청"})

    def test_a_quoted_or_required_word_is_not_corrected(self):
        for text in ('"keybaord"', "+keybaord"):
            results = Index(["keyboard"]).find(text, syntax=True)
            self.assertEqual((results.corrected, len(results)), ({}, 0))

    def test_a_snippet_shows_the_phrase(self):
        text = "Wine that is red. " + "Other things. " * 20 + "A red\nwine at last."
        snippet = Index([text]).find('"red wine"', syntax=True).snippet(0, 40)
        self.assertEqual([snippet.text[a:b] for a, b in snippet.spans], ["red\nwine"])

    def test_a_first_page_reads_few_texts(self):
        index, read = Index(["스트레스" + " 말" * n for n in range(400)]), set()

        class Watched(list):
            def __getitem__(self, at):
                read.add(at)
                return super().__getitem__(at)

        records = index._versions.current().segments[0].records
        records.texts = Watched(records.texts)
        results = index.find("스트레스")
        self.assertEqual(ids(results[:3]), [0, 1, 2])
        self.assertLess(len(read), 100)
        self.assertEqual((len(results), len(read)), (400, 400))

    def test_limits(self):
        index = Index(["tea"])
        many = [f"w{n}x" for n in range(20_001)]
        self.assertRaisesRegex(ValueError, "20,000", index.find, " ".join(many))
        self.assertRaisesRegex(ValueError, "1,000", index.find, " ".join(many[:1001]), match=0.5)
        self.assertRaisesRegex(ValueError, "1,000", index.find, "tea", must_not=many[:1001])
        self.assertRaisesRegex(ValueError, "200", index.find, " -".join(many[:300]), syntax=True)
        long = " ".join([*many[:500], "tea"])
        self.assertEqual([len(index.find(long, match=m)) for m in ("any", "all")], [1, 0])


class HidingTest(Case):
    def typed(self, random):
        word = random.choice([*NOUNS, *OTHERS])
        keys = hangul.keys_of(word)
        at = random.randrange(len(keys))
        initials = "".join([hangul.keys_of(letter)[0] for letter in word])
        slips = keys[:at] + keys[at + 1 :], keys[: at + 1], keys[:at] + keys[at] + keys[at:]
        return random.choice([word, word, initials, *map(hangul.typed, slips)])

    def test_a_filter_gives_what_an_index_of_the_allowed_documents_would(self):
        random = Random(5)
        for size in (12, 40, 700):
            records = [{"id": n, "text": made_up(random), "team": n % 4} for n in range(size)]
            whole, allowed = Index(records), [record for record in records if record["team"]]
            random.shuffle(allowed)  # nor does anything depend on the order
            alone = Index(allowed)
            for _ in range(120):
                where = random.choice([{"team": [1, 2, 3]}, lambda metadata: metadata["team"]])
                text = " ".join([self.typed(random) for _ in range(random.choice([1, 1, 2, 5]))])
                how = {"match": random.choice(["any", "all", 0.5]), "prefix": random.random() < 0.5}
                ours, theirs = whole.find(text, where=where, **how), alone.find(text, **how)
                seen = [(sorted(ids(r)), len(r), r.corrected, r.terms) for r in (ours, theirs)]
                self.assertEqual(*seen, (text, how))
                suggested = whole.suggest(text, 99, where), alone.suggest(text, 99)
                self.assertEqual(*map(set, suggested), text)

    def test_a_filter_keeps_the_suggestions_that_no_term_leads_to(self):
        shown, hidden = "API에서 에너지 1,906 97", "SDK에게 1,998"
        index = Index([{"text": shown, "open": True}, {"text": hidden, "open": False}])
        found = [index.suggest(typed, where={"open": True}) for typed in ("에", "9")]
        self.assertEqual(found, [["에너지", "에서"], ["906", "97"]])

    def test_a_word_that_only_a_hidden_document_holds_is_corrected(self):
        index = Index([{"text": "박영수", "open": True}, {"text": "박영주 비밀", "open": False}])
        for only in ({"where": {"open": True}}, {"must_not": "비밀"}, {"must": "영수"}):
            self.assertEqual(index.find("박영주", **only).corrected, {"박영주": "박영수"})

    def test_a_function_is_asked_once_about_each_document(self):
        asked = []
        index = Index([{"text": "대통령 keyboard", "n": n} for n in range(50)])
        results = index.find(
            "대통렁 keyb", prefix=True, match=0.5, where=lambda m: not asked.append(m["n"])
        )
        self.assertEqual((len(list(results)), sorted(asked)), (50, list(range(50))))

    def test_suggestions_are_the_commonest_words_in_any_order_of_documents(self):
        random = Random(6)
        vocabulary = ["".join(random.choices("abc", k=4)) for _ in range(60)]
        texts = [" ".join(random.choices(vocabulary, k=6)) for _ in range(900)]
        counts = Counter(word for text in texts for word in set(text.split()))
        for index in (Index(texts[::-1]), edited(random, texts)):
            for start in ("a", "b", "ca"):
                fitting = sorted(word for word in counts if word.startswith(start))
                self.assertEqual(
                    index.suggest(start), sorted(fitting, key=lambda w: -counts[w])[:5]
                )
