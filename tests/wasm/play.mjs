// Usage: node play.mjs MODULE SEED TICKS [SAVE]. Prints the last line of `arena --headless`.
import { readFileSync } from "node:fs";

const [module, seed, ticks, save] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(module));
const { arena_push, arena_play } = instance.exports;
if (save) readFileSync(save).forEach((byte) => arena_push(byte));
const checksum = BigInt.asUintN(64, arena_play(BigInt(seed), BigInt(ticks)));
console.log(`checksum: ${checksum.toString(16).padStart(16, "0")}`);
