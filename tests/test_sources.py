import gc
import time
from concurrent.futures import ThreadPoolExecutor

from visualizer.sources import Source


def test_two_threads_may_parse_at_once():
    source = Source("a", "a.py", "x = f(1, [2, 3])\n" * 2000)

    def parse(depth):
        return parse(depth - 1) if depth else len(source.parse().body)

    def give_way(*_):  # As a finalizer does, when a collection falls in the middle of a parse.
        time.sleep(0.0001)

    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(parse, [0, 50] * 3)) == [2000] * 6
    finally:
        gc.callbacks.remove(give_way)
