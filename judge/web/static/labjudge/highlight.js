// Colours for code that is being typed, and so is often unfinished: an open string or comment runs on.
const words = (text) => new Set(text.split(/\s+/));
const quoted = (mark) => String.raw`${mark}(?:\\[^]|[^\\\n${mark}])*${mark}?`;
const tripled = (mark) => String.raw`${mark}{3}(?:\\[^]|[^\\])*?(?:${mark}{3}|\\?$)`;
const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const BRACED = `break case catch char class const continue default do double else enum float for if int long new
  private protected public return short static switch this throw try void volatile while`;

function grammar({ comment, string, marker, keyword, known }) {
  const number = String.raw`\d(?:[eE][-+]|[\w.]|'(?=\d))*`;
  const name = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*`;
  const parts = Object.entries({ comment, string, marker, number, name });
  const pattern = new RegExp(parts.map(([kind, part]) => `(?<${kind}>${part})`).join("|"), "gu");
  return { pattern, keyword: words(keyword), known: words(known) };
}

const GRAMMARS = {
  python: grammar({
    comment: "#.*",
    string: `[bfrBFR]{0,2}(?:${[tripled('"'), tripled("'"), quoted('"'), quoted("'")].join("|")})`,
    marker: String.raw`@\w+`,
    keyword: `and as assert async await break class continue def del elif else except finally for from global if
      import in is lambda nonlocal not or pass raise return try while with yield`,
    known: `True False None abs all any bool dict divmod enumerate filter float input int isinstance len list map
      max min open print range reversed round self set sorted str sum tuple zip`,
  }),
  java: grammar({
    comment: SLASHES,
    string: [tripled('"'), quoted('"'), quoted("'")].join("|"),
    marker: String.raw`@\w+`,
    keyword: `${BRACED} abstract assert boolean byte extends final finally implements import instanceof interface
      package record super synchronized throws var yield`,
    known: `true false null ArrayDeque ArrayList Arrays Boolean Character Collections Deque Double HashMap HashSet
      Integer LinkedList List Long Map Math Object Queue Scanner Set String StringBuilder System`,
  }),
  cpp: grammar({
    comment: SLASHES,
    string: [quoted('"'), quoted("'")].join("|"),
    marker: String.raw`#[ \t]*\w+(?:[ \t]*<[^<>\n]*>)?`,
    keyword: `${BRACED} auto bool constexpr decltype delete friend goto inline namespace noexcept operator signed
      sizeof static_cast struct template typedef typename union unsigned using virtual`,
    known: `true false nullptr array cerr cin cout deque endl map pair priority_queue queue set size_t stack std
      string tuple unordered_map unordered_set vector`,
  }),
};

// For each line, its pieces as [kind, text]. Joined, they are the code again.
export function highlight(code, language) {
  const lines = [[]];
  const add = (kind, text) => {
    text.split("\n").forEach((piece, index) => {
      if (index) lines.push([]);
      if (piece) lines.at(-1).push([kind, piece]);
    });
  };
  const rules = GRAMMARS[language];
  let done = 0;
  for (const found of rules ? code.matchAll(rules.pattern) : []) {
    const end = found.index + found[0].length;
    let kind = Object.keys(found.groups).find((group) => found.groups[group]);
    if (kind === "name") {
      kind = ["keyword", "known"].find((list) => rules[list].has(found[0])) ?? (code[end] === "(" && "call");
    }
    if (!kind) continue;
    add("", code.slice(done, found.index));
    add(kind, found[0]);
    done = end;
  }
  add("", code.slice(done));
  return lines;
}
