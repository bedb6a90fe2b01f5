"""The pages that let phones in and seat them."""
