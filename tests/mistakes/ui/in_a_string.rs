scrapec::scrape! {
    struct Story = scrapemark "<h1 class=\"top\">{{ title|htlm }}</h1>
        <b>{{ [votes]|int }}</b><i>{{ votes }}</i>";
}

scrapec::scrape! { struct Open = scrapemark r#"<div class="box> <b>{{ t }}</b>"#; }

fn main() {
    // One mistake gives one error, however often the type is used.
    let story = Story::extract("").unwrap();
    println!("{}", story.title);
}
