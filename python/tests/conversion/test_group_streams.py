"""Each group's stream gives the batches that PyArrow's own reader gives."""

import io
import struct

import pyarrow as pa
import pytest

from pyspark_bowstring.patches.group_streams import StreamReader

pytestmark = pytest.mark.oldest

END = struct.pack("<ii", -1, 0)


def stream_of(batch, padding=0):
    """The JVM pads metadata by any number of bytes, to align the body where it lies."""
    message = batch.serialize().to_pybytes()
    _, length = struct.unpack_from("<ii", message)
    metadata, body = message[8 : 8 + length], message[8 + length :]
    padded = struct.pack("<ii", -1, length + padding) + metadata + bytes(padding) + body
    return batch.schema.serialize().to_pybytes() + padded + END


@pytest.mark.parametrize("padding", [0, 4, 8, 12])
@pytest.mark.parametrize("rows", [0, 3, 5000])
def test_streams_of_two_schemas_in_turn(rows, padding):
    numbers = pa.record_batch([pa.array(range(rows), pa.int64())], ["n"])
    texts = pa.record_batch([pa.array(["a"] * rows, pa.string())], ["s"])
    sent = [numbers, texts, numbers]
    source = io.BytesIO(b"".join(stream_of(batch, padding) for batch in sent) + b"rest")
    reader = StreamReader()
    for batch in sent:
        (received,) = reader.batches(source)
        assert received.equals(batch)
        values = received.column(0).buffers()[-1]
        assert rows == 0 or (values.address % 8 == 0 and not values.is_mutable)
    assert source.read() == b"rest"


@pytest.mark.parametrize("codec", ["lz4", "zstd"])
def test_compressed_batches(codec):
    batch = pa.record_batch([pa.array(range(100))], ["n"])
    sink, options = io.BytesIO(), pa.ipc.IpcWriteOptions(compression=codec)
    with pa.ipc.new_stream(sink, batch.schema, options=options) as writer:
        writer.write_batch(batch)
    assert list(StreamReader().batches(io.BytesIO(sink.getvalue()))) == [batch]


def test_a_stream_that_is_cut_short_is_an_error():
    whole = stream_of(pa.record_batch([pa.array([1])], ["n"]))
    for length in range(len(whole)):
        with pytest.raises(EOFError):
            list(StreamReader().batches(io.BytesIO(whole[:length])))
