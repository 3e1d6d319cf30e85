"""The exceptions that stand for a user's mistake."""


class InputError(ValueError):
    """Bad input. The message is one line that names the cause; the `mario` command prints it with no traceback."""


class UnplayableLevel(InputError):
    """One level among several, which need not stop the others."""


def cause_of(error: Exception) -> str:
    """One line for a user."""
    text = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else str(error)
    return " ".join(text.splitlines())
