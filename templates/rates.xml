<?xml version="1.0" encoding="UTF-8"?>
<!-- A bank's daily exchange rates, found by following links and read with regular expressions. -->
<template>
  <key>rates</key>
  <name>Red River Bank</name>
  <locale>en-US</locale>
  <type>links</type>
  <link>http://127.0.0.1:4001/bank/</link>
  <follow>/bank/</follow>
  <match>/bank/rates/</match>
  <props>
    <group>
      <table>rates</table>
      <type>0</type>
      <key>day</key>
      <key>code</key>
      <accumulate>true</accumulate>
      <regx>
        <exp><![CDATA[<td>(\p{Upper}{3})</td><td>(.+?)</td><td>(.+?)</td><td>(.+?)</td><td>(.+?)</td>]]></exp>
        <prop field="code" group="1" type="currency" facet="true"/>
        <prop field="name" group="2"/>
        <prop field="cash" group="3" type="number" name="Buy, cash"/>
        <prop field="transfer" group="4" type="number" name="Buy, transfer"/>
        <prop field="sell" group="5" type="number" name="Sell"/>
      </regx>
      <prop field="day" css="h1 time" scope="page" type="date"/>
    </group>
  </props>
  <tests file="pages/rates.html" records="pages/rates.html.records.json"/>
</template>
