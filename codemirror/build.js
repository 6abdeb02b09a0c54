// Writes the bundle, a compressed copy and the licences. The same lock file gives the same bytes.
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { gzipSync } from "fflate";

const OUT = "../judge/web/static/codemirror";
const { metafile } = await build({
  entryPoints: ["index.js"],
  outfile: `${OUT}/codemirror.js`,
  banner: { js: "// CodeMirror 6, built by `make codemirror`. Its authors and licences are in LICENSES.txt." },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  metafile: true,
});
writeFileSync(`${OUT}/codemirror.js.gz`, gzipSync(readFileSync(`${OUT}/codemirror.js`), { level: 9, mtime: 0 }));

const folders = Object.keys(metafile.inputs).flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const credits = [...new Set(folders)].sort().map((folder) => {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`));
  return `${name} ${version}\n\n${readFileSync(`${folder}/LICENSE`, "utf8").trim()}\n`;
});
writeFileSync(`${OUT}/LICENSES.txt`, credits.join(`\n${"-".repeat(79)}\n\n`));
