<urlset>
  <url><loc>https://shop.example/trees/</loc></url>
  <url><loc>https://shop.example/trees/larch.html</loc></url>
</urlset>
