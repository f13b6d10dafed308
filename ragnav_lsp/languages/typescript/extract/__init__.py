"""The extractor. Each module adds one part of the syntax to the class of the module before it.

The order is context, types, narrowing, functions, expressions, objects, classes, imports and
statements. The TypeScript, TSX and JavaScript grammars share it.
"""
