<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-perfolio">
    <comment>Perfolio study</comment>
    <comment xml:lang="de">Perfolio-Studie</comment>
    <comment xml:lang="fr">Étude Perfolio</comment>
    <icon name="io.github.perfolio.Perfolio"/>
    <magic priority="80"><match type="string" offset="0" value="\x89PERFOLIO\r\n\x1a"/></magic>
    <glob pattern="*.perfolio"/>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <comment xml:lang="de">perf-Aufzeichnung</comment>
    <comment xml:lang="fr">Enregistrement perf</comment>
    <magic priority="80"><match type="string" offset="0" value="PERFILE2"/></magic>
    <glob pattern="perf.data"/>
    <glob pattern="perf.data.*"/>
  </mime-type>
</mime-info>
