"""Pick the passages for a language model's prompt. Run: python -m examples.rag_context"""

from pathlib import Path

from purebm25 import Index, Tokenizer, fuse
from purebm25.readers import read_documents

tokenizer = Tokenizer(synonyms={"주담대": "주택담보대출"})
index = Index(read_documents(Path(__file__).with_name("handbook.jsonl")), tokenizer=tokenizer)

question = "주담대 이자도 지원되나요?"
hits = index.search(question, k=3, where={"team": ["재무", "인사"]})

# In a hybrid system these ids come from a vector search.
from_vectors = ["loan-ko", "card-ko"]

for doc_id, _ in fuse(hits, from_vectors)[:2]:
    print(f"[{doc_id}] {index.snippet(question, doc_id, width=80).text}")
