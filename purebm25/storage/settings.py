"""An index's settings and counters as JSON, and back."""

from __future__ import annotations

from typing import Any

from ..corpus.documents import parse_fields
from ..corpus.identity import identity_of
from ..corpus.settings import Settings
from ..corpus.snapshot import Counters, Snapshot
from ..engine.scoring import Scoring
from ..text.tokenizer import NAMES, Tokenizer


def from_settings(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "scoring": snapshot.settings.scoring.parameters(),
        "fields": snapshot.settings.fields,
        "tokenizer": identity_of(snapshot),
    }


def to_settings(saved: Any) -> Settings:
    """With a stand-in for the tokenizer, until `with_tokenizer` has checked the real one."""
    identity = saved["tokenizer"]
    stand_in = Tokenizer("word", stop_words=identity["stop_words"], synonyms=identity["synonyms"])
    is_known = identity["name"] in NAMES or (identity["name"] == "callable" and identity["user"])
    is_whole = len(identity["user"] + "") in (0, 8) and {"named", "built_in"} <= identity.keys()
    if not is_known or not is_whole:
        raise ValueError("its tokenizer is unknown")
    return Settings(Scoring(**saved["scoring"]), parse_fields(saved["fields"]), stand_in, False)


def to_counters(saved: Any, next_rank: int) -> Counters:
    retired = frozenset(map(int, saved["retired"]))
    return Counters(counted(next_rank, 2**32 - 1), int(saved["next_id"]), retired)


def counted(number: Any, most: int) -> int:
    if type(number) is not int or not 0 <= number <= most:
        raise ValueError("a count is out of range")
    return number
