SELECT pg_catalog.set_config('search_path', '', false);
CREATE TABLE public.changes (
    seq bigint NOT NULL,
    record bigint NOT NULL,
    kind text NOT NULL,
    at bigint NOT NULL,
    crawl bigint,
    fields jsonb NOT NULL,
    previous text
);
CREATE TABLE public.collections (
    name text NOT NULL,
    definition text NOT NULL
);
CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
);
CREATE TABLE public.crawls (
    id bigint NOT NULL,
    template text NOT NULL,
    version bigint NOT NULL,
    status text NOT NULL,
    params text,
    created_at bigint NOT NULL,
    started_at bigint,
    ended_at bigint,
    progress text NOT NULL,
    repair text
);
CREATE TABLE public.deliveries (
    id text NOT NULL,
    webhook text NOT NULL,
    attempts bigint NOT NULL,
    due_at bigint,
    last_error text,
    created_at bigint NOT NULL,
    body text NOT NULL
);
CREATE TABLE public.frontier (
    crawl bigint NOT NULL,
    "position" bigint NOT NULL,
    key text NOT NULL,
    state text NOT NULL,
    depth bigint NOT NULL,
    chain text,
    harvest bigint NOT NULL,
    empty_groups text,
    cause text,
    task text NOT NULL
);
CREATE TABLE public.migrations (
    version integer NOT NULL
);
CREATE TABLE public.notes (
    key text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.pages (
    template text NOT NULL,
    key text NOT NULL,
    version bigint NOT NULL,
    request text NOT NULL,
    chain text,
    etag text,
    last_modified text,
    digest text NOT NULL,
    reading text NOT NULL
);
CREATE TABLE public.records (
    num bigint NOT NULL,
    id text NOT NULL,
    collection text NOT NULL,
    template text NOT NULL,
    parent_id text,
    removed_at bigint,
    seq bigint NOT NULL,
    crawl bigint NOT NULL,
    first_seen bigint NOT NULL,
    last_seen bigint NOT NULL,
    page_key text NOT NULL,
    url text NOT NULL,
    fields jsonb NOT NULL
);
CREATE TABLE public.staged (
    crawl bigint NOT NULL,
    id text NOT NULL,
    waits_for text,
    page_key text NOT NULL,
    sighting text NOT NULL
);
CREATE TABLE public.template_versions (
    name text NOT NULL,
    version bigint NOT NULL,
    body text NOT NULL,
    origin text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.templates (
    name text NOT NULL,
    version bigint NOT NULL,
    due_at bigint
);
CREATE TABLE public.webhooks (
    id text NOT NULL,
    definition text NOT NULL,
    secret text NOT NULL,
    after_seq bigint NOT NULL,
    created_at bigint NOT NULL
);
INSERT INTO public.changes VALUES (1, 1, 'added', 1798881977135, 1, '{"id": 1, "name": "Inn 1"}', NULL);
INSERT INTO public.changes VALUES (2, 2, 'added', 1798881977135, 1, '{"type": "Single", "price": 51}', NULL);
INSERT INTO public.changes VALUES (3, 3, 'added', 1798881977135, 1, '{"type": "Twin", "price": 81}', NULL);
INSERT INTO public.changes VALUES (4, 4, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (5, 5, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (6, 6, 'added', 1798881977135, 1, '{"text": "Near gate 1"}', NULL);
INSERT INTO public.changes VALUES (7, 7, 'added', 1798881977135, 1, '{"id": 2, "name": "Inn 2"}', NULL);
INSERT INTO public.changes VALUES (8, 8, 'added', 1798881977135, 1, '{"type": "Single", "price": 52}', NULL);
INSERT INTO public.changes VALUES (9, 9, 'added', 1798881977135, 1, '{"type": "Twin", "price": 82}', NULL);
INSERT INTO public.changes VALUES (10, 10, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (11, 11, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (12, 12, 'added', 1798881977135, 1, '{"text": "Near gate 2"}', NULL);
INSERT INTO public.changes VALUES (13, 13, 'added', 1798881977135, 1, '{"id": 3, "name": "Inn 3"}', NULL);
INSERT INTO public.changes VALUES (14, 14, 'added', 1798881977135, 1, '{"type": "Single", "price": 53}', NULL);
INSERT INTO public.changes VALUES (15, 15, 'added', 1798881977135, 1, '{"type": "Twin", "price": 83}', NULL);
INSERT INTO public.changes VALUES (16, 16, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (17, 17, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (18, 18, 'added', 1798881977135, 1, '{"text": "Near gate 3"}', NULL);
INSERT INTO public.changes VALUES (19, 19, 'added', 1798881977135, 1, '{"id": 4, "name": "Inn 4"}', NULL);
INSERT INTO public.changes VALUES (20, 20, 'added', 1798881977135, 1, '{"type": "Single", "price": 54}', NULL);
INSERT INTO public.changes VALUES (21, 21, 'added', 1798881977135, 1, '{"type": "Twin", "price": 84}', NULL);
INSERT INTO public.changes VALUES (22, 22, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (23, 23, 'added', 1798881977135, 1, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (24, 24, 'added', 1798881977135, 1, '{"text": "Near gate 4"}', NULL);
INSERT INTO public.changes VALUES (25, 25, 'added', 1798881977424, 2, '{"text": "Fair on Monday"}', NULL);
INSERT INTO public.changes VALUES (26, 26, 'added', 1798881977424, 2, '{"text": "Road closed"}', NULL);
INSERT INTO public.changes VALUES (27, 27, 'added', 1798881977424, 2, '{"text": "Road closed"}', NULL);
INSERT INTO public.changes VALUES (28, 28, 'added', 1798881977475, 2, '{"text": "Café reopens"}', NULL);
INSERT INTO public.changes VALUES (29, 29, 'added', 1798881977475, 2, '{"text": "Lost: a cat"}', NULL);
INSERT INTO public.changes VALUES (30, 30, 'added', 1798881977797, 3, '{"name": "Market hall", "street": "The Square"}', NULL);
INSERT INTO public.changes VALUES (31, 31, 'added', 1798881977909, 3, '{"name": "Shop 1", "street": "1 High Street"}', NULL);
INSERT INTO public.changes VALUES (32, 32, 'added', 1798881977909, 3, '{"name": "Shop 2", "street": "2 High Street"}', NULL);
INSERT INTO public.changes VALUES (33, 33, 'added', 1798881977909, 3, '{"name": "Shop 3", "street": "3 High Street"}', NULL);
INSERT INTO public.changes VALUES (34, 34, 'added', 1798881978209, 4, '{"line": "Line 1", "price": 1.5}', NULL);
INSERT INTO public.changes VALUES (35, 35, 'added', 1798881978209, 4, '{"line": "Line 2", "price": 2.5}', NULL);
INSERT INTO public.changes VALUES (36, 36, 'added', 1798881978209, 4, '{"line": "Line 3", "price": 3.5}', NULL);
INSERT INTO public.changes VALUES (37, 37, 'added', 1798881978209, 4, '{"line": "Line 4", "price": 4.5}', NULL);
INSERT INTO public.changes VALUES (38, 38, 'added', 1798881978209, 4, '{"line": "Line 5", "price": 5.5}', NULL);
INSERT INTO public.changes VALUES (39, 39, 'added', 1798881978209, 4, '{"line": "Line 6", "price": 6.5}', NULL);
INSERT INTO public.changes VALUES (40, 40, 'added', 1798881978209, 4, '{"line": "Line 7", "price": 7.5}', NULL);
INSERT INTO public.changes VALUES (41, 41, 'added', 1798881978209, 4, '{"line": "Line 8", "price": 8.5}', NULL);
INSERT INTO public.changes VALUES (42, 42, 'added', 1798881978209, 4, '{"line": "Line 9", "price": 9.5}', NULL);
INSERT INTO public.changes VALUES (43, 43, 'added', 1798881978209, 4, '{"line": "Line 10", "price": 10.5}', NULL);
INSERT INTO public.changes VALUES (44, 44, 'added', 1798881978681, 5, '{"name": "Dish 1", "price": 11, "spice": "Spice 1"}', NULL);
INSERT INTO public.changes VALUES (45, 45, 'added', 1798881978681, 5, '{"name": "Dish 2", "price": 12, "spice": "Spice 2"}', NULL);
INSERT INTO public.changes VALUES (46, 46, 'added', 1798881978681, 5, '{"name": "Dish 3", "price": 13, "spice": "Spice 3"}', NULL);
INSERT INTO public.changes VALUES (47, 47, 'added', 1798881978708, 5, '{"name": "Dish 4", "price": 14, "spice": "Spice 4"}', NULL);
INSERT INTO public.changes VALUES (48, 48, 'added', 1798881978708, 5, '{"name": "Dish 5", "price": 15, "spice": "Spice 5"}', NULL);
INSERT INTO public.changes VALUES (49, 49, 'added', 1798881978708, 5, '{"name": "Dish 6", "price": 16, "spice": "Spice 6"}', NULL);
INSERT INTO public.changes VALUES (50, 9, 'changed', 1798881979010, 6, '{"type": "Twin", "price": 99.5}', '{"price":82}');
INSERT INTO public.changes VALUES (51, 19, 'removed', 1798881979158, 6, '{"id": 4, "name": "Inn 4"}', NULL);
INSERT INTO public.changes VALUES (52, 20, 'removed', 1798881979175, 6, '{"type": "Single", "price": 54}', NULL);
INSERT INTO public.changes VALUES (53, 21, 'removed', 1798881979175, 6, '{"type": "Twin", "price": 84}', NULL);
INSERT INTO public.changes VALUES (54, 22, 'removed', 1798881979183, 6, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (55, 23, 'removed', 1798881979183, 6, '{"text": "Quiet"}', NULL);
INSERT INTO public.changes VALUES (56, 24, 'removed', 1798881979183, 6, '{"text": "Near gate 4"}', NULL);
INSERT INTO public.changes VALUES (57, 57, 'added', 1798881979454, 7, '{"text": "Choir at six"}', NULL);
INSERT INTO public.changes VALUES (58, 46, 'changed', 1798881979952, 9, '{"name": "Dish 3", "price": 23, "spice": "Spice 3"}', '{"price":13}');
INSERT INTO public.collections VALUES ('notices', '{"name":"notices","fields":[{"name":"text","type":"string","list":false,"facet":false,"track":true}],"templates":["notices"]}');
INSERT INTO public.collections VALUES ('shops', '{"name":"shops","fields":[{"name":"name","type":"string","list":false,"facet":false,"track":true},{"name":"street","type":"string","list":false,"facet":false,"track":true}],"templates":["shops"]}');
INSERT INTO public.collections VALUES ('fares', '{"name":"fares","fields":[{"name":"line","type":"string","list":false,"facet":false,"track":true},{"name":"price","type":"number","list":false,"facet":false,"track":true}],"templates":["fares"]}');
INSERT INTO public.collections VALUES ('dishes', '{"name":"dishes","fields":[{"name":"name","type":"string","list":false,"facet":false,"track":true},{"name":"price","type":"number","list":false,"facet":false,"track":true},{"name":"spice","type":"string","list":false,"facet":false,"track":true}],"templates":["dishes"]}');
INSERT INTO public.collections VALUES ('inns', '{"name":"inns","fields":[{"name":"id","type":"integer","list":false,"facet":false,"track":true},{"name":"name","type":"string","list":false,"facet":false,"track":true}],"templates":["inns"]}');
INSERT INTO public.collections VALUES ('rooms', '{"name":"rooms","fields":[{"name":"type","type":"string","list":false,"facet":false,"track":true},{"name":"price","type":"number","list":false,"facet":false,"track":true}],"templates":["inns"],"parent":"inns"}');
INSERT INTO public.collections VALUES ('reviews', '{"name":"reviews","fields":[{"name":"text","type":"string","list":false,"facet":false,"track":true}],"templates":["inns"],"parent":"inns"}');
INSERT INTO public.counters VALUES ('catalog', 6);
INSERT INTO public.counters VALUES ('crawl', 9);
INSERT INTO public.counters VALUES ('seq', 58);
INSERT INTO public.counters VALUES ('records', 19);
INSERT INTO public.crawls VALUES (2, 'notices', 1, 'done', NULL, 1798881977242, 1798881977261, 1798881977612, '{"size":2,"pages":{"fetched":2,"unchanged":0,"failed":0,"skipped":0},"records":{"added":5,"changed":0,"unchanged":0,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"notices","records":5,"doubted":0,"fields":[{"field":"text","filled":5,"emptyOn":[]}]}],"baseline":[],"notes":{},"collapses":[],"hasStaged":false,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (1, 'inns', 1, 'done', NULL, 1798881976787, 1798881976802, 1798881977195, '{"size":4,"pages":{"fetched":4,"unchanged":0,"failed":0,"skipped":0},"records":{"added":24,"changed":0,"unchanged":0,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"inns","records":4,"doubted":0,"fields":[{"field":"id","filled":4,"emptyOn":[]},{"field":"name","filled":4,"emptyOn":[]}]},{"collection":"rooms","records":8,"doubted":0,"fields":[{"field":"type","filled":8,"emptyOn":[]},{"field":"price","filled":8,"emptyOn":[]}]},{"collection":"reviews","records":12,"doubted":0,"fields":[{"field":"text","filled":12,"emptyOn":[]}]}],"baseline":[],"notes":{},"collapses":[],"hasStaged":false,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (4, 'fares', 1, 'done', NULL, 1798881978027, 1798881978042, 1798881978272, '{"size":1,"pages":{"fetched":1,"unchanged":0,"failed":0,"skipped":0},"records":{"added":10,"changed":0,"unchanged":0,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"fares","records":10,"doubted":0,"fields":[{"field":"line","filled":10,"emptyOn":[]},{"field":"price","filled":10,"emptyOn":[]}]}],"baseline":[],"notes":{},"collapses":[],"hasStaged":false,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (3, 'shops', 1, 'done', NULL, 1798881977655, 1798881977676, 1798881977966, '{"size":4,"pages":{"fetched":4,"unchanged":0,"failed":0,"skipped":0},"records":{"added":4,"changed":0,"unchanged":0,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"shops","records":4,"doubted":0,"fields":[{"field":"name","filled":4,"emptyOn":[]},{"field":"street","filled":4,"emptyOn":[]}]}],"baseline":[],"notes":{},"collapses":[],"hasStaged":false,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (6, 'inns', 2, 'done', NULL, 1798881978869, 1798881978881, 1798881979215, '{"size":4,"pages":{"fetched":3,"unchanged":0,"failed":0,"skipped":1},"records":{"added":0,"changed":1,"unchanged":17,"removed":6,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"inns","records":3,"doubted":0,"fields":[{"field":"id","filled":3,"emptyOn":[]},{"field":"name","filled":3,"emptyOn":[]}]},{"collection":"rooms","records":6,"doubted":0,"fields":[{"field":"type","filled":6,"emptyOn":[]},{"field":"price","filled":6,"emptyOn":[]}]},{"collection":"reviews","records":9,"doubted":0,"fields":[{"field":"text","filled":9,"emptyOn":[]}]}],"baseline":[{"collection":"inns","records":4,"doubted":0,"fields":[{"field":"id","filled":4,"emptyOn":[]},{"field":"name","filled":4,"emptyOn":[]}]},{"collection":"rooms","records":8,"doubted":0,"fields":[{"field":"type","filled":8,"emptyOn":[]},{"field":"price","filled":8,"emptyOn":[]}]},{"collection":"reviews","records":12,"doubted":0,"fields":[{"field":"text","filled":12,"emptyOn":[]}]}],"notes":{},"collapses":[],"hasStaged":false,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (8, 'fares', 1, 'held', NULL, 1798881979526, 1798881979548, 1798881979718, '{"size":1,"pages":{"fetched":1,"unchanged":0,"failed":0,"skipped":0},"records":{"added":0,"changed":0,"unchanged":2,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"fares","records":3,"doubted":0,"fields":[{"field":"line","filled":3,"emptyOn":[]},{"field":"price","filled":2,"emptyOn":["http://town.test/fares/1"]}]}],"baseline":[{"collection":"fares","records":10,"doubted":0,"fields":[{"field":"line","filled":10,"emptyOn":[]},{"field":"price","filled":10,"emptyOn":[]}]}],"notes":{},"collapses":[{"collection":"fares","message":"fares has 3 records where there were 10","samplePages":["http://town.test/fares/1"]}],"hasStaged":true,"stoppedBecause":"The template looks broken: fares has 3 records where there were 10","verdict":"held"}', NULL);
INSERT INTO public.crawls VALUES (5, 'dishes', 1, 'done', NULL, 1798881978339, 1798881978392, 1798881978764, '{"size":7,"pages":{"fetched":7,"unchanged":0,"failed":0,"skipped":0},"records":{"added":6,"changed":0,"unchanged":0,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"dishes","records":6,"doubted":0,"fields":[{"field":"name","filled":6,"emptyOn":[]},{"field":"price","filled":6,"emptyOn":[]},{"field":"spice","filled":6,"emptyOn":[]}]}],"baseline":[],"notes":{},"collapses":[],"hasStaged":true,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (7, 'notices', 1, 'done', NULL, 1798881979262, 1798881979282, 1798881979495, '{"size":2,"pages":{"fetched":1,"unchanged":1,"failed":0,"skipped":0},"records":{"added":1,"changed":0,"unchanged":4,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"notices","records":5,"doubted":0,"fields":[{"field":"text","filled":5,"emptyOn":[]}]}],"baseline":[{"collection":"notices","records":5,"doubted":0,"fields":[{"field":"text","filled":5,"emptyOn":[]}]}],"notes":{},"collapses":[],"hasStaged":false,"verdict":"done"}', NULL);
INSERT INTO public.crawls VALUES (9, 'dishes', 1, 'running', NULL, 1798881979754, 1798881979782, NULL, '{"size":8,"pages":{"fetched":3,"unchanged":2,"failed":0,"skipped":0},"records":{"added":0,"changed":1,"unchanged":2,"removed":0,"rejected":0},"problems":[],"problemCount":0,"tallies":[{"collection":"dishes","records":4,"doubted":0,"fields":[{"field":"name","filled":4,"emptyOn":[]},{"field":"price","filled":4,"emptyOn":[]},{"field":"spice","filled":3,"emptyOn":["http://town.test/menu/1"]}]}],"baseline":[{"collection":"dishes","records":6,"doubted":0,"fields":[{"field":"name","filled":6,"emptyOn":[]},{"field":"price","filled":6,"emptyOn":[]},{"field":"spice","filled":6,"emptyOn":[]}]}],"notes":{},"collapses":[],"hasStaged":true}', NULL);
INSERT INTO public.deliveries VALUES ('msg_da873b27-6e06-4d7d-bdb9-0fc63694da4b', 'a5738f23-ec5c-4773-9b43-a57c1a27f0f4', 1, 1798881980208, 'HTTP 503', 1798881979081, '{"type":"records.changed","timestamp":"2027-01-02T09:26:19.081Z","data":{"changes":[{"seq":50,"collection":"rooms","template":"inns","_id":"eHj29smFYrvfXWlEDT57SF","_parent":"eHj29YpruKCyB3FBNZjdJN","url":"http://town.test/inn/2","kind":"changed","at":"2027-01-02T09:26:19.010Z","crawl":"6","fields":{"type":"Twin","price":99.5},"previous":{"price":82}}]}}');
INSERT INTO public.frontier VALUES (1, 1, 'http://town.test/inn/1', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (1, 2, 'http://town.test/inn/2', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/2","params":{"id":2}}}');
INSERT INTO public.frontier VALUES (1, 3, 'http://town.test/inn/3', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/3","params":{"id":3}}}');
INSERT INTO public.frontier VALUES (1, 4, 'http://town.test/inn/4', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/4","params":{"id":4}}}');
INSERT INTO public.frontier VALUES (2, 1, 'http://town.test/notices/1', 'fetched', 0, NULL, 3, NULL, NULL, '{"request":{"url":"http://town.test/notices/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (2, 2, 'http://town.test/notices/2', 'fetched', 0, 'http://town.test/notices/1', 2, NULL, NULL, '{"request":{"url":"http://town.test/notices/2","params":{"id":1}},"via":"next","before":"W3h5L3iSUhFy","idle":0}');
INSERT INTO public.frontier VALUES (3, 1, 'http://town.test/shops?api_key=k3y0fTheShops4711', 'fetched', 0, NULL, 1, NULL, NULL, '{"request":{"url":"http://town.test/shops?api_key=k3y0fTheShops4711"}}');
INSERT INTO public.frontier VALUES (3, 2, 'http://town.test/shop/1', 'fetched', 1, NULL, 1, NULL, NULL, '{"request":{"url":"http://town.test/shop/1;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0"},"via":"link"}');
INSERT INTO public.frontier VALUES (3, 3, 'http://town.test/shop/2', 'fetched', 1, NULL, 1, NULL, NULL, '{"request":{"url":"http://town.test/shop/2;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0"},"via":"link"}');
INSERT INTO public.frontier VALUES (3, 4, 'http://town.test/shop/3?api_key=k3y0fTheShops4711', 'fetched', 1, NULL, 1, NULL, NULL, '{"request":{"url":"http://town.test/shop/3;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0?api_key=k3y0fTheShops4711"},"via":"link"}');
INSERT INTO public.frontier VALUES (4, 1, 'http://town.test/fares/1', 'fetched', 0, NULL, 10, NULL, NULL, '{"request":{"url":"http://town.test/fares/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (5, 1, 'http://town.test/menu/1', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/menu/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (5, 2, '0>http://town.test/dish/1', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/1","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (5, 3, '0>http://town.test/dish/2', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/2","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (5, 4, '0>http://town.test/dish/3', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/3","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (5, 5, '0>http://town.test/dish/4', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/4","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (5, 6, '0>http://town.test/dish/5', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/5","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (5, 7, '0>http://town.test/dish/6', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/6","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (6, 1, 'http://town.test/inn/1', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (6, 2, 'http://town.test/inn/2', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/2","params":{"id":2}}}');
INSERT INTO public.frontier VALUES (6, 3, 'http://town.test/inn/3', 'fetched', 0, NULL, 6, NULL, NULL, '{"request":{"url":"http://town.test/inn/3","params":{"id":3}}}');
INSERT INTO public.frontier VALUES (6, 4, 'http://town.test/inn/4', 'gone', 0, NULL, 0, NULL, 'HTTP 404: a gap', '{"request":{"url":"http://town.test/inn/4","params":{"id":4}}}');
INSERT INTO public.frontier VALUES (7, 1, 'http://town.test/notices/1', 'unchanged', 0, NULL, 3, NULL, NULL, '{"request":{"url":"http://town.test/notices/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (7, 2, 'http://town.test/notices/2', 'fetched', 0, 'http://town.test/notices/1', 2, NULL, NULL, '{"request":{"url":"http://town.test/notices/2","params":{"id":1}},"via":"next","before":"W3h5L3iSUhFy","idle":0}');
INSERT INTO public.frontier VALUES (8, 1, 'http://town.test/fares/1', 'fetched', 0, NULL, 3, NULL, NULL, '{"request":{"url":"http://town.test/fares/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (9, 6, '0>http://town.test/dish/5', 'waiting', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/5","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (9, 7, '0>http://town.test/dish/6', 'waiting', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/6","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (9, 8, '0>http://town.test/dish/7', 'waiting', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/7","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (9, 1, 'http://town.test/menu/1', 'fetched', 0, NULL, 7, NULL, NULL, '{"request":{"url":"http://town.test/menu/1","params":{"id":1}}}');
INSERT INTO public.frontier VALUES (9, 2, '0>http://town.test/dish/1', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/1","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (9, 3, '0>http://town.test/dish/2', 'unchanged', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/2","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (9, 4, '0>http://town.test/dish/3', 'fetched', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/3","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.frontier VALUES (9, 5, '0>http://town.test/dish/4', 'unchanged', 0, NULL, 0, NULL, NULL, '{"request":{"url":"http://town.test/dish/4","params":{"id":1}},"via":"detail","group":0}');
INSERT INTO public.migrations VALUES (1);
INSERT INTO public.notes VALUES ('shared:host:town.test', '{"value":{"claims":[{"id":"b378e667-0ea4-4f58-aa74-f71e6686017c","wanted":3,"granted":3,"held":3,"expires":1798881985328}],"pausedUntil":0,"lastStart":{"at":0,"by":""}},"at":1798881980328}');
INSERT INTO public.pages VALUES ('inns', 'http://town.test/inn/4', 1, '{"url":"http://town.test/inn/4","params":{"id":4}}', NULL, NULL, NULL, '1w3jtyll6vn4', '{"records":[{"group":0,"id":"Kx2rAAkjnnvmQw0MZcxqd2","values":{"id":4,"name":"Inn 4"}},{"group":1,"id":"Kx2rAGNqxRBPe4cDZ2Q0rK","values":{"type":"Single","price":54},"parentId":"Kx2rAAkjnnvmQw0MZcxqd2"},{"group":1,"id":"Kx2rAzH_pu5ltMDXsRynoy","values":{"type":"Twin","price":84},"parentId":"Kx2rAAkjnnvmQw0MZcxqd2"},{"group":2,"id":"Kx2rATqN4gbUn2WK-m5abu","values":{"text":"Quiet"},"parentId":"Kx2rAAkjnnvmQw0MZcxqd2"},{"group":2,"id":"Kx2rAkdCq49BakY_wxQTnD","values":{"text":"Quiet"},"parentId":"Kx2rAAkjnnvmQw0MZcxqd2"},{"group":2,"id":"Kx2rALkH9onummoxZNpZUA","values":{"text":"Near gate 4"},"parentId":"Kx2rAAkjnnvmQw0MZcxqd2"}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/inn/4"}');
INSERT INTO public.pages VALUES ('notices', 'http://town.test/notices/1', 1, '{"url":"http://town.test/notices/1","params":{"id":1}}', NULL, NULL, NULL, '14c7t2j4uleiq', '{"records":[{"group":0,"id":"uWTbaomafmGnWhuqWC8oTx","values":{"text":"Fair on Monday"}},{"group":0,"id":"dxfSnwh-DdGP6ImWO9Oryy","values":{"text":"Road closed"}},{"group":0,"id":"ox_i6plWPZpbG7lcZUoHKi","values":{"text":"Road closed"}}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"next":"http://town.test/notices/2","url":"http://town.test/notices/1"}');
INSERT INTO public.pages VALUES ('shops', 'http://town.test/shops?api_key=k3y0fTheShops4711', 1, '{"url":"http://town.test/shops?api_key=k3y0fTheShops4711"}', NULL, NULL, NULL, '3n6qypjmp7m9k', '{"records":[{"group":0,"id":"Arpu7h7nZbwqGozoPhwaEs","values":{"name":"Market hall","street":"The Square"}}],"problems":[],"rejected":0,"emptyGroups":[],"links":["http://town.test/shop/1;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0","http://town.test/shop/2;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0","http://town.test/shop/3;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0?api_key=k3y0fTheShops4711"],"url":"http://town.test/shops?api_key=k3y0fTheShops4711"}');
INSERT INTO public.pages VALUES ('shops', 'http://town.test/shop/1', 1, '{"url":"http://town.test/shop/1;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0"}', NULL, NULL, NULL, '2ma4avne0mie5', '{"records":[{"group":0,"id":"OFslUlxbXycSJrYtPzLV7M","values":{"name":"Shop 1","street":"1 High Street"}}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/shop/1;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0"}');
INSERT INTO public.pages VALUES ('shops', 'http://town.test/shop/2', 1, '{"url":"http://town.test/shop/2;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0"}', NULL, NULL, NULL, '7da9g6cfyog5', '{"records":[{"group":0,"id":"mDqA8vVecEA3JvIu6P14ib","values":{"name":"Shop 2","street":"2 High Street"}}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/shop/2;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0"}');
INSERT INTO public.pages VALUES ('shops', 'http://town.test/shop/3?api_key=k3y0fTheShops4711', 1, '{"url":"http://town.test/shop/3;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0?api_key=k3y0fTheShops4711"}', NULL, NULL, NULL, 'vqafgpem9iye', '{"records":[{"group":0,"id":"ipSqAjQm8ML5mg9SSPuO6q","values":{"name":"Shop 3","street":"3 High Street"}}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/shop/3;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0?api_key=k3y0fTheShops4711"}');
INSERT INTO public.pages VALUES ('dishes', '0>http://town.test/dish/2', 1, '{"url":"http://town.test/dish/2","params":{"id":1}}', NULL, NULL, NULL, '21e8otufai5pu', '{"url":"http://town.test/dish/2","detail":{"price":12,"spice":"Spice 2"},"problems":[],"records":[],"rejected":0,"emptyGroups":[],"links":[]}');
INSERT INTO public.pages VALUES ('notices', 'http://town.test/notices/2', 1, '{"url":"http://town.test/notices/2","params":{"id":1}}', 'http://town.test/notices/1', NULL, NULL, '2bddlwhbz26l1', '{"records":[{"group":0,"id":"oXAOx0KuarZWk63Js19R6u","values":{"text":"Café reopens"}},{"group":0,"id":"fBkH0c9v_VzKD4JfOqbMOc","values":{"text":"Choir at six"}}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/notices/2"}');
INSERT INTO public.pages VALUES ('fares', 'http://town.test/fares/1', 1, '{"url":"http://town.test/fares/1","params":{"id":1}}', NULL, NULL, NULL, '1r5zr4qfpup8r', '{"records":[{"group":0,"id":"7Q1bBBKXHdfJgeOw7x1UjJ","values":{"line":"Line 1","price":null}},{"group":0,"id":"nmSoPYA42MuEMqN48NAC71","values":{"line":"Line 2","price":2.5}},{"group":0,"id":"pUFl-QwGu2-aPx2IVUwFx7","values":{"line":"Line 3","price":3.5}}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/fares/1"}');
INSERT INTO public.pages VALUES ('dishes', '0>http://town.test/dish/1', 1, '{"url":"http://town.test/dish/1","params":{"id":1}}', NULL, NULL, NULL, '1jd7wskqkvbkc', '{"url":"http://town.test/dish/1","detail":{"price":11,"spice":null},"problems":[],"records":[],"rejected":0,"emptyGroups":[],"links":[]}');
INSERT INTO public.pages VALUES ('dishes', 'http://town.test/menu/1', 1, '{"url":"http://town.test/menu/1","params":{"id":1}}', NULL, NULL, NULL, '3r80zxpsory74', '{"records":[{"group":0,"id":"WO7pIoBWsRvRLU3OXJ9tVT","values":{"name":"Dish 1"},"detailUrl":"http://town.test/dish/1"},{"group":0,"id":"GodHRNfbSM4XmweN7ugp-Y","values":{"name":"Dish 2"},"detailUrl":"http://town.test/dish/2"},{"group":0,"id":"_9HRGlfPcofNic_BuKP-qn","values":{"name":"Dish 3"},"detailUrl":"http://town.test/dish/3"},{"group":0,"id":"coV4DVkcbwpRpNmCa1Eyak","values":{"name":"Dish 4"},"detailUrl":"http://town.test/dish/4"},{"group":0,"id":"4KJSV1s9yFRV2y7NRGAbqR","values":{"name":"Dish 5"},"detailUrl":"http://town.test/dish/5"},{"group":0,"id":"Tkw0h5GXPMRAmDgF0dMy0j","values":{"name":"Dish 6"},"detailUrl":"http://town.test/dish/6"},{"group":0,"id":"GApzmw8I-1_RNdQ6TOa79b","values":{"name":"Dish 7"},"detailUrl":"http://town.test/dish/7"}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/menu/1"}');
INSERT INTO public.pages VALUES ('dishes', '0>http://town.test/dish/4', 1, '{"url":"http://town.test/dish/4","params":{"id":1}}', NULL, NULL, NULL, 'ak5vm54b26t3', '{"url":"http://town.test/dish/4","detail":{"price":14,"spice":"Spice 4"},"problems":[],"records":[],"rejected":0,"emptyGroups":[],"links":[]}');
INSERT INTO public.pages VALUES ('dishes', '0>http://town.test/dish/5', 1, '{"url":"http://town.test/dish/5","params":{"id":1}}', NULL, NULL, NULL, '2b9lar231r9az', '{"url":"http://town.test/dish/5","detail":{"price":15,"spice":"Spice 5"},"problems":[],"records":[],"rejected":0,"emptyGroups":[],"links":[]}');
INSERT INTO public.pages VALUES ('dishes', '0>http://town.test/dish/6', 1, '{"url":"http://town.test/dish/6","params":{"id":1}}', NULL, NULL, NULL, '2rezgl803zqsg', '{"url":"http://town.test/dish/6","detail":{"price":16,"spice":"Spice 6"},"problems":[],"records":[],"rejected":0,"emptyGroups":[],"links":[]}');
INSERT INTO public.pages VALUES ('dishes', '0>http://town.test/dish/3', 1, '{"url":"http://town.test/dish/3","params":{"id":1}}', NULL, NULL, NULL, 'wnmnfi017o6y', '{"url":"http://town.test/dish/3","detail":{"price":23,"spice":"Spice 3"},"problems":[],"records":[],"rejected":0,"emptyGroups":[],"links":[]}');
INSERT INTO public.pages VALUES ('inns', 'http://town.test/inn/1', 2, '{"url":"http://town.test/inn/1","params":{"id":1}}', NULL, NULL, NULL, '3ud8n4fvuyt0s', '{"records":[{"group":0,"id":"8wXYdCIewTnw9WkxskpF5O","values":{"id":1,"name":"Inn 1"}},{"group":1,"id":"8wXYdDyPcJ5cHbwi3GvHQp","values":{"type":"Single","price":51},"parentId":"8wXYdCIewTnw9WkxskpF5O"},{"group":1,"id":"8wXYdbuXzfU5DMXHFTa4ia","values":{"type":"Twin","price":81},"parentId":"8wXYdCIewTnw9WkxskpF5O"},{"group":2,"id":"8wXYd3wXYPNE2kzkFfLYJS","values":{"text":"Quiet"},"parentId":"8wXYdCIewTnw9WkxskpF5O"},{"group":2,"id":"8wXYdx2aB5GeLZDlB6t-qN","values":{"text":"Quiet"},"parentId":"8wXYdCIewTnw9WkxskpF5O"},{"group":2,"id":"8wXYdvtlmIjA0RTf2UqUgS","values":{"text":"Near gate 1"},"parentId":"8wXYdCIewTnw9WkxskpF5O"}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/inn/1"}');
INSERT INTO public.pages VALUES ('inns', 'http://town.test/inn/2', 2, '{"url":"http://town.test/inn/2","params":{"id":2}}', NULL, NULL, NULL, '3op5d3y84gt7i', '{"records":[{"group":0,"id":"eHj29YpruKCyB3FBNZjdJN","values":{"id":2,"name":"Inn 2"}},{"group":1,"id":"eHj29MXuR2Ac0wQ0N2MNwI","values":{"type":"Single","price":52},"parentId":"eHj29YpruKCyB3FBNZjdJN"},{"group":1,"id":"eHj29smFYrvfXWlEDT57SF","values":{"type":"Twin","price":99.5},"parentId":"eHj29YpruKCyB3FBNZjdJN"},{"group":2,"id":"eHj29e8QuW3aArvv28SHO6","values":{"text":"Quiet"},"parentId":"eHj29YpruKCyB3FBNZjdJN"},{"group":2,"id":"eHj2957zW6Kq3LdChzzMoE","values":{"text":"Quiet"},"parentId":"eHj29YpruKCyB3FBNZjdJN"},{"group":2,"id":"eHj2955kakk-q4ed43Zmwp","values":{"text":"Near gate 2"},"parentId":"eHj29YpruKCyB3FBNZjdJN"}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/inn/2"}');
INSERT INTO public.pages VALUES ('inns', 'http://town.test/inn/3', 2, '{"url":"http://town.test/inn/3","params":{"id":3}}', NULL, NULL, NULL, '1fe403ldidkzs', '{"records":[{"group":0,"id":"Ok-HjFYs8m-mevwBYgEAEW","values":{"id":3,"name":"Inn 3"}},{"group":1,"id":"Ok-Hjgy9codGzSdHsGbUFM","values":{"type":"Single","price":53},"parentId":"Ok-HjFYs8m-mevwBYgEAEW"},{"group":1,"id":"Ok-HjBw8s_5QEqjCZmLfqa","values":{"type":"Twin","price":83},"parentId":"Ok-HjFYs8m-mevwBYgEAEW"},{"group":2,"id":"Ok-HjCMipJGKLTjTmTJCMu","values":{"text":"Quiet"},"parentId":"Ok-HjFYs8m-mevwBYgEAEW"},{"group":2,"id":"Ok-HjqCzaOzaiJwadwNK49","values":{"text":"Quiet"},"parentId":"Ok-HjFYs8m-mevwBYgEAEW"},{"group":2,"id":"Ok-HjnGWre-eOlO9-d8z-a","values":{"text":"Near gate 3"},"parentId":"Ok-HjFYs8m-mevwBYgEAEW"}],"problems":[],"rejected":0,"emptyGroups":[],"links":[],"url":"http://town.test/inn/3"}');
INSERT INTO public.records VALUES (29, 'HhGr4ECO-JeDgAaj6JQRq0', 'notices', 'notices', NULL, NULL, 29, 2, 1798881977475, 1798881977475, 'http://town.test/notices/2', 'http://town.test/notices/2', '{"text": "Lost: a cat"}');
INSERT INTO public.records VALUES (30, 'Arpu7h7nZbwqGozoPhwaEs', 'shops', 'shops', NULL, NULL, 30, 3, 1798881977797, 1798881977797, 'http://town.test/shops?api_key=k3y0fTheShops4711', 'http://town.test/shops?api_key=k3y0fTheShops4711', '{"name": "Market hall", "street": "The Square"}');
INSERT INTO public.records VALUES (31, 'OFslUlxbXycSJrYtPzLV7M', 'shops', 'shops', NULL, NULL, 31, 3, 1798881977909, 1798881977909, 'http://town.test/shop/1', 'http://town.test/shop/1;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0', '{"name": "Shop 1", "street": "1 High Street"}');
INSERT INTO public.records VALUES (32, 'mDqA8vVecEA3JvIu6P14ib', 'shops', 'shops', NULL, NULL, 32, 3, 1798881977909, 1798881977909, 'http://town.test/shop/2', 'http://town.test/shop/2;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0', '{"name": "Shop 2", "street": "2 High Street"}');
INSERT INTO public.records VALUES (33, 'ipSqAjQm8ML5mg9SSPuO6q', 'shops', 'shops', NULL, NULL, 33, 3, 1798881977909, 1798881977909, 'http://town.test/shop/3?api_key=k3y0fTheShops4711', 'http://town.test/shop/3;jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0?api_key=k3y0fTheShops4711', '{"name": "Shop 3", "street": "3 High Street"}');
INSERT INTO public.records VALUES (34, '7Q1bBBKXHdfJgeOw7x1UjJ', 'fares', 'fares', NULL, NULL, 34, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 1", "price": 1.5}');
INSERT INTO public.records VALUES (19, 'Kx2rAAkjnnvmQw0MZcxqd2', 'inns', 'inns', NULL, 1798881979153, 51, 1, 1798881977135, 1798881977135, 'http://town.test/inn/4', 'http://town.test/inn/4', '{"id": 4, "name": "Inn 4"}');
INSERT INTO public.records VALUES (20, 'Kx2rAGNqxRBPe4cDZ2Q0rK', 'rooms', 'inns', 'Kx2rAAkjnnvmQw0MZcxqd2', 1798881979173, 52, 1, 1798881977135, 1798881977135, 'http://town.test/inn/4', 'http://town.test/inn/4', '{"type": "Single", "price": 54}');
INSERT INTO public.records VALUES (21, 'Kx2rAzH_pu5ltMDXsRynoy', 'rooms', 'inns', 'Kx2rAAkjnnvmQw0MZcxqd2', 1798881979173, 53, 1, 1798881977135, 1798881977135, 'http://town.test/inn/4', 'http://town.test/inn/4', '{"type": "Twin", "price": 84}');
INSERT INTO public.records VALUES (22, 'Kx2rATqN4gbUn2WK-m5abu', 'reviews', 'inns', 'Kx2rAAkjnnvmQw0MZcxqd2', 1798881979180, 54, 1, 1798881977135, 1798881977135, 'http://town.test/inn/4', 'http://town.test/inn/4', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (23, 'Kx2rAkdCq49BakY_wxQTnD', 'reviews', 'inns', 'Kx2rAAkjnnvmQw0MZcxqd2', 1798881979180, 55, 1, 1798881977135, 1798881977135, 'http://town.test/inn/4', 'http://town.test/inn/4', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (24, 'Kx2rALkH9onummoxZNpZUA', 'reviews', 'inns', 'Kx2rAAkjnnvmQw0MZcxqd2', 1798881979180, 56, 1, 1798881977135, 1798881977135, 'http://town.test/inn/4', 'http://town.test/inn/4', '{"text": "Near gate 4"}');
INSERT INTO public.records VALUES (25, 'uWTbaomafmGnWhuqWC8oTx', 'notices', 'notices', NULL, NULL, 25, 7, 1798881977424, 1798881979411, 'http://town.test/notices/1', 'http://town.test/notices/1', '{"text": "Fair on Monday"}');
INSERT INTO public.records VALUES (26, 'dxfSnwh-DdGP6ImWO9Oryy', 'notices', 'notices', NULL, NULL, 26, 7, 1798881977424, 1798881979411, 'http://town.test/notices/1', 'http://town.test/notices/1', '{"text": "Road closed"}');
INSERT INTO public.records VALUES (27, 'ox_i6plWPZpbG7lcZUoHKi', 'notices', 'notices', NULL, NULL, 27, 7, 1798881977424, 1798881979411, 'http://town.test/notices/1', 'http://town.test/notices/1', '{"text": "Road closed"}');
INSERT INTO public.records VALUES (28, 'oXAOx0KuarZWk63Js19R6u', 'notices', 'notices', NULL, NULL, 28, 7, 1798881977475, 1798881979454, 'http://town.test/notices/2', 'http://town.test/notices/2', '{"text": "Café reopens"}');
INSERT INTO public.records VALUES (35, 'nmSoPYA42MuEMqN48NAC71', 'fares', 'fares', NULL, NULL, 35, 8, 1798881978209, 1798881979658, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 2", "price": 2.5}');
INSERT INTO public.records VALUES (36, 'pUFl-QwGu2-aPx2IVUwFx7', 'fares', 'fares', NULL, NULL, 36, 8, 1798881978209, 1798881979658, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 3", "price": 3.5}');
INSERT INTO public.records VALUES (37, 'PLzj5fhpWleKEq6i5xreXV', 'fares', 'fares', NULL, NULL, 37, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 4", "price": 4.5}');
INSERT INTO public.records VALUES (38, 'e5fT5kBu242v_v9sdQ_iTp', 'fares', 'fares', NULL, NULL, 38, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 5", "price": 5.5}');
INSERT INTO public.records VALUES (39, '4yqODLAKMb7v6nnvriJKlj', 'fares', 'fares', NULL, NULL, 39, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 6", "price": 6.5}');
INSERT INTO public.records VALUES (40, 'b7Jr5y_9HY9uupOnxnz3AU', 'fares', 'fares', NULL, NULL, 40, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 7", "price": 7.5}');
INSERT INTO public.records VALUES (41, 'iDyrBmHx-Rm0nf3IDPMTqA', 'fares', 'fares', NULL, NULL, 41, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 8", "price": 8.5}');
INSERT INTO public.records VALUES (42, 'Zz1yuDCs4ilo26IHVk7WRK', 'fares', 'fares', NULL, NULL, 42, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 9", "price": 9.5}');
INSERT INTO public.records VALUES (43, 'xSFoHDG9hKPdgDMdFeN_VJ', 'fares', 'fares', NULL, NULL, 43, 4, 1798881978209, 1798881978209, 'http://town.test/fares/1', 'http://town.test/fares/1', '{"line": "Line 10", "price": 10.5}');
INSERT INTO public.records VALUES (44, 'WO7pIoBWsRvRLU3OXJ9tVT', 'dishes', 'dishes', NULL, NULL, 44, 5, 1798881978681, 1798881978681, 'http://town.test/menu/1', 'http://town.test/menu/1', '{"name": "Dish 1", "price": 11, "spice": "Spice 1"}');
INSERT INTO public.records VALUES (48, '4KJSV1s9yFRV2y7NRGAbqR', 'dishes', 'dishes', NULL, NULL, 48, 5, 1798881978708, 1798881978708, 'http://town.test/menu/1', 'http://town.test/menu/1', '{"name": "Dish 5", "price": 15, "spice": "Spice 5"}');
INSERT INTO public.records VALUES (49, 'Tkw0h5GXPMRAmDgF0dMy0j', 'dishes', 'dishes', NULL, NULL, 49, 5, 1798881978708, 1798881978708, 'http://town.test/menu/1', 'http://town.test/menu/1', '{"name": "Dish 6", "price": 16, "spice": "Spice 6"}');
INSERT INTO public.records VALUES (46, '_9HRGlfPcofNic_BuKP-qn', 'dishes', 'dishes', NULL, NULL, 58, 9, 1798881978681, 1798881979950, 'http://town.test/menu/1', 'http://town.test/menu/1', '{"name": "Dish 3", "price": 23, "spice": "Spice 3"}');
INSERT INTO public.records VALUES (45, 'GodHRNfbSM4XmweN7ugp-Y', 'dishes', 'dishes', NULL, NULL, 45, 9, 1798881978681, 1798881979950, 'http://town.test/menu/1', 'http://town.test/menu/1', '{"name": "Dish 2", "price": 12, "spice": "Spice 2"}');
INSERT INTO public.records VALUES (47, 'coV4DVkcbwpRpNmCa1Eyak', 'dishes', 'dishes', NULL, NULL, 47, 9, 1798881978708, 1798881979950, 'http://town.test/menu/1', 'http://town.test/menu/1', '{"name": "Dish 4", "price": 14, "spice": "Spice 4"}');
INSERT INTO public.records VALUES (9, 'eHj29smFYrvfXWlEDT57SF', 'rooms', 'inns', 'eHj29YpruKCyB3FBNZjdJN', NULL, 50, 6, 1798881977135, 1798881979009, 'http://town.test/inn/2', 'http://town.test/inn/2', '{"type": "Twin", "price": 99.5}');
INSERT INTO public.records VALUES (1, '8wXYdCIewTnw9WkxskpF5O', 'inns', 'inns', NULL, NULL, 1, 6, 1798881977135, 1798881979009, 'http://town.test/inn/1', 'http://town.test/inn/1', '{"id": 1, "name": "Inn 1"}');
INSERT INTO public.records VALUES (2, '8wXYdDyPcJ5cHbwi3GvHQp', 'rooms', 'inns', '8wXYdCIewTnw9WkxskpF5O', NULL, 2, 6, 1798881977135, 1798881979009, 'http://town.test/inn/1', 'http://town.test/inn/1', '{"type": "Single", "price": 51}');
INSERT INTO public.records VALUES (3, '8wXYdbuXzfU5DMXHFTa4ia', 'rooms', 'inns', '8wXYdCIewTnw9WkxskpF5O', NULL, 3, 6, 1798881977135, 1798881979009, 'http://town.test/inn/1', 'http://town.test/inn/1', '{"type": "Twin", "price": 81}');
INSERT INTO public.records VALUES (4, '8wXYd3wXYPNE2kzkFfLYJS', 'reviews', 'inns', '8wXYdCIewTnw9WkxskpF5O', NULL, 4, 6, 1798881977135, 1798881979009, 'http://town.test/inn/1', 'http://town.test/inn/1', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (5, '8wXYdx2aB5GeLZDlB6t-qN', 'reviews', 'inns', '8wXYdCIewTnw9WkxskpF5O', NULL, 5, 6, 1798881977135, 1798881979009, 'http://town.test/inn/1', 'http://town.test/inn/1', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (6, '8wXYdvtlmIjA0RTf2UqUgS', 'reviews', 'inns', '8wXYdCIewTnw9WkxskpF5O', NULL, 6, 6, 1798881977135, 1798881979009, 'http://town.test/inn/1', 'http://town.test/inn/1', '{"text": "Near gate 1"}');
INSERT INTO public.records VALUES (7, 'eHj29YpruKCyB3FBNZjdJN', 'inns', 'inns', NULL, NULL, 7, 6, 1798881977135, 1798881979009, 'http://town.test/inn/2', 'http://town.test/inn/2', '{"id": 2, "name": "Inn 2"}');
INSERT INTO public.records VALUES (8, 'eHj29MXuR2Ac0wQ0N2MNwI', 'rooms', 'inns', 'eHj29YpruKCyB3FBNZjdJN', NULL, 8, 6, 1798881977135, 1798881979009, 'http://town.test/inn/2', 'http://town.test/inn/2', '{"type": "Single", "price": 52}');
INSERT INTO public.records VALUES (10, 'eHj29e8QuW3aArvv28SHO6', 'reviews', 'inns', 'eHj29YpruKCyB3FBNZjdJN', NULL, 10, 6, 1798881977135, 1798881979009, 'http://town.test/inn/2', 'http://town.test/inn/2', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (11, 'eHj2957zW6Kq3LdChzzMoE', 'reviews', 'inns', 'eHj29YpruKCyB3FBNZjdJN', NULL, 11, 6, 1798881977135, 1798881979009, 'http://town.test/inn/2', 'http://town.test/inn/2', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (12, 'eHj2955kakk-q4ed43Zmwp', 'reviews', 'inns', 'eHj29YpruKCyB3FBNZjdJN', NULL, 12, 6, 1798881977135, 1798881979009, 'http://town.test/inn/2', 'http://town.test/inn/2', '{"text": "Near gate 2"}');
INSERT INTO public.records VALUES (13, 'Ok-HjFYs8m-mevwBYgEAEW', 'inns', 'inns', NULL, NULL, 13, 6, 1798881977135, 1798881979009, 'http://town.test/inn/3', 'http://town.test/inn/3', '{"id": 3, "name": "Inn 3"}');
INSERT INTO public.records VALUES (14, 'Ok-Hjgy9codGzSdHsGbUFM', 'rooms', 'inns', 'Ok-HjFYs8m-mevwBYgEAEW', NULL, 14, 6, 1798881977135, 1798881979009, 'http://town.test/inn/3', 'http://town.test/inn/3', '{"type": "Single", "price": 53}');
INSERT INTO public.records VALUES (15, 'Ok-HjBw8s_5QEqjCZmLfqa', 'rooms', 'inns', 'Ok-HjFYs8m-mevwBYgEAEW', NULL, 15, 6, 1798881977135, 1798881979009, 'http://town.test/inn/3', 'http://town.test/inn/3', '{"type": "Twin", "price": 83}');
INSERT INTO public.records VALUES (16, 'Ok-HjCMipJGKLTjTmTJCMu', 'reviews', 'inns', 'Ok-HjFYs8m-mevwBYgEAEW', NULL, 16, 6, 1798881977135, 1798881979009, 'http://town.test/inn/3', 'http://town.test/inn/3', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (17, 'Ok-HjqCzaOzaiJwadwNK49', 'reviews', 'inns', 'Ok-HjFYs8m-mevwBYgEAEW', NULL, 17, 6, 1798881977135, 1798881979009, 'http://town.test/inn/3', 'http://town.test/inn/3', '{"text": "Quiet"}');
INSERT INTO public.records VALUES (18, 'Ok-HjnGWre-eOlO9-d8z-a', 'reviews', 'inns', 'Ok-HjFYs8m-mevwBYgEAEW', NULL, 18, 6, 1798881977135, 1798881979009, 'http://town.test/inn/3', 'http://town.test/inn/3', '{"text": "Near gate 3"}');
INSERT INTO public.records VALUES (57, 'fBkH0c9v_VzKD4JfOqbMOc', 'notices', 'notices', NULL, NULL, 57, 7, 1798881979454, 1798881979454, 'http://town.test/notices/2', 'http://town.test/notices/2', '{"text": "Choir at six"}');
INSERT INTO public.staged VALUES (8, '7Q1bBBKXHdfJgeOw7x1UjJ', NULL, 'http://town.test/fares/1', '{"id":"7Q1bBBKXHdfJgeOw7x1UjJ","group":0,"values":{"line":"Line 1","price":null},"url":"http://town.test/fares/1","pageKey":"http://town.test/fares/1","position":1,"doubted":false,"tallied":true}');
INSERT INTO public.staged VALUES (9, '4KJSV1s9yFRV2y7NRGAbqR', '0>http://town.test/dish/5', 'http://town.test/menu/1', '{"id":"4KJSV1s9yFRV2y7NRGAbqR","group":0,"values":{"name":"Dish 5"},"url":"http://town.test/menu/1","pageKey":"http://town.test/menu/1","position":1,"doubted":false,"waitsFor":"0>http://town.test/dish/5"}');
INSERT INTO public.staged VALUES (9, 'Tkw0h5GXPMRAmDgF0dMy0j', '0>http://town.test/dish/6', 'http://town.test/menu/1', '{"id":"Tkw0h5GXPMRAmDgF0dMy0j","group":0,"values":{"name":"Dish 6"},"url":"http://town.test/menu/1","pageKey":"http://town.test/menu/1","position":1,"doubted":false,"waitsFor":"0>http://town.test/dish/6"}');
INSERT INTO public.staged VALUES (9, 'GApzmw8I-1_RNdQ6TOa79b', '0>http://town.test/dish/7', 'http://town.test/menu/1', '{"id":"GApzmw8I-1_RNdQ6TOa79b","group":0,"values":{"name":"Dish 7"},"url":"http://town.test/menu/1","pageKey":"http://town.test/menu/1","position":1,"doubted":false,"waitsFor":"0>http://town.test/dish/7"}');
INSERT INTO public.staged VALUES (9, 'WO7pIoBWsRvRLU3OXJ9tVT', NULL, 'http://town.test/menu/1', '{"id":"WO7pIoBWsRvRLU3OXJ9tVT","group":0,"values":{"name":"Dish 1","price":11,"spice":null},"url":"http://town.test/menu/1","pageKey":"http://town.test/menu/1","position":1,"doubted":false,"tallied":true}');
INSERT INTO public.template_versions VALUES ('inns', 1, '{"name":"inns","discover":{"type":"sequence","url":"http://town.test/inn/{id}","params":{"id":{"from":1,"to":4}}},"extract":[{"collection":"inns","key":["id"],"fields":{"id":{"param":"id","type":"integer"},"name":"h1"}},{"collection":"rooms","parent":"inns","each":"tr","key":["type"],"fields":{"type":"td","price":{"css":"td + td","type":"number"}}},{"collection":"reviews","parent":"inns","each":"li","fields":{"text":{"regex":".+"}}}],"locale":"en-US","repair":"off","fetch":{"proxy":"http://local-origin.invalid","timeoutMs":600000}}', 'edit', 1798881976759);
INSERT INTO public.template_versions VALUES ('notices', 1, '{"name":"notices","discover":{"type":"sequence","url":"http://town.test/notices/{id}","params":{"id":{"from":1,"to":1}},"next":"a.next"},"extract":[{"collection":"notices","each":"li","accumulate":true,"fields":{"text":{"regex":".+"}}}],"locale":"en-US","repair":"off","fetch":{"proxy":"http://local-origin.invalid","timeoutMs":600000}}', 'edit', 1798881977229);
INSERT INTO public.template_versions VALUES ('shops', 1, '{"name":"shops","discover":{"type":"links","start":"http://town.test/shops?api_key=k3y0fTheShops4711"},"extract":[{"collection":"shops","fields":{"name":"h1","street":"p"}}],"locale":"en-US","repair":"off","fetch":{"proxy":"http://local-origin.invalid","timeoutMs":600000}}', 'edit', 1798881977640);
INSERT INTO public.template_versions VALUES ('fares', 1, '{"name":"fares","discover":{"type":"sequence","url":"http://town.test/fares/{id}","params":{"id":{"from":1,"to":1}}},"extract":[{"collection":"fares","each":"li","key":["line"],"fields":{"line":"b","price":{"css":"i","type":"number"}}}],"locale":"en-US","repair":"off","fetch":{"proxy":"http://local-origin.invalid","timeoutMs":600000}}', 'edit', 1798881978006);
INSERT INTO public.template_versions VALUES ('dishes', 1, '{"name":"dishes","discover":{"type":"sequence","url":"http://town.test/menu/{id}","params":{"id":{"from":1,"to":1}}},"extract":[{"collection":"dishes","each":"li","key":["name"],"fields":{"name":"a"},"detail":{"link":"a","fields":{"price":{"css":"b","type":"number"},"spice":"i"}}}],"locale":"en-US","repair":"off","fetch":{"proxy":"http://local-origin.invalid","timeoutMs":600000}}', 'edit', 1798881978317);
INSERT INTO public.template_versions VALUES ('inns', 2, '{"name":"inns","discover":{"type":"sequence","url":"http://town.test/inn/{id}","params":{"id":{"from":1,"to":4}}},"extract":[{"collection":"inns","key":["id"],"fields":{"id":{"param":"id","type":"integer"},"name":"h1"}},{"collection":"rooms","parent":"inns","each":"tr","key":["type"],"fields":{"type":"td","price":{"css":"td + td","type":"number"}}},{"collection":"reviews","parent":"inns","each":"li","fields":{"text":{"regex":".+"}}}],"locale":"en-US","repair":"off","fetch":{"proxy":"http://local-origin.invalid","timeoutMs":600000},"label":"Inns of the town"}', 'edit', 1798881978838);
INSERT INTO public.templates VALUES ('notices', 1, NULL);
INSERT INTO public.templates VALUES ('shops', 1, NULL);
INSERT INTO public.templates VALUES ('fares', 1, NULL);
INSERT INTO public.templates VALUES ('dishes', 1, NULL);
INSERT INTO public.templates VALUES ('inns', 2, NULL);
INSERT INTO public.webhooks VALUES ('a5738f23-ec5c-4773-9b43-a57c1a27f0f4', '{"url":"http://local-origin.invalid/hook","events":["records.changed"],"collection":"rooms","where":{"price":{"gt":90}}}', 'whsec_jkb5kaMLxqHoaPhA5U3YIlFazFK53hu84KnE7BHelgM=', 58, 1798881978809);
ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pk PRIMARY KEY (seq);
ALTER TABLE ONLY public.collections
    ADD CONSTRAINT collections_pk PRIMARY KEY (name);
ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pk PRIMARY KEY (name);
ALTER TABLE ONLY public.crawls
    ADD CONSTRAINT crawls_pk PRIMARY KEY (id);
ALTER TABLE ONLY public.deliveries
    ADD CONSTRAINT deliveries_pk PRIMARY KEY (id);
ALTER TABLE ONLY public.frontier
    ADD CONSTRAINT frontier_pk PRIMARY KEY (crawl, "position");
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_pk PRIMARY KEY (key);
ALTER TABLE ONLY public.pages
    ADD CONSTRAINT pages_pk PRIMARY KEY (template, key);
ALTER TABLE ONLY public.records
    ADD CONSTRAINT records_pk PRIMARY KEY (num);
ALTER TABLE ONLY public.staged
    ADD CONSTRAINT staged_pk PRIMARY KEY (crawl, id);
ALTER TABLE ONLY public.template_versions
    ADD CONSTRAINT template_versions_pk PRIMARY KEY (name, version);
ALTER TABLE ONLY public.templates
    ADD CONSTRAINT templates_pk PRIMARY KEY (name);
ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pk PRIMARY KEY (id);
CREATE INDEX changes_by_record ON public.changes USING btree (record, seq);
CREATE INDEX crawls_by_status ON public.crawls USING btree (status, id);
CREATE INDEX crawls_by_template ON public.crawls USING btree (template, id);
CREATE INDEX deliveries_by_due ON public.deliveries USING btree (due_at);
CREATE UNIQUE INDEX frontier_by_key ON public.frontier USING btree (crawl, key);
CREATE UNIQUE INDEX records_by_id ON public.records USING btree (id);
CREATE INDEX records_by_parent ON public.records USING btree (parent_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX records_by_seq ON public.records USING btree (collection, seq);
CREATE INDEX records_live ON public.records USING btree (collection, num) WHERE (removed_at IS NULL);
CREATE INDEX staged_by_detail ON public.staged USING btree (crawl, waits_for);
