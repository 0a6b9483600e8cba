import io
from random import Random

from purebm25 import Index

from .support import VARIANTS, Case, random_tokens


class EditingTest(Case):
    def test_any_sequence_of_edits_equals_a_fresh_build(self):
        for seed, variant in enumerate(VARIANTS):
            with self.subTest(variant):
                self.edit_at_random(Random(seed), variant)

    def edit_at_random(self, random, variant):
        def record(doc_id):
            tokens = random_tokens(random, random.randrange(12), 80)
            tokens += ["t2"] * random.choice([0] * 9 + [300])
            text = tokens if random.random() < 0.3 else " ".join(tokens)
            return {"id": doc_id, "text": text, "title": f"t{doc_id % 9}", "n": random.randrange(3)}

        options = {"tokenizer": "whitespace", "variant": variant, "fields": {"title": 2, "text": 1}}
        model = {doc_id: record(doc_id) for doc_id in range(120)}
        index, fresh_ids = Index(model.values(), **options), iter(range(120, 10**6))
        for _ in range(45):
            count, action = random.choice([1, 1, 2, 10, 50]), random.randrange(7)
            some = random.sample(list(model), min(count, len(model)))
            if action < 2:
                index.remove(some)
                model = {doc_id: model[doc_id] for doc_id in model if doc_id not in some}
            elif action < 6:
                records = list(
                    map(record, some if action < 4 else [next(fresh_ids) for _ in range(count)])
                )
                (index.update if action < 4 else index.add)(records)
                model.update((item["id"], item) for item in records)
            else:
                file = io.BytesIO()
                index.save(file)
                index = Index.load(io.BytesIO(file.getvalue()))
            fresh, query = Index(model.values(), **options), random_tokens(random, 4, 80)
            self.assertEqual(list(index), list(model))
            self.assertEqual(index.vocabulary(), fresh.vocabulary())
            self.assertEqual(index.scores(query), fresh.scores(query))
            for where in (None, {"n": 1}) if model else (None,):
                self.assertEqual(
                    index.search(query, 5, where=where), fresh.search(query, 5, where=where)
                )

    def test_a_failed_call_changes_nothing(self):
        def split(text):
            if text == "boom":
                raise RuntimeError
            return text.split()

        index = Index({"a": "tea", "b": "tea pot"}, tokenizer=split)
        before = index.search("tea pot cup")
        for error, call, argument in (
            (ValueError, index.add, {"c": "cup", "a": "cup"}),
            (TypeError, index.add, ["cup", None]),
            (RuntimeError, index.add, ["cup", "boom"]),
            (KeyError, index.update, {"a": "cup", "z": "cup"}),
            (RuntimeError, index.update, {"a": "cup", "b": "boom"}),
            (ValueError, index.update, ["cup"]),
            (KeyError, index.remove, ["a", "z"]),
            (ValueError, index.remove, ["a", "a"]),
        ):
            self.assertRaises(error, call, argument)
            self.assertEqual(index.search("tea pot cup"), before)
        self.assertEqual(index.add(["cup"]), [0])

    def test_removal_does_not_rely_on_the_tokenizer_repeating_itself(self):
        suffix = ["1"]
        index = Index([f"w{n}" for n in range(60)], tokenizer=lambda text: [text + suffix[0]])
        suffix[0] = "2"
        index.remove(5)
        self.assertEqual(index.search(["w51"]), [])

    def test_a_bare_string_is_one_id(self):
        index = Index({"ab": "tea", "a": "tea", "b": "tea"})
        index.remove("ab")
        self.assertEqual(list(index), ["a", "b"])
