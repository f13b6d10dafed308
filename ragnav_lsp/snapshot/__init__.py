"""The files of a folder at one moment: unsaved buffers over the working tree.

Every write that finished before a snapshot was taken is in it.
"""
