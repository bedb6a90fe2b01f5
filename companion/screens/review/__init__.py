"""The coach's review of a finished game."""

from companion.screens.review.page import ReviewPage, may_review

__all__ = ["ReviewPage", "may_review"]
