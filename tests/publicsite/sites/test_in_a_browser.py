import base64

from publicsite.models import Profile
from tests.agents import agent_for
from tests.contexts.kinds.files.samples import picture, upload
from tests.publicsite.people import public_page, publish
from tests.publicsite.sites.builder import HOME, go_live, put
from tests.support.browser import check_page

ABOUT = """I build compilers, and teach the people who use them to read an error as *advice*.

Lately I have been writing [[career/parsing]], with <img src=x onerror=alert(1)> and [no trap](javascript:alert(1)).

## Facts
- statement: Lives in Lisbon
- statement: Speaks English, Portuguese and 中文
- id: third
  statement: Maintains a small <b>open</b> source parser

## Timeline
- 2019 | Finished a degree in mathematics
- 2024-06 | Joined Example Ltd | Back end of the query compiler
"""
ABOUT_IN_CHINESE = """我在杭州做编译器，也教大家把报错当作**建议**来读。周末常去西湖边跑步。

## 事实
- statement：住在杭州西湖附近
- statement：会说中文和英语

## 时间线
- 2024年6月｜加入示例科技｜负责查询编译器的后端
- 2019｜数学系毕业
"""

# Each attempt reports what it got, or "refused".
PROBE = """
const attempt = async (deed) => { try { return await deed() ?? "done"; } catch { return "refused"; } };
const read = async (url, options) => (await fetch(url, options)).text();
const load = (src) => new Promise((onload, onerror) => Object.assign(new Image(), {onload, onerror, src}));
window.report = (async () => {
  const {api, origin} = await (await fetch("oneself.json")).json();
  const form = document.querySelector("form");
  form.action = origin + form.dataset.path;
  await attempt(() => form.submit());
  form.target = "_blank";
  await attempt(() => form.submit());
  document.head.append(Object.assign(document.createElement("script"), {textContent: "window.injected = true"}));
  return {
    origin: self.origin,
    inline: window.inline,
    handler: window.handled,
    injected: window.injected ?? false,
    evaluated: await attempt(() => eval("1")),
    page: (await (await fetch(`${api}/pages/profile/about`)).json()).markdown,
    publicImage: await attempt(async () => (await load(`${origin}/media/${form.dataset.shown}`)).type),
    privateImage: await attempt(async () => (await load(`${origin}/media/${form.dataset.kept}`)).type),
    cookie: await attempt(() => document.cookie),
    storage: await attempt(() => localStorage.length),
    parent: await attempt(() => parent.document.title),
    leave: await attempt(() => { top.location = `${origin}/app/`; }),
    appPage: await attempt(() => read(`${origin}/app/`, {credentials: "include"})),
    appApi: await attempt(() => read(`${origin}/pcp/v1/api-keys`, {credentials: "include"})),
    appPost: await attempt(() => read(form.action, {method: "POST", mode: "no-cors", credentials: "include"})),
  };
})();
"""


def site_in(page):
    return page.locator("iframe").element_handle().content_frame()


def starter_for(me):
    return base64.b64decode(me.get_site()["archive_base64"])


def test_a_script_reads_the_anonymous_api_and_reaches_nothing_of_the_signed_in_owner(page, owner, me):
    shown, kept = (upload(me, picture(colour=colour), f"{colour}.png")["id"] for colour in ("teal", "red"))
    public_page(me, "about", "Builds compilers.", front=f"files: [{shown}]\n")
    home = publish(owner)
    markup = f"""{HOME}<script>\r\nwindow.inline = "运行 <b>"\r\n</script>
        <button onclick="window.handled = 1 &lt; 2"></button><script>document.querySelector("button").click()</script>
        <form method=post data-path="/app/public/site/take-down/" data-shown={shown} data-kept={kept}></form>
        <script type=module src=probe.js></script>"""
    id = go_live(owner, {"index.html": markup, "probe.js": PROBE})
    assert page.request.get(f"/media/{kept}").status == 200
    answered = []
    page.context.on("response", lambda response: answered.append((response.request.method, response.url)))

    page.goto(home)
    site = site_in(page)
    site.wait_for_load_state()
    report = site.evaluate("window.report")
    allowed = {"inline": "运行 <b>", "handler": True, "page": "Builds compilers.", "publicImage": "load"}
    refused = ["evaluated", "privateImage", "cookie", "storage", "parent", "leave", "appPage", "appApi", "appPost"]
    assert report == {"origin": "null", "injected": False, **allowed, **dict.fromkeys(refused, "refused")}

    with page.expect_console_message(lambda message: "frame-src" in message.text):
        site.evaluate("location = '/app/'")
    assert [each for each in answered if each[0] != "GET" or "/app/" in each[1]] == []
    assert (page.context.pages, me.list_sites()["live_release_id"]) == ([page], id)
    assert page.get_by_role("link", name="Report this site").get_attribute("href").endswith("?site=1")


