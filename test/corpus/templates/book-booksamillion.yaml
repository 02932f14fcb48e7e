name: book-booksamillion
locale: en-US
discover:
  type: sequence
  url: http://corpus.example/swde/book-booksamillion/{id}.html
  params:
    id: { from: 0, pad: 4 }
extract:
  - collection: books
    fields:
      title: { css: .details h2, omit: .subtitle }
      author: { css: h3.author a, list: true }
      isbn_13: { css: .overview-details, afterLabel: ISBN-13 }
      publisher: { css: .overview-details, afterLabel: Publisher }
      publication_date: { css: .overview-details, afterLabel: Date }
