"""What is chosen once for a whole index."""

from __future__ import annotations

from typing import NamedTuple

from ..engine.scoring import Scoring
from ..text.tokenizer import Tokenizer


class Settings(NamedTuple):
    scoring: Scoring
    fields: dict[str, int]
    tokenizer: Tokenizer
    tokenizer_named: bool  # if not, an index of token lists refuses a string as a query
