<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-heroes2-agg">
    <comment>Heroes of Might and Magic II archive</comment>
    <icon name="creaturefs"/>
    <glob pattern="*.agg"/>
  </mime-type>
  <!-- Other types claim *.key and *.manifest, so these two give whole names, and more weight. -->
  <mime-type type="application/x-infinity-engine-key">
    <comment>Infinity Engine game index</comment>
    <icon name="creaturefs"/>
    <glob pattern="chitin.key" weight="80"/>
  </mime-type>
  <mime-type type="application/x-rift-manifest">
    <comment>RIFT asset manifest</comment>
    <icon name="creaturefs"/>
    <glob pattern="assets.manifest" weight="80"/>
    <glob pattern="assets64.manifest" weight="80"/>
  </mime-type>
</mime-info>
