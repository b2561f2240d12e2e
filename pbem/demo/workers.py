"""Plays the games side by side, each in a process of its own."""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path

from pbem.demo.progress import GameResult, Progress
from pbem.resources import UserError


def play_all(
    games: Mapping[str, str], folder: Path, tell: Callable[[Progress], object], *, imap: bool
) -> list[GameResult]:
    """Play each game in its language, in parallel. If one fails, the others are stopped."""
    context = multiprocessing.get_context("spawn")
    playing: dict[Connection, str] = {}
    outcomes: dict[str, GameResult] = {}
    with ExitStack() as running:
        for game, locale in games.items():
            news, their_end = context.Pipe(duplex=False)
            arguments = (game, locale, folder / game, imap, their_end)
            worker = context.Process(target=_work, args=arguments)
            with their_end:
                worker.start()
            running.callback(worker.join)
            # A worker stops when it finds that nobody listens, so it cannot outlive this process.
            playing[running.enter_context(news)] = game
        while playing:
            ready = wait(playing)
            for news in [each for each in playing if each in ready]:
                match _receive(news, playing[news]):
                    case Progress() as progress:
                        tell(progress)
                    case outcome:
                        outcomes[playing.pop(news)] = outcome
    return [outcomes[game] for game in games]


def _receive(news: Connection, game: str) -> Progress | GameResult:
    try:
        message: Progress | GameResult | str = news.recv()
    except EOFError:
        message = "its process died"
    if isinstance(message, str):
        raise UserError(f"the demo of {game} failed: {message}")
    return message


def _work(game: str, locale: str, folder: Path, imap: bool, news: Connection) -> None:
    # Ctrl-C is for the parent. It is blocked, not ignored, so that pymap cannot ask for it back.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    # Every way out must unwind, or the mail servers would stay.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    # Only the workers need the server.
    from pbem.demo.playing import play
    from pbem.server.errors import foreseen

    try:
        news.send(play(game, locale, folder, imap, news.send))
    except Exception as error:
        if (line := foreseen(error)) is None:
            raise
        with suppress(BrokenPipeError):
            news.send(line)
