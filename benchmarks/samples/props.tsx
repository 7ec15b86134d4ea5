<tileset name="props" tilewidth="16" tileheight="16" margin="0" spacing="0" objectalignment="bottomleft">
 <tileoffset x="0" y="0"/>
 <image source="props.png" width="64" height="16" trans="ff00ff"/>
 <tile id="0" type="Crate"/>
 <tile id="1">
  <properties><property name="low" type="bool" value="true"/></properties>
 </tile>
 <tile id="3">
  <objectgroup><object id="1" x="2" y="2" width="9" height="9"><ellipse/></object></objectgroup>
 </tile>
</tileset>
