"""The file to which PySpark's worker writes."""

from time import monotonic
from typing import Any, Optional

from pyspark_bowstring.transport.channel import INLINE, LAST_OUTPUT, OUTPUT, Channel
from pyspark_bowstring.transport.output_space import OutputSpace

DEFAULT_BUFFER_BYTES = 64 * 1024
_END_OF_STREAM = (-4).to_bytes(4, "big", signed=True)
_SMALLEST_SHARED = 1024
_MESSAGE_BYTES = 1024 * 1024
# PyArrow never says when a batch is complete, so time decides when to stop waiting for more.
_STALE_SECONDS = 0.005
_SLOW_FUNCTION_SECONDS = 0.05


class OutputFile:
    """Takes each buffer as it is written: by reference if it is input, and otherwise by copy.

    Like PySpark's file, it holds back less than `buffer_bytes`. Only under the default, while
    results keep coming fast, does it gather more: at most as much as it has already sent.
    """

    closed = False

    def __init__(self, channel: Channel, buffer_bytes: int) -> None:
        self._channel = channel
        self._lock = channel.lock
        self._buffer_bytes = min(buffer_bytes, DEFAULT_BUFFER_BYTES)
        self._largest_message = (
            buffer_bytes if buffer_bytes < DEFAULT_BUFFER_BYTES else _MESSAGE_BYTES
        )
        self._space: Optional[OutputSpace] = None
        self._pieces: list[int] = []
        self._inline = bytearray()
        self._inline_in_pieces = 0
        self._shared_bytes = 0
        self._sent_bytes = 0
        self._last_sent = monotonic()
        self._eager_until = 0.0

    def write(self, data: Any) -> int:
        size = len(data)
        with self._lock:
            if size >= _SMALLEST_SHARED:
                self._write_large(data, size)
            else:
                self._inline += data
                # The JVM hands the worker on at this marker, so it must be in the last message.
                if len(self._inline) >= self._buffer_bytes and bytes(data) != _END_OF_STREAM:
                    self.send_pending()
        return size

    def _write_large(self, data: Any, size: int) -> None:
        self._channel.await_greeting()
        offset = self._share(data, size)
        if offset is not None:
            self._end_inline_piece()
            self._pieces += (offset, size)
            self._shared_bytes += size
        elif size < _MESSAGE_BYTES:
            self._inline += data
        else:
            self.send_pending()
            self._channel.send(OUTPUT, (INLINE, size), data)
            self._sent_bytes += size
        now = monotonic()
        if now - self._last_sent > _SLOW_FUNCTION_SECONDS:
            self._eager_until = now + _STALE_SECONDS
        gathered = 0 if now < self._eager_until else min(self._sent_bytes, self._largest_message)
        if self._shared_bytes + len(self._inline) >= max(self._buffer_bytes, gathered):
            self.send_pending()

    def _share(self, data: Any, size: int) -> Optional[int]:
        """Where in the segment the JVM will find the data, if anywhere."""
        segment = self._channel.segment
        if segment is None:
            return None
        half = segment.half
        input_offset: int = getattr(data, "address", 0) - segment.input.address
        is_input = 0 <= input_offset <= half - size
        if is_input and not segment.input.may_be_written(input_offset, size):
            return input_offset
        if self._space is None:
            self._space = OutputSpace(half)
        position = self._sent_bytes + self._shared_bytes + len(self._inline)
        offset = self._space.allocate(size, position + size, self._channel.discarded)
        if offset is None:
            return None
        segment.output[offset : offset + size] = data
        return half + offset

    def _end_inline_piece(self) -> None:
        if len(self._inline) > self._inline_in_pieces:
            self._pieces += (INLINE, len(self._inline) - self._inline_in_pieces)
            self._inline_in_pieces = len(self._inline)

    def send_pending(self, kind: int = OUTPUT) -> None:
        """Sends a message, with whatever has been written. The caller holds the lock."""
        self._end_inline_piece()
        self._channel.send(kind, self._pieces, self._inline)
        self._sent_bytes += self._shared_bytes + len(self._inline)
        self._pieces, self._inline = [], bytearray()
        self._inline_in_pieces = self._shared_bytes = 0
        self._last_sent = monotonic()

    def send_now(self) -> None:
        """For results only: the task's last bytes must be in its last message."""
        with self._lock:
            if self._shared_bytes or self._inline:
                self.send_pending()

    def flush_if_stale(self) -> None:
        if self._shared_bytes and monotonic() - self._last_sent > _STALE_SECONDS:
            with self._lock:
                self.send_pending()

    def flush(self) -> None:
        """Does nothing: the JVM may hand the worker on once it has read the task's last bytes."""

    def finish(self) -> None:
        with self._lock:
            self.send_pending(LAST_OUTPUT)
