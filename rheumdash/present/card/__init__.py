"""A model's card. The Evidence page and card.md show the same one."""

from rheumdash.present.card.content import Card
from rheumdash.present.card.markdown import card, markdown_table

__all__ = ["Card", "card", "markdown_table"]
