"""Runs a coroutine to its end for a caller that does not await."""

import asyncio
import contextlib
import contextvars
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any, TypeVar

Result = TypeVar("Result")
_SECONDS_PER_LOOK = 0.1


def wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    """Also inside a running event loop, as in a notebook. Either way, Ctrl-C cancels the work and lets it tidy up."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        return _on_a_loop_of_its_own(work)
    return asyncio.run(work)


def _on_a_loop_of_its_own(work: Coroutine[Any, Any, Result]) -> Result:
    with contextlib.closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as thread:
        task = loop.create_task(work, context=contextvars.copy_context())
        caller = asyncio.current_task()
        cancellations = caller.cancelling() if caller else 0
        outcome = thread.submit(loop.run_until_complete, task)
        try:
            # Under `asyncio.run`, Ctrl-C raises nothing: it only cancels the task that is blocked here.
            while wait([outcome], _SECONDS_PER_LOOK).not_done:
                if caller and caller.cancelling() > cancellations:
                    loop.call_soon_threadsafe(task.cancel)
                    break
            return outcome.result()
        except KeyboardInterrupt:
            loop.call_soon_threadsafe(task.cancel)
            raise
