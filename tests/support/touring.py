"""Walking through a site by its links, to one page of each kind."""

from urllib.parse import urlsplit

from django.urls import resolve


def tour(page):
    """Open each kind of page that links lead to from the home page, and yield its URL's name.

    The API reference is Swagger's own page, and is left out.
    """
    waiting, seen = ["/"], {"office:home", "api:docs"}
    while waiting:
        address = waiting.pop(0)
        answer = page.request.get(address)
        assert answer.ok, (address, answer.status)
        if not answer.headers["content-type"].startswith("text/html"):
            continue
        page.goto(address)
        page.wait_for_function("() => !document.querySelector('.chart:empty')")
        hrefs = "all => all.map(a => a.getAttribute('href'))"
        for link in page.eval_on_selector_all("a[href^='/']", hrefs):
            if (name := resolve(urlsplit(link).path).view_name) not in seen:
                seen.add(name)
                waiting.append(link)
        yield resolve(urlsplit(address).path).view_name
