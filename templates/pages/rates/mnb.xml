<?xml version="1.0" encoding="utf-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <GetExchangeRatesResult>&lt;MNBExchangeRates&gt;
      &lt;Day date="2027-03-01"&gt;
        &lt;Rate unit="1" curr="EUR"&gt;395,50&lt;/Rate&gt;
        &lt;Rate unit="100" curr="JPY"&gt;232,25&lt;/Rate&gt;
      &lt;/Day&gt;
    &lt;/MNBExchangeRates&gt;</GetExchangeRatesResult>
  </soap:Body>
</soap:Envelope>
