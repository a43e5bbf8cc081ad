<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel>
  <title>Hillside journal</title>
  <item>
    <title>Why larches drop their needles</title>
    <link>https://nursery.example/journal/larch</link>
    <dc:creator>Hillside Nursery</dc:creator>
    <description><![CDATA[<img src="larch.jpg"><p>A conifer that turns gold.</p>]]></description>
  </item>
  <item>
    <title>Hedges &amp; windbreaks</title>
    <link>https://nursery.example/journal/hedges</link>
    <description>&lt;p&gt;What to plant first.&lt;/p&gt;</description>
  </item>
</channel>
</rss>
