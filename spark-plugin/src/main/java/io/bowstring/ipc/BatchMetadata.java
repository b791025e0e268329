package io.bowstring.ipc;

import com.google.flatbuffers.FlatBufferBuilder;
import io.bowstring.vector.ArrowData;
import io.bowstring.vector.Region;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.spark.unsafe.Platform;

/** Writes the metadata that precedes a batch's body. Its size depends on the schema alone. */
final class BatchMetadata {
  private static final int CONTINUATION = -1;
  private static final int PREFIX_BYTES = 8;

  private final FlatBufferBuilder builder = new FlatBufferBuilder().forceDefaults(true);

  /** Builds the metadata for arrays whose buffers lie in the body at {@code body}. */
  void build(int rows, List<ArrowData> arrays, long body, long bodyBytes) {
    builder.clear();
    // Flatbuffers are built from the back.
    RecordBatch.startNodesVector(builder, arrays.size());
    int bufferCount = 0;
    for (int i = arrays.size() - 1; i >= 0; i--) {
      FieldNode.createFieldNode(builder, arrays.get(i).length(), arrays.get(i).nullCount());
      bufferCount += arrays.get(i).buffers().size();
    }
    int nodes = builder.endVector();
    RecordBatch.startBuffersVector(builder, bufferCount);
    for (int i = arrays.size() - 1; i >= 0; i--) {
      List<Region> regions = arrays.get(i).buffers();
      for (int j = regions.size() - 1; j >= 0; j--) {
        Region region = regions.get(j);
        long offset = region.length() == 0 ? 0 : region.address() - body;
        Buffer.createBuffer(builder, offset, region.length());
      }
    }
    int buffers = builder.endVector();
    RecordBatch.startRecordBatch(builder);
    RecordBatch.addLength(builder, rows);
    RecordBatch.addNodes(builder, nodes);
    RecordBatch.addBuffers(builder, buffers);
    int header = RecordBatch.endRecordBatch(builder);
    Message.startMessage(builder);
    Message.addBodyLength(builder, bodyBytes);
    Message.addHeader(builder, header);
    Message.addVersion(builder, MetadataVersion.V5);
    Message.addHeaderType(builder, MessageHeader.RecordBatch);
    builder.finish(Message.endMessage(builder));
  }

  /** The size of what was last built, with its prefix and without padding. */
  int bytes() {
    return PREFIX_BYTES + builder.dataBuffer().remaining();
  }

  /** Writes what was last built at {@code address}, padded up to {@code body}. */
  void writeTo(long address, long body) {
    ByteBuffer message = builder.dataBuffer();
    Platform.putInt(null, address, CONTINUATION);
    Platform.putInt(null, address + Integer.BYTES, (int) (body - address) - PREFIX_BYTES);
    Platform.copyMemory(
        message.array(),
        (long) Platform.BYTE_ARRAY_OFFSET + message.arrayOffset() + message.position(),
        null,
        address + PREFIX_BYTES,
        message.remaining());
    for (long padding = address + bytes(); padding < body; padding++) {
      Platform.putByte(null, padding, (byte) 0);
    }
  }
}
