use crate::server::{Server, reply};
use crate::session;

#[test]
fn sloppy_headers_do_not_hide_the_good_ones() {
    let many = "Link: </a.css>; rel=preload\r\n".repeat(1500) + "Content-Type: text/html; charset=koi8-r";
    for headers in [
        "Content-Type: text/html;\r\n charset=koi8-r",
        "Content-Type : text/html; charset=koi8-r",
        "no colon\r\n“X”: y\r\n: z\r\nContent-Type: text/html; charset=koi8-r",
        &many,
    ] {
        let answer = reply(200, &[headers], "Larch");
        let page = session().get(&Server::start(move |_| answer.clone()).url("/")).unwrap();
        assert_eq!(page.content_type.as_deref(), Some("text/html; charset=koi8-r"));
        assert_eq!(page.body, b"Larch");
    }
}
