<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/perfolio/Perfolio">
    <file>style.css</file>
    <file alias="icons/scalable/actions/pfo-calls-symbolic.svg">icons/pfo-calls-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-compare-symbolic.svg">icons/pfo-compare-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-details-beside-symbolic.svg">icons/pfo-details-beside-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-details-symbolic.svg">icons/pfo-details-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-functions-symbolic.svg">icons/pfo-functions-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-history-symbolic.svg">icons/pfo-history-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-modules-symbolic.svg">icons/pfo-modules-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-overview-symbolic.svg">icons/pfo-overview-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-runs-symbolic.svg">icons/pfo-runs-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-scaling-symbolic.svg">icons/pfo-scaling-symbolic.svg</file>
    <file alias="icons/scalable/actions/pfo-source-symbolic.svg">icons/pfo-source-symbolic.svg</file>
    <file alias="icons/scalable/apps/io.github.perfolio.Perfolio.svg">icons/io.github.perfolio.Perfolio.svg</file>
    <file>examples/history.perfolio</file>
    <file>examples/loops.perfolio</file>
    <file>examples/optimisation.perfolio</file>
    <file>examples/scaling.perfolio</file>

    <file>answer/pfo-answer-bar.ui</file>

    <file>details/pfo-advice-pane.ui</file>
    <file>details/pfo-advice-row.ui</file>
    <file>details/pfo-details-pane.ui</file>
    <file>details/pfo-note-entry.ui</file>
    <file>details/pfo-selection-table.ui</file>

    <file>dialogs/pfo-preferences.ui</file>
    <file>dialogs/pfo-record-dialog.ui</file>
    <file>dialogs/pfo-record-form.ui</file>
    <file>dialogs/pfo-record-rounds.ui</file>

    <file>files/pfo-export-dialog.ui</file>
    <file>files/pfo-reload-bar.ui</file>

    <file>history/pfo-history-page.ui</file>
    <file>history/pfo-step-row.ui</file>

    <file>pages/pfo-calls-page.ui</file>
    <file>pages/pfo-facts-card.ui</file>
    <file>pages/pfo-finding-row.ui</file>
    <file>pages/pfo-flame-pane.ui</file>
    <file>pages/pfo-module-menu.ui</file>
    <file>pages/pfo-module-name.ui</file>
    <file>pages/pfo-module-share.ui</file>
    <file>pages/pfo-modules-page.ui</file>
    <file>pages/pfo-overview-page.ui</file>
    <file>pages/pfo-part-panel.ui</file>
    <file>pages/pfo-table-page.ui</file>
    <file>pages/pfo-view-bar.ui</file>
    <file>pages/pfo-welcome-page.ui</file>

    <file>sidebar/pfo-run-list-item.ui</file>
    <file>sidebar/pfo-run-row.ui</file>
    <file>sidebar/pfo-sidebar.ui</file>

    <file>slides/pfo-presenter.ui</file>
    <file>slides/pfo-slide-list.ui</file>
    <file>slides/pfo-slide-row.ui</file>
    <file>slides/pfo-slide-words.ui</file>
    <file>slides/pfo-speaker-view.ui</file>
    <file>source/pfo-source-head.ui</file>
    <file>source/pfo-source-page.ui</file>
    <file>source/pfo-source-pane.ui</file>

    <file>table/pfo-table-view.ui</file>

    <file>window/pfo-banner.ui</file>
    <file>window/pfo-filter-bar.ui</file>
    <file>window/pfo-filter-chip.ui</file>
    <file>window/pfo-search-bar.ui</file>
    <file>window/pfo-timeline-dock.ui</file>
    <file>window/pfo-warning-row.ui</file>
    <file>window/pfo-window.ui</file>
    <file>window/pfo-work-bar.ui</file>
  </gresource>
</gresources>
