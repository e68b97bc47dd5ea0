"""The two conversations. Each only drives the steps of `BaseConversation`, in its own way."""

import functools
import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, Concatenate, ParamSpec, cast

from ._server import SERVER, Request
from ._steps import DEFAULT_TIMEOUT, BaseConversation, Result, Steps

Arguments = ParamSpec("Arguments")
Method = Callable[Concatenate[BaseConversation, Arguments], Result]


def _blocking(method: Method[Arguments, Steps[Result]]) -> Method[Arguments, Result]:
    @functools.wraps(method)
    def drive(self: BaseConversation, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        steps, reply = method(self, *args, **kwargs), cast("object", None)
        while True:
            try:
                step = steps.send(reply)
            except StopIteration as done:
                return cast("Result", done.value)
            reply = SERVER.ask(step, self._timeout) if isinstance(step, Request) else self._output_of(step)

    return drive


def _awaitable(method: Method[Arguments, Steps[Result]]) -> Method[Arguments, Coroutine[Any, Any, Result]]:
    @functools.wraps(method)
    async def drive(self: BaseConversation, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        # A host that has no loop need not wait for this import.
        import asyncio

        steps, reply = method(self, *args, **kwargs), cast("object", None)
        while True:
            try:
                step = steps.send(reply)
            except StopIteration as done:
                return cast("Result", done.value)
            if isinstance(step, Request):
                reply = await asyncio.wrap_future(SERVER.worker.submit(SERVER.ask, step, self._timeout))
            else:
                reply = self._output_of(step)
                reply = await reply if inspect.isawaitable(reply) else reply

    return drive


class Conversation(BaseConversation):
    """One conversation with a model.

    The arguments are skillroot's options, in snake case or camel case: `skills=["library"]`, `max_tokens=4000`.
    Write `as_` for `as`. Each warning goes once to the logger `skillroot`.

    `run` takes a shell command that a skill asks for, and gives its output, or `None` to decline. Put it behind the
    same approval as the model's own shell. `timeout` is how many seconds skillroot may take over one answer.
    """

    def __init__(
        self,
        *,
        run: Callable[[str], str | None] | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        **options: object,
    ) -> None:
        super().__init__(run, timeout, options)

    prompt = _blocking(BaseConversation._prompt)
    tools = _blocking(BaseConversation._tools)
    call = _blocking(BaseConversation._call)
    message = _blocking(BaseConversation._message)
    touched = _blocking(BaseConversation._touched)
    compacted = _blocking(BaseConversation._compacted)
    skills = _blocking(BaseConversation._skills)
    files = _blocking(BaseConversation._files)
    subagents = _blocking(BaseConversation._subagents)


class AsyncConversation(BaseConversation):
    """A `Conversation` for `asyncio`, whose `run` is asynchronous too.

    Await every method but `subagent`, `to_json` and `from_json`. A call that is cancelled marks nothing as sent.
    """

    def __init__(
        self,
        *,
        run: Callable[[str], Awaitable[str | None]] | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        **options: object,
    ) -> None:
        super().__init__(run, timeout, options)

    prompt = _awaitable(BaseConversation._prompt)
    tools = _awaitable(BaseConversation._tools)
    call = _awaitable(BaseConversation._call)
    message = _awaitable(BaseConversation._message)
    touched = _awaitable(BaseConversation._touched)
    compacted = _awaitable(BaseConversation._compacted)
    skills = _awaitable(BaseConversation._skills)
    files = _awaitable(BaseConversation._files)
    subagents = _awaitable(BaseConversation._subagents)
