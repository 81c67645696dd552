"""Ways to work the page and read it."""

from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def at_tick(page, tick):
    expect(page.locator("#clock")).to_have_attribute("data-tick", str(tick))


def shown_tick(page):
    return int(page.locator("#clock").get_attribute("data-tick"))


def tab(page, name):
    page.get_by_role("tab", name=name).click()
    panel = page.locator(f"#tab-{name.lower()}")
    expect(panel).to_be_visible()
    return panel


def picture(page):
    return page.evaluate("document.getElementById('map').toDataURL()")


def on_the_map(page, x, y):
    """Where a place is on the canvas, in pixels."""
    return page.evaluate("async at => (await import('./map.js')).camera.onScreen(...at)", [x, y])


def click_map(page, x, y):
    page.locator("#map").click(position=dict(zip("xy", on_the_map(page, x, y), strict=True)))


def expect_close_up(page, x, y):
    """The map has closed in, and shows this place."""
    page.evaluate("async () => (window.camera = (await import('./map.js')).camera) && null")
    shows = (
        "at => camera.moved && camera.onScreen(...at).every((pixel, axis) => pixel > 0 && pixel < camera.size[axis])"
    )
    for _ in range(200):
        if page.evaluate(shows, [x, y]):
            return
        page.wait_for_timeout(50)
    raise AssertionError(f"{x}, {y} is not in view")


def say(page, line):
    page.click("#directive")
    page.keyboard.type(line)
    page.keyboard.press("Enter")
