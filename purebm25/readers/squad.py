"""The layout of SQuAD and KorQuAD 1.0: articles, their paragraphs, and questions about each."""

from __future__ import annotations

from typing import Any, Sequence


def is_squad(rows: Sequence[tuple[int, Any]]) -> bool:
    paragraphs = rows[0][1].get("paragraphs") if rows and isinstance(rows[0][1], dict) else None
    first = paragraphs[0] if isinstance(paragraphs, list) and paragraphs else None
    return isinstance(first, dict) and "qas" in first


def read_squad(
    path: str, rows: Sequence[tuple[int, Any]]
) -> tuple[list[dict[str, Any]], list[tuple[str, str, str]]]:
    """A record for each distinct paragraph; and each question's id, text and paragraph id."""
    ids: dict[str, str] = {}
    questions: list[tuple[str, str, str]] = []
    for number, article in rows:
        try:
            for paragraph in article["paragraphs"]:
                doc_id = ids.setdefault(paragraph["context"] + "", f"p{len(ids)}")
                for asked in paragraph["qas"]:
                    if not asked.get("is_impossible"):
                        query_id = str(asked.get("id", len(questions)))
                        questions.append((query_id, asked["question"] + "", doc_id))
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(
                f"{path}: article {number} needs `paragraphs`, each with a `context` string and "
                f"`qas`, each of those with a `question` string ({error!r})"
            ) from None
    return [{"id": doc_id, "text": text} for text, doc_id in ids.items()], questions
