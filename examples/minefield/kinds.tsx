<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="kinds" tilewidth="12" tileheight="12" tilecount="6" columns="6">
 <image source="kinds.png" width="72" height="12"/>
 <tile id="0" type="walker">
  <objectgroup>
   <object id="1" x="2" y="0" width="8" height="12"/>
  </objectgroup>
 </tile>
 <tile id="1" type="mine">
  <properties>
   <property name="fuse" type="int" value="15"/>
   <property name="lit" type="bool" value="false"/>
  </properties>
  <objectgroup>
   <object id="1" x="1" y="1" width="10" height="10">
    <ellipse/>
   </object>
   <object id="2" type="zone" x="-42" y="-42" width="96" height="96">
    <ellipse/>
   </object>
  </objectgroup>
 </tile>
 <tile id="2" type="spikes">
  <properties>
   <property name="time" type="int" value="0"/>
  </properties>
  <objectgroup>
   <object id="1" x="1" y="3" width="11" height="9"/>
  </objectgroup>
  <animation>
   <frame tileid="2" duration="400"/>
   <frame tileid="3" duration="100"/>
   <frame tileid="4" duration="200"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
 <tile id="5" type="shrapnel">
  <properties>
   <property name="heading" type="int" value="0"/>
   <property name="life" type="int" value="20"/>
  </properties>
  <objectgroup>
   <object id="1" x="4" y="4" width="4" height="4"/>
  </objectgroup>
 </tile>
</tileset>
