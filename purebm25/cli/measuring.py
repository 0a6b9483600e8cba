"""The commands `info`, `eval`, `tune` and `compare`."""

from __future__ import annotations

import os
import re
from argparse import ArgumentParser, Namespace
from typing import Any, Sequence

from .. import evaluation
from ..evaluation import Collection, Run
from ..evaluation.comparison import TOP
from ..evaluation.metrics import FULL_DEPTH, Metric
from ..evaluation.pieces import judged_in, pieces_of
from ..evaluation.tuning import B_VALUES, K1_VALUES
from ..index import Index
from ..platforms import expanded
from ..storage import atomic
from ..sync import manifest
from ..sync.unread import unread_files
from . import building, heatmap, options, reports
from .terminal import Progress, notice, print_json

_INPUT = (
    "PATH is a BEIR folder or a SQuAD or KorQuAD file. Or it is anything that `search` reads,\n"
    "with --queries naming a table of question and answer id, or with --queries and --qrels."
)
_SETTING_KEYS = {"tokenizer": str, "variant": str, "k1": float, "b": float, "stop-df": float}


def declare_info(parser: ArgumentParser) -> None:
    about = "It shows the settings, document lengths, the commonest terms and how tf saturates."
    options.describe(parser, "PATH...", about, "notes.bm25", "corpus.jsonl --tokenizer bigram")
    options.declare_index(parser)


def run_info(args: Namespace) -> int:
    index = building.open_index(args, args.words)
    known = manifest.load(index.sources, args.words[0])
    facts = {**evaluation.describe(index), "unread": unread_files(index._snapshot(), known)}
    (print_json if args.json else reports.print_description)(facts)
    return 0


def declare_eval(parser: ArgumentParser) -> None:
    examples = "scifact/", "faq.csv --queries questions.csv", "korquad.json --run ours.trec"
    options.describe(parser, "PATH...", _INPUT, *examples)
    add = parser.add_argument
    add("-k", type=int, default=FULL_DEPTH, help="how many hits to judge (default: %(default)s)")
    add("--metric", action="append", help="a further metric, such as R@100")
    add("--run", metavar="FILE", help="write the hits as a TREC run")
    _declare_ranking(parser)
    _declare_judgements(parser)
    options.declare_index(parser)


def run_eval(args: Namespace) -> int:
    metrics = [Metric(name).name for name in (*evaluation.METRICS, *(args.metric or ()))]
    if cut := [name for name in metrics if Metric(name).depth > args.k]:
        notice(f"-k {args.k} cuts {', '.join(cut)} short")
    _check_output(args.run, rb"\S+ Q0( \S+){4}\s*$", "a run file")
    collection = _collection(args, args.words)
    index = _index(args, args.words, collection)
    missing = _report_missing(collection, index)
    # A query's hits are judged and dropped, as a thousand for each query add up to gigabytes.
    totals, ids = dict.fromkeys(metrics, 0.0), judged_in(collection.qrels)
    how = {"find": args.find, "skip_own_id": args.skip_own_id}

    def judged() -> Any:
        with Progress("queries") as progress:
            for query_id, text in progress.over(collection.queries.items()):
                run = evaluation.run_queries(index, {query_id: text}, args.k, judged=ids, **how)
                qrels = {query_id: collection.qrels[query_id]}
                for name, value in evaluation.evaluate(run, qrels, totals).items():
                    totals[name] += value
                yield from run.items()

    if args.run:
        evaluation.write_run(judged(), args.run)
    else:
        for _ in judged():
            pass
    size = len(collection.queries)
    scores = {name: total / size for name, total in totals.items()}
    if args.json:
        print_json({**scores, "queries": size, "documents": len(index), "missing": len(missing)})
    else:
        reports.print_scores(scores, size, len(index))
    return 0


def declare_tune(parser: ArgumentParser) -> None:
    about = f"{_INPUT}\nHere --k1, --b and --tokenizer take lists with commas."
    examples = (
        "faq.csv --queries questions.csv",
        "korquad.json --tokenizer auto,bigram --metric R@1 --html grid.html",
    )
    options.describe(parser, "PATH...", about, *examples)
    parser.add_argument("--html", metavar="FILE", help="write the grid as a web page")
    _declare_statistics(parser)
    options.declare_index(parser, number=numbers)


def numbers(text: str) -> list[float]:
    return [float(item) for item in text.split(",")]


def run_tune(args: Namespace) -> int:
    metric = Metric(args.metric).name
    _check_output(args.html, re.escape(heatmap.PAGE_START.encode()), "a page that `tune` wrote")
    collection = _collection(args, args.words)
    names = dict.fromkeys(args.tokenizer.split(",")) if args.tokenizer else [None]
    indexes = [
        _index(_changed(args, tokenizer=name, k1=None, b=None), args.words, collection)
        for name in names
    ]
    _report_missing(collection, indexes[0])
    with Progress("cells tried") as progress:
        tuning = evaluation.tune(
            indexes, collection.queries, collection.qrels, metric=metric,
            k1=args.k1 or K1_VALUES, b=args.b or B_VALUES, seed=args.seed, progress=progress,
        )  # fmt: skip
    verdict = reports.verdict(tuning, indexes[0].variant)
    if args.json:
        print_json({**reports.plain(tuning), "is_real": tuning.is_real, "verdict": verdict})
    else:
        heatmap.print_grid(tuning)
        print("\n".join(verdict))
    if args.html:
        atomic.write(args.html, [heatmap.page(tuning, verdict).encode()])
    return 0


