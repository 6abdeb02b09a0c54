title: JavaScript
suffixes: [.js, .mjs, .cjs]
spellings: [js, node, nodejs]
tool: node
package: nodejs
home: [node, --print, "path.resolve(process.execPath, '../..')"]
reads: ["{home}/lib", /usr/share/nodejs, /etc/ssl/openssl.cnf, "{home}/ssl/openssl.cnf"]
build: ["{tool}", --check, "{main}"]
run:
  - "{tool}"
  - --max-old-space-size={memory_mb}
  - --max-semi-space-size=8
  - --stack-size=7000 # Kilobytes. A system may give only 8 MB.
  - --v8-pool-size=1
  - --random-seed={seed}
  - "{main}"
extra_seconds: 0.2
extra_mb: 64
imports: |-
  ["']\.\.?/([^"'./]+)
message: '^\w*Error\b.*'
errors:
  recursion: Maximum call stack size exceeded
  memory: heap out of memory
  name: '^ReferenceError'
  "null": Cannot (read|set) propert.* of (undefined|null)
  type: '^TypeError'
  import: Cannot find (module|package)
  forbidden: EACCES|EPERM
keywords: >-
  async await break case catch class const continue default delete do else export extends finally
  for function if import in instanceof let new of return static super switch this throw try typeof
  var void while yield
known_names: true false null undefined Array BigInt Map Math Number Object Set String console require
quotes: ['"', "'", "`"]
comment: //
starter: |
  const lines = require("fs").readFileSync(0, "utf8").split("\n");
  // {comment}
sample: |
  console.log(2 * require("fs").readFileSync(0, "utf8"));
