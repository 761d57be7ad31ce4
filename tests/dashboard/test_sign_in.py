import re

import pytest
import requests
from playwright.sync_api import expect

from coldopen.service.db import keys
from dashboard.browsing import button, visit


def test_a_key_signs_in_and_no_script_can_read_the_session(page, client):
    page.goto("/#/operations")
    for wrong in ("co_wrong", "ключ"):
        page.get_by_label("API key").fill(wrong)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_have_text("That key is not valid.")

    page.get_by_label("API key").fill(f" {client.key} ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Operations")
    [cookie] = page.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert client.key not in cookie["value"]
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0

    button(page, "Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()
    assert page.request.get("/v1/episodes").status == 401


def test_the_printed_link_works_once(page, site):
    link = re.search(r"\S+ticket=\S+", (site.folder / "printed").read_text())[0]
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_have_text("Episodes")
    assert "ticket" not in page.url

    button(page, "Sign out").click()
    expect(page.get_by_label("API key")).to_be_visible()
    page.goto(link)
    expect(page.get_by_text("That link was used or has lapsed.")).to_be_visible()


def test_revoking_a_key_ends_its_sessions(page, site, client):
    visit(page, client)
    keys.revoke(site.database, keys.find(site.database, client.key).name)
    page.get_by_role("link", name="Shows").click()
    expect(page.get_by_label("API key")).to_be_visible()


def test_a_page_on_a_neighbouring_port_cannot_use_the_session(page, site, client, host):
    """The browser does send it the cookie, since ports of one host are the same site."""
    visit(page, client)
    action = f"{site.base}/v1/episodes/sample"
    form = f'<form method="post" action="{action}"><button>Send</button></form>'
    (host.folder / "index.html").write_text(form)
    page.goto(host.url)
    with page.expect_response(action) as answer:
        button(page, "Send").click()
    assert answer.value.status == 403
    assert client.get("/v1/episodes").json()["episodes"] == []


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {}, 200),
        ("GET", {"Sec-Fetch-Site": "same-site"}, 403),
        ("POST", {}, 403),  # As a browser sends it over plain HTTP, with no Sec-Fetch-Site.
        ("POST", {"Coldopen-Dashboard": "1", "Sec-Fetch-Site": "cross-site"}, 403),
        ("POST", {"Coldopen-Dashboard": "1"}, 202),
    ],
)
def test_only_the_dashboard_may_use_the_cookie(site, client, method, headers, status):
    cookies = client.post("/session").cookies
    path = "/v1/episodes" if method == "GET" else "/v1/episodes/retry"
    answer = requests.request(method, site.base + path, headers=headers, cookies=cookies, json={})
    assert answer.status_code == status


def test_an_altered_cookie_is_refused(site, client):
    [(name, value)] = client.post("/session").cookies.items()
    as_operator = "bnVsbA." + value.split(".", 1)[1]  # The payload `null`, with the old signature.
    assert requests.get(f"{site.base}/session", cookies={name: value}).status_code == 200
    assert requests.get(f"{site.base}/session", cookies={name: as_operator}).status_code == 401


def test_the_browser_refuses_markup_and_other_hosts(browser, site, host):
    with browser.new_page() as page:
        page.goto(site.base)
        refusal = "action => action().then(() => 'allowed', error => error.name)"
        markup = "async () => { document.body.innerHTML = '<b>' }"
        elsewhere = f"() => fetch('{host.url}', {{mode: 'no-cors'}})"
        for action in (markup, elsewhere):
            assert page.evaluate(f"({refusal})({action})") == "TypeError"


def test_only_the_dashboards_own_files_are_served(site):
    script = requests.get(f"{site.base}/static/main.js")
    again = requests.get(script.url, headers={"If-None-Match": script.headers["ETag"]})
    assert (script.status_code, again.status_code) == (200, 304)
    assert requests.get(f"{site.base}/static/..%2Froutes.py").status_code == 404


def choose(page, *names):
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "audio/mpeg", "buffer": b"audio"} for name in names]
    )


def test_files_that_wait_to_upload_end_with_the_sign_in(page, site, client):
    other, held = site.client(), []
    visit(page, client, "add")
    page.route("**/v1/episodes", lambda route: held.append(route))
    with page.expect_request("**/v1/episodes"):
        choose(page, "first.mp3", "second.mp3")
    button(page, "Sign out").click()
    expect(page.get_by_text("second.mp3: Not added")).to_be_visible()
    page.get_by_label("API key").fill(other.key)
    page.keyboard.press("Enter")
    expect(button(page, "Sign out")).to_be_visible()
    assert len(held) == 1 and other.get("/v1/episodes").json()["episodes"] == []


def test_an_older_tab_does_not_upload_to_another_clients_account(page, site, client):
    other = site.client(name="Zoë & co")
    visit(page, client, "add")
    visit(page.context.new_page(), other)
    choose(page, "first.mp3")
    expect(page.get_by_text("signed in as another client")).to_be_visible()
    assert other.get("/v1/episodes").json()["episodes"] == []
