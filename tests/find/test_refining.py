"""Fields, OR, and all that may be done to results, against plain versions over lists."""

import json
from random import Random
from unittest import mock

from purebm25 import Index
from purebm25.find import boosting, ranking
from purebm25.mcp import tools

from ..support import Case, ids

WORDS = "서울 부산 연차 휴가 회의실 kettle draft lid".split()


def sample(random, size=150):
    def words(count):
        return " ".join(random.choices(WORDS, k=count))

    def record(doc_id):
        optional = {"views": random.randrange(9), "team": random.choice("abc"), "title": words(2)}
        kept = {key: value for key, value in optional.items() if random.random() < 0.85}
        return {"id": doc_id, "text": words(random.randrange(1, 4)), **kept}

    index = Index(map(record, range(size)))
    index.add(map(record, range(size - 20, size + 20)), replace=True)
    index.remove(random.sample(range(size), 15))
    return index, [index[doc_id] for doc_id in index]


def first_of_each(hits, group_of):
    groups = list(map(group_of, hits))
    return [h for at, (h, g) in enumerate(zip(hits, groups)) if g is None or g not in groups[:at]]


def plainly(step, hits, records):
    name, *arguments = step
    if name == "where":
        return [hit for hit in hits if hit.metadata.get("team") != "a"]
    if name == "distinct":
        return first_of_each(hits, lambda hit: hit.text)
    if name == "one_per":
        return first_of_each(hits, lambda hit: hit.metadata.get("views"))
    if name == "sorted_by":
        return sorted(hits, key=lambda hit: hit.metadata.get("team", "z"))
    places, views = [r["id"] for r in records], [r["views"] for r in records if "views" in r]
    shares = [sum(v < hit.metadata.get("views", 0) for v in views) / len(records) for hit in hits]
    hits = [h._replace(score=h.score * (1 + arguments[1] * s)) for h, s in zip(hits, shares)]
    return sorted(hits, key=lambda hit: (-hit.score, places.index(hit.id)))


class RefiningTest(Case):
    def test_any_chain_of_steps(self):
        steps = [
            ("where", {"$not": {"team": "a"}}), ("where", lambda row: row.get("team") != "a"),
            ("distinct",), ("one_per", "views"), ("sorted_by", "team"),
            ("boosted_by", "views", 2), ("boosted_by", "views", -0.5),
        ]  # fmt: skip
        for seed in range(6):
            random, near = Random(seed), {"NEAR": 30 if seed % 2 else 200}
            index, records = sample(random)
            for _ in range(25):
                text, prefix = random.choice(["", "서울", "연차 kettle", "휴가 ke"]), seed > 3
                hits = list(index.find(text, prefix=prefix))
                with mock.patch.multiple(ranking, **near), mock.patch.multiple(boosting, **near):
                    results = index.find(text, prefix=prefix)
                    for step in (chain := random.choices(steps, k=random.randrange(4))):
                        results = getattr(results, step[0])(*step[1:])
                        hits = plainly(step, hits, records)
                    self.assertEqual((results[:5], len(results)), (hits[:5], len(hits)), chain)
                    self.assertEqual(list(results), hits, chain)
                    teams = [hit.metadata["team"] for hit in hits if "team" in hit.metadata]
                    self.assertEqual(results.facets("team"), {t: teams.count(t) for t in teams})
                    views = [hit.metadata["views"] for hit in hits if "views" in hit.metadata]
                    self.assertEqual(results.facets("views"), {v: views.count(v) for v in views})

    def test_copies(self):
        index, _ = sample(Random(1))
        hits, results = list(index.find("서울")), index.find("서울").distinct().sorted_by("team")
        for hit in results:
            same = [other.id for other in hits if other.text == hit.text and other.id != hit.id]
            self.assertEqual(results.copies(hit), [index[doc_id] for doc_id in same])
        self.assertLess(len(results), len(hits))
        self.assertRaisesRegex(ValueError, "distinct", index.find("서울").copies, hits[0])

    def test_fields_and_or(self):
        index, records = sample(Random(2))
        for a, b in zip(WORDS, WORDS[3:] + WORDS):
            for query, holds in {
                f"title:{a}": lambda title, text, a, b: a in title,
                f"text:{a}": lambda title, text, a, b: a in text,
                f'title:"{a} {b}"': lambda title, text, a, b: f"{a} {b}" in title,
                f"{a} -title:{b}": lambda title, text, a, b: a in title + text and b not in title,
                f"title:{a} OR text:{b}": lambda title, text, a, b: a in title or b in text,
                f"{a} OR {b}": lambda title, text, a, b: a in title + text or b in title + text,
            }.items():
                expected = [r["id"] for r in records if holds(r.get("title", ""), r["text"], a, b)]
                found = index.find(query, syntax=True, match="all")
                self.assertEqual(sorted(ids(found)), sorted(expected), query)
        notes = Index(["see note:kettle", "kettle"])
        self.assertEqual(ids(notes.find("note:kettle", syntax=True, match="all")), [0])

    def test_what_was_learnt_of_a_word_without_a_filter_is_not_used_under_one(self):
        index = Index([{"text": "helpdesk", "team": "a"}, {"text": "help desk", "team": "b"}])
        self.assertIn("helpdesk", index.find("help desk").terms)
        self.assertNotIn("helpdesk", index.find("help desk", where={"team": "b"}).terms)
        pair = [Index([{"text": "사과", "n": 0}, {"text": text}]) for text in ("신사동", "기타")]
        self.assertEqual(*[index.find("신사동에서", where={"n": 0}).terms for index in pair])

    def test_similar(self):
        texts = [
            "연차 휴가 신청 방법",
            "회의실 예약",
            "연차 휴가 신청 기한",
            "휴가 사진",
            "주차 안내",
        ]
        index = Index([{"text": text, "n": n} for n, text in enumerate(texts)])
        self.assertEqual(ids(index.similar(0)), [2, 3])
        self.assertEqual(ids(index.similar(0, where={"n": [0, 3]})), [3])
        self.assertEqual(index.similar(0).highlight(3), [(0, 2)])
        self.assertEqual(ids(Index([["a", "b"], ["c"], ["b"]]).similar(0)), [2])
        self.assertRaises(KeyError, index.similar, 99)

    def test_one_meaning_in_python_on_the_command_line_and_over_mcp(self):
        index, records = sample(Random(3))
        index.save(path := self.folder() / "a.bm25")
        either, like = {"$or": [{"team": "a"}, {"views": {"gt": 5}}]}, records[0]["id"]
        found = index.find("title:서울 OR lid", syntax=True, where=either)
        for results, flags, arguments in (
            (
                found.where({"$not": {"team": "b"}}).boosted_by("views", 3).distinct(),
                ["title:서울 OR lid", "--syntax", "--where", json.dumps(either), "--distinct"]
                + ["--narrow", "team!=b", "--boost", "views=3"],
                {
                    "query": "title:서울 OR lid",
                    "where": either,
                    "narrow": {"$not": {"team": "b"}},
                    "boost": "views",
                    "boost_weight": 3,
                    "distinct": True,
                },
            ),
            (
                index.similar(like).one_per("team"),
                ["--similar", like, "--one-per", "team"],
                {"similar": like, "one_per": "team", "k": 10.0},
            ),
        ):
            lines = self.cli("search", *flags, path, "--json")[1].splitlines()
            answer = tools.call(index, "search", arguments)["structuredContent"]
            self.assertEqual([json.loads(line)["id"] for line in lines], ids(results[:10]))
            self.assertEqual([hit["id"] for hit in answer["hits"]], ids(results[:10]))
            self.assertGreater(len(lines), 2)
