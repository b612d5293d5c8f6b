<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>html/report.css</file>
    <file>html/report.js</file>
  </gresource>
</gresources>
