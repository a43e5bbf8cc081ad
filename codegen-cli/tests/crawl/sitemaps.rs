use crate::server::{Server, reply};
use crate::{Folder, Outcome, page};

/// Crawls `/map`, which has this text with `~` for the server and `^` for a byte that is not UTF-8.
fn crawl(text: &'static str) -> Outcome {
    let server = Server::start(move |request| {
        let text = match &*request.target {
            "/map" => text,
            "/inner" => "<urlset><url><loc>~/a</loc></url><url><loc>~/b</loc></url></urlset>",
            _ => return page(request, &[]),
        };
        let text = text.replace('~', &format!("http://{}", request.header("host").unwrap()));
        reply(200, &[], Vec::from_iter(text.bytes().map(|byte| if byte == b'^' { 0xe9 } else { byte })))
    });
    Folder::new(&[]).run(&format!("crawl page.gq --delay 0 --sitemap {}", server.url("/map")))
}

#[test]
fn every_kind_of_sitemap_gives_its_pages() {
    for text in [
        "<urlset><urlset><url><loc>~/a</loc></url></urlset><url><loc>~/b</loc></url></urlset>",
        "<urlset><url><loc>~/a</loc></url></urlset><?xml version='1.0'?><urlset><url><loc>~/b</loc></url></urlset>",
        "<urlset><sitemap><loc>~/inner</loc></sitemap></urlset><!-- cached --><url>",
        "Warning: no cache<br />\n<?xml version='1.0'?><URLSET><URL><LOC>~/a</LOC></URL><url><loc>/b</url></URLSET>",
        "<urlset><url><i:image><i:loc>~/a.png</i:loc><i:title>M^l<br>a < b</i:title></i:image><loc>~/a</loc></url>\
         <url><image xmlns='i'><loc>~/b.png</loc></image><loc>~/<!-- c -->b</loc></url><url><loc/></url></urlset>",
        "<s:urlset><s:url><s:loc>~/a</s:loc><x:link href='~/de'/></s:url><url><loc>~/b</loc></url></s:urlset>",
        "<rss><channel><link>~/</link><image><url>~/logo</url><link>~/</link></image>\
         <item><a:link href='~/self'/><description><link>~/no</link></description><guid>~/id</guid><link>~/a</link></item>\
         <item><guid>~/b</guid></item><item><guid isPermaLink='false'>~/id</guid></item></channel></rss>",
        "<rdf:RDF><channel><link>~/</link></channel><item><link>~/a</link></item><item><link>~/b</link></item></rdf:RDF>",
        "<feed xml:base='/x/'><link href='~/'/><entry><link rel='edit' href='~/edit'/><link href='../a'/></entry>\
         <entry><source><link href='~/'/></source><link rel='alternate' href='~/b'/><link href='~/de'/></entry></feed>",
        "# Welcome\nUser-agent: *\nDisallow: /basket\nsitemap: ~/inner # all of it\n",
        "Sitemap: /inner",
        "<urlset><url><i:image><i:loc>~/a.png</i:loc><loc>~/a</loc></url><url><loc>~/b</loc></url></urlset>",
        "<rss><item><source>Us<link>~/a</link></item><item><description>Tall<link>~/b</link></item></rss>",
    ] {
        let outcome = crawl(text);
        assert_eq!(outcome.status, 0, "{text}: {}", outcome.errors);
        assert_eq!(crate::titles_of(&outcome.lines), ["/a", "/b"], "{text}");
    }
}

#[test]
fn a_location_is_decoded_as_xml_is() {
    let outcome = crawl("<urlset><url><loc>~/a?x&amp;y&copy=&#50;<![CDATA[&amp;]]></loc></url></urlset>");
    assert!(outcome.lines[0]["source"].as_str().unwrap().ends_with("/a?x&y&copy=2&amp;"));
    crawl("<?xml version='1.0' encoding='iso-8859-1'?><urlset><url><loc>~/^</loc></url></urlset>")
        .expect(0, &["/%C3%A9"]);
}

#[test]
fn what_cannot_be_read_is_a_failure_that_spares_the_rest() {
    crawl("<urlset><url><loc>~/a</loc></url><url><loc>~/b").expect(1, &["/a"]).says("cut short");
    crawl("<urlset><urlset></urlset><url><loc>~/a</loc></url>").expect(1, &["/a"]).says("cut short");
    crawl("<urlset><url><loc>~/^</loc></url><url><loc>~/a</loc></url></urlset>")
        .expect(1, &["/a"])
        .says("not UTF-8");
    crawl("User-agent: *\nDisallow:").expect(1, &[]).says("names no sitemap");
    crawl("<urlset><url><x y='z><loc>~/b</loc><x y=''></url><url><loc>~/a</loc></url></urlset>")
        .expect(1, &["/a"])
        .says("unclosed quote");
    crawl("Not found").expect(1, &[]).says("line 1: not a URL");
}
