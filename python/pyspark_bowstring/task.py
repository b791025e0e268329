"""Runs one task of PySpark's worker between Bowstring's two files."""

import os
import select
import socket
import sys
from typing import BinaryIO

from pyspark import worker

from pyspark_bowstring import compat, upkeep
from pyspark_bowstring.transport import segment
from pyspark_bowstring.transport.channel import Channel
from pyspark_bowstring.transport.reader import InputFile
from pyspark_bowstring.transport.writer import OutputFile

_IDLE_MILLISECONDS = 5000


def main(infile: BinaryIO, outfile: BinaryIO) -> None:
    """PySpark's daemon calls this once for each task."""
    # Only the daemon hands over two files, and only its workers see a second task.
    if infile is not outfile:
        _send_without_delay(outfile)
        _give_back_memory_if_idle(infile)
    upkeep.install()
    compat.install()
    try:
        _run_task(Channel(infile, outfile))
    except (EOFError, ConnectionError):
        # Closing the socket is how Spark dismisses a worker, so it is nothing to report.
        sys.exit(-1)
    upkeep.after_task()


def _run_task(channel: Channel) -> None:
    header = channel.start()
    output = OutputFile(channel)
    pid = os.getpid()
    try:
        worker.main(InputFile(channel, output, header), output)
    finally:
        # A child that the function forked must not speak for this worker.
        if os.getpid() == pid:
            output.finish()


def _send_without_delay(outfile: BinaryIO) -> None:
    with socket.socket(fileno=os.dup(outfile.fileno())) as connection:
        if connection.family in (socket.AF_INET, socket.AF_INET6):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _give_back_memory_if_idle(infile: BinaryIO) -> None:
    poller = select.poll()
    poller.register(infile, select.POLLIN)
    if not poller.poll(_IDLE_MILLISECONDS):
        upkeep.collect_everything()
        segment.give_back()
