// Colours for code that is being typed, and so is often unfinished: an open string or comment runs on.
const words = (text) => new Set(text.split(/\s+/));
const quoted = (mark) => String.raw`${mark}(?:\\[^]|[^\\\n${mark}])*${mark}?`;
const tripled = (marks) => String.raw`${marks}(?:\\[^]|[^\\])*?(?:${marks}|\\?$)`;
const grammars = {};

// Each language's option on the page carries the `Syntax` of its description.
export function grammar(language) {
  if (language in grammars) return grammars[language];
  const option = document.querySelector(`option[data-syntax][value="${CSS.escape(language)}"]`);
  if (!option) return null;
  const syntax = JSON.parse(option.dataset.syntax);
  const strings = syntax.quotes.map((quote) => (quote.length > 1 ? tripled : quoted)(quote));
  const parts = Object.entries({
    comment: syntax.comment,
    string: `${syntax.string_prefix}(?:${strings.join("|")})`,
    marker: syntax.marker,
    number: String.raw`\d(?:[eE][-+]|[\w.]|'(?=\d))*`,
    name: String.raw`[\p{L}_][\p{L}\p{M}\p{N}_]*`,
  });
  return (grammars[language] = {
    pattern: new RegExp(parts.map(([kind, part]) => `(?<${kind}>${part})`).join("|"), "gu"),
    keyword: words(syntax.keywords),
    known: words(syntax.known_names),
    opensBlock: new RegExp(syntax.opens_block),
  });
}

// For each line, its pieces as [kind, text]. Joined, they are the code again.
export function highlight(code, language) {
  const lines = [[]];
  const add = (kind, text) => {
    text.split("\n").forEach((piece, index) => {
      if (index) lines.push([]);
      if (piece) lines.at(-1).push([kind, piece]);
    });
  };
  const rules = grammar(language);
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
