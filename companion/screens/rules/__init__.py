"""The rules, for someone who has never played."""

from companion.screens.rules.page import RulesPage

__all__ = ["RulesPage"]
