"""Saves an index in a folder, and checks that every index there answers as a fresh one does."""

import math
import sys
from pathlib import Path

from purebm25 import Index
from purebm25.readers import read_documents

folder = Path(sys.argv[1])
fresh = Index(read_documents("examples/handbook.jsonl"))
name = f"{sys.implementation.name}-{sys.version_info[1]}-{sys.platform}"
fresh.save(folder / f"{name}.bm25")

paths = sorted(folder.glob("*.bm25"))
for path in paths:
    for query, first in (("법인카드 한도는?", "card-ko"), ("my stolen laptops", "laptop-en")):
        found, expected = Index.open(path).search(query, 2), fresh.search(query, 2)
        assert Index.load(path).find(query)[0].id == first, path
        assert found[0].id == first and len(found) == len(expected), (path, found)
        for ours, theirs in zip(found, expected):
            assert ours.text == theirs.text and math.isclose(ours.score, theirs.score), path
print(f"{name} opened {len(paths)} indexes")
