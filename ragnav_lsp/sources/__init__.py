"""The two ways to find the files that a name may be in: the stored graph, and a live scan.

They differ in nothing else, which is why their answers agree.
"""
