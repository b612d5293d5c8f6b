<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="perfolio">
  <schema id="io.github.perfolio.Perfolio" path="/io/github/perfolio/Perfolio/">
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Window size</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="show-sidebar" type="b">
      <default>true</default>
      <summary>Whether the list of runs is shown</summary>
    </key>
    <key name="details-height" type="i">
      <range min="80" max="4000"/>
      <default>240</default>
      <summary>Height of the details pane</summary>
    </key>
    <key name="details-width" type="i">
      <range min="80" max="4000"/>
      <default>520</default>
      <summary>Width of the details pane, where it stands beside the page</summary>
    </key>
    <key name="shown-columns" type="a{sb}">
      <default>{}</default>
      <summary>Columns that were shown or hidden, by view and column</summary>
    </key>
    <key name="column-widths" type="a{si}">
      <default>{}</default>
      <summary>Columns that were resized, by view and column</summary>
    </key>

    <key name="color-scheme" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>"system"</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="editor" type="s">
      <default>""</default>
      <summary>Command that opens a source file</summary>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>Folders searched for source files</summary>
    </key>
    <key name="embed-sources" type="b">
      <default>true</default>
      <summary>Whether a saved study holds the source of its hot functions</summary>
    </key>
    <key name="sysroot" type="s">
      <default>""</default>
      <summary>Folder with a copy of the recorded machine’s files</summary>
    </key>
    <key name="symbol-folders" type="as">
      <default>[]</default>
      <summary>Folders searched for programs, libraries and debug files</summary>
    </key>
    <key name="allow-network" type="b">
      <default>false</default>
      <summary>Whether debug information may be downloaded</summary>
    </key>
    <key name="show-timeline" type="b">
      <default>true</default>
      <summary>Whether the timeline is unfolded</summary>
    </key>
    <key name="record-commands" type="a(ss)">
      <default>[]</default>
      <summary>Run names and commands of the last recording</summary>
    </key>
    <key name="record-folder" type="s">
      <default>""</default>
      <summary>Working folder of the last recording</summary>
    </key>
    <key name="category-rules" type="as">
      <default>[]</default>
      <summary>Rules that put functions and modules in categories</summary>
    </key>
    <key name="recent-files" type="as">
      <default>[]</default>
      <summary>Paths of recently opened inputs, the newest first</summary>
    </key>
  </schema>
</schemalist>
