"""Scrapy's side of the crawl benchmark: the same fields as links.gq."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import scrapy
from scrapy.http import Response


class Links(scrapy.Spider):
    name = "links"
    urls: str
    style: str

    async def start(self) -> AsyncIterator[scrapy.Request]:
        for url in Path(self.urls).read_text().split():
            yield scrapy.Request(url)

    def parse(self, response: Response, **_: Any) -> dict[str, Any]:
        if self.style == "selectors":
            links = [{"url": a.attrib["href"], "text": a.xpath("string()").get()} for a in response.css("a[href]")]
        else:
            # Past Scrapy's selectors, which cost more than the parsing.
            anchors = response.xpath("/*")[0].root.iterfind(".//a[@href]")
            links = [{"url": a.get("href"), "text": "".join(a.itertext())} for a in anchors]
        return {"source": response.url, "data": links}
