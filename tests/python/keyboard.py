import os
import signal
import threading

import pytest


def interrupt(endless):
    """Calls it, and has another thread press Ctrl-C meanwhile."""
    # Python sets no handler in a job that a shell began in the background.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def call():
        threading.Timer(0.1, os.kill, (os.getpid(), signal.SIGINT)).start()
        endless()

    with pytest.raises(KeyboardInterrupt):
        call()
