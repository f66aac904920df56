// Reads the person's public context. Nothing here touches the page.

async function json(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw Object.assign(new Error(`${response.status} from ${url}`), { status: response.status });
  return response.json();
}

// OneSelf serves this file beside every release: {api, origin, handle, name, headline, photo, introduction, pinned}.
export const person = await json(new URL("oneself.json", import.meta.url));

export async function listPages() {
  const pages = [];
  let cursor = "";
  do {
    const answer = await json(`${person.api}/pages?limit=200${cursor && `&cursor=${cursor}`}`);
    pages.push(...answer.pages.map((page) => ({ ...page, id: `${page.source}/${page.slug}` })));
    cursor = answer.next_cursor;
  } while (cursor && pages.length < 1000);
  return pages;
}

const loaded = new Map();

export async function getPage(id) {
  if (!loaded.has(id)) {
    const page = await json(`${person.api}/pages/${id.split("/").map(encodeURIComponent).join("/")}`);
    loaded.set(id, { ...page, id, ...takeApart(page) });
  }
  return loaded.get(id);
}

export async function search(query) {
  return (await json(`${person.api}/search`, { method: "POST", body: JSON.stringify({ query }) })).results;
}

const PARTS = new Map([["facts", "facts"], ["事实", "facts"], ["timeline", "timeline"], ["时间线", "timeline"]]);
const FIELD = /^\s*(?:[-*+]\s+)?(id|entity|statement|confidence|valid_until|key)\s*[:：]\s*(.*)/i;
const ENTRY = /^\s*[-*+]\s+(\d{4}[-\d年月日]*)\s*[|｜]([^|｜]*)(?:[|｜](.*))?/;

// A page's Markdown as {prose, facts, timeline}.
function takeApart({ markdown, title }) {
  const prose = [], facts = [], timeline = [];
  let part, partHeading, fenced = false;
  for (const line of markdown.split(/\r?\n/)) {
    if (/^\s*(```|~~~)/.test(line)) fenced = !fenced;
    const heading = !fenced && line.match(/^(#{1,2})\s+(.*)/)?.[2].trim();
    const field = !fenced && part === "facts" && line.match(FIELD);
    const entry = !fenced && part === "timeline" && line.match(ENTRY);
    if (heading) {
      part = PARTS.get(heading.toLowerCase());
      partHeading = part && line;
      if (!part && (heading !== title || prose.join("").trim())) prose.push(line);
    } else if (field) {
      const name = field[1].toLowerCase();
      if (/^\s*[-*+]/.test(line) || !facts.length) facts.push({});
      facts.at(-1)[name] = field[2].trim();
    } else if (entry) {
      const date = entry[1].match(/\d+/g).map((number) => number.padStart(2, "0")).join("-");
      timeline.push({ date, title: entry[2].trim(), detail: entry[3]?.trim() });
    } else {
      // Plain text under Facts or Timeline keeps its heading.
      if (partHeading && line.trim()) {
        prose.push(partHeading);
        partHeading = null;
      }
      prose.push(line);
    }
  }
  // A fact with an entity is about someone else.
  const said = facts.filter((fact) => fact.statement).map(({ entity, statement }) => (entity ? `${entity}: ${statement}` : statement));
  return { prose: prose.join("\n").trim(), facts: said, timeline };
}
