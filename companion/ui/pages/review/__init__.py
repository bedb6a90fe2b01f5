"""The coach's review of a finished game."""

from companion.ui.pages.review.page import ReviewPage, may_review

__all__ = ["ReviewPage", "may_review"]
