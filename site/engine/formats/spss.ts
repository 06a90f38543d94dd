/**
 * An SPSS file, read by sav-reader and laid out for leverline/tables/sources/unpacked_sav.py. The values stay
 * as stored: what labels, formats and missing codes mean is decided there, as it is for the command.
 */

// The package's own entry imports Node's streams, which these two files do without. tsconfig.json maps them.
import { CommandReader } from "sav-reader/dist/internal-readers/CommandReader.js";
import { SavReader } from "sav-reader/dist/SavReader.js";

type Variable = SavReader["meta"]["sysvars"][number];
type Decode = (bytes: string) => string;

const MOST_CELLS = 50_000_000;
const BUSY_MS = 30;
const END_OF_FILE = 252;
const NO_BREAK_SPACE = 0xa0;
const YMDHMS_FORMAT = 41;
const MACHINE_RECORD = 3;
const LONG_TEXT_MISSING_RECORD = 22;
const CODE_PAGES: Record<number, string> = {
  932: "shift_jis",
  936: "gbk",
  949: "euc-kr",
  950: "big5",
  10000: "macintosh",
  65001: "utf-8",
};

/** Gives the library the file's bytes, and text as one character a byte: it knows no encoding but UTF-8. */
class Reader extends CommandReader {
  codePage = 0;
  private lastIntegers: number[] = [];

  constructor(content: Uint8Array) {
    let position = 0;
    const peek = (length: number) => content.subarray(position, position + length);
    const read = (length: number) => {
      const bytes = peek(length);
      position += length;
      return bytes;
    };
    super({ peek, read, getPosition: () => position, isAtEnd: () => position >= content.length } as never);
  }

  /** Says whether a row follows. The library takes the padding that R and pandas put after each for the end. */
  override async peekByte(): Promise<number> {
    if (!this.commandBuffer) return super.peekByte();
    const pending = this.commandPointer ? this.commandBuffer.subarray(this.commandPointer) : [];
    const command = pending.find(Boolean) ?? (await this.peek(Infinity)).find(Boolean);
    return (command === END_OF_FILE ? undefined : command) as number;
  }

  override async readInt32(): Promise<number> {
    const integer = await super.readInt32();
    this.lastIntegers = [...this.lastIntegers.slice(-3), integer];
    return integer;
  }

  /** The library skips two of the extension records that matter here. */
  override async readBytes(length: number) {
    const bytes = await super.readBytes(length);
    const [type, subtype] = this.lastIntegers;
    if (type === 7 && subtype === MACHINE_RECORD)
      this.codePage = new DataView(bytes.buffer, bytes.byteOffset).getInt32(28, true);
    if (type === 7 && subtype === LONG_TEXT_MISSING_RECORD) throw new Error("Missing values would be lost.");
    return bytes;
  }

  override async readString(length: number, trimEnd = false): Promise<string> {
    let text = "";
    // The library would trim this byte from the end of "à". Only a character's low byte is decoded later.
    for (const byte of await super.readBytes(length))
      text += String.fromCharCode(byte === NO_BREAK_SPACE ? byte + 0x100 : byte);
    return trimEnd ? text.trimEnd() : text;
  }
}

function decoder(named: string | undefined, codePage: number): Decode {
  const isWindows = codePage === 874 || (codePage >= 1250 && codePage <= 1258);
  const label = CODE_PAGES[codePage] ?? (isWindows ? `windows-${codePage}` : named || "windows-1252");
  const text = new TextDecoder(label, { ignoreBOM: true });
  // SPSS may cut a label off within a character, which streaming leaves out.
  return (bytes) => {
    const whole = text.decode(
      Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)),
      { stream: true },
    );
    text.decode();
    return whole.replace(/[ \0]+$/, "");
  };
}

/** As ranges. The library reads those of text as the numbers that their eight bytes spell. */
function missingRanges({ missing, type }: Variable, decode: Decode): unknown[] {
  const finite = (bound: number) => Math.max(-Number.MAX_VALUE, Math.min(bound, Number.MAX_VALUE));
  const isRange = missing?.min !== undefined;
  const codes: number[] = [(isRange ? missing.value : missing) ?? []].flat();
  const spelled = (code: number) =>
    decode(String.fromCharCode(...new Uint8Array(Float64Array.of(code).buffer)));
  const single = codes.map((code) => (type ? spelled(code) : code)).map((code) => [code, code]);
  return isRange ? [[finite(missing.min), finite(missing.max)], ...single] : single;
}

export async function unpackSpss(file: File, onProgress: (fraction: number) => void): Promise<File> {
  const reader = new Reader(new Uint8Array(await file.arrayBuffer()));
  const sav = Object.assign(new SavReader({ on() {} } as never), { reader });
  await sav.open();
  const { header, sysvars } = sav.meta;
  const mostRows = header.n_cases < 0 ? MOST_CELLS / sysvars.length : header.n_cases;
  if (mostRows * sysvars.length > MOST_CELLS) throw new Error("Too large.");
  const columns = sysvars.map((variable) => ({
    variable,
    cells: [] as number[],
    codes: new Map<string, number>(),
  }));

  let rows = 0;
  for (let rested = performance.now(); rows < mostRows; rows++) {
    const row = await sav.readNextRow(true);
    if (!row) break;
    for (const { variable, cells, codes } of columns) {
      const cell = row[variable.name];
      if (variable.type && !codes.has(cell)) codes.set(cell, codes.size);
      cells.push(
        variable.type ? codes.get(cell) : cell === null || cell === -Number.MAX_VALUE ? Number.NaN : cell,
      );
    }
    if (performance.now() - rested < BUSY_MS) continue;
    onProgress(reader.getPosition() / file.size);
    await new Promise((resume) => setTimeout(resume));
    rested = performance.now();
  }
  if (header.n_cases < 0 ? rows >= mostRows : rows < mostRows || reader.getPosition() > file.size)
    throw new Error("Cut short, or too large.");

  const decode = decoder(header.encoding, reader.codePage);
  const variables = columns.map(({ variable, codes }) => ({
    name: decode(variable.name),
    storage: variable.type ? "text" : "number",
    label: decode(variable.label ?? ""),
    format:
      Number(variable.printFormat.type) === YMDHMS_FORMAT ? "YMDHMS" : (variable.printFormat.typestr ?? ""),
    value_labels: (sav.meta.getValueLabels(variable.name) ?? []).map(({ val, label }) => [
      variable.type ? decode(String(val)) : val,
      decode(label),
    ]),
    missing: missingRanges(variable, decode),
    texts: [...codes.keys()].map(decode),
  }));
  const dictionary = new TextEncoder().encode(JSON.stringify({ n_rows: rows, variables }));
  const values = columns.map(({ cells }) => Float64Array.from(cells));
  return new File(["\0LLS", Uint32Array.of(dictionary.length), dictionary, ...values, file], file.name);
}
