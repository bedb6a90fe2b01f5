"""Renders dice and trains the reader's two networks on them. See docs/reader.md."""
