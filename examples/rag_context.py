"""Pick the passages for a language model's prompt. Run: python -m examples.rag_context"""

from pathlib import Path

from purebm25 import Index, Tokenizer, fuse
from purebm25.readers import read_documents

pieces = read_documents(Path(__file__).with_name("handbook.jsonl"), size=300, overlap=50)
index = Index(pieces, tokenizer=Tokenizer(synonyms={"주담대": "주택담보대출"}))

for question in ("주담대 이자도 지원되나요?", "구내식당 점심 메뉴는 어디서 신청하나요?"):
    # A hit must hold half of the question's words, by rarity, or less of a long question's.
    share = min(0.5, 5 / len(question.split()))
    results = index.find(question, match=share, where={"team": ["재무", "인사"]})
    if not results:
        print(f"No good answer to {question}")
        continue
    from_vectors = ["loan-ko", "card-ko"]  # in a hybrid system, the ids from a vector search
    for doc_id, _ in fuse(results[:3], from_vectors)[:2]:
        print(f"[{doc_id}]", *[passage["text"] for passage in index.context(doc_id)])
