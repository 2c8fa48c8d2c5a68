// A running game, and a browser on its inspector.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { once } from "node:events";
import { chromium } from "playwright-core";

const target = process.env.CARGO_TARGET_DIR ?? new URL("../../../../target", import.meta.url).pathname;
const programs = join(target, process.env.PROFILE ?? "debug");
const cache = mkdtempSync(join(tmpdir(), "ecs-inspector-"));
process.on("exit", () => rmSync(cache, { recursive: true }));

export async function start(program, ...flags) {
  const env = { ...process.env, XDG_CACHE_HOME: cache };
  const child = spawn(join(programs, program), ["--headless", "--inspect", ...flags], { env });
  const stop = () => child.kill() && once(child, "exit");
  for await (const line of createInterface({ input: child.stderr })) {
    const url = line.match(/^Inspector: (.*)/)?.[1];
    if (!url) continue;
    const call = async (name, args = {}) => {
      const answer = await fetch(url.replace("/?", `/api/${name}?`), {
        method: "POST",
        body: JSON.stringify(args),
      });
      const body = await answer.json();
      if (!answer.ok) throw new Error(body.error);
      return body;
    };
    return { url, call, stop };
  }
  throw new Error(`${program} has printed no address`);
}

export function launch() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Leaves a picture in the target folder, for people to look at. */
export async function photograph(page, name) {
  mkdirSync(join(target, "inspector"), { recursive: true });
  await page.screenshot({ path: join(target, "inspector", `${name}.png`) });
}
