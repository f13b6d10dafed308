"""What one file says, in terms that every language shares.

Facts depend on a file's text and language alone, never on its path, a setting or another file.
That is why they can be kept by content, and why an edit costs one parse.
"""
