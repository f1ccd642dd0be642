from tests.support.replies import server  # noqa: F401
