"""A LangChain retriever. Needs langchain-core. Run: python -m examples.langchain_retriever"""

from __future__ import annotations

from typing import Any, Iterable

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from purebm25 import Index


class PureBM25Retriever(BaseRetriever):
    index: Index
    k: int = 4
    where: Any = None
    match: Any = "any"

    @classmethod
    def from_documents(cls, documents: Iterable[Document], **settings: Any) -> PureBM25Retriever:
        """`k`, `where`, `match` and the like are the retriever's. The rest go to `Index`."""
        ours = {name: settings.pop(name) for name in settings.keys() & cls.model_fields.keys()}
        records = []
        for document in documents:
            # `id` and `text` are the index's own keys, so the whole metadata is also kept apart.
            own = {"id": document.id, "text": document.page_content, "_all": document.metadata}
            records.append({**document.metadata, **own})
        return cls(index=Index(records, **settings), **ours)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun
    ) -> list[Document]:
        return [  # a document's own `score` stays
            Document(
                id=str(hit.id),
                page_content=hit.text or "",
                metadata={"score": hit.score, **hit.metadata.get("_all", hit.metadata)},
            )
            for hit in self.index.find(query, match=self.match, where=self.where)[: self.k]
        ]


if __name__ == "__main__":
    retriever = PureBM25Retriever.from_documents(
        [
            Document(page_content="연차는 전자결재로 신청한다.", metadata={"team": "인사"}),
            Document(page_content="영수증은 다음 달 5일까지 올린다.", metadata={"team": "재무"}),
        ]
    )
    print(retriever.invoke("연차 신청 방법"))
