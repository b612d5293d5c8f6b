<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/perfolio/Perfolio">
    <!-- The window -->
    <file>style.css</file>

    <!-- Panes and dialogs -->
    <file>pfo-calls-page.ui</file>
    <file>pfo-welcome-page.ui</file>
    <file>details/pfo-source-pane.ui</file>
    <file>dialogs/pfo-preferences.ui</file>
    <file>dialogs/pfo-record-dialog.ui</file>
    <file>dialogs/pfo-record-form.ui</file>

    <!-- Presenting -->
  </gresource>
</gresources>
