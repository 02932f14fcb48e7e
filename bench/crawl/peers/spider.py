"""Runs a workload with Scrapy. Arguments: the workload's file, and the file for its records."""
import csv
import json
import re
import resource
import sys
import time

import scrapy
from scrapy.crawler import CrawlerProcess

with open(sys.argv[1], encoding="utf-8") as file:
    workload = json.load(file)


def read(node, fields):
    values = {}
    for name, css in fields.items():
        matches = node.css(css)
        values[name] = matches[0].root.text_content() if matches else None
    return values


def read_json_ld(response, name):
    for text in response.css('script[type="application/ld+json"]::text').getall():
        try:
            return json.loads(text)[name]
        except (ValueError, KeyError, TypeError):
            continue
    return None


def read_rows(response, part):
    if part["format"] == "json":
        return ({name: row[name] for name in part["fields"]} for row in response.json()[part["each"]])
    if part["format"] == "csv":
        return csv.DictReader(response.text.splitlines())
    texts = {name: f"{css}::text" for name, css in part["fields"].items()}
    return ({name: row.css(css).get() for name, css in texts.items()} for row in response.css(part["each"]))


class Spider(scrapy.Spider):
    name = "bench"
    pages = 0

    async def start(self):
        self.began = time.perf_counter(), time.process_time()
        self.queued = set()
        for part in workload["parts"]:
            for url in part["urls"]:
                self.queued.add(url)
                yield scrapy.Request(url, cb_kwargs={"part": part})

    def parse(self, response, part):
        self.pages += 1
        if "each" in part:
            for values in read_rows(response, part):
                yield {"values": values}
        elif re.search(part.get("match", ""), response.url):
            item = {"url": response.url, "values": read(response, part["fields"])}
            if "jsonLd" in part:
                item["values"][part["jsonLd"]] = read_json_ld(response, part["jsonLd"])
            if "rows" in part:
                item["rows"] = [read(row, part["rows"]["fields"]) for row in response.css(part["rows"]["each"])]
            yield item
        if "follow" in part:
            # A set of one's own is several times as fast as LinkExtractor and the duplicate filter.
            for href in response.xpath("//a/@href").getall():
                url = response.urljoin(href)
                if url not in self.queued and re.search(part["follow"], url):
                    self.queued.add(url)
                    yield scrapy.Request(url, cb_kwargs={"part": part})

    def closed(self, reason):
        print(json.dumps({
            "pages": self.pages,
            "seconds": time.perf_counter() - self.began[0],
            "cpuSeconds": time.process_time() - self.began[1],
            "peakMb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024,
        }))


process = CrawlerProcess({
    "CONCURRENT_REQUESTS": workload["connections"],
    "CONCURRENT_REQUESTS_PER_DOMAIN": workload["connections"],
    "DOWNLOAD_WARNSIZE": 0,
    "COOKIES_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False,
    "LOG_LEVEL": "ERROR",
    "FEEDS": {sys.argv[2]: {"format": "jsonlines", "overwrite": True}},
})
process.crawl(Spider)
process.start()
