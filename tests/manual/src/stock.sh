# Runs once, in a folder that has the contents of `files`.
cp -R "$ROOT/examples" .
cp examples/pages/feed.xml examples/pages/trees/* .
cp examples/pages/nursery.html page.html
cp examples/jobs/jobs/saplings.job swap.job
mkdir pages fresh patterns crawl
for folder in pages fresh; do cp examples/pages/trees/* $folder; done
for name in account story; do cp title.smark $name.smark; done
for name in item better; do cp product.gq $name.gq; done
cp links.gq patterns
scrapec crawl links.gq --urls urls.txt --save-warc crawl.warc.gz
cp crawl.warc.gz crawl
