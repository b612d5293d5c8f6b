<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/perfolio/Perfolio">
    <!-- The window -->
    <file>style.css</file>

    <!-- Panes and dialogs -->

    <!-- Presenting -->
  </gresource>
</gresources>
