from tests.assistant.llm.conftest import conversation, model, say, stock

__all__ = ["conversation", "model", "say", "stock"]
