<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/perfolio/Perfolio">
    <!-- The window -->
    <file>style.css</file>
    <file>pfo-table-page.ui</file>
    <file>pfo-window.ui</file>
    <file alias="icons/scalable/actions/pfo-calls-symbolic.svg">icons/pfo-calls-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-compare-symbolic.svg">icons/pfo-compare-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-details-symbolic.svg">icons/pfo-details-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-functions-symbolic.svg">icons/pfo-functions-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-modules-symbolic.svg">icons/pfo-modules-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-overview-symbolic.svg">icons/pfo-overview-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-runs-symbolic.svg">icons/pfo-runs-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-scaling-symbolic.svg">icons/pfo-scaling-symbolic.svg</file>

    <!-- Panes and dialogs -->
    <file alias="icons/scalable/apps/io.github.perfolio.Perfolio.svg">icons/io.github.perfolio.Perfolio.svg</file>
    <file>examples/optimisation.perfolio</file>
    <file>examples/scaling.perfolio</file>
    <file>pfo-calls-page.ui</file>
    <file>pfo-welcome-page.ui</file>
    <file>details/pfo-source-pane.ui</file>
    <file>dialogs/pfo-preferences.ui</file>
    <file>dialogs/pfo-record-dialog.ui</file>
    <file>dialogs/pfo-record-form.ui</file>

    <!-- Presenting -->
    <file>present/pfo-export-dialog.ui</file>
    <file>present/pfo-slide-list.ui</file>
  </gresource>
</gresources>
