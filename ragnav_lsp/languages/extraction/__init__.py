"""What every extractor is built from.

An extractor is a function from a file's text to its facts. It is composed of a `Walk`, which holds
the state of one pass over the syntax tree, and of plain functions that each handle some kinds of
node. `languages/go/extract/` is the shortest example.
"""
