"""Markdown, maths and pictures as HTML, plain text and Typst."""