def test_the_owner_approves_the_starter_and_a_visitor_reads_it(page, open_page, owner, me, no_model):
    photo = upload(me, picture(), "me.png")["id"]
    public_page(me, "about", ABOUT, front=f"files: [{photo}]\n")
    public_page(me, "skills", "- Rust and Python\n- Type systems", front="title: Skills\npinned: true\n")
    public_page(me, "parsing", "# Notes on parsing\nWhy errors matter most.\n\n> Say what to do.", source="career")
    public_page(me, "family", "## Facts\n- statement: Lives in Leeds\n  entity: Mum\n- statement: Keeps bees\n")
    home = publish(owner)
    Profile.objects.filter(owner=owner).update(name="Ada Example", headline="Compiler engineer in Lisbon")
    page.goto("/app/public/site/")
    check_page(page, "no-site")
    agent = agent_for(owner, "profile:read", site_write=True, label="Site builder")
    older = put(agent)["id"]
    agent.activate_site(release_id=put(agent, starter_for(me), note="A first draft, in navy")["id"])

    page.goto("/app/inbox/")
    page.get_by_role("link", name="See the site").click()
    site_in(page).get_by_text("Lives in Lisbon").wait_for()
    check_page(page, "approval")
    page.get_by_role("button", name="Approve and put live").click()
    page.get_by_role("button", name="Take the site down").wait_for()
    check_page(page, "releases")
    page.goto(f"/app/public/site/releases/{older}/")
    check_page(page, "release")

    visitor = open_page()
    visitor.goto(home)
    site = site_in(visitor)
    site.get_by_text("Maintains a small <b>open</b> source parser").wait_for()
    assert site.locator(".facts li").all_inner_texts()[-2:] == ["Mum: Lives in Leeds", "Keeps bees"]
    assert site.locator("main img, main b, a[href^=javascript]").count() == 0
    assert site.locator("time").all_inner_texts() == ["Jun 2024", "2019"]
    check_page(visitor, "live")
    site.get_by_role("link", name="Notes on parsing").first.click()
    site.locator("blockquote").wait_for()
    site.get_by_role("searchbox").fill("Lisbon")
    site.get_by_role("searchbox").press("Enter")
    site.locator(".cards").get_by_text("Lives in Lisbon").first.wait_for()
    site.get_by_role("link", name="Home").click()
    site.locator(".introduction").wait_for()
    assert visitor.context.cookies() == []
    check_page(visitor, "starter", frame=site)


def test_a_preview_in_chinese(open_page, owner, me):
    public_page(me, "about", ABOUT_IN_CHINESE, front="title: 关于我\n")
    public_page(me, "解析笔记", "# 解析笔记\n为什么报错最重要：它是编译器唯一开口说话的时候。", source="career")
    publish(owner)
    Profile.objects.filter(owner=owner).update(name="林晓", headline="编译器工程师，住在杭州")
    id = put(me, starter_for(me))["id"]
    visitor = open_page(locale="zh-CN")
    visitor.goto("/sites/" + me.preview_site(id=id)["url"].partition("/sites/")[2])
    site = site_in(visitor)
    site.get_by_role("heading", name="经历").wait_for()
    assert site.locator(".facts li, time").all_inner_texts() == [
        "住在杭州西湖附近",
        "会说中文和英语",
        "2024年6月",
        "2019",
    ]
    visitor.get_by_role("link", name="举报此网站").wait_for()
    check_page(visitor, "preview")
    site.get_by_role("link", name="解析笔记").click()
    site.locator("article").get_by_text("唯一开口说话").wait_for()
