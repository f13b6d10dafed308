"""The failures that callers can tell apart. Each message is a sentence for a person."""


class RagNavError(Exception):
    """The question could not be answered."""


class ArgumentError(RagNavError, ValueError):
    """The call was wrong. The message names the argument."""


class Cancelled(RagNavError):
    """The caller no longer wants the answer."""

    def __init__(self) -> None:
        super().__init__("The request was cancelled.")


class StoreError(RagNavError):
    """The store cannot be used right now: the disk is full, say, or the folder is read-only."""


class StoreDamaged(StoreError):
    """The store lacks something that it promised, or holds something that we did not write."""


class SnapshotMoved(RagNavError):
    """A file changed while a question was being answered, so the question is asked again."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} keeps changing while it is read. Ask again when it has settled.")
        self.path = path


class FileDeleted(SnapshotMoved):
    """The file is no longer there. Unlike a write, that cannot happen to it twice."""


class Unreadable(RagNavError):
    """One file cannot be analysed. The message is the reason that `status` lists."""


class Binary(Unreadable):
    def __init__(self) -> None:
        super().__init__("it is binary")


class Malformed(Unreadable):
    """A file does not say what its format asks for. The message is a clause giving the cause."""

    def __init__(self, cause: str, line: int = 1) -> None:
        super().__init__(cause)
        self.line = line
