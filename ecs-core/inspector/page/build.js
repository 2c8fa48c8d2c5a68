// Bundles the page into dist/, which the crate embeds. With --check, fails if that is stale instead.

import { build } from "esbuild";
import { readFileSync, writeFileSync } from "node:fs";

const LIBRARIES = ["preact", "uplot", "@dagrejs/dagre", "@dagrejs/graphlib"];

/** @type {(name: string) => string} */
const licence = (name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8").trim()}`;

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx"],
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2022",
  legalComments: "none",
  footer: { js: `/*\n${LIBRARIES.map(licence).join("\n\n").replaceAll("\r", "")}\n*/` },
  write: false,
});

for (const { path, text } of outputFiles) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is stale; run \`npm run build\``);
    process.exitCode = 1;
  }
}
