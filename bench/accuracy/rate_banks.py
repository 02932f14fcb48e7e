"""Prints each bank's (day, rate) pairs in corpus `rate-banks` as JSON, read without any of Gleanery's code.

Usage: rate_banks.py <folder of the set>. Needs openpyxl and pdftotext.
"""
import csv, gzip, html, io, json, re, subprocess, sys
import xml.etree.ElementTree as xml
from datetime import datetime

import openpyxl


def raw(name):
    return gzip.open(f'{sys.argv[1]}/{name}.gz').read()

def text(name):
    return raw(name).decode('utf-8-sig')

def data(name):
    return json.loads(text(name))

def rows(name, delimiter=','):
    return list(csv.reader(io.StringIO(text(name)), delimiter=delimiter))

def sheets(name):
    book = openpyxl.load_workbook(io.BytesIO(raw(name)), data_only=True)
    return [(sheet.title, list(sheet.iter_rows(values_only=True))) for sheet in book]

def cells(name):
    return [[html.unescape(cell).strip() for cell in re.findall(r'<td>(.*?)</td>', row, re.S)]
            for row in re.findall(r'<tr.*?</tr>', text(name), re.S) if '<td>' in row]

def day(value, pattern='%Y-%m-%d'):
    return (value if isinstance(value, datetime) else datetime.strptime(str(value), pattern)).strftime('%Y-%m-%d')

def number(value):
    return float(str(value).replace(',', ''))


def banguat():
    for row in xml.fromstring(raw('banguat/0')).iterfind('.//{*}Var'):
        yield day(row[1].text, '%d/%m/%Y'), (float(row[2].text) + float(row[3].text)) / 2

def bbk():
    for row in csv.DictReader(io.StringIO(text('bbk/0')), delimiter=';'):
        if row['OBS_VALUE'] != '.':
            units = re.search(r'/ ([\d\s]+)', row['BBK_TITLE'])[1]
            yield row['TIME_PERIOD'], float(row['OBS_VALUE']) / int(re.sub(r'\s', '', units))

def bdp():
    found = {}
    for page in map(data, ['bdp/0', 'bdp/1', 'bdp/2']):
        currencies, days = (page['dimension'][name]['category']['index'] for name in ['12', 'reference_date'])
        found.update(zip([(currency, date) for currency in currencies for date in days], page['value']))
    return [(date, value) for (_, date), value in found.items()]

def boa():
    for title, table in sheets('boa/1'):
        for row in table:
            if isinstance(row[0], datetime) and row[1]:
                yield day(row[0]), row[1] / (100 if 'JPY' in title else 1)

def boc():
    return [(row['d'], float(cell['v'])) for row in data('boc/0')['observations'] for name, cell in row.items() if name != 'd']

def boe():
    return [(day(row[0], '%d %b %Y'), float(cell)) for row in rows('boe/0')[1:] for cell in row[1:]]

def boj():
    for series in data('boj/0')['RESULTSET']:
        for date, value in zip(series['VALUES']['SURVEY_DATES'], series['VALUES']['VALUES']):
            if value:
                yield day(date, '%Y%m%d'), value

def boja():
    # The Northern Ireland pound has no code of its own.
    return [(day(row[0], '%d %b %Y'), (number(row[2]) + number(row[5])) / 2)
            for row in data('boja/1')['data'] if 'NORTHERN' not in row[1]]

def bota():
    return [(day(row[5], '%d-%b-%y'), number(row[4])) for row in cells('bota/1')]

def brb():
    for name, date in [('brb/1', '2026-05-20'), ('brb/2', '2026-05-21')]:
        page = subprocess.run(['pdftotext', '-layout', '-', '-'], input=raw(name), capture_output=True, check=True)
        for line in page.stdout.decode().splitlines():
            if line.startswith('1 '):
                yield date, float(line.split()[-2].replace(',', '.'))

def cbe():
    for row in sheets('cbe/1')[0][1]:
        if isinstance(row[0], datetime):
            yield day(row[0]), (row[2] + row[3]) / (200 if '100' in row[1] else 2)

def cbk():
    return [(day(date, '%d/%m/%Y'), float(rate) / (100 if '100' in name else 1))
            for date, name, rate in set(map(tuple, data('cbk/0')['data']))]

def cbsl():
    return [(row[0], number(row[1])) for row in cells('cbsl/1')]

def ecb():
    return [(row[2], float(row[3])) for row in rows('ecb/0')[1:]]

def imf():
    for row in rows('imf/0', '\t'):
        if row[:1] == ['Currency']:
            days = [day(cell, '%B %d, %Y') for cell in row[1:]]
        elif len(row) > 1 and row[0] != 'U.S. dollar':
            yield from ((date, number(cell)) for date, cell in zip(days, row[1:]) if cell != 'NA')

def mas():
    header, *table = [row for row in rows('mas/1') if len(row) > 3]
    for row in table:
        for name, cell in zip(header[3:], row[3:]):
            yield f'2026-03-{row[2]}', float(cell) / (100 if '100' in name else 1)

def mnb():
    for date in xml.fromstring(xml.fromstring(raw('mnb/0')).findtext('.//{*}GetExchangeRatesResult')):
        for rate in date:
            yield date.get('date'), float(rate.text.replace(',', '.')) / int(rate.get('unit'))

def nbk():
    for root in (xml.fromstring(raw(f'nbk/{index}')) for index in range(3)):
        for item in root.iter('item'):
            yield day(root.findtext('date'), '%d.%m.%Y'), float(item.findtext('description')) / int(item.findtext('quant'))

def nbp():
    return [(table['effectiveDate'], rate['mid']) for table in data('nbp/0') + data('nbp/1') for rate in table['rates']]

def nrb():
    return [(table['date'], (float(rate['buy']) + float(rate['sell'])) / 2 / rate['currency']['unit'])
            for table in data('nrb/0')['data']['payload'] for rate in table['rates']]

def nrbt():
    for _, table in sheets('nrbt/0'):
        for row in table:
            numbers = [cell for cell in row if isinstance(cell, (int, float))]
            if isinstance(row[0], datetime):
                third = len(numbers) // 3
                yield from ((day(row[0]), rate) for rate in numbers[third:2 * third])

def rba():
    for row in rows('rba/0'):
        if row and re.match(r'\d\d-', row[0]):
            # The second column of values is an index, not a rate.
            yield from ((day(row[0], '%d-%b-%Y'), float(cell)) for cell in row[1:2] + row[3:] if cell)

def sbi():
    return [(day(entry[0].text.split()[0], '%m/%d/%Y'), float(entry[1].text))
            for name in ['sbi/0', 'sbi/1'] for entry in xml.fromstring(raw(name)).iter('Entry')]


BANKS = [banguat, bbk, bdp, boa, boc, boe, boj, boja, bota, brb, cbe, cbk, cbsl, ecb, imf, mas, mnb, nbk, nbp, nrb, nrbt, rba, sbi]
print(json.dumps({bank.__name__: list(bank()) for bank in BANKS}))
