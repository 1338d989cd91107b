// Runs SQL on a trace with Perfetto's WebAssembly trace processor. It needs no package and no socket.
// usage: node perfetto-sql.mjs ENGINE_FOLDER TRACE QUERY...
// Prints one line for each query: its rows, as a JSON array of arrays.
import { Buffer } from "node:buffer";
import fs from "node:fs";
import path from "node:path";
import process from "node:process";
import vm from "node:vm";

const [engineFolder, tracePath, ...queries] = process.argv.slice(2);

/** @param {number} value */
function varint(value) {
    const bytes = [];
    for (; value > 127; value = Math.floor(value / 128)) bytes.push(value % 128 | 128);
    return Buffer.from([...bytes, value]);
}

/** @type {(field: number, value: number) => Buffer} */
const integerField = (field, value) => Buffer.concat([varint(field * 8), varint(value)]);

/** @type {(field: number, bytes: Buffer) => Buffer} */
const bytesField = (field, bytes) => Buffer.concat([varint(field * 8 + 2), varint(bytes.length), bytes]);

/** @type {(bytes: Buffer, cursor: {at: number}) => bigint} */
function readVarint(bytes, cursor) {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
        const byte = bytes[cursor.at++];
        value |= BigInt(byte & 127) << shift;
        if (byte < 128) return value;
    }
}

/**
 * The values of a protobuf message's fields other than integers, by field number.
 * @type {(bytes: Buffer) => Record<number, Buffer[]>}
 */
function fields(bytes) {
    const found = {};
    for (const cursor = { at: 0 }; cursor.at < bytes.length; ) {
        const tag = Number(readVarint(bytes, cursor));
        const length = { 1: 8, 5: 4 }[tag & 7] ?? Number(readVarint(bytes, cursor));
        if (tag & 7) (found[tag >> 3] ??= []).push(bytes.subarray(cursor.at, (cursor.at += length)));
    }
    return found;
}

/** The engine is built as a web worker, so it gets a context that looks like one. */
async function startEngine() {
    const { URL, TextDecoder, TextEncoder, performance, crypto, setTimeout, clearTimeout, console } = globalThis;
    const worker = vm.createContext({
        ...{ URL, TextDecoder, TextEncoder, performance, crypto, setTimeout, clearTimeout, Uint8Array },
        console: { log() {}, warn() {}, error: console.error },
        WorkerGlobalScope: class {},
        location: { href: "http://localhost/engine_bundle.js" },
        XMLHttpRequest: class {
            open(_method, url) {
                this.file = path.join(engineFolder, path.basename(url));
            }
            send() {
                this.response = fs.readFileSync(this.file);
            }
        },
    });
    const bundle = fs.readFileSync(path.join(engineFolder, "engine_bundle.js"), "utf8");
    vm.runInContext(`var self = globalThis; ${bundle}`, worker);
    await new Promise((resolve) => setTimeout(resolve));

    const replies = [];
    const port = { postMessage: (bytes) => replies.push(Buffer.from(bytes)) };
    worker.onmessage({ data: port });
    let sequence = 0;
    return (method, ...args) => {
        const request = Buffer.concat([integerField(1, sequence++), integerField(2, method), ...args]);
        port.onmessage({ data: bytesField(1, request) });
        return fields(Buffer.concat(replies.splice(0)))[1].map(fields);
    };
}

/** @param {Buffer[] | undefined} error */
function check(error) {
    if (error?.[0].length) throw new Error(String(error[0]));
}

/**
 * Each cell as JSON, which keeps every digit of a 64-bit integer.
 * @type {(batch: Record<number, Buffer[]>) => string[]}
 */
function cellsOf(batch) {
    const [kinds, integers, reals, text] = [1, 2, 3, 5].map((field) => Buffer.concat(batch[field] ?? []));
    const strings = String(text).split("\0").values();
    const cursor = { at: 0 };
    let realCount = 0;
    const readers = {
        1: () => "null",
        2: () => String(BigInt.asIntN(64, readVarint(integers, cursor))),
        3: () => JSON.stringify(reals.readDoubleLE(8 * realCount++)),
        4: () => JSON.stringify(strings.next().value),
    };
    return Array.from(kinds, (kind) => readers[kind]());
}

const [APPEND, FINISH, QUERY] = [1, 2, 3];
const call = await startEngine();
for (const reply of call(APPEND, bytesField(101, fs.readFileSync(tracePath)))) check(fields(reply[201][0])[2]);
for (const reply of call(FINISH)) if (reply[212]) check(fields(reply[212][0])[1]);

for (const query of queries) {
    const results = call(QUERY, bytesField(103, bytesField(1, Buffer.from(query)))).map((reply) => fields(reply[203][0]));
    results.forEach((result) => check(result[2]));
    const width = results.flatMap((result) => result[1] ?? []).length;
    const cells = results.flatMap((result) => (result[3] ?? []).map(fields).flatMap(cellsOf));
    const rows = [];
    for (let at = 0; at < cells.length; at += width) rows.push(`[${cells.slice(at, at + width)}]`);
    process.stdout.write(`[${rows}]\n`);
}
