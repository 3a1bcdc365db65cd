const WIDTH = 32;
const ALIGNMENT = 32;
const GGUF = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };
const TOKEN = { normal: 1, unknown: 2, control: 3, byte: 6 };

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const float32 = (value: number) => Buffer.from(Float32Array.of(value).buffer);
const string = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);
const array = (type: number, items: Buffer[]) =>
  Buffer.concat([uint32(type), uint64(items.length), ...items]);
const padded = (bytes: Buffer) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/**
 * A one-layer Llama in GGUF that says `reply` to everything, and reads its prompt a byte to a token.
 * Its layer is all zeros, so each token alone decides the next: any token leads to the reply, and that to the end.
 */
export function tinyModel(reply: string): Buffer {
  const bytes = Array.from(
    { length: 256 },
    (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
  );
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, '▁', reply.replaceAll(' ', '▁')];
  const types = [
    TOKEN.unknown,
    TOKEN.control,
    TOKEN.control,
    ...bytes.map(() => TOKEN.byte),
    TOKEN.normal,
    TOKEN.normal,
  ];
  const [end, said] = [2, tokens.length - 1];

  const sizes = {
    context_length: 8192,
    embedding_length: WIDTH,
    block_count: 1,
    feed_forward_length: WIDTH,
    'attention.head_count': 1,
  };
  const metadata: Array<[string, number, Buffer]> = [
    ['general.architecture', GGUF.string, string('llama')],
    ...Object.entries(sizes).map(([name, size]): [string, number, Buffer] => [
      `llama.${name}`,
      GGUF.uint32,
      uint32(size),
    ]),
    ['llama.attention.layer_norm_rms_epsilon', GGUF.float32, float32(1e-5)],
    ['tokenizer.ggml.model', GGUF.string, string('llama')],
    ['tokenizer.ggml.tokens', GGUF.array, array(GGUF.string, tokens.map(string))],
    ['tokenizer.ggml.token_type', GGUF.array, array(GGUF.int32, types.map(uint32))],
  ];

  const tensor = (name: string, rows: number, weight = (_row: number, _column: number) => 0) => ({
    name: `${name}.weight`,
    shape: rows === 1 ? [WIDTH] : [WIDTH, rows],
    data: Buffer.from(
      Float32Array.from({ length: rows * WIDTH }, (_, at) => weight(Math.floor(at / WIDTH), at % WIDTH))
        .buffer,
    ),
  });
  const tensors = [
    tensor('token_embd', tokens.length, (token, column) => Number(column === (token === said ? 1 : 0))),
    tensor('output', tokens.length, (token, column) => (token === [said, end][column] ? 10 : 0)),
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => tensor(name, 1, () => 1)),
    ...['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'].map((name) =>
      tensor(`blk.0.${name}`, WIDTH),
    ),
  ];

  let offset = 0;
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    uint32(3),
    uint64(tensors.length),
    uint64(metadata.length),
    ...metadata.flatMap(([name, type, value]) => [string(name), uint32(type), value]),
    ...tensors.flatMap(({ name, shape, data }) => {
      const start = offset;
      offset += data.length;
      return [string(name), uint32(shape.length), ...shape.map(uint64), uint32(0), uint64(start)];
    }),
  ]);
  return Buffer.concat([padded(header), ...tensors.map(({ data }) => data)]);
}
