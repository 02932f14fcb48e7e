openapi: 3.1.0
info:
  title: Gleanery
  version: "1"
  description: |-
    Register a template, start a crawl, and query the records. GraphQL is at `/graphql`.

    Keys go in `Authorization: Bearer`. The admin key may do everything; the read key may only query records; a scoped key is limited to some collections and actions.
  license:
    name: MIT
    identifier: MIT
paths:
  /health:
    get:
      operationId: getHealth
      summary: Whether the server is up, and what answers searches
      tags:
        - Server
      security: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                  - search
                properties:
                  status:
                    type: string
                    enum:
                      - ok
                  search:
                    $ref: "#/components/schemas/SearchEngine"
              example:
                status: ok
                search: meilisearch
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /ready:
    get:
      operationId: getReadiness
      summary: Whether the store answers, the index moves and the engine runs; 503 names what does not
      tags:
        - Server
      security: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - status
                properties:
                  status:
                    type: string
                    enum:
                      - ok
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/me:
    get:
      operationId: getRole
      summary: What the caller's key, or the lack of one, allows
      tags:
        - Server
      security: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Me"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      tags:
        - Server
      security:
        - adminKey: []
      responses:
        "200":
          description: Prometheus's text format
          content:
            text/plain:
              schema:
                type: string
                description: Prometheus's text format
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/templates:
    get:
      operationId: listTemplates
      summary: List the templates
      tags:
        - Templates
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - templates
                properties:
                  templates:
                    type: array
                    items:
                      $ref: "#/components/schemas/StoredTemplate"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: createTemplate
      summary: Register a template
      tags:
        - Templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Template"
            example:
              name: hotels
              locale: en-US
              discover:
                type: sequence
                url: https://hotels.example/hotel/{id}.html
                params:
                  id:
                    from: 1
                    to: 5000
              extract:
                - collection: hotels
                  key:
                    - id
                  fields:
                    id:
                      param: id
                      type: integer
                    name: h1
                    city:
                      css: .city
                      facet: true
                    stars:
                      css: .stars
                      type: integer
          application/yaml:
            schema:
              $ref: "#/components/schemas/Template"
          application/xml:
            schema:
              $ref: "#/components/schemas/Template"
        description: How to find one site's pages and read records from them
      security:
        - adminKey: []
      responses:
        "201":
          description: "A template and its state. It can be sent back as it is: the last three properties are ignored"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredTemplate"
              example:
                name: hotels
                locale: en-US
                discover:
                  type: sequence
                  url: https://hotels.example/hotel/{id}.html
                  params:
                    id:
                      from: 1
                      to: 5000
                extract:
                  - collection: hotels
                    key:
                      - id
                    fields:
                      id:
                        param: id
                        type: integer
                      name: h1
                      city:
                        css: .city
                        facet: true
                      stars:
                        css: .stars
                        type: integer
                version: 1
                updatedAt: 2027-03-04T06:05:00.000Z
                nextRunAt: null
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/templates/{name}:
    get:
      operationId: getTemplate
      summary: Get the current version of a template
      tags:
        - Templates
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: "A template and its state. It can be sent back as it is: the last three properties are ignored"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredTemplate"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteTemplate
      summary: Delete a template
      tags:
        - Templates
      parameters:
        - schema:
            type: boolean
          in: query
          name: records
          required: false
          description: Delete its records too, which otherwise stay
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "204":
          description: Done
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    put:
      operationId: putTemplate
      summary: Store a new version of a template, or its first
      tags:
        - Templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Template"
            example:
              name: hotels
              locale: en-US
              discover:
                type: sequence
                url: https://hotels.example/hotel/{id}.html
                params:
                  id:
                    from: 1
                    to: 5000
              extract:
                - collection: hotels
                  key:
                    - id
                  fields:
                    id:
                      param: id
                      type: integer
                    name: h1
                    city:
                      css: .city
                      facet: true
                    stars:
                      css: .stars
                      type: integer
          application/yaml:
            schema:
              $ref: "#/components/schemas/Template"
          application/xml:
            schema:
              $ref: "#/components/schemas/Template"
        description: How to find one site's pages and read records from them
      parameters:
        - schema:
            type: boolean
          in: query
          name: convert
          required: false
          description: Give stored values their fields' new types, and make null those that cannot take them
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: header
          name: if-match
          required: false
          description: The `ETag` of the version that was edited. 412 if another has been saved since
      security:
        - adminKey: []
      responses:
        "200":
          description: "A template and its state. It can be sent back as it is: the last three properties are ignored"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredTemplate"
        "201":
          description: "A template and its state. It can be sent back as it is: the last three properties are ignored"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredTemplate"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/templates/{name}/versions:
    get:
      operationId: listTemplateVersions
      summary: List a template's versions, newest first
      tags:
        - Templates
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - versions
                properties:
                  versions:
                    type: array
                    items:
                      $ref: "#/components/schemas/TemplateVersion"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/templates/{name}/rollback:
    post:
      operationId: rollbackTemplate
      summary: Store an earlier version again, as the newest
      tags:
        - Templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Rollback"
            example:
              version: 1
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: "A template and its state. It can be sent back as it is: the last three properties are ignored"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/StoredTemplate"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/templates/{name}/effects:
    post:
      operationId: listTemplateEffects
      summary: Tell what a new version would do to the stored records, changing nothing
      tags:
        - Templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Template"
            example:
              name: hotels
              locale: en-US
              discover:
                type: sequence
                url: https://hotels.example/hotel/{id}.html
                params:
                  id:
                    from: 1
                    to: 5000
              extract:
                - collection: hotels
                  key:
                    - id
                  fields:
                    id:
                      param: id
                      type: integer
                    name: h1
                    city:
                      css: .city
                      facet: true
                    stars:
                      css: .stars
                      type: integer
          application/yaml:
            schema:
              $ref: "#/components/schemas/Template"
          application/xml:
            schema:
              $ref: "#/components/schemas/Template"
        description: How to find one site's pages and read records from them
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - effects
                properties:
                  effects:
                    type: array
                    items:
                      type: object
                      required:
                        - kind
                        - collection
                        - records
                      properties:
                        kind:
                          enum:
                            - removed
                            - moved
                            - rekeyed
                            - dropped
                            - renamed
                            - retyped
                          description: The first three happen to whole records, and the others to a field
                        collection:
                          type: string
                          description: Its present name
                        records:
                          type: integer
                          description: How many records it concerns
                        field:
                          type: string
                          description: Its present name
                        to:
                          type: string
                          description: The new name of the field or the collection
                        type:
                          $ref: "#/components/schemas/FieldType"
                        templates:
                          type: array
                          items:
                            type: string
                          description: Other templates that get the new type, or that keep the old name
                        lost:
                          type: integer
                          description: Records whose value cannot be read as the new type
                        example:
                          type: string
                          description: One such value
              example:
                effects:
                  - kind: renamed
                    collection: hotels
                    field: rating
                    to: stars
                    records: 120
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/templates/check:
    post:
      operationId: checkTemplate
      summary: Check a template and give it back as JSON, storing nothing
      tags:
        - Templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Template"
            example:
              name: hotels
              locale: en-US
              discover:
                type: sequence
                url: https://hotels.example/hotel/{id}.html
                params:
                  id:
                    from: 1
                    to: 5000
              extract:
                - collection: hotels
                  key:
                    - id
                  fields:
                    id:
                      param: id
                      type: integer
                    name: h1
                    city:
                      css: .city
                      facet: true
                    stars:
                      css: .stars
                      type: integer
          application/yaml:
            schema:
              $ref: "#/components/schemas/Template"
          application/xml:
            schema:
              $ref: "#/components/schemas/Template"
        description: How to find one site's pages and read records from them
      security:
        - adminKey: []
      responses:
        "200":
          description: How to find one site's pages and read records from them
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Template"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/preview:
    post:
      operationId: preview
      summary: Read one page with a template, storing nothing
      tags:
        - Writing templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PreviewRequest"
            example:
              template:
                name: hotels
                locale: en-US
                discover:
                  type: sequence
                  url: https://hotels.example/hotel/{id}.html
                  params:
                    id:
                      from: 1
                      to: 5000
                extract:
                  - collection: hotels
                    key:
                      - id
                    fields:
                      id:
                        param: id
                        type: integer
                      name: h1
                      city:
                        css: .city
                        facet: true
                      stars:
                        css: .stars
                        type: integer
              url: https://hotels.example/hotel/17.html
              html: <h1>Garden Inn</h1><p class="city">Paris</p><p class="stars">4</p>
              params:
                id: 17
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Preview"
              example:
                status: done
                records:
                  hotels:
                    - id: 17
                      name: Garden Inn
                      city: Paris
                      stars: 4
                problems: []
                next: null
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/trial:
    post:
      operationId: tryTemplate
      summary: Run a template on several of its pages, storing nothing
      tags:
        - Writing templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required:
                - template
              properties:
                template:
                  anyOf:
                    - type: string
                    - type: object
                      additionalProperties: {}
                  description: A name, a whole template, or the text of one in JSON, YAML or XML
              additionalProperties: false
            example:
              template: hotels
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TemplateTrial"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/suggest:
    post:
      operationId: suggest
      summary: Find the tables, lists and other data of pages, each with its template
      tags:
        - Writing templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SuggestRequest"
            example:
              pages:
                - url: https://hotels.example/hotel/17.html
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Suggestions"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/learn:
    post:
      operationId: learn
      summary: Learn a template from pages and the values wanted from them
      tags:
        - Writing templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/LearnRequest"
            example:
              examples:
                - url: https://hotels.example/hotel/17.html
                  html: <h1>Garden Inn</h1><p class="city">Paris</p><p class="stars">4</p>
                  records:
                    - name: Garden Inn
                      stars: 4
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LearnAnswer"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/fetch:
    post:
      operationId: fetchPage
      summary: Fetch one page as the crawler sees it
      tags:
        - Writing templates
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/PageSourceRequest"
            example:
              url: https://hotels.example/hotel/17.html
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PageSource"
              example:
                url: https://hotels.example/hotel/17.html
                kind: html
                text: <h1>Garden Inn</h1><p class="city">Paris</p><p class="stars">4</p>
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls:
    post:
      operationId: startCrawl
      summary: Start a crawl, which runs in the background
      tags:
        - Crawls
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CrawlRequest"
            example:
              template: hotels
      security:
        - scopedKey:
            - crawl
        - adminKey: []
      responses:
        "202":
          description: Accepted
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Crawl"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listCrawls
      summary: List crawls, newest first
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: query
          name: template
          required: false
        - schema:
            $ref: "#/components/schemas/CrawlStatus"
          in: query
          name: status
          required: false
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next` of the answer before
      security:
        - scopedKey:
            - crawl
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CrawlList"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}:
    get:
      operationId: getCrawl
      summary: Get a crawl
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - scopedKey:
            - crawl
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Crawl"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}/pages:
    get:
      operationId: listCrawlPages
      summary: List a crawl's pages, with the cause of each failure
      tags:
        - Crawls
      parameters:
        - schema:
            $ref: "#/components/schemas/PageStatus"
          in: query
          name: status
          required: false
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next` of the answer before
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CrawlPageList"
              example:
                pages:
                  - url: https://hotels.example/hotel/17.html
                    params:
                      id: 17
                    status: failed
                    cause: HTTP 503
                next: null
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}/events:
    get:
      operationId: watchCrawl
      summary: Follow a crawl to its end, as server-sent events
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - scopedKey:
            - crawl
        - adminKey: []
      responses:
        "200":
          description: Each event's data is the whole crawl, as JSON
          content:
            text/event-stream:
              schema:
                type: string
                description: Each event's data is the whole crawl, as JSON
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}/cancel:
    post:
      operationId: cancelCrawl
      summary: Cancel a crawl
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - scopedKey:
            - crawl
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Crawl"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}/accept:
    post:
      operationId: acceptCrawl
      summary: Apply the changes that a held crawl kept back
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Crawl"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}/repair:
    get:
      operationId: getRepair
      summary: Get the repair proposed for a held crawl's template
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RepairProposal"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: acceptRepair
      summary: Store the proposed repair as a new version, and crawl again
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AcceptedRepair"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/records/{id}/page:
    get:
      operationId: getRecordPage
      summary: Get the kept page that a record came from, as text
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: The page's source, with its credentials removed
          content:
            text/plain:
              schema:
                type: string
                description: The page's source, with its credentials removed
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/crawls/{id}/page:
    get:
      operationId: getCrawlPage
      summary: Get the kept page behind a URL in a crawl's report, as text
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: query
          name: url
          required: true
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: The page's source, with its credentials removed
          content:
            text/plain:
              schema:
                type: string
                description: The page's source, with its credentials removed
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/kept-pages/{id}:
    get:
      operationId: getKeptPage
      summary: Get a kept page by the id in a crawl's list of pages, as text
      tags:
        - Crawls
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: The page's source, with its credentials removed
          content:
            text/plain:
              schema:
                type: string
                description: The page's source, with its credentials removed
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections:
    get:
      operationId: listCollections
      summary: List the collections, with their fields and counts
      tags:
        - Collections
      security:
        - readKey: []
        - scopedKey: []
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - collections
                properties:
                  collections:
                    type: array
                    items:
                      $ref: "#/components/schemas/CountedCollection"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}:
    get:
      operationId: getCollection
      summary: Get a collection
      tags:
        - Collections
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey: []
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CountedCollection"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    patch:
      operationId: retypeCollection
      summary: Change a collection's settings; or retype, rename or drop fields, in its records and templates
      tags:
        - Collections
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/CollectionUpdate"
            example:
              fields:
                stars:
                  type: number
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CountedCollection"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteCollection
      summary: Erase a collection that no template uses, with its children and their history
      tags:
        - Collections
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "204":
          description: Done
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/matches:
    post:
      operationId: decideMatch
      summary: Say whether two records are one thing
      tags:
        - Collections
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MatchDecision"
            example:
              a: q3Xb0mJcT1yVw8Kd
              b: Zt7pLw2nRk4sHc9A
              same: true
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MatchDecision"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listMatches
      summary: Page through pairs of like records, by default the unsure ones, with their reasons
      tags:
        - Records
      parameters:
        - schema:
            $ref: "#/components/schemas/MatchStatus"
          in: query
          name: status
          required: false
        - schema:
            type: boolean
          in: query
          name: decided
          required: false
          description: Only the pairs that a person has decided, of any `status` unless one is given
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next` of the answer before
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey:
            - records
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MatchesAnswer"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/search:
    get:
      operationId: search
      summary: Search a collection
      tags:
        - Search
      parameters:
        - schema:
            type: string
            maxLength: 500
          in: query
          name: q
          required: false
          description: Words that must all occur
        - schema:
            type: string
          in: query
          name: where
          required: false
          description: 'Conditions as JSON: `{"stars":{"gte":4}}`. They may also be written `where[stars][gte]=4`'
        - schema:
            type: string
          in: query
          name: sort
          required: false
          description: "Fields with commas between; `-` descends: `-stars,name`. Also `parent.city`, and `rooms.price` for children"
        - schema:
            type: string
          in: query
          name: distinct
          required: false
          description: Keep only the first record for each value of this field
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
          in: query
          name: include
          required: false
          description: "Related records to embed, as a list or with commas between: `parent`, a child collection, `_matches`"
        - schema:
            type: string
          in: query
          name: currency
          required: false
          description: An ISO code such as `EUR`, into which money is converted
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
          in: query
          name: facets
          required: false
          description: Fields whose values to count, as a list or with commas between; `*` is each `facet` field
        - schema:
            enum:
              - all
              - any
          in: query
          name: facetMode
          required: false
          description: "`any` counts each facet without the conditions of `where` on its own field. Default `all`"
        - schema:
            type: string
          in: query
          name: facetQuery
          required: false
          description: 'By facet, words that its values must have, as JSON: `{"city":"par"}`. Or `facetQuery[city]=par`'
        - schema:
            anyOf:
              - type: string
              - $ref: "#/components/schemas/Near"
          in: query
          name: near
          required: false
          description: "Nearest first. As text: `lat,lng` or `lat,lng,radiusM`"
        - schema:
            type: boolean
          in: query
          name: highlight
          required: false
          description: Add `_highlights` to each record
        - schema:
            type: integer
            minimum: 0
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 20
        - schema:
            type: integer
            minimum: 0
            maximum: 1000000
          in: query
          name: offset
          required: false
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey:
            - search
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchAnswer"
              example:
                records:
                  - _id: q3Xb0mJcT1yVw8Kd
                    _parent: null
                    id: 17
                    name: Garden Inn
                    city: Paris
                    stars: 4
                    _meta:
                      url: https://hotels.example/hotel/17.html
                      template: hotels
                      firstSeen: 2027-03-04T06:05:00.000Z
                      lastSeen: 2027-03-04T06:05:00.000Z
                total: 1
                facets:
                  city:
                    Paris: 1
                ranges: {}
                engine: meilisearch
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    post:
      operationId: searchByPost
      summary: Search a collection, with the query as JSON
      tags:
        - Search
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SearchRequest"
            example:
              q: garden
              where:
                stars:
                  gte: 4
              sort: -stars,name
              facets:
                - city
      parameters:
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey:
            - search
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchAnswer"
              example:
                records:
                  - _id: q3Xb0mJcT1yVw8Kd
                    _parent: null
                    id: 17
                    name: Garden Inn
                    city: Paris
                    stars: 4
                    _meta:
                      url: https://hotels.example/hotel/17.html
                      template: hotels
                      firstSeen: 2027-03-04T06:05:00.000Z
                      lastSeen: 2027-03-04T06:05:00.000Z
                total: 1
                facets:
                  city:
                    Paris: 1
                ranges: {}
                engine: meilisearch
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/search:
    get:
      operationId: searchAll
      summary: Search all collections
      tags:
        - Search
      parameters:
        - schema:
            type: string
            maxLength: 500
          in: query
          name: q
          required: true
          description: Words that must all occur
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
          in: query
          name: collections
          required: false
          description: "The collections to search, as a list or with commas between. Default: all"
        - schema:
            type: boolean
          in: query
          name: highlight
          required: false
          description: Add `_highlights` to each record
        - schema:
            type: integer
            minimum: 0
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 20
      security:
        - readKey: []
        - scopedKey:
            - search
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SearchAllAnswer"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/records:
    get:
      operationId: listRecords
      summary: Page through a collection's records, straight from the store
      tags:
        - Records
      parameters:
        - schema:
            type: string
          in: query
          name: where
          required: false
          description: 'Conditions as JSON: `{"stars":{"gte":4}}`. They may also be written `where[stars][gte]=4`'
        - schema:
            type: string
          in: query
          name: sort
          required: false
          description: "Fields with commas between; `-` descends: `-stars,name`. Also `parent.city`, and `rooms.price` for children"
        - schema:
            type: string
          in: query
          name: distinct
          required: false
          description: Keep only the first record for each value of this field
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
          in: query
          name: include
          required: false
          description: "Related records to embed, as a list or with commas between: `parent`, a child collection, `_matches`"
        - schema:
            type: string
          in: query
          name: currency
          required: false
          description: An ISO code such as `EUR`, into which money is converted
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next` of the answer before
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey:
            - records
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RecordsAnswer"
              example:
                records:
                  - _id: q3Xb0mJcT1yVw8Kd
                    _parent: null
                    id: 17
                    name: Garden Inn
                    city: Paris
                    stars: 4
                    _meta:
                      url: https://hotels.example/hotel/17.html
                      template: hotels
                      firstSeen: 2027-03-04T06:05:00.000Z
                      lastSeen: 2027-03-04T06:05:00.000Z
                total: 1
                next: null
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/records/{id}:
    get:
      operationId: getRecord
      summary: Get a record by its `_id`
      tags:
        - Records
      parameters:
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
          in: query
          name: include
          required: false
          description: "Related records to embed, as a list or with commas between: `parent`, a child collection, `_matches`"
        - schema:
            type: string
          in: query
          name: currency
          required: false
          description: An ISO code such as `EUR`, into which money is converted
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - readKey: []
        - scopedKey:
            - records
        - adminKey: []
      responses:
        "200":
          description: "A record: its collection's fields, flat, and where it came from"
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PublicRecord"
              example:
                _id: q3Xb0mJcT1yVw8Kd
                _parent: null
                id: 17
                name: Garden Inn
                city: Paris
                stars: 4
                _meta:
                  url: https://hotels.example/hotel/17.html
                  template: hotels
                  firstSeen: 2027-03-04T06:05:00.000Z
                  lastSeen: 2027-03-04T06:05:00.000Z
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/records/{id}/history:
    get:
      operationId: getHistory
      summary: List a record's versions
      tags:
        - Records
      parameters:
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next` of the answer before
        - schema:
            type: string
          in: path
          name: name
          required: true
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - readKey: []
        - scopedKey:
            - records
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/HistoryAnswer"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/changes:
    get:
      operationId: listChanges
      summary: Follow the feed of added, changed and removed records
      tags:
        - Records
      parameters:
        - schema:
            type: string
          in: query
          name: collection
          required: false
          description: "`where` needs it"
        - schema:
            type: string
          in: query
          name: template
          required: false
        - schema:
            type: string
          in: query
          name: crawl
          required: false
          description: Only what the crawl with this id changed
        - schema:
            type: string
          in: query
          name: where
          required: false
          description: 'Conditions as JSON: `{"stars":{"gte":4}}`. They may also be written `where[stars][gte]=4`'
        - schema:
            type: integer
            minimum: 1
            maximum: 1000
          in: query
          name: limit
          required: false
          description: Default 100
        - schema:
            type: string
          in: query
          name: cursor
          required: false
          description: The `next` of the answer before, or `now` to skip the past
      security:
        - readKey: []
        - scopedKey:
            - changes
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ChangesAnswer"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/series:
    get:
      operationId: getSeries
      summary: Get a number by day, week or month
      tags:
        - Records
      parameters:
        - schema:
            type: string
          in: query
          name: field
          required: true
          description: An integer or number field
        - schema:
            $ref: "#/components/schemas/Interval"
          in: query
          name: interval
          required: false
        - schema:
            type: string
          in: query
          name: from
          required: false
          description: The first day, such as `2027-03-01`
        - schema:
            type: string
          in: query
          name: to
          required: false
          description: The last day
        - schema:
            type: string
          in: query
          name: timezone
          required: false
          description: In which days begin. Default UTC
        - schema:
            type: string
          in: query
          name: q
          required: false
          description: Only the records that a search for these words finds
        - schema:
            type: string
          in: query
          name: where
          required: false
          description: 'Conditions as JSON: `{"stars":{"gte":4}}`. They may also be written `where[stars][gte]=4`'
        - schema:
            type: string
          in: query
          name: currency
          required: false
          description: An ISO code such as `EUR`, into which money is converted
        - schema:
            type: string
          in: query
          name: groupBy
          required: false
          description: One series for each value of this field
        - schema:
            type: string
          in: query
          name: dateField
          required: false
          description: The field that dates each record. Without one, history is read
        - schema:
            type: string
          in: query
          name: record
          required: false
          description: "An `_id`: read this record's history alone"
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey:
            - records
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SeriesAnswer"
              example:
                field: price
                interval: month
                series:
                  - group: null
                    points:
                      - date: 2027-03-01
                        first: 120
                        last: 110
                        min: 105
                        max: 120
                        mean: 112.5
                        count: 31
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/collections/{name}/export:
    get:
      operationId: exportRecords
      summary: Download records as a file
      tags:
        - Records
      parameters:
        - schema:
            enum:
              - csv
              - jsonl
              - xlsx
              - sql
              - html
              - docx
          in: query
          name: format
          required: false
          description: Default `csv`
        - schema:
            type: string
            maxLength: 500
          in: query
          name: q
          required: false
          description: Words that must all occur
        - schema:
            type: string
          in: query
          name: where
          required: false
          description: 'Conditions as JSON: `{"stars":{"gte":4}}`. They may also be written `where[stars][gte]=4`'
        - schema:
            type: string
          in: query
          name: sort
          required: false
          description: "Fields with commas between; `-` descends: `-stars,name`. Also `parent.city`, and `rooms.price` for children"
        - schema:
            type: string
          in: query
          name: distinct
          required: false
          description: Keep only the first record for each value of this field
        - schema:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
          in: query
          name: include
          required: false
          description: "Related records to embed, as a list or with commas between: `parent`, a child collection, `_matches`"
        - schema:
            type: string
          in: query
          name: currency
          required: false
          description: An ISO code such as `EUR`, into which money is converted
        - schema:
            type: string
          in: path
          name: name
          required: true
      security:
        - readKey: []
        - scopedKey:
            - export
        - adminKey: []
      responses:
        "200":
          description: The file, in the format asked for
          content:
            "*/*":
              schema:
                type: string
                description: The file, in the format asked for
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/webhooks:
    post:
      operationId: createWebhook
      summary: Create a webhook; only this answer shows its signing secret
      tags:
        - Webhooks
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WebhookRequest"
            example:
              url: https://alerts.example/hook
              events:
                - records.changed
              collection: rooms
              where:
                price:
                  lt: 400
      security:
        - adminKey: []
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listWebhooks
      summary: List the webhooks
      tags:
        - Webhooks
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - webhooks
                properties:
                  webhooks:
                    type: array
                    items:
                      $ref: "#/components/schemas/Webhook"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/webhooks/{id}:
    get:
      operationId: getWebhook
      summary: Get a webhook, with the state of its deliveries
      tags:
        - Webhooks
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Webhook"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    delete:
      operationId: deleteWebhook
      summary: Delete a webhook
      tags:
        - Webhooks
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "204":
          description: Done
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/keys:
    post:
      operationId: createKey
      summary: Create a scoped key; only this answer shows it
      tags:
        - Keys
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/KeyRequest"
            example:
              name: Paris guide
              collections:
                - hotels
              actions:
                - search
              where:
                hotels:
                  city: Paris
      security:
        - adminKey: []
      responses:
        "201":
          description: Created
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/CreatedKey"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
    get:
      operationId: listKeys
      summary: List the scoped keys, with their limits
      tags:
        - Keys
      security:
        - adminKey: []
      responses:
        "200":
          description: OK
          content:
            application/json:
              schema:
                type: object
                required:
                  - keys
                properties:
                  keys:
                    type: array
                    items:
                      $ref: "#/components/schemas/ScopedKey"
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
  /v1/keys/{id}:
    delete:
      operationId: revokeKey
      summary: Revoke a scoped key, at once and on every server
      tags:
        - Keys
      parameters:
        - schema:
            type: string
          in: path
          name: id
          required: true
      security:
        - adminKey: []
      responses:
        "204":
          description: Done
        default:
          description: A failure
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
components:
  securitySchemes:
    adminKey:
      type: http
      scheme: bearer
    readKey:
      type: http
      scheme: bearer
      description: Not needed where public read is on
    scopedKey:
      type: http
      scheme: bearer
      description: Made by `POST /v1/keys`
  schemas:
    AcceptedRepair:
      type: object
      required:
        - template
        - crawl
      properties:
        template:
          $ref: "#/components/schemas/StoredTemplate"
        crawl:
          $ref: "#/components/schemas/Crawl"
    Bounds:
      type: object
      properties:
        lt:
          type: number
        lte:
          type: number
        gt:
          type: number
        gte:
          type: number
      additionalProperties: false
      minProperties: 1
    Candidate:
      type: object
      required:
        - kind
        - score
        - template
        - records
      properties:
        kind:
          $ref: "#/components/schemas/CandidateKind"
        score:
          type: number
          minimum: 0
          maximum: 1
          description: How likely this is the page's main data
        template:
          $ref: "#/components/schemas/Template"
        records:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: What the template's first group reads from the first page
        children:
          type: object
          description: What its child groups read there, by collection
          additionalProperties:
            type: array
            items:
              type: object
              additionalProperties: {}
        questions:
          type: array
          items:
            $ref: "#/components/schemas/Question"
          description: What could not be decided
        trial:
          $ref: "#/components/schemas/Trial"
      additionalProperties: false
      description: A template that can be registered as it is
    CandidateKind:
      enum:
        - list
        - table
        - detail
        - structured
        - content
    Change:
      type: object
      required:
        - seq
        - collection
        - template
        - _id
        - _parent
        - url
        - kind
        - at
        - crawl
        - fields
        - previous
        - reason
      properties:
        seq:
          type: integer
          description: Rises in the order of commits
        collection:
          type: string
        template:
          type: string
        _id:
          type: string
        _parent:
          anyOf:
            - type: string
            - type: "null"
        _entity:
          type: string
          description: "In a collection with `match`: shared by the records that are one real thing"
        url:
          type: string
        kind:
          enum:
            - added
            - changed
            - removed
        at:
          type: string
          format: date-time
        crawl:
          anyOf:
            - type: string
            - type: "null"
        fields:
          type: object
          description: The whole record after the change; for a removal, as it last was
          additionalProperties: {}
        previous:
          anyOf:
            - type: object
              additionalProperties: {}
            - type: "null"
          description: The old values of the fields that changed
        reason:
          anyOf:
            - enum:
                - unmatched
                - rekeyed
                - entity
            - type: "null"
          description: "`unmatched`: the record is still stored, but no longer meets `where`. `rekeyed`: it goes under its old `_id` and comes under its new one. `entity`: only its `_entity` has changed"
    ChangesAnswer:
      type: object
      required:
        - changes
        - next
        - more
      properties:
        changes:
          type: array
          items:
            $ref: "#/components/schemas/Change"
          description: Oldest first
        next:
          type: string
          description: "Always given: poll with it for later changes"
        more:
          type: boolean
          description: Whether more changes are waiting already
    Collapse:
      type: object
      required:
        - collection
        - message
        - samplePages
      properties:
        collection:
          type: string
        field:
          type: string
          description: Absent when it is the number of records that collapsed
        message:
          type: string
        samplePages:
          type: array
          items:
            type: string
    CollectionField:
      type: object
      required:
        - name
        - type
        - list
        - facet
        - track
      properties:
        name:
          type: string
        type:
          $ref: "#/components/schemas/FieldType"
        list:
          type: boolean
        facet:
          type: boolean
        track:
          type: boolean
        label:
          type: string
        currencies:
          type: object
          description: "For money: by template, an ISO code or the field that holds one"
          additionalProperties:
            type: string
    CollectionHealth:
      type: object
      required:
        - collection
        - records
        - recordsBefore
        - fields
      properties:
        collection:
          type: string
        records:
          type: integer
          minimum: 0
        recordsBefore:
          anyOf:
            - type: integer
              minimum: 0
            - type: "null"
        crawlBefore:
          type: string
          description: The crawl that the figures of before are from
        fields:
          type: array
          items:
            type: object
            required:
              - field
              - fillRate
              - fillRateBefore
            properties:
              field:
                type: string
              fillRate:
                type: number
              fillRateBefore:
                anyOf:
                  - type: number
                  - type: "null"
    CollectionUpdate:
      type: object
      properties:
        exchangeRates:
          anyOf:
            - type: boolean
              enum:
                - false
            - type: object
              required:
                - base
                - quote
                - rate
                - date
              properties:
                base:
                  type: string
                quote:
                  type: string
                rate:
                  type: string
                date:
                  type: string
              additionalProperties: false
          description: "Its records are exchange rates: on `date`, 1 `base` is `rate` of `quote`. Each names a field; `base` and `quote` may be ISO codes"
        match:
          anyOf:
            - type: boolean
            - type: object
              required:
                - fields
              properties:
                fields:
                  type: array
                  items:
                    type: string
                  minItems: 1
                  uniqueItems: true
              additionalProperties: false
          description: Give the records of different templates that are one real thing one `_entity`. `fields` are the only ones to compare
        synonyms:
          anyOf:
            - type: boolean
              enum:
                - false
            - type: array
              items:
                type: array
                items:
                  type: string
                  maxLength: 200
                minItems: 2
                maxItems: 50
              maxItems: 5000
          description: Groups of words or phrases. A search for one of a group finds the others too
        fields:
          type: object
          description: By name; null drops the field
          additionalProperties:
            anyOf:
              - type: object
                properties:
                  type:
                    $ref: "#/components/schemas/FieldType"
                  format:
                    type: string
                    description: "With `type`: how the site writes its dates"
                  rename:
                    type: string
                    description: Its new name
                additionalProperties: false
              - type: "null"
        force:
          type: boolean
          description: Make null what cannot be read as its new type
      additionalProperties: false
    CountedCollection:
      type: object
      required:
        - name
        - fields
        - templates
        - count
      properties:
        name:
          type: string
        fields:
          type: array
          items:
            $ref: "#/components/schemas/CollectionField"
        parent:
          type: string
          description: The collection of its records' parents
        templates:
          type: array
          items:
            type: string
          description: The templates that feed it
        timezones:
          type: object
          description: By template, the zone in which a query takes `today`. Where absent, all are UTC
          additionalProperties:
            type: string
        exchangeRates:
          anyOf:
            - type: boolean
              enum:
                - false
            - type: object
              required:
                - base
                - quote
                - rate
                - date
              properties:
                base:
                  type: string
                quote:
                  type: string
                rate:
                  type: string
                date:
                  type: string
              additionalProperties: false
          description: "Its records are exchange rates: on `date`, 1 `base` is `rate` of `quote`. Each names a field; `base` and `quote` may be ISO codes"
        match:
          anyOf:
            - type: boolean
            - type: object
              required:
                - fields
              properties:
                fields:
                  type: array
                  items:
                    type: string
                  minItems: 1
                  uniqueItems: true
              additionalProperties: false
          description: Give the records of different templates that are one real thing one `_entity`. `fields` are the only ones to compare
        synonyms:
          anyOf:
            - type: boolean
              enum:
                - false
            - type: array
              items:
                type: array
                items:
                  type: string
                  maxLength: 200
                minItems: 2
                maxItems: 50
              maxItems: 5000
          description: Groups of words or phrases. A search for one of a group finds the others too
        count:
          type: integer
        matching:
          type: object
          required:
            - pending
          properties:
            pending:
              type: integer
              description: Records and decisions that wait to be matched
    Crawl:
      type: object
      required:
        - id
        - template
        - version
        - status
        - stoppedBecause
        - params
        - createdAt
        - startedAt
        - endedAt
        - pages
        - records
        - duplicates
        - kept
        - secondLooks
        - problems
        - problemCount
        - health
        - collapses
        - repair
      properties:
        id:
          type: string
        template:
          type: string
        version:
          type: integer
          description: The version of the template that it runs
        status:
          $ref: "#/components/schemas/CrawlStatus"
        stoppedBecause:
          anyOf:
            - type: string
            - type: "null"
        params:
          anyOf:
            - type: object
              additionalProperties:
                type: array
                items:
                  anyOf:
                    - type: string
                    - type: number
                    - type: boolean
            - type: "null"
        retry:
          type: string
          description: The id of a crawl, whose failed pages alone are read
        urls:
          type: array
          items:
            type: string
            maxLength: 8192
          minItems: 1
          maxItems: 1000
          description: Only these pages are read, with their detail pages
        offline:
          type: boolean
          description: Only the kept pages are read, with no request
        createdAt:
          type: string
          format: date-time
        startedAt:
          anyOf:
            - type: string
              format: date-time
            - type: "null"
        endedAt:
          anyOf:
            - type: string
              format: date-time
            - type: "null"
        pages:
          type: object
          required:
            - fetched
            - unchanged
            - failed
            - skipped
            - waiting
          properties:
            fetched:
              type: integer
              minimum: 0
            unchanged:
              type: integer
              minimum: 0
            failed:
              type: integer
              minimum: 0
            skipped:
              type: integer
              minimum: 0
            waiting:
              type: integer
              minimum: 0
          description: Each page counts in one of these
        records:
          type: object
          required:
            - added
            - changed
            - unchanged
            - removed
            - rejected
          properties:
            added:
              type: integer
              minimum: 0
            changed:
              type: integer
              minimum: 0
            unchanged:
              type: integer
              minimum: 0
            removed:
              type: integer
              minimum: 0
            rejected:
              type: integer
              minimum: 0
        duplicates:
          type: integer
          minimum: 0
          description: Rows that only repeated a record that it had seen already
        kept:
          type: array
          items:
            $ref: "#/components/schemas/KeptRecords"
          description: Stored records that it did not find, and why they were not removed
        secondLooks:
          type: integer
          minimum: 0
          description: Pages asked for again before something was removed
        problems:
          type: array
          items:
            $ref: "#/components/schemas/CrawlProblem"
          description: A few of each kind
        problemCount:
          type: integer
          minimum: 0
        health:
          type: array
          items:
            $ref: "#/components/schemas/CollectionHealth"
          description: Beside the last good crawl or, if there is none, one that was cancelled or failed
        collapses:
          type: array
          items:
            $ref: "#/components/schemas/Collapse"
          description: Why it is held
        repair:
          anyOf:
            - enum:
                - offered
                - applied
                - none
            - type: "null"
    CrawlList:
      type: object
      required:
        - crawls
        - next
      properties:
        crawls:
          type: array
          items:
            $ref: "#/components/schemas/Crawl"
        next:
          anyOf:
            - type: string
            - type: "null"
    CrawlPage:
      type: object
      required:
        - url
        - params
        - status
        - cause
      properties:
        url:
          type: string
        params:
          anyOf:
            - type: object
              additionalProperties:
                anyOf:
                  - type: string
                  - type: number
                  - type: boolean
            - type: "null"
        status:
          $ref: "#/components/schemas/PageStatus"
        cause:
          anyOf:
            - type: string
            - type: "null"
        keptPage:
          type: string
          description: The id of its kept page, if it has one
    CrawlPageList:
      type: object
      required:
        - pages
        - next
      properties:
        pages:
          type: array
          items:
            $ref: "#/components/schemas/CrawlPage"
        next:
          anyOf:
            - type: string
            - type: "null"
    CrawlProblem:
      type: object
      required:
        - message
        - url
        - count
      properties:
        message:
          type: string
        url:
          type: string
          description: The first page where it arose
        collection:
          type: string
        field:
          type: string
        raw:
          type: string
          description: The text that could not be read
        count:
          type: integer
          minimum: 0
    CrawlRequest:
      type: object
      required:
        - template
      properties:
        template:
          type: string
        params:
          type: object
          description: "Narrows the crawl: each value or list replaces that parameter's domain"
          additionalProperties:
            anyOf:
              - anyOf:
                  - type: string
                  - type: number
                  - type: boolean
              - type: array
                items:
                  anyOf:
                    - type: string
                    - type: number
                    - type: boolean
                minItems: 1
        retry:
          type: string
          description: The id of a crawl, whose failed pages alone are read
        urls:
          type: array
          items:
            type: string
            maxLength: 8192
          minItems: 1
          maxItems: 1000
          description: Only these pages are read, with their detail pages
        offline:
          type: boolean
          description: Only the kept pages are read, with no request
      additionalProperties: false
    CrawlStatus:
      enum:
        - queued
        - running
        - done
        - partial
        - held
        - failed
        - cancelled
    CreatedKey:
      type: object
      required:
        - id
        - name
        - collections
        - actions
        - createdAt
        - key
      properties:
        id:
          type: string
        name:
          type: string
          minLength: 1
          maxLength: 200
          description: What it is for
        collections:
          type: array
          items:
            type: string
          minItems: 1
          description: To the key, there are no others
        actions:
          type: array
          items:
            $ref: "#/components/schemas/KeyAction"
          minItems: 1
        expiresAt:
          type: string
          description: "Such as `2030-01-01T00:00:00Z`. Default: never"
        where:
          type: object
          description: By collection, the filter that its records must pass for the key to see them
          additionalProperties:
            type: object
            description: 'Conditions by field, such as `{"stars": {"gte": 4}}`, with `eq ne in exists gt gte lt lte`, `and`, `or` and `parent`. A child collection takes `some` or `none`'
            additionalProperties: {}
        createdAt:
          type: string
          format: date-time
        key:
          type: string
          description: Shown only here, as the server keeps just its hash
    FetchOptions:
      type: object
      properties:
        concurrency:
          type: integer
          minimum: 1
          maximum: 256
          description: Requests at once to one host
        delayMs:
          type: integer
          minimum: 0
          maximum: 600000
          description: Least time between the starts of two requests to one host
        maxPages:
          type: integer
          minimum: 1
          description: Most pages of one crawl
        timeoutMs:
          type: integer
          minimum: 1
          maximum: 600000
          description: Longest time for one response, to its last byte
        retries:
          type: integer
          minimum: 0
          maximum: 10
          description: Further tries after a transient error
        keepPages:
          type: boolean
          description: Keep the latest copy of every page, and not only of those with problems
        charset:
          type: string
          minLength: 1
          description: The site's encoding, where it declares none or a wrong one
        robots:
          type: boolean
          description: "`false` ignores robots.txt, for a site of your own"
        headers:
          type: object
          description: Added to each request
          additionalProperties:
            type: string
        cookies:
          type: object
          description: Sent to the template's own origins
          additionalProperties:
            type: string
        proxy:
          type: string
          minLength: 1
          description: URL of an HTTP proxy
        login:
          type: object
          required:
            - url
            - fields
          properties:
            url:
              type: string
              minLength: 1
              description: The page with the login form, or the URL that takes the fields
            form:
              type: string
              minLength: 1
              description: "CSS selector of the form; default: the one with a password field"
            fields:
              type: object
              minProperties: 1
              description: What a person would type
              additionalProperties:
                anyOf:
                  - type: string
                  - type: number
                  - type: boolean
            json:
              type: boolean
              description: Post the fields to `url` as JSON
            token:
              type: string
              minLength: 1
              description: JSONPath of a bearer token in the login's response
            loggedOut:
              type: string
              minLength: 1
              description: Text that pages hold only when the session has expired
          additionalProperties: false
          description: Done before the first page, and again when the session expires
        before:
          type: array
          items:
            type: object
            required:
              - url
            properties:
              url:
                type: string
                minLength: 1
                description: Where the request goes
              method:
                enum:
                  - GET
                  - POST
                description: Default GET, or POST with a body
              headers:
                type: object
                description: Added to this request
                additionalProperties:
                  type: string
              json:
                anyOf:
                  - type: object
                    additionalProperties: {}
                  - type: array
                    items: {}
                description: Post this as JSON
              body:
                anyOf:
                  - type: string
                  - type: object
                    additionalProperties:
                      anyOf:
                        - type: string
                        - type: number
                        - type: boolean
                description: Post this text, or these form fields
              contentType:
                type: string
                minLength: 1
                description: The media type of `body`
              fields:
                type: object
                additionalProperties:
                  $ref: "#/components/schemas/Field"
            additionalProperties: false
          minItems: 1
          maxItems: 20
          description: Sent first, and again after a 401 or 403. Later requests use their fields as `{name}`
        render:
          anyOf:
            - type: boolean
            - type: string
              minLength: 1
              description: CSS selector to wait for
            - type: object
              properties:
                waitFor:
                  type: string
                  minLength: 1
                  description: CSS selector that appears once the page is drawn
                actions:
                  type: array
                  items:
                    type: object
                    properties:
                      click:
                        type: string
                        minLength: 1
                        description: CSS selector of the element to click
                      fill:
                        type: string
                        minLength: 1
                        description: CSS selector of the field to type `value` into
                      select:
                        type: string
                        minLength: 1
                        description: CSS selector of the list in which to choose `value`
                      press:
                        type: string
                        minLength: 1
                        description: A key, such as Enter; or a CSS selector, with the key as `value`
                      scroll:
                        type: string
                        minLength: 1
                        description: "`bottom`, or the CSS selector of a box that scrolls"
                      waitFor:
                        type: string
                        minLength: 1
                        description: CSS selector of an element to wait for
                      wait:
                        type: integer
                        minimum: 1
                        maximum: 60000
                        description: Milliseconds to wait
                      value:
                        type: string
                        description: May hold parameters in braces, and secrets
                      optional:
                        type: boolean
                        description: Skip the action if its element is not there
                      repeat:
                        anyOf:
                          - type: boolean
                          - type: integer
                            minimum: 1
                            maximum: 1000
                        description: Do it until it adds nothing; a number stops after so many times
                      pages:
                        enum:
                          - list
                          - detail
                          - all
                        description: The pages to do it on; `list` is all but detail pages
                    additionalProperties: false
                    description: One thing to do in the browser before the page is read
                  maxItems: 50
                  description: Done in order before the page is read
              additionalProperties: false
          description: Run the pages' JavaScript in Chromium
      additionalProperties: false
    Field:
      anyOf:
        - type: string
          minLength: 1
          description: "Short for `{css: ...}`"
        - $ref: "#/components/schemas/Rule"
        - type: array
          items:
            anyOf:
              - type: string
                minLength: 1
                description: "Short for `{css: ...}`"
              - $ref: "#/components/schemas/Rule"
          minItems: 1
          description: Rules tried in order
    FieldOutcome:
      type: object
      required:
        - collection
        - field
        - outcome
        - evidence
      properties:
        collection:
          type: string
        field:
          type: string
        outcome:
          enum:
            - kept
            - repaired
            - lost
          description: A `lost` field has no rule that could be verified, and stays empty
        evidence:
          type: string
          description: What the outcome rests on
      additionalProperties: false
    FieldReport:
      type: object
      required:
        - field
        - type
        - status
        - reasons
        - rules
      properties:
        field:
          type: string
        type:
          $ref: "#/components/schemas/FieldType"
        status:
          enum:
            - sure
            - unsure
            - missing
          description: A `missing` field is not in the template
        reasons:
          type: array
          items:
            type: string
          description: Why the field is unsure or missing
        rules:
          type: array
          items:
            type: string
          description: Its rules, or a model's strongest ones, in words
        examples:
          type: object
          required:
            - given
            - reproduced
          properties:
            given:
              type: integer
              minimum: 0
              description: Example values
            reproduced:
              type: integer
              minimum: 0
              description: Those that the template gives
          additionalProperties: false
        filled:
          type: number
          description: Share of the records of all pages that have a value
        method:
          type: string
          minLength: 1
          description: The learner, for a field of running text
        f1:
          type: number
          description: The F1 to expect of a model, from 0 to 1
      additionalProperties: false
    FieldType:
      enum:
        - string
        - integer
        - number
        - boolean
        - date
        - datetime
        - time
        - currency
        - url
        - geo
    Group:
      type: object
      required:
        - collection
      properties:
        collection:
          type: string
          minLength: 1
          description: The collection that takes these records
        key:
          type: array
          items:
            type: string
          minItems: 1
          description: Fields that identify a record
        parent:
          type: string
          minLength: 1
          description: The collection of an earlier group
        auto:
          enum:
            - product
            - hotel
          description: One record for a page about such an item, read from any site with no selectors
        each:
          type: string
          minLength: 1
          description: One record for each match of this CSS selector
        until:
          type: string
          minLength: 1
          description: "With `each`: a record runs over its siblings up to this selector"
        since:
          type: string
          minLength: 1
          description: "With `each`: a record begins after the previous sibling that matches this"
        stack:
          type: integer
          minimum: 2
          description: "With `each`: a record runs down a column for this many rows"
        regex:
          type: string
          minLength: 1
          description: One record for each match; named groups are fields
        table:
          type: object
          required:
            - headers
          properties:
            headers:
              type: array
              items:
                type: string
              description: Header texts that the table must have
            css:
              type: string
              minLength: 1
              description: Only tables that match this selector
            index:
              type: integer
              minimum: 0
              description: Which such table, from 0
            sideways:
              type: boolean
              description: The headers run down the first column
            sheet:
              anyOf:
                - type: string
                  minLength: 1
                - type: array
                  items:
                    type: string
                    minLength: 1
                  minItems: 1
              description: Only these sheets of a workbook, or these files of a ZIP; `*` stands for any text
            unpivot:
              type: boolean
              description: One record for each filled cell of the columns that no field names
            fillDown:
              type: boolean
              description: The empty cells that begin a row repeat the row above
          additionalProperties: false
          description: One record for each row of a table
        json:
          type: string
          minLength: 1
          description: One record for each match of this JSONPath
        within:
          type: string
          minLength: 1
          description: "With `json` or `regex`: look only in the matches of this CSS selector"
        limit:
          type: integer
          minimum: 1
          description: Take only the first matches
        empty:
          type: string
          minLength: 1
          description: Selector or text of a real "no results" page
        accumulate:
          type: boolean
          description: Never remove these records
        expires:
          type: string
          minLength: 1
          description: A date or datetime field. A record is removed once that is past
        fields:
          type: object
          additionalProperties:
            $ref: "#/components/schemas/Field"
        detail:
          type: object
          required:
            - link
          properties:
            link:
              type: string
              minLength: 1
              description: "The link: a CSS selector, a JSONPath, or a URL with fields in braces"
            fields:
              type: object
              additionalProperties:
                $ref: "#/components/schemas/Field"
            extract:
              type: array
              items:
                type: object
                required:
                  - collection
                properties:
                  collection:
                    type: string
                    minLength: 1
                    description: The collection that takes these records
                  key:
                    type: array
                    items:
                      type: string
                    minItems: 1
                    description: Fields that identify a record
                  parent:
                    type: string
                    minLength: 1
                    description: The collection of an earlier group
                  auto:
                    enum:
                      - product
                      - hotel
                    description: One record for a page about such an item, read from any site with no selectors
                  each:
                    type: string
                    minLength: 1
                    description: One record for each match of this CSS selector
                  until:
                    type: string
                    minLength: 1
                    description: "With `each`: a record runs over its siblings up to this selector"
                  since:
                    type: string
                    minLength: 1
                    description: "With `each`: a record begins after the previous sibling that matches this"
                  stack:
                    type: integer
                    minimum: 2
                    description: "With `each`: a record runs down a column for this many rows"
                  regex:
                    type: string
                    minLength: 1
                    description: One record for each match; named groups are fields
                  table:
                    type: object
                    required:
                      - headers
                    properties:
                      headers:
                        type: array
                        items:
                          type: string
                        description: Header texts that the table must have
                      css:
                        type: string
                        minLength: 1
                        description: Only tables that match this selector
                      index:
                        type: integer
                        minimum: 0
                        description: Which such table, from 0
                      sideways:
                        type: boolean
                        description: The headers run down the first column
                      sheet:
                        anyOf:
                          - type: string
                            minLength: 1
                          - type: array
                            items:
                              type: string
                              minLength: 1
                            minItems: 1
                        description: Only these sheets of a workbook, or these files of a ZIP; `*` stands for any text
                      unpivot:
                        type: boolean
                        description: One record for each filled cell of the columns that no field names
                      fillDown:
                        type: boolean
                        description: The empty cells that begin a row repeat the row above
                    additionalProperties: false
                    description: One record for each row of a table
                  json:
                    type: string
                    minLength: 1
                    description: One record for each match of this JSONPath
                  within:
                    type: string
                    minLength: 1
                    description: "With `json` or `regex`: look only in the matches of this CSS selector"
                  limit:
                    type: integer
                    minimum: 1
                    description: Take only the first matches
                  empty:
                    type: string
                    minLength: 1
                    description: Selector or text of a real "no results" page
                  accumulate:
                    type: boolean
                    description: Never remove these records
                  expires:
                    type: string
                    minLength: 1
                    description: A date or datetime field. A record is removed once that is past
                  fields:
                    type: object
                    additionalProperties:
                      $ref: "#/components/schemas/Field"
                additionalProperties: false
                description: Where a collection's records are on a detail page
              minItems: 1
              description: Groups on the detail page, whose records are the record's children
          additionalProperties: false
          description: Completes each record from the page that it links to
      additionalProperties: false
      description: Where a collection's records are on a page
    HistoryAnswer:
      type: object
      required:
        - versions
        - next
      properties:
        versions:
          type: array
          items:
            $ref: "#/components/schemas/Version"
          description: Oldest first
        next:
          anyOf:
            - type: string
            - type: "null"
    Hit:
      type: object
      required:
        - _id
        - _parent
        - _meta
      properties:
        _id:
          type: string
        _parent:
          anyOf:
            - type: string
            - type: "null"
        _entity:
          type: string
          description: "In a collection with `match`: shared by the records that are one real thing"
        _converted:
          type: object
          description: "With `currency`: each money field in that currency, or null with no rate"
          additionalProperties:
            anyOf:
              - type: number
              - type: "null"
        _meta:
          type: object
          required:
            - url
            - template
            - firstSeen
            - lastSeen
          properties:
            url:
              type: string
            template:
              type: string
            firstSeen:
              type: string
              format: date-time
            lastSeen:
              type: string
              format: date-time
        _highlights:
          type: object
          description: The fields that match, as escaped HTML with `<mark>` round the matches
          additionalProperties:
            anyOf:
              - type: string
              - type: array
                items:
                  type: string
        _collection:
          type: string
          description: In a search of all collections
        _distanceM:
          anyOf:
            - type: number
            - type: "null"
          description: From `near`
      additionalProperties: true
      description: A record that a search found
    Include:
      anyOf:
        - type: string
        - type: array
          items:
            type: string
      description: "Related records to embed, as a list or with commas between: `parent`, a child collection, `_matches`"
    Interval:
      enum:
        - day
        - week
        - month
    KeptPageQuery:
      type: object
      properties:
        id:
          type: string
          description: A `keptPage` from a crawl's list of pages
        record:
          type: string
          description: The `_id` of a record that came from it
        collection:
          type: string
          description: The collection that the record must be in
        crawl:
          type: string
          description: "With `url`: the crawl whose report names it"
        url:
          type: string
      additionalProperties: false
    KeptRecords:
      type: object
      required:
        - collection
        - count
        - reason
        - samplePages
      properties:
        collection:
          type: string
        count:
          type: integer
          minimum: 0
        reason:
          type: string
        samplePages:
          type: array
          items:
            type: string
    KeyAction:
      enum:
        - search
        - records
        - changes
        - export
        - crawl
    KeyRequest:
      type: object
      required:
        - name
        - collections
        - actions
      properties:
        name:
          type: string
          minLength: 1
          maxLength: 200
          description: What it is for
        collections:
          type: array
          items:
            type: string
          minItems: 1
          description: To the key, there are no others
        actions:
          type: array
          items:
            $ref: "#/components/schemas/KeyAction"
          minItems: 1
        expiresAt:
          type: string
          description: "Such as `2030-01-01T00:00:00Z`. Default: never"
        where:
          type: object
          description: By collection, the filter that its records must pass for the key to see them
          additionalProperties:
            type: object
            description: 'Conditions by field, such as `{"stars": {"gte": 4}}`, with `eq ne in exists gt gte lt lte`, `and`, `or` and `parent`. A child collection takes `some` or `none`'
            additionalProperties: {}
      additionalProperties: false
    LearnAnswer:
      type: object
      required:
        - template
        - report
      properties:
        template:
          $ref: "#/components/schemas/Template"
        report:
          $ref: "#/components/schemas/LearnReport"
        questions:
          type: array
          items:
            $ref: "#/components/schemas/Question"
          description: What could not be decided
        trial:
          $ref: "#/components/schemas/Trial"
      additionalProperties: false
    LearnReport:
      type: object
      required:
        - fields
        - notFound
        - warnings
      properties:
        fields:
          type: array
          items:
            $ref: "#/components/schemas/FieldReport"
        notFound:
          type: array
          items:
            $ref: "#/components/schemas/NotFound"
        warnings:
          type: array
          items:
            type: string
          description: Doubts that concern no single field
      additionalProperties: false
    LearnRequest:
      type: object
      required:
        - examples
      properties:
        examples:
          type: array
          items:
            type: object
            properties:
              url:
                type: string
                minLength: 1
                description: The URL of the page, which is fetched unless `html` or `text` is given
              html:
                type: string
                description: The markup of the page
              text:
                type: string
                description: Plain text, in place of `html`
              records:
                type: array
                items:
                  type: object
                  description: The values wanted, by field. `null` says that the page lacks one; an array of values asks for a list, and one of records for a child group
                  additionalProperties:
                    anyOf:
                      - anyOf:
                          - type: string
                          - type: number
                          - type: boolean
                      - type: array
                        items:
                          anyOf:
                            - type: string
                            - type: number
                            - type: boolean
                      - type: "null"
                      - type: object
                        required:
                          - value
                          - css
                        properties:
                          value:
                            anyOf:
                              - type: string
                              - type: number
                              - type: boolean
                          css:
                            type: string
                            minLength: 1
                            description: Selects the element of the example's page that has the value
                        additionalProperties: false
                        description: A value that the page may show in several places
                      - type: array
                        items:
                          type: object
                          additionalProperties:
                            anyOf:
                              - anyOf:
                                  - type: string
                                  - type: number
                                  - type: boolean
                              - type: array
                                items:
                                  anyOf:
                                    - type: string
                                    - type: number
                                    - type: boolean
                              - type: "null"
                              - type: object
                                required:
                                  - value
                                  - css
                                properties:
                                  value:
                                    anyOf:
                                      - type: string
                                      - type: number
                                      - type: boolean
                                  css:
                                    type: string
                                    minLength: 1
                                    description: Selects the element of the example's page that has the value
                                additionalProperties: false
                                description: A value that the page may show in several places
                description: The page's one record, or two or more of its list
              spans:
                type: array
                items:
                  $ref: "#/components/schemas/Span"
                description: Labels of a plain text, in place of `records`
            additionalProperties: false
          minItems: 1
        pages:
          type: array
          items:
            type: object
            properties:
              url:
                type: string
                minLength: 1
                description: The URL of the page, which is fetched unless `html` or `text` is given
              html:
                type: string
                description: The markup of the page
              text:
                type: string
                description: Plain text, in place of `html`
            additionalProperties: false
          description: Unlabelled pages of the site, on which rules are tried
        method:
          $ref: "#/components/schemas/Method"
        css:
          type: string
          minLength: 1
          description: "The element whose running text holds the values: trains a model on that text"
        name:
          type: string
          minLength: 1
          description: "The name of the template and its collection; default: from the host"
        locale:
          type: string
          minLength: 1
          description: "How the site writes numbers and dates; default: inferred"
        trial:
          type: boolean
          description: "Whether to test the template on more pages of the site. Default: only if the first page is given by its `url` alone"
        fetch:
          $ref: "#/components/schemas/FetchOptions"
        template:
          anyOf:
            - type: string
            - type: object
              additionalProperties: {}
          description: A name, a whole template, or the text of one in JSON, YAML or XML
        collection:
          type: string
          minLength: 1
          description: "With `template`: the group that gains the examples' fields; default: the first"
        detail:
          type: string
          minLength: 1
          description: "With `template`: the examples are the records' own pages, and this is the `link` to them"
      additionalProperties: false
    Match:
      type: object
      required:
        - a
        - b
        - status
        - score
        - doubt
        - same
        - reasons
      properties:
        a:
          type: string
          description: One record's `_id`
        b:
          type: string
          description: The other's
        status:
          $ref: "#/components/schemas/MatchStatus"
        score:
          type: number
          description: The estimated probability that they are one thing
        doubt:
          anyOf:
            - enum:
                - weak
                - rival
                - conflict
            - type: "null"
          description: "Why it is unsure. `weak`: too little agrees. `rival`: another record fits about as well. `conflict`: the records that they are linked to do not fit"
        same:
          anyOf:
            - type: boolean
            - type: "null"
          description: A person's decision
        reasons:
          type: array
          items:
            type: object
            required:
              - field
              - a
              - b
              - similarity
              - weight
            properties:
              field:
                type: string
              a:
                anyOf:
                  - {}
                  - type: "null"
              b:
                anyOf:
                  - {}
                  - type: "null"
              similarity:
                type: number
                description: From 0 to 1
              weight:
                type: number
                description: "Log odds: above 0 it speaks for the pair, and below 0 against it"
          description: Strongest first
    MatchDecision:
      type: object
      required:
        - a
        - b
        - same
      properties:
        a:
          type: string
          description: One record's `_id`
        b:
          type: string
          description: The other's
        same:
          anyOf:
            - type: boolean
            - type: "null"
          description: Whether they are one thing. Null withdraws an earlier decision
      additionalProperties: false
    MatchStatus:
      enum:
        - unsure
        - linked
        - rejected
    MatchesAnswer:
      type: object
      required:
        - matches
        - next
      properties:
        matches:
          type: array
          items:
            $ref: "#/components/schemas/Match"
        next:
          anyOf:
            - type: string
            - type: "null"
    Me:
      type: object
      required:
        - role
      properties:
        role:
          $ref: "#/components/schemas/Role"
        limits:
          type: object
          required:
            - collections
            - actions
          properties:
            collections:
              type: array
              items:
                type: string
              minItems: 1
              description: To the key, there are no others
            actions:
              type: array
              items:
                $ref: "#/components/schemas/KeyAction"
              minItems: 1
            expiresAt:
              type: string
              description: "Such as `2030-01-01T00:00:00Z`. Default: never"
          description: Of a scoped key
    Method:
      enum:
        - auto
        - hmm
        - rapier
        - bwi
        - lp2
      description: Any but `auto`, the default, trains that learner on running text
    Near:
      type: object
      required:
        - lat
        - lng
      properties:
        lat:
          type: number
          minimum: -90
          maximum: 90
        lng:
          type: number
          minimum: -180
          maximum: 180
        radiusM:
          type: number
          minimum: 0
          description: Only records within so many metres
        field:
          type: string
          description: "Such as `parent.location`. Default: the first geo field"
      additionalProperties: false
    NotFound:
      type: object
      required:
        - example
        - record
        - field
        - value
      properties:
        example:
          type: integer
          minimum: 0
          description: Which example, from 0
        record:
          type: integer
          minimum: 0
          description: Which of its records, from 0
        field:
          type: string
        value:
          anyOf:
            - type: string
            - type: number
            - type: boolean
        nearest:
          type: string
          description: A similar text of the page
      additionalProperties: false
      description: An example value that is not on its page
    PageInput:
      type: object
      properties:
        url:
          type: string
        html:
          type: string
          description: "The page's source: HTML, XML or JSON"
        text:
          type: string
          description: Plain text or CSV
        base64:
          type: string
          description: The bytes of a file, such as a workbook, a PDF or a ZIP
      additionalProperties: false
    PageSource:
      type: object
      required:
        - url
        - kind
        - text
      properties:
        url:
          type: string
          description: The URL after redirects
        kind:
          enum:
            - html
            - xml
            - json
            - text
        text:
          type: string
    PageSourceRequest:
      type: object
      properties:
        url:
          type: string
          description: "Default: the first page of `template`"
        template:
          anyOf:
            - type: string
            - type: object
              additionalProperties: {}
          description: A name, a whole template, or the text of one in JSON, YAML or XML
        fetch:
          $ref: "#/components/schemas/FetchOptions"
      additionalProperties: false
    PageStatus:
      enum:
        - waiting
        - fetched
        - unchanged
        - skipped
        - failed
    Point:
      type: object
      required:
        - date
        - first
        - last
        - min
        - max
        - mean
        - count
      properties:
        date:
          type: string
          format: date
          description: The period's first day; a week starts on Monday
        first:
          type: number
        last:
          type: number
        min:
          type: number
        max:
          type: number
        mean:
          type: number
        count:
          type: integer
    Preview:
      type: object
      required:
        - status
        - records
        - problems
        - next
      properties:
        status:
          enum:
            - done
            - partial
            - failed
          description: "As for a crawl of this one page: `partial` if rows were dropped or its pager cannot be followed, and `failed` if it gave no record"
        records:
          type: object
          additionalProperties:
            type: array
            items:
              type: object
              additionalProperties: {}
        problems:
          type: array
          items:
            type: object
            required:
              - message
            properties:
              message:
                type: string
              collection:
                type: string
              field:
                type: string
              raw:
                type: string
        detailUrls:
          type: object
          description: By collection, its records' own pages
          additionalProperties:
            type: array
            items:
              type: string
        next:
          anyOf:
            - type: string
              description: The URL of the next page
            - type: "null"
        nextBody:
          type: string
          description: The body that is posted for the next page
    PreviewRequest:
      type: object
      required:
        - template
      properties:
        template:
          anyOf:
            - type: string
            - type: object
              additionalProperties: {}
          description: A name, a whole template, or the text of one in JSON, YAML or XML
        url:
          type: string
        html:
          type: string
          description: "The page's source: HTML, XML or JSON"
        text:
          type: string
          description: Plain text or CSV
        base64:
          type: string
          description: The bytes of a file, such as a workbook, a PDF or a ZIP
        kept:
          $ref: "#/components/schemas/KeptPageQuery"
        params:
          type: object
          description: Values for `param` fields
          additionalProperties:
            anyOf:
              - type: string
              - type: number
              - type: boolean
      additionalProperties: false
    PreviewRow:
      type: object
      required:
        - collection
        - url
        - stored
        - before
        - after
      properties:
        collection:
          type: string
        url:
          type: string
        stored:
          anyOf:
            - type: object
              additionalProperties: {}
            - type: "null"
        before:
          anyOf:
            - type: object
              additionalProperties: {}
            - type: "null"
        after:
          anyOf:
            - type: object
              additionalProperties: {}
            - type: "null"
      additionalProperties: false
      description: A record as it was stored, as the broken template reads it now, and as the repaired one does
    Problem:
      type: object
      required:
        - type
        - title
        - status
        - detail
        - code
        - issues
      properties:
        type:
          type: string
        title:
          type: string
        status:
          type: integer
        detail:
          type: string
        code:
          enum:
            - bad_request
            - query_invalid
            - unauthorized
            - forbidden
            - not_found
            - template_exists
            - template_conflict
            - crawl_conflict
            - data_folder_in_use
            - precondition_failed
            - too_large
            - unsupported_media_type
            - template_invalid
            - crawl_refused
            - page_failed
            - examples_invalid
            - rate_limited
            - setting_invalid
            - internal
            - unavailable
            - query_timeout
            - disk_full
          description: "Stable: match on this"
        issues:
          type: array
          items:
            type: object
            required:
              - path
              - message
            properties:
              path:
                type: string
                description: The place in the input; empty for the input as a whole
              message:
                type: string
              line:
                type: integer
              column:
                type: integer
      description: A failure, as RFC 9457 describes
    PublicRecord:
      type: object
      required:
        - _id
        - _parent
        - _meta
      properties:
        _id:
          type: string
        _parent:
          anyOf:
            - type: string
            - type: "null"
        _entity:
          type: string
          description: "In a collection with `match`: shared by the records that are one real thing"
        _converted:
          type: object
          description: "With `currency`: each money field in that currency, or null with no rate"
          additionalProperties:
            anyOf:
              - type: number
              - type: "null"
        _meta:
          type: object
          required:
            - url
            - template
            - firstSeen
            - lastSeen
          properties:
            url:
              type: string
            template:
              type: string
            firstSeen:
              type: string
              format: date-time
            lastSeen:
              type: string
              format: date-time
      additionalProperties: true
      description: "A record: its collection's fields, flat, and where it came from"
    Question:
      type: object
      required:
        - field
        - text
        - options
      properties:
        field:
          type: string
          minLength: 1
          description: The field that it is about, or else `_key` or `_paging`
        text:
          type: string
          minLength: 1
          description: The question
        options:
          type: array
          items:
            $ref: "#/components/schemas/QuestionOption"
        valuesAt:
          type: string
          minLength: 1
          description: Set if the answer may instead be a list of texts, which is put at this JSON Pointer
      additionalProperties: false
      description: What the pages leave open. Questions can be answered in any order, or not at all
    QuestionOption:
      type: object
      required:
        - id
        - label
        - patch
      properties:
        id:
          type: string
          minLength: 1
          description: Names the option in an answer
        label:
          type: string
          minLength: 1
          description: What it means, for people
        patch:
          type: array
          items:
            $ref: "#/components/schemas/TemplateChange"
          description: What choosing it changes in the template
      additionalProperties: false
    RecordsAnswer:
      type: object
      required:
        - records
        - total
        - next
      properties:
        records:
          type: array
          items:
            $ref: "#/components/schemas/PublicRecord"
        total:
          type: integer
          description: How many records match, over all pages
        unconverted:
          type: integer
          description: "With `currency`: how many records, or values of a series, have no rate"
        ratesDate:
          anyOf:
            - type: string
            - type: "null"
          description: "With `currency`: the day of the newest rate"
        next:
          anyOf:
            - type: string
            - type: "null"
    RepairProposal:
      type: object
      required:
        - template
        - fields
        - preview
      properties:
        template:
          $ref: "#/components/schemas/Template"
        fields:
          type: array
          items:
            $ref: "#/components/schemas/FieldOutcome"
        preview:
          type: array
          items:
            $ref: "#/components/schemas/PreviewRow"
      additionalProperties: false
    Role:
      enum:
        - admin
        - read
        - scoped
        - none
    Rollback:
      type: object
      required:
        - version
      properties:
        version:
          type: integer
          minimum: 1
          maximum: 2147483647
      additionalProperties: false
    Rule:
      type: object
      properties:
        css:
          type: string
          minLength: 1
          description: "Source: the first element that this CSS selector matches"
        attr:
          type: string
          minLength: 1
          description: Read this attribute instead of the text; alone, that of the record's own element
        afterLabel:
          type: string
          minLength: 1
          description: "Source: the value beside this text; with `css`, inside its matches"
        after:
          type: string
          minLength: 1
          description: "Source: the siblings, loose text too, that follow the first match of this CSS selector"
        heading:
          type: string
          minLength: 1
          description: "Source: the nearest match of this CSS selector before the record"
        column:
          anyOf:
            - type: string
              minLength: 1
              description: A header
            - type: integer
              minimum: 0
          description: "Source: the cell of a table group's row, by header or by position from 0"
        cell:
          enum:
            - header
            - value
          description: "Source: with `table.unpivot`, the record's own cell or the header above it"
        json:
          type: string
          minLength: 1
          description: "Source: a JSONPath; with `css`, into the JSON that the element holds"
        auto:
          enum:
            - product.name
            - product.price
            - product.currency
            - product.sku
            - product.gtin
            - product.brand
            - product.availability
            - product.image
            - hotel.name
            - hotel.address
            - hotel.city
            - hotel.country
            - hotel.location
            - hotel.stars
            - hotel.rating
            - hotel.phone
            - hotel.image
          description: "Source: a value of the page's product or hotel, found with no selector"
        param:
          type: string
          minLength: 1
          description: "Source: a discovery parameter"
        from:
          type: string
          minLength: 1
          description: "Source: another field, or `parent.<field>`"
        join:
          type: string
          minLength: 1
          description: "Source: text with other fields in braces, such as `{code}/RUB`"
        value:
          anyOf:
            - type: string
            - type: number
            - type: boolean
        crawl:
          enum:
            - date
            - time
          description: "Source: the day of the crawl in the template's time zone, or its date and time"
        until:
          type: string
          minLength: 1
          description: "Step: read only up to the first child, or sibling with `after`, that matches this CSS"
        omit:
          type: string
          minLength: 1
          description: "Step: CSS of descendants to leave out"
        line:
          type: integer
          description: "Step: this line of the text, from 0; negative from the end"
        textNode:
          type: integer
          description: "Step: this text between tags, from 0; negative from the end"
        regex:
          type: string
          minLength: 1
          description: "Step, or alone the source: the group `value` of this regex, or its first group, or its whole match"
        model:
          type: object
          description: "Step, or alone the source: a trained model that finds the value in running text"
          additionalProperties: {}
        replace:
          anyOf:
            - type: object
              required:
                - regex
              properties:
                regex:
                  type: string
                  minLength: 1
                  description: Every match of this regex is replaced
                with:
                  type: string
                  description: "May hold `$1` or `$<name>` for a group; default: nothing"
              additionalProperties: false
            - type: array
              items:
                type: object
                required:
                  - regex
                properties:
                  regex:
                    type: string
                    minLength: 1
                    description: Every match of this regex is replaced
                  with:
                    type: string
                    description: "May hold `$1` or `$<name>` for a group; default: nothing"
                additionalProperties: false
              minItems: 1
          description: "Step: replace matches of a regex, or of several in turn"
        map:
          type: object
          description: "Step: replace these exact texts"
          additionalProperties:
            anyOf:
              - anyOf:
                  - type: string
                  - type: number
                  - type: boolean
              - type: "null"
        default:
          anyOf:
            - type: string
            - type: number
            - type: boolean
        type:
          $ref: "#/components/schemas/FieldType"
        format:
          type: string
          minLength: 1
          description: How a date or time is written, such as `dd/MM/yyyy`
        locale:
          type: string
          minLength: 1
          description: How this value is written, where the template's `locale` does not say it
        multiplyBy:
          anyOf:
            - type: number
            - type: string
              pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
          description: A number or a field to multiply by, for amounts given in thousands or in cents
        divideBy:
          type: string
          minLength: 1
          description: A field to divide by, for rates quoted per 100
        averageWith:
          type: string
          minLength: 1
          description: A field to take the mean with, for the middle of a buying and a selling rate
        currency:
          type: string
          minLength: 1
          description: "Makes a number money: an ISO code such as `EUR`, or the field that holds its currency"
        min:
          anyOf:
            - type: number
            - type: string
              pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
          description: A smaller number, or an earlier date or time, is null and a problem
        max:
          anyOf:
            - type: number
            - type: string
              pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
          description: A larger number, or a later date or time, is null and a problem
        scope:
          enum:
            - record
            - page
          description: "`page` reads from the whole page"
        list:
          type: boolean
          description: Take every match
        required:
          type: boolean
          description: Reject records that lack this field
        label:
          type: string
          minLength: 1
          description: A name for people, in any language
        facet:
          type: boolean
          description: Offer this field as a facet
        track:
          type: boolean
          description: With `false`, changes of this field are not history
      additionalProperties: false
    ScopedKey:
      type: object
      required:
        - id
        - name
        - collections
        - actions
        - createdAt
      properties:
        id:
          type: string
        name:
          type: string
          minLength: 1
          maxLength: 200
          description: What it is for
        collections:
          type: array
          items:
            type: string
          minItems: 1
          description: To the key, there are no others
        actions:
          type: array
          items:
            $ref: "#/components/schemas/KeyAction"
          minItems: 1
        expiresAt:
          type: string
          description: "Such as `2030-01-01T00:00:00Z`. Default: never"
        where:
          type: object
          description: By collection, the filter that its records must pass for the key to see them
          additionalProperties:
            type: object
            description: 'Conditions by field, such as `{"stars": {"gte": 4}}`, with `eq ne in exists gt gte lt lte`, `and`, `or` and `parent`. A child collection takes `some` or `none`'
            additionalProperties: {}
        createdAt:
          type: string
          format: date-time
    SearchAllAnswer:
      type: object
      required:
        - records
        - total
        - collections
        - engine
      properties:
        records:
          type: array
          items:
            $ref: "#/components/schemas/Hit"
        total:
          type: integer
        collections:
          type: object
          description: The total of each that matches
          additionalProperties:
            type: integer
        engine:
          $ref: "#/components/schemas/SearchEngine"
    SearchAnswer:
      type: object
      required:
        - records
        - total
        - facets
        - ranges
        - engine
      properties:
        records:
          type: array
          items:
            $ref: "#/components/schemas/Hit"
        total:
          type: integer
        unconverted:
          type: integer
          description: "With `currency`: how many records, or values of a series, have no rate"
        ratesDate:
          anyOf:
            - type: string
            - type: "null"
          description: "With `currency`: the day of the newest rate"
        nextOffset:
          type: integer
          description: "Only where large records ended the page early: the `offset` to go on from"
        facets:
          type: object
          description: By field, how many matching records have each of its commonest values
          additionalProperties:
            type: object
            additionalProperties:
              type: integer
        ranges:
          type: object
          description: The least and greatest value of each numeric field among `facets`
          additionalProperties:
            type: object
            required:
              - min
              - max
            properties:
              min:
                type: number
              max:
                type: number
        engine:
          $ref: "#/components/schemas/SearchEngine"
    SearchEngine:
      enum:
        - meilisearch
        - store
      description: What answered
    SearchRequest:
      type: object
      properties:
        q:
          type: string
          maxLength: 500
          description: Words that must all occur
        where:
          type: object
          description: 'Conditions by field, such as `{"stars": {"gte": 4}}`, with `eq ne in exists gt gte lt lte`, `and`, `or` and `parent`. A child collection takes `some` or `none`'
          additionalProperties: {}
        sort:
          type: string
          description: "Fields with commas between; `-` descends: `-stars,name`. Also `parent.city`, and `rooms.price` for children"
        distinct:
          type: string
          description: Keep only the first record for each value of this field
        include:
          $ref: "#/components/schemas/Include"
        currency:
          type: string
          description: An ISO code such as `EUR`, into which money is converted
        facets:
          anyOf:
            - type: string
            - type: array
              items:
                type: string
          description: Fields whose values to count, as a list or with commas between; `*` is each `facet` field
        facetMode:
          enum:
            - all
            - any
          description: "`any` counts each facet without the conditions of `where` on its own field. Default `all`"
        facetQuery:
          type: object
          description: By facet, words that its values must have
          additionalProperties:
            type: string
            maxLength: 500
            description: Words that must all occur
        near:
          anyOf:
            - type: string
            - $ref: "#/components/schemas/Near"
          description: "Nearest first. As text: `lat,lng` or `lat,lng,radiusM`"
        highlight:
          type: boolean
          description: Add `_highlights` to each record
        limit:
          type: integer
          minimum: 0
          maximum: 1000
          description: Default 20
        offset:
          type: integer
          minimum: 0
          maximum: 1000000
      additionalProperties: false
    SeriesAnswer:
      type: object
      required:
        - field
        - interval
        - series
      properties:
        field:
          type: string
        interval:
          $ref: "#/components/schemas/Interval"
        unconverted:
          type: integer
          description: "With `currency`: how many records, or values of a series, have no rate"
        ratesDate:
          anyOf:
            - type: string
            - type: "null"
          description: "With `currency`: the day of the newest rate"
        prunedUntil:
          type: string
          description: History has been pruned up to this time, and only later samples count
        series:
          type: array
          items:
            type: object
            required:
              - group
              - points
            properties:
              group:
                anyOf:
                  - anyOf:
                      - type: string
                      - type: number
                      - type: boolean
                  - type: "null"
              points:
                type: array
                items:
                  $ref: "#/components/schemas/Point"
    Span:
      type: object
      required:
        - field
        - start
        - end
      properties:
        field:
          type: string
          minLength: 1
          description: The name of the field
        start:
          type: integer
          minimum: 0
          description: First character
        end:
          type: integer
          minimum: 0
          description: One past the last
      additionalProperties: false
      description: Where a value stands in a text
    StoredTemplate:
      type: object
      required:
        - name
        - discover
        - extract
        - version
        - updatedAt
        - nextRunAt
      properties:
        name:
          type: string
          minLength: 1
          description: Identifies the template
        label:
          type: string
          minLength: 1
          description: A name for people, in any language
        locale:
          type: string
          minLength: 1
          description: How the site writes numbers and dates, such as `en-US`
        timezone:
          type: string
          minLength: 1
          description: Zone of the schedule and of times written without one; default UTC
        schedule:
          type: string
          minLength: 1
          description: A cron expression
        repair:
          enum:
            - offer
            - auto
            - off
          description: What to do with a verified repair; default `offer`
        fetch:
          $ref: "#/components/schemas/FetchOptions"
        discover:
          type: object
          required:
            - type
          properties:
            type:
              type: string
              minLength: 1
              description: The discovery model
            next:
              anyOf:
                - type: string
                  minLength: 1
                  description: CSS selector of the next-page link or button, or JSONPath of its URL
                - type: object
                  required:
                    - counter
                  properties:
                    counter:
                      type: string
                      minLength: 1
                      description: The parameter that holds the page number or the offset
                    from:
                      type: integer
                      description: The first page's value; default 1, or 0 for `offset` and `skip`
                    step:
                      type: integer
                      minimum: 1
                      description: Default 1; for an offset, the page size
                  additionalProperties: false
                  description: Counts up until a page has no new record
                - type: object
                  properties:
                    css:
                      type: string
                      minLength: 1
                      description: "Source: the first element that this CSS selector matches"
                    attr:
                      type: string
                      minLength: 1
                      description: Read this attribute instead of the text; alone, that of the record's own element
                    afterLabel:
                      type: string
                      minLength: 1
                      description: "Source: the value beside this text; with `css`, inside its matches"
                    after:
                      type: string
                      minLength: 1
                      description: "Source: the siblings, loose text too, that follow the first match of this CSS selector"
                    heading:
                      type: string
                      minLength: 1
                      description: "Source: the nearest match of this CSS selector before the record"
                    column:
                      anyOf:
                        - type: string
                          minLength: 1
                          description: A header
                        - type: integer
                          minimum: 0
                      description: "Source: the cell of a table group's row, by header or by position from 0"
                    cell:
                      enum:
                        - header
                        - value
                      description: "Source: with `table.unpivot`, the record's own cell or the header above it"
                    json:
                      type: string
                      minLength: 1
                      description: "Source: a JSONPath; with `css`, into the JSON that the element holds"
                    auto:
                      enum:
                        - product.name
                        - product.price
                        - product.currency
                        - product.sku
                        - product.gtin
                        - product.brand
                        - product.availability
                        - product.image
                        - hotel.name
                        - hotel.address
                        - hotel.city
                        - hotel.country
                        - hotel.location
                        - hotel.stars
                        - hotel.rating
                        - hotel.phone
                        - hotel.image
                      description: "Source: a value of the page's product or hotel, found with no selector"
                    crawl:
                      enum:
                        - date
                        - time
                      description: "Source: the day of the crawl in the template's time zone, or its date and time"
                    until:
                      type: string
                      minLength: 1
                      description: "Step: read only up to the first child, or sibling with `after`, that matches this CSS"
                    omit:
                      type: string
                      minLength: 1
                      description: "Step: CSS of descendants to leave out"
                    line:
                      type: integer
                      description: "Step: this line of the text, from 0; negative from the end"
                    textNode:
                      type: integer
                      description: "Step: this text between tags, from 0; negative from the end"
                    regex:
                      type: string
                      minLength: 1
                      description: "Step, or alone the source: the group `value` of this regex, or its first group, or its whole match"
                    model:
                      type: object
                      description: "Step, or alone the source: a trained model that finds the value in running text"
                      additionalProperties: {}
                    replace:
                      anyOf:
                        - type: object
                          required:
                            - regex
                          properties:
                            regex:
                              type: string
                              minLength: 1
                              description: Every match of this regex is replaced
                            with:
                              type: string
                              description: "May hold `$1` or `$<name>` for a group; default: nothing"
                          additionalProperties: false
                        - type: array
                          items:
                            type: object
                            required:
                              - regex
                            properties:
                              regex:
                                type: string
                                minLength: 1
                                description: Every match of this regex is replaced
                              with:
                                type: string
                                description: "May hold `$1` or `$<name>` for a group; default: nothing"
                            additionalProperties: false
                          minItems: 1
                      description: "Step: replace matches of a regex, or of several in turn"
                    map:
                      type: object
                      description: "Step: replace these exact texts"
                      additionalProperties:
                        anyOf:
                          - anyOf:
                              - type: string
                              - type: number
                              - type: boolean
                          - type: "null"
                    type:
                      $ref: "#/components/schemas/FieldType"
                    format:
                      type: string
                      minLength: 1
                      description: How a date or time is written, such as `dd/MM/yyyy`
                    locale:
                      type: string
                      minLength: 1
                      description: How this value is written, where the template's `locale` does not say it
                    multiplyBy:
                      anyOf:
                        - type: number
                        - type: string
                          pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
                      description: A number or a field to multiply by, for amounts given in thousands or in cents
                    divideBy:
                      type: string
                      minLength: 1
                      description: A field to divide by, for rates quoted per 100
                    averageWith:
                      type: string
                      minLength: 1
                      description: A field to take the mean with, for the middle of a buying and a selling rate
                    currency:
                      type: string
                      minLength: 1
                      description: "Makes a number money: an ISO code such as `EUR`, or the field that holds its currency"
                    min:
                      anyOf:
                        - type: number
                        - type: string
                          pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
                      description: A smaller number, or an earlier date or time, is null and a problem
                    max:
                      anyOf:
                        - type: number
                        - type: string
                          pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
                      description: A larger number, or a later date or time, is null and a problem
                    scope:
                      enum:
                        - record
                        - page
                      description: "`page` reads from the whole page"
                    required:
                      type: boolean
                      description: Reject records that lack this field
                    label:
                      type: string
                      minLength: 1
                      description: A name for people, in any language
                    facet:
                      type: boolean
                      description: Offer this field as a facet
                    track:
                      type: boolean
                      description: With `false`, changes of this field are not history
                    sendAs:
                      type: string
                      minLength: 1
                      description: Send the same request again, with the value in this parameter
                  additionalProperties: false
                  description: Reads a cursor, or without `sendAs` the next page's URL, like a field
                - type: boolean
                  description: Do not follow `Link` headers
                  enum:
                    - false
          additionalProperties: true
        extract:
          type: array
          items:
            $ref: "#/components/schemas/Group"
          minItems: 1
        tests:
          type: array
          items:
            type: object
            properties:
              file:
                type: string
                minLength: 1
                description: A saved page, relative to the template's file
              url:
                type: string
                minLength: 1
                description: The page to fetch; with `file`, the URL that it came from
              params:
                type: object
                description: Values for `param` fields
                additionalProperties:
                  anyOf:
                    - type: string
                    - type: number
                    - type: boolean
              records:
                anyOf:
                  - type: array
                    items:
                      type: object
                      additionalProperties: {}
                  - type: object
                    additionalProperties:
                      type: array
                      items:
                        type: object
                        additionalProperties: {}
                  - type: string
                    minLength: 1
                description: The records that the page must give, or a JSON or YAML file that holds them
            additionalProperties: false
            description: What `gleanery test` expects of one page
        version:
          type: integer
        updatedAt:
          type: string
          format: date-time
        nextRunAt:
          anyOf:
            - type: string
              format: date-time
            - type: "null"
      description: "A template and its state. It can be sent back as it is: the last three properties are ignored"
    SuggestRequest:
      type: object
      required:
        - pages
      properties:
        pages:
          type: array
          items:
            $ref: "#/components/schemas/PageInput"
          minItems: 1
          maxItems: 20
        trial:
          type: boolean
          description: "Whether to test the template on more pages of the site. Default: only if the first page is given by its `url` alone"
        fetch:
          $ref: "#/components/schemas/FetchOptions"
      additionalProperties: false
    Suggestions:
      type: object
      required:
        - candidates
      properties:
        candidates:
          type: array
          items:
            $ref: "#/components/schemas/Candidate"
          description: Best first
        message:
          type: string
          description: Why nothing was found, or what could not be read
      additionalProperties: false
    Template:
      type: object
      required:
        - name
        - discover
        - extract
      properties:
        name:
          type: string
          minLength: 1
          description: Identifies the template
        label:
          type: string
          minLength: 1
          description: A name for people, in any language
        locale:
          type: string
          minLength: 1
          description: How the site writes numbers and dates, such as `en-US`
        timezone:
          type: string
          minLength: 1
          description: Zone of the schedule and of times written without one; default UTC
        schedule:
          type: string
          minLength: 1
          description: A cron expression
        repair:
          enum:
            - offer
            - auto
            - off
          description: What to do with a verified repair; default `offer`
        fetch:
          $ref: "#/components/schemas/FetchOptions"
        discover:
          type: object
          required:
            - type
          properties:
            type:
              type: string
              minLength: 1
              description: The discovery model
            next:
              anyOf:
                - type: string
                  minLength: 1
                  description: CSS selector of the next-page link or button, or JSONPath of its URL
                - type: object
                  required:
                    - counter
                  properties:
                    counter:
                      type: string
                      minLength: 1
                      description: The parameter that holds the page number or the offset
                    from:
                      type: integer
                      description: The first page's value; default 1, or 0 for `offset` and `skip`
                    step:
                      type: integer
                      minimum: 1
                      description: Default 1; for an offset, the page size
                  additionalProperties: false
                  description: Counts up until a page has no new record
                - type: object
                  properties:
                    css:
                      type: string
                      minLength: 1
                      description: "Source: the first element that this CSS selector matches"
                    attr:
                      type: string
                      minLength: 1
                      description: Read this attribute instead of the text; alone, that of the record's own element
                    afterLabel:
                      type: string
                      minLength: 1
                      description: "Source: the value beside this text; with `css`, inside its matches"
                    after:
                      type: string
                      minLength: 1
                      description: "Source: the siblings, loose text too, that follow the first match of this CSS selector"
                    heading:
                      type: string
                      minLength: 1
                      description: "Source: the nearest match of this CSS selector before the record"
                    column:
                      anyOf:
                        - type: string
                          minLength: 1
                          description: A header
                        - type: integer
                          minimum: 0
                      description: "Source: the cell of a table group's row, by header or by position from 0"
                    cell:
                      enum:
                        - header
                        - value
                      description: "Source: with `table.unpivot`, the record's own cell or the header above it"
                    json:
                      type: string
                      minLength: 1
                      description: "Source: a JSONPath; with `css`, into the JSON that the element holds"
                    auto:
                      enum:
                        - product.name
                        - product.price
                        - product.currency
                        - product.sku
                        - product.gtin
                        - product.brand
                        - product.availability
                        - product.image
                        - hotel.name
                        - hotel.address
                        - hotel.city
                        - hotel.country
                        - hotel.location
                        - hotel.stars
                        - hotel.rating
                        - hotel.phone
                        - hotel.image
                      description: "Source: a value of the page's product or hotel, found with no selector"
                    crawl:
                      enum:
                        - date
                        - time
                      description: "Source: the day of the crawl in the template's time zone, or its date and time"
                    until:
                      type: string
                      minLength: 1
                      description: "Step: read only up to the first child, or sibling with `after`, that matches this CSS"
                    omit:
                      type: string
                      minLength: 1
                      description: "Step: CSS of descendants to leave out"
                    line:
                      type: integer
                      description: "Step: this line of the text, from 0; negative from the end"
                    textNode:
                      type: integer
                      description: "Step: this text between tags, from 0; negative from the end"
                    regex:
                      type: string
                      minLength: 1
                      description: "Step, or alone the source: the group `value` of this regex, or its first group, or its whole match"
                    model:
                      type: object
                      description: "Step, or alone the source: a trained model that finds the value in running text"
                      additionalProperties: {}
                    replace:
                      anyOf:
                        - type: object
                          required:
                            - regex
                          properties:
                            regex:
                              type: string
                              minLength: 1
                              description: Every match of this regex is replaced
                            with:
                              type: string
                              description: "May hold `$1` or `$<name>` for a group; default: nothing"
                          additionalProperties: false
                        - type: array
                          items:
                            type: object
                            required:
                              - regex
                            properties:
                              regex:
                                type: string
                                minLength: 1
                                description: Every match of this regex is replaced
                              with:
                                type: string
                                description: "May hold `$1` or `$<name>` for a group; default: nothing"
                            additionalProperties: false
                          minItems: 1
                      description: "Step: replace matches of a regex, or of several in turn"
                    map:
                      type: object
                      description: "Step: replace these exact texts"
                      additionalProperties:
                        anyOf:
                          - anyOf:
                              - type: string
                              - type: number
                              - type: boolean
                          - type: "null"
                    type:
                      $ref: "#/components/schemas/FieldType"
                    format:
                      type: string
                      minLength: 1
                      description: How a date or time is written, such as `dd/MM/yyyy`
                    locale:
                      type: string
                      minLength: 1
                      description: How this value is written, where the template's `locale` does not say it
                    multiplyBy:
                      anyOf:
                        - type: number
                        - type: string
                          pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
                      description: A number or a field to multiply by, for amounts given in thousands or in cents
                    divideBy:
                      type: string
                      minLength: 1
                      description: A field to divide by, for rates quoted per 100
                    averageWith:
                      type: string
                      minLength: 1
                      description: A field to take the mean with, for the middle of a buying and a selling rate
                    currency:
                      type: string
                      minLength: 1
                      description: "Makes a number money: an ISO code such as `EUR`, or the field that holds its currency"
                    min:
                      anyOf:
                        - type: number
                        - type: string
                          pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
                      description: A smaller number, or an earlier date or time, is null and a problem
                    max:
                      anyOf:
                        - type: number
                        - type: string
                          pattern: ^(?![-+]?\d*\.?\d+(e[-+]?\d+)?$).
                      description: A larger number, or a later date or time, is null and a problem
                    scope:
                      enum:
                        - record
                        - page
                      description: "`page` reads from the whole page"
                    required:
                      type: boolean
                      description: Reject records that lack this field
                    label:
                      type: string
                      minLength: 1
                      description: A name for people, in any language
                    facet:
                      type: boolean
                      description: Offer this field as a facet
                    track:
                      type: boolean
                      description: With `false`, changes of this field are not history
                    sendAs:
                      type: string
                      minLength: 1
                      description: Send the same request again, with the value in this parameter
                  additionalProperties: false
                  description: Reads a cursor, or without `sendAs` the next page's URL, like a field
                - type: boolean
                  description: Do not follow `Link` headers
                  enum:
                    - false
          additionalProperties: true
        extract:
          type: array
          items:
            $ref: "#/components/schemas/Group"
          minItems: 1
        tests:
          type: array
          items:
            type: object
            properties:
              file:
                type: string
                minLength: 1
                description: A saved page, relative to the template's file
              url:
                type: string
                minLength: 1
                description: The page to fetch; with `file`, the URL that it came from
              params:
                type: object
                description: Values for `param` fields
                additionalProperties:
                  anyOf:
                    - type: string
                    - type: number
                    - type: boolean
              records:
                anyOf:
                  - type: array
                    items:
                      type: object
                      additionalProperties: {}
                  - type: object
                    additionalProperties:
                      type: array
                      items:
                        type: object
                        additionalProperties: {}
                  - type: string
                    minLength: 1
                description: The records that the page must give, or a JSON or YAML file that holds them
            additionalProperties: false
            description: What `gleanery test` expects of one page
      additionalProperties: false
      description: How to find one site's pages and read records from them
    TemplateChange:
      type: object
      required:
        - op
        - path
      properties:
        op:
          enum:
            - add
            - replace
            - remove
        path:
          type: string
          minLength: 1
          description: A JSON Pointer into the template
        value: {}
      additionalProperties: false
      description: An operation of a JSON Patch (RFC 6902)
    TemplateTrial:
      type: object
      required:
        - pages
        - collections
        - problems
        - complete
      properties:
        pages:
          type: array
          items:
            type: object
            required:
              - url
              - rows
            properties:
              url:
                type: string
              rows:
                type: integer
                description: The first group's records on it
              cause:
                type: string
                description: Why it could not be read
        collections:
          type: array
          items:
            type: object
            required:
              - collection
              - records
              - fields
            properties:
              collection:
                type: string
              records:
                type: integer
                description: The different records that were read
              fields:
                type: array
                items:
                  type: object
                  required:
                    - field
                    - filled
                    - tried
                  properties:
                    field:
                      type: string
                    filled:
                      type: integer
                      description: In how many of the `tried` records it has a value
                    tried:
                      type: integer
                      description: All the records or, for a field of a detail page, those whose page was read
        problems:
          type: array
          items:
            type: object
            required:
              - message
              - url
            properties:
              message:
                type: string
              collection:
                type: string
              field:
                type: string
              raw:
                type: string
              url:
                type: string
          description: The first of each kind
        details:
          type: object
          required:
            - read
            - linked
          properties:
            read:
              type: integer
            linked:
              type: integer
          description: How many detail pages were read, of those that the records link to
        complete:
          type: boolean
          description: "`pages` are all that a crawl would read, apart from detail pages"
        stoppedBecause:
          type: string
    TemplateVersion:
      type: object
      required:
        - version
        - origin
        - createdAt
        - template
      properties:
        version:
          type: integer
        origin:
          enum:
            - edit
            - retype
            - repair
            - rollback
        createdAt:
          type: string
          format: date-time
        template:
          $ref: "#/components/schemas/Template"
    Trial:
      type: object
      required:
        - pages
        - requests
        - rows
        - complete
        - corrections
      properties:
        pages:
          type: array
          items:
            $ref: "#/components/schemas/TriedPage"
          description: The pages that the template was run on
        requests:
          type: integer
          description: All the pages that were asked for, with the guesses that failed
        rows:
          type: integer
          description: The different records on `pages`
        complete:
          type: boolean
          description: "`pages` are all that a crawl would read, apart from detail pages"
        corrections:
          type: array
          items:
            type: string
          description: What was changed because of them, in words
        stoppedBecause:
          type: string
          minLength: 1
          description: Set if the budget ran out, or a page could not be read
      additionalProperties: false
      description: What running the template on more pages of the site has shown
    TriedPage:
      type: object
      required:
        - url
        - rows
      properties:
        url:
          type: string
        rows:
          type: integer
          description: The records that the template reads from it
      additionalProperties: false
    Version:
      type: object
      required:
        - kind
        - at
        - crawl
        - fields
        - previous
      properties:
        kind:
          enum:
            - added
            - changed
            - removed
        at:
          type: string
          format: date-time
        crawl:
          anyOf:
            - type: string
            - type: "null"
        fields:
          type: object
          description: The whole record after the change; for a removal, as it last was
          additionalProperties: {}
        previous:
          anyOf:
            - type: object
              additionalProperties: {}
            - type: "null"
          description: The old values of the fields that changed
    Webhook:
      type: object
      required:
        - id
        - url
        - events
        - createdAt
        - deliveries
      properties:
        id:
          type: string
        url:
          type: string
        events:
          type: array
          items:
            $ref: "#/components/schemas/WebhookEvent"
          minItems: 1
        template:
          type: string
          description: Only events of this template
        collection:
          type: string
          description: Only changes of this collection; `where` needs it
        where:
          type: object
          additionalProperties: {}
        kinds:
          type: array
          items:
            enum:
              - added
              - changed
              - removed
          minItems: 1
          description: Only changes of these kinds
        change:
          type: object
          minProperties: 1
          description: By field, how its number must have moved
          additionalProperties:
            type: object
            properties:
              percent:
                $ref: "#/components/schemas/Bounds"
              amount:
                $ref: "#/components/schemas/Bounds"
            additionalProperties: false
            description: Bounds on the new value minus the old. With none, any move counts
        currency:
          type: string
          pattern: ^[A-Z]{3}$
          description: The currency of the money in `where` and `change`
        secret:
          type: string
          description: The signing secret, shown only on creation
        createdAt:
          type: string
          format: date-time
        deliveries:
          type: object
          required:
            - waiting
            - abandoned
            - lastError
          properties:
            waiting:
              type: integer
            abandoned:
              type: integer
            lastError:
              anyOf:
                - type: string
                - type: "null"
    WebhookEvent:
      enum:
        - crawl.ended
        - template.broken
        - records.changed
    WebhookRequest:
      type: object
      required:
        - url
        - events
      properties:
        url:
          type: string
        events:
          type: array
          items:
            $ref: "#/components/schemas/WebhookEvent"
          minItems: 1
        template:
          type: string
          description: Only events of this template
        collection:
          type: string
          description: Only changes of this collection; `where` needs it
        where:
          type: object
          additionalProperties: {}
        kinds:
          type: array
          items:
            enum:
              - added
              - changed
              - removed
          minItems: 1
          description: Only changes of these kinds
        change:
          type: object
          minProperties: 1
          description: By field, how its number must have moved
          additionalProperties:
            type: object
            properties:
              percent:
                $ref: "#/components/schemas/Bounds"
              amount:
                $ref: "#/components/schemas/Bounds"
            additionalProperties: false
            description: Bounds on the new value minus the old. With none, any move counts
        currency:
          type: string
          pattern: ^[A-Z]{3}$
          description: The currency of the money in `where` and `change`
      additionalProperties: false
