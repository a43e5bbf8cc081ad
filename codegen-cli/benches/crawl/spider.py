"""Scrapy's side of the crawl benchmark: the same fields as links.gq."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import scrapy
from scrapy.http import Response


class Links(scrapy.Spider):
    name = "links"
    urls: str

    async def start(self) -> AsyncIterator[scrapy.Request]:
        for url in Path(self.urls).read_text().split():
            yield scrapy.Request(url)

    def parse(self, response: Response, **_: Any) -> dict[str, Any]:
        # Straight to lxml, which is faster than a selector for each link.
        anchors = response.xpath("/*")[0].root.iterfind(".//a[@href]")
        links = [{"url": a.get("href"), "text": "".join(a.itertext())} for a in anchors]
        return {"source": response.url, "data": links}
