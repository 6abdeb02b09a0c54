"""Where no signal can stop a hook, on Windows or off the main thread, a thread does."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.bank.alarm import TookTooLong, alarm


def spin(seconds):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        pass


def in_a_thread(work):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()


def test_a_loop_is_stopped_though_it_catches_the_first_ring():
    def work():
        with alarm(0.05):
            with pytest.raises(TookTooLong):
                spin(10)
            spin(10)

    with pytest.raises(TookTooLong):
        in_a_thread(work)


def test_it_does_not_ring_once_its_block_is_left():
    def work():
        with pytest.raises(TookTooLong), alarm(0.05):
            spin(10)
        with alarm(60), pytest.raises(TookTooLong), alarm(0.05):
            spin(10)
        spin(0.3)
        return "done"

    assert in_a_thread(work) == "done"
