// Lays the site out. `#/source/slug` is one page, and anything else is home.

import { element, render } from "./markdown.js";
import { getPage, listPages, person, search } from "./oneself.js";

// Each is one request, and a visitor may make only so many a minute. Other pages load when they are opened.
const PAGES_READ_AT_HOME = 12;

const WORDS = {
  en: {
    facts: "At a glance", timeline: "Along the way", pages: "More to read", back: "Home", search: "Search this site",
    results: "Found", nothing: "Nothing matches that.", empty: "Nothing has been made public yet.",
    missing: "This is not public, or is no longer here.", failed: "This could not be loaded. Try again in a minute.",
  },
  "zh-Hans": {
    facts: "速览", timeline: "经历", pages: "更多内容", back: "首页", search: "搜索本站",
    results: "搜索结果", nothing: "没有找到相关内容。", empty: "还没有公开任何内容。",
    missing: "这些内容没有公开，或已不存在。", failed: "暂时无法加载，请稍后再试。",
  },
};

// The labels speak the language of the content, so that a page does not mix two.
function languageOf(text) {
  const count = (pattern) => text.match(pattern)?.length ?? 0;
  return count(/\p{Script=Han}/gu) * 4 > count(/[a-z]/gi) ? "zh-Hans" : "en";
}

const view = document.getElementById("view");
const listing = listPages();
const pages = await listing.catch(() => []);
const language = languageOf([person.name, person.headline, ...pages.map((page) => page.title)].join(" "));
const words = WORDS[language];

const section = (title, ...content) => element("section", {}, element("h2", {}, title), content);
const remark = (text) => element("p", { class: "remark", role: "status" }, text);

function prose(page, top) {
  const findPage = (name) => {
    const slug = name.trim().toLowerCase().replaceAll(/\s+/g, "-");
    return pages.find(({ id }) => id === slug || id === `${page.source}/${slug}`);
  };
  const blocks = render(page.prose, { origin: person.origin, findPage, top });
  return element("div", { class: "prose", lang: languageOf(page.prose) }, blocks);
}

function factsOf(read) {
  const facts = read.flatMap((page) => page.facts).map((fact) => element("li", {}, fact));
  return facts.length > 0 && section(words.facts, element("ul", { class: "facts" }, facts));
}

function timelineOf(read) {
  const entries = read.flatMap((page) => page.timeline).sort((a, b) => b.date.localeCompare(a.date));
  const rows = entries.map(({ date, title, detail }) =>
    element("li", {}, element("time", { datetime: date }, spoken(date)),
      element("div", {}, element("h3", {}, title), detail && element("p", {}, detail))));
  return rows.length > 0 && section(words.timeline, element("ol", { class: "timeline" }, rows));
}

function spoken(date) {
  const [year, month] = date.split("-").map(Number);
  if (!month) return String(year);
  return new Date(year, month - 1).toLocaleDateString(language, { year: "numeric", month: "short" });
}

function cards(entries) {
  return element("ul", { class: "cards" }, entries.map(({ id, title, text }) =>
    element("li", {}, element(id ? "a" : "div", id ? { href: `#/${id}` } : {},
      element("h3", {}, title), text && element("p", {}, text)))));
}

async function home() {
  await listing;
  if (!pages.length) return [remark(words.empty)];
  const featured = [person.introduction, ...person.pinned].filter(Boolean);
  const likely = ["profile", "career"].flatMap((source) => pages.filter((page) => page.source === source));
  const ids = [...new Set([...featured, ...[...likely, ...pages].map((page) => page.id)])];
  const read = await Promise.all(ids.slice(0, PAGES_READ_AT_HOME).map(getPage));
  const readAs = (id) => read.find((page) => page.id === id);
  const introduction = readAs(person.introduction);
  const others = pages.filter(({ id }) => !featured.includes(id) && readAs(id)?.prose !== "").map(({ id, title }) => {
    const opening = readAs(id) && prose(readAs(id), 3).querySelector("p")?.textContent;
    return { id, title, text: opening };
  });
  return [
    introduction?.prose && element("div", { class: "introduction" }, prose(introduction, 2)),
    factsOf(read),
    ...person.pinned.map(readAs).filter(Boolean).map((page) => section(page.title, prose(page, 3))),
    timelineOf(read),
    others.length > 0 && section(words.pages, cards(others)),
  ];
}

async function onePage(id) {
  const page = await getPage(id);
  return [element("article", {}, element("h2", {}, page.title), prose(page, 3)), factsOf([page]), timelineOf([page])];
}

async function results(query) {
  const found = (await search(query)).map(({ source, slug, title, snippet }) =>
    ({ id: slug && `${source}/${slug}`, title, text: snippet !== title && snippet }));
  return [section(words.results, found.length ? cards(found) : remark(words.nothing))];
}

let latest;

async function show() {
  const address = (latest = location.hash);
  const isHome = !/^#[/?]./.test(address);
  let content;
  try {
    const rest = decodeURIComponent(address.slice(2));
    content = await (isHome ? home() : address[1] === "?" ? results(rest) : onePage(rest));
  } catch (error) {
    content = [remark(error.status !== 404 ? words.failed : isHome ? words.empty : words.missing)];
  }
  if (address !== latest) return;
  const back = !isHome && element("a", { class: "back", href: "#" }, `← ${words.back}`);
  view.replaceChildren(...[back, ...content].filter(Boolean));
}

function introduce() {
  // Forms do not work in a site, so the box listens for Enter. While Chinese is being typed, Enter is not ours.
  const box = element("input", { type: "search", placeholder: words.search, "aria-label": words.search });
  box.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) location.hash = box.value.trim() && `?${encodeURIComponent(box.value.trim())}`;
  });
  const face = person.photo
    ? element("img", { class: "face", src: person.photo, alt: "" })
    : element("span", { class: "face", "aria-hidden": "true" }, [...person.name][0].toUpperCase());
  const name = element("h1", {}, element("a", { href: "#" }, person.name));
  document.getElementById("person").append(element("div", {}, face, name, person.headline && element("p", {}, person.headline)), box);
  document.documentElement.lang = language;
  document.title = person.name;
}

introduce();
addEventListener("hashchange", async () => {
  await show();
  view.focus({ preventScroll: true });
  scrollTo(0, view.offsetTop);
});
await show();
