"""The rules, for someone who has never played."""

from companion.ui.pages.rules.page import RulesPage

__all__ = ["RulesPage"]
