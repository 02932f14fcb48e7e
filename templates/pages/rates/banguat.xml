<?xml version="1.0" encoding="utf-8"?>
<soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
  <soap:Body>
    <Vars>
      <Var><fecha>01/03/2027</fecha><venta>7.8</venta><compra>7.6</compra></Var>
    </Vars>
  </soap:Body>
</soap:Envelope>
