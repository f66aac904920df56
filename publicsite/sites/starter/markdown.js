// Everyday Markdown as DOM nodes. The person's words only ever become text nodes, never HTML.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat().filter(Boolean));
  return node;
}

const ITEM = /^(\s*)(?:[-*+]|(\d+)[.)])\s+/;
const STARTS_BLOCK = /^(#{1,6}\s|\s*(```|~~~|>|\||[-*+]\s|\d+[.)]\s))/;
const INLINE = new RegExp([
  /`(?<code>[^`]+)`/,
  /\[\[(?<page>[^\]|]+)(?:\|(?<alias>[^\]]*))?\]\]/,
  /(?<image>!)?\[(?<label>[^\]]*)\]\((?<url>[^)\s]+)[^)]*\)/,
  /<?(?<bare>https?:\/\/[!-;=?-~]*[\w/])>?/,
  /\*\*(?<strong>.+?)\*\*/,
  /~~(?<struck>.+?)~~/,
  /\*(?<em>[^*\s][^*]*)\*/,
  /\n/,
].map((pattern) => pattern.source).join("|"), "g");

// `context` is {origin, findPage(name), top}, where `top` is the rank of the highest heading.
export function render(markdown, context) {
  const lines = markdown.split("\n"), blocks = [];
  const highest = Math.min(...lines.map((line) => line.match(/^(#{1,6})\s/)?.[1].length ?? 6));
  const takeWhile = (test) => {
    const end = lines.findIndex((line) => !test(line));
    return lines.splice(0, end < 0 ? lines.length : end);
  };
  while (lines.length) {
    const line = lines[0], heading = line.match(/^(#{1,6})\s+(.*)/), fence = line.match(/^\s*(```|~~~)/);
    if (!line.trim()) {
      lines.shift();
    } else if (fence) {
      lines.shift();
      const code = takeWhile((next) => !next.trim().startsWith(fence[1]));
      lines.shift();
      blocks.push(element("pre", { tabindex: 0 }, code.join("\n")));
    } else if (heading) {
      lines.shift();
      blocks.push(element(`h${Math.min(6, heading[1].length - highest + context.top)}`, {}, inline(heading[2], context)));
    } else if (/^\s*([-*_])(\s*\1){2,}\s*$/.test(line)) {
      lines.shift();
      blocks.push(element("hr"));
    } else if (/^\s*>/.test(line)) {
      const quoted = takeWhile((next) => /^\s*>/.test(next)).map((next) => next.replace(/^\s*> ?/, ""));
      blocks.push(element("blockquote", {}, render(quoted.join("\n"), context)));
    } else if (/^\s*\|/.test(line)) {
      blocks.push(table(takeWhile((next) => /^\s*\|/.test(next)), context));
    } else if (ITEM.test(line)) {
      blocks.push(list(takeWhile((next) => ITEM.test(next) || /^\s+\S/.test(next)), context));
    } else {
      const paragraph = [lines.shift(), ...takeWhile((next) => next.trim() && !STARTS_BLOCK.test(next))];
      blocks.push(element("p", {}, inline(paragraph.join("\n"), context)));
    }
  }
  return blocks;
}

function list(lines, context) {
  const [, indent, number] = lines[0].match(ITEM), items = [];
  for (const line of lines) {
    if (line.match(ITEM)?.[1].length <= indent.length) items.push([line.replace(ITEM, "")]);
    else items.at(-1).push(line);
  }
  const rows = items.map((item) => element("li", {}, render(item.join("\n"), context)));
  return number ? element("ol", { start: number }, rows) : element("ul", {}, rows);
}

function table(lines, context) {
  const rows = lines.filter((line) => !/^[\s|:-]+$/.test(line)).map((line, index) => {
    const cells = line.trim().replace(/^\||\|$/g, "").split("|");
    return element("tr", {}, cells.map((cell) => element(index ? "td" : "th", {}, inline(cell.trim(), context))));
  });
  return element("table", {}, rows);
}

function inline(text, context) {
  const nodes = [];
  let end = 0;
  for (const found of text.matchAll(INLINE)) {
    nodes.push(text.slice(end, found.index), span(found.groups, context));
    end = found.index + found[0].length;
  }
  return [...nodes, text.slice(end)];
}

function span({ code, page, alias, image, label, url, bare, strong, struck, em }, context) {
  if (code) return element("code", {}, code);
  if (page) {
    const target = context.findPage(page);
    return target ? element("a", { href: `#/${target.id}` }, alias || target.title) : alias || page;
  }
  if (url?.startsWith("/media/")) url = context.origin + url;
  if (image && url.startsWith(`${context.origin}/media/`)) return element("img", { src: url, alt: label });
  if (url || bare) return outward(url ?? bare, label || url || bare);
  if (strong) return element("strong", {}, inline(strong, context));
  if (struck) return element("s", {}, inline(struck, context));
  return em ? element("em", {}, inline(em, context)) : element("br");
}

function outward(url, label) {
  if (!/^(https?:\/\/|mailto:)/i.test(url)) return label;
  return element("a", { href: url, target: "_blank", rel: "noopener nofollow ugc" }, label);
}