def declare_compare(parser: ArgumentParser) -> None:
    about = (
        f"{_INPUT}\n\nA and B are each a TREC run file, `default`, `find`, or settings such as "
        f"k1=1.2,b=0.75.\nThe keys are {', '.join(_SETTING_KEYS)}. stop-df=0.5 makes stop words of "
        "the terms in\nover half the documents. Flags apply to both sides."
    )
    examples = (
        "korquad.json default k1=0.3,b=0.75",
        "korquad.json default find",
        "korquad.json variant=lucene variant=okapi --tokenizer kiwi --metric R@1",
        "scifact/ ours.trec theirs.trec",
    )
    options.describe(parser, "PATH... A B", about, *examples)
    parser.add_argument("-k", type=int, default=5, help="flipped queries to show (default: 5)")
    _declare_ranking(parser)
    _declare_statistics(parser)
    options.declare_index(parser)


def run_compare(args: Namespace) -> int:
    if len(args.words) < 3:
        args.usage_error("name the collection, then the two settings or run files")
    *paths, name_a, name_b = args.words
    metric = Metric(args.metric).name
    settings = [_setting(name_a), _setting(name_b)]
    collection = _collection(args, paths)
    built: dict[str | None, Index] = {}  # by tokenizer
    sides: list[Index | Run] = []
    for name, setting in zip((name_a, name_b), settings):
        if setting is None:
            ids = [
                *collection.qrels,
                *[doc for grades in collection.qrels.values() for doc in grades],
            ]
            run = evaluation.read_run(name, ids, building.encodings(args))
            if not run.keys() & collection.qrels.keys():
                raise ValueError(f"{name} has none of the judged queries; check its query ids")
            if absent := [query_id for query_id in collection.qrels if query_id not in run]:
                notice(f"queries that {name} lacks count as misses: {_some(absent)}")
            sides.append(run)
            continue
        tokenizer, share = setting.pop("tokenizer", args.tokenizer), setting.pop("stop-df", None)
        if tokenizer not in built:
            built[tokenizer] = _index(_changed(args, tokenizer=tokenizer), paths, collection)
        index = built[tokenizer].with_params(**setting)
        index = index if share is None else evaluation.without_frequent_terms(index, share)
        how = {"find": args.find or name == "find", "skip_own_id": args.skip_own_id}
        depth = max(TOP, Metric(metric).depth)
        if any(how.values()):
            judged = judged_in(collection.qrels)
            sides.append(
                evaluation.run_queries(index, collection.queries, depth, judged=judged, **how)
            )
        else:
            sides.append(index)
    for index in list(built.values())[:1]:
        _report_missing(collection, index)
    result = evaluation.compare(
        sides[0], sides[1], collection.queries, collection.qrels, metric=metric, seed=args.seed
    )
    if args.json:
        print_json(reports.plain(result))
    else:
        reports.print_comparison(result, name_a, name_b, args.k)
    return 0


def _setting(text: str) -> dict[str, Any] | None:
    """None for a run file."""
    if text in ("default", "find"):
        return {}
    if os.path.isfile(text) or "=" not in text:
        return None
    setting = {}
    for pair in re.split(r"[,\s]+", text.strip()):
        key, _, value = pair.partition("=")
        try:
            setting[key] = _SETTING_KEYS[key](value)
        except (KeyError, ValueError):
            keys = ", ".join(_SETTING_KEYS)
            raise ValueError(f"cannot read {pair!r}; write it as k1=1.2, with {keys}") from None
    return setting


def _declare_ranking(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--find", action="store_true", help="rank as `search` does, and not by plain BM25")
    add(
        "--skip-own-id",
        action="store_true",
        help="leave out a hit with its query's id, as BEIR does",
    )


def _declare_judgements(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--queries", metavar="FILE", help="questions with answer ids, or with ids of their own")
    add("--qrels", metavar="FILE", help="judgements, in TREC's or BEIR's layout")


def _declare_statistics(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--metric", default="nDCG@10", help="R@k, MRR@k, nDCG@k or MAP (default: %(default)s)")
    add("--seed", type=int, default=0, help="for the random draws (default: 0)")
    _declare_judgements(parser)


def _changed(args: Namespace, **changes: Any) -> Namespace:
    return Namespace(**{**vars(args), **changes})


def _collection(args: Namespace, paths: Sequence[str]) -> Collection:
    if not paths or (building.is_saved(paths) and not args.queries):
        args.usage_error("name a collection, or documents along with --queries")
    collection = evaluation.load_collection(
        *(() if building.is_saved(paths) else expanded(paths)),
        queries=args.queries,
        qrels=args.qrels,
        **building.reading(args),
    )
    if collection.textless:
        notice(f"left out judged queries that have no text: {_some(collection.textless)}")
    return collection


def _index(args: Namespace, paths: Sequence[str], collection: Collection) -> Index:
    if building.is_saved(paths):
        return building.open_index(args, paths)
    return building.build_index(args, collection.documents)


def _report_missing(collection: Collection, index: Index) -> list[str]:
    missing = collection.missing(pieces_of(index, judged_in(collection.qrels)))
    if missing:
        notice(f"judged ids that are missing from the corpus count as misses: {_some(missing)}")
    return missing


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:5]) + (f" and {len(ids) - 5:,} more" if len(ids) > 5 else "")


def _check_output(path: str | None, start: bytes, kind: str) -> None:
    """A slip of the hand must not replace the corpus or the judgements."""
    if path and os.path.isfile(path):
        with open(path, "rb") as file:
            line = file.readline(10_000)
        if line and not re.match(start, line):
            raise ValueError(f"{path} exists and is not {kind}; choose another name, or delete it")
